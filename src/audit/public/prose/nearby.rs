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

    /// Whether a skeleton starts within so many words on either side.
    pub fn is_near(self, wanted: &[u8], words: usize) -> bool {
        let start = self.extent().start;
        let ends = memchr::memrchr_iter(b' ', &self.corpus.text[start..self.span.start]);
        let starts = ends.skip(1).map(|end| start + end + 1).chain([start]);
        let mut before = starts.take(words);
        before.any(|at| self.starting(at, wanted).is_some()) || self.is_followed_by(wanted, words)
    }

    /// Whether a skeleton starts within so many words after.
    pub fn is_followed_by(self, wanted: &[u8], words: usize) -> bool {
        let mut after = self.words_after().take(words);
        after.any(|word| self.starting(word.start, wanted).is_some())
    }

    /// The answer, if it is the next value: past a word such as "answer", but past no number and,
    /// without such a word, on the same line.
    pub fn next_value(self, answer: &[u8]) -> Option<Self> {
        for word in self.words_after().take(bars::WORDS_OF_NAME + 1) {
            if let Some(found) = self.starting(word.start, answer) {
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
        if !(self.span.end..self.extent().end).contains(&start) {
            return None;
        }
        self.starting(start, answer)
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

    /// The words, if they start at an offset of the corpus.
    pub fn starting(self, at: usize, wanted: &[u8]) -> Option<Self> {
        let span = Span::new(at, at + wanted.len());
        let is_there = at < self.extent().end
            && self.corpus.starts_word(at)
            && self.corpus.text[at..].starts_with(wanted);
        (is_there && !wanted.is_empty()).then_some(Self { span, ..self })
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
