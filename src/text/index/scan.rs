//! Runs a corpus past the index.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::starts::{MIN_PART_OF_WORD, Starts};
use super::{Index, MIN_MATCH, Match, bounded};
use crate::idx::Idx;
use crate::source::Span;
use crate::text::bloom::{Bloom, WINDOW};
use crate::text::corpus::{Corpus, END};

/// In this much text, a match of a word or two tells nothing unless it is a whole value.
const LARGE_TEXT_BYTES: usize = 1 << 20;
/// How many suffixes that tie are tried.
const TIES: usize = 8;
/// How often a piece may be read again backwards, which periodic text could make quadratic.
const MAX_REREADS: usize = 16;

impl Index {
    /// The matches in `other`, in order, none inside another.
    pub fn scan(&self, other: &Corpus) -> Vec<Match> {
        let pieces = (0..other.piece_count()).into_par_iter().with_min_len(64);
        pieces
            .flat_map_iter(|piece| self.scan_piece(other, other.span_of(Idx::new(piece))))
            .collect()
    }

    fn scan_piece(&self, other: &Corpus, piece: Span) -> Vec<Match> {
        let mut matches = Vec::new();
        let mut starts = Starts::new(other);
        let mut credit = MAX_REREADS * piece.len();
        let mut at = piece.start;
        while at + MIN_MATCH <= piece.end {
            let mut next = at + 1;
            let within = Span::new(piece.start.max(at.saturating_sub(credit)), piece.end);
            if self.may_match(other, &other.text[at..piece.end])
                && let Some(longest) = self.longest(other, within, at)
            {
                credit = credit.saturating_sub(at.saturating_sub(longest.found.start));
                // Start again near the end, so that a match which overlaps this one is found too.
                next = next.max(longest.found.end.saturating_sub(2 * MIN_MATCH));
                keep_outermost(&mut matches, longest);
            }
            at = starts.first_from(next);
        }
        matches
    }

    #[inline]
    fn may_match(&self, other: &Corpus, query: &[u8]) -> bool {
        if other.text.len() < LARGE_TEXT_BYTES {
            return self.may_start(query);
        }
        let may_hold = |length| self.long_starts.may_hold(Bloom::key(query, length));
        may_hold(WINDOW) || may_hold(MIN_MATCH)
    }

    /// The longest match that goes through `at` and stays within bounds.
    fn longest(&self, other: &Corpus, within: Span, at: usize) -> Option<Match> {
        let text = &self.corpus.text;
        let before = &other.text[within.start..at];
        let query = &other.text[at..within.end];
        let neighbours = self.offsets(self.rank(query).saturating_sub(1)).take(2);
        let shared = neighbours.map(|own| common_prefix(&text[own..], bounded(query)));
        let shared = &query[..shared.max().filter(|shared| *shared >= MIN_MATCH)?];
        let extended = |own: usize| {
            let back = common_suffix(&text[..own], before);
            Match {
                found: Span::new(at - back, at + common_prefix(&text[own..], query)),
                indexed_at: own - back,
            }
        };
        // A suffix that ends here sorts first, so a whole value is always among those tried.
        self.offsets(self.rank(shared))
            .take(TIES)
            .take_while(|own| text[*own..].starts_with(shared))
            .filter_map(|own| self.trim(other, extended(own)))
            .max_by_key(|tried| {
                let Span { start, end } = tried.indexed();
                let starts_piece = start == 0 || text[start - 1] == END;
                (end - start, starts_piece, text[end] == END, Reverse(start))
            })
    }

    /// Drops the parts of words at either end, unless they are long or were cut off there.
    fn trim(&self, other: &Corpus, raw: Match) -> Option<Match> {
        let text = other.slice(raw.found);
        let first_space = text.iter().position(|byte| *byte == b' ');
        let mut head = first_space.map_or(text.len(), |space| space + 1);
        let starts_word =
            other.starts_word(raw.found.start) && self.corpus.starts_word(raw.indexed_at);
        if starts_word || head > MIN_PART_OF_WORD {
            head = 0;
        }
        let mut tail = text.iter().rev().take_while(|byte| **byte != b' ').count();
        let is_cut_off = other.text[raw.found.end] == b' ' && text.last().is_some_and(u8::is_ascii);
        if is_cut_off || tail >= MIN_PART_OF_WORD {
            tail = 0;
        }
        let found = Span::new(raw.found.start + head, raw.found.end - tail);
        (found.len() >= MIN_MATCH).then_some(Match {
            found,
            indexed_at: raw.indexed_at + head,
        })
    }
}

fn keep_outermost(matches: &mut Vec<Match>, new: Match) {
    let last = |matches: &[Match]| matches.last().map(|last| last.found);
    if last(matches).is_some_and(|last| last.contains(new.found)) {
        return;
    }
    while last(matches).is_some_and(|last| new.found.contains(last)) {
        matches.pop();
    }
    if last(matches).is_none_or(|last| last.start < new.found.start) {
        matches.push(new);
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK));
    let by_blocks = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    let bytes = a[by_blocks..].iter().zip(&b[by_blocks..]);
    by_blocks + bytes.take_while(|(a, b)| a == b).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let bytes = a.iter().rev().zip(b.iter().rev());
    bytes.take_while(|(a, b)| a == b).count()
}
