//! The eight checks, and each way in which one can't be made.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::runs::{SOLVER, runnable};
use crate::support::*;

fn saved(result: impl ToString) -> Folder {
    let folder = Folder::package();
    folder.write("result.txt", result.to_string());
    folder
}

fn listing(cases: &[(&str, bool)]) -> Value {
    let cases = cases.iter().map(|(id, hidden)| entry(id, *hidden));
    json!({"score": 10000, "details": {"cases": cases.collect_vec()}})
}

/// It is incomplete and fails, for a reason that the check and a warning both give.
#[track_caller]
fn assert_unchecked(folder: &Folder, flags: &[&str], check: &str, words: &str) {
    let report = folder.check(flags);
    let (state, message) = report.check(check);
    assert_eq!(report.package()["verdict"], "incomplete", "{}", report.0);
    assert!(state == "unchecked" && message.contains(words), "{message}");
    let mut warnings = report
        .findings()
        .iter()
        .filter(|it| it["severity"] == "warning");
    assert!(warnings.any(|it| message.starts_with(it["message"].as_str().unwrap())));
    let code = |more: &[&str]| folder.run(&[&["check"], flags, more].concat()).code;
    assert_eq!([code(&[]), code(&["--allow-incomplete"])], [1, 0]);
}

#[test]
fn every_package_has_all_eight_in_order() {
    let report = saved(clean_result()).check(&[]);
    let checks = report.package()["checks"].as_array().unwrap().iter();
    let states = checks.map(|it| format!("{} {}", it["name"], it["state"]).replace('"', ""));
    assert_eq!(
        states.collect_vec().join(", "),
        "files passed, platform passed, public passed, output passed, solutions skipped, \
         derived skipped, points skipped, tests passed"
    );
    assert!(report.check("output").1.contains("no log"));
}

#[test]
fn a_result_that_cannot_show_the_leaks_leaves_the_output_unchecked() {
    assert_unchecked(&Folder::package(), &[], "output", "there is no result");
    for (result, words) in [
        (
            json!({"message": "请先登录", "code": 401}),
            "holds no result",
        ),
        (json!({"score": 0, "details": {}}), "no hidden case"),
        (listing(&[("v1", false)]), "no hidden case"),
        (listing(&[("v1", false), ("h2", true)]), "only 1 of the 2"),
        (listing(&[("x1", true), ("x2", true)]), "another problem"),
    ] {
        assert_unchecked(&saved(result), &[], "output", words);
    }
}

#[test]
fn hidden_cases_that_are_listed_and_were_never_judged_are_not_covered() {
    let frame = json!({"type": "call", "id": "0", "fn": "solve", "args": ["hello there"]});
    let mut pending = clean_result();
    for hidden in [1, 2] {
        pending["details"]["cases"][hidden]["status"] = "pending".into();
    }
    for result in [
        output(&frame.to_string(), &clean_result()),
        pending.to_string(),
    ] {
        assert_unchecked(&saved(result), &[], "output", "no hidden case");
    }
}

#[test]
fn hidden_cases_are_covered_by_their_calls_or_by_an_entry_for_them_all() {
    let frame = json!({"type": "call", "id": "0", "fn": "solve", "args": [SECRET_INPUT]});
    for result in [
        output(&frame.to_string(), &listing(&[("v1", false)])),
        listing(&[("v1", false), ("all hidden", true)]).to_string(),
    ] {
        assert_eq!(saved(result).check(&[]).package()["verdict"], "clean");
    }
}

#[test]
fn a_result_is_stale_after_an_edit_to_the_evaluator_a_module_of_it_or_the_data() {
    let names = ["evaluate.py", "marks.py", "hidden.jsonl", "visible.jsonl"];
    let unrelated = ["statement.md", "make_data.py", "result.txt"];
    let edited = |edited: &str| {
        let folder = saved(clean_result());
        folder.write("evaluate.py", "import marks");
        folder.write("marks.py", "").write("make_data.py", "");
        for name in names.iter().chain(&unrelated).filter(|it| **it != edited) {
            folder.age(name);
        }
        folder
    };
    for name in names {
        assert_unchecked(&edited(name), &[], "output", &format!("{name} is newer"));
    }
    for name in unrelated {
        assert_eq!(edited(name).run(&["check"]).code, 0, "{name}");
    }
}

#[test]
fn both_saved_results_are_searched_and_one_that_is_fresh_is_enough() {
    for [leaking, harmless] in [["result.txt", "result.json"], ["result.json", "result.txt"]] {
        let folder = Folder::package();
        folder
            .write(leaking, result_with_summary(SECRET_INPUT).to_string())
            .write(harmless, clean_result().to_string());
        let report = folder.age(harmless).check(&[]);
        assert_eq!(report.of("leak/")[0]["file"], leaking);
        assert!(report.of("package/stale-result").is_empty());
        let broken = folder.write(harmless, "{").run(&["check"]);
        assert!(broken.code == 2 && broken.stdout.contains("leak/hidden-value"));
    }
}

#[cfg(unix)]
#[test]
fn a_command_that_fails_is_said_to_have_failed() {
    let flags = ["--exec", "cat result.txt; exit 3"];
    assert_unchecked(
        &saved(clean_result()),
        &flags,
        "output",
        "failed with code 3",
    );
}

#[test]
fn what_may_be_data_or_public_and_was_not_read_leaves_its_checks_unchecked() {
    let folder = saved(clean_result());
    folder.write("caselens.toml", "[data");
    assert_unchecked(&folder, &["--no-config"], "files", "caselens.toml");
    folder
        .remove("caselens.toml")
        .write("statement.md", "[数据](data/train.csv)");
    for check in ["files", "public"] {
        assert_unchecked(&folder, &[], check, "train.csv");
    }
}

#[test]
fn a_lone_result_passes_only_if_it_is_a_result() {
    let code = |text: String| Folder::new().write("r", text).run(&["check", "r"]).code;
    assert_eq!(code(clean_result().to_string()), 0);
    assert_eq!(code(json!({"error": "unauthorized"}).to_string()), 1);
}

#[test]
fn an_exception_lets_an_unchecked_check_pass_and_the_report_still_says_so() {
    let folder = Folder::package();
    let entry = "[[accept]]\nrule = 'package/no-result'\nreason = 'judged elsewhere'";
    let finished = folder.write("caselens.toml", entry).run(&["check"]);
    assert_eq!(finished.code, 0);
    assert!(finished.stdout.contains("verdict: accepted"));
    assert!(
        finished.stdout.contains("not checked: output") && !finished.stdout.contains("no leak")
    );
    assert_eq!(folder.check(&[]).check("output").0, "warned");
}

#[test]
fn a_run_that_calls_no_hidden_case_is_incomplete_whatever_it_reports() {
    needs_sandbox!();
    let skipping = evaluator("", "").replace(
        "reply = runner.call(",
        "reply = row['expected'] if hidden else runner.call(",
    );
    for check in ["output", "solutions"] {
        assert_unchecked(&runnable(&skipping), &["--run"], check, "hidden case");
    }
}

#[test]
fn a_solution_must_pass_a_hidden_case_unless_it_is_meant_to_fail() {
    needs_sandbox!();
    let folder = Folder::package();
    let wrong = "def solve(text): return ''";
    folder.write("evaluate.py", evaluator("", ""));
    let state = |folder: &Folder| folder.check(&["--run"]).check("solutions").0.to_owned();
    assert_eq!(state(folder.write("template.py", wrong)), "skipped");
    folder.write("submissions/lazy.py", wrong);
    assert_unchecked(&folder, &["--run"], "solutions", "passed a hidden case");
    folder.write("submissions/expect.json", r#"{"lazy": "< 50"}"#);
    assert_eq!(state(&folder), "skipped");
    let right = format!("def solve(text): return {SECRET_ANSWER:?}");
    assert_eq!(state(folder.write("submissions/half.py", right)), "passed");
}

#[test]
fn a_probe_that_is_run_by_itself_has_its_score_printed() {
    needs_sandbox!();
    let finished = runnable(&evaluator("", "")).run(&["check", "--solution", "probe:right"]);
    assert!(
        finished.stdout.contains("scores: probe:right 100"),
        "{}",
        finished.stdout
    );
}

#[test]
fn a_score_from_the_mock_llm_is_marked() {
    needs_sandbox!();
    let asking = "llm.complete(messages=[{'role': 'user', 'content': 'mark it'}])";
    let folder = runnable(&format!(
        "from noj_evaluator_sdk import llm\n{}",
        evaluator(asking, "")
    ));
    folder
        .write("problem.json", r#"{"llm": {}}"#)
        .write("solution.py", SOLVER);
    for format in ["text", "markdown"] {
        let marked = |flags: &[&str]| {
            let arguments = [&["check", "--run", "--format", format], flags].concat();
            folder.run(&arguments).stdout.contains("(mock LLM)")
        };
        assert!(marked(&[]) && !marked(&["--llm", "echo 1"]));
    }
    assert_eq!(folder.check(&["--run"]).package()["mock_llm"], true);
}

#[test]
fn probing_without_an_evaluator_reports_the_manifest() {
    let folder = Folder::package();
    folder.remove("evaluate.py").write("problem.json", "{");
    let report = folder.check(&["--probe"]);
    assert_eq!(report.of("package/not-accepted")[0]["file"], "problem.json");
    assert_eq!(report.check("derived").0, "unchecked");
    assert!(Folder::new().refusal(&[]).contains("noj-cli problem init"));
}

#[test]
fn a_problem_with_no_evaluator_needs_no_result_and_no_run() {
    let folder = Folder::package();
    folder
        .remove("evaluate.py")
        .write("problem.json", r#"{"format_version": 3, "kind": "oi"}"#);
    for flags in [&[][..], &["--probe"]] {
        let report = folder.check(flags);
        assert!(report.of("package/no-result").is_empty());
        for check in ["output", "solutions", "derived", "points"] {
            assert_eq!(report.check(check).0, "skipped");
        }
    }
}

#[test]
fn an_id_that_is_data_is_not_quoted_though_no_file_has_the_case() {
    let with_input = |id: &str, input: &str| {
        let mut case = entry(id, true);
        case["input"] = input.into();
        case
    };
    for cases in [
        [entry(SECRET_INPUT, true), with_input("h2", "x")],
        [
            with_input("otters", "otters"),
            with_input("stoats", "stoats"),
        ],
        [
            with_input("case-otters", "Otters"),
            with_input("case-mink", "Mink"),
        ],
        [
            with_input("otters jug", "otters juggle"),
            with_input("h2", "h2"),
        ],
    ] {
        let folder = Folder::new();
        folder.write("r", json!({"cases": cases}).to_string());
        for format in ["text", "json", "github", "markdown", "sarif"] {
            let finished = folder.run(&["check", "r", "--format", format]);
            assert!(
                finished.code == 1 && !finished.stdout.contains("otters"),
                "{format}"
            );
        }
    }
}
