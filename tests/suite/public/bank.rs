//! One problem's hidden cases in another problem's public text.

use serde_json::Value;

use super::packages::*;
use crate::support::Folder;

const QUESTION: &str = "Which keeper rowed across the sound?";

/// A contest with these hidden cases, and a practice problem with these visible ones.
fn bank(hidden: &[(Value, Value)], visible: &[(Value, Value)]) -> Folder {
    let folder = Folder::new();
    write_code_problem(&folder, "contest/", &[], hidden);
    write_code_problem(&folder, "practice/", visible, &[case("unrelated", 0)]);
    folder
}

#[test]
fn a_case_that_another_problem_shows_is_found_and_both_are_named() {
    let hidden = [case("1 2", 3), case(QUESTION, "Ines")];
    let report = bank(&hidden, &hidden).check(&[]);
    let leaks = report.of("leak/");
    assert_eq!(report.leaked(), "h2");
    assert_eq!(leaks[0]["package"], "contest");
    assert!(leaks[0]["file"].as_str().unwrap().contains("practice"));
    let message = leaks[0]["message"].as_str().unwrap();
    assert!(message.contains("contest") && message.contains("practice"));
}

#[test]
fn another_statement_gives_a_case_away_only_with_its_answer() {
    let folder = bank(&[case(QUESTION, "Ines")], &[]);
    folder.write(
        "practice/statement.md",
        format!("`{QUESTION}` gives `Ines`."),
    );
    assert_eq!(leaked(&folder), "h1");
    folder.write(
        "practice/statement.md",
        format!("`{QUESTION}` has 6 words."),
    );
    assert_eq!(leaked(&folder), "");
}

#[test]
fn small_cases_coincide_unless_the_file_is_a_copy() {
    let usual = [case("0 0", 0), case("1 2", 3), case("100 200", 300)];
    assert_eq!(leaked(&bank(&usual, &usual)), "");
    let drawn = [
        case("4817 2093", 6910),
        case("7352 918", 8270),
        case("6049 3571", 9620),
    ];
    let all = [usual, drawn].concat();
    assert_eq!(leaked(&bank(&all, &all)), "h1 h2 h3 h4 h5 h6");
}

#[test]
fn test_rows_are_found_in_the_training_data_of_another_problem() {
    let contest = Prediction::fruit();
    let practice = Prediction {
        train: [&contest.train[..20], &contest.test[..2]].concat(),
        test: contest.train[20..].to_vec(),
    };
    let folder = Folder::new();
    practice.write_to(&folder, "practice/");
    let contest = Prediction {
        train: contest.train[..20].to_vec(),
        ..contest
    };
    contest.write_to(&folder, "contest/");
    assert_eq!(leaked(&folder), "t1 t2");
}

#[test]
fn a_problem_that_leaks_by_itself_is_named_once() {
    let folder = bank(&[case(QUESTION, "Ines")], &[]);
    folder.write(
        "contest/statement.md",
        format!("`{QUESTION}` gives `Ines`."),
    );
    assert_eq!(leak_count(&folder), 1);
}
