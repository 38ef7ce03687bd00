//! Text that wraps and scrolls. Positions are byte offsets and only the rows on screen are ever
//! wrapped, so a log of any size costs the same to draw.

mod contestant;
mod diff;
mod fields;
mod findings;
mod output;
mod writer;

use std::sync::Arc;

use ratatui::layout::Size;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub use contestant::contestant;
pub use fields::{of_entry, of_record};
pub use findings::{describe, of_findings, of_trouble};
pub use output::of_source;
pub use writer::{MASK, Pen};

use super::keys::Motion;
use super::theme::Tone;
use crate::source::printable::printable;
use crate::source::{Place, Source, Span};

/// A longer line is cut at multiples of this, which bounds the work of finding where a row starts.
const BLOCK: usize = 4096;

pub struct Sheet {
    pub source: Arc<Source>,
    /// In order, and apart.
    tones: Vec<(Span, Tone)>,
    /// The values on the sheet, by where each starts, for copying.
    values: Vec<(usize, Place)>,
    /// How far rows after a line's first are indented.
    hang: usize,
    pub top: usize,
    pub cursor: usize,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub span: Span,
    pub indent: usize,
    pub starts_line: bool,
    next: usize,
}

impl Default for Sheet {
    fn default() -> Self {
        Self::new(Source::unnamed(""), Vec::new())
    }
}

impl Sheet {
    fn new(source: Arc<Source>, tones: Vec<(Span, Tone)>) -> Self {
        Self {
            source,
            tones,
            values: Vec::new(),
            hang: 0,
            top: 0,
            cursor: 0,
        }
    }

    /// The rows on screen.
    pub fn rows(&self, size: Size) -> impl Iterator<Item = Row> {
        self.rows_from(self.top, size).take(size.height.into())
    }

    pub fn has_more(&self, size: Size) -> bool {
        self.rows_from(self.top, size)
            .nth(size.height.into())
            .is_some()
    }

    /// A row in stretches of one tone.
    pub fn stretches(&self, row: Span) -> Vec<(Span, Tone)> {
        let (mut stretches, mut at) = (Vec::new(), row.start);
        let later = &self.tones[self
            .tones
            .partition_point(|(span, _)| span.end <= row.start)..];
        for (span, tone) in later.iter().take_while(|(span, _)| span.start < row.end) {
            let span = Span::new(span.start.max(at), span.end.min(row.end));
            stretches.extend([(Span::new(at, span.start), Tone::Plain), (span, *tone)]);
            at = span.end;
        }
        stretches.push((Span::new(at, row.end), Tone::Plain));
        stretches.retain(|(span, _)| !span.is_empty());
        stretches
    }

    pub fn value_at_cursor(&self) -> Option<&Place> {
        self.values
            .iter()
            .rfind(|(start, _)| *start <= self.cursor)
            .map(|(_, value)| value)
    }

    pub fn cursor_row(&self, size: Size) -> Span {
        self.row(self.row_start(self.cursor, size), size).span
    }

    pub fn go(&mut self, motion: Motion, size: Size) {
        match motion {
            Motion::Rows(rows) => self.cursor = self.stepped(self.cursor, rows, size),
            Motion::Pages(pages) => self.scroll(pages * (size.height as isize - 1).max(1), size),
            Motion::Start => self.cursor = 0,
            Motion::End => self.cursor = usize::MAX,
        }
    }

    /// Moves the text, and the cursor along with it.
    pub fn scroll(&mut self, rows: isize, size: Size) {
        (self.top, self.cursor) = (
            self.stepped(self.top, rows, size),
            self.stepped(self.cursor, rows, size),
        );
    }

    /// Puts the cursor at an offset, with a row above it if that takes scrolling.
    pub fn reveal(&mut self, offset: usize, size: Size) {
        self.cursor = offset;
        if !self
            .rows(size)
            .any(|row| (row.span.start..row.next).contains(&offset))
        {
            self.top = self.stepped(offset, -(size.height as isize / 3), size);
        }
    }

    pub fn reveal_leak(&mut self, size: Size) {
        if let Some((leak, _)) = self
            .tones
            .iter()
            .find(|(_, tone)| matches!(tone, Tone::Leak | Tone::Alarm))
        {
            self.reveal(leak.start, size);
        }
    }

    /// Scrolls to keep the cursor on screen and the screen full.
    pub fn fit(&mut self, size: Size) {
        let above = 1 - size.height.max(1) as isize;
        self.cursor = self.row_start(self.cursor, size);
        let (lowest, highest) = (
            self.stepped(self.cursor, above, size),
            self.stepped(usize::MAX, above, size),
        );
        self.top = self
            .row_start(self.top, size)
            .min(self.cursor)
            .min(highest)
            .max(lowest);
    }

    /// Takes the place of an older version of itself.
    pub fn replace(&mut self, newer: Self) {
        *self = Self {
            top: self.top,
            cursor: self.cursor,
            ..newer
        };
    }

    fn stepped(&self, from: usize, rows: isize, size: Size) -> usize {
        let from = self.row_start(from, size);
        match usize::try_from(rows) {
            Ok(down) => self
                .rows_from(from, size)
                .take(down + 1)
                .last()
                .map_or(from, |row| row.span.start),
            Err(_) => self
                .starts_above(from, size)
                .take(rows.unsigned_abs())
                .last()
                .unwrap_or(from),
        }
    }

    /// Where the rows above this one start, nearest first. Each line is wrapped once.
    fn starts_above(&self, row: usize, size: Size) -> impl Iterator<Item = usize> {
        let line_above = move |end: usize| {
            let starts = self
                .rows_from(self.wrap_start(end.checked_sub(1)?), size)
                .map(|row| row.span.start);
            Some(starts.take_while(|start| *start < end).collect::<Vec<_>>())
        };
        let lines = std::iter::successors(line_above(row), move |line| line_above(*line.first()?));
        lines.flat_map(|line| line.into_iter().rev())
    }

    fn rows_from(&self, start: usize, size: Size) -> impl Iterator<Item = Row> {
        let at =
            move |start: usize| (start < self.source.text().len()).then(|| self.row(start, size));
        std::iter::successors(at(start), move |row| at(row.next))
    }

    fn row_start(&self, offset: usize, size: Size) -> usize {
        let offset = offset.min(self.source.text().len().saturating_sub(1));
        let start = self.wrap_start(offset);
        self.rows_from(start, size)
            .find(|row| row.next > offset)
            .map_or(start, |row| row.span.start)
    }

    /// The start of the line that holds this offset or, in a long line, of its block.
    fn wrap_start(&self, offset: usize) -> usize {
        let text = self.source.text();
        let block = offset / BLOCK * BLOCK;
        let reach = block.saturating_sub(BLOCK);
        match memchr::memrchr(b'\n', &text.as_bytes()[reach..offset]) {
            Some(feed) => reach + feed + 1,
            None => text.floor_char_boundary(block),
        }
    }

    fn row(&self, start: usize, size: Size) -> Row {
        let text = self.source.text();
        let start = text.floor_char_boundary(start);
        let starts_line = start == 0 || text.as_bytes()[start - 1] == b'\n';
        let indent = if starts_line {
            0
        } else {
            self.hang.min(usize::from(size.width) / 2)
        };
        let room = usize::from(size.width).saturating_sub(indent).max(2);
        // A character's bytes may straddle the start of a block.
        let block = ((start + 3) / BLOCK + 1) * BLOCK;
        let is_cut = text
            .as_bytes()
            .get(block - BLOCK..block)
            .is_some_and(|bytes| memchr::memchr(b'\n', bytes).is_none());
        let limit = text.floor_char_boundary(if is_cut { block } else { block + BLOCK });
        let (mut used, mut after_space) = (0, None);
        for (at, grapheme) in text[start..limit]
            .grapheme_indices(true)
            .map(|(at, grapheme)| (start + at, grapheme))
        {
            if grapheme.ends_with('\n') {
                return Row {
                    span: Span::new(start, at),
                    indent,
                    starts_line,
                    next: at + grapheme.len(),
                };
            }
            used += printable(grapheme).width();
            // A space may hang past the edge, so that no row starts with one.
            if used > room + usize::from(grapheme == " ") && at > start {
                let end = after_space.unwrap_or(at);
                return Row {
                    span: Span::new(start, end),
                    indent,
                    starts_line,
                    next: end,
                };
            }
            if grapheme == " " && used * 3 > room && used > self.hang.saturating_sub(indent) {
                after_space = Some(at + 1);
            }
        }
        Row {
            span: Span::new(start, limit),
            indent,
            starts_line,
            next: limit.max(start + 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size::new(7, 3);

    fn shown(sheet: &Sheet) -> Vec<&str> {
        sheet
            .rows(SIZE)
            .map(|row| sheet.source.slice(row.span))
            .collect()
    }

    #[test]
    fn rows_are_measured_in_cells() {
        let sheet = Sheet::new(Source::unnamed("汉字汉字😀\r\n\nend"), Vec::new());
        assert_eq!(shown(&sheet), ["汉字汉", "字😀", ""]);
    }

    #[test]
    fn scrolling_up_retraces_scrolling_down_through_a_long_line() {
        let mut sheet = Sheet::new(
            Source::unnamed(format!("top\n{}\nend", "a汉 ".repeat(3000))),
            Vec::new(),
        );
        let down: Vec<_> = sheet.rows_from(0, SIZE).map(|row| row.span.start).collect();
        for pair in down
            .windows(2)
            .step_by(7)
            .chain(down.windows(2).filter(|pair| pair[1] % BLOCK < 16))
        {
            assert_eq!(sheet.stepped(pair[1], -1, SIZE), pair[0]);
        }
        assert!(
            sheet
                .starts_above(down[down.len() - 1], SIZE)
                .eq(down.iter().copied().rev().skip(1))
        );
        sheet.go(Motion::End, SIZE);
        sheet.fit(SIZE);
        assert_eq!(shown(&sheet).last(), Some(&"end"));
    }
}
