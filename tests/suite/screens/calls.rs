//! What was said in a run, and mending a solution from there.

use caselens::messages::Lang;
use serde_json::json;

use super::Screen;
use crate::support::*;

const RIGHT: &str = "def solve(text):\n    return text.upper().replace(' ', '-')\n";
const FAULTY: [&str; 6] = [
    "def solve(text):\n    print('got', text)\n    return text[99]\n",
    "def solve(text):\n    return set(text)\n",
    "class ndarray: pass\ndef solve(text):\n    return [ndarray()]\n",
    "def solv(text):\n    return text\n",
    "import json\nimport walrus_tools\n",
    "def solve(text):\n    return (text\n",
];

fn package(solution: &str) -> Folder {
    let folder = Folder::package();
    let manifest = json!({"format_version": 3, "kind": "ai", "title": "Shout", "runtime_config": {"evaluator": {"time_limit_ms": 60000}}});
    folder.write("problem.json", manifest.to_string());
    let script = evaluator("", "").replace(r#"row["input"])"#, r#"row["input"], timeout_ms=1500)"#);
    folder
        .write("evaluate.py", script)
        .write("submissions/reference.py", solution);
    folder
}

#[test]
fn each_way_for_a_solution_to_fail_shows_with_no_key() {
    needs_sandbox!();
    let mut screens = Vec::new();
    for solution in FAULTY {
        let folder = package(solution);
        let mut screen = Screen::open(&folder);
        screens.push(screen.keys("Ro").text());
        screen.app.preferences.lang = Lang::Zh;
        screens.push(screen.keys("mm").text());
    }
    insta::assert_snapshot!(screens.join("\n"));
}

#[test]
fn a_solution_is_opened_at_its_failing_line_and_mended() {
    needs_sandbox!();
    let folder = package(FAULTY[0]);
    let mut screen = Screen::open(&folder);
    assert_eq!(screen.keys("Ro").edited(), "reference.py:3");
    folder.write("submissions/reference.py", RIGHT);
    screen
        .reload()
        .shows("↑1 passing")
        .shows("← 1 ms \"HELLO-THERE\"");
    screen
        .keys("j")
        .shows("Difference")
        .shows("+ actual VIOLET-OTTERS-JUGGLE");
}

#[test]
fn the_whole_reply_is_compared_where_the_result_has_only_its_start() {
    needs_sandbox!();
    let folder = package("def solve(text): return [*range(99), 0]");
    let cut = "if not hidden: case.update(expected_output=str(row['expected'])[:80], actual_output=str(reply)[:70])";
    folder.write("evaluate.py", evaluator(cut, ""));
    folder.rows(
        "visible.jsonl",
        [json!({"id": "v1", "input": "count", "expected": Vec::from_iter(0..100)})],
    );
    Screen::open(&folder).keys("Ro").shows("[99] 99 → 0");
}

#[test]
fn masking_hides_all_that_was_said_of_a_hidden_case() {
    needs_sandbox!();
    for solution in [
        "def solve(text):\n    print(text)\n    raise ValueError(text)\n",
        RIGHT,
    ] {
        let folder = package(solution);
        let mut screen = Screen::sized(&[folder.path()], Lang::En, 160, 50);
        screen
            .keys("Ro1gj")
            .shows("solve(\"violet")
            .keys("m")
            .shows("solve(•");
        for keys in ["", "d", "\n", "2", "6"] {
            screen.keys(keys).lacks("violet").lacks("VIOLET");
        }
    }
}

#[test]
fn a_solution_with_no_result_shows_its_own_fault_and_not_anothers_crash() {
    needs_sandbox!();
    let folder = package(RIGHT);
    folder.write("evaluate.py", evaluator("if error: raise error", ""));
    folder.write("submissions/raises.py", FAULTY[0]);
    folder.write(
        "submissions/sleeps.py",
        "import time\ndef solve(text): time.sleep(9)\n",
    );
    let script = folder
        .read("evaluate.py")
        .replace(r#"row["input"])"#, r#"row["input"], timeout_ms=900)"#);
    let mut screen = Screen::open(folder.write("evaluate.py", script));
    screen
        .keys("Ro6G\n")
        .shows("sleeps")
        .shows("no reply came within 900 ms")
        .lacks("IndexError");
    screen.lacks("No result");
}

#[test]
fn a_leak_that_goes_with_the_result_is_not_fixed() {
    needs_sandbox!();
    let folder = package(RIGHT);
    folder.write(
        "evaluate.py",
        evaluator("if error: raise error\nprint(row)", ""),
    );
    let mut screen = Screen::open(&folder);
    screen.keys("Ro").shows("LEAK");
    folder.write("submissions/reference.py", FAULTY[0]);
    screen
        .reload()
        .shows("IndexError")
        .lacks("fixed")
        .lacks("last good");
}

#[test]
fn tool_calls_and_llm_requests_are_listed_with_their_replies() {
    needs_sandbox!();
    let folder = package(
        "from noj_solution_sdk import call_capability\ndef solve(text):\n    return call_capability('ask', text)\n",
    );
    folder.write(
        "problem.json",
        r#"{"format_version": 3, "kind": "ai", "title": "Ask", "llm": {"max_calls": 9}}"#,
    );
    let tool = "register_capability('ask', lambda text: llm.complete(messages=[{'role': 'user', 'content': 'Shout ' + text}])['choices'][0]['message']['content'])\nfor hidden in";
    folder.write(
        "evaluate.py",
        folder.read("evaluate.py").replace("for hidden in", tool),
    );
    let mut screen = Screen::sized(&[folder.path()], Lang::En, 120, 40);
    screen
        .keys("Ro1g")
        .shows("(mock LLM)")
        .shows("tool ask(\"hello there\")");
    screen
        .shows("LLM \"Shout hello there\"")
        .shows("← 1 ms \"Shout hello there\"");
    screen.keys("m").shows("tool ask(•").shows("LLM •");
}

#[test]
fn a_probe_shows_what_it_replied_and_never_passes_for_the_solution() {
    needs_sandbox!();
    let mut screen = Screen::demo(Lang::En, 120, 40);
    screen.keys("Ry6/probe\ng").shows("replied").keys("\n");
    screen
        .shows("reference score 100.00 · showing probe:")
        .shows("Calls probe:");
}
