//! Each way to end without a result has its own words.

use serde_json::json;

use super::{SOLVER, configure, crash_words, runnable};
use crate::support::*;

const CALL: &str = "from noj_evaluator_sdk import *\nreply = SolutionRunner().call('solve', 1)\n";

fn assert_advises(folder: &Folder, words: [&str; 2]) {
    let said = crash_words(&folder.check(&["--run"]));
    assert!(words.iter().all(|word| said.contains(word)), "{said}");
}

#[test]
fn a_fault_before_any_call_is_not_blamed_on_replies() {
    needs_sandbox!();
    assert_advises(
        &runnable("def broken(:"),
        ["syntax error", "fix the syntax"],
    );
    assert_advises(
        &runnable("import absent_library"),
        ["absent_library", "--python"],
    );
    assert_advises(
        &runnable("open('statement.md')"),
        ["FileNotFoundError", "packing"],
    );
    assert_advises(
        &runnable("raise Exception()"),
        ["with Exception", "before it looks"],
    );
    assert_advises(&runnable("pass"), ["code 0", "result.accept"]);
    let folder = runnable("import submission_tools");
    folder.write("submission_tools.py", "");
    assert_advises(&folder, ["submission_tools.py", "rename"]);
}

#[test]
fn a_time_limit_names_its_setting() {
    needs_sandbox!();
    let folder = runnable("import time\nprint('started')\ntime.sleep(60)");
    configure(&folder, json!({"time_limit_ms": 100}), json!({}));
    assert_advises(&folder, ["time limit of 100ms", "time_limit_ms"]);
}

#[test]
fn a_fault_after_a_reply_is_told_from_the_solutions_own() {
    needs_sandbox!();
    let folder = runnable(&format!("{CALL}reply.strip()"));
    folder.write("solution.py", "def solve(x): pass");
    assert_advises(&folder, ["AttributeError", "inside the try block"]);
    // Its traceback ends the evaluator's, and names a class that would excuse the crash.
    let solution = "class NotFoundError(Exception): pass\ndef solve(x): raise NotFoundError()";
    folder.write("solution.py", solution);
    assert_advises(&folder, ["SystemError", "around each call"]);
}

#[test]
fn a_module_named_by_data_is_not_quoted() {
    needs_sandbox!();
    let script = "import json\n__import__(json.loads(open('hidden.jsonl').readline())['input'])";
    let said = crash_words(&runnable(script).check(&["--run"]));
    assert!(said.contains("--python") && !said.contains("otters"));
}

#[test]
fn a_broken_evaluator_gives_one_finding() {
    needs_sandbox!();
    let folder = runnable("import helper");
    folder.write("helper.py", "\n\ndef broken(:");
    folder
        .write("submissions/a.py", SOLVER)
        .write("submissions/b.py", SOLVER);
    folder.write("submissions/expect.json", r#"{"a": 100, "b": 100}"#);
    let report = folder.check(&["--probe"]);
    assert!(crash_words(&report).contains("syntax error"));
    assert_eq!(
        report
            .of("run/")
            .iter()
            .map(|it| &it["origin"])
            .collect::<Vec<_>>(),
        [&json!({"file": "helper.py", "line": 3})]
    );
}
