//! Ties small values to their cases where no id is near: by their order, or by each other.

use foldhash::HashMap;

use super::column::{Column, MIN_RUN};
use super::items::{self, Item, Reading};
use super::{Hunt, Sighting, cues};
use crate::source::Span;
use crate::text::skeleton::words;
use crate::text::surprise::Extent;

/// How far into a line a table's columns are looked for, in words.
const MAX_POSITION: usize = 8;
/// The bits that a run needs beyond those that the number of places to start at explains.
const RUN_MARGIN: f32 = 7.0;

/// What the items of one list have in common.
#[derive(PartialEq, Eq, Hash)]
enum List {
    After(u64),
    DownLines(usize),
}

pub fn find(hunt: &Hunt<'_>, longest: &[Item<'_>]) -> Vec<Sighting> {
    let columns = Column::all(hunt);
    let mut sightings = loose_pairs(hunt, longest);
    sightings.extend(in_lists(hunt, &columns, longest));
    // The answers `2` and `3` in a row may also read as the input `[2, 3]`.
    if longest.iter().any(|item| {
        words(&hunt.haystack.corpus.text, item.span)
            .nth(1)
            .is_some()
    }) {
        sightings.extend(in_lists(
            hunt,
            &columns,
            &items::find(hunt, Reading::Shortest),
        ));
    }
    sightings.extend(columns.iter().flat_map(|column| joined(hunt, column)));
    sightings
}

fn in_lists(hunt: &Hunt<'_>, columns: &[Column], items: &[Item<'_>]) -> Vec<Sighting> {
    let (mut lists, mut sightings) = (HashMap::<_, Vec<_>>::default(), Vec::new());
    for item in items {
        let down_lines = (item.position < MAX_POSITION).then_some(List::DownLines(item.position));
        for list in down_lines.into_iter().chain([List::After(item.anchor)]) {
            lists.entry(list).or_default().push((item.span, item.print));
        }
    }
    let bar = (items.len() as f32).log2().max(1.0) + RUN_MARGIN;
    for list in lists.values() {
        sightings.extend(
            columns
                .iter()
                .flat_map(|column| column.runs(hunt, list, bar)),
        );
        // Every second item, as in pairs of the answer and the reply.
        for first in (0..2).filter(|_| list.len() >= 2 * MIN_RUN) {
            let halved: Vec<_> = list.iter().skip(first).step_by(2).copied().collect();
            sightings.extend(
                columns
                    .iter()
                    .flat_map(|column| column.runs(hunt, &halved, bar + 1.0)),
            );
        }
    }
    sightings
}

/// One-letter answers written as one word: `BBCAD`.
fn joined(hunt: &Hunt<'_>, column: &Column) -> Vec<Sighting> {
    let letter = |(secret, _): &(usize, u64)| match hunt.cast.secrets[*secret]
        .value
        .raw_content()
        .as_bytes()
    {
        [letter] => Some(letter.to_ascii_lowercase()),
        _ => None,
    };
    let key: Vec<_> = column.secrets.iter().map_while(letter).collect();
    let text = &hunt.haystack.corpus.text;
    let all_words = hunt
        .haystack
        .pieces()
        .filter(|_| key.len() > MIN_RUN)
        .flat_map(|(piece, _)| words(text, piece));
    let spelled = all_words.filter(|word| {
        word.len() > MIN_RUN + 1 && key.starts_with(&text[word.start..word.end - 1])
    });
    let letters = |word: Span| -> Vec<_> {
        (word.start..word.end - 1)
            .zip(&column.secrets)
            .map(|(at, (_, print))| (Span::new(at, at + 1), *print))
            .collect()
    };
    spelled
        .flat_map(|word| column.runs(hunt, &letters(word), RUN_MARGIN + 1.0))
        .collect()
}

/// A value that is nearly telling, with a word that announces it or its case's other value on its line.
fn loose_pairs(hunt: &Hunt<'_>, items: &[Item<'_>]) -> Vec<Sighting> {
    let (corpus, mut sightings) = (&hunt.haystack.corpus, Vec::new());
    let bits_of = |secret: usize, span: Span| {
        let cue = if cues::announces(
            hunt.haystack.text_before(span.start),
            &hunt.cast.secrets[secret],
        ) {
            cues::BITS
        } else {
            0.0
        };
        hunt.cast.rarity(
            &hunt.cast.secrets[secret],
            hunt.surprise.of(corpus.slice(span), Extent::Whole),
        ) + cue
    };
    for (index, item) in items
        .iter()
        .enumerate()
        .filter(|(_, item)| item.span.len() > 2)
    {
        let &[secret] = item.secrets else { continue };
        let (subject, line) = (
            hunt.cast.secrets[secret].subject,
            hunt.haystack.line_at(item.span.start),
        );
        let near = &items[index + 1..items.len().min(index + 4)];
        let partner = near
            .iter()
            .filter(|other| line.contains(other.span) && other.span.start <= item.span.end + 48)
            .find_map(|other| {
                let mut own = hunt
                    .cast
                    .secrets_of(subject)
                    .filter(|(at, own)| *at != secret && own.print == Some(other.print));
                own.next().map(|(at, _)| (at, other.span))
            });
        let group = || std::iter::once((secret, item.span)).chain(partner);
        if group()
            .map(|(secret, span)| bits_of(secret, span))
            .sum::<f32>()
            >= hunt.bar
            && !hunt.cast.is_label(&hunt.cast.secrets[secret])
            && !hunt.is_known(secret, item.span)
            && !hunt.is_about_a_sample(item.span)
            && group().all(|(secret, span)| hunt.could_be(secret, span))
        {
            sightings
                .extend(group().map(|(secret, span)| Sighting::by_context(hunt, secret, span)));
        }
    }
    sightings
}
