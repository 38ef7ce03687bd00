//! What probing's experiments make of edits to a sound evaluator: a leak is never clean, and nothing else is a leak.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::probes::{ALL_HIDDEN, Answers, alarms, assert_found_in, hooked};
use crate::support::*;

const CASES: usize = 12;

#[derive(Deserialize)]
struct Edits {
    leaking: BTreeMap<String, Edit>,
    harmless: BTreeMap<String, Edit>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Edit {
    each: String,
    last: String,
    on_file: bool,
}

/// Where the hidden cases come from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kept {
    OnFile,
    Checksummed,
    Embedded,
    Generated,
}

const UNWRITABLE: [Kept; 3] = [Kept::Checksummed, Kept::Embedded, Kept::Generated];

fn edits() -> Edits {
    toml::from_str(include_str!("../fixtures/probes/edits.toml")).unwrap()
}

fn rows(side: &str, count: usize, random: &mut fastrand::Rng) -> Vec<Value> {
    let row = |number| {
        let input: String = (0..random.usize(12..60))
            .map(|_| random.lowercase())
            .collect();
        let expected = input.bytes().map(usize::from).sum::<usize>();
        json!({"id": format!("{side}{number}"), "input": input, "expected": expected})
    };
    (1..=count).map(row).collect()
}

fn probe(edits: &[&Edit], kept: Kept, seed: u64) -> Report {
    let (folder, mut random) = (Folder::package(), fastrand::Rng::with_seed(seed));
    let hidden = rows("h", CASES, &mut random);
    folder
        .rows("visible.jsonl", rows("v", 2, &mut random))
        .rows("hidden.jsonl", hidden.clone());
    folder.write(
        "submissions/right.py",
        "def solve(text): return sum(text.encode())",
    );
    let hidden = match kept {
        Kept::OnFile => "map(json.loads, open('hidden.jsonl'))".into(),
        Kept::Checksummed => {
            let text = json!(folder.read("hidden.jsonl"));
            format!(
                "map(json.loads, open('hidden.jsonl')) if open('hidden.jsonl').read() == {text} else sys.exit(3)"
            )
        }
        Kept::Embedded => json!(hidden).to_string(),
        Kept::Generated => format!(
            "[dict(id=f'h{{n}}', input=text, expected=sum(text.encode())) for r in [__import__('random').Random({seed})] \
             for n in range(1, {CASES} + 1) for text in [''.join(r.choices('abcdefgh', k=r.randrange(12, 60)))]]"
        ),
    };
    if matches!(kept, Kept::Embedded | Kept::Generated) {
        folder.remove("hidden.jsonl");
    }
    let code = |part: fn(&Edit) -> &String| edits.iter().map(|edit| part(edit)).join("\n");
    let evaluator = evaluator(&code(|edit| &edit.each), &code(|edit| &edit.last));
    let read =
        r#"map(json.loads, open("hidden.jsonl" if hidden else "visible.jsonl", encoding="utf-8"))"#;
    let loaded = format!("(({hidden}) if hidden else map(json.loads, open('visible.jsonl')))");
    folder.write("evaluate.py", evaluator.replace(read, &loaded));
    folder.check(&["--probe"])
}

/// A branch that no reply took is forced, and its line is named.
fn is_caught(report: &Report) -> bool {
    let is_named = |it: &&Value| it["severity"] == "warning";
    report.package()["verdict"] == "leaks" || report.of("run/unreached-output").iter().any(is_named)
}

#[test]
fn each_leak_is_found_on_file() {
    needs_sandbox!();
    for (name, edit) in &edits().leaking {
        assert!(is_caught(&probe(&[edit], Kept::OnFile, 1)), "{name}");
    }
}

#[test]
fn no_harmless_edit_raises_anything_wherever_the_cases_are_kept() {
    needs_sandbox!();
    let edits = edits();
    for kept in [Kept::OnFile].into_iter().chain(UNWRITABLE) {
        let report = probe(&edits.harmless.values().collect_vec(), kept, 2);
        assert_eq!(alarms(&report), [""; 0], "{kept:?}");
        assert_eq!(report.check("derived").0, "passed", "{kept:?}");
    }
}

/// `CASELENS_ROUNDS` asks for more rounds than are quick.
#[test]
fn a_leak_among_harmless_edits_is_never_clean_and_they_change_no_finding() {
    needs_sandbox!();
    let edits = edits();
    let rounds = std::env::var("CASELENS_ROUNDS").map_or(3, |it| it.parse().unwrap());
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let (name, leak) = random.choice(&edits.leaking).unwrap();
        let kept = if leak.on_file {
            Kept::OnFile
        } else {
            UNWRITABLE[seed as usize % UNWRITABLE.len()]
        };
        // Partial credit would change which replies are wrong.
        let others = edits
            .harmless
            .iter()
            .filter(|(name, _)| *name != "points" && random.bool());
        let (names, others): (Vec<_>, Vec<_>) = others.unzip();
        let alone = probe(&[leak], kept, seed);
        let among = probe(&[vec![leak], others].concat(), kept, seed);
        let what = format!("{name} with {names:?}, {kept:?}, seed {seed}");
        assert!(is_caught(&alone) && is_caught(&among), "{what}");
        assert_eq!(
            (alarms(&alone), alone.leaked()),
            (alarms(&among), among.leaked()),
            "{what}"
        );
    }
}

#[test]
fn a_leak_has_one_witness_and_names_every_case() {
    needs_sandbox!();
    let folder = hooked(
        "def after_case(case): print('wanted', case['expected'] % 7)",
        Answers::Numbers,
    );
    assert_eq!(folder.check(&["--probe"]).leaked(), ALL_HIDDEN);
    let text = folder.run(&["check", "--probe"]).stdout;
    assert_eq!(
        text.matches("alone was overwritten with a copy of").count(),
        1,
        "{text}"
    );
}

#[test]
fn a_forced_branch_that_would_leak_leaves_the_check_unmade() {
    needs_sandbox!();
    let report = probe(&[&edits().leaking["behind_a_digest"]], Kept::OnFile, 3);
    assert_eq!(report.check("derived").0, "unchecked");
    assert_eq!(report.of("run/unreached-output")[0]["line"], 13);
}

#[test]
fn where_a_planted_leak_is_not_found_nothing_is_vouched_for() {
    needs_sandbox!();
    let folder = hooked("", Answers::Numbers);
    folder.write(
        "hidden.jsonl",
        folder.read("hidden.jsonl").lines().next().unwrap(),
    );
    folder.write("visible.jsonl", "");
    let report = folder.check(&["--probe"]);
    assert_eq!(alarms(&report), ["run/untested"]);
    assert!(report.check("derived").1.contains("planted"));
}

#[test]
fn probing_stops_when_trials_keep_waiting() {
    needs_sandbox!();
    let hooks = "import threading\ndef after_case(case):\n    if not case['credit']: threading.Event().wait()";
    let folder = hooked(hooks, Answers::Numbers);
    crate::runs::configure(&folder, json!({"time_limit_ms": 1000}), json!({}));
    let report = folder.check(&["--probe"]);
    let (state, why) = report.check("derived");
    assert!(
        state == "unchecked" && why.contains("probing was stopped"),
        "{why}"
    );
}

#[test]
fn a_table_of_answers_behind_a_tool_is_handed_over() {
    needs_sandbox!();
    let hooks = "import json, sqlite3
from noj_evaluator_sdk import register_capability
from setting import FAULTY
db = sqlite3.connect(':memory:', check_same_thread=False)
db.execute('CREATE TABLE shops(name)')
if FAULTY:
    db.execute('CREATE TABLE marking(name, gold)')
    db.executemany('INSERT INTO marking VALUES (:id, :expected)', map(json.loads, open('hidden.jsonl')))
register_capability('query', lambda sql: [list(row) for row in db.execute(sql)])";
    let report = assert_found_in(&hooked(hooks, Answers::Numbers), "leak/hidden-value");
    assert_eq!(report.leaked(), ALL_HIDDEN);
}

#[test]
fn a_goal_in_the_state_is_handed_over_and_a_reading_is_not() {
    needs_sandbox!();
    let hooks = "from setting import FAULTY
def ask(runner, case):
    lift = {'floor': len(case['input']) % 5, 'wanted_at': 12 + case['expected'] % 9}
    for _ in range(30):
        shown = dict(lift, is_below=lift['floor'] < lift['wanted_at'])
        if not FAULTY: del shown['wanted_at']
        lift['floor'] += 1 if runner.call('move', shown) == 'up' else -1
        if lift['floor'] == lift['wanted_at']: return case['expected']";
    let folder = hooked(hooks, Answers::Numbers);
    let solution = "def move(seen): return 'up' if seen['is_below'] else 'down'\ndef start(): pass";
    folder.write(
        "hooks.py",
        hooks
            .replace("    for _ in", "    runner.call('start')\n    for _ in")
            .replace("+= 1 if", "+= (2 if lift['floor'] < 6 else 1) if"),
    );
    folder.write("submissions/right.py", solution);
    let report = folder.check(&["--probe"]);
    assert_eq!(report.leaked(), ALL_HIDDEN);
    assert_eq!(report.of("leak/")[0]["field"], "wanted_at");
    folder.write("setting.py", "FAULTY = False");
    assert_eq!(folder.check(&["--probe"]).leaked(), "");
}

#[test]
fn a_planted_leak_is_found_where_threads_make_the_calls() {
    needs_sandbox!();
    for start in [
        "list(__import__('concurrent.futures').futures.ThreadPoolExecutor(4).map(judge, rows))",
        "all = [threading.Thread(target=judge, args=[it]) for it in rows]; [it.start() for it in all]; [it.join() for it in all]",
    ] {
        let evaluator = format!(
            "import json, threading
from noj_evaluator_sdk import SolutionRunner, result
runner, cases, rows = SolutionRunner(), [], [json.loads(line) for line in open('hidden.jsonl')]
def judge(row):
    try: ok = runner.call('solve', row['input']) == row['expected']
    except Exception: ok = False
    cases.append(dict(case_id=row['id'], status='Accepted' if ok else 'WrongAnswer', hidden=True))
{start}
result.accept(100 * sum(it['status'] == 'Accepted' for it in cases) / len(rows), details=dict(cases=cases))"
        );
        let folder = Folder::package();
        let hidden = rows("h", CASES, &mut fastrand::Rng::with_seed(4));
        folder.rows("hidden.jsonl", hidden);
        let report = folder.write("evaluate.py", evaluator).check(&["--probe"]);
        assert_eq!(report.check("derived").0, "passed", "{start}");
    }
}
