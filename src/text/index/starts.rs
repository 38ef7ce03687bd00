//! The places where a match may start: at a word, or deep enough inside one for a long part to follow.

use crate::text::corpus::Corpus;

/// Part of a word counts from this length, as in a DNA strand or a token.
pub const MIN_PART_OF_WORD: usize = 12;

pub struct Starts<'a> {
    corpus: &'a Corpus,
    /// Kept so that a long word is read only once.
    word_end: usize,
}

impl<'a> Starts<'a> {
    pub fn new(corpus: &'a Corpus) -> Self {
        Self {
            corpus,
            word_end: 0,
        }
    }

    /// `from` must not go back from one call to the next.
    #[inline]
    pub fn first_from(&mut self, from: usize) -> usize {
        let text = &self.corpus.text;
        if from >= text.len() || self.corpus.starts_word(from) {
            return from;
        }
        if from > self.word_end {
            let letters = text[from..].iter().take_while(|byte| **byte != b' ');
            self.word_end = from + letters.count();
        }
        if from + MIN_PART_OF_WORD <= self.word_end {
            from
        } else {
            self.word_end + 1
        }
    }
}
