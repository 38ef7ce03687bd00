//! How a failed case differs, and getting around in its values.

use caselens::messages::Lang;
use caselens::tui::{Effect, Event, write_case};
use crossterm::event::{Event as Input, KeyCode};
use serde_json::{Value, json};

use super::Screen;
use crate::support::*;

fn vector(length: usize) -> Vec<f64> {
    Vec::from_iter((0..length).map(|at| (at * 7919 % 10_000) as f64 / 1e4))
}

fn poem(changed: usize) -> String {
    let line = |n| match n == changed {
        true => format!("verse {n}: the heron waits by the quiet lake\n"),
        false => format!("verse {n}: the heron waits by the quiet river\n"),
    };
    String::from_iter((1..=300).map(line))
}

/// A passed sample, and then a failed one for each answer and reply.
fn failing(pairs: &[(Value, Value)]) -> Folder {
    let folder = Folder::package();
    let pairs = [&[(json!("HELLO-THERE"), json!("HELLO-THERE"))], pairs].concat();
    let (mut rows, mut cases) = (Vec::new(), Vec::new());
    for (number, (expected, actual)) in (1..).zip(pairs) {
        let (id, input) = (format!("v{number}"), format!("sample {number}"));
        let mut case = entry(&id, false);
        case["status"] = json!(if number == 1 {
            "Accepted"
        } else {
            "WrongAnswer"
        });
        case["input"] = json!(input);
        case["expected_output"] = expected.clone();
        case["actual_output"] = actual;
        cases.push(case);
        rows.push(json!({"id": id, "input": input, "expected": expected}));
    }
    cases.extend([entry("h1", true), entry("h2", true)]);
    let result = json!({"score": 10000, "details": {"cases": cases}});
    folder
        .rows("visible.jsonl", rows)
        .write("result.json", result.to_string());
    folder
}

fn one_wrong_element_of_each_kind() -> Folder {
    let mut wrong = vector(768);
    wrong[500] += 0.01;
    let matrix = |wrong| {
        Vec::from_iter((0..16).map(|row| {
            Vec::from_iter((0..16).map(|column| row * column + i32::from((row, column) == wrong)))
        }))
    };
    let boxes = |label| {
        json!(Vec::from_iter((0..6).map(
            |at| json!({"label": if at == 3 { label } else { "cat" }, "box": [at, at, 40, 40]})
        )))
    };
    failing(&[
        (json!(vector(768)), json!(wrong)),
        (json!(matrix((-1, -1))), json!(matrix((11, 4)))),
        (
            boxes("cat"),
            json!(boxes("dog").to_string().replace('"', "'")),
        ),
        (json!(poem(0)), json!(poem(212))),
    ])
}

#[test]
fn one_wrong_element_shows_at_80_by_24_with_no_key() {
    let folder = one_wrong_element_of_each_kind();
    let screens = [Lang::En, Lang::Zh]
        .map(|lang| Screen::sized(&[folder.path()], lang, 80, 24).after_each(&["", "j", "j", "j"]));
    insta::assert_snapshot!(screens.join("\n"));
}

#[test]
fn each_way_to_differ_is_named() {
    let ways = [
        (
            json!(42),
            json!("42"),
            "the same value, but the type differs: expected a number, got text",
        ),
        (json!([1, 2]), json!(null), "expected a list, got None"),
        (
            json!([1, 2, 3]),
            json!([1, 3]),
            "expected 3 items, got 2; 1 missing",
        ),
        (
            json!([[1, 2, 3]]),
            json!([[1], [2], [3]]),
            "expected 1×3, got 3×1",
        ),
        (
            json!(["a", "b"]),
            json!(["b", "a"]),
            "only the order differs",
        ),
        (
            json!({"k": ["a", "b"]}),
            json!({"k": ["b", "a"]}),
            "k the same items in another order",
        ),
        (
            json!({"n": 1}),
            json!({"n": "1"}),
            r#"n 1 → "1" the type differs"#,
        ),
        (json!(0.1), json!(0.25), "off by 0.15"),
        (json!("a b"), json!("a  b\n"), "+ actual a··b␊"),
        (json!("a"), json!(""), "+ actual (empty)"),
        (json!("same"), json!("same"), "the values are equal"),
    ];
    let pairs = Vec::from_iter(
        ways.iter()
            .map(|(expected, actual, _)| (expected.clone(), actual.clone())),
    );
    let mut screen = Screen::open(&failing(&pairs));
    for (_, _, words) in ways {
        screen.shows(words).keys("j");
    }
}

#[test]
fn a_change_far_into_a_long_line_is_in_view() {
    let essay = |word| {
        format!(
            "{} {word} {}",
            "and so on ".repeat(400),
            "to the end ".repeat(400)
        )
    };
    let mut screen = Screen::open(&failing(&[(json!(essay("walrus")), json!(essay("otter")))]));
    screen.shows("so on walrus to").shows("so on otter to");
}

#[test]
fn keys_step_through_the_differences_and_on_to_the_next_failed_case() {
    let folder = failing(&[
        (json!({"a": [1, 2], "b": 3}), json!({"a": [1, 5], "b": 4})),
        (json!([7]), json!([8])),
    ]);
    let mut screen = Screen::open(&folder);
    screen
        .keys("d")
        .shows(">a[1] 2 → 5")
        .keys("d")
        .shows(">b 3 → 4");
    assert_eq!([screen.copied_by('y'), screen.copied_by('Y')], ["4", "b"]);
    screen.keys("d").shows("> ✗ v3").shows(">[0] 7 → 8");
    screen.keys("D").shows("> ✗ v2").shows(">b 3 → 4");
}

#[test]
fn equal_lines_unfold() {
    let mut screen = Screen::open(&failing(&[(json!(poem(0)), json!(poem(12)))]));
    screen
        .keys("dzgj")
        .lacks("verse 5:")
        .keys("\n")
        .shows("verse 5:");
}

#[test]
fn a_long_array_unfolds_in_ranges_and_its_parts_are_copied() {
    let mut screen = Screen::open(&one_wrong_element_of_each_kind());
    screen
        .shows("expected ▸ 768 numbers")
        .lacks("expected_output ▸");
    screen.keys("\tzj\n").shows("[700:768]").lacks("Difference");
    screen.keys("jjjjjj\njj").shows("Package expected[501]");
    assert_eq!(screen.copied_by('y'), vector(768)[501].to_string());
    screen
        .keys("kk\n")
        .lacks("[501]")
        .keys("\x1b")
        .shows("Difference");
}

#[test]
fn a_search_and_a_leak_unfold_what_hides_them() {
    let mut words = vec!["plain"; 50];
    words[40] = "walrus";
    let folder = failing(&[(json!(words), json!([]))]);
    Screen::open(&folder)
        .keys("\tz/walrus\n")
        .shows(r#"> [40] "walrus""#);

    words[40] = SECRET_INPUT;
    let mut result = clean_result();
    result["details"]["cases"][1]["notes"] = json!(words);
    let mut screen = Screen::open(Folder::package().write("result.json", result.to_string()));
    screen
        .shows(r#"[40] "violet otters"#)
        .keys("m")
        .lacks("violet");
}

#[test]
fn a_large_case_is_written_on_another_thread_and_a_late_one_is_dropped() {
    let mut wrong = vector(20_000);
    wrong[12_345] = 2.0;
    let mut screen = Screen::open(&failing(&[(json!(vector(20_000)), json!(wrong))]));
    screen.keys("1gj").shows("at [12345]").keys("k");
    let Some(Effect::WriteCase(job)) = screen
        .app
        .update(Event::Input(Input::Key(KeyCode::Down.into())))
        .pop()
    else {
        panic!("no job");
    };
    screen.shows("loading…").keys("k").send(write_case(job));
    screen.shows("HELLO-THERE").lacks("12345");
}
