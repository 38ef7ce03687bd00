//! Findings grouped by the edit that fixes them.

use serde_json::{Value, json};

use crate::runs::SOLVER;
use crate::support::*;

const SECOND_INPUT: &str = "雨后的竹林里有三只熊猫";

fn with_output(log: &str, result: &Value) -> Report {
    Folder::package()
        .write("result.txt", output(log, result))
        .check(&[])
}

fn run(folder: &Folder, each: &str, last: &str) -> Report {
    folder
        .write("evaluate.py", evaluator(each, last))
        .write("solution.py", SOLVER)
        .check(&["--run"])
}

fn line_of(folder: &Folder, code: &str) -> Value {
    let text = folder.read("evaluate.py");
    json!(text.lines().position(|line| line.contains(code)).unwrap() + 1)
}

#[test]
fn one_field_of_many_cases_is_one_cause() {
    let mut result = clean_result();
    result["details"]["cases"][1]["input"] = SECRET_INPUT.into();
    result["details"]["cases"][2]["input"] = SECOND_INPUT.into();
    let report = with_output("", &result);
    let [cause] = report.causes() else {
        panic!("{:?}", report.causes())
    };
    assert_eq!(cause["cases"], json!(["h1", "h2"]));
    assert_eq!(cause["findings"], 2);
    assert_eq!(cause["message"], "2 hidden cases carry input");
    assert!(
        report
            .findings()
            .iter()
            .all(|finding| finding["cause"] == cause["id"])
    );
}

#[test]
fn log_lines_are_grouped_by_their_wording_and_not_by_their_data() {
    let log = format!(
        "0.1 s h1 checking {SECRET_INPUT}\n0.25 s h2 checking {SECOND_INPUT}\nwanted {SECRET_ANSWER}"
    );
    let cases: Vec<_> = with_output(&log, &clean_result())
        .causes()
        .iter()
        .map(|cause| cause["cases"].clone())
        .collect();
    assert_eq!(cases, [json!(["h1", "h2"]), json!(["h1"])]);
}

#[test]
fn a_leak_that_reaches_a_contest_comes_first() {
    let report = with_output(SECOND_INPUT, &result_with_summary(SECRET_INPUT));
    let reaches: Vec<_> = report
        .causes()
        .iter()
        .map(|cause| cause["reaches"].clone())
        .collect();
    assert_eq!(
        reaches,
        [json!(["practice", "contest"]), json!(["practice"])]
    );
}

#[test]
fn after_a_run_each_cause_is_a_line_of_the_evaluator() {
    needs_sandbox!();
    let folder = Folder::package();
    let each = "print('checking', row['input'])\ncase.update(input=row['input'], expected_output=row['expected'])";
    let report = run(&folder, each, "summary['last'] = rows[-1]['expected']");
    let leaks = report
        .causes()
        .iter()
        .filter(|cause| !cause["reaches"].is_null());
    let lines: Vec<_> = leaks.map(|cause| cause["line"].clone()).collect();
    assert_eq!(
        lines,
        ["summary['last']", "case.update", "print("].map(|code| line_of(&folder, code))
    );
}

#[test]
fn an_id_outlives_edits_elsewhere_and_new_data() {
    needs_sandbox!();
    let folder = Folder::package();
    let before = run(&folder, "print(row['input'])", "");
    folder.write(
        "hidden.jsonl",
        folder.read("hidden.jsonl").replace("otters", "herons"),
    );
    let after = run(&folder, "pass\npass\nprint(row['input'])", "");
    assert_ne!(before.causes()[0]["line"], after.causes()[0]["line"]);
    assert_eq!(before.causes()[0]["id"], after.causes()[0]["id"]);
}

#[test]
fn two_lines_with_the_same_text_are_two_causes() {
    needs_sandbox!();
    let report = run(
        &Folder::package(),
        "print(row['input'])\nprint(row['input'])",
        "",
    );
    let [first, second] = [0, 1].map(|index| &report.causes()[index]);
    assert_eq!(first["rule"], second["rule"]);
    assert_ne!(first["id"], second["id"]);
}

#[test]
fn the_text_report_lists_the_solutions_with_their_scores() {
    needs_sandbox!();
    let folder = Folder::package();
    folder
        .write("evaluate.py", evaluator("", ""))
        .write("submissions/lazy.py", "def solve(text): return text");
    assert!(
        folder
            .run(&["check", "--run"])
            .stdout
            .contains("scores: lazy 0\n")
    );
}
