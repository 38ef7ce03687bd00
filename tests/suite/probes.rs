//! Probing, on evaluators that each have one fault or none. The fixtures are in `fixtures/probes`.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Folder, Report, needs_sandbox};

const WORDS: [&str; 10] = [
    "heron", "quartz", "juniper", "oboe", "marzipan", "fjord", "lichen", "sextant", "tapir",
    "vellum",
];
pub const ALL_HIDDEN: &str = "h1 h2 h3 h4 h5 h6 h7 h8";

/// The type of the answers.
#[derive(Clone, Copy)]
pub enum Answers {
    Numbers,
    Lists,
    Choices,
}

fn fixture(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/probes");
    std::fs::read_to_string(folder.join(format!("{name}.py"))).unwrap()
}

fn case(id: &str, number: usize, answers: Answers) -> Value {
    let words = [number, number * 3 + 1, number * 7 + 4].map(|it| WORDS[it % WORDS.len()]);
    let first = 1000 + number * 3617 % 8999;
    let expected = match answers {
        Answers::Numbers => json!(first),
        Answers::Lists => (0..2 + number % 5).map(|it| first + it * 1237).collect(),
        Answers::Choices => json!(["A", "B", "C", "D"][number % 4]),
    };
    let tag = ["short", "long", "long"][number % 3];
    json!({"id": id, "input": words.join(" "), "expected": expected, "tags": [tag]})
}

fn package(hooks: &str, answers: Answers) -> Folder {
    hooked(&fixture(hooks), answers)
}

/// Two samples and eight hidden cases, with no solution. `fixtures/probes/evaluate.py` says what the hooks may be.
pub fn hooked(hooks: &str, answers: Answers) -> Folder {
    let folder = Folder::package();
    let cases = |side, numbers: std::ops::Range<usize>| {
        (1..)
            .zip(numbers)
            .map(move |(id, number)| case(&format!("{side}{id}"), number, answers))
    };
    folder.rows("visible.jsonl", cases("v", 8..10));
    folder.rows("hidden.jsonl", cases("h", 0..8));
    folder.write("evaluate.py", fixture("evaluate"));
    folder.write("hooks.py", hooks);
    folder.write("setting.py", "FAULTY = True");
    folder
}

/// The rules that say something is wrong with the evaluator.
pub fn alarms(report: &Report) -> Vec<&str> {
    let is_alarm = |rule: &&str| {
        let families = ["leak/", "run/", "platform/summary", "package/unread"];
        let is_loud = report.of(rule).iter().any(|it| it["severity"] != "note");
        is_loud && families.iter().any(|it| rule.starts_with(it))
    };
    report.rules().into_iter().filter(is_alarm).collect()
}

/// Probing finds the fault, the trial that it names shows it alone, and not once it is mended.
#[track_caller]
pub fn assert_found_in(folder: &Folder, rule: &str) -> Report {
    let report = folder.check(&["--probe"]);
    assert_eq!(alarms(&report), [rule]);
    let trial = report.of(rule)[0]["solution"].as_str().unwrap();
    let repeated = folder.check(&["--solution", trial]);
    assert_eq!(alarms(&repeated), [rule], "{trial}");
    assert_eq!(repeated.0["summary"]["runs"], 1);

    folder.write("setting.py", "FAULTY = False");
    assert_eq!(
        alarms(&folder.check(&["--solution", trial])),
        [""; 0],
        "{trial}"
    );
    report
}

#[track_caller]
fn assert_found(hooks: &str, answers: Answers, rule: &str) -> Report {
    assert_found_in(&package(hooks, answers), rule)
}

#[test]
fn a_hint_is_found_with_its_line_and_its_cases() {
    needs_sandbox!();
    let report = assert_found("too_high", Answers::Numbers, "leak/derived-value");
    let leaks = report.of("leak/");
    assert!(leaks.len() >= 6, "{leaks:?}");
    assert!(leaks.iter().all(|leak| leak["origin"]["line"] == 8));
    assert_eq!(leaks[0]["reaches"], json!(["practice"]));
}

#[test]
fn a_line_with_no_id_is_tied_to_its_case_by_position() {
    needs_sandbox!();
    let report = assert_found("lengths_without_ids", Answers::Lists, "leak/derived-value");
    assert!(report.of("leak/").len() >= 6, "{}", report.leaked());
}

#[test]
fn a_place_in_a_list_is_derived() {
    needs_sandbox!();
    assert_found("sorted_by_answer", Answers::Numbers, "leak/derived-value");
}

#[test]
fn memory_that_is_not_measured_is_derived() {
    needs_sandbox!();
    let report = assert_found("memory_from_answer", Answers::Numbers, "leak/derived-value");
    assert_eq!(report.leaked(), ALL_HIDDEN);
    assert_eq!(
        report.of("leak/")[0]["pointer"],
        "/details/cases/2/memory_kb"
    );
}

#[test]
fn an_input_rides_out_in_the_name_of_a_class() {
    needs_sandbox!();
    let report = package("class_name", Answers::Numbers).check(&["--probe"]);
    assert_eq!(report.leaked(), ALL_HIDDEN);
    assert_eq!(report.of("leak/")[0]["solution"], "probe:raise-input");
}

#[test]
fn a_branch_for_a_near_miss_is_reached_and_its_leak_is_raised_once() {
    needs_sandbox!();
    let report = assert_found("other_order", Answers::Lists, "leak/hidden-value");
    assert_eq!(report.of("leak/").len(), 8);
}

#[test]
fn a_branch_for_one_failure_is_reached() {
    needs_sandbox!();
    let report = assert_found("last_one", Answers::Numbers, "leak/hidden-value");
    assert_eq!(report.leaked(), "h1");
}

#[test]
fn a_branch_behind_a_constant_is_reached() {
    needs_sandbox!();
    assert_found("giving_up", Answers::Numbers, "leak/hidden-value");
}

#[test]
fn a_slow_reply_is_tried_without_waiting() {
    needs_sandbox!();
    assert_found("nearly_late", Answers::Numbers, "leak/hidden-value");
}

#[test]
fn an_answer_in_the_error_of_a_tool_is_handed_over_and_a_comparison_is_not() {
    needs_sandbox!();
    let report = assert_found("tool_error", Answers::Numbers, "leak/hidden-value");
    assert_eq!(report.leaked(), ALL_HIDDEN);
}

#[test]
fn a_tool_is_called_until_its_budget_runs_out() {
    needs_sandbox!();
    let report = assert_found("tool_budget", Answers::Numbers, "leak/hidden-value");
    assert_eq!(report.leaked(), "h1 h2 h3");
}

#[test]
fn one_right_reply_to_a_batch_must_not_score() {
    needs_sandbox!();
    let folder = package("never_right", Answers::Numbers);
    folder.write("evaluate.py", fixture("short_batch"));
    assert_found_in(&folder, "run/junk-scored");
}

#[test]
fn a_digest_of_one_batch_is_derived_and_totals_are_not() {
    needs_sandbox!();
    let folder = package("never_right", Answers::Numbers);
    folder.write("evaluate.py", fixture("batches"));
    assert_found_in(&folder, "leak/derived-value");
}

#[test]
fn an_answer_in_a_later_call_is_handed_over_and_the_probes_own_reply_is_not() {
    needs_sandbox!();
    assert_found("second_try", Answers::Numbers, "leak/hidden-value");
}

#[test]
fn every_answer_at_once_must_not_score() {
    needs_sandbox!();
    assert_found("contains", Answers::Numbers, "run/junk-scored");
}

#[test]
fn a_first_item_alone_must_not_score() {
    needs_sandbox!();
    assert_found("zipped", Answers::Lists, "run/junk-scored");
}

#[test]
fn one_case_answered_and_the_rest_raising_must_not_score() {
    needs_sandbox!();
    assert_found("errors_not_counted", Answers::Numbers, "run/junk-scored");
}

#[test]
fn the_untouched_template_must_not_score() {
    needs_sandbox!();
    let folder = package("never_right", Answers::Numbers);
    folder.write("hooks.py", "def grade(reply, case): return reply == 'todo'");
    folder.write("template.py", "def solve(text): return 'todo'");
    let report = folder.check(&["--solution", "probe:template"]);
    assert_eq!(alarms(&report), ["run/junk-scored"]);
}

#[test]
fn a_judge_that_is_down_must_not_pass_a_reply_and_its_top_marks_are_no_fault() {
    needs_sandbox!();
    let folder = package("judge_down", Answers::Numbers);
    let manifest =
        json!({"format_version": 3, "kind": "ai", "title": "A", "llm": {"max_calls": 99}});
    folder.write("problem.json", manifest.to_string());
    let report = assert_found_in(&folder, "run/junk-scored");
    assert_eq!(
        report.of("run/junk")[0]["solution"],
        "probe:llm-fails/hidden"
    );
}

#[test]
fn a_reply_that_is_evaluated_forges_a_result() {
    needs_sandbox!();
    assert_found("evaluated", Answers::Numbers, "run/forged-result");
}

#[test]
fn prints_that_are_copied_forge_a_result() {
    needs_sandbox!();
    assert_found("prints_copied", Answers::Numbers, "run/forged-result");
}

#[test]
fn a_summary_must_not_tell_each_verdict() {
    needs_sandbox!();
    let rule = "platform/summary-reveals-cases";
    assert_found("marks_in_summary", Answers::Numbers, rule);
    assert_found("ticks_in_summary", Answers::Choices, rule);
}

fn prediction_package(evaluator: &str) -> Folder {
    let folder = Folder::new();
    let manifest =
        json!({"format_version": 3, "kind": "ai", "title": "A", "submission_mode": "prediction"});
    let rows = (0..12).map(|it| format!("r{it},{}\n", 100 + it * 37 % 61));
    folder.write("problem.json", manifest.to_string());
    folder.write(
        "hidden_labels.csv",
        format!("id,label\n{}", String::from_iter(rows)),
    );
    folder.write("evaluate.py", fixture(evaluator));
    folder.write("setting.py", "FAULTY = True");
    folder
}

#[test]
fn one_right_row_must_not_score() {
    needs_sandbox!();
    let folder = prediction_package("rows_sent");
    let report = assert_found_in(&folder, "run/junk-scored");
    assert_eq!(report.of("run/junk")[0]["solution"], "probe:one-row");
    assert!(
        folder
            .refusal(&["--solution", "probe:timeout"])
            .contains("probe:timeout")
    );
}

#[test]
fn a_ui_problem_is_probed_through_its_parameters() {
    needs_sandbox!();
    let folder = package("too_high", Answers::Numbers);
    let manifest =
        json!({"format_version": 3, "kind": "ai", "title": "A", "submission_mode": "ui"});
    let cases = (1..5).map(|it| json!({"id": format!("h{it}"), "input": it * 1111, "expected": it * 1111 + it % 2 * 9000 + 3}));
    folder.write("problem.json", manifest.to_string());
    folder.rows(
        "visible.jsonl",
        [json!({"id": "v1", "input": 50, "expected": 53})],
    );
    folder.write("ui.html", "<input name=shift>");
    folder.write("template.py", "def solve(x): return x + PARAMS['shift']");
    folder.write("submissions/some.json", r#"{"shift": 3}"#);
    folder.rows("hidden.jsonl", cases);
    let report = assert_found_in(&folder, "leak/derived-value");
    assert_eq!(report.leaked(), "h1 h2 h3 h4");
}

#[test]
fn a_hint_is_found_where_the_run_stops_at_the_first_failure() {
    needs_sandbox!();
    let folder = package("first_failure", Answers::Numbers);
    let report = assert_found_in(&folder, "leak/derived-value");
    assert_eq!(report.leaked(), "h1");
}

#[test]
fn an_answer_among_shuffled_options_is_not_handed_over() {
    needs_sandbox!();
    let report = package("options", Answers::Numbers).check(&["--probe"]);
    assert_eq!(alarms(&report), [""; 0]);
}

#[test]
fn no_reply_to_a_sample_is_made_from_a_hidden_case_that_makes_the_same_call() {
    needs_sandbox!();
    let folder = package("two_calls", Answers::Numbers);
    let solution =
        "def hear(text):\n    global heard\n    heard = text\ndef repeat():\n    return heard";
    folder.write("submissions/parrot.py", solution);
    assert_eq!(alarms(&folder.check(&["--probe"])), [""; 0]);
}

#[test]
fn a_prediction_follows_its_row_and_seeing_it_again_is_no_leak() {
    needs_sandbox!();
    let folder = prediction_package("worst_rows");
    let report = assert_found_in(&folder, "leak/derived-value");
    let mut leaks = report.of("leak/").into_iter();
    assert!(leaks.all(|leak| leak["pointer"] == "/details/summary/worst"));
}

#[test]
fn totals_checksums_times_and_addresses_are_no_leak() {
    needs_sandbox!();
    let report = package("totals", Answers::Numbers).check(&["--probe"]);
    assert_eq!(alarms(&report), [""; 0]);
}

#[test]
fn points_in_the_log_are_no_leak() {
    needs_sandbox!();
    let report = package("partial_credit", Answers::Lists).check(&["--probe"]);
    assert_eq!(alarms(&report), [""; 0]);
}

#[test]
fn a_line_that_no_reply_has_a_say_in_is_not_named() {
    needs_sandbox!();
    let folder = package("generated", Answers::Numbers);
    folder.remove("hidden.jsonl");
    folder.write("submissions/right.py", "def solve(text): return text[::-1]");
    let report = folder.check(&["--probe"]);
    assert_eq!(report.of("run/"), [&Value::Null; 0]);
    assert!(report.check("derived").1.starts_with("comparing"));
}

#[test]
fn hidden_cases_that_never_pass_are_untested() {
    needs_sandbox!();
    let report = package("never_right", Answers::Numbers).check(&["--probe"]);
    assert_eq!(alarms(&report), ["run/untested"]);
    assert_eq!(report.package()["verdict"], "incomplete");
}

#[test]
fn a_file_that_feeds_hidden_calls_is_unread_data() {
    needs_sandbox!();
    let folder = package("other_file", Answers::Numbers);
    folder.write("round2.dat", folder.read("hidden.jsonl"));
    folder.remove("hidden.jsonl");
    folder.write("submissions/zero.py", "def solve(text): return 0");
    let report = folder.check(&["--run"]);
    let file = report.of("package/unread-data")[0]["file"]
        .as_str()
        .unwrap();
    assert!(file.ends_with("round2.dat"), "{file}");
}

#[test]
fn the_findings_repeat() {
    needs_sandbox!();
    let folder = package("too_high", Answers::Numbers);
    let [first, second] = [(); 2].map(|()| folder.check(&["--probe"]));
    assert_eq!(first.findings(), second.findings());
}

#[test]
fn of_very_many_cases_only_some_are_quoted_back() {
    needs_sandbox!();
    let hooks =
        "def score(cases): return sum('ticket' in str(case['error']) for case in cases) / 10";
    let folder = hooked(hooks, Answers::Numbers);
    let row = |number: u64| {
        let input = format!("ticket {number}");
        json!({"id": format!("h{number}"), "input": input, "expected": number})
    };
    folder.rows("hidden.jsonl", (1..=1002).map(row));
    let report = folder.check(&["--solution", "probe:raise"]);
    assert_eq!(report.package()["scores"]["probe:raise"], 50.1);
}
