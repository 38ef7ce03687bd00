//! Lines and columns.

use std::fmt;

use super::FileName;

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    const FIRST: Self = Self { line: 1, column: 1 };

    pub fn after(bytes: &[u8]) -> Self {
        Self::FIRST.advanced(bytes)
    }

    fn advanced(self, bytes: &[u8]) -> Self {
        let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        match memchr::memrchr(b'\n', bytes) {
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count(),
                column: 1 + characters(&bytes[last + 1..]),
            },
            None => Self { column: self.column + characters(bytes), ..self },
        }
    }
}

/// A file, and a range in it if it has lines. The end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: FileName,
    pub start: Option<Position>,
    pub end: Option<Position>,
}

impl Location {
    pub fn of_file(file: FileName) -> Self {
        Self { file, start: None, end: None }
    }

    pub fn line(&self) -> Option<usize> {
        self.start.map(|start| start.line)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.start {
            Some(Position { line, column }) => write!(f, "{}:{line}:{column}", self.file),
            None => self.file.fmt(f),
        }
    }
}

/// Positions at even distances. A table of line starts would not do: a result is one long line.
pub(super) struct Checkpoints(Vec<Position>);

impl Checkpoints {
    const DISTANCE: usize = 1024;

    pub(super) fn new(text: &str) -> Self {
        let later = text.as_bytes().chunks_exact(Self::DISTANCE).scan(Position::FIRST, |position, chunk| {
            *position = position.advanced(chunk);
            Some(*position)
        });
        Self(std::iter::once(Position::FIRST).chain(later).collect())
    }

    pub(super) fn position(&self, text: &str, offset: usize) -> Position {
        let offset = offset.min(text.len());
        let index = offset / Self::DISTANCE;
        self.0[index].advanced(&text.as_bytes()[index * Self::DISTANCE..offset])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_across_checkpoints() {
        let text = format!("first\n{}x", "汉".repeat(1000));
        let position = Checkpoints::new(&text).position(&text, text.len() - 1);
        assert_eq!(position, Position { line: 2, column: 1001 });
    }
}
