//! What each view makes of a package with a saved result.

use caselens::messages::Lang;
use serde_json::json;

use super::Screen;
use crate::support::*;

#[test]
fn masking_hides_hidden_data_in_every_view() {
    let mut screen = Screen::demo(Lang::En, 160, 50);
    screen.shows("Brûlée").keys("m");
    for keys in ["", "j", "j", "2g", "j", "j", "j", "3", "4", "5", "6"] {
        screen.keys(keys);
        for secret in ["Brûlée", "brulee", "春季", "Winter", "Leading"] {
            screen.lacks(secret);
        }
    }
}

#[test]
fn masking_hides_the_literals_in_code_and_all_of_broken_code() {
    let folder = Folder::package();
    folder.write("evaluate.py", "cases = [('otter', 7391)]  # heron\n");
    let mut screen = Screen::open(&folder);
    screen.keys("5").shows("'otter', 7391").keys("m");
    screen.shows("cases = [(•••••••, ••••)]").lacks("heron");
    folder.write("evaluate.py", "cases = ['violet otter\n");
    screen.reload().lacks("otter");
}

#[test]
fn odd_values_are_drawn_as_they_are() {
    let folder = Folder::package();
    let long = String::from_iter((1..=200).map(|line| format!("line {line}\n")));
    let case = json!({"case_id": "x\u{1b}[2J", "status": "Accepted", "big": 0, "input": long});
    let result = json!({"cases": [case]}).to_string();
    folder.write(
        "result.json",
        result.replace(":0", ":123456789012345678901234567"),
    );
    let mut screen = Screen::open(&folder);
    screen.keys("1g").shows("not in the result");
    screen.keys("G").shows("Unmarked 1").shows("x␛[2J");
    screen
        .shows("123456789012345678901234567")
        .lacks("line 200");
    screen.keys("\t\tj\nzG").shows("line 200");
    screen.keys("4").shows("No details at all: a case has no");
}

#[test]
fn a_final_newline_does_not_part_a_value_from_its_badge() {
    let folder = Folder::package();
    folder.rows(
        "hidden.jsonl",
        [json!({"id": "h1", "input": format!("{SECRET_INPUT}\n")})],
    );
    folder.write("result.json", result_with_summary(SECRET_INPUT).to_string());
    Screen::sized(&[folder.path()], Lang::En, 160, 24).shows(&format!("{SECRET_INPUT}␊ LEAK"));
}

#[test]
fn a_package_with_an_error_and_no_leak_opens_on_that_error() {
    let folder = Folder::package();
    let mut result = clean_result();
    result["details"]["cases"][2]["time_ms"] = json!("slow");
    let mut screen = Screen::open(folder.write("result.json", result.to_string()));
    screen.shows("> error").shows("protocol/wrong-type");
}

#[test]
fn an_incomplete_check_never_says_no_leaks() {
    let folder = Folder::package();
    let mut screen = Screen::open(&folder);
    screen
        .shows("incomplete")
        .shows("there is no result")
        .lacks("no leaks");
    folder.write("result.json", clean_result().to_string());
    screen
        .reload()
        .shows("no leaks")
        .shows("clean, no warnings, saved result only");
}

#[test]
fn long_names_stay_distinct_at_80_columns_and_crowd_nothing_out() {
    let folder = Folder::package();
    let id = |number| format!("a_case_with_a_very_long_and_tedious_name_{number}");
    let row = |number, input| json!({"id": id(number), "input": input});
    folder.rows(
        "hidden.jsonl",
        [row(17, SECRET_INPUT), row(18, "a quiet one")],
    );
    let title = "A title that goes on and on, and leaves no room for anything else at all";
    folder.write(
        "problem.json",
        json!({"format_version": 3, "kind": "ai", "title": title}).to_string(),
    );
    let cases = [entry(&id(17), true), entry(&id(18), true)];
    let result = json!({"score": 0, "details": {"cases": cases, "summary": SECRET_INPUT}});
    let mut screen = Screen::open(folder.write("result.json", result.to_string()));
    screen
        .shows("_17 LEAK")
        .shows("_18 ")
        .shows("1 leak")
        .shows("e edit");
}

#[test]
fn the_output_folds_frames_until_they_are_wanted() {
    let mut screen = Screen::demo(Lang::En, 80, 24);
    screen.keys("3").shows("5 call frames").lacks("slugify\"");
    screen
        .keys("g\n")
        .lacks("call frames")
        .shows("\"fn\":\"slugify\"");
    screen.keys("g\n").shows("5 call frames");
    screen.keys("/Winter\n").shows("Ten Tips for Winter");
}

#[test]
fn the_contestant_view_says_what_is_not_stored() {
    let folder = Folder::package();
    let mut result = clean_result();
    result["details"]["trace"] = json!("all is well");
    let mut screen = Screen::open(folder.write("result.json", result.to_string()));
    screen
        .keys("4")
        .shows("not stored: trace")
        .lacks("all is well");
    screen
        .shows("✓ h2 Accepted")
        .shows("2 hidden cases removed");
}

#[test]
fn guessable_answers_are_drawn_in_row_order() {
    let folder = Folder::new();
    let labels = ["elm", "fir", "oak"];
    let row = |n: usize| json!({"id": format!("t{n}"), "input": format!("tree {}", n * n), "label": labels[n % 3]});
    let mut screen = Screen::open(folder.rows("hidden.jsonl", (0..36).map(row)));
    screen
        .keys("2/guessable\n")
        .shows("█▂▅█▂▅█▂▅")
        .shows("█ elm ×12");
    screen.keys("m").lacks("█▂▅").lacks("elm");
}

#[test]
fn a_field_that_tells_the_answer_is_drawn_as_a_table() {
    let folder = Folder::new();
    let mut rng = fastrand::Rng::with_seed(5);
    let row = |n| {
        let (source, label) = [("forum", "spam"), ("mail", "ham")][rng.usize(..2)];
        json!({"id": n, "input": {"text": format!("note {}", rng.u32(..)), "source": source}, "label": label})
    };
    let mut screen = Screen::open(folder.rows("hidden.jsonl", (0..60).map(row)));
    screen.keys("2/guessable\n").shows("answers input.source");
    let text = screen.text();
    let counts = text.lines().find(|line| line.contains("forum")).unwrap();
    assert_eq!(counts.matches('·').count(), 1, "{text}");
}
