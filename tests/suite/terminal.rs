//! The real binary in a pseudo-terminal.

mod session;

use std::fs;

use crate::support::*;
use session::Session;

/// Right on the sample and on the first hidden case.
const SOLUTION: &str = "def solve(text): return text.upper().replace(' ', '-').replace('JUGGLE-SEVENTEEN-LANTERNS', '7391')\n";

fn leaking() -> String {
    result_with_summary(SECRET_INPUT).to_string()
}

#[test]
fn the_terminal_is_restored_however_the_demo_ends() {
    for ending in ["q", "\x03", "TERM"] {
        let mut session = Session::start(&Folder::new(), &["--demo"]);
        session.sees("> ✗ h003").sees("3 leaks").loses("stale");
        let code = session.end(ending);
        assert_eq!(code, if ending == "TERM" { 130 } else { 0 });
        session.loses("h003").is_restored();
    }
}

#[test]
fn a_result_is_followed_from_before_it_exists_through_renames_and_deletions() {
    for flags in [&[][..], &["--poll"]] {
        let folder = Folder::new();
        folder.write_package("p/");
        let mut session = Session::start(&folder, &[&["p", "out/r.json"], flags].concat());
        session.sees("waiting for out/r.json");
        folder.write("out/r.json", leaking());
        session.sees("LEAK");
        for (content, word) in [
            (clean_result().to_string(), "no leaks"),
            (leaking(), "1 leak"),
            ("{\"sco".into(), "not valid JSON"),
        ] {
            folder.write("out/.new", content);
            fs::rename(folder.join("out/.new"), folder.join("out/r.json")).unwrap();
            session.sees(word);
        }
        fs::remove_dir_all(folder.join("out")).unwrap();
        session.sees("waiting for");
        folder.write("out/r.json", leaking());
        session.sees("LEAK");

        fs::remove_dir_all(folder.join("p")).unwrap();
        session.sees("no such file");
        folder.write_package("p/");
        session.loses("no such file").sees("LEAK");
        folder.write(
            "p/hidden.jsonl",
            "{\"id\": \"h1\", \"input\": \"replaced\"}",
        );
        session.sees("no leaks");
    }
}

#[test]
fn editing_the_evaluator_makes_a_leak_come_and_go() {
    needs_sandbox!();
    let folder = Folder::package();
    folder
        .write("solution.py", SOLUTION)
        .write("evaluate.py", evaluator("", ""));
    let mut session = Session::start(&folder, &["--run"]);
    session.sees("no leaks").sees("WrongAnswer");
    folder.write("evaluate.py", evaluator("print(row)", ""));
    session.sees("LEAK");
    folder.write("evaluate.py", "def broken(:");
    session
        .sees("SyntaxError")
        .sees("last good")
        .sees("WrongAnswer");
    folder.write("evaluate.py", "while True: pass");
    session.sees("running");
    folder.write("evaluate.py", evaluator("", ""));
    session.loses("SyntaxError").sees("no leaks").loses("LEAK");
}

#[test]
fn three_leaks_get_three_rows_with_their_lines_and_each_goes_when_fixed() {
    needs_sandbox!();
    let leaks = [
        "if hidden: print('checking', row['input'])",
        "if hidden: case['expected_output'] = row['expected']",
        "if hidden: summary['last'] = row['expected']",
    ];
    let folder = Folder::package();
    folder.write("solution.py", SOLUTION);
    folder.write("evaluate.py", evaluator("", ""));
    let mut session = Session::start(&folder, &["--run"]);
    session.sees("no leaks").keys("2");

    for fixed in 0..leaks.len() {
        let left = &leaks[fixed..];
        let code = evaluator(&left.join("\n"), "");
        folder.write("evaluate.py", &code);
        let line_of = |leak: &&str| code.lines().position(|line| line.contains(*leak)).unwrap() + 1;
        let wanted = Vec::from_iter(left.iter().map(line_of));
        session.sees(if fixed == 0 {
            "3 new, 0 fixed"
        } else {
            "0 new, 1 fixed"
        });
        session.waits_until("each leak has its row", |screen| {
            leaking_lines(screen) == wanted
        });
        session.sees(&format!(" {} leak", left.len()));
    }
    folder.write("evaluate.py", evaluator("", ""));
    session.sees("no leaks").loses("LEAK");
}

/// The line of `evaluate.py` that each row of a leak names, in order.
fn leaking_lines(screen: &str) -> Vec<usize> {
    let line_of = |row: &str| {
        let (_, rest) = row.split_once("LEAK")?;
        let location = rest.split_whitespace().next()?;
        location.strip_prefix("evaluate.py:")?.parse().ok()
    };
    let mut lines = Vec::from_iter(screen.lines().filter_map(line_of));
    lines.sort();
    lines
}

#[test]
fn no_way_of_ending_leaves_a_copy_of_the_package() {
    needs_sandbox!();
    for ending in ["q", "HUP", "QUIT"] {
        let folder = Folder::new();
        folder.write_package("p/");
        folder
            .write("p/solution.py", SOLUTION)
            .write("tmp/.keep", "");
        folder.write("p/evaluate.py", "import time; time.sleep(60)");
        let has_copies = || fs::read_dir(folder.join("tmp")).unwrap().count() > 1;
        // The run is turned on from inside, and must be cleared away all the same.
        let mut session = Session::shell(&folder, "TMPDIR=\"$PWD/tmp\" exec \"$0\" p");
        session
            .sees("incomplete")
            .keys("R")
            .sees("Run the code?")
            .keys("o");
        wait_until("the run has begun", has_copies);
        session.end(ending);
        assert!(!has_copies(), "after {ending}");
    }
}

#[test]
fn the_mask_can_be_on_from_the_start() {
    let mut session = Session::start(&Folder::new(), &["--demo", "--mask"]);
    session.sees("masked").sees("h003");
    assert!(!session.has_sent("Crème"));
    session.keys("m").sees("Crème");
}

#[test]
fn a_commands_own_files_do_not_run_it_again() {
    let folder = Folder::package();
    folder.write("saved", leaking());
    let mut session = Session::start(&folder, &["--exec", "echo run >> runs.log; cat saved"]);
    session.sees("LEAK");
    folder
        .write("saved", clean_result().to_string())
        .write("evaluate.py", "# edited");
    session.sees("no leaks").end("q");
    assert_eq!(folder.read("runs.log"), "run\nrun\n");
}

#[test]
fn a_piped_result_can_be_browsed_copied_and_edited_without_colour() {
    let folder = Folder::package();
    folder
        .write("saved", clean_result().to_string())
        .write("statement.md", format!("`hello there`\n\n`{SECRET_INPUT}`"));
    folder.write(
        "editor",
        "echo \"editing $1\"; read line; echo \"$line\" > \"$2\"",
    );
    let mut session = Session::shell(
        &folder,
        "cat saved | NO_COLOR=1 VISUAL='sh editor' \"$0\" . -",
    );
    session.sees("LEAK").keys("y").sees("copied");
    assert!(session.has_sent("\x1b]52;c;") && !session.has_sent("38;5"));
    session
        .keys("e")
        .sees("editing +3")
        .keys("`hello there`\n")
        .sees("no leaks")
        .sees("Cases");
}

#[test]
fn a_bank_is_a_live_list_that_opens_its_packages() {
    let folder = crate::bank::bank();
    let mut session = Session::start(&folder, &[]);
    session.sees("> round 2/泄题").sees("LEAK").sees("watching");
    session
        .keys("\r")
        .sees("Findings for h1")
        .keys("\x1b")
        .sees("zipped.zip");
    folder
        .write("round 2/泄题/result.txt", clean_result().to_string())
        .write_package("added/");
    session.sees("4 packages").loses("LEAK");
}
