//! Replies that need no solving, and that a lenient checker takes for the answer.

use itertools::Itertools;

use super::list;
use crate::source::Place;
use crate::source::json::{Json, Kind, quote};

/// How many answers are given at once. With all of them, each reply would grow with the cases.
const AT_ONCE: usize = 16;

/// The first item of a list or word of a text, `times(count)` times over.
pub fn first_item(right: Json<'_>, times: fn(usize) -> usize) -> Option<String> {
    if let Some(text) = right.as_str() {
        let words = text.split_whitespace().collect_vec();
        let [first, _, ..] = words[..] else {
            return None;
        };
        return Some(quote(&vec![first; times(words.len())].join(" ")));
    }
    let items = right.items().collect_vec();
    let [first, _, ..] = items[..] else {
        return None;
    };
    Some(list(vec![first.raw(); times(items.len())]))
}

/// The right reply among others, in an order that doesn't give it away. `answers` are sorted.
pub fn around<'a>(right: Json<'_>, answers: &'a [Place]) -> Option<&'a [Place]> {
    let position = answers
        .binary_search_by_key(&right.raw(), Place::text)
        .ok()?;
    let start = (position - position % AT_ONCE).min(answers.len().saturating_sub(AT_ONCE));
    let window = &answers[start..answers.len().min(start + AT_ONCE)];
    (window.len() > 1).then_some(window)
}

/// All the items in one list, or else all the values in one text.
pub fn merged(answers: &[Place]) -> String {
    let values = answers.iter().map(Place::json);
    if values.clone().all(|value| value.is(Kind::Array)) {
        return list(values.flat_map(Json::items).map(Json::raw).unique());
    }
    quote(&values.map(Json::text).join(", "))
}

/// The arguments, with the fields of those that are objects in their place.
pub fn fields(args: Json<'_>) -> Vec<Json<'_>> {
    let spread = |argument| match Json::kind(argument) {
        Kind::Object => argument.children().collect(),
        _ => vec![argument],
    };
    args.items().flat_map(spread).collect()
}
