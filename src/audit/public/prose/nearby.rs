//! What stands around some words of a text.

use crate::audit::public::bars;
use crate::source::{Place, Span};
use crate::text::corpus::Corpus;
use crate::text::skeleton::{skeleton, words};
use crate::text::spelling;

/// A longer line is a paragraph, or a whole file, and its end is about something else.
const LONGEST_LINE: usize = 1024;

/// Some words in a corpus.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub corpus: &'a Corpus,
    pub span: Span,
}

impl<'a> Spot<'a> {
    pub fn place(self) -> Place {
        self.corpus.source_of(self.span)
    }

    /// The whole text that the words are in.
    pub fn text(self) -> &'a Place {
        self.corpus.place_of(self.corpus.piece_at(self.span.start))
    }

    pub fn stands_alone(self) -> bool {
        spelling::is_delimited(&self.place(), self.text().span)
    }

    /// Whether a skeleton starts within so many bytes on either side.
    pub fn is_near(self, wanted: &[u8], bytes: usize) -> bool {
        let start = self
            .extent()
            .start
            .max(self.span.start.saturating_sub(bytes));
        let before = words(&self.corpus.text, Span::new(start, self.span.start));
        let after = (self.words_after()).take_while(|word| word.start <= self.span.end + bytes);
        before
            .chain(after)
            .any(|word| self.starting(word, wanted).is_some())
    }

    /// Whether a skeleton starts within so many words after.
    pub fn is_followed_by(self, wanted: &[u8], words: usize) -> bool {
        let mut after = self.words_after().take(words);
        after.any(|word| self.starting(word, wanted).is_some())
    }

    /// The answer, if it is the next value: past a word such as "answer", but past no number and,
    /// without such a word, on the same line.
    pub fn next_value(self, answer: &[u8]) -> Option<Self> {
        for word in self.words_after().take(bars::WORDS_AFTER_ID + 1) {
            if let Some(found) = self.starting(word, answer) {
                let is_introduced = word.start > self.span.end;
                return (is_introduced || !skeleton(self.rest_of_line()).is_empty())
                    .then_some(found);
            }
            if self.corpus.slice(word).iter().any(u8::is_ascii_digit) {
                break;
            }
        }
        None
    }

    /// The answer, if it is the last value on the line.
    pub fn last_value(self, answer: &[u8]) -> Option<Self> {
        let end = self.span.end + skeleton(self.rest_of_line()).len();
        let start = end.checked_sub(answer.len())?;
        let is_word =
            (self.span.end..self.extent().end).contains(&start) && self.corpus.starts_word(start);
        is_word.then(|| self.starting(Span::new(start, end), answer))?
    }

    fn rest_of_line(self) -> &'a str {
        let text = self.text();
        let rest = text
            .source
            .slice(Span::new(self.place().span.end, text.span.end));
        let rest = &rest[..rest.floor_char_boundary(LONGEST_LINE)];
        // In the manifest, a line ends with an escape.
        let line = rest.lines().next().unwrap_or_default();
        line.split_once("\\n").map_or(line, |(line, _)| line)
    }

    fn starting(self, word: Span, wanted: &[u8]) -> Option<Self> {
        let is_there = !wanted.is_empty() && self.corpus.text[word.start..].starts_with(wanted);
        let span = Span::new(word.start, word.start + wanted.len());
        is_there.then_some(Self { span, ..self })
    }

    fn words_after(self) -> impl Iterator<Item = Span> {
        words(
            &self.corpus.text,
            Span::new(self.span.end, self.extent().end),
        )
    }

    fn extent(self) -> Span {
        self.corpus.span_of(self.corpus.piece_at(self.span.start))
    }
}
