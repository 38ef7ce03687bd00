//! Copies of hidden cases among public rows.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

use super::packages::*;

/// What leaks when the third and the seventh test row are also training rows, changed a little.
fn leaked_by_copies(mut data: Prediction, change: impl Fn(&str) -> String) -> String {
    for row in [&data.test[2], &data.test[6]] {
        let features = row.features.iter().map(|cell| change(cell)).collect_vec();
        data.train.push(Row::new(&features, &row.label));
    }
    leaked(&data.write())
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn numbers_are_found_however_they_are_rounded_and_neighbours_are_not() {
    let leaked = |change: fn(&str) -> String| leaked_by_copies(Prediction::fruit(), change);
    assert_eq!(leaked(str::to_owned), "t3 t7");
    assert_eq!(leaked(|cell| format!("{:.1}", number(cell))), "t3 t7");
    assert_eq!(leaked(|cell| format!("{:.0}.0", number(cell))), "t3 t7");
    assert_eq!(leaked(|cell| format!("{:e}", number(cell))), "t3 t7");
    assert_eq!(leaked(|cell| cell[..cell.len() - 1].into()), "t3 t7");
    assert_eq!(leaked(|cell| format!("{:.3}", number(cell) + 0.5)), "");
}

#[test]
fn text_is_found_with_other_punctuation_or_a_few_more_words_and_not_with_other_words() {
    let leaked = |change: fn(&str) -> String| leaked_by_copies(Prediction::reviews(), change);
    assert_eq!(
        leaked(|text| text.to_uppercase().replace(' ', "; ")),
        "t3 t7"
    );
    assert_eq!(leaked(|text| format!("【转发】{text} thanks")), "t3 t7");
    assert_eq!(leaked(|text| text.replacen(' ', " really ", 2)), "t3 t7");
    assert_eq!(leaked(|text| text[7..].into()), "t3 t7");
    assert_eq!(leaked(|text| format!("{} and so on", &text[14..])), "");
}

#[test]
fn a_copy_is_found_under_a_long_template_and_the_template_is_none() {
    let prompted = || {
        let prompt = sentence(&mut Rng::with_seed(0)).repeat(8);
        Prediction::drawn(4, |rng| {
            Row::new(&[format!("{prompt} {} {prompt}", sentence(rng))], 1)
        })
    };
    assert_eq!(leaked(&prompted().write()), "");
    assert_eq!(
        leaked_by_copies(prompted(), |text| format!("{text} now")),
        "t3 t7"
    );
}

#[test]
fn columns_may_have_another_order_or_other_names() {
    let mut data = Prediction::fruit();
    data.train.push(data.test[0].clone());
    let folder = data.write();
    let train = folder.read("train.csv");
    let reversed = train.lines().map(|line| line.rsplit(',').join(","));
    folder.write("train.csv", reversed.collect_vec().join("\n"));
    assert_eq!(leaked(&folder), "t1");
    folder.write(
        "train.csv",
        train.replace("x0,x1,x2,x3,label", "a,b,c,d,grade"),
    );
    assert_eq!(leaked(&folder), "t1");
}

#[test]
fn a_copy_counts_with_a_recoded_label_and_not_with_none() {
    let mut data = Prediction::fruit();
    data.train.push(data.test[0].clone());
    let folder = data.write();
    let train = folder.read("train.csv");
    folder.write(
        "train.csv",
        train.replace("ripe", "1").replace("green", "0"),
    );
    assert_eq!(leaked(&folder), "t1");
    folder.write("train.csv", train.replace("ripe", "").replace("green", ""));
    assert_eq!(leaked(&folder), "");
}

#[test]
fn rows_that_agree_because_few_are_possible_are_no_leak() {
    let mut rows_in_both = 0;
    for seed in 0..12 {
        // The columns go together, so that fewer rows occur than their values could make.
        let data = Prediction::drawn(seed, |rng| {
            let kind = rng.u8(0..3);
            let value = |_| {
                if rng.u8(0..8) == 0 {
                    rng.u8(0..3)
                } else {
                    kind
                }
            };
            Row::new(&(0..2 + seed).map(value).collect_vec(), kind % 2)
        });
        let is_in_train = |row: &&Row| data.train.iter().any(|it| it.features == row.features);
        rows_in_both += data.test.iter().filter(is_in_train).count();
        assert_eq!(leaked(&data.write()), "", "{seed}");
    }
    assert!(rows_in_both > 100);
}

#[test]
fn stock_phrases_are_no_leak_and_hide_no_copy() {
    let with_phrases = || {
        let mut data = Prediction::reviews();
        let default = "该买家未及时作出评价，系统默认好评";
        for phrase in ["thank you so much", "还不错", default, default] {
            data.train.push(Row::new(&[phrase], 1));
            data.test.push(Row::new(&[phrase], 1));
        }
        data
    };
    assert_eq!(leaked(&with_phrases().write()), "");
    let mut data = with_phrases();
    data.train.push(data.test[2].clone());
    assert_eq!(leaked(&data.write()), "t3");
}

#[test]
fn a_short_question_is_a_copy_only_beside_other_copies() {
    let with_question = || {
        let mut data = Prediction::reviews();
        data.test[0] = Row::new(&["where does parcel tracking start"], 1);
        data.train.push(data.test[0].clone());
        data
    };
    assert_eq!(leaked(&with_question().write()), "");
    assert_eq!(leaked_by_copies(with_question(), str::to_owned), "t1 t3 t7");
}

#[test]
fn a_chosen_sample_is_a_leak_however_small_unless_the_cases_are_all_there_are() {
    let sums = [case("0 0", 0), case("4 9", 13), case("7 1", 8)];
    assert_eq!(leaked(&code_problem(&sums[..1], &sums)), "h1");

    let hands = (0..3).cartesian_product(0..3);
    let games = hands.map(|(a, b)| case(json!([a, b]), (3 + a - b) % 3));
    let games = games.collect_vec();
    assert_eq!(leaked(&code_problem(&games[..2], &games)), "");
}

#[test]
fn cases_that_differ_in_a_detail_on_purpose_are_no_copies() {
    let visible = [
        case("Step on no pets", true),
        case("81 27 64 35 92 18 47", 92),
        case("the harbour lights were visible from the cliffs", "yes"),
        case("(()[])", true),
    ];
    let hidden = [
        case("step on, no pets", true),
        case("81 27 64 35 92 18 47 5", 92),
        case("the harbour lights were not visible from the cliffs", "no"),
        case("([])()", true),
    ];
    assert_eq!(leaked(&code_problem(&visible, &hidden)), "");
}

#[test]
fn a_case_inside_a_visible_prompt_is_found() {
    let mut rng = Rng::with_seed(5);
    let [first, second, other] = [(); 3].map(|()| sentence(&mut rng));
    let prompt = format!("Follow this example. {first} {other} {other}");
    let folder = code_problem(&[case(prompt, 1)], &[case(first, 2), case(second, 3)]);
    assert_eq!(leaked(&folder), "h1");
}
