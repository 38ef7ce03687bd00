//! The sheet, SARIF, annotations and baselines.

use serde_json::{Value, json};

use crate::bank::bank;
use crate::support::*;

/// What the first release wrote of [`bank`], as users have stored it. Every later release must open it.
const SCHEMA_1: &str = include_str!("../fixtures/report-schema-1.json");
/// The same, as version 0.1.0 saved it.
const SAVED_BY_0_1_0: &str = include_str!("../fixtures/report-0.1.0.json");
const LEAKING: &str = "round 2/泄题/result.txt";

fn with_baseline() -> Folder {
    let folder = bank();
    let report = folder.run(&["check", "--format", "json"]).stdout;
    folder.write("before.json", report);
    folder
}

fn against_baseline(folder: &Folder) -> Finished {
    folder.run(&["check", "--baseline", "before.json"])
}

#[test]
fn the_sheet_in_each_language() {
    let folder = bank();
    let sheet = |lang| {
        folder
            .run(&["check", "--format", "markdown", "--lang", lang])
            .stdout
    };
    let today = jiff::ZonedDateTime::now().date().to_string();
    let sheets = (sheet("en") + &sheet("zh"))
        .replace(&today, "DATE")
        .replace(env!("CARGO_PKG_VERSION"), "VERSION");
    assert!(!sheets.to_lowercase().contains("otters"));
    insta::assert_snapshot!(sheets);
}

#[test]
fn names_and_reasons_stay_text_in_the_sheet() {
    let folder = Folder::new();
    let reason = r"<img src=x> [a](http://b)\n# @all";
    folder.write_package("a|`b/");
    folder
        .write(
            "a|`b/result.json",
            result_with_summary(SECRET_INPUT).to_string(),
        )
        .write(
            "a|`b/caselens.toml",
            format!("version = 1\n[[accept]]\nrule = 'leak/hidden-value'\nreason = \"{reason}\""),
        );
    let sheet = folder.run(&["check", "--format", "markdown"]).stdout;
    assert!(sheet.contains(r"| `` a\|`b `` |"), "{sheet}");
    for markup in ["<img", "[a](", "http://", "\n# @", "@all"] {
        assert!(!sheet.contains(markup), "{sheet}");
    }
}

#[test]
fn sarif_has_a_result_for_each_cause_with_its_id() {
    let folder = bank();
    let log: Value =
        serde_json::from_str(&folder.run(&["check", "--format", "sarif"]).stdout).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    let ids: Vec<_> = results
        .iter()
        .map(|result| &result["partialFingerprints"]["caselensCause/v1"])
        .collect();
    let report = folder.check(&[]);
    assert_eq!(
        ids,
        Vec::from_iter(report.causes().iter().map(|cause| &cause["id"]))
    );
    assert_eq!(log["version"], "2.1.0");
    let place = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(
        place["artifactLocation"]["uri"],
        "round%202/%E6%B3%84%E9%A2%98/result.txt"
    );
    assert_eq!(place["region"]["startLine"], 3);
}

#[test]
fn a_banks_leaks_are_annotated_before_its_other_errors() {
    let folder = bank();
    let mut result = result_with_summary(SECRET_INPUT);
    result["details"]["cases"][0]["time_ms"] = "slow".into();
    folder.write("clean/result.txt", output("", &result));
    let annotations = folder.run(&["check", "--format", "github"]).stdout;
    let errors = annotations
        .lines()
        .filter(|line| line.starts_with("::error"));
    assert_eq!(
        Vec::from_iter(errors.map(|line| line.contains("title=leak/"))),
        [true, true, false]
    );
}

#[test]
fn only_a_new_cause_fails_against_a_baseline() {
    let folder = with_baseline();
    assert_eq!(against_baseline(&folder).code, 0);
    folder.write("clean/result.txt", output(SECRET_INPUT, &clean_result()));
    let finished = against_baseline(&folder);
    assert!(
        finished.code == 1 && !finished.stdout.contains("泄题"),
        "{}",
        finished.stdout
    );
    let report = folder.check(&["--baseline", "before.json"]);
    let is_new = |package| {
        report
            .causes()
            .iter()
            .find(|cause| cause["package"] == package)
            .unwrap()["new"]
            .clone()
    };
    assert_eq!([is_new("clean"), is_new("round 2/泄题")], [true, false]);
}

#[test]
fn a_cause_with_more_cases_or_a_wider_reach_is_new() {
    let more = with_baseline();
    more.write(
        LEAKING,
        output(
            "",
            &result_with_summary([SECRET_INPUT, "雨后的竹林里有三只熊猫"]),
        ),
    );
    assert_eq!(against_baseline(&more).code, 1);

    let wider = bank();
    let mut withheld = result_with_summary(SECRET_INPUT);
    withheld["details"]["cases"] = json!([]);
    let before = wider
        .write(LEAKING, output("", &withheld))
        .run(&["check", "--format", "json"]);
    wider
        .write("before.json", before.stdout)
        .write(LEAKING, output("", &result_with_summary(SECRET_INPUT)));
    assert_eq!(against_baseline(&wider).code, 1);
}

#[test]
fn a_baseline_says_what_was_fixed_unless_this_check_saw_less() {
    let folder = with_baseline();
    let fixed = |paths: &[&str]| {
        folder
            .check(&[paths, &["--baseline", "before.json"]].concat())
            .0["fixed"]
            .clone()
    };
    folder.write(LEAKING, output("", &clean_result()));
    insta::assert_snapshot!(against_baseline(&folder).stdout);
    assert_eq!(fixed(&["round 2/泄题"])[0]["cases"], json!(["h1"]));
    assert_eq!(fixed(&["clean"]), json!([]));
    folder.remove(LEAKING);
    assert_eq!(fixed(&[]), json!([]));
}

#[test]
fn a_check_that_can_no_longer_be_made_is_new_and_fixes_nothing() {
    let folder = with_baseline();
    let finished = against_baseline(folder.write(LEAKING, r#"{"error": "unauthorized"}"#));
    assert!(
        finished.code == 1 && finished.stdout.contains("0 fixed"),
        "{}",
        finished.stdout
    );
}

#[test]
fn a_report_of_an_earlier_release_is_a_baseline() {
    for saved in [SCHEMA_1, SAVED_BY_0_1_0] {
        let folder = bank();
        folder.write("before.json", format!("\u{feff}{saved}"));
        assert_eq!(against_baseline(&folder).code, 0);
        folder.write(LEAKING, output("", &clean_result()));
        assert!(against_baseline(&folder).stdout.contains("0 new, 1 fixed"));
    }
}

#[test]
fn a_report_keeps_every_key_of_earlier_releases() {
    let earlier: Value = serde_json::from_str(SAVED_BY_0_1_0).unwrap();
    let now = bank().check(&[]).0;
    for pointer in ["", "/findings/0", "/causes/0", "/packages/0", "/summary"] {
        let [earlier, now] = [&earlier, &now].map(|it| it.pointer(pointer).unwrap());
        for key in earlier.as_object().unwrap().keys() {
            assert!(now.get(key).is_some(), "{pointer}/{key}");
        }
    }
}

#[test]
fn the_judges_own_frames_are_mentioned_once_for_a_whole_report() {
    let folder = bank();
    let frame = json!({"type": "call", "id": "0", "fn": "solve", "args": [SECRET_INPUT]});
    for name in ["clean/result.txt", LEAKING] {
        folder.write(name, output(&frame.to_string(), &clean_result()));
    }
    for format in ["text", "markdown", "github"] {
        let report = folder.run(&["check", "--format", format]).stdout;
        assert_eq!(
            report.matches("platform/call-frames").count(),
            1,
            "{format}"
        );
    }
}

#[test]
fn a_baseline_that_is_no_report_is_refused() {
    let folder = bank();
    for text in [
        "",
        "{}",
        &SCHEMA_1.replace("\"schema\": 1", "\"schema\": 2"),
    ] {
        let refusal = folder
            .write("before.json", text)
            .refusal(&["--baseline", "before.json"]);
        assert!(
            refusal.contains("before.json: not a JSON report"),
            "{refusal}"
        );
    }
}
