//! Finds the stretches of one corpus that also occur in another.
//!
//! The index is a sorted sample of suffixes. A long match is certain to cover a sampled suffix,
//! and is then extended backwards, so the sample can thin out as the text grows.

use rayon::prelude::*;

use super::bloom::{Bloom, WINDOW};
use super::corpus::Corpus;
use crate::source::Span;

/// The shortest match that is looked for, in bytes of skeleton.
const MIN_MATCH: usize = 6;
/// Part of a word counts from this length, as in a DNA strand or a token.
const MIN_PART_OF_WORD: usize = 12;
/// Suffixes are sorted by this many bytes, which keeps sorting fast on repetitive text.
const DEPTH: usize = 256;
/// Every word in this much text is sampled.
const DENSE_BYTES: usize = 128 << 10;
const LARGE_TEXT_BYTES: usize = 1 << 20;
/// How many suffixes that tie are tried.
const TIES: usize = 8;

pub struct Index {
    pub corpus: Corpus,
    /// The first bytes of each suffix as a number, and its offset.
    suffixes: Vec<(u64, u32)>,
    /// The start of each suffix, which spares most searches.
    starts: Bloom,
    /// The same for a large text, where a match of a word or two tells nothing unless it is a whole value.
    long_starts: Bloom,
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
        let (text, stride) = (&corpus.text, (corpus.text.len() / samples).max(8));
        let (mut suffixes, mut anchors) = (
            Vec::new(),
            Anchors {
                corpus: &corpus,
                word_end: 0,
            },
        );
        for piece in corpus.pieces() {
            let mut at = piece.start;
            while at < piece.end {
                suffixes.push((key(&text[at..]), at as u32));
                let step = if at < DENSE_BYTES {
                    if corpus.starts_word(at) { 1 } else { 4 }
                } else {
                    stride
                };
                at = anchors.first_from((at + step).min(piece.end));
            }
        }
        let bounded = |at: u32| bounded(&text[at as usize..]);
        suffixes.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0)
                .then_with(|| bounded(a.1).cmp(bounded(b.1)))
                .then(a.1.cmp(&b.1))
        });
        let [mut starts, mut long_starts] = [(); 2].map(|()| Bloom::new(suffixes.len()));
        for suffix in suffixes.iter().map(|(_, at)| *at as usize) {
            let is_short_piece = (suffix == 0 || text[suffix - 1] == b'\n')
                && text[suffix..]
                    .iter()
                    .take(WINDOW)
                    .any(|byte| *byte == b'\n');
            starts.insert(Bloom::key(&text[suffix..], MIN_MATCH));
            long_starts.insert(Bloom::key(
                &text[suffix..],
                if is_short_piece { MIN_MATCH } else { WINDOW },
            ));
        }
        Self {
            corpus,
            suffixes,
            starts,
            long_starts,
        }
    }

    /// Where the words of `skeleton` occur together. Sure to find them only in the dense part.
    pub fn occurrences(&self, skeleton: &[u8]) -> impl Iterator<Item = Span> {
        let first = if skeleton.len() < MIN_MATCH || self.may_start(skeleton) {
            self.rank(skeleton)
        } else {
            self.suffixes.len()
        };
        let alike = self
            .offsets(first)
            .take_while(move |at| self.corpus.text[*at..].starts_with(bounded(skeleton)));
        let whole = alike.take(64).filter(move |at| {
            self.corpus.starts_word(*at) && self.corpus.text[*at..].starts_with(skeleton)
        });
        whole.map(|at| Span::new(at, at + skeleton.len()))
    }

    pub fn contains(&self, skeleton: &[u8]) -> bool {
        self.occurrences(skeleton).next().is_some()
    }

    /// The matches in `other`, in order, none inside another.
    pub fn scan(&self, other: &Corpus) -> Vec<Match> {
        let pieces = (0..other.piece_count()).into_par_iter().with_min_len(64);
        pieces
            .flat_map_iter(|piece| {
                self.scan_piece(other, other.span_of(crate::idx::Idx::new(piece)))
            })
            .collect()
    }

    fn scan_piece(&self, other: &Corpus, piece: Span) -> Vec<Match> {
        let (mut matches, mut at) = (Vec::<Match>::new(), piece.start);
        // Bounds the work of extending backwards, which periodic text could make quadratic.
        let mut credit = 16 * piece.len();
        let mut anchors = Anchors {
            corpus: other,
            word_end: 0,
        };
        let may_start = |query: &[u8]| match other.text.len() {
            0..LARGE_TEXT_BYTES => self.may_start(query),
            _ => [WINDOW, MIN_MATCH]
                .into_iter()
                .any(|length| self.long_starts.may_hold(Bloom::key(query, length))),
        };
        while at + MIN_MATCH <= piece.end {
            let before = &other.text[piece.start.max(at.saturating_sub(credit))..at];
            let mut next = at + 1;
            let query = &other.text[at..piece.end];
            if may_start(query)
                && let Some((back, ahead, indexed_at)) = self.longest(before, query)
            {
                credit = credit.saturating_sub(back);
                // Start again near the end, so that a match which overlaps this one is found too.
                next = next.max((at + ahead).saturating_sub(2 * MIN_MATCH));
                let found = self.trim(
                    other,
                    Match {
                        found: Span::new(at - back, at + ahead),
                        indexed_at: indexed_at - back,
                    },
                );
                if let Some(new) = found.filter(|new| {
                    matches
                        .last()
                        .is_none_or(|last| !last.found.contains(new.found))
                }) {
                    while matches
                        .last()
                        .is_some_and(|last| new.found.contains(last.found))
                    {
                        matches.pop();
                    }
                    if matches
                        .last()
                        .is_none_or(|last| last.found.start < new.found.start)
                    {
                        matches.push(new);
                    }
                }
            }
            at = anchors.first_from(next);
        }
        matches
    }

    /// How far the best match reaches back into `before` and on into `query`, and where `query` is in it.
    fn longest(&self, before: &[u8], query: &[u8]) -> Option<(usize, usize, usize)> {
        let text = &self.corpus.text;
        let neighbours = self.offsets(self.rank(query).saturating_sub(1)).take(2);
        let shared = neighbours
            .map(|at| common_prefix(&text[at..], bounded(query)))
            .max()
            .filter(|shared| *shared >= MIN_MATCH)?;
        // A suffix that ends here sorts first, so a whole value is always among those tried.
        let ties = self
            .offsets(self.rank(&query[..shared]))
            .take(TIES)
            .take_while(|at| text[*at..].starts_with(&query[..shared]));
        let reach = |at: usize| {
            let back = text[..at]
                .iter()
                .rev()
                .zip(before.iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            (back, common_prefix(&text[at..], query), at)
        };
        let is_edge = |at: Option<usize>| {
            at.and_then(|at| text.get(at))
                .is_none_or(|byte| *byte == b'\n')
        };
        ties.map(reach).max_by_key(|&(back, ahead, at)| {
            let edges = [(at - back).checked_sub(1), Some(at + ahead)].map(is_edge);
            (back + ahead, edges, std::cmp::Reverse(at))
        })
    }

    /// Drops the parts of words at either end, unless they are long or were cut off there.
    fn trim(&self, other: &Corpus, raw: Match) -> Option<Match> {
        let text = other.slice(raw.found);
        let head = text
            .iter()
            .position(|byte| *byte == b' ')
            .map_or(text.len(), |space| space + 1);
        let tail = text.iter().rev().take_while(|byte| **byte != b' ').count();
        let starts_well =
            other.starts_word(raw.found.start) && self.corpus.starts_word(raw.indexed_at);
        let ends_well = other.text[raw.found.end] == b' ' && text.last().is_some_and(u8::is_ascii);
        let head = if starts_well || head > MIN_PART_OF_WORD {
            0
        } else {
            head
        };
        let tail = if ends_well || tail >= MIN_PART_OF_WORD {
            0
        } else {
            tail
        };
        let found = Span::new(raw.found.start + head, raw.found.end - tail);
        (found.len() >= MIN_MATCH).then_some(Match {
            found,
            indexed_at: raw.indexed_at + head,
        })
    }

    fn may_start(&self, query: &[u8]) -> bool {
        self.starts.may_hold(Bloom::key(query, MIN_MATCH))
    }

    /// How many suffixes sort before `query`.
    fn rank(&self, query: &[u8]) -> usize {
        let (query_key, text) = (key(query), &self.corpus.text);
        self.suffixes.partition_point(|&(key, at)| {
            key < query_key || (key == query_key && bounded(&text[at as usize..]) < bounded(query))
        })
    }

    fn offsets(&self, first: usize) -> impl Iterator<Item = usize> {
        self.suffixes[first..].iter().map(|(_, at)| *at as usize)
    }
}

/// Walks the places where a match may start: the start of a word, or deep enough inside one for a long part to follow.
struct Anchors<'a> {
    corpus: &'a Corpus,
    word_end: usize,
}

impl Anchors<'_> {
    fn first_from(&mut self, from: usize) -> usize {
        let text = &self.corpus.text;
        if from >= text.len() || self.corpus.starts_word(from) {
            return from;
        }
        if from > self.word_end {
            self.word_end = from
                + text[from..]
                    .iter()
                    .take_while(|byte| **byte != b' ')
                    .count();
        }
        if from + MIN_PART_OF_WORD <= self.word_end {
            from
        } else {
            self.word_end + 1
        }
    }
}

fn bounded(text: &[u8]) -> &[u8] {
    &text[..text.len().min(DEPTH)]
}

fn key(text: &[u8]) -> u64 {
    let padded = || std::array::from_fn(|index| text.get(index).copied().unwrap_or_default());
    u64::from_be_bytes(text.first_chunk().copied().unwrap_or_else(padded))
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let by_blocks = 16
        * a.chunks_exact(16)
            .zip(b.chunks_exact(16))
            .take_while(|(a, b)| a == b)
            .count();
    by_blocks
        + a[by_blocks..]
            .iter()
            .zip(&b[by_blocks..])
            .take_while(|(a, b)| a == b)
            .count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn corpus(pieces: &[&str]) -> Corpus {
        let mut corpus = Corpus::default();
        for piece in pieces {
            corpus.push(Source::unnamed(*piece).whole());
        }
        corpus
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
    fn a_thinly_sampled_text_still_yields_the_whole_match() {
        let long: String = (0..100_000).map(|number| format!("w{number} ")).collect();
        let part: String = (70_000..73_000)
            .map(|number| format!("w{number} "))
            .collect();
        assert_eq!(found(&[&long], &format!("x {part} y")), [part.trim()]);
    }
}
