//! Finds every place where some words occur together, in text of any size.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::nearby::Spot;
use crate::audit::public::bars;
use crate::source::{Place, Span};
use crate::text::corpus::Corpus;
use crate::text::postings::{Key, Postings};
use crate::text::skeleton::{skeleton, words};

/// So few places are quicker to try than to narrow down.
const FEW_PLACES: usize = 4;
/// How much of the end of a text is looked up before all of it is read.
const TAIL_BYTES: usize = 64;

pub struct Concordance {
    corpus: Corpus,
    /// Where each word starts, under that word and the next.
    starts: Postings<u32>,
}

/// The words by which a skeleton is looked up.
struct Part {
    offset: usize,
    keys: RangeInclusive<Key>,
    places: usize,
}

impl Concordance {
    pub fn new(places: impl IntoIterator<Item = Place>) -> Self {
        let corpus = Corpus::from_iter(places);
        let mut entries = Vec::new();
        for piece in corpus.pieces() {
            let keys = words(&corpus.text, piece).map(|it| (Key::of(corpus.slice(it)), it.start));
            let end = (Key::of(()), piece.end);
            for ((word, start), (next, _)) in keys.chain([end]).tuple_windows() {
                entries.extend(u32::try_from(start).map(|start| (word.then(next), start)));
            }
        }
        let starts = Postings::new(entries);
        Self { corpus, starts }
    }

    pub fn is_empty(&self) -> bool {
        self.corpus.text.is_empty()
    }

    pub fn occurrences(&self, skeleton: &[u8]) -> Vec<Spot<'_>> {
        let Some(part) = self.rarest_part(skeleton) else {
            return Vec::new();
        };
        let starts = self.starts.within(part.keys).take(bars::OCCURRENCES);
        starts
            .filter_map(|start| (start as usize).checked_sub(part.offset))
            .filter(|at| self.corpus.starts_word(*at))
            .filter(|at| self.corpus.text[*at..].starts_with(skeleton))
            .sorted()
            .map(|at| Spot {
                corpus: &self.corpus,
                span: Span::new(at, at + skeleton.len()),
            })
            .collect()
    }

    /// False for most texts that don't occur, at the cost of reading only their last words.
    pub fn may_hold(&self, text: &str) -> bool {
        let cut = text.floor_char_boundary(text.len().saturating_sub(TAIL_BYTES));
        let tail = skeleton(&text[cut..]);
        // The cut may have split a word or an escape, which takes two words to get past.
        let first_whole = words(&tail, Span::new(0, tail.len())).nth(2);
        let whole = first_whole.map_or(&[][..], |word| &tail[word.start..]);
        self.rarest_part(whole).is_none_or(|part| part.places > 0)
    }

    /// The skeleton's rarest pair of words, or its only word.
    fn rarest_part(&self, skeleton: &[u8]) -> Option<Part> {
        let keyed = |word: Span| (Key::of(&skeleton[word.range()]), word.start);
        let part = |offset, keys: RangeInclusive<Key>| Part {
            offset,
            places: self.starts.within(keys.clone()).len(),
            keys,
        };
        let mut words = words(skeleton, Span::new(0, skeleton.len()))
            .map(keyed)
            .peekable();
        let (first, _) = *words.peek()?;
        let pairs = words.tuple_windows();
        let pairs =
            pairs.map(|((word, at), (next, _))| part(at, word.then(next)..=word.then(next)));
        let tried = pairs.take_while_inclusive(|part| part.places > FEW_PLACES);
        tried
            .min_by_key(|part| part.places)
            .or_else(|| Some(part(0, first.then_any())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn words_are_found_alone_and_after_any_amount_of_boilerplate() {
        let filler = "read the record below ".repeat(2 * bars::OCCURRENCES);
        let text = Source::unnamed(filler + "read the record: Plover").whole();
        let concordance = Concordance::new([text]);
        let count = |skeleton: &str| concordance.occurrences(skeleton.as_bytes()).len();
        assert_eq!(count("plover "), 1);
        assert_eq!(count("read the record plover "), 1);
        assert_eq!(count("below plover "), 0);
        assert_eq!(count("over "), 0);
    }
}
