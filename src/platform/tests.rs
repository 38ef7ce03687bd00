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
    let bad = [
        ("-1", BadScore::OutOfRange(-1.0)),
        ("10001", BadScore::OutOfRange(10_001.0)),
        ("83.3", BadScore::Fraction(83.3)),
        ("\"80\"", BadScore::NotANumber),
        ("null", BadScore::NotANumber),
        ("true", BadScore::NotANumber),
    ];
    for (score, why) in bad {
        let result = format!(r#"{{"score": {score}}}"#);
        assert_eq!(rejected(&result), Some(Rejection::BadScore(why)));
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
fn the_result_is_among_the_first_eight_lines_of_text_after_the_marker() {
    let after = |lines: &str| rejected(&format!("---RESULT---\n{lines}{{\"score\": 1}}"));
    assert_eq!(after(&"text\n\n".repeat(7)), None);
    assert_eq!(after(&"text\n".repeat(8)), Some(Rejection::NoResultLine));
}

#[test]
fn an_error_status_leaves_the_details_but_no_score() {
    let with = |status: &str| {
        let result = json!({"status": status, "score": 500, "details": {"summary": "s"}});
        outcome(&result.to_string())
    };
    for status in [
        "error",
        "SystemError",
        "RuntimeError",
        "TimeLimitExceeded",
        "MemoryLimitExceeded",
    ] {
        assert_eq!(points(&with(status)), None, "{status}");
        let view = View::new(&with(status), Viewer::Practice, Version::Spec);
        assert_eq!(view.to_json(), r#"{"summary": "s"}"#);
    }
    for status in ["Accepted", "WrongAnswer", "finished"] {
        assert_eq!(points(&with(status)), Some(5.0), "{status}");
    }
}

#[test]
fn a_bad_score_replaces_the_output_and_a_missing_result_does_not() {
    let is_served = |text| output(&outcome(text), Viewer::Practice).is_some();
    assert!(!is_served("log\n---RESULT---\n{\"score\": 10001}"));
    assert!(is_served("log"));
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
fn size_is_that_of_compact_json() {
    let is_stored = |padding: usize| {
        let summary = format!(
            r#"{{ "a": [1.0, "\u4e2d\n"], "b": [], "c": "{}" }}"#,
            "x".repeat(padding)
        );
        let outcome = outcome(&format!(
            r#"{{"score": 0, "details": {{"summary": {summary}}}}}"#
        ));
        View::new(&outcome, Viewer::Stored, Version::Spec).to_json() != "{}"
    };
    let room = MAX_VALUE_UNITS - r#"{"a":[1,"中\n"],"b":[],"c":""}"#.chars().count();
    assert!(is_stored(room));
    assert!(!is_stored(room + 1));
}

#[test]
fn keys_are_filtered_before_size_is_measured() {
    let long = "x".repeat(MAX_VALUE_UNITS);
    assert_eq!(
        stored(json!({"cases": [{"case_id": 1, "debug": long}], "oi": {"debug": long}})),
        json!({"cases": [{"case_id": 1}], "oi": {}})
    );
    assert_eq!(
        stored(json!({"cases": [{"case_id": 1, "input": long}]})),
        json!({})
    );
}

#[test]
fn oi_is_filtered_by_key_at_every_level() {
    let case = json!({"case_id": 1, "verdict": "WA", "time_ms": 2, "expected_output": "x"});
    let subtask = json!({"id": 1, "score": 0, "hint": "x", "cases": [case, "x"]});
    let oi = json!({"verdict": "WA", "compile_error": "e", "note": "x", "subtasks": [subtask]});
    let case = json!({"case_id": 1, "verdict": "WA", "time_ms": 2});
    let subtask = json!({"id": 1, "score": 0, "cases": [case]});
    assert_eq!(
        stored(json!({"oi": oi})),
        json!({"oi": {"verdict": "WA", "compile_error": "e", "subtasks": [subtask]}})
    );
}

#[test]
fn oi_keeps_100_subtasks() {
    let with = |count| json!({"oi": {"subtasks": vec![json!({"id": 1}); count]}});
    assert_eq!(stored(with(101)), with(100));
}

#[test]
fn metering_keeps_nothing_that_an_evaluator_makes_up() {
    assert_eq!(
        stored(json!({"metering": {"note": "x"}})),
        json!({"metering": {}})
    );
    assert_eq!(stored(json!({"metering": "x", "oi": ["x"]})), json!({}));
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

fn parameters(text: &str) -> Result<Parameters, BadParameters> {
    Parameters::parse(&Source::unnamed(text).whole()).map_err(|(why, _)| why)
}

#[test]
fn a_parameters_name_is_an_identifier_that_starts_with_a_letter() {
    let fault = |name: &str| parameters(&json!({name: 1}).to_string()).err();
    for name in ["k", "top_k2", "class"] {
        assert_eq!(fault(name), None, "{name}");
    }
    for name in ["", "_k", "2k", "top-k", "a'] + b['"] {
        assert_eq!(fault(name), Some(BadParameters::BadName), "{name}");
    }
}

#[test]
fn parameters_are_one_object_of_at_most_100() {
    let many = |count| Value::from_iter((0..count).map(|n| (format!("p{n}"), n))).to_string();
    assert_eq!(parameters(&many(100)).err(), None);
    assert_eq!(parameters(&many(101)).err(), Some(BadParameters::TooMany));
    for text in ["[]", "{", r#"{"k": NaN}"#] {
        assert_eq!(parameters(text).err(), Some(BadParameters::NotAnObject));
    }
}
