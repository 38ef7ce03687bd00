use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::text::Stretch;
use super::*;
use crate::source::{Source, json};

fn of_json(pair: [&str; 2]) -> Difference {
    let [expected, actual] =
        pair.map(|text| json::parse(&Source::unnamed(text).whole()).unwrap().root);
    let deadline = Instant::now() + Duration::from_secs(60);
    Difference::between([expected.json(), actual.json()], deadline)
}

fn of(expected: impl Into<Value>, actual: impl Into<Value>) -> Difference {
    of_json([&expected.into().to_string(), &actual.into().to_string()])
}

fn paths(difference: &Difference) -> Vec<&str> {
    Vec::from_iter(difference.changes.iter().map(|change| change.path.as_str()))
}

/// What is marked in the changed lines of a text.
fn marks(difference: &Difference) -> Vec<&str> {
    let What::Text(text) = &difference.changes[0].what else {
        panic!("no text");
    };
    let lines = text.stretches.iter().flat_map(|stretch| match stretch {
        Stretch::Changed(lines) => [lines.as_ref().left(), lines.as_ref().right()],
        Stretch::Equal(..) => [None, None],
    });
    let marks = lines
        .flatten()
        .flat_map(|line| line.marks.iter().map(|mark| &line.text[mark.clone()]));
    marks.collect()
}

#[test]
fn one_number_of_a_matrix_is_found_with_its_error() {
    let difference = of(json!([[1, 2], [3, 4]]), json!([[1.0, 2], [3.5, 4]]));
    let largest = Fact::LargestError(0.5, "[1][0]".into());
    assert_eq!(
        difference.summary,
        [Fact::Changed(1, 4, Unit::Numbers), largest]
    );
}

#[test]
fn the_largest_error_is_kept_among_more_changes_than_are_listed() {
    let mut noisy = vec![1.001; 2 * MAX_CHANGES];
    noisy[900] = 3.0;
    let difference = of(vec![1.0; 2 * MAX_CHANGES], noisy);
    assert_eq!(difference.unlisted, MAX_CHANGES);
    assert_eq!(difference.largest.unwrap().path, "[900]");
}

#[test]
fn key_order_spacing_and_the_language_of_a_literal_make_no_difference() {
    let answer = json!([{"label": "it's", "p": 1.0, "ok": true, "box": [1, null], "7": {}}]);
    let python = "[{'ok': True, 'p': np.float64(1.), 7: {}, 'box': (1, None,), 'label': 'it\\'s'}]";
    let quoted = Fact::OnlyQuoting([Kind::Array, Kind::String]);
    assert_eq!(of(answer.clone(), python).summary, [quoted]);
    assert_eq!(of(answer.to_string(), python).summary, [Fact::OnlySpelling]);
    assert_eq!(paths(&of(answer, python.replace("True", "1"))), ["[0].ok"]);
}

#[test]
fn printed_arrays_and_rows_of_numbers_are_matrices() {
    for printed in [
        "[[1. 2.]\n [3. 5.]]",
        "array([[1, 2], [3, 5]], dtype=int8)",
        "1 2\n3 5\n",
    ] {
        assert_eq!(paths(&of("[[1, 2], [3, 4]]", printed)), ["[1][1]"]);
    }
}

#[test]
fn a_structure_inside_a_field_is_gone_into() {
    let call = |arguments| json!({"arguments": arguments});
    let difference = of(call(r#"{"a":1,"b":2}"#), call(r#"{"b": 3, "a": 1}"#));
    assert_eq!(paths(&difference), ["arguments.b"]);
}

#[test]
fn types_lengths_shapes_and_order_are_named() {
    let first = |expected, actual| of(expected, actual).summary.remove(0);
    assert_eq!(
        first(json!([1]), json!(null)),
        Fact::Kinds([Kind::Array, Kind::Null])
    );
    assert_eq!(
        first(json!([1, 2]), json!([1])),
        Fact::Lengths([2, 1], Unit::Items)
    );
    assert_eq!(
        first(json!([[1, 2]]), json!([[1], [2]])),
        Fact::Shapes([vec![1, 2], vec![2, 1]])
    );
    assert_eq!(
        first(json!([1, 2]), json!([[1], [2]])),
        Fact::Shapes([vec![2], vec![2, 1]])
    );
    assert_eq!(
        first(json!([[1], [2]]), json!([[1], [2, 3]])),
        Fact::Extra(1)
    );
    assert_eq!(
        first(json!(["a", {"b": 1}, 3]), json!([{"b": 1}, "a", 3])),
        Fact::OnlyOrder(2, Unit::Items)
    );
    assert_eq!(
        first(json!("a\nb\nc"), json!("c\nb\na")),
        Fact::OnlyOrder(2, Unit::Lines)
    );
    assert_eq!(first(json!("Yes"), json!("yes")), Fact::OnlyLetterCase);
}

#[test]
fn a_missing_item_or_key_is_one_change() {
    assert_eq!(paths(&of(json!([1, 2, 3, 4]), json!([1, 3, 4]))), ["[1]"]);
    let difference = of(json!({"a": 1, "b": 2}), json!({"c": 2, "a": 1}));
    assert_eq!(difference.summary, [Fact::Missing(1), Fact::Extra(1)]);
}

#[test]
fn large_integers_keep_their_digits_and_nan_is_itself() {
    assert_eq!(
        of_json(["9007199254740993", "9007199254740992"]).summary,
        [Fact::Error(1.0)]
    );
    let huge = |last| format!("[1{}{last}]", "0".repeat(60));
    assert_eq!(paths(&of_json([&huge(1), &huge(2)])), ["[0]"]);
    assert_eq!(
        paths(&of_json(["[NaN, 1, -0.0]", "[NaN, NaN, 0]"])),
        ["[1]"]
    );
}

#[test]
fn words_are_marked_whole_unless_they_are_long() {
    assert_eq!(
        marks(&of("a\nthe red fox\nb", "a\nthe rod fox\nb")),
        ["red", "rod"]
    );
    assert_eq!(marks(&of("今天下雨", "今天下雪")), ["雨", "雪"]);
    let gene = |base| format!("{0}{base}{0}", "A".repeat(20));
    assert_eq!(marks(&of(gene('C'), gene('G'))), ["C", "G"]);
}

#[test]
fn whitespace_is_named_where_it_is_the_only_difference() {
    for (expected, actual, marked) in [("a b", "a b\n", "\n"), ("1 2", "1 2 ", " ")] {
        let difference = of(expected, actual);
        assert_eq!(difference.summary, [Fact::OnlyWhitespace]);
        assert_eq!(marks(&difference), ["", marked]);
    }
}

#[test]
fn nesting_without_end_is_only_text() {
    let difference = of("[".repeat(100_000), "(".repeat(100_000));
    assert_eq!(difference.summary, [Fact::StartsAt(1)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn two_strings_differ_unless_they_are_the_same(
        expected in "[\\[\\](){}'\",:\\\\ \n1.ax汉]{0,12}",
        actual in "[\\[\\](){}'\",:\\\\ \n1.ax汉]{0,12}",
    ) {
        let difference = of(expected.clone(), actual.clone());
        prop_assert_eq!(difference.is_none(), expected == actual);
        prop_assert!(!difference.summary.is_empty());
    }
}
