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
