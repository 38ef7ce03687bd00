//! The selected row of a list, and the first row on screen.

use std::ops::Range;

use super::keys::Motion;

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub selected: usize,
    pub top: usize,
}

impl Cursor {
    pub fn go(&mut self, motion: Motion, length: usize, height: usize) {
        let to = match motion {
            Motion::Rows(rows) => self.selected.saturating_add_signed(rows),
            Motion::Pages(pages) => self
                .selected
                .saturating_add_signed(pages * height.max(1) as isize),
            Motion::Start => 0,
            Motion::End => length,
        };
        self.selected = to.min(length.saturating_sub(1));
    }

    /// Scrolls as little as it takes to show the selection, and the row above it, which may be a heading.
    pub fn fit(&mut self, length: usize, height: usize) {
        self.selected = self.selected.min(length.saturating_sub(1));
        self.top = self
            .top
            .min(self.selected.saturating_sub(1))
            .min(length.saturating_sub(height));
        self.top = self
            .top
            .max((self.selected + 1).saturating_sub(height.max(1)));
    }

    /// The motion to a row of the screen, counted from the list's top.
    pub fn motion_to(self, row: usize) -> Motion {
        Motion::Rows((self.top + row) as isize - self.selected as isize)
    }

    pub fn shown(self, length: usize, height: usize) -> Range<usize> {
        self.top.min(length)..(self.top + height).min(length)
    }
}
