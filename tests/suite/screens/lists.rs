//! Sorting and filtering the cases, and what a save does to them.

use caselens::messages::Lang;
use serde_json::json;

use super::Screen;
use crate::support::*;

/// The hidden cases `h1` to `h4`, with these statuses.
fn write_result(folder: &Folder, statuses: [&str; 4]) {
    let case = |(at, time): (usize, u32)| {
        let mut case = entry(&format!("h{}", at + 1), true);
        (case["status"], case["time_ms"]) = (json!(statuses[at]), json!(time));
        case
    };
    let cases = [entry("v1", false)]
        .into_iter()
        .chain([5, 80, 9, 700].into_iter().enumerate().map(case));
    let result = json!({"score": 0, "details": {"cases": Vec::from_iter(cases)}});
    folder.write("result.json", result.to_string());
}

fn tagged() -> Folder {
    let folder = Folder::package();
    let row = |n: usize| json!({"id": format!("h{n}"), "input": format!("heron {n}"), "expected": format!("HERON {n}"), "score": n * 7 % 4, "subtask": n.div_ceil(2), "tags": if n == 3 { vec!["edge"] } else { vec![] }});
    folder.rows("hidden.jsonl", (1..=4).map(row));
    write_result(
        &folder,
        ["Accepted", "RuntimeError", "WrongAnswer", "RuntimeError"],
    );
    folder
}

fn order(screen: &Screen) -> String {
    let text = screen.text();
    let rows = text
        .lines()
        .filter_map(|line| line.split(['✓', '✗']).nth(1)?.split_whitespace().next());
    rows.filter(|id| id.starts_with('h')).collect()
}

#[test]
fn cases_are_sorted_by_time_status_and_points() {
    let folder = tagged();
    let mut screen = Screen::open(&folder);
    screen.shows("> ✗ h2").shows("Hidden 4 1/4 passed");
    for expected in ["h4h2h3h1", "h2h4h3h1", "h1h2h3h4"] {
        assert_eq!(order(screen.keys("S")), expected);
    }
    screen.shows("most points first").shows("h1 Accepted 3");
}

#[test]
fn a_tag_or_a_subtask_is_chosen_from_a_list_with_their_passes() {
    let folder = tagged();
    let mut screen = Screen::open(&folder);
    screen
        .keys("t")
        .shows("subtask 1 1/2 passed")
        .shows("edge 0/1 passed");
    assert_eq!(order(screen.keys("j\n")), "h1h2");
    screen.keys("f").shows("Hidden 1 1/2 passed");
    assert_eq!(order(screen.keys("\x1b")), "h1h2h3h4");
    Screen::demo(Lang::En, 80, 24)
        .keys("t")
        .shows("no tags or subtasks");
}

#[test]
fn a_reload_of_a_long_list_keeps_its_tag_and_its_selection() {
    let folder = Folder::new();
    let rows = (1..=5000)
        .map(|n| json!({"id": format!("h{n}"), "input": n, "tags": [format!("t{}", n % 2)]}));
    let mut screen = Screen::open(folder.rows("hidden.jsonl", rows));
    screen.settle().keys("1tG\nGk").shows("> · h4998");
    screen
        .reload()
        .settle()
        .shows("> · h4998")
        .shows("hidden.jsonl:4998");
}

#[test]
fn the_subtasks_of_an_oi_result_are_tags() {
    let subtask = |id, case| json!({"id": id, "cases": [entry(case, true)]});
    let result = json!({"score": 0, "details": {"oi": {"subtasks": [subtask("small", "h1"), subtask("large", "h2")]}}});
    let mut screen = Screen::open(Folder::package().write("result.json", result.to_string()));
    assert_eq!(order(screen.keys("tG\n").shows("subtask large")), "h2");
}

#[test]
fn a_save_marks_the_cases_whose_status_changed() {
    let folder = tagged();
    let mut screen = Screen::open(&folder);
    write_result(
        &folder,
        ["WrongAnswer", "Accepted", "Accepted", "WrongAnswer"],
    );
    screen.reload().shows("↑2 passing ↓1 failing *1 changed");
    screen
        .shows("↓✗ h1")
        .shows(">↑✓ h2")
        .shows("*✗ h4")
        .shows("was RuntimeError");
    screen.reload().lacks("↑").lacks("was");
}

#[test]
fn no_message_loses_its_middle_at_80_columns() {
    let folder = Folder::package();
    let mut result = result_with_summary(SECRET_INPUT);
    for case in result["details"]["cases"].as_array_mut().unwrap() {
        *case = json!({"id": case["case_id"], "status": "Odd", "time_ms": "slow", "note": "x"});
    }
    let mut screen = Screen::open(folder.write("result.json", result.to_string()));
    for keys in ["2g", "j", "j", "j", "j", "G"] {
        screen.keys(keys).lacks("…").shows("│> ");
    }
}

#[test]
fn a_line_that_leaks_a_case_twice_is_quoted_and_told_once() {
    let folder = Folder::package();
    let log = format!("{SECRET_INPUT} -> {SECRET_ANSWER}, got {SECRET_ANSWER}");
    folder.write("result.txt", output(&log, &clean_result()));
    let text = Screen::sized(&[folder.path()], Lang::En, 200, 40).text();
    assert_eq!(text.matches(" -> VIOLET").count(), 1, "{text}");
    assert_eq!(text.matches("the answer to").count(), 1, "{text}");
}
