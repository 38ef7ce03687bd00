//! The Python SDKs, and each kind of submission.

use serde_json::{Value, json};

use crate::support::*;

const FACTS: &str = include_str!("../fixtures/platform/facts.py");
const SOLUTION: &str = include_str!("../fixtures/platform/solution.py");

/// A package with these keys in its manifest, and time enough for a busy machine.
fn problem(mut manifest: Value) -> Folder {
    manifest["runtime_config"] =
        json!({"evaluator": {"time_limit_ms": 60_000}, "solution": {"call_timeout_ms": 30_000}});
    let folder = Folder::package();
    folder.write("problem.json", manifest.to_string());
    folder
}

/// Runs the code as the evaluator of the package's one solution, and fails if it raises.
#[track_caller]
fn assert_holds(folder: &Folder, code: &str) {
    let evaluator = format!(
        "import os\nfrom facts import *\nfrom noj_evaluator_sdk import *\n{code}\nresult.accept()\n"
    );
    folder
        .write("facts.py", FACTS)
        .write("evaluate.py", evaluator);
    let report = folder.check(&["--run", "--reveal"]);
    let scores = report.0["packages"][0]["scores"].as_object().unwrap();
    assert!(
        scores.values().eq([&json!(100.0)]),
        "{:#?}",
        report.of("run/")
    );
}

/// A test for each of these functions of `facts.py`.
macro_rules! facts {
    ($($name:ident),* $(,)?) => {
        $(#[test]
        fn $name() {
            needs_sandbox!();
            let call = concat!(stringify!($name), "()");
            assert_holds(problem(json!({})).write("solution.py", SOLUTION), call);
        })*
    };
}

facts! {
    every_name_is_where_the_platform_has_it,
    arguments_have_the_platforms_names,
    importing_the_sdk_starts_nothing_and_loads_little,
    values_arrive_as_they_were_sent,
    other_arguments_are_rejected,
    a_value_can_be_tried_before_it_is_sent,
    the_solution_loads_on_the_main_thread_and_is_called_on_another,
    handlers_run_on_one_thread_of_their_own,
    calls_from_several_threads_are_in_flight_together,
    each_thread_gets_its_own_replies,
    a_runner_may_ask_for_larger_frames,
    a_tuple_comes_back_as_a_list_and_a_set_not_at_all,
    an_exception_carries_its_trace,
    a_late_reply_is_dropped_and_delays_the_next_call,
    a_dead_solution_times_out,
    a_closed_channel_is_a_connection_error,
    only_plain_functions_are_registered_unasked,
    only_a_missing_function_scores_zero_when_uncaught,
    prints_are_kept_and_copied_to_stderr,
    prints_are_capped_by_the_frame_and_in_all,
    frames_go_wherever_stdout_leads,
    the_latest_capability_of_a_name_is_served,
    each_failure_of_a_capability_has_its_exception,
    a_slow_capability_times_out,
    capabilities_are_served_between_calls,
    a_result_is_written_once,
    logging_goes_to_stderr_and_print_does_not,
    predictions_are_read_in_each_format,
    a_byte_order_mark_hides_the_id_column,
    predictions_are_read_no_more_kindly_than_on_the_platform,
    arrays_need_numpy,
    misaligned_ids_are_named_five_at_a_time,
    case_scores_check_ids_unless_told_to_skip,
    keys_of_gold_are_not_turned_into_text,
    numbers_match_closely_and_bools_only_bools,
    metrics_need_equal_lengths,
    text_is_no_positive_label,
    only_an_llm_problem_has_a_gateway,
}

#[test]
fn the_mock_gateway_echoes_and_keeps_a_budget() {
    needs_sandbox!();
    let folder = problem(json!({"llm": {"max_calls": 1, "models": ["small"]}}));
    let code = "ask = [{'role': 'user', 'content': 'x' * 9}]
assert raises(llm.LLMError, llm.complete, 'other', ask).status_code == 403
reply = llm.complete(messages=ask)
assert reply['choices'][0]['message']['content'] == 'x' * 9
assert (reply['usage']['total_tokens'], reply['model']) == (6, 'small')
assert raises(llm.LLMError, llm.complete, messages=ask).error_code == 'out_of_usage'";
    assert_holds(folder.write("template.py", ""), code);
}

#[cfg(unix)]
#[test]
fn a_manifest_may_ask_for_a_process_for_each_call() {
    needs_sandbox!();
    let solution = "import noj_solution_sdk\nseen = []
def remember(): seen.append(noj_solution_sdk.call_capability('next')); return seen";
    for (mode, second) in [("fork_per_call", "[1]"), ("shared", "[0, 1]")] {
        let config = json!({"solution": {"isolation_mode": mode}});
        let folder = Folder::package();
        folder.write(
            "problem.json",
            json!({"runtime_config": config}).to_string(),
        );
        let code = format!(
            "register_capability('next', iter(range(9)).__next__)
assert [runner.call('remember'), runner.call('remember')] == [[0], {second}]"
        );
        assert_holds(folder.write("solution.py", solution), &code);
    }
}

#[test]
fn the_sample_submission_is_a_reference_solution() {
    needs_sandbox!();
    let folder = problem(json!({}));
    folder.write("submission_sample.py", "def get(): return 5");
    assert_holds(&folder, "assert runner.call('get') == 5");
}

#[test]
fn a_run_gets_the_files_that_packing_keeps() {
    needs_sandbox!();
    let folder = problem(json!({}));
    let kept = [".env", ".data/key", "template.py", "sample_submission.csv"];
    let left_out = [".git/HEAD", ".DS_Store", "submission_io.py", "build_all.sh"];
    for name in kept.into_iter().chain(left_out) {
        folder.write(name, "");
    }
    let code = format!(
        "assert all(map(os.path.exists, {kept:?}))
assert not any(map(os.path.exists, {left_out:?} + ['problem.json', 'statement.md', 'submissions']))"
    );
    assert_holds(folder.write("submissions/mine.py", ""), &code);
}

#[test]
fn the_solutions_prints_are_no_leak_until_the_evaluator_shows_them() {
    needs_sandbox!();
    let leaked = |each| {
        let folder = problem(json!({}));
        folder.write("solution.py", "def solve(text): print('got', text)");
        let report = folder
            .write("evaluate.py", evaluator(each, ""))
            .check(&["--run"]);
        assert!(report.rules().contains("platform/call-frames"));
        report.leaked()
    };
    assert_eq!(leaked(""), "");
    assert_eq!(
        leaked("print(runner.last_call_logs, file=sys.stderr)"),
        "h1 h2"
    );
}

#[test]
fn a_dot_file_is_no_test_data() {
    let folder = Folder::package();
    folder.rows(".old/hidden.jsonl", [json!({"id": "h9", "input": "x"})]);
    assert_eq!(folder.check(&[]).cases(), (1, 2));
}

#[test]
fn the_prediction_file_is_given_by_its_bare_name() {
    needs_sandbox!();
    let folder = problem(json!({"submission_mode": "prediction"}));
    let code = "assert os.environ['NOJ_PREDICTION_FILE'] == 'mine.tsv'
assert os.listdir(os.environ['NOJ_PREDICTION_DIR']) == ['mine.tsv']
assert load_predictions().ids == ['a']";
    assert_holds(
        folder.write("submissions/mine.tsv", "id\tvalue\na\t1\n"),
        code,
    );
}

const FAILS_TO_LOAD: &str =
    "assert raises(NotFoundError, runner.call, 'get').reason == 'entry_load_failed'";

fn artifact(entry: &str) -> Folder {
    let folder = problem(json!({"submission_mode": "artifact"}));
    let code = b"from helper import N\ndef get(): return N";
    folder.write("submissions/README.md", "");
    folder.zip(
        "submissions/mine.zip",
        [(entry, &code[..]), ("helper.py", b"N = 5")],
    );
    folder
}

#[test]
fn an_artifact_is_unpacked_and_run_from_its_root() {
    needs_sandbox!();
    assert_holds(&artifact("submission.py"), "assert runner.call('get') == 5");
    assert_holds(&artifact("inner/submission.py"), FAILS_TO_LOAD);
}

fn ui_problem(template: &str, parameters: Value) -> Folder {
    let folder = problem(json!({"submission_mode": "ui"}));
    folder.write("template.py", template);
    folder.write("submissions/mine.json", parameters.to_string());
    folder
}

#[test]
fn parameters_become_variables_unless_they_are_keywords() {
    needs_sandbox!();
    let template = "def get(): return [limit, note, PARAMS['class'], 'class' in globals()]";
    let parameters = json!({"limit": null, "note": "\"\"\"\n\\汉😀", "class": true});
    let code = r#"assert runner.call('get') == [None, '"""\n\\汉😀', True, False]"#;
    assert_holds(&ui_problem(template, parameters), code);
}

#[test]
fn parameters_are_pasted_before_the_template() {
    needs_sandbox!();
    let reassigns = "limit = 1\ndef get(): return limit";
    assert_holds(
        &ui_problem(reassigns, json!({"limit": 2})),
        "assert runner.call('get') == 1",
    );
    let from_the_future = "from __future__ import annotations\ndef get(): pass";
    assert_holds(&ui_problem(from_the_future, json!({})), FAILS_TO_LOAD);
}

#[test]
fn refused_parameters_do_not_run() {
    needs_sandbox!();
    let folder = ui_problem("def get(): pass", json!({"_private": 1}));
    assert_holds(&folder, FAILS_TO_LOAD);
    let refusal = folder.refusal(&["--solution", "submissions/mine.json"]);
    assert!(refusal.contains("mine.json:1:2"), "{refusal}");
}

#[test]
fn a_score_out_of_range_is_given() {
    let folder = Folder::package();
    folder.write("result.txt", output("", &json!({"score": 1_000_000})));
    let report = folder.check(&[]);
    let finding = report.of("platform/result-rejected")[0];
    assert!(
        finding["message"].to_string().contains("is 1000000"),
        "{finding}"
    );
    assert!(
        finding["help"].to_string().contains("multiplies"),
        "{finding}"
    );
}
