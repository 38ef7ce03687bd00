//! Answers that can be had without solving.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::public::packages::*;
use crate::support::Folder;

/// What each finding says after its opening words.
fn guesses(folder: &Folder) -> Vec<String> {
    let report = folder.check(&[]);
    let findings = report.of("package/guessable").into_iter();
    let messages = findings.map(|finding| finding["message"].as_str().unwrap());
    let rules = messages.map(|message| message.split_once(": ").unwrap().1);
    rules.map(str::to_owned).collect()
}

fn with_answers(answers: impl IntoIterator<Item = impl Into<Value>>) -> Folder {
    let cases = answers.into_iter().zip(1000..);
    let cases = cases.map(|(answer, input)| case(input, answer));
    code_problem(&[], &cases.collect_vec())
}

/// 24 cases in two classes, whose inputs have a measurement and whatever `extra` gives.
fn with_extra(extra: impl Fn(bool, &mut Rng) -> Value) -> Folder {
    let mut rng = Rng::with_seed(1);
    let mut faults = (0..24).map(|row| row % 2 == 0).collect_vec();
    rng.shuffle(&mut faults);
    let cases = faults.into_iter().map(|is_fault| {
        let mut input = extra(is_fault, &mut rng);
        input["heat"] = (f64::from(u8::from(is_fault)) + rng.f64()).into();
        case(input, if is_fault { "cracked" } else { "sound" })
    });
    code_problem(&[], &cases.collect_vec())
}

/// 20 questions, where `write` makes a case of the options and the place of the right one.
fn quiz(right_length: usize, write: fn(&[String], usize) -> (Value, Value)) -> Folder {
    let mut rng = Rng::with_seed(2);
    let cases = (0..20).map(|_| {
        let right = rng.usize(0..4);
        let option = |place| {
            let length = if place == right {
                right_length
            } else {
                rng.usize(6..14)
            };
            (0..length).map(|_| rng.lowercase()).collect::<String>()
        };
        write(&(0..4).map(option).collect_vec(), right)
    });
    code_problem(&[], &cases.collect_vec())
}

#[test]
fn a_constant_must_get_70_percent_of_ten_or_more() {
    let guesses = |answers: &str| guesses(&with_answers(answers.chars().map(String::from)));
    assert_eq!(
        guesses("aabaacaaba"),
        ["one constant answer gets 7 of 10; chance is 3"]
    );
    assert!(guesses("aabaacabba").is_empty());
    assert!(guesses("aaaaaaaaa").is_empty());
}

#[test]
fn rows_that_are_dealt_in_turn_or_sorted_are_found() {
    assert_eq!(
        guesses(&with_answers((0..36).map(|row| row % 3))),
        ["row number mod 3 gets 36 of 36; chance is 12"]
    );
    assert_eq!(
        guesses(&with_answers((0..20).map(|row| row / 10))),
        ["the answer of the row before gets 18 of 20; chance is 10"]
    );
    assert!(guesses(&with_answers((0..15).map(|row| row % 5))).is_empty());
}

#[test]
fn the_order_that_counts_is_the_one_that_contestants_get() {
    let mut data = Prediction::fruit();
    data.test.sort_by_key(Row::is_ripe);
    let folder = data.write();
    assert!(guesses(&folder)[0].contains("the row before"));

    let test = folder.read("test.csv");
    let mut lines = test.lines().collect_vec();
    Rng::with_seed(1).shuffle(&mut lines[1..]);
    folder.write("test.csv", lines.join("\n"));
    assert!(guesses(&folder)[0].contains("in order of the id"));
}

#[test]
fn sorted_quantities_are_a_fault_only_in_a_prediction() {
    let mut data = Prediction::rents();
    assert!(guesses(&data.write()).is_empty());
    data.test
        .sort_by(|a, b| (a.label.len(), &a.label).cmp(&(b.label.len(), &b.label)));
    assert!(guesses(&data.write())[0].contains("sorted by row number"));
    assert!(guesses(&with_answers((0..40).map(|n| n * n))).is_empty());
}

#[test]
fn an_id_may_give_the_answer_by_its_letters_or_its_number() {
    let guesses_with = |id: fn(usize, u32) -> String| {
        let mut rng = Rng::with_seed(3);
        let rows = (0..30).map(|input| {
            let class = rng.usize(0..2);
            json!({"id": id(class, rng.u32(1000..9000)), "input": input, "expected": (["elm", "oak"][class])})
        });
        guesses(Folder::package().rows("hidden.jsonl", rows)).join("")
    };
    let by_letter = guesses_with(|class, number| format!("{}{number}", ["p", "q"][class]));
    assert!(by_letter.starts_with("the id's letters gets 30 of 30"));
    let by_parity = guesses_with(|class, number| (2 * number as usize + class).to_string());
    assert!(by_parity.starts_with("the id mod 2 gets 30 of 30"));
    assert_eq!(guesses_with(|_, number| format!("p{number}")), "");
}

#[test]
fn the_longest_or_shortest_option_is_found_however_the_question_is_written() {
    type Form = fn(&[String], usize) -> (Value, Value);
    let forms: [Form; 4] = [
        |all, right| case(json!({"options": all}), &"ABCD"[right..=right]),
        |all, right| case(json!({"options": all}), right + 1),
        |all, right| case(json!({"options": all}), &*all[right]),
        |all, right| {
            let lines = all
                .iter()
                .zip('A'..)
                .map(|(text, letter)| format!("({letter}) {text}"));
            case(
                lines.collect_vec().join("\n"),
                format!("({})", &"ABCD"[right..=right]),
            )
        },
    ];
    for form in forms {
        assert!(guesses(&quiz(20, form))[0].starts_with("the longest option gets 20 of 20"));
        assert!(guesses(&quiz(3, form))[0].starts_with("the shortest option gets 20 of 20"));
        assert!(guesses(&quiz(10, form)).is_empty());
    }
}

#[test]
fn options_that_were_never_shuffled_are_found() {
    let folder = quiz(10, |all, _| case(json!({"options": all}), &*all[0]));
    assert!(guesses(&folder)[0].starts_with("the option in one place gets 20 of 20"));
}

#[test]
fn a_measurement_is_the_task_and_a_category_that_settles_the_answer_is_not() {
    assert!(guesses(&with_extra(|_, rng| json!({"bay": rng.u8(0..2)}))).is_empty());
    let by_bay = with_extra(|is_fault, _| json!({"bay": if is_fault { "east" } else { "west" }}));
    assert_eq!(
        guesses(&by_bay),
        ["the category of `input.bay` gets 24 of 24; chance is 12"]
    );
    let report = by_bay.check(&[]).0.to_string();
    assert!(
        ["east", "west", "cracked"]
            .iter()
            .all(|it| !report.contains(it))
    );
}

#[test]
fn bookkeeping_is_held_to_a_lower_bar_than_a_feature() {
    let guesses_by = |name: &str| {
        let mut rng = Rng::with_seed(4);
        let cases = (0..200).map(|row| {
            let class = rng.bool();
            let hint = if class ^ (row % 6 == 0) {
                "north"
            } else {
                "south"
            };
            case(json!({name: hint, "heat": rng.f64()}), class)
        });
        guesses(&code_problem(&[], &cases.collect_vec())).len()
    };
    assert_eq!(guesses_by("source"), 1);
    assert_eq!(guesses_by("coast"), 0);
}

#[test]
fn a_field_that_is_filled_in_for_one_class_is_found() {
    let date = |is_fault: bool, rng: &mut Rng| is_fault.then(|| format!("May {}", rng.u8(1..32)));
    let folder = with_extra(|is_fault, rng| json!({"repaired": date(is_fault, rng)}));
    assert!(guesses(&folder)[0].starts_with("whether `input.repaired` is filled in gets 24"));
    let folder = with_extra(|_, rng| json!({"repaired": date(rng.bool(), rng)}));
    assert!(guesses(&folder).is_empty());
}

#[test]
fn a_nested_field_that_repeats_the_answer_is_found() {
    let word = |is_fault| if is_fault { "CRACKED" } else { "SOUND" };
    let folder = with_extra(|is_fault, _| json!({"log": [{"saw": word(is_fault)}]}));
    assert!(guesses(&folder)[0].starts_with("copying from `input.log[0].saw` gets 24"));
}

#[test]
fn a_name_that_may_be_data_is_not_quoted() {
    let words = |is_fault| {
        if is_fault {
            json!({"rattle": 1})
        } else {
            json!({"hum": 1})
        }
    };
    let folder = with_extra(|is_fault, _| json!({"words": words(is_fault)}));
    assert!(guesses(&folder)[0].starts_with("whether `input.*` is filled in"));
}

#[test]
fn a_tag_counts_only_if_contestants_get_it() {
    let mut rng = Rng::with_seed(5);
    let rows = (0..30).map(|input| {
        let class = rng.u8(0..2);
        json!({"id": input, "input": input, "difficulty": (["low", "high"][class as usize]), "expected": class})
    });
    let folder = Folder::package();
    folder.rows("hidden.jsonl", rows);
    assert!(guesses(&folder).is_empty());
    folder.write("statement.md", "You are also given `difficulty`.");
    assert_eq!(guesses(&folder).len(), 1);
}

#[test]
fn a_large_set_is_scored_in_full_after_its_fields_are_screened() {
    let mut rng = Rng::with_seed(6);
    let cases = (0..2500).map(|_| {
        let class = rng.u8(0..3);
        case(json!({"batch": class + 7, "heat": rng.f64()}), class)
    });
    let found = guesses(&code_problem(&[], &cases.collect_vec()));
    assert!(found[0].contains("`input.batch` gets 2500 of 2500"));
}

#[test]
fn shuffled_answers_are_rarely_guessed_however_many_rules_are_tried() {
    let mut rng = Rng::with_seed(7);
    let bank = Folder::new();
    for problem in 0..200 {
        let classes = rng.usize(2..5);
        let mut answers = (0..rng.usize(16..40))
            .map(|row| row % classes)
            .collect_vec();
        rng.shuffle(&mut answers);
        let cases = answers.into_iter().map(|answer| {
            let marks = ('a'..='j').map(|name| (name.to_string(), rng.usize(0..classes).into()));
            case(json!({"meta": Value::Object(marks.collect())}), answer)
        });
        write_code_problem(&bank, &format!("{problem}/"), &[], &cases.collect_vec());
    }
    // The bound is 1 in 100.
    assert!(guesses(&bank).len() <= 2);
}

#[test]
fn a_patient_is_a_shortcut_only_on_both_sides() {
    let mut rng = Rng::with_seed(3);
    let patients = (0..50)
        .map(|_| (rng.u32(1000..9999), rng.u8(0..3)))
        .collect_vec();
    let mut visits = |patients: &[(u32, u8)]| {
        let visits = patients.iter().flat_map(|patient| [patient; 3]);
        let visit = |(id, label): &(u32, u8)| Row::new(&[f64::from(*id), rng.f64()], label);
        visits.map(visit).collect_vec()
    };
    let (train, test) = (visits(&patients[..25]), visits(&patients[25..]));
    assert_eq!(guesses(&Prediction { train, test }.write()), [""; 0]);
    let (train, test) = (visits(&patients[..25]), visits(&patients[5..30]));
    let found = guesses(&Prediction { train, test }.write());
    assert!(
        found[0].starts_with("looking up `x0` in the public rows"),
        "{found:?}"
    );
}

#[test]
fn a_field_is_a_shortcut_only_if_the_solution_gets_it() {
    let mut rng = Rng::with_seed(3);
    let row = |number| {
        let label = ["spam", "ham"][rng.usize(..2)];
        let metadata = json!({"folder": label.len()});
        json!({"id": format!("h{number}"), "input": sentence(&mut rng), "expected": label, "metadata": metadata})
    };
    let rows = (0..30).map(row).collect_vec();
    let folder = Folder::package();
    folder.rows("hidden.jsonl", rows.clone());
    let found = |code: &str| guesses(folder.write("evaluate.py", code)).len();
    assert_eq!(
        found("grade(runner.call('f', row['input']), row['metadata'])"),
        0
    );
    assert_eq!(found("runner.call('f', row['input'], row['metadata'])"), 1);

    // The calls that were made outweigh the code.
    let call = |row: &Value| json!({"type": "call", "id": "0", "fn": "f", "args": [row["input"]]});
    folder.write(
        "result.txt",
        format!("{}\n", rows.iter().map(call).join("\n")),
    );
    assert_eq!(
        found("runner.call('f', row['input'], row['metadata'] if DEBUG else None)"),
        0
    );
}
