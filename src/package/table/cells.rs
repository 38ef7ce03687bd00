//! Splits a row of CSV into cells. The `csv` crate would copy them, and can't say where they are.

use crate::source::Span;

/// The cells from an offset to the end of their row.
pub struct RawCells<'a> {
    bytes: &'a [u8],
    dialect: Dialect,
    /// Where the next cell starts, until the row ends.
    next: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    /// If not, a quote is a character like any other.
    pub has_quoting: bool,
}

#[derive(Clone, Copy)]
pub struct RawCell {
    /// With its quotes.
    pub span: Span,
    pub quoting: Quoting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Bare,
    Quoted,
    /// It opens a quote that nothing closes, and is read as if it were bare.
    Unclosed,
}

impl From<u8> for Dialect {
    fn from(separator: u8) -> Self {
        Self {
            separator,
            has_quoting: true,
        }
    }
}

impl<'a> RawCells<'a> {
    pub fn new(text: &'a str, start: usize, dialect: Dialect) -> Self {
        Self {
            bytes: text.as_bytes(),
            dialect,
            next: Some(start),
        }
    }

    fn ends_cell(&self, byte: u8) -> bool {
        byte == self.dialect.separator || byte == b'\n' || byte == b'\r'
    }

    #[inline]
    fn end_of_bare(&self, start: usize) -> usize {
        let rest = &self.bytes[start..];
        let length = rest.iter().position(|byte| self.ends_cell(*byte));
        start + length.unwrap_or(rest.len())
    }

    /// Past the quote that closes the one at `start`, if it also ends the cell.
    fn end_of_quoted(&self, start: usize) -> Option<usize> {
        let mut at = start + 1;
        loop {
            at += memchr::memchr(b'"', &self.bytes[at..])? + 1;
            match self.bytes.get(at) {
                Some(b'"') => at += 1,
                Some(byte) if !self.ends_cell(*byte) => return None,
                _ => return Some(at),
            }
        }
    }

    fn cell_with_quote(&self, start: usize) -> (usize, Quoting) {
        if let Some(end) = self.end_of_quoted(start) {
            return (end, Quoting::Quoted);
        }
        let end = self.end_of_bare(start);
        // Tab-separated text is mostly written with no quoting at all.
        if self.dialect.separator == b'\t' || self.bytes[start + 1..end].contains(&b'"') {
            (end, Quoting::Bare)
        } else {
            (end, Quoting::Unclosed)
        }
    }
}

impl Iterator for RawCells<'_> {
    type Item = RawCell;

    #[inline]
    fn next(&mut self) -> Option<RawCell> {
        let start = self.next?;
        let (end, quoting) = match self.bytes.get(start) {
            Some(b'"') if self.dialect.has_quoting => self.cell_with_quote(start),
            _ => (self.end_of_bare(start), Quoting::Bare),
        };
        self.next = (self.bytes.get(end) == Some(&self.dialect.separator)).then_some(end + 1);
        Some(RawCell {
            span: Span::new(start, end),
            quoting,
        })
    }
}

impl RawCell {
    /// Without its quotes.
    pub fn content(self) -> Span {
        match self.quoting {
            Quoting::Quoted => Span::new(self.span.start + 1, self.span.end - 1),
            Quoting::Bare | Quoting::Unclosed => self.span,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, separator: u8) -> Vec<&str> {
        RawCells::new(text, 0, separator.into())
            .map(|cell| &text[cell.content().range()])
            .collect()
    }

    #[test]
    fn quotes_hold_separators_and_line_breaks() {
        assert_eq!(split("a,\"b,\n\"\"c\",\nd", b','), ["a", "b,\n\"\"c", ""]);
    }

    #[test]
    fn a_quote_that_ends_no_cell_is_text() {
        assert_eq!(split("\"Go\" she said\t1", b'\t'), ["\"Go\" she said", "1"]);
    }
}
