//! One test for each fact about the platform that the model relies on.

use serde_json::{Value, json};

use super::*;
use crate::outcome::Outcome;
use crate::source::Source;

fn outcome(text: &str) -> Outcome {
    Outcome::read(&Source::unnamed(text)).unwrap().remove(0)
}

fn rejected(text: &str) -> Option<Rejection> {
    rejection(&outcome(text)).map(|(why, _)| why)
}

fn seen(details: Value, viewer: Viewer, version: Version) -> Value {
    let outcome = outcome(&json!({"score": 0, "details": details}).to_string());
    serde_json::from_str(&View::new(&outcome, viewer, version).to_json()).unwrap()
}

fn stored(details: Value) -> Value {
    seen(details, Viewer::Stored, Version::Spec)
}

#[test]
fn a_score_is_a_whole_number_from_0_to_10000() {
    for score in ["0", "10000", "800.0"] {
        assert_eq!(rejected(&format!(r#"{{"score": {score}}}"#)), None);
    }
    for score in ["-1", "10001", "83.3", "\"80\"", "null", "true"] {
        let why = rejected(&format!(r#"{{"score": {score}}}"#));
        assert!(matches!(why, Some(Rejection::BadScore(_))), "{score}");
    }
    assert_eq!(rejected(r#"{"details": {}}"#), Some(Rejection::NoScore));
}

#[test]
fn a_result_is_one_line_of_strict_json_after_the_marker() {
    assert_eq!(rejected("hello"), Some(Rejection::NoMarker));
    assert_eq!(
        rejected("---RESULT---\n{'score': 1}"),
        Some(Rejection::NoResultLine)
    );
    assert_eq!(
        rejected("---RESULT---\n{\n\"score\": 1}"),
        Some(Rejection::SeveralLines)
    );
    assert_eq!(
        rejected("---RESULT---\n{\"score\": 1, \"x\": NaN}"),
        Some(Rejection::NotJson)
    );
    assert_eq!(
        rejected("---RESULT---\n{\"score\": 1, \"type\": 1}"),
        Some(Rejection::TakenForFrame)
    );
}

#[test]
fn the_first_result_wins() {
    assert_eq!(
        outcome("---RESULT---\n{\"score\": 100}\n---RESULT---\n{\"score\": 200}").points(),
        Some(1.0)
    );
}

#[test]
fn details_that_are_no_object_are_stored_empty() {
    assert_eq!(stored(json!([1])), json!({}));
}

#[test]
fn only_listed_keys_are_stored() {
    let details = json!({"summary": {"any": 1}, "message": "m", "hidden": {}, "cases": [{"case_id": 1, "id": 1, "score": 2}]});
    assert_eq!(
        stored(details),
        json!({"summary": {"any": 1}, "cases": [{"case_id": 1}]})
    );
}

#[test]
fn nothing_strips_a_hidden_case_outside_contests() {
    let details = json!({"cases": [{"hidden": true, "input": "x"}]});
    assert_eq!(
        seen(details.clone(), Viewer::Practice, Version::Latest),
        details
    );
}

#[test]
fn a_value_past_65536_utf16_units_is_dropped_whole() {
    let summary = |emoji: usize| {
        stored(json!({"summary": "😀".repeat(emoji)}))
            .get("summary")
            .is_some()
    };
    assert!(summary(32_767));
    assert!(!summary(32_768));
}

#[test]
fn a_contest_removes_hidden_cases_and_keeps_the_summary() {
    let details = json!({"summary": "s", "cases": [{"hidden": true, "x": 1}, {"hidden": false}, {"hidden": 1}, {"hidden": "true"}]});
    let left =
        json!({"summary": "s", "cases": [{"hidden": false}, {"hidden": 1}, {"hidden": "true"}]});
    assert_eq!(seen(details, Viewer::Contest, Version::Spec), left);
}

#[test]
fn one_unmarked_case_or_no_cases_withhold_all_details() {
    for details in [
        json!({"cases": [{"hidden": false}, {}]}),
        json!({"cases": []}),
        json!({"summary": 1}),
    ] {
        assert_eq!(seen(details, Viewer::Contest, Version::Latest), Value::Null);
    }
}

#[test]
fn only_the_latest_version_honours_visibility() {
    let details =
        json!({"cases": [{"visibility": "visible"}, {"hidden": false, "visibility": "hidden"}]});
    assert_eq!(
        seen(details.clone(), Viewer::Contest, Version::Spec),
        Value::Null
    );
    assert_eq!(
        seen(details, Viewer::Contest, Version::Latest),
        json!({"cases": [{"visibility": "visible"}]})
    );
}

#[test]
fn practice_gets_the_first_8192_units_of_output_and_a_contest_none() {
    let outcome = outcome(&format!("x{}", "😀".repeat(5000)));
    assert_eq!(
        output(&outcome, Viewer::Practice)
            .unwrap()
            .encode_utf16()
            .count(),
        8191
    );
    assert_eq!(
        output(&outcome, Viewer::Stored).unwrap().chars().count(),
        5001
    );
    assert_eq!(output(&outcome, Viewer::Contest), None);
}
