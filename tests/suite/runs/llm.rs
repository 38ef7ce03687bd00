//! `--llm`: the user's command answers the gateway.

use serde_json::{Value, json};

use super::{OWN_SDK, crash_words, runnable};
use crate::support::*;

const COUNTING: &str = "cat >> requests; echo 70";

fn package(script: &str, llm: Value, time_limit_ms: u64) -> Folder {
    let folder = runnable(script);
    let config = json!({"evaluator": {"time_limit_ms": time_limit_ms}});
    let manifest = json!({"llm": llm, "runtime_config": config});
    folder.write("problem.json", manifest.to_string());
    folder
}

fn asking_once() -> Folder {
    let script = include_str!("../../fixtures/runs/asks_model.py");
    package(script, json!({"max_calls": 1, "models": ["small"]}), 5000)
}

fn asking_for_ever(time_limit_ms: u64) -> Folder {
    let script = "from noj_evaluator_sdk import *
print('started')
while True: llm.complete(messages=[{'role': 'user', 'content': 'more'}])";
    package(script, json!({}), time_limit_ms)
}

#[test]
fn the_command_runs_in_the_users_folder_and_gets_the_request_on_its_input() {
    needs_sandbox!();
    let package = asking_once();
    let path = package.path().to_str().unwrap();
    for flags in [&[][..], &["--sdk", OWN_SDK], &["--no-sandbox"]] {
        let own = Folder::new();
        let report = own.check(&[&[path, "--run", "--llm", COUNTING], flags].concat());
        assert_eq!(report.package()["scores"]["solution"], 72.0, "{flags:?}");
        let request: Value = serde_json::from_str(&own.read("requests")).unwrap();
        assert_eq!(
            request["messages"][0]["content"],
            "$(touch injected) rate this"
        );
        assert!(!own.join("injected").exists());
    }
}

#[test]
fn an_sdk_with_no_mock_of_its_own_is_answered() {
    needs_sandbox!();
    let script = "from noj_evaluator_sdk import *
reply = llm.complete(messages=[{'role': 'user', 'content': '64'}])
result.accept(int(reply['choices'][0]['message']['content']))";
    let report = package(script, json!({}), 60_000).check(&["--run", "--sdk", OWN_SDK]);
    assert_eq!(report.package()["scores"]["solution"], 64.0);
}

#[test]
fn probes_never_start_the_command() {
    needs_sandbox!();
    let folder = asking_once();
    let report = folder.check(&["--probe", "--llm", COUNTING]);
    assert!(report.0["summary"]["runs"].as_u64() > Some(1));
    assert_eq!(folder.read("requests").lines().count(), 1);
}

#[test]
fn a_command_that_fails_ends_the_check_without_quoting_it() {
    needs_sandbox!();
    let refusal = asking_once().refusal(&["--run", "--llm", "cat >&2; exit 3"]);
    assert!(refusal.contains("code 3") && !refusal.contains("rate this"));
}

#[test]
fn a_command_that_hangs_is_ended_with_the_run() {
    needs_sandbox!();
    let report = asking_for_ever(300).check(&["--run", "--llm", "sleep 600"]);
    assert!(crash_words(&report).contains("time limit"));
}

#[test]
fn calls_are_capped_where_the_manifest_sets_no_budget() {
    needs_sandbox!();
    let folder = asking_for_ever(300_000);
    let report = folder.check(&["--run", "--llm", "echo >> requests"]);
    assert!(crash_words(&report).contains("500 calls to the --llm command"));
    assert_eq!(folder.read("requests").lines().count(), 500);
}
