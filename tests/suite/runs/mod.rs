//! Running an evaluator with real solutions. The helpers here also serve `trials` and `containment`.

mod advice;
mod environment;
mod failures;
#[cfg(unix)]
mod llm;
mod origins;

use std::sync::Arc;

use caselens::outcome::Outcome;
use caselens::package::{Hints, Package, Tree};
use caselens::run::{Control, Options, Runner};
use serde_json::{Value, json};

use crate::support::*;

pub const SOLVER: &str = "def solve(text):\n    return text.upper().replace(' ', '-')\n";
pub const OWN_SDK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/runs/own_sdk");

pub fn runnable(evaluator: &str) -> Folder {
    let folder = Folder::package();
    folder.write("evaluate.py", evaluator);
    folder.write("solution.py", SOLVER);
    folder
}

/// Sets `runtime_config.evaluator` and `runtime_config.solution`.
pub fn configure(folder: &Folder, evaluator: Value, solution: Value) {
    let config = json!({"evaluator": evaluator, "solution": solution});
    folder.write(
        "problem.json",
        json!({"runtime_config": config}).to_string(),
    );
}

pub fn outcomes(folder: &Folder, options: Options) -> Vec<Outcome> {
    let tree = Arc::new(Tree::open(folder.path()).unwrap());
    let package = Package::read(tree, &Hints::default()).unwrap();
    let runner = Runner::new(options);
    runner.run(&package, &Control::default(), &|_| ()).unwrap()
}

pub fn only_outcome(folder: &Folder, options: Options) -> Outcome {
    let [outcome] = outcomes(folder, options).try_into().ok().unwrap();
    outcome
}

pub fn output_of(outcome: &Outcome) -> &str {
    outcome.log.as_ref().unwrap().source.text()
}

/// The message and the help of the one crash.
pub fn crash_words(report: &Report) -> String {
    let [crash] = report.of("run/evaluator-crash")[..] else {
        panic!("{:#}", report.0);
    };
    format!("{} {}", crash["message"], crash["help"])
}

/// Runs Python as the evaluator, and fails if it raises.
pub fn assert_evaluates(folder: &Folder, code: &str, flags: &[&str]) {
    let indented = code.replace('\n', "\n    ");
    let script = format!(
        "import json, os, sys, traceback\nfrom noj_evaluator_sdk import *\ntry:\n    {indented}\n    details = {{}}\nexcept BaseException:\n    \
         details = {{'FAILED ' + traceback.format_exc(): 1}}\nprint('---RESULT---'); print(json.dumps({{'score': 0, 'details': details}}))\n"
    );
    let report = folder
        .write("evaluate.py", script)
        .check(&[&["--run"], flags].concat());
    assert!(
        !report.0.to_string().contains("FAILED") && report.0["summary"]["results"] == 1,
        "{:#}",
        report.0
    );
}

#[test]
fn nothing_runs_without_a_flag() {
    // Outside the package, since a run writes only to a copy of that.
    let elsewhere = Folder::new();
    let mark = elsewhere.join("ran");
    let folder = runnable(&format!("open({}, 'w')", json!(mark)));
    assert_eq!(folder.check(&[]).0["summary"]["runs"], 0);
    folder.run(&["check", "--no-sandbox"]);
    assert!(!mark.exists());
    if can_run() {
        folder.run(&["check", "--no-sandbox", "--run"]);
        assert!(mark.exists());
    }
}

#[test]
fn without_a_sandbox_it_refuses_and_names_both_ways_on() {
    let folder = runnable("");
    let finished = Finished::of(
        folder
            .command(&["check", "--run"])
            .env("PATH", folder.path()),
    );
    assert!(
        finished.code == 2
            && finished.stderr.contains("bubblewrap")
            && finished.stderr.contains("--no-sandbox")
    );
}

#[test]
fn oi_and_objective_problems_have_nothing_to_run() {
    let folder = runnable("");
    folder.write("problem.json", r#"{"kind": "oi"}"#);
    assert_eq!(folder.check(&["--run"]).0["summary"]["runs"], 0);
}

#[test]
fn submissions_are_run_and_their_expected_scores_enforced() {
    needs_sandbox!();
    let folder = runnable(&evaluator("", ""));
    configure(&folder, json!({}), json!({"call_timeout_ms": 500}));
    folder
        .write(
            "submissions/half.py",
            format!("def solve(text): return {SECRET_ANSWER:?}"),
        )
        .write("submissions/folder/main.py", "while True: pass");
    folder.write("submissions/README.md", "").write(
        "submissions/expect.json",
        r#"{"half": 50, "folder": "> 0", "solution": "<=0"}"#,
    );
    let report = folder.check(&["--run"]);
    assert_eq!(report.0["summary"]["runs"], 3);
    assert_eq!(
        report
            .of("run/")
            .iter()
            .map(|finding| &finding["solution"])
            .collect::<Vec<_>>(),
        [&json!("folder")]
    );
    assert_eq!(
        folder.check(&["--solution", "half", "--no-sandbox"]).0["summary"]["runs"],
        1
    );
    assert!(
        folder
            .refusal(&["--solution", "absent.py"])
            .contains("no solution `absent.py`")
    );
}

#[test]
fn a_propagated_timeout_or_missing_function_is_no_crash() {
    needs_sandbox!();
    let script = "from noj_evaluator_sdk import *\nSolutionRunner().call('solve', 'hello there', timeout_ms=300)\nresult.accept()";
    for solution in [
        "def solve(text):\n    while True: pass",
        "",
        "def solve(text): return {1}",
    ] {
        assert_eq!(
            runnable(script)
                .write("solution.py", solution)
                .check(&["--run"])
                .of("run/evaluator-crash"),
            [] as [&Value; 0],
            "{solution}"
        );
    }
}

#[test]
fn the_sandbox_has_no_network_no_home_no_environment_and_one_place_to_write() {
    needs_sandbox!();
    let folder = runnable("");
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    folder.write(
        "solution.py",
        "import os\ndef look(): return os.listdir('/workspace')",
    );
    let code = format!(
        "import socket\nassert socket.socket().connect_ex(('127.0.0.1', {})) != 0\nassert not os.path.exists({:?})\n\
         assert 'NO_COLOR' not in os.environ and not os.access('/usr', os.W_OK) and not os.access('/', os.W_OK)\n\
         assert os.getcwd() == '/workspace' and not os.path.exists('statement.md')\nopen('hidden.jsonl', 'w')\n\
         assert SolutionRunner().call('look') == ['main.py']",
        listener.local_addr().unwrap().port(),
        folder.path(),
    );
    assert_evaluates(&folder, &code, &[]);
    assert!(folder.read("hidden.jsonl").contains(SECRET_INPUT));
}

#[test]
fn a_virtual_environment_and_the_setters_own_sdk_are_used() {
    needs_sandbox!();
    let folder = runnable("");
    let tools = Folder::new();
    let made = Finished::of(
        std::process::Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(tools.join("venv")),
    );
    assert_eq!(made.code, 0);
    let python = tools.join("venv").display().to_string();
    assert_evaluates(
        &folder,
        "assert sys.prefix.endswith('venv')",
        &["--python", &python],
    );
    assert_evaluates(&folder, "assert OWN", &["--sdk", OWN_SDK]);
}

#[cfg(unix)]
#[test]
fn exec_takes_the_result_from_a_command() {
    let folder = Folder::package();
    folder.write("saved", output("", &clean_result()));
    assert_eq!(
        folder
            .check(&[
                "--exec",
                &format!("cat saved; echo {SECRET_INPUT} >&2; exit 1")
            ])
            .leaked(),
        "h1"
    );
    let refusal = folder.refusal(&["--exec", &format!("echo {SECRET_INPUT} >&2; exit 3")]);
    assert!(refusal.contains("code 3") && !refusal.contains("otters"));
}

#[test]
fn a_capability_is_timed_and_its_late_reply_dropped() {
    needs_sandbox!();
    let script = "import time
from noj_evaluator_sdk import *
register_capability('slow', lambda: time.sleep(0.3) or 'late', timeout_ms=50)
register_capability('quick', lambda: time.sleep(0.1) or 'in time')
print('reply:', SolutionRunner().call('solve'))";
    let solution = "from noj_solution_sdk import *
def solve():
    try: return call_capability('slow')
    except CapabilityError as error: return [error.code, call_capability('quick')]";
    let outcome = only_outcome(
        runnable(script).write("solution.py", solution),
        Options::default(),
    );
    assert!(output_of(&outcome).contains("reply: ['CallTimeout', 'in time']"));
    let uses = &outcome.run.as_ref().unwrap().exchanges[0].capabilities;
    let answered: Vec<_> = uses.iter().map(|used| used.reply.is_some()).collect();
    assert_eq!(answered, [false, true]);
}

#[test]
fn a_capability_is_served_between_calls() {
    needs_sandbox!();
    let script = "import threading
from noj_evaluator_sdk import *
served = threading.Event()
register_capability('ping', served.set)
SolutionRunner().call('solve')
result.accept(100 * served.wait(4))";
    let solution = "import threading, noj_solution_sdk
def solve(): threading.Timer(0.05, noj_solution_sdk.call_capability, ['ping']).start()";
    let outcome = only_outcome(
        runnable(script).write("solution.py", solution),
        Options::default(),
    );
    assert_eq!(outcome.points(), Some(100.0));
}

#[test]
fn chunks_are_relayed_both_ways() {
    needs_sandbox!();
    let sdk = Folder::new();
    let host = "import sys\nfor line in sys.stdin: print(line.replace('there', 'back'), end='')";
    sdk.write("noj_evaluator_sdk/__init__.py", "");
    sdk.write("noj_solution_sdk/host.py", host);
    let script = r#"print('{"type": "chunk", "id": "1", "data": "there"}'); print("got", input())"#;
    let options = Options {
        sdk: Some(sdk.path().into()),
        ..Options::default()
    };
    let outcome = only_outcome(&runnable(script), options);
    assert!(output_of(&outcome).contains(r#"got {"type": "chunk", "id": "1", "data": "back"}"#));
}

#[test]
fn the_solutions_prints_are_told_from_the_evaluators_with_any_sdk() {
    needs_sandbox!();
    let script = "import io, sys
from noj_evaluator_sdk import *
sys.stderr = io.TextIOWrapper(sys.stderr.buffer, encoding='utf-8')
print(SolutionRunner().call('solve', 'otters'), file=sys.stderr)";
    let folder = runnable(script);
    folder.write("solution.py", "def solve(text): print(text); return text");
    for (sdk, copied) in [(None, "otters\n"), (Some(OWN_SDK), "[solution] otters\n")] {
        let sdk = sdk.map(Into::into);
        let outcome = only_outcome(
            &folder,
            Options {
                sdk,
                ..Options::default()
            },
        );
        let output = output_of(&outcome);
        let prints = outcome.run.as_ref().unwrap().solution_prints().iter();
        let prints: String = prints.map(|span| &output[span.range()]).collect();
        assert_eq!(prints, copied);
        assert!(output.ends_with("otters\notters\n"));
    }
}
