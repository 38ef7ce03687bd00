//! Whether one row is a copy of another, and how close a one.

use super::cells::{Cell, Row};
use crate::audit::public::{Likeness, bars};
use crate::text::postings::Key;

pub fn likeness(own: &Row<'_>, shown: &Row<'_>) -> Option<Likeness> {
    if own.cells.len() != shown.cells.len() {
        let is_regrouped = !own.skeleton.is_empty() && own.skeleton == shown.skeleton;
        return is_regrouped.then_some(Likeness::Respelled);
    }
    let mut loosest = None;
    for (cell, other) in own.cells.iter().zip(&shown.cells) {
        loosest = loosest.max(Some(of_cells((own, cell), (shown, other))?));
    }
    loosest
}

fn of_cells(
    (own, cell): (&Row<'_>, &Cell<'_>),
    (shown, other): (&Row<'_>, &Cell<'_>),
) -> Option<Likeness> {
    let text = cell.value.text();
    let other_text = other.value.text();
    if text.trim_end_matches(['\r', '\n']) == other_text.trim_end_matches(['\r', '\n']) {
        return Some(Likeness::Exact);
    }
    // An empty list is no empty object.
    if !cell.value.is_scalar() || !other.value.is_scalar() {
        return None;
    }
    let has_same_words = own.skeleton_of(cell) == shown.skeleton_of(other);
    match cell.number.zip(other.number) {
        Some(_) if has_same_words => Some(Likeness::Exact),
        Some((number, other)) => number.agrees_with(other).then_some(Likeness::Rounded),
        None if text.split_whitespace().eq(other_text.split_whitespace()) => {
            Some(Likeness::Respaced)
        }
        None if has_same_words => Some(Likeness::Respelled),
        // A list of numbers with one more is another list.
        None if !text.contains(char::is_alphabetic) => None,
        None => is_padded(own.words_of(cell), shown.words_of(other)).then_some(Likeness::Padded),
    }
}

/// Whether one text is the other with a few more words.
fn is_padded(one: &[Key], other: &[Key]) -> bool {
    let (short, long) = if one.len() < other.len() {
        (one, other)
    } else {
        (other, one)
    };
    let added = long.len() - short.len();
    let allowed = bars::ADDED_WORDS.max(short.len() / bars::ADDED_WORDS);
    let mut rest = long.iter();
    added <= allowed && added < short.len() && short.iter().all(|word| rest.any(|it| it == word))
}
