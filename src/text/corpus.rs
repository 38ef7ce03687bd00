//! The skeletons of many places in one buffer, with the way back to each.

use super::skeleton::Cursor;
use crate::source::{Place, Span};

/// Ends each piece. No skeleton holds it, so no match runs from one piece into the next.
const END: u8 = b'\n';
const CHECKPOINT_DISTANCE: usize = 256;

#[derive(Default)]
pub struct Corpus {
    pub text: Vec<u8>,
    pieces: Vec<(usize, Place)>,
    /// Offsets in `text`, each with the cursor that writes on from there.
    checkpoints: Vec<(usize, Cursor)>,
}

impl Corpus {
    /// Adds a piece and gives its index, unless it has no words.
    pub fn push(&mut self, place: Place) -> Option<usize> {
        self.push_observed(place, |_, _| {})
    }

    /// `observe` sees where each word starts in the corpus, and its span in the place.
    pub fn push_observed(
        &mut self,
        place: Place,
        mut observe: impl FnMut(usize, Span),
    ) -> Option<usize> {
        let (start, source) = (self.text.len(), place.text().as_bytes());
        let (mut cursor, mut at, mut checked) = (Cursor::default(), start, start);
        self.text.reserve(source.len() + 32);
        while let Some(word) = cursor.read_word(source, &mut self.text) {
            observe(at, word);
            at = self.text.len();
            if at - checked >= CHECKPOINT_DISTANCE {
                self.checkpoints.push((at, cursor));
                checked = at;
            }
        }
        (at > start).then(|| {
            self.text.push(END);
            self.pieces.push((start, place));
            self.pieces.len() - 1
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = Span> {
        (0..self.piece_count()).map(|piece| self.span_of(piece))
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    pub fn piece_at(&self, at: usize) -> usize {
        self.pieces
            .partition_point(|(start, _)| *start <= at)
            .saturating_sub(1)
    }

    pub fn span_of(&self, piece: usize) -> Span {
        let next = self
            .pieces
            .get(piece + 1)
            .map_or(self.text.len(), |(start, _)| *start);
        Span::new(self.pieces[piece].0, next - 1)
    }

    pub fn place_of(&self, piece: usize) -> &Place {
        &self.pieces[piece].1
    }

    pub fn slice(&self, span: Span) -> &[u8] {
        &self.text[span.range()]
    }

    pub fn starts_word(&self, at: usize) -> bool {
        at == 0 || matches!(self.text[at - 1], b' ' | END)
    }

    /// The text that part of one piece was made from.
    pub fn source_of(&self, span: Span) -> Place {
        let piece = self.piece_at(span.start);
        let last = span.end - 1 - usize::from(self.text[span.end - 1] == b' ' && span.len() > 1);
        self.place_of(piece).part(
            self.source_of_byte(piece, span.start)
                .join(self.source_of_byte(piece, last)),
        )
    }

    /// Exact inside a word that kept its length; else the whole word.
    fn source_of_byte(&self, piece: usize, byte: usize) -> Span {
        let (start, place) = &self.pieces[piece];
        let nearest =
            self.checkpoints[..self.checkpoints.partition_point(|(at, _)| *at <= byte)].last();
        let (mut at, mut cursor) = nearest
            .filter(|(at, _)| at > start)
            .copied()
            .unwrap_or((*start, Cursor::default()));
        let mut word = Vec::new();
        while let Some(source) = cursor.read_word(place.text().as_bytes(), &mut word) {
            if byte < at + word.len() {
                let is_plain = word.len() == source.len() + 1 && word.is_ascii();
                let exact = source.start + (byte - at).min(source.len() - 1);
                return if is_plain {
                    Span::new(exact, exact + 1)
                } else {
                    source
                };
            }
            at += word.len();
            word.clear();
        }
        Span::new(place.span.len(), place.span.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn a_span_maps_back_past_checkpoints_and_escapes() {
        let mut corpus = Corpus::default();
        corpus.push(Source::unnamed("first").whole());
        corpus
            .push(Source::unnamed(format!(r"{}('Tea', \u4e2d) end", "pad, ".repeat(200))).whole());
        let end = corpus.span_of(1).end - "end ".len();
        assert_eq!(
            corpus
                .source_of(Span::new(end - "tea 中 ".len(), end))
                .text(),
            r"Tea', \u4e2d"
        );
    }
}
