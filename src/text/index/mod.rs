//! Finds the stretches of one corpus that also occur in another.
//!
//! The index is a sorted sample of suffixes. A long match is certain to cover a sampled suffix,
//! and is then extended backwards, so the sample can thin out as the text grows.

mod scan;
mod starts;

use rayon::prelude::*;

use starts::Starts;

use super::bloom::{Bloom, WINDOW};
use super::corpus::{Corpus, END};
use crate::source::Span;

/// The shortest match that is looked for, in bytes of skeleton.
const MIN_MATCH: usize = 6;
/// Suffixes are sorted by this many bytes, which keeps sorting fast on repetitive text.
const DEPTH: usize = 256;
/// Every word in this much text is sampled.
const DENSE_BYTES: usize = 128 << 10;
/// The least distance between samples beyond the dense part, and inside a long word.
const MIN_STRIDE: usize = 8;
/// How many places of one skeleton are given.
const MAX_OCCURRENCES: usize = 64;

pub struct Index {
    pub corpus: Corpus,
    suffixes: Vec<Suffix>,
    /// The first few bytes of each suffix, which spares most searches.
    short_starts: Bloom,
    /// A window of each suffix, or the start of a piece that is shorter than one.
    long_starts: Bloom,
}

#[derive(Clone, Copy)]
struct Suffix {
    /// Its first bytes, which decide most comparisons without a look at the text.
    head: [u8; 8],
    at: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub found: Span,
    /// Where the same text starts in the indexed corpus.
    pub indexed_at: usize,
}

impl Match {
    pub fn indexed(self) -> Span {
        Span::new(self.indexed_at, self.indexed_at + self.found.len())
    }
}

impl Index {
    /// `samples` bounds the suffixes beyond the dense part and the start of each piece.
    pub fn new(corpus: Corpus, samples: usize) -> Self {
        let text = &corpus.text;
        let mut suffixes = sample(&corpus, (text.len() / samples).max(MIN_STRIDE));
        suffixes.par_sort_unstable_by(|a, b| {
            let rest = |suffix: &Suffix| (bounded(suffix.text(text)), suffix.at);
            let by_head = u64::from_be_bytes(a.head).cmp(&u64::from_be_bytes(b.head));
            by_head.then_with(|| rest(a).cmp(&rest(b)))
        });
        let mut short_starts = Bloom::new(suffixes.len());
        let mut long_starts = Bloom::new(suffixes.len());
        for suffix in &suffixes {
            let rest = suffix.text(text);
            let starts_piece = text[..suffix.at as usize]
                .last()
                .is_none_or(|byte| *byte == END);
            let is_short_piece = starts_piece && rest.iter().take(WINDOW).any(|byte| *byte == END);
            let length = if is_short_piece { MIN_MATCH } else { WINDOW };
            short_starts.insert(Bloom::key(rest, MIN_MATCH));
            long_starts.insert(Bloom::key(rest, length));
        }
        Self {
            corpus,
            suffixes,
            short_starts,
            long_starts,
        }
    }

    /// Where the words of `skeleton` occur together. Beyond the dense part, only the starts of
    /// pieces are sure to be found.
    pub fn occurrences(&self, skeleton: &[u8]) -> impl Iterator<Item = Span> {
        let text = &self.corpus.text;
        let first = if skeleton.len() < MIN_MATCH || self.may_start(skeleton) {
            self.rank(skeleton)
        } else {
            self.suffixes.len()
        };
        self.offsets(first)
            .take_while(move |at| text[*at..].starts_with(bounded(skeleton)))
            .take(MAX_OCCURRENCES)
            .filter(move |at| self.corpus.starts_word(*at) && text[*at..].starts_with(skeleton))
            .map(|at| Span::new(at, at + skeleton.len()))
    }

    pub fn contains(&self, skeleton: &[u8]) -> bool {
        self.occurrences(skeleton).next().is_some()
    }

    fn may_start(&self, query: &[u8]) -> bool {
        self.short_starts.may_hold(Bloom::key(query, MIN_MATCH))
    }

    /// How many suffixes sort before `query`.
    fn rank(&self, query: &[u8]) -> usize {
        let wanted = u64::from_be_bytes(head(query));
        self.suffixes.partition_point(|suffix| {
            let by_text = || bounded(suffix.text(&self.corpus.text)).cmp(bounded(query));
            let by_head = u64::from_be_bytes(suffix.head).cmp(&wanted);
            by_head.then_with(by_text).is_lt()
        })
    }

    fn offsets(&self, first: usize) -> impl Iterator<Item = usize> {
        let suffixes = self.suffixes[first..].iter();
        suffixes.map(|suffix| suffix.at as usize)
    }
}

impl Suffix {
    fn text(self, corpus: &[u8]) -> &[u8] {
        &corpus[self.at as usize..]
    }
}

fn sample(corpus: &Corpus, stride: usize) -> Vec<Suffix> {
    let mut suffixes = Vec::new();
    let mut starts = Starts::new(corpus);
    for piece in corpus.pieces() {
        let mut at = piece.start;
        while at < piece.end {
            suffixes.push(Suffix {
                head: head(&corpus.text[at..]),
                at: at as u32,
            });
            let step = match at {
                DENSE_BYTES.. => stride,
                _ if corpus.starts_word(at) => 1,
                _ => MIN_STRIDE / 2,
            };
            at = starts.first_from((at + step).min(piece.end));
        }
    }
    suffixes
}

fn bounded(text: &[u8]) -> &[u8] {
    &text[..text.len().min(DEPTH)]
}

fn head(text: &[u8]) -> [u8; 8] {
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or_default());
    text.first_chunk().copied().unwrap_or_else(padded)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn corpus(pieces: &[&str]) -> Corpus {
        let place = |piece: &&str| Source::unnamed(*piece).whole();
        pieces.iter().map(place).collect()
    }

    fn found(indexed: &[&str], text: &str) -> Vec<String> {
        let other = corpus(&[text]);
        let matches = Index::new(corpus(indexed), 100).scan(&other);
        matches
            .iter()
            .map(|found| other.source_of(found.found).text().to_owned())
            .collect()
    }

    #[test]
    fn matches_end_at_words_unless_cut_off() {
        assert_eq!(
            found(
                &["green tea biscuits"],
                "evergreen tea biscuits; green teapot; green te..."
            ),
            ["tea biscuits", "green", "green te"]
        );
    }

    #[test]
    fn a_whole_piece_is_preferred_to_the_same_words_inside_another() {
        let index = Index::new(corpus(&["with green tea", "green tea"]), 100);
        let [found] = index.scan(&corpus(&["both green tea"]))[..] else {
            panic!()
        };
        assert_eq!(Some(found.indexed()), index.corpus.pieces().last());
    }

    #[test]
    fn a_thinly_sampled_text_still_yields_the_whole_match() {
        let long: String = (0..100_000).map(|number| format!("w{number} ")).collect();
        let part: String = (70_000..73_000)
            .map(|number| format!("w{number} "))
            .collect();
        assert_eq!(found(&[&long], &format!("x {part} y")), [part.trim()]);
    }
}
