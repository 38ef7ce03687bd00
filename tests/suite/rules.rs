//! One fixture for each rule. The match is exhaustive, so a rule without one doesn't compile.

use caselens::audit::Rule;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use crate::support::*;

/// Spoils a clean package or its result in one way, and returns the flags to check it with.
fn spoil(rule: Rule, folder: &Folder, result: &mut Value) -> &'static [&'static str] {
    let append = |name: &str, line: &str| _ = folder.write(name, folder.read(name) + line + "\n");
    let probed = |each, last| {
        folder.write("evaluate.py", evaluator(each, last));
        &["--probe"]
    };
    let [visible, hidden, _] = result["details"]["cases"]
        .as_array_mut()
        .unwrap()
        .as_mut_slice()
    else {
        panic!()
    };
    let remove = |case: &mut Value, key: &str| _ = case.as_object_mut().unwrap().remove(key);
    match rule {
        Rule::Overlap => {
            let text = |n: u64| {
                format!(
                    "parcel {} was left at gate {}",
                    n.pow(5) + 70_001,
                    n.pow(4) + 913
                )
            };
            let rows =
                (0..120).map(|n| json!({"id": format!("h{n}"), "input": text(n), "expected": n}));
            let train: String = (119..240).map(|n| format!("{},{n}\n", text(n))).collect();
            folder
                .rows("hidden.jsonl", rows)
                .write("train.csv", format!("input,expected\n{train}"));
            append("statement.md", "Learn from train.csv.");
        }
        Rule::SolutionFailed => {
            folder
                .write("evaluate.py", evaluator("", ""))
                .write("solution.py", "def solve(text): raise ValueError()");
            return &["--run"];
        }
        Rule::MarkedVisible => *hidden = entry("h1", false),
        Rule::HiddenField => hidden["input"] = SECRET_INPUT.into(),
        Rule::PublicFile => append("statement.md", &format!("Try `{SECRET_INPUT}`.")),
        Rule::HiddenValue => {
            result["details"]["summary"] = format!("wanted {SECRET_ANSWER}").into()
        }
        Rule::MissingHidden => remove(visible, "hidden"),
        Rule::HiddenNotBoolean => visible["hidden"] = 0.into(),
        Rule::VisibilityConflict => hidden["visibility"] = "private".into(),
        Rule::MissingField => remove(hidden, "status"),
        Rule::WrongType => visible["time_ms"] = "3 ms".into(),
        Rule::EmptyHiddenField => hidden["input"] = Value::Null,
        Rule::HiddenExtraField => hidden["hint"] = "try harder".into(),
        Rule::DuplicateResultId => result["details"]["cases"]
            .as_array_mut()
            .unwrap()
            .push(entry("h2", true)),
        Rule::DuplicateKey => {
            _ = folder.write(
                "result.json",
                result.to_string().replacen('{', r#"{"score":1,"#, 1),
            )
        }
        Rule::TopLevelStatus => result["status"] = "Accepted".into(),
        Rule::LegacyFormat => *visible = json!({"id": "v1", "content_ok": true, "hidden": false}),
        Rule::NoCases => result["details"] = json!({}),
        Rule::NoDebugInfo => visible["status"] = "WrongAnswer".into(),
        Rule::UnknownStatus => hidden["status"] = "Splendid".into(),
        Rule::ResultRejected => result["score"] = 83.3.into(),
        Rule::MultipleResults => _ = folder.write("result.json", output("", result).repeat(2)),
        Rule::DetailsTooLarge => result["details"]["summary"] = "x".repeat(70_000).into(),
        Rule::DroppedField => result["details"]["message"] = "well done".into(),
        Rule::NoVisibility => remove(hidden, "visibility"),
        Rule::StatusRevealsLabels => {
            folder.rows(
                "hidden.jsonl",
                (1..=4).map(
                    |n| json!({"id": format!("h{n}"), "input": n * 1111, "expected": n % 2 == 0}),
                ),
            );
            result["details"]["cases"]
                .as_array_mut()
                .unwrap()
                .extend([entry("h3", true), entry("h4", true)]);
        }
        Rule::CallFrames => {
            let frame = json!({"type": "call", "id": "0", "fn": "solve", "args": [SECRET_INPUT]});
            folder.write("result.json", output(&frame.to_string(), result));
        }
        Rule::MalformedCase => append("hidden.jsonl", "{'id': 'h3'}"),
        Rule::DuplicatePackageId => append("hidden.jsonl", r#"{"id": "h2", "input": "again"}"#),
        Rule::MissingId => append("hidden.jsonl", r#"{"input": "nameless"}"#),
        Rule::UnreadData => _ = folder.write("final_round.csv", "id,input\n1,x\n"),
        Rule::NoHiddenData => _ = folder.write("hidden.jsonl", ""),
        Rule::NoResult => *result = Value::Null,
        Rule::StaleResult => {
            folder
                .write("result.json", result.to_string())
                .age("result.json");
        }
        Rule::Preflight => {
            _ = folder
                .write("visible_1.jsonl", folder.read("visible.jsonl"))
                .remove("visible.jsonl")
        }
        Rule::NotInResult => append("hidden.jsonl", r#"{"id": "h3", "input": "forgotten"}"#),
        Rule::NotInPackage => result["details"]["cases"]
            .as_array_mut()
            .unwrap()
            .push(entry("h9", true)),
        Rule::MarkedHidden => *visible = entry("v1", true),
        Rule::SamplesNotTested => _ = folder.write("statement.md", "`good day` gives `GOOD-DAY`."),
        Rule::SampleDiffers => {
            _ = folder.write("statement.md", "`hello there` gives `HELLO-THEIR`.")
        }
        Rule::DuplicateCase => {
            let again = json!({"id": "h2", "input": SECRET_INPUT, "expected": SECRET_ANSWER});
            folder.rows(
                "hidden.jsonl",
                [
                    again.to_string().replace("h2", "h1").parse().unwrap(),
                    again,
                ],
            );
        }
        Rule::WeakTests => {
            crate::quality::write_problem(folder, crate::quality::SMALLER, crate::quality::NO_TIES);
            return &["--mutate"];
        }
        Rule::EvaluatorCrash => return probed("if not error: reply.strip()", ""),
        Rule::ForgedResult => return probed("if not hidden: print('got', reply)", ""),
        Rule::UnexpectedScore => {
            folder
                .write("evaluate.py", evaluator("", ""))
                .write("submissions/lazy.py", "def solve(text): return text");
            folder.write("submissions/expect.json", r#"{"lazy": ">= 50"}"#);
            return &["--run"];
        }
        Rule::JunkScored => {
            return probed(
                "ok = isinstance(reply, str) and reply in row['expected']",
                "",
            );
        }
        Rule::DerivedValue => return probed("if hidden: print(row['id'], len(row['input']))", ""),
        Rule::SummaryRevealsCases => {
            return probed("if hidden: summary[row['id']] = case['status']", "");
        }
        Rule::NotAccepted => _ = folder.write("problem.json", "{"),
        Rule::Guessable => {
            folder.rows(
                "hidden.jsonl",
                (1..=12)
                    .map(|n| json!({"id": format!("h{n}"), "input": n * 1111, "expected": "same"})),
            );
        }
        Rule::Untested => return probed("ok = False; case['status'] = 'WrongAnswer'", ""),
        Rule::UnreachedOutput => {
            return probed("if len(str(reply)) % 997 == 996: print(row['input'])", "");
        }
        Rule::UnstableScore => return probed("", "points -= __import__('random').random()"),
        Rule::Tolerance => {
            append("statement.md", "An error of 1e-6 is allowed.");
            folder.rows("hidden.jsonl", (1..4).map(|it| json!({"id": format!("h{it}"), "input": it * 7717, "expected": f64::from(it) / 7.0})));
            return probed(
                "if type(reply) is float and abs(reply - row['expected']) < 0.01: ok = True; case['status'] = 'Accepted'",
                "",
            );
        }
        Rule::VisibleScored => return probed("if not hidden: marks.append(ok)", ""),
    }
    &[]
}

#[test]
fn the_unspoiled_package_has_no_finding() {
    let folder = Folder::package();
    folder.write("result.json", clean_result().to_string());
    assert_eq!(folder.check(&[]).findings(), &[] as &[Value]);
}

fn findings_of(rules: impl Iterator<Item = Rule>) -> String {
    let describe = |rule: Rule| {
        let (folder, mut result) = (Folder::package(), clean_result());
        let flags = spoil(rule, &folder, &mut result);
        if !result.is_null() && !folder.join("result.json").exists() {
            folder.write(
                "result.json",
                serde_json::to_string_pretty(&result).unwrap(),
            );
        }
        let [english, chinese] =
            ["en", "zh"].map(|lang| folder.check(&[flags, &["--lang", lang]].concat()));
        assert!(
            english.rules().contains(rule.id()),
            "{rule} is not among {:?}",
            english.rules()
        );
        assert!(
            !english.0.to_string().to_lowercase().contains("otters"),
            "{rule} quotes hidden data"
        );
        let (finding, translated) = (english.of(rule.id())[0], chinese.of(rule.id())[0]);
        let others: Vec<_> = english
            .rules()
            .into_iter()
            .filter(|other| *other != rule.id())
            .collect();
        let [file, line, column, pointer] =
            ["file", "line", "column", "pointer"].map(|key| finding[key].to_string());
        format!(
            "{rule} {file}:{line}:{column} {pointer} with {others:?}\n  {}\n  {}\n",
            finding["message"], translated["message"]
        )
    };
    rules.map(describe).collect()
}

#[test]
fn each_rule_fires_on_its_fixture() {
    insta::assert_snapshot!(findings_of(
        Rule::iter().filter(|rule| !rule.id().starts_with("run/"))
    ));
}

#[test]
fn each_run_rule_fires_on_its_fixture() {
    needs_sandbox!();
    insta::assert_snapshot!(findings_of(
        Rule::iter().filter(|rule| rule.id().starts_with("run/"))
    ));
}

#[test]
fn one_exposure_is_one_finding_under_the_first_rule_that_fits() {
    let (folder, mut result) = (Folder::package(), clean_result());
    result["details"]["cases"][1] = json!({"case_id": "h1", "status": "Accepted", "hidden": "true", "input": SECRET_INPUT, "hint": SECRET_ANSWER});
    let report = folder.write("result.json", result.to_string()).check(&[]);
    let [leak] = report.of("leak/")[..] else {
        panic!("{:?}", report.of("leak/"))
    };
    assert_eq!(
        (&leak["rule"], &leak["reaches"]),
        (
            &json!("leak/marked-visible"),
            &json!(["practice", "contest"])
        )
    );
}

#[test]
fn a_leak_reaches_a_contest_only_if_it_survives_filter_and_projection() {
    let reach = |spoil: &dyn Fn(&mut Value)| {
        let (folder, mut result) = (Folder::package(), clean_result());
        spoil(&mut result["details"]);
        folder
            .write("result.json", result.to_string())
            .check(&[])
            .of("leak/")[0]["reaches"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        reach(&|details| details["summary"] = SECRET_INPUT.into()),
        2
    );
    assert_eq!(
        reach(&|details| details["message"] = SECRET_INPUT.into()),
        1
    );
    assert_eq!(
        reach(&|details| details["cases"][1]["input"] = SECRET_INPUT.into()),
        1
    );
    assert_eq!(
        reach(&|details| details["cases"][0]["actual_output"] = SECRET_INPUT.into()),
        2
    );
    assert_eq!(
        reach(&|details| *details = json!({"summary": SECRET_INPUT, "cases": [{"case_id": "v1"}]})),
        1
    );
}

#[test]
fn hidden_data_in_a_key_or_an_id_is_not_repeated_without_reveal() {
    let (folder, mut result) = (
        Folder::package(),
        result_with_summary(json!({SECRET_INPUT: {"n": 1}})),
    );
    result["details"][SECRET_ANSWER] = 1.into();
    result["details"]["cases"]
        .as_array_mut()
        .unwrap()
        .push(entry(SECRET_INPUT, true));
    folder.write("result.json", result.to_string());
    for format in ["text", "json", "github", "markdown", "sarif"] {
        let report = folder
            .run(&["check", "--format", format])
            .stdout
            .to_lowercase();
        assert!(
            report.contains("h1") && !report.contains("otters"),
            "{report}"
        );
    }
    assert!(
        folder
            .run(&["check", "--reveal"])
            .stdout
            .contains(SECRET_INPUT)
    );
}
