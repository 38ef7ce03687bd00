//! Finds small values that are printed in the same words as a telling one.
//!
//! Code that prints one case's value prints the others' too. So once a telling value is found, a
//! tiny one of the same field is no accident if the same text stands around it.

use foldhash::{HashMap, HashSet};

use super::context::Occurrence;
use super::{Context, Sighting};
use crate::audit::search::Detector;
use crate::audit::search::secrets::SecretId;
use crate::source::Place;
use crate::text::{Form, spelling};

/// How far the text around a value is read, in characters.
const REACH: usize = 24;

pub fn find(context: &Context<'_>, earlier: &[Sighting]) -> Vec<Sighting> {
    let column = |secret: SecretId| context.secrets[secret].column;
    let whole = || earlier.iter().filter(|leak| leak.form != Form::Partial);
    let columns: HashSet<_> = whole().map(|leak| column(leak.secret)).collect();
    let seen: HashSet<_> = earlier.iter().map(|leak| leak.secret).collect();
    let is_suspect = |one: &&Occurrence| {
        columns.contains(&column(one.secret))
            && !seen.contains(&one.secret)
            && !may_be_a_samples(context, one)
            && !is_another_cases(context, one)
    };
    let suspects: Vec<_> = context.occurrences.iter().filter(is_suspect).collect();
    if suspects.is_empty() {
        return Vec::new();
    }

    let lead_ins: HashMap<_, _> = whole()
        .map(|leak| ((column(leak.secret), lead_in(&leak.place)), leak.bits))
        .collect();
    let lead_outs: HashSet<_> = whole()
        .map(|leak| (column(leak.secret), lead_out(&leak.place)))
        .collect();
    let sighting = |one: &Occurrence| {
        let mut sighting = context.tied(Detector::SameWording, one.secret, one.span, 0.0)?;
        let value = context.secrets[one.secret].value;
        spelling::widen(&mut sighting.place, &mut spelling::words_of(value)?, value);
        sighting.bits = *lead_ins.get(&(column(one.secret), lead_in(&sighting.place)))?;
        let ends_alike = lead_outs.contains(&(column(one.secret), lead_out(&sighting.place)));
        ends_alike.then_some(sighting)
    };
    suspects.into_iter().filter_map(sighting).collect()
}

/// The same code prints the samples, whole or line by line.
fn may_be_a_samples(context: &Context<'_>, occurrence: &Occurrence) -> bool {
    occurrence.holders.visible > 0
        || context.is_about_a_sample(occurrence.span)
        || context.known.public.surrounds(occurrence.span)
}

/// Whether the value may be that of some other case than its first holder.
fn is_another_cases(context: &Context<'_>, occurrence: &Occurrence) -> bool {
    let haystack = context.haystack;
    let beside = haystack.owner_beside(occurrence.span);
    match beside.or_else(|| haystack.owner_above(occurrence.span)) {
        Some(owner) => owner != context.secrets[occurrence.secret].owner,
        None => occurrence.holders.hidden > 1,
    }
}

fn lead_in(place: &Place) -> String {
    through_first_word(place.text_before().chars().rev())
}

fn lead_out(place: &Place) -> String {
    through_first_word(place.text_after().chars())
}

/// Up to the end of the first word or of the line. Numbers are counters and times, so each is a `0`.
fn through_first_word(characters: impl Iterator<Item = char>) -> String {
    let mut text = String::new();
    for character in characters.take(REACH) {
        let ends_word = text.ends_with(char::is_alphabetic) && !character.is_alphabetic();
        match character {
            '\n' | '\r' => break,
            _ if ends_word => break,
            '0'..='9' if text.ends_with('0') => {}
            '0'..='9' => text.push('0'),
            other => text.push(other),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::audit::search::Detector;
    use crate::audit::search::testing::Cases;

    #[test]
    fn a_tiny_value_leaks_only_in_the_words_of_a_telling_one() {
        let hidden = json!([[[41, -8, 17, 62, 93], 1], [[7], 2], [[3], 3], [[5], 4]]);
        let cases = Cases::new(Detector::SameWording, json!([[[5], 4]]), hidden);
        let tiny = "running on 3 cores\nmismatch on [5]\nmismatch on [7]";
        cases.assert_quiet(tiny);
        let leaks = cases.leaks(&format!("{tiny}\nmismatch on [41, -8, 17, 62, 93]"));
        let found: Vec<_> = leaks
            .iter()
            .map(|(id, how)| (&id[..], how.detector))
            .collect();
        assert_eq!(
            found,
            [("h2", Detector::SameWording), ("h1", Detector::Content)]
        );
    }
}
