//! Ties small values to their cases where no id is near, by a list that has them in case order.

mod run;

use foldhash::HashMap;

use run::{MIN_RUN, Sequence};

use super::context::{Occurrence, Reading};
use super::{Context, Sighting};
use crate::audit::search::What;
use crate::audit::search::weights::{LIST_MARGIN, OTHER_READING};
use crate::source::Span;
use crate::text::digest::Digest;
use crate::text::number::is_number;
use crate::text::skeleton::words;

/// How far into a line a table's columns are looked for, in words.
const MAX_POSITION: usize = 8;

/// What the items of one list have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thread {
    /// The word before each item, or before them all. None for numbers and ids, which vary.
    After(Option<Digest>),
    /// So many words into each line.
    Down(usize),
}

/// An item of a list.
#[derive(Clone, Copy)]
struct Item {
    span: Span,
    digest: Digest,
}

pub fn find(context: &Context<'_>, _earlier: &[Sighting]) -> Vec<Sighting> {
    if context.haystack.word_count == 0 {
        return Vec::new();
    }
    let columns = context.secrets.columns.iter();
    let sequences: Vec<_> = columns
        .filter(|column| matches!(column.what, What::Input | What::Answer))
        .flat_map(|column| Sequence::all_of(context, column))
        .collect();
    let mut sightings = in_lists(context, &sequences, &context.occurrences);
    // The answers `2` and `3` in a row may also read as the input `[2, 3]`.
    let has_several_words =
        |one: &Occurrence| context.text(one.span).trim_ascii_end().contains(&b' ');
    if context.occurrences.iter().any(has_several_words) {
        let shortest = context.read_occurrences(Reading::Shortest);
        sightings.extend(in_lists(context, &sequences, &shortest));
    }
    sightings.extend(sequences.iter().flat_map(|one| in_one_word(context, one)));
    sightings
}

fn in_lists(
    context: &Context<'_>,
    sequences: &[Sequence<'_>],
    occurrences: &[Occurrence],
) -> Vec<Sighting> {
    let bar = (occurrences.len() as f32).log2().max(1.0) + LIST_MARGIN;
    let mut sightings = Vec::new();
    let mut search = |list: &[Item], bar| {
        sightings.extend(
            sequences
                .iter()
                .flat_map(|one| one.find(context, list, bar)),
        );
    };
    for list in lists(context, occurrences) {
        search(&list, bar);
        // Every second item, as in pairs of the answer and the reply.
        if list.len() >= 2 * MIN_RUN {
            for first in 0..2 {
                let halved: Vec<_> = list.iter().skip(first).step_by(2).copied().collect();
                search(&halved, bar + OTHER_READING);
            }
        }
    }
    sightings
}

/// Sorts the occurrences into the lists that they may be items of.
fn lists(context: &Context<'_>, occurrences: &[Occurrence]) -> impl Iterator<Item = Vec<Item>> {
    let haystack = context.haystack;
    let mut lists = HashMap::<_, Vec<_>>::default();
    let mut anchor = None;
    let mut previous_end = 0;
    for &Occurrence { span, digest, .. } in occurrences {
        if span.start != previous_end {
            anchor = anchor_before(context, span.start);
        }
        previous_end = span.end;
        let before = Span::new(haystack.line_at(span.start).start, span.start);
        let position = words(haystack.text(), before).take(MAX_POSITION).count();
        let down = (position < MAX_POSITION).then_some(Thread::Down(position));
        for thread in down.into_iter().chain([Thread::After(anchor)]) {
            let list = lists.entry((thread, haystack.is_decoded(span.start)));
            list.or_default().push(Item { span, digest });
        }
    }
    lists.into_values()
}

fn anchor_before(context: &Context<'_>, at: usize) -> Option<Digest> {
    let word = context.haystack.word_before(at)?;
    let varies = is_number(context.text(word)) || !context.haystack.mentions_in(word).is_empty();
    (!varies).then(|| Digest::of(context.text(word)))
}

/// One-letter answers written as one word: `BBCAD`.
fn in_one_word(context: &Context<'_>, sequence: &Sequence<'_>) -> Vec<Sighting> {
    let values = sequence.values.iter();
    let letters = values.map_while(|(secret, digest)| {
        match context.secrets[*secret].value.raw_content().as_bytes() {
            [letter] => Some((letter.to_ascii_lowercase(), *digest)),
            _ => None,
        }
    });
    let (key, digests): (Vec<_>, Vec<_>) = letters.unzip();
    if key.len() <= MIN_RUN {
        return Vec::new();
    }
    let spells_key = |word: &Span| {
        let letters = context.text(*word).trim_ascii_end();
        letters.len() > MIN_RUN && key.starts_with(letters)
    };
    let as_list = |word: Span| -> Vec<_> {
        let spans = (word.start..word.end - 1).map(|at| Span::new(at, at + 1));
        let items = spans.zip(&digests);
        items.map(|(span, &digest)| Item { span, digest }).collect()
    };
    let haystack = context.haystack;
    let all_words = haystack
        .corpus
        .pieces()
        .flat_map(|piece| words(haystack.text(), piece));
    all_words
        .filter(spells_key)
        .flat_map(|word| sequence.find(context, &as_list(word), LIST_MARGIN + OTHER_READING))
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::audit::search::Detector;
    use crate::audit::search::testing::Cases;

    fn choices() -> Cases {
        Cases::answering(
            Detector::Order,
            json!(["B", "B", "C", "A", "D", "C", "A", "D"]),
        )
    }

    #[test]
    fn a_list_in_case_order_is_a_leak_in_any_layout() {
        let all = "h1 h2 h3 h4 h5 h6 h7 h8";
        for list in [
            "key: ['B', 'B', 'C', 'A', 'D', 'C', 'A', 'D']",
            "key BBCADCAD",
            "pairs: B A, B A, C A, A A, D A, C A, A A, D A",
        ] {
            choices().assert_finds(list, all);
        }
        choices().assert_quiet("key: A, B, C, D, A, B, C, D");
    }

    #[test]
    fn a_list_may_have_only_the_failed_cases() {
        let cases = choices().marked("+--+--+-");
        cases.assert_finds("missed answers: B, C, D, C, D", "h2 h3 h5 h6 h8");
        choices().assert_quiet("missed answers: B, C, D, C, D");
    }

    #[test]
    fn a_list_that_the_samples_would_give_too_is_no_leak() {
        let pairs = |inputs: &str| {
            inputs
                .chars()
                .zip([5, 8, 8, 2, 6])
                .map(|pair| json!(pair))
                .collect()
        };
        let log = "answers: 5, 8, 8, 2, 6";
        Cases::new(Detector::Order, json!([]), pairs("fghij")).assert_finds(log, "h1 h2 h3 h4 h5");
        Cases::new(Detector::Order, pairs("abcde"), pairs("fghij")).assert_quiet(log);
    }
}
