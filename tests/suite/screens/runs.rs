//! Runs, probes and many results on screen.

use std::sync::Mutex;

use caselens::messages::Lang;
use caselens::run::Control;
use caselens::tui::Effect;
use serde_json::json;

use super::Screen;
use crate::support::*;

const RIGHT: &str = "def solve(text): return 'VIOLET-OTTERS-7391'\n";

#[test]
fn the_solutions_of_a_test_report_can_be_switched() {
    let folder = Folder::package();
    let solution = |name, score, summary| json!({"name": name, "score": score, "details": result_with_summary(summary)["details"]});
    let solutions = [solution("good", 100, ""), solution("bad", 50, SECRET_INPUT)];
    folder.write("result.json", json!({"solutions": solutions}).to_string());
    let mut screen = Screen::open(&folder);
    screen
        .shows("bad score 50.00")
        .keys("6")
        .shows("> LEAK bad 50.00");
    screen
        .keys("kll\n")
        .shows("good score")
        .shows("> ✓ h2")
        .lacks("LEAK");
    screen.keys("n").shows("bad score").shows("> ✓ h1");
    screen.keys("]").shows("good score");
}

#[test]
fn many_results_are_listed_and_an_unreadable_one_is_named() {
    let folder = Folder::new();
    folder.write_package("p/");
    folder.write("saved/ada.json", clean_result().to_string());
    folder.write(
        "saved/bob.json",
        result_with_summary(SECRET_INPUT).to_string(),
    );
    folder.write("saved/eve.json", "{\"sco");
    let mut screen = Screen::sized(
        &[&folder.join("p"), &folder.join("saved")],
        Lang::En,
        80,
        24,
    );
    screen.shows("1 result could not be read: eve.json");
    screen
        .keys("6")
        .shows("Runs 2")
        .shows("ada.json 100.00 ✓ ✓ ✓")
        .shows("> LEAK");
    screen.keys("L").lacks("ada.json");
}

#[test]
fn nothing_runs_until_the_user_agrees() {
    let folder = Folder::package();
    let mut screen = Screen::open(&folder);
    for refusal in ["Rn", "R\x1b", "R\n", "r\n", "Rj", "y", "Mn", "M\n"] {
        assert!(!screen.keys(refusal).app.runs_code());
    }
    screen.keys("R").shows("Run the code?");
}

#[test]
fn a_run_that_is_not_possible_is_turned_off_again() {
    let folder = Folder::package();
    let mut screen = Screen::open(&folder);
    screen.keys("Ro").shows("showing the last good view");
    assert!(!screen.app.runs_code());
    screen.reload().lacks("last good view");
}

#[test]
fn each_run_is_shown_as_it_ends_and_none_says_no_leaks_until_the_last() {
    needs_sandbox!();
    let folder = Folder::package();
    folder.write("evaluate.py", evaluator("", ""));
    folder.write("submissions/a.py", RIGHT);
    folder.write(
        "submissions/b.py",
        format!("import time\ntime.sleep(1)\n{RIGHT}"),
    );
    let mut screen = Screen::open(&folder);
    screen
        .keys("Ro")
        .shows("no leaks")
        .keys("]6")
        .shows("b score");

    let Some(Effect::Load(request, first)) = screen.begin_reload().pop() else {
        panic!("no load");
    };
    assert_eq!(first.as_deref(), Some("b"));
    screen.shows("running").lacks("no leaks");
    let steps = Mutex::new(Vec::new());
    let last = request.load_in_steps(&Control::default(), &|step| {
        steps.lock().unwrap().push(step)
    });
    let first_step = steps.into_inner().unwrap().remove(0);
    screen
        .receive(Ok(first_step))
        .shows("Runs 1")
        .shows("running")
        .lacks("no leaks");
    screen
        .receive(last)
        .shows("Runs 2")
        .shows("b score")
        .shows("no leaks");
}

#[test]
fn the_probed_demo_shows_each_line_to_fix() {
    needs_sandbox!();
    let mut screen = Screen::demo(Lang::En, 100, 40);
    screen
        .keys("Ry6")
        .shows("reference 100.00 = 100")
        .shows("/10 s");
    screen.shows("probes with nothing new");
    screen.keys("G\n").lacks("probes with nothing new");
    screen
        .keys("5G")
        .shows("output lines reached:")
        .shows("unrun 19 print(");
    screen
        .shows("LEAK 34 case[")
        .shows("LEAK 35 summary =")
        .shows("LEAK 36 print(");
    screen
        .keys("2/derived\n")
        .shows("LEAK 36 print(")
        .shows("as is h00")
        .shows("changed h00");
    screen.keys("\n").shows(">LEAK 36");
    assert_eq!(screen.edited(), "evaluate.py:36");
}

#[test]
fn a_probe_that_earns_points_is_copied_as_a_solution_that_earns_them_too() {
    needs_sandbox!();
    let folder = Folder::package();
    let lax = "ok = isinstance(reply, str) and reply in row['expected']";
    folder.write("evaluate.py", evaluator(lax, ""));
    let mut screen = Screen::sized(&[folder.path()], Lang::En, 100, 40);
    screen
        .keys("Ry2/junk\n")
        .shows("Python")
        .shows("def solve(");
    let python = screen.copied_by('y');
    screen.keys("m").lacks("def solve(").keys("m\x1b6g");
    let is_shown = |screen: &mut Screen| screen.text().contains("def solve(");
    assert!((0..20).any(|_| is_shown(&mut screen) || is_shown(screen.keys("j"))));
    assert!(screen.copied_by('y').contains("def solve("));

    folder.write("submissions/copied.py", python);
    assert_eq!(
        folder.check(&["--run"]).package()["scores"]["copied"],
        100.0
    );
}

#[test]
fn mutants_are_tried_once_and_their_new_case_is_copied() {
    needs_sandbox!();
    let folder = Folder::package();
    let row =
        |id, input: [i32; 4], expected| json!({"id": id, "input": input, "expected": expected});
    folder.rows("visible.jsonl", [row("v1", [3, 12, 5, 20], 2)]);
    folder.rows(
        "hidden.jsonl",
        [
            row("h1", [14, 2, 17, 11], 3),
            row("h2", [1, 9, 18, 4], 1),
            row("h3", [7, 6, 8, 2], 0),
        ],
    );
    folder.write("evaluate.py", evaluator("", ""));
    folder.write(
        "submissions/reference.py",
        "def solve(xs):\n    return sum(x >= 10 for x in xs)\n",
    );
    let mut screen = Screen::open(&folder);
    screen.keys("My").shows("run/weak-tests").shows("x > 10");
    assert!(screen.copied_by('y').starts_with('{'));
    screen.keys("m").lacks("x > 10").keys("m");
    screen.reload().lacks("run/weak-tests").lacks("1 fixed");
}

#[test]
fn a_prediction_problem_shows_a_whole_case() {
    needs_sandbox!();
    let folder = Folder::new();
    let manifest = json!({"format_version": 3, "kind": "ai", "submission_mode": "prediction"});
    folder.write("problem.json", manifest.to_string());
    folder.write(
        "statement.md",
        "Name the tree in each row of [test.csv](test.csv).",
    );
    folder.write("test.csv", "id,height,girth\nt1,12.5,0.8\nt2,31.25,2.4\n");
    folder.write("hidden_labels.csv", "id,label\nt1,birch\nt2,cedar\n");
    folder.write("submissions/guess.csv", "id,label\nt1,birch\nt2,maple\n");
    folder.write(
        "evaluate.py",
        "from noj_evaluator_sdk import result\nresult.accept(50, details={'cases': [{'case_id': 'all', 'status': 'Accepted', 'hidden': True}]})",
    );
    let mut screen = Screen::open(&folder);
    screen
        .keys("Ro1G")
        .shows("= t1 birch")
        .shows("> ≠ t2 cedar");
    screen.shows("public, in test.csv:3").shows("height 31.25");
    screen.shows("- expected cedar").shows("+ predicted maple");
    screen.shows("Whole file").shows("Hidden 2 1/2 equal");
    screen.keys("f").shows("> ≠ t2").lacks("t1");
    screen.keys("m").shows("31.25").lacks("cedar");
}
