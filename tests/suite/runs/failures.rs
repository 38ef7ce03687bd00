//! Each way for a call to bring no value is recorded, and named.

use std::time::Duration;

use caselens::idx::Idx;
use caselens::run::Options;
use serde_json::json;

use super::{configure, only_outcome, runnable};
use crate::support::*;

const RULE: &str = "run/solution-failed";

/// The message and the help of a rule's one finding, which may quote no hidden data.
#[track_caller]
fn words(folder: &Folder, rule: &str) -> String {
    let report = folder.check(&["--run"]);
    let [finding] = report.of(rule)[..] else {
        panic!("{:#}", report.0);
    };
    assert!(!finding.to_string().contains("otters"), "{finding}");
    let line = &finding["origin"]["line"];
    format!("{} {} line {line}", finding["message"], finding["help"])
}

#[track_caller]
fn assert_says(said: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
}

fn solved_by(solution: &str) -> Folder {
    let folder = runnable(&evaluator("", ""));
    folder.write("solution.py", solution);
    folder
}

#[test]
fn the_solutions_own_failures_are_named() {
    needs_sandbox!();
    let faults: [(&str, &[&str]); 10] = [
        ("\nimport absent_lib", &["absent_lib", "python", "line 2"]),
        ("def solve(:", &["did not load", "SyntaxError", "line 1"]),
        (
            "def solve(text):\n  {}[text]",
            &["KeyError", "v1, h1, h2", "line 2"],
        ),
        (
            "def solve(text): __import__(text)",
            &["a module that it needs"],
        ),
        ("def other(): pass", &["3 calls of `solve`", "no function"]),
        (
            "from os.path import basename as solve",
            &["only imported", "register"],
        ),
        (
            "import functools\n@functools.cache\ndef solve(text): pass",
            &["wrapped"],
        ),
        (
            "import signal\ndef solve(text): signal.signal(2, print)",
            &["main thread"],
        ),
        ("import os\ndef solve(text): os._exit(3)", &["has exited"]),
        ("def solve(text): return 'x' * 2**20", &["frame limit"]),
    ];
    for (solution, parts) in faults {
        assert_says(&words(&solved_by(solution), RULE), parts);
    }
}

#[test]
fn a_folders_failure_is_put_at_its_entry() {
    needs_sandbox!();
    let folder = solved_by("");
    folder.remove("solution.py");
    folder.write("submissions/a/main.py", "import m\ndef solve(_): m.f()");
    folder.write("submissions/a/m.py", "def f(): 1 / 0");
    let origin = json!({"file": "submissions/a/main.py", "line": 2});
    assert_eq!(folder.check(&["--run"]).of(RULE)[0]["origin"], origin);
}

#[test]
fn a_timeout_is_told_from_a_reply_that_can_not_arrive() {
    needs_sandbox!();
    for (reply, part) in [
        ("[{text}]", "type set"),
        ("{(1, 2): text}", "type dict[tuple, ...]"),
        ("[float('nan')]", "NaN"),
        ("__import__('time').sleep(60)", "within 700 ms"),
    ] {
        let folder = solved_by(&format!("def solve(text): return {reply}"));
        let limits = json!({"time_limit_ms": 60_000});
        configure(&folder, limits, json!({"call_timeout_ms": 700}));
        assert_says(&words(&folder, RULE), &[part]);
    }
}

#[test]
fn a_call_that_is_never_sent_is_named() {
    needs_sandbox!();
    for (arguments, parts) in [
        ("(row['input'],)", ["type tuple", "h1"]),
        ("row['input'], 'x' * 2**20", ["1024 KiB", "3 calls"]),
    ] {
        let script = evaluator("", "").replace("row[\"input\"]", arguments);
        assert_says(&words(&runnable(&script), RULE), &parts);
    }
}

#[test]
fn a_handler_that_needs_the_main_thread_is_named_though_the_solution_copes() {
    needs_sandbox!();
    let tool = "import sqlite3, noj_evaluator_sdk\ndb = sqlite3.connect(':memory:')
noj_evaluator_sdk.register_capability('query', lambda: db.execute('select 1').fetchone()[0])\n";
    let folder = runnable(&format!("{tool}{}", evaluator("", "")));
    let solution = "import noj_solution_sdk\ndef solve(text):
    try: return noj_solution_sdk.call_capability('query')
    except Exception: return ''";
    folder.write("solution.py", solution);
    assert_says(&words(&folder, RULE), &["handler", "check_same_thread"]);
}

#[test]
fn a_failure_that_is_expected_or_bettered_is_not_reported() {
    needs_sandbox!();
    let raises = "def solve(text): raise ValueError()";
    let expected = solved_by(raises);
    expected.write("submissions/expect.json", r#"{"solution": "< 100"}"#);
    let bettered = solved_by(&format!("def solve(text): return {SECRET_ANSWER:?}"));
    bettered.write("submissions/raises.py", raises);
    let template = solved_by("");
    template.remove("solution.py").write("template.py", raises);
    let optional = runnable(&evaluator(
        "",
        "try: runner.call('reset')\nexcept NotFoundError: points = 100",
    ));
    for folder in [expected, bettered, template, optional] {
        assert!(!folder.check(&["--run"]).rules().contains(RULE));
    }
}

#[test]
fn a_hang_is_named_without_waiting_for_it() {
    needs_sandbox!();
    let again = evaluator("runner = SolutionRunner()", "");
    assert_says(
        &words(&runnable(&again), "package/not-accepted"),
        &["second SolutionRunner", "line 13"],
    );
    let in_turn = evaluator("runner.close(); runner = SolutionRunner()", "");
    let report = runnable(&in_turn).check(&["--run"]);
    assert!(!report.rules().contains("package/not-accepted"));

    let call = "runner.call('solve', '')";
    for (mistake, part) in [
        (format!("sys.stdout = io.StringIO(); {call}"), "redirected"),
        (
            format!("register_capability('f', lambda: {call}); {call}"),
            "handler",
        ),
        (format!("os.wait() if os.fork() else {call}"), "child"),
    ] {
        let script =
            "import io, os, sys\nfrom noj_evaluator_sdk import *\nrunner = SolutionRunner()";
        let folder = runnable(&format!("{script}\n{mistake}"));
        let solution = "from noj_solution_sdk import *\ndef solve(_): call_capability('f')";
        folder.write("solution.py", solution);
        assert_says(&words(&folder, "run/evaluator-crash"), &[part, "line 4"]);
    }
}

#[test]
fn each_call_keeps_what_was_said_during_it() {
    needs_sandbox!();
    let script = "from noj_evaluator_sdk import *
runner = SolutionRunner()
register_capability('ask', lambda: llm.complete(messages=[{'role': 'user', 'content': 'hi'}])['id'])
runner.call('quiet'), runner.call('solve')
result.accept()";
    let solution = "import time, noj_solution_sdk\nprint('loading')\ndef quiet(): pass
def solve(): print('working'); time.sleep(0.05); noj_solution_sdk.call_capability('ask')";
    let folder = runnable(script);
    folder.write("problem.json", r#"{"llm": {}}"#);
    folder.write("solution.py", solution);
    let run = only_outcome(&folder, Options::default()).run.unwrap();
    let prints: Vec<_> = run.exchanges.iter().map(|call| &call.prints).collect();
    assert_eq!(prints, ["", "working\n"]);
    assert_eq!(run.solution.prints, "loading\n");
    let call = &run.exchanges[1];
    assert!(call.took >= Duration::from_millis(50) + call.capabilities[0].took);
    assert_eq!(run.completions[0].call, Some(Idx::new(1)));
}
