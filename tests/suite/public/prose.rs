//! Hidden inputs and answers in running text.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

use super::packages::*;
use crate::support::Folder;

fn leaked_in(folder: &Folder, statement: &str) -> String {
    leaked(folder.write("statement.md", statement))
}

#[test]
fn an_input_is_found_inside_a_sentence_in_any_spacing_or_unicode_form() {
    let input = "Chloé carried eleven lanterns across the frozen marsh";
    let folder = code_problem(
        &[],
        &[case(input, "travel"), case("the frozen marsh", "place")],
    );
    for quoted in [
        input.to_owned(),
        input.replace(' ', "\u{a0}"),
        input.replace(" across ", "\n> across  "),
        input.replace('é', "e\u{301}"),
    ] {
        let statement = format!("So {quoted} would be one to try.");
        assert_eq!(leaked_in(&folder, &statement), "h1", "{quoted}");
    }
    assert_eq!(leaked_in(&folder, &input.replace("eleven", "nine")), "");
}

#[test]
fn an_input_is_found_at_the_end_of_a_large_file() {
    let mut rng = Rng::with_seed(1);
    let lines = (0..5000).map(|_| sentence(&mut rng)).collect_vec();
    let hidden = [case(&*lines[4999], 1), case(sentence(&mut rng), 2)];
    assert_eq!(
        leaked_in(&code_problem(&[], &hidden), &lines.join("\n")),
        "h1"
    );
}

#[test]
fn a_passage_that_a_sample_shares_leaks_a_case_only_with_the_rest_of_it() {
    let passage = sentence(&mut Rng::with_seed(2)).repeat(2);
    let asking = |line: u8, answer| case(json!({"passage": passage, "line": line}), answer);
    let folder = code_problem(&[asking(1, "elm")], &[asking(2, "oak"), asking(3, "yew")]);
    let sample = format!("`{passage}`, line 1, gives `elm`. Each of 2 or 3 lines may be asked.");
    assert_eq!(leaked_in(&folder, &sample), "");
    assert_eq!(
        leaked_in(&folder, &format!("`{passage}`, line 2, gives `oak`.")),
        "h1"
    );
}

#[test]
fn a_test_row_in_the_statement_leaks_only_with_its_label() {
    let data = Prediction::fruit();
    let folder = data.write();
    let row = &data.test[4];
    let start = format!("Get test.csv.\n\n| {} |", row.features.join(" | "));
    assert_eq!(
        leaked_in(&folder, &format!("{start} {} |", row.label)),
        "t5"
    );
    assert_eq!(leaked_in(&folder, &start), "");
}

#[test]
fn answers_beside_ids_are_found_and_a_sample_of_the_format_is_not() {
    let data = Prediction::fruit();
    let folder = data.write();
    let leaks = |table: String| leak_count(folder.write("statement.md", table));
    assert_eq!(leaks(data.table("label", |row| row.label.clone())), 40);
    let labelled = |row: &Row| format!("{},{}", row.features[1], row.label);
    assert_eq!(leaks(data.table("x1,label", labelled)), 40);
    assert_eq!(leaks(data.table("label", |_| "ripe".into())), 0);
    let key = data.table("label", |row| row.label.clone());
    assert_eq!(leaks(key.lines().take(4).join("\n")), 0);
}

#[test]
fn an_answer_key_without_ids_is_found() {
    let letters = "BDACCADBBCAD".chars().collect_vec();
    let hidden = letters
        .iter()
        .zip(100..)
        .map(|(it, n)| case(n, it.to_string()));
    let folder = code_problem(&[], &hidden.collect_vec());
    let key = format!("答案：{}", letters.iter().format("、"));
    assert_eq!(leak_count(folder.write("statement.md", key)), 12);
    assert_eq!(leaked_in(&folder, "答案是 A、B、C、D 之一。"), "");
}

#[test]
fn a_telling_answer_is_found_alone_unless_it_is_a_message_or_a_sample_has_it() {
    let hidden = [
        case(1, "MARSH-LANTERN-5083"),
        case(2, "division needs another nonzero operand"),
        case(3, "COPPER-FERRY-2716"),
    ];
    let folder = code_problem(&[case(4, "COPPER-FERRY-2716")], &hidden);
    let statement = "`4` gives `COPPER-FERRY-2716`. Say `division needs another nonzero operand`.";
    assert_eq!(leaked_in(&folder, statement), "");
    assert_eq!(
        leaked_in(&folder, "One of them is MARSH-LANTERN-5083."),
        "h1"
    );
}

#[test]
fn a_list_that_every_answer_is_picked_from_is_no_leak() {
    let mut rng = Rng::with_seed(4);
    let replies = (0..8).map(|_| sentence(&mut rng)).collect_vec();
    let cases = replies.iter().map(|it| case(sentence(&mut rng), &**it));
    let cases = cases.collect_vec();
    let folder = code_problem(&cases[..2], &cases[2..]);
    let list = |replies: &[String]| replies.iter().sorted().join("\n");
    assert_eq!(leaked_in(&folder, &list(&replies)), "");
    assert_eq!(
        leaked_in(&folder, &list(&replies[2..])),
        "h1 h2 h3 h4 h5 h6"
    );
}

#[test]
fn a_statement_that_shows_no_visible_case_gets_a_note() {
    let folder = code_problem(
        &[case(json!({"rate": 3, "days": [14, 2]}), 48)],
        &[case(1, 2)],
    );
    let notes = |statement: &str| {
        let report = folder.write("statement.md", statement).check(&[]);
        report.of("package/samples-not-tested").len()
    };
    assert_eq!(notes("f(rate=3, days=(14, 2)) is 48"), 0);
    assert_eq!(notes("f(rate=3, days=(9, 9)) is 54"), 1);
}
