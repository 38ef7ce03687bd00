//! Rows of which one is selected.

use std::ops::Range;

use ratatui::text::{Line, Span};

use super::Motion;
use super::cells::toned;
use super::theme::Tone;

/// How many rows from each end of a list stand for it, when the width of a column is chosen.
const SAMPLE: usize = 100;

pub struct List<T> {
    rows: Vec<T>,
    position: usize,
    /// The first row on screen.
    top: usize,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            position: 0,
            top: 0,
        }
    }
}

impl<T> List<T> {
    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn selected(&self) -> Option<&T> {
        self.rows.get(self.position)
    }

    /// The selection stays at its position, as far as there are rows.
    pub fn replace(&mut self, rows: Vec<T>) {
        self.rows = rows;
        self.go_to(self.position);
    }

    /// False if no row is wanted.
    pub fn select(&mut self, is_wanted: impl FnMut(&T) -> bool) -> bool {
        let found = self.rows.iter().position(is_wanted);
        self.position = found.unwrap_or(self.position);
        found.is_some()
    }

    pub fn go_to(&mut self, position: usize) {
        self.position = position.min(self.rows.len().saturating_sub(1));
    }

    pub fn go(&mut self, motion: Motion, height: usize) {
        self.position = motion.from(self.position, self.rows.len(), height);
    }

    /// The motion to a row of the screen, counted from the list's top.
    pub fn motion_to(&self, row: usize) -> Motion {
        Motion::Rows((self.top + row).cast_signed() - self.position.cast_signed())
    }

    /// Scrolls to show the selection, and the row above it, which may be a heading. After a jump, it
    /// is shown in the middle.
    pub fn fit(&mut self, height: usize) {
        if self.position + 1 < self.top || self.position > self.top + height {
            self.top = self.position.saturating_sub(height / 2);
        }
        let above = self.position.saturating_sub(1);
        let last_page = self.rows.len().saturating_sub(height);
        let lowest = (self.position + 1).saturating_sub(height.max(1));
        self.top = self.top.min(above).min(last_page).max(lowest);
    }

    /// The same, for rows that take several lines each.
    pub fn top_to_fit(&self, height: usize, lines: impl Fn(&T) -> usize) -> usize {
        let highest_with = |last: usize| {
            let mut used = 0;
            let fitting = self.rows.iter().take(last + 1).rev().take_while(|row| {
                used += lines(row);
                used <= height
            });
            (last + 1).saturating_sub(fitting.count().max(1))
        };
        let last_page = highest_with(self.rows.len().saturating_sub(1));
        let top = self.top.min(self.position).min(last_page);
        top.max(highest_with(self.position))
    }

    pub fn scroll_to(&mut self, top: usize) {
        self.top = top;
    }

    /// The rows on screen, each with whether it is selected.
    pub fn shown(&self, height: usize) -> impl Iterator<Item = (&T, bool)> + Clone {
        let with_flag = |at: usize| (&self.rows[at], at == self.position);
        self.window(height).map(with_flag)
    }

    fn window(&self, height: usize) -> Range<usize> {
        let length = self.rows.len();
        self.top.min(length)..(self.top + height).min(length)
    }
}

/// The rows to size a column by: all of a short list, and both ends of a long one.
pub fn ends<T>(all: &[T]) -> impl Iterator<Item = &T> + Clone {
    all.iter().take(SAMPLE).chain(all.iter().rev().take(SAMPLE))
}

/// A row with a mark as well as a style if it is selected.
pub fn row(mut spans: Vec<Span<'static>>, is_selected: bool, has_focus: bool) -> Line<'static> {
    spans.insert(0, toned(if is_selected { ">" } else { " " }, Tone::Strong));
    let style = if has_focus {
        Tone::Selected.style()
    } else {
        Tone::Strong.style()
    };
    for span in &mut spans {
        if is_selected && span.style != Tone::Alarm.style() {
            span.style = style;
        }
    }
    Line::from(spans)
}
