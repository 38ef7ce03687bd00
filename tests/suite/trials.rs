//! Trials: runs that are cheap, that repeat, and that carry nothing over.

use std::collections::BTreeSet;
use std::time::Duration;

use caselens::outcome::Outcome;
use caselens::outcome::run::{Cap, Ending};
use caselens::run::Options;
use serde_json::json;

use crate::runs::{configure, only_outcome, outcomes, output_of, runnable};
use crate::support::*;

const REPEATS: &str = include_str!("../fixtures/runs/repeats.py");

fn repeating(command: &str) -> Folder {
    let folder = runnable(REPEATS);
    folder.write("notes.txt", "as packed");
    configure(&folder, json!({"command": command}), json!({}));
    folder
}

fn probe(name: &str) -> Options {
    Options {
        solution: Some(format!("probe:{name}").into()),
        ..Options::default()
    }
}

fn seen(outcome: &Outcome) -> &str {
    let output = output_of(outcome);
    output
        .lines()
        .find(|line| line.starts_with("seen:"))
        .expect(output)
}

fn assert_trials_are_alike(folder: &Folder, unconfined: bool) {
    let options = Options {
        probe: true,
        unconfined,
        ..Options::default()
    };
    let outcomes = outcomes(folder, options);
    let (real, trials) = outcomes.split_first().unwrap();
    let sights: BTreeSet<_> = trials.iter().map(seen).collect();
    assert!(trials.len() > 4 && sights.len() == 1, "{sights:#?}");
    assert!(seen(&trials[0]).ends_with("False, 'as packed'] False"));
    assert!(!sights.contains(seen(real)));
}

#[test]
fn every_trial_sees_the_same_clocks_chances_and_files() {
    needs_sandbox!();
    assert_trials_are_alike(&repeating("python3 evaluate.py"), false);
}

#[test]
fn so_it_does_with_no_sandbox() {
    needs_sandbox!();
    assert_trials_are_alike(&repeating("python3 evaluate.py"), true);
}

#[test]
fn a_process_that_a_trial_leaves_never_meets_the_next() {
    needs_sandbox!();
    assert_trials_are_alike(&repeating("python3 evaluate.py strays"), false);
}

#[test]
fn an_unusual_command_is_started_plainly_and_repeats_too() {
    needs_sandbox!();
    let folder = repeating("python3 -m evaluate");
    let [first, second] = ["wrong", "none"].map(|name| only_outcome(&folder, probe(name)));
    assert_eq!(seen(&first), seen(&second));
    assert!(first.run.unwrap().lines.len() > 20);
}

#[test]
fn libraries_are_imported_once_but_the_packages_own_code_each_time() {
    needs_sandbox!();
    let script = "import sys
print('seen:', [name in sys.modules for name in ('colorsys', 'wave', 'helper')])
import colorsys, helper";
    let folder = runnable(script);
    folder.write("helper.py", "def later():\n    import wave");
    assert_eq!(
        seen(&only_outcome(&folder, probe("wrong"))),
        "seen: [True, True, False]"
    );
    assert_eq!(
        seen(&only_outcome(&folder, Options::default())),
        "seen: [False, False, False]"
    );
}

#[test]
fn a_timeout_and_a_sleep_move_the_clock_without_waiting() {
    needs_sandbox!();
    let script = "import queue, time
from noj_evaluator_sdk import *
started = time.monotonic()
try: SolutionRunner().call('solve', 'hello there', timeout_ms=60000)
except SolutionTimeoutError: time.sleep(3600)
try: queue.Queue().get(timeout=0.01)
except queue.Empty: print('seen:', round(time.monotonic() - started, 2))";
    let outcome = only_outcome(&runnable(script), probe("timeout"));
    assert_eq!(seen(&outcome), "seen: 3660.0");
}

#[test]
fn a_trial_that_never_stops_calling_is_stopped_all_the_same() {
    needs_sandbox!();
    let script = "from noj_evaluator_sdk import *
runner = SolutionRunner()
while True:
    try: runner.call('solve', 'hello there')
    except Exception: __import__('select').select([], [], [], 0.01)";
    let folder = runnable(script);
    let limit = Duration::from_millis(100);
    configure(&folder, json!({"time_limit_ms": 100}), json!({}));
    let run = only_outcome(&folder, probe("wrong")).run.unwrap();
    assert_eq!(run.ending, Ending::Stopped(Cap::Time(limit)));
}
