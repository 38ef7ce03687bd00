//! The bank's screen.

use std::sync::Arc;

use caselens::load::Request;
use caselens::messages::Lang;
use caselens::run::Control;
use caselens::target::Target;
use caselens::tui::{Effect, Event};

use super::Screen;
use crate::support::*;

/// `alpha` is clean, `beta` and `gamma` leak, `delta` has no result and `omega` can't be read.
fn bank() -> Folder {
    let folder = Folder::new();
    let leaking = result_with_summary(SECRET_INPUT).to_string();
    let results = [
        ("alpha", Some(clean_result().to_string())),
        ("beta", Some(leaking.clone())),
        ("gamma", Some(leaking)),
        ("delta", None),
        ("omega", Some("{\"sco".to_owned())),
    ];
    for (name, result) in results {
        folder.write_package(&format!("{name}/"));
        if let Some(result) = result {
            folder.write(&format!("{name}/result.json"), result);
        }
    }
    folder
}

#[test]
fn packages_are_ranked_by_verdict_with_their_checks_above_the_selected_ones_causes() {
    let folder = bank();
    let mut screen = Screen::open(&folder);
    let text = screen.text();
    let words = |row: &str| Vec::from_iter(row.replace('│', "").split_whitespace()).join(" ");
    assert_eq!(
        Vec::from_iter(text.lines().skip(3).take(5).map(words)),
        [
            "> beta ✓ ✓ ✓ ✗ - - - ✓ 1 leak 0 result only",
            "gamma ✓ ✓ ✓ ✗ - - - ✓ 1 leak 0 result only",
            "omega unreadable",
            "delta ✓ ✓ ✓ ? - - - ✓ incomplete 1 package only",
            "alpha ✓ ✓ ✓ ✓ - - - ✓ clean 0 result only"
        ]
    );
    screen
        .shows("leak/hidden-value")
        .keys("jj")
        .shows("not valid JSON");
    screen.keys("j").shows("there is no result");
}

#[test]
fn rows_fill_in_as_they_finish() {
    let folder = bank();
    let mut screen = Screen::sized(&[folder.path()], Lang::En, 100, 24);
    screen.begin_reload();
    screen.shows("alpha checking…").shows("checking 0/5");
    let Ok(Target::Bank(bank)) = Target::resolve(&[folder.path().into()], Request::default())
    else {
        panic!("not a bank");
    };
    let alpha = bank.requests().unwrap()[0].load(&Control::default());
    screen.send(Event::Checked("alpha".into(), alpha.map(Arc::new)));
    screen
        .shows("alpha ✓")
        .shows("delta checking…")
        .shows("checking 1/5");
}

#[test]
fn search_the_leak_filter_and_the_keys_of_a_cause_work_there() {
    let folder = bank();
    let mut screen = Screen::open(&folder);
    screen.keys("/alp\n").shows("> alpha").lacks("beta");
    screen.keys("\x1bL").shows("gamma").lacks("alpha");
    screen
        .keys("\x1bGn")
        .shows("> beta")
        .keys("n")
        .shows("> gamma");
    assert_eq!(screen.edited(), "result.json:1");
    assert!(screen.copied_by('y').contains("gamma/result.json:1"));
    assert!(screen.copied_by('a').contains("package = \"gamma\""));
}

#[test]
fn help_lists_only_the_keys_that_work() {
    let folder = bank();
    let mut screen = Screen::open(&folder);
    screen
        .keys("?")
        .shows("open the package")
        .lacks("views")
        .lacks("failures");
    screen.keys("?\n?").shows("views").shows("failures");
}

#[test]
fn a_package_opens_at_its_leak_and_closes_to_the_list() {
    let folder = bank();
    let mut screen = Screen::open(&folder);
    screen.keys("j\n").shows("Findings for h1").lacks("alpha");
    assert!(matches!(screen.press('\x1b')[..], [Effect::StopLoading]));
    screen.shows("> gamma");
}

#[test]
fn a_configuration_at_the_root_is_remarked_on() {
    Screen::open(bank().write("caselens.toml", "version = 1")).shows("is in no package");
}
