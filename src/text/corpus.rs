//! The skeletons of many places in one buffer, with the way back to each.

use super::skeleton::Cursor;
use crate::idx::Idx;
use crate::source::{Place, Span};

/// Ends each piece. No skeleton holds it, so no match runs from one piece into the next.
pub(super) const END: u8 = b'\n';
/// The most skeleton that is written again to find where a match came from.
const CHECKPOINT_DISTANCE: usize = 256;

#[derive(Default)]
pub struct Corpus {
    pub text: Vec<u8>,
    pieces: Vec<Piece>,
    checkpoints: Vec<Checkpoint>,
}

/// The skeleton of one place.
pub struct Piece {
    start: usize,
    place: Place,
}

/// An offset in the corpus, with the cursor that writes on from there.
#[derive(Clone, Copy)]
struct Checkpoint {
    at: usize,
    cursor: Cursor,
}

impl Corpus {
    /// Adds a piece, unless the place has no words.
    pub fn push(&mut self, place: Place) -> Option<Idx<Piece>> {
        self.push_observed(place, |_, _| {})
    }

    /// `observe` sees where each word starts in the corpus, and its span in the place.
    pub fn push_observed(
        &mut self,
        place: Place,
        mut observe: impl FnMut(usize, Span),
    ) -> Option<Idx<Piece>> {
        let start = self.text.len();
        let source = place.text().as_bytes();
        let mut cursor = Cursor::default();
        let mut at = start;
        let mut checked = start;
        self.text.reserve(source.len());
        while let Some(word) = cursor.read_word(source, &mut self.text) {
            observe(at, word);
            at = self.text.len();
            if at - checked >= CHECKPOINT_DISTANCE {
                self.checkpoints.push(Checkpoint { at, cursor });
                checked = at;
            }
        }
        if at == start {
            return None;
        }
        self.text.push(END);
        self.pieces.push(Piece { start, place });
        Some(Idx::new(self.pieces.len() - 1))
    }

    pub fn pieces(&self) -> impl Iterator<Item = Span> {
        (0..self.piece_count()).map(|piece| self.span_of(Idx::new(piece)))
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    pub fn piece_at(&self, at: usize) -> Idx<Piece> {
        let started = self.pieces.partition_point(|piece| piece.start <= at);
        Idx::new(started.saturating_sub(1))
    }

    pub fn span_of(&self, piece: Idx<Piece>) -> Span {
        let next = self.pieces.get(piece.get() + 1);
        let next_start = next.map_or(self.text.len(), |next| next.start);
        Span::new(self.pieces[piece].start, next_start - 1)
    }

    pub fn place_of(&self, piece: Idx<Piece>) -> &Place {
        &self.pieces[piece].place
    }

    pub fn slice(&self, span: Span) -> &[u8] {
        &self.text[span.range()]
    }

    pub fn starts_word(&self, at: usize) -> bool {
        at == 0 || matches!(self.text[at - 1], b' ' | END)
    }

    /// The text that part of one piece was made from.
    pub fn source_of(&self, span: Span) -> Place {
        let piece = &self.pieces[self.piece_at(span.start)];
        let ends_with_space = span.len() > 1 && self.text[span.end - 1] == b' ';
        let first = self.source_of_byte(piece, span.start);
        let last = self.source_of_byte(piece, span.end - 1 - usize::from(ends_with_space));
        piece.place.part(first.join(last))
    }

    /// Exact inside a word that kept its letters; else the whole word.
    fn source_of_byte(&self, piece: &Piece, byte: usize) -> Span {
        let text = piece.place.text().as_bytes();
        let Checkpoint { mut at, mut cursor } = self.checkpoint_before(piece, byte);
        let mut word = Vec::new();
        while let Some(source) = cursor.read_word(text, &mut word) {
            if byte < at + word.len() {
                if !text[source.range()].eq_ignore_ascii_case(word.trim_ascii_end())
                    || !word.is_ascii()
                {
                    return source;
                }
                let exact = source.start + (byte - at).min(source.len() - 1);
                return Span::new(exact, exact + 1);
            }
            at += word.len();
            word.clear();
        }
        Span::new(text.len(), text.len())
    }

    fn checkpoint_before(&self, piece: &Piece, byte: usize) -> Checkpoint {
        let passed = self.checkpoints.partition_point(|point| point.at <= byte);
        match self.checkpoints[..passed].last() {
            Some(point) if point.at > piece.start => *point,
            _ => Checkpoint {
                at: piece.start,
                cursor: Cursor::default(),
            },
        }
    }
}

impl FromIterator<Place> for Corpus {
    fn from_iter<Places: IntoIterator<Item = Place>>(places: Places) -> Self {
        let mut corpus = Self::default();
        for place in places {
            corpus.push(place);
        }
        corpus
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn a_span_maps_back_past_checkpoints_and_escapes() {
        let long = format!(r"{}('Tea', \u4e2d) end", "pad, ".repeat(200));
        let corpus = Corpus::from_iter(["first", &long].map(|text| Source::unnamed(text).whole()));
        let end = corpus.span_of(Idx::new(1)).end - "end ".len();
        let span = Span::new(end - "tea 中 ".len(), end);
        assert_eq!(corpus.source_of(span).text(), r"Tea', \u4e2d");
    }
}
