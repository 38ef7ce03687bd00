//! Finds small values by the company that they keep.
//!
//! Code that prints one case's value prints the others' too. So once a telling value is found, a
//! tiny one of the same field is no accident if the same text stands around it.

use foldhash::HashSet;

use super::items::Item;
use super::{Hunt, Sighting};
use crate::package::Side;
use crate::source::Place;
use crate::text::Form;
use crate::text::spelling;

/// How far the text around a value is read, in characters.
const REACH: usize = 24;

pub fn find(hunt: &Hunt<'_>, items: &[Item<'_>], proven: &[Sighting]) -> Vec<Sighting> {
    let field = |secret: usize| &*hunt.cast.secrets[secret].field;
    let whole = || {
        proven
            .iter()
            .filter(|sighting| sighting.form != Form::Partial)
    };
    let fields: HashSet<_> = whole().map(|sighting| field(sighting.secret)).collect();
    let seen: HashSet<_> = proven.iter().map(|sighting| sighting.secret).collect();
    let suspects: Vec<_> = items
        .iter()
        .filter_map(|item| {
            Some((
                item,
                *item
                    .secrets
                    .iter()
                    .find(|secret| fields.contains(field(**secret)))?,
            ))
        })
        .filter(|(item, secret)| !seen.contains(secret) && !may_be_a_samples(hunt, item))
        .collect();
    if suspects.is_empty() {
        return Vec::new();
    }

    let lead_ins: HashSet<_> = whole()
        .map(|leak| (field(leak.secret), lead_in(&leak.place)))
        .collect();
    let lead_outs: HashSet<_> = whole()
        .map(|leak| (field(leak.secret), lead_out(&leak.place)))
        .collect();
    let sighting = |(item, secret): (&Item<'_>, usize)| {
        let part = spelling::words_of(hunt.cast.secrets[secret].value);
        Sighting {
            form: Form::Context,
            ..Sighting::by_content(hunt, secret, item.span, part, true)
        }
    };
    let is_in_company = |Sighting { secret, place, .. }: &Sighting| {
        lead_ins.contains(&(field(*secret), lead_in(place)))
            && lead_outs.contains(&(field(*secret), lead_out(place)))
    };
    suspects
        .into_iter()
        .map(sighting)
        .filter(is_in_company)
        .collect()
}

/// The same code prints the samples, whole or line by line.
fn may_be_a_samples(hunt: &Hunt<'_>, item: &Item<'_>) -> bool {
    hunt.cast.holders(item.print, Side::Visible) > 0
        || hunt.is_about_a_sample(item.span)
        || hunt.is_inside_public_text(item.span)
}

fn lead_in(place: &Place) -> String {
    through_first_word(place.text_before().chars().rev())
}

fn lead_out(place: &Place) -> String {
    through_first_word(place.text_after().chars())
}

/// Up to the end of the first word or of the line. Digits are counters and times, so any number is one `0`.
fn through_first_word(characters: impl Iterator<Item = char>) -> String {
    let mut text = String::new();
    for character in characters
        .take(REACH)
        .take_while(|character| !matches!(character, '\n' | '\r'))
    {
        if text.ends_with(char::is_alphabetic) && !character.is_alphabetic() {
            break;
        }
        match character {
            '0'..='9' if text.ends_with('0') => {}
            '0'..='9' => text.push('0'),
            other => text.push(other),
        }
    }
    text
}
