//! Small evaluators, leaking and clean, run on several kinds of data.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::*;

/// Pairs of an input and its answer, by the name of the dataset. The first two are visible.
const DATASETS: &str = include_str!("../fixtures/search/datasets.json");
const EVALUATORS: &str = include_str!("../fixtures/search/evaluators.toml");

const SOLUTION: &str = "import json
PAIRS = json.loads(@PAIRS@)
def solve(x):
    at = [pair[0] for pair in PAIRS].index(x)
    return None if at in (3, 6) else PAIRS[at][1]
";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Fixture {
    data: Option<String>,
    solution: Option<String>,
    each: String,
    last: String,
    leaks: String,
}

fn datasets() -> BTreeMap<String, Vec<Value>> {
    serde_json::from_str(DATASETS).unwrap()
}

fn package(pairs: &[Value], each: &str, last: &str) -> Folder {
    let folder = Folder::new();
    let (visible, hidden) = pairs.split_at(2);
    for (name, pairs) in [("visible.jsonl", visible), ("hidden.jsonl", hidden)] {
        let row = |(pair, n): (&Value, u32)| json!({"id": format!("{}{n}", &name[..1]), "input": pair[0], "expected": pair[1]});
        folder.rows(name, pairs.iter().zip(1..).map(row));
    }
    let sample = format!("`{}` gives `{}`.", pairs[0][0], pairs[0][1]);
    let statement = format!("Answer A, B, C or D, or 好评、中评、差评.\n\n{sample}\n");
    let table = format!("{:?}", json!(pairs).to_string());
    folder
        .write("statement.md", statement)
        .write("solution.py", SOLUTION.replace("@PAIRS@", &table))
        .write("evaluate.py", evaluator(each.trim(), last.trim()));
    folder
}

fn assert_leaks(group: &str) {
    let groups: BTreeMap<String, BTreeMap<String, Fixture>> = toml::from_str(EVALUATORS).unwrap();
    let mut mistakes = Vec::new();
    for (name, fixture) in &groups[group] {
        let mut datasets = datasets();
        datasets.retain(|data, _| fixture.data.as_ref().is_none_or(|list| list.contains(data)));
        assert!(!datasets.is_empty(), "{name}");
        for (data, pairs) in datasets {
            let folder = package(&pairs, &fixture.each, &fixture.last);
            let solution = fixture.solution.as_deref().unwrap_or("solution.py");
            let report = folder.check(&["--solution", solution]);
            let failures = report.of("run/solution-failed").len();
            assert_eq!(report.of("run/").len(), failures, "{name}");
            if report.leaked() != fixture.leaks {
                mistakes.push(format!("{name} on {data}: found [{}]", report.leaked()));
            }
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn prints_of_each_case_leak() {
    needs_sandbox!();
    assert_leaks("prints");
}

#[test]
fn fields_and_summaries_leak() {
    needs_sandbox!();
    assert_leaks("details");
}

#[test]
fn an_answer_that_is_passed_to_the_solution_leaks() {
    needs_sandbox!();
    assert_leaks("calls");
}

#[test]
fn honest_reports_are_clean() {
    needs_sandbox!();
    assert_leaks("honest");
}

#[test]
fn probes_find_what_a_correct_solution_never_shows() {
    needs_sandbox!();
    assert_leaks("latent");
}

#[test]
fn probes_raise_nothing_against_a_careful_evaluator() {
    needs_sandbox!();
    let each = "if not hidden: print(row['id'], repr(reply), repr(error))
if not hidden: case.update(input=str(row['input']), actual_output=repr(reply))";
    for data in ["sums", "reviews"] {
        let report = package(&datasets()[data], each, "").check(&["--probe"]);
        let loud = [report.of("leak/"), report.of("run/")].concat();
        assert!(loud.is_empty(), "{data}: {loud:#?}");
    }
}
