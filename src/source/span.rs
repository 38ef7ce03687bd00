//! Ranges of bytes.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The smallest span that holds both.
    pub fn join(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }
}

/// A span in half the room, for lists with an item a row. The limits keep all text within 32 bits.
#[derive(Clone, Copy)]
pub struct PackedSpan {
    start: u32,
    end: u32,
}

impl PackedSpan {
    pub fn get(self) -> Span {
        Span::new(self.start as usize, self.end as usize)
    }
}

impl From<Span> for PackedSpan {
    fn from(span: Span) -> Self {
        Self {
            start: span.start as u32,
            end: span.end as u32,
        }
    }
}
