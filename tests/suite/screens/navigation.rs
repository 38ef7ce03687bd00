//! Keys and clicks in one package.

use caselens::messages::Lang;
use caselens::tui::Effect;
use crossterm::event::{MouseButton, MouseEventKind};
use serde_json::json;

use super::Screen;
use crate::support::*;

const CLICK: MouseEventKind = MouseEventKind::Down(MouseButton::Left);

fn demo() -> Screen {
    Screen::demo(Lang::En, 80, 24)
}

#[test]
fn keys_go_from_leak_to_leak_and_from_a_leak_to_its_data() {
    let mut screen = demo();
    screen.shows("> ✗ h003").keys("n").shows("> ✓ h005");
    screen.keys("o").shows("Output statement.md").shows(">LEAK");
    screen.keys("o").shows("hidden.jsonl:5");
    screen.keys("N").shows("> ✗ h003");
    screen.keys("2g\n").shows("> ✓ h005");
    screen.keys("3\n").shows("> ✗ h003");
}

#[test]
fn filters_and_search_narrow_the_list() {
    let mut screen = demo();
    screen.keys("L").shows("Hidden 2").lacks("v001");
    screen.keys("Lf").shows("Visible 1").shows("Hidden 1");
    screen.keys("v").lacks("Hidden");
    screen.keys("\x1b/发布\n").shows("> ✓ h004").lacks("h003");
    screen.keys("/x\n").shows("nothing matches");
    screen.keys("\x1b").shows("Hidden 6");
}

#[test]
fn a_search_that_hides_the_selection_selects_its_first_match() {
    demo().keys("G/v00\n").shows("> ✓ v001");
}

#[test]
fn a_search_through_many_cases_goes_on_between_keys() {
    let folder = Folder::new();
    let input = |n| if n % 10_000 == 0 { "walrus" } else { "wasp" };
    let rows = (1..=20_000).map(|n| json!({"id": format!("h{n}"), "input": input(n)}));
    let mut screen = Screen::open(folder.rows("hidden.jsonl", rows));
    assert!(screen.keys("G/wal\n").app.has_unfinished_work());
    screen
        .settle()
        .shows("Hidden 2 ")
        .shows("h10000")
        .shows("hidden.jsonl:20000");
}

#[test]
fn the_mouse_selects_and_switches_views() {
    let mut screen = demo();
    screen.mouse(CLICK, 5, 3).shows("> ✓ v001");
    screen
        .mouse(MouseEventKind::ScrollDown, 5, 3)
        .shows("> ✗ v002");
    screen.mouse(CLICK, 12, 23).shows("Findings 4");
    let text = screen.text();
    let note = text.lines().position(|line| line.contains(" note "));
    screen
        .mouse(CLICK, 30, note.unwrap() as u16)
        .shows("> note");
}

#[test]
fn the_selection_is_copied_and_edited() {
    let mut screen = demo();
    assert_eq!(screen.keys("\t").copied_by('y'), "Crème Brûlée & Tea");
    assert!(
        screen
            .keys("2g")
            .copied_by('y')
            .contains("[leak/public-file]")
    );
    assert_eq!(screen.edited(), "statement.md:9");
    assert_eq!(screen.keys("5G").edited(), "evaluate.py:40");
}

#[test]
fn a_copied_exception_accepts_its_cause_once_it_has_a_reason() {
    let folder = Folder::package();
    folder.write("result.json", result_with_summary(SECRET_INPUT).to_string());
    let mut screen = Screen::open(&folder);
    let entry = screen
        .copied_by('a')
        .replace("reason = \"\"", "reason = \"a warm-up\"");
    folder.write("caselens.toml", entry);
    screen.reload().shows("1 accepted").lacks("no leaks");
    screen
        .keys("2")
        .shows("accepted, no warnings, saved result only")
        .shows("reason a warm-up");
}

#[test]
fn no_key_is_swallowed() {
    let folder = Folder::package();
    for opening in ["s", "6\n", "?", "R"] {
        let mut screen = Screen::open(&folder);
        screen.keys(opening).keys("2").shows("Findings 1");
        assert!(matches!(screen.press('q')[..], [Effect::Quit]));
    }
}
