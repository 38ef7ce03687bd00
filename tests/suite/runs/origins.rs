//! The line behind each part of a run's output.

use caselens::outcome::{Outcome, Run};
use caselens::run::Options;
use caselens::source::Span;
use serde_json::json;

use super::{OWN_SDK, configure, only_outcome, output_of, runnable};
use crate::support::*;

const FILES: [(&str, &str); 2] = [
    (
        "evaluate.py",
        include_str!("../../fixtures/runs/origins/evaluate.py"),
    ),
    (
        "wording.py",
        include_str!("../../fixtures/runs/origins/wording.py"),
    ),
];

fn package(command: &str) -> Folder {
    let folder = runnable("");
    configure(&folder, json!({"command": command}), json!({}));
    for (name, code) in FILES {
        folder.write(name, code);
    }
    folder
}

/// The comment that ends the line behind a span.
fn mark_of(run: &Run, span: Span) -> Option<&'static str> {
    let origin = run.origin_of(span)?;
    let (_, code) = FILES
        .iter()
        .find(|(name, _)| *name == origin.file.short())?;
    let line = code.lines().nth(origin.line - 1)?;
    Some(line.split_once("# ").map_or(line, |(_, mark)| mark))
}

fn assert_traced(outcome: &Outcome) {
    let output = output_of(outcome);
    let run = outcome.run.as_ref().unwrap();
    let result = &outcome.result.as_ref().expect(output).root;
    let mut secrets = 0;
    let mut wrong = Vec::new();
    for (start, _) in result.text().match_indices('<') {
        let (name, _) = result.text()[start + 1..].split_once('>').unwrap();
        let span = Span::new(start, start + name.len() + 2).shifted(result.span.start);
        let is_in_details = result.json().get("details").unwrap().span.contains(span);
        let wanted = (name != "unknown").then_some(name);
        if is_in_details && mark_of(run, span) != wanted {
            wrong.push((name, mark_of(run, span)));
        }
        secrets += 1;
    }
    assert_eq!(wrong, []);
    assert!(secrets > 25);
    assert_eq!(mark_of(run, outcome.entries()[1].place.span), Some("case"));
}

#[test]
fn a_value_is_traced_to_the_line_that_built_or_stored_it() {
    needs_sandbox!();
    assert_traced(&only_outcome(
        &package("python3 evaluate.py"),
        Options::default(),
    ));
}

#[test]
fn so_it_is_with_the_setters_own_sdk() {
    needs_sandbox!();
    let options = Options {
        sdk: Some(OWN_SDK.into()),
        ..Options::default()
    };
    assert_traced(&only_outcome(&package("python3 evaluate.py"), options));
}

#[test]
fn so_it_is_for_a_result_printed_by_hand_under_an_unusual_command() {
    needs_sandbox!();
    let folder = package("sh -c 'python3 -O /workspace/evaluate.py by-hand'");
    assert_traced(&only_outcome(&folder, Options::default()));
}

#[test]
fn a_finding_names_the_line_that_printed_logged_raised_or_stored() {
    needs_sandbox!();
    let script = "import json, logging
rows = list(map(json.loads, open('hidden.jsonl')))
print(rows[0]['input'])
logging.error(rows[0]['expected'])
{}[rows[1]['input']]";
    let lines = |report: &Report, rule: &str| -> Vec<_> {
        let findings = report.of(rule).into_iter();
        findings.map(|it| it["origin"]["line"].clone()).collect()
    };
    let report = runnable(script).check(&["--run"]);
    assert_eq!(lines(&report, "leak/"), [3, 4, 5]);
    assert_eq!(lines(&report, "run/"), [5]);

    let each = "if hidden: case['input'] = row['input']\ncase['time_ms'] = 'quick'";
    let script = evaluator(each, "");
    let line = 1 + script
        .lines()
        .position(|line| line.contains("if hidden: case"))
        .unwrap();
    let report = runnable(&script).check(&["--run"]);
    assert_eq!(lines(&report, "leak/hidden-field"), [line; 2]);
    assert_eq!(lines(&report, "protocol/wrong-type"), [line + 1; 3]);
}

#[test]
fn tracing_leaves_the_evaluators_behaviour_alone() {
    needs_sandbox!();
    let folder = runnable(include_str!("../../fixtures/runs/unchanged.py"));
    for solution in [None, Some("probe:wrong".into())] {
        let outcome = only_outcome(
            &folder,
            Options {
                solution,
                ..Options::default()
            },
        );
        assert_eq!(outcome.points(), Some(100.0), "{}", output_of(&outcome));
    }
}

#[test]
fn a_traceback_shows_nothing_of_the_harness() {
    needs_sandbox!();
    let folder = runnable("import helper");
    folder.write("helper.py", "x = {'a': [1][2]}");
    let outcome = only_outcome(&folder, Options::default());
    let lines = output_of(&outcome).lines();
    let frames: Vec<_> = lines
        .filter_map(|line| line.strip_prefix("  File "))
        .collect();
    let wanted =
        ["evaluate", "helper"].map(|name| format!("\"/workspace/{name}.py\", line 1, in <module>"));
    assert_eq!(frames, wanted);
}

#[test]
fn a_run_knows_the_lines_that_ran_and_the_files_that_were_opened() {
    needs_sandbox!();
    let script = "import helper
for number in range(5000):
    if number == 4999:
        helper.late(
            number)
    if number < 0: print(number)
open('hidden.jsonl')
1 / 0
print('never')";
    let folder = runnable(script);
    folder.write(
        "helper.py",
        "def late(x):\n    return x\ndef unused():\n    pass",
    );
    let run = only_outcome(&folder, Options::default()).run.unwrap();
    let lines = |file: &str| {
        let in_file = run.lines.iter().filter(|it| it.file.short() == file);
        let mut lines: Vec<_> = in_file.map(|origin| origin.line).collect();
        lines.sort_unstable();
        lines
    };
    assert_eq!(lines("evaluate.py"), [1, 2, 3, 4, 5, 7, 8]);
    assert_eq!(lines("helper.py"), [1, 2, 3]);
    let was_opened = |name: &str| run.opened.iter().any(|opened| opened == name);
    assert!(was_opened("hidden.jsonl") && !was_opened("visible.jsonl"));
}
