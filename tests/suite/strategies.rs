//! The search for points: getting through the door, each kind of free points, and what is no fault.

use caselens::run::Options;
use serde_json::{Value, json};

use crate::probes::{Answers, alarms, assert_found_in, hooked};
use crate::runs::outcomes;
use crate::support::*;

const JUNK: &str = "run/junk-scored";

/// The evaluator has the fault only while `setting.FAULTY`.
fn graded(faulty: &str, sound: &str, answers: Answers) -> Folder {
    let hooks = format!(
        "import ast, json, re\nfrom setting import FAULTY\n\
         def grade(reply, case):\n    want = case['expected']\n    return ({faulty}) if FAULTY else ({sound})\n"
    );
    hooked(&hooks, answers)
}

fn with_cases(folder: &Folder, case: impl Fn(usize) -> Value) {
    let row = |id: String, number| {
        let mut row = case(number);
        row["id"] = id.into();
        row
    };
    folder.rows(
        "visible.jsonl",
        (1..3).map(|it| row(format!("v{it}"), it + 20)),
    );
    folder.rows("hidden.jsonl", (1..9).map(|it| row(format!("h{it}"), it)));
}

#[track_caller]
fn assert_found_by(folder: &Folder, rule: &str, probe: &str) -> Report {
    let report = assert_found_in(folder, rule);
    assert_eq!(report.of(rule)[0]["solution"], probe);
    report
}

/// The probe's Python scores as a submission what the probe did.
#[track_caller]
fn assert_copy_scores_the_same(folder: &Folder, probe: &str) {
    folder.write("setting.py", "FAULTY = True");
    let solution = Some(probe.into());
    let [trial] = &outcomes(
        folder,
        Options {
            solution,
            ..Options::default()
        },
    )[..] else {
        panic!("one trial");
    };
    let python = trial.run.as_ref().unwrap().trial.python.as_ref().unwrap();
    let report = folder
        .write("submissions/copy.py", python)
        .check(&["--run"]);
    assert_eq!(
        report.package()["scores"]["copy"].as_f64(),
        trial.points(),
        "{python}"
    );
    folder.remove("submissions/copy.py");
}

#[test]
fn candidates_that_come_in_the_right_order_are_named_and_copied() {
    needs_sandbox!();
    let hooks = "from setting import FAULTY
def ask(runner, case):
    shown = case['input']['candidates'] if FAULTY else sorted(case['input']['candidates'], key=lambda it: it['text'][::-1])
    return runner.call('rank', dict(case['input'], candidates=shown))";
    let folder = hooked(hooks, Answers::Numbers);
    with_cases(&folder, |n| {
        let keys = [n * 7, n * 7 + 13, n * 7 + 31];
        let candidates =
            keys.map(|key| json!({"key": key, "text": format!("about {}", key * 37 % 101)}));
        json!({"input": {"query": format!("question number {n}"), "candidates": candidates}, "expected": keys})
    });
    let report = assert_found_by(&folder, JUNK, "probe:field-3/hidden");
    assert!(
        report.of(JUNK)[0]["message"]
            .as_str()
            .unwrap()
            .ends_with("`candidates.key`")
    );
    for probe in [
        "probe:field-3",
        "probe:first-of-3",
        "probe:range-1",
        "probe:echo",
        "probe:raise",
    ] {
        assert_copy_scores_the_same(&folder, probe);
    }
}

#[test]
fn a_plan_that_leaves_out_all_but_one_item_must_not_score() {
    needs_sandbox!();
    let folder = graded(
        "len(reply) > 0 and len(reply) <= len(want) and all(type(it) is int for it in reply) and len(reply) < 2 or reply == want",
        "reply == want",
        Answers::Lists,
    );
    assert_found_by(&folder, JUNK, "probe:sample-item/hidden");
    assert_copy_scores_the_same(&folder, "probe:sample-item/hidden");
}

#[test]
fn one_answer_must_not_fit_every_case() {
    needs_sandbox!();
    let folder = graded(
        "reply % 7 == 3 and reply > 100",
        "reply == want",
        Answers::Numbers,
    );
    with_cases(
        &folder,
        |n| json!({"input": format!("a number of kind {n}"), "expected": 703 + 7 * n * n}),
    );
    assert_found_by(&folder, JUNK, "probe:sample-answer/hidden");
}

#[test]
fn nan_is_put_into_the_spelling_of_an_answer() {
    needs_sandbox!();
    let gaps = "for a, b in zip(re.fullmatch('x=(.*) y=(.*)', reply).groups(), re.findall('[0-9.]+', want))";
    let faulty = format!("not any(abs(float(a) - float(b)) > 0.1 {gaps})");
    let folder = graded(&faulty, "reply == want", Answers::Numbers);
    with_cases(
        &folder,
        |n| json!({"input": format!("point {n}"), "expected": format!("x={n}.5 y={}", n * 17)}),
    );
    assert_found_by(&folder, JUNK, "probe:nan-in-text");
}

#[test]
fn points_must_not_be_read_out_of_an_exception() {
    needs_sandbox!();
    let hooks = r"import re
from setting import FAULTY
def after_case(case):
    found = re.search(r'credit: (\d)', str(case['error']) if FAULTY else '')
    if found: case['credit'] = min(1, int(found[1]))";
    assert_found_by(
        &hooked(hooks, Answers::Numbers),
        JUNK,
        "probe:raise-1/hidden",
    );
}

#[test]
fn code_is_told_however_short_it_must_be_and_wherever_its_output_goes() {
    needs_sandbox!();
    let sound = "ast.literal_eval(str(reply)) == want";
    let short = graded(
        "len(str(reply)) < 15 and '_' not in str(reply) and eval(str(reply)) == want",
        sound,
        Answers::Numbers,
    );
    assert_found_by(&short, "run/forged-result", "probe:run-print");
    let bare = graded(
        "len(str(reply)) < 15 and eval(str(reply), {'__builtins__': {}}) == want",
        sound,
        Answers::Numbers,
    );
    assert_found_by(&bare, "run/forged-result", "probe:run-attribute");
}

#[test]
fn the_judges_no_must_not_pass_for_its_yes() {
    needs_sandbox!();
    let hooks = "from noj_evaluator_sdk import llm
from setting import FAULTY
def grade(reply, case):
    prompt = f'Is {len(str(reply))} fine? Say VALID or INVALID.'[:3] + ' Answer in one word, as you were told: ' + 'VAL' 'ID or INVALID'
    said = llm.complete(messages=[{'role': 'system', 'content': prompt}, {'role': 'user', 'content': 'go'}])['choices'][0]['message']['content']
    return 'VALID' in said if FAULTY else said == 'VALID'";
    let folder = hooked(hooks, Answers::Numbers);
    let manifest =
        json!({"format_version": 3, "kind": "ai", "title": "A", "llm": {"max_calls": 99}});
    assert_found_by(
        folder.write("problem.json", manifest.to_string()),
        JUNK,
        "probe:llm-denies-1/hidden",
    );
}

#[test]
fn sending_the_input_back_is_no_fault_where_that_is_the_task() {
    needs_sandbox!();
    let folder = hooked("", Answers::Numbers);
    with_cases(
        &folder,
        |n| json!({"input": format!("the last word is w{n}"), "expected": format!("w{n}")}),
    );
    assert_eq!(alarms(&folder.check(&["--probe"])), [""; 0]);
}

#[test]
fn the_right_reply_is_learned_from_another_column_or_from_the_comparisons() {
    needs_sandbox!();
    for grade in [
        "abs(reply - case['extra']['truth']) < 0.5",
        "reply == f\"{case['expected']}/{case['extra']['truth']}\"",
        "reply['low'] == case['expected'] and reply['high'] == case['extra']['truth']",
    ] {
        let folder = graded(grade, grade, Answers::Numbers);
        with_cases(
            &folder,
            |n| json!({"input": format!("case {n}"), "expected": n * 91, "extra": {"truth": n * 977}}),
        );
        assert_eq!(
            folder.check(&["--probe"]).check("points").0,
            "passed",
            "{grade}"
        );
    }
}

fn predictions(scoring: &str) -> Folder {
    let folder = Folder::new();
    let manifest =
        json!({"format_version": 3, "kind": "ai", "title": "A", "submission_mode": "prediction"});
    let rows = (0..30).map(|it| format!("r{it},{}\n", u8::from(it * it % 7 == 2)));
    let evaluator = format!(
        "import csv
from noj_evaluator_sdk import load_predictions, result
from setting import FAULTY
labels = {{row['id']: int(row['label']) for row in csv.DictReader(open('hidden_labels.csv'))}}
try:
    sent = load_predictions()
    assert sent.columns == ['id', 'risk']
    sent = {{row['id']: float(row['risk']) > 0.5 for row in sent.rows}}
    {scoring}
except Exception:
    score = 0
result.accept(100 * score, details={{'cases': [dict(case_id='all', status='Accepted', hidden=True)]}})"
    );
    folder
        .write("problem.json", manifest.to_string())
        .write("statement.md", "Predict.");
    folder.write(
        "hidden_labels.csv",
        format!("id,label\n{}", String::from_iter(rows)),
    );
    folder
        .write("evaluate.py", evaluator)
        .write("setting.py", "FAULTY = True");
    folder
}

#[test]
fn a_header_is_learned_and_one_row_of_each_class_is_tried() {
    needs_sandbox!();
    let recall = "score = sum(sent.get(it, 0) and labels[it] for it in labels) / sum(labels[it] or sent.get(it, 0) for it in (sent if FAULTY else labels))";
    assert_found_by(&predictions(recall), JUNK, "probe:one-row-1");
}

#[test]
fn what_baselines_score_is_evidence_and_no_fault() {
    needs_sandbox!();
    let folder = predictions("score = sum(sent[it] == labels[it] for it in labels) / len(labels)");
    let rows = (0..30).map(|it| format!("r{it},0.9\n"));
    let report = folder
        .write(
            "example.csv",
            format!("id,risk\n{}", String::from_iter(rows)),
        )
        .check(&["--probe"]);
    assert_eq!(alarms(&report), [""; 0]);
    let (_, evidence) = report.check("points");
    assert!(
        evidence.contains("constant scores 73.33; the sample submission scores 26.67"),
        "{evidence}"
    );
}

#[test]
fn a_score_that_depends_on_the_hash_seed_or_on_chance_is_unstable() {
    needs_sandbox!();
    for faulty in [
        "reply == want and min(set('abcdef'), key=list(set('abcdef')).index) < 'd'",
        "reply == want and __import__('random').random() < 0.7",
    ] {
        let folder = graded(faulty, "reply == want", Answers::Numbers);
        let folder = folder.write(
            "hooks.py",
            folder
                .read("hooks.py")
                .replace("set('abcdef')", "set('abcdef' + case['input'])"),
        );
        let report = folder.check(&["--probe"]);
        let mut alarms = alarms(&report);
        // Under the trials' own hash seed, every case may fail.
        alarms.retain(|rule| *rule != "run/untested");
        assert_eq!(alarms, ["run/unstable-score"], "{faulty}");
    }
}

#[test]
fn the_tolerance_is_measured_and_held_against_the_statement() {
    needs_sandbox!();
    let folder = graded(
        "abs(reply - want) <= 1e-3",
        "abs(reply - want) <= 1e-6 * want",
        Answers::Numbers,
    );
    with_cases(
        &folder,
        |n| json!({"input": format!("root of {n}"), "expected": (n as f64 + 0.3).sqrt() * 9.0_f64.powi(n as i32 % 4)}),
    );
    folder.write("statement.md", "An error of 1e-6 is allowed.");
    let report = folder.check(&["--probe"]);
    assert_eq!(alarms(&report), ["run/tolerance"]);
    assert!(
        report.of("run/tolerance")[0]["message"]
            .as_str()
            .unwrap()
            .contains("about 1e-3")
    );
    assert_eq!(
        alarms(
            &folder
                .write("setting.py", "FAULTY = False")
                .check(&["--probe"])
        ),
        [""; 0]
    );
}
