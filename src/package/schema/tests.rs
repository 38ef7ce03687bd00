use itertools::Itertools;

use super::*;
use crate::package::table::StoredRow;
use crate::source::Source;

fn table(rows: &[String]) -> Table {
    let source = Source::unnamed(rows.join("\n"));
    Table::of_values(&source, StoredRow::numbered(source.rows()), "input")
}

/// The roles of a one-row table, after making sure that every order of its keys gives the same.
fn roles_with(members: &str, clues: Clues<'_>) -> String {
    let members: Vec<_> = members.split("; ").collect();
    let orders = members.iter().permutations(members.len());
    let outcomes = orders.map(|order| {
        let mut table = table(&[format!("{{{}}}", order.iter().join(", "))]);
        settle(&mut [&mut table], clues);
        let columns = table.columns().iter();
        let roles = columns.map(|column| format!("{}:{:?}", column.name, column.role));
        roles.sorted().join(" ")
    });
    outcomes.dedup().exactly_one().ok().unwrap()
}

fn roles(members: &str) -> String {
    roles_with(members, Clues::default())
}

fn roles_beside_public(columns: [&str; 2], holds_answers: bool, members: &str) -> String {
    let clues = Clues {
        holds_answers,
        published: &[columns.map(String::from).into_iter().collect()],
        ..Clues::default()
    };
    roles_with(members, clues)
}

#[test]
fn a_name_is_read_in_the_light_of_its_neighbours() {
    let examples = [
        (
            r#""ID": 1; "message": "a"; "expected": "b"; "keywords": ["b"]"#,
            "ID:Id expected:Answer keywords:Note message:Input",
        ),
        (
            r#""input": 1; "expected": 2; "message": "a"; "seed": 4"#,
            "expected:Answer input:Input message:Note seed:Note",
        ),
        (
            r#""text": "a"; "k": 2; "label": "b"; "source": "c""#,
            "k:Input label:Answer source:Note text:Input",
        ),
        (
            r#""coins": [1]; "expected": 2; "target": 2"#,
            "coins:Input expected:Answer target:Input",
        ),
        (
            r#""text": "a"; "category": "b""#,
            "category:Answer text:Input",
        ),
        (
            r#""text": "a"; "label": "b"; "category": "c""#,
            "category:Metadata label:Answer text:Input",
        ),
        (
            r#""points": [[0, 1], [2, 3]]; "area": 2; "weight": 5"#,
            "area:Answer points:Input weight:Metadata",
        ),
        (
            r#""id": 1; "task_id": 2; "poem": "a""#,
            "id:Id poem:Input task_id:Metadata",
        ),
    ];
    for (members, expected) in examples {
        assert_eq!(roles(members), expected);
    }
}

#[test]
fn under_unknown_names_the_values_tell_the_answer() {
    assert_eq!(
        roles(r#""said": "kitten"; "heard": "sitting"; "edits": 300000000"#),
        "edits:Answer heard:Input said:Input"
    );
}

#[test]
fn what_the_evaluator_passes_is_an_input() {
    let code = [Source::unnamed("runner.call('primes', row['n'])").whole()];
    let usage = Usage::new(&code, None);
    let clues = Clues {
        usage: Some(&usage),
        ..Clues::default()
    };
    assert_eq!(
        roles_with(r#""n": 8; "primes": [2, 3, 5, 7]"#, clues),
        "n:Input primes:Answer"
    );
}

#[test]
fn what_a_public_table_withholds_is_the_answer() {
    assert_eq!(
        roles_beside_public(
            ["rooms", "floor"],
            false,
            r#""rooms": 2; "floor": 7; "rent": 2150"#
        ),
        "floor:Input rent:Answer rooms:Input"
    );
}

#[test]
fn the_one_column_of_a_label_file_is_its_answer() {
    let clues = Clues {
        holds_answers: true,
        ..Clues::default()
    };
    assert_eq!(
        roles_with(r#""id": 1; "rent": 9"#, clues),
        "id:Id rent:Answer"
    );
    assert_eq!(
        roles_with(r#""id": 1; "score": 9"#, clues),
        "id:Id score:Answer"
    );
}

#[test]
fn all_columns_are_labels_if_the_inputs_are_public() {
    assert_eq!(
        roles_beside_public(["id", "photo"], true, r#""id": 1; "rain": 0; "snow": 1"#),
        "id:Id rain:Answer snow:Answer"
    );
}

#[test]
fn a_numbering_is_an_id_under_any_name_and_other_codes_are_data() {
    let role_of_codes = |codes: [&str; 2]| {
        let row = |code| format!(r#"{{"text": "a", "label": 1, "code": "{code}"}}"#);
        let mut table = table(&codes.map(row));
        settle(&mut [&mut table], Clues::default());
        table.columns()[2].role
    };
    assert_eq!(role_of_codes(["q1", "q2"]), Role::Id);
    assert_eq!(role_of_codes(["KL71", "XB20"]), Role::Input);
    assert_eq!(role_of_codes(["1", "2"]), Role::Input);
}

#[test]
fn an_id_that_is_the_question_is_secret() {
    assert_eq!(
        roles(r#""id": "Who sank the raft?"; "answer": "Ida""#),
        "answer:Answer id:Input"
    );
    assert_eq!(
        roles(r#""id": "empty, then full"; "input": []; "answer": 0"#),
        "answer:Answer id:Id input:Input"
    );
}

#[test]
fn a_weight_with_many_values_is_a_feature() {
    let role_of_weight = |values: usize| {
        let row = |n: usize| format!(r#"{{"age": {n}, "weight": {}, "label": 1}}"#, n % values);
        let mut table = table(&(0..40).map(row).collect_vec());
        settle(&mut [&mut table], Clues::default());
        table.columns()[1].role
    };
    assert_eq!([10, 11].map(role_of_weight), [Role::Metadata, Role::Input]);
}

#[test]
fn three_short_inputs_are_features_and_two_are_not() {
    let count = |members: &str| {
        let mut table = table(&[format!(r#"{{{members}, "label": 1}}"#)]);
        settle(&mut [&mut table], Clues::default());
        features(&table).len()
    };
    assert_eq!(count(r#""a": 1, "b": "red", "c": 2.5"#), 3);
    assert_eq!(
        count(r#""a": 1, "b": "red", "c": "a remark of some length""#),
        0
    );
}

#[test]
fn the_answer_is_what_the_evaluator_compares() {
    let code = "ok = runner.call('f', row['text']) == row['code']";
    let usage = Usage::new(&[Source::unnamed(code).whole()], None);
    let clues = Clues {
        usage: Some(&usage),
        ..Clues::default()
    };
    assert_eq!(
        roles_with(
            r#""text": "add two"; "code": "lambda a, b: a + b + 0"; "result": "ok""#,
            clues
        ),
        "code:Answer result:Note text:Input"
    );
}

#[test]
fn an_id_that_repeats_the_input_is_secret() {
    assert_eq!(
        roles(r#""id": "racecar"; "input": "racecar"; "expected": true"#),
        "expected:Answer id:Note input:Input"
    );
}
