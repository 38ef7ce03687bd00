//! Text, and places in it.
//!
//! Nothing is parsed into a tree. A value is a [`Place`]: a span of a shared [`Source`], which
//! can say its file, line and column when asked.

mod checkpoints;
mod derived;
pub mod file;
pub mod json;
pub mod printable;
mod span;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock, RwLock};

use checkpoints::Checkpoints;
pub use derived::Derived;
use derived::SourceMap;
pub use span::{PackedSpan, Span};

pub use crate::location::{FileName, Location, Position};

pub struct Source {
    pub file: FileName,
    text: String,
    basis: Basis,
    checkpoints: OnceLock<Checkpoints>,
    /// Where each large JSON value ends, by its start, so that stepping over one needn't read it again.
    large_values: RwLock<BTreeMap<usize, usize>>,
}

enum Basis {
    /// The text is the file's own.
    File,
    Derived(SourceMap),
}

impl Source {
    pub fn new(file: FileName, text: impl Into<String>) -> Arc<Self> {
        Self::with_basis(file, text.into(), Basis::File)
    }

    /// Text that exists only in memory.
    pub fn unnamed(text: impl Into<String>) -> Arc<Self> {
        Self::new(FileName::Output, text)
    }

    fn with_basis(file: FileName, text: String, basis: Basis) -> Arc<Self> {
        Arc::new(Self {
            file,
            text,
            basis,
            checkpoints: OnceLock::new(),
            large_values: RwLock::default(),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn place(self: &Arc<Self>, span: Span) -> Place {
        Place {
            source: Arc::clone(self),
            span,
        }
    }

    pub fn whole(self: &Arc<Self>) -> Place {
        self.place(Span::new(0, self.text.len()))
    }

    /// Each line, without its line feed.
    pub fn lines(&self) -> impl Iterator<Item = Span> {
        let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
        let unterminated =
            (!self.text.is_empty() && !self.text.ends_with('\n')).then_some(self.text.len());
        lines_ending_at(ends.chain(unterminated))
    }

    /// Each line that is not blank, trimmed.
    pub fn filled_lines(&self) -> impl Iterator<Item = Span> {
        self.filled(self.lines())
    }

    /// The rows of a data file: like Python's `open`, this takes a lone carriage return for a line's end too.
    pub fn rows(&self) -> impl Iterator<Item = Span> {
        let ends =
            memchr::memchr2_iter(b'\n', b'\r', self.text.as_bytes()).chain([self.text.len()]);
        self.filled(lines_ending_at(ends))
    }

    fn filled(&self, lines: impl Iterator<Item = Span>) -> impl Iterator<Item = Span> {
        lines
            .map(|line| self.trim(line))
            .filter(|line| !line.is_empty())
    }

    pub fn trim(&self, span: Span) -> Span {
        let text = self.slice(span).trim_end();
        let end = span.start + text.len();
        Span::new(end - text.trim_start().len(), end)
    }

    /// Tells sources apart, for sorting and hashing.
    pub fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

fn lines_ending_at(ends: impl Iterator<Item = usize>) -> impl Iterator<Item = Span> {
    ends.scan(0, |start, end| {
        Some(Span::new(std::mem::replace(start, end + 1), end))
    })
}

/// A span together with the text that it is in.
#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }

    pub fn text_before(&self) -> &str {
        self.source.slice(Span::new(0, self.span.start))
    }

    pub fn text_after(&self) -> &str {
        self.source
            .slice(Span::new(self.span.end, self.source.text.len()))
    }

    pub fn with_span(&self, span: Span) -> Self {
        self.source.place(span)
    }

    /// The place of `span`, which is counted from the start of this place.
    pub fn part(&self, span: Span) -> Self {
        self.with_span(span.shifted(self.span.start))
    }

    pub fn is_in(&self, source: &Source) -> bool {
        self.source.identity() == source.identity()
    }

    pub fn contains(&self, other: &Self) -> bool {
        other.is_in(&self.source) && self.span.contains(other.span)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        other.is_in(&self.source) && self.span.overlaps(other.span)
    }

    /// Where a person finds this in their own file, through any conversion.
    pub fn location(&self) -> Location {
        let source = &self.source;
        match &source.basis {
            Basis::File => {
                let checkpoints = source
                    .checkpoints
                    .get_or_init(|| Checkpoints::new(&source.text));
                let position = |offset| Some(checkpoints.position(&source.text, offset));
                Location {
                    file: source.file.clone(),
                    start: position(self.span.start),
                    end: position(self.span.end),
                }
            }
            Basis::Derived(map) => map.original(self.span).map_or_else(
                || Location::of_file(source.file.clone()),
                |place| place.location(),
            ),
        }
    }
}

impl From<&Place> for Location {
    fn from(place: &Place) -> Self {
        place.location()
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{:?}", self.source.file, self.span.range())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filled_lines_skip_blanks_and_line_endings() {
        let source = Source::unnamed("a\r\n\r\n  b\u{2028}c \nd");
        let lines: Vec<_> = source
            .filled_lines()
            .map(|line| source.slice(line))
            .collect();
        assert_eq!(lines, ["a", "b\u{2028}c", "d"]);
    }
}
