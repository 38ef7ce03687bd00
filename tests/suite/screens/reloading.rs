//! What a reload does to the screen.

use super::Screen;
use crate::support::*;

fn clean_package() -> Folder {
    let folder = Folder::package();
    folder.write("result.json", clean_result().to_string());
    folder
}

fn add_leak(folder: &Folder) {
    folder.write("result.json", result_with_summary(SECRET_INPUT).to_string());
}

#[test]
fn a_reload_keeps_the_place_and_a_broken_one_keeps_the_view() {
    let folder = Folder::package();
    add_leak(&folder);
    let mut screen = Screen::open(&folder);
    screen.keys("vvj").shows("LEAK");
    folder.write("result.json", "{\"score\": 1, \"det");
    screen
        .reload()
        .shows("result.json:1:18: not valid JSON")
        .shows("LEAK");
    folder.write(
        "result.json",
        "Traceback\n--- STDERR ---\nSyntaxError: oops",
    );
    screen.reload().shows("SyntaxError: oops").shows("> ✓ h2");
    screen.lacks("fixed").lacks("no leaks");
    folder.write("result.json", clean_result().to_string());
    screen.reload().shows("0 new, 1 fixed").shows("> ✓ h2");
    screen.lacks("v1").lacks("LEAK");
}

#[test]
fn a_new_leak_takes_the_selection() {
    let folder = clean_package();
    let mut screen = Screen::open(&folder);
    screen.keys("G").shows("> ✓ h2");
    add_leak(&folder);
    screen.reload().shows("> ✓ h1").shows("1 new, 0 fixed");
    screen.keys("G").reload().shows("> ✓ h2");
}

#[test]
fn a_new_leak_leaves_a_busy_user_alone() {
    for (before, meanwhile) in [("G\t", ""), ("vvG", ""), ("", "G")] {
        let folder = clean_package();
        let mut screen = Screen::open(&folder);
        screen.keys(before);
        add_leak(&folder);
        let load = screen.begin_reload();
        screen.keys(meanwhile).perform(load);
        screen.shows("1 leak").shows("> ✓ h2");
    }
}

#[test]
fn an_empty_folder_is_waited_for() {
    let folder = Folder::new();
    let mut screen = Screen::open(&folder);
    screen.shows("waiting for its files");
    folder.write("result.json", "{\"sco");
    screen.reload().shows("not valid JSON");
    folder.write_package("");
    add_leak(&folder);
    screen.reload().shows("> ✓ h1").shows("LEAK");
}

#[test]
fn the_source_stays_at_its_line_when_the_lines_above_change() {
    let folder = Folder::package();
    folder.write("evaluate.py", "a = 1\nb = 2\nc = 3\n");
    let mut screen = Screen::open(&folder);
    screen.keys("5jj").shows("> 3 c = 3");
    folder.write("evaluate.py", "a = 1 + 10 + 100 + 1000\nb = 2\nc = 3\n");
    screen.reload().shows("> 3 c = 3");
}
