//! The parts that views are made of. None of them knows about packages or findings.

pub mod cells;
pub mod layout;
pub mod list;
pub mod pager;
pub mod query;
pub mod theme;
pub mod writer;

/// A way to move through a list or a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Rows(isize),
    Pages(isize),
    Start,
    End,
}

impl Motion {
    /// Where it leads from a row, among so many with so many on a page.
    pub fn from(self, row: usize, rows: usize, page: usize) -> usize {
        let wanted = match self {
            Self::Rows(rows) => row.saturating_add_signed(rows),
            Self::Pages(pages) => row.saturating_add_signed(pages * page.max(1).cast_signed()),
            Self::Start => 0,
            Self::End => rows,
        };
        wanted.min(rows.saturating_sub(1))
    }
}
