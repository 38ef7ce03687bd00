//! Text that wraps and scrolls, with a cursor. Positions are byte offsets.

mod wrap;

use std::sync::Arc;

use ratatui::layout::Size;

pub use wrap::{Break, Fold, Row, Text};

use super::Motion;
use super::theme::Tone;
use crate::source::{Place, Span};

pub struct Pager {
    pub text: Text,
    /// In order, and apart.
    tones: Vec<(Span, Tone)>,
    /// What the text shows from each offset on, to copy or to edit.
    anchors: Vec<(usize, Place)>,
    /// In order.
    pub parts: Vec<Part>,
    /// Where the text has a difference or a fault to step to, in order.
    pub stops: Vec<usize>,
    top: usize,
    cursor: usize,
}

/// A line that shows a part of a value.
#[derive(Clone)]
pub struct Part {
    pub start: usize,
    pub path: String,
    /// None if it doesn't fold.
    pub is_open: Option<bool>,
}

impl Pager {
    pub fn new(text: Text, tones: Vec<(Span, Tone)>, anchors: Vec<(usize, Place)>) -> Self {
        Self {
            text,
            tones,
            anchors,
            parts: Vec::new(),
            stops: Vec::new(),
            top: 0,
            cursor: 0,
        }
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// The rows on screen.
    pub fn rows(&self, size: Size) -> impl Iterator<Item = Row> {
        let rows = self.text.rows_from(self.top, size.width);
        rows.take(size.height.into())
    }

    /// How many rows the text needs, up to the height given.
    pub fn height(&self, size: Size) -> u16 {
        let rows = self.text.rows_from(0, size.width);
        rows.take(size.height.into()).count() as u16
    }

    pub fn has_more_above(&self) -> bool {
        self.top > 0
    }

    pub fn has_more_below(&self, size: Size) -> bool {
        let mut rows = self.text.rows_from(self.top, size.width);
        rows.nth(size.height.into()).is_some()
    }

    /// A row in stretches of one tone.
    pub fn stretches(&self, row: Span) -> Vec<(Span, Tone)> {
        let passed = self
            .tones
            .partition_point(|(span, _)| span.end <= row.start);
        let later = self.tones[passed..].iter();
        let mut stretches = Vec::new();
        let mut at = row.start;
        for (span, tone) in later.take_while(|(span, _)| span.start < row.end) {
            let span = Span::new(span.start.max(at), span.end.min(row.end));
            stretches.extend([(Span::new(at, span.start), Tone::Plain), (span, *tone)]);
            at = span.end;
        }
        stretches.push((Span::new(at, row.end), Tone::Plain));
        stretches.retain(|(span, _)| !span.is_empty());
        stretches
    }

    pub fn anchor_at_cursor(&self) -> Option<&Place> {
        let passed = self.anchors.partition_point(|(at, _)| *at <= self.cursor);
        self.anchors[..passed].last().map(|(_, place)| place)
    }

    pub fn part_at_cursor(&self) -> Option<&Part> {
        let breaks = &self.text.breaks;
        let line = breaks[..breaks.partition_point(|line| line.at <= self.cursor)].last()?;
        self.parts.iter().rfind(|part| part.start == line.at)
    }

    /// To the first line with its path, which is the one that stays when it is folded.
    pub fn go_to_part(&mut self, part: &Part) {
        let earlier = self
            .parts
            .iter()
            .rev()
            .skip_while(|own| own.start > part.start);
        let first = earlier.take_while(|own| own.path == part.path).last();
        self.cursor = first.unwrap_or(part).start;
    }

    /// Where the text shows this place.
    pub fn offset_of(&self, place: &Place) -> Option<usize> {
        let mut anchors = self.anchors.iter();
        let (offset, _) = anchors.find(|(_, anchor)| anchor.contains(place))?;
        Some(*offset)
    }

    pub fn line_at_cursor(&self) -> &str {
        let source = &self.text.source;
        let line = source.lines().find(|line| line.end >= self.cursor);
        source.slice(line.unwrap_or_default())
    }

    pub fn cursor_row(&self, size: Size) -> Row {
        let start = self.text.row_start(self.cursor, size.width);
        self.text.row(start, size.width)
    }

    pub fn go(&mut self, motion: Motion, size: Size) {
        let page = usize::from(size.height.max(2) - 1).cast_signed();
        match motion {
            Motion::Rows(rows) => self.cursor = self.stepped(self.cursor, rows, size),
            Motion::Pages(pages) => self.scroll(pages * page, size),
            Motion::Start => self.cursor = 0,
            Motion::End => self.cursor = usize::MAX,
        }
    }

    /// Puts the cursor on a row of the screen.
    pub fn point_at(&mut self, row: usize, size: Size) {
        self.cursor = self.stepped(self.top, row.cast_signed(), size);
    }

    /// Moves the text, and the cursor along with it.
    pub fn scroll(&mut self, rows: isize, size: Size) {
        self.top = self.stepped(self.top, rows, size);
        self.cursor = self.stepped(self.cursor, rows, size);
    }

    /// Puts the cursor at an offset, and scrolls it to the middle unless it is well within the screen.
    pub fn reveal(&mut self, offset: usize, size: Size) {
        self.cursor = offset;
        let holds_it = |row: Row| (row.span.start..row.next).contains(&offset);
        let in_view = usize::from(size.height - size.height / 4);
        if !self.rows(size).take(in_view).any(holds_it) {
            let above = usize::from(size.height / 2).cast_signed();
            self.top = self.stepped(offset, -above, size);
        }
    }

    /// Where each leak is marked, in order.
    pub fn leak_starts(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let tones = self.tones.iter();
        let leaks = tones.filter(|(_, tone)| matches!(tone, Tone::Leak | Tone::Alarm));
        leaks.map(|(span, _)| span.start)
    }

    /// Shows the first leak, or else the first fault with the row before it.
    pub fn reveal_trouble(&mut self, size: Size) {
        let leak = self.leak_starts().next();
        let (None, Some(&stop)) = (leak, self.stops.first()) else {
            return self.reveal(leak.unwrap_or_default(), size);
        };
        self.cursor = stop;
        if self.rows(size).all(|row| row.span.start != stop) {
            self.top = self.stepped(stop, -1, size);
        }
    }

    /// Scrolls to keep the cursor on screen and the screen full.
    pub fn fit(&mut self, size: Size) {
        let above = usize::from(size.height.saturating_sub(1)).cast_signed();
        self.cursor = self.text.row_start(self.cursor, size.width);
        let lowest = self.stepped(self.cursor, -above, size);
        let last_page = self.stepped(usize::MAX, -above, size);
        let top = self.text.row_start(self.top, size.width);
        self.top = top.min(self.cursor).min(last_page).max(lowest);
    }

    /// Scrolls to the lines where an older version of the text was.
    pub fn resume(&mut self, older: &Self) {
        self.top = self.same_line(older, older.top);
        self.cursor = self.same_line(older, older.cursor);
    }

    fn same_line(&self, older: &Self, offset: usize) -> usize {
        let old = &older.text.source;
        let new = &self.text.source;
        if Arc::ptr_eq(old, new) {
            return offset;
        }
        let before = &old.text().as_bytes()[..offset.min(old.text().len())];
        let line = memchr::memchr_iter(b'\n', before).count();
        let column = before.len() - memchr::memrchr(b'\n', before).map_or(0, |feed| feed + 1);
        let same = new.lines().nth(line);
        same.map_or(usize::MAX, |line| line.end.min(line.start + column))
    }

    fn stepped(&self, from: usize, rows: isize, size: Size) -> usize {
        let from = self.text.row_start(from, size.width);
        let reached = if rows < 0 {
            let starts = self.text.starts_above(from, size.width);
            starts.take(rows.unsigned_abs()).last()
        } else {
            let below = self.text.rows_from(from, size.width);
            let row = below.take(rows.unsigned_abs() + 1).last();
            row.map(|row| row.span.start)
        };
        reached.unwrap_or(from)
    }
}
