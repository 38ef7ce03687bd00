//! Breaks a text into rows. Only the rows that are asked for are ever wrapped, so a log of any size
//! costs the same to draw.

use std::sync::Arc;

use crate::source::{Source, Span};
use crate::tui::widgets::cells::{first_row, fitting};

/// A longer line is cut at multiples of this, which bounds the work of finding where a row starts.
const BLOCK: usize = 4096;

/// A text, and how it is laid out.
pub struct Text {
    pub source: Arc<Source>,
    /// In order.
    pub breaks: Vec<Break>,
    /// In order, and apart.
    pub folds: Vec<Fold>,
}

/// A place where a row starts, whether or not a line does.
#[derive(Clone, Copy, Default)]
pub struct Break {
    pub at: usize,
    pub indent: usize,
    /// The indent of wrapped rows, from here to the next break.
    pub hang: usize,
    /// The line that starts here gets one row, and what doesn't fit is left out.
    pub is_clipped: bool,
}

/// Whole lines that one row stands for.
pub struct Fold {
    pub span: Span,
    pub label: String,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub span: Span,
    pub indent: usize,
    pub starts_line: bool,
    pub is_clipped: bool,
    /// Where the next row starts.
    pub next: usize,
}

impl Text {
    pub fn fold_at(&self, offset: usize) -> Option<&Fold> {
        let passed = self.folds.partition_point(|fold| fold.span.end <= offset);
        let fold = self.folds.get(passed)?;
        (fold.span.start <= offset).then_some(fold)
    }

    pub fn rows_from(&self, start: usize, width: u16) -> impl Iterator<Item = Row> {
        let end = self.source.text().len();
        let at = move |start: usize| (start < end).then(|| self.row(start, width));
        std::iter::successors(at(start), move |row| at(row.next))
    }

    /// Where the rows above this one start, nearest first. Each line is wrapped once.
    pub fn starts_above(&self, row: usize, width: u16) -> impl Iterator<Item = usize> {
        let line_above = move |end: usize| {
            let rows = self.rows_from(self.wrap_start(end.checked_sub(1)?), width);
            let starts = rows.map(|row| row.span.start);
            Some(Vec::from_iter(starts.take_while(|start| *start < end)))
        };
        let lines = std::iter::successors(line_above(row), move |line| line_above(*line.first()?));
        lines.flat_map(|line| line.into_iter().rev())
    }

    /// The start of the row that holds this offset.
    pub fn row_start(&self, offset: usize, width: u16) -> usize {
        let offset = offset.min(self.source.text().len().saturating_sub(1));
        let start = self.wrap_start(offset);
        self.rows_from(start, width)
            .find(|row| row.next > offset)
            .map_or(start, |row| row.span.start)
    }

    pub fn row(&self, start: usize, width: u16) -> Row {
        if let Some(fold) = self.fold_at(start) {
            return Row {
                span: fold.span,
                indent: 0,
                starts_line: true,
                is_clipped: false,
                next: fold.span.end,
            };
        }
        let text = self.source.text();
        let start = text.floor_char_boundary(start);
        let starts_line = start == 0 || text.as_bytes()[start - 1] == b'\n';
        let passed = self.breaks.partition_point(|stop| stop.at <= start);
        let indent = match self.breaks[..passed].last() {
            Some(stop) if stop.at == start => stop.indent,
            Some(stop) if !starts_line => stop.hang,
            _ => 0,
        };
        let indent = indent.min(usize::from(width) / 2);
        let next_break = self.breaks.get(passed).map_or(usize::MAX, |stop| stop.at);
        let limit = self.block_end(start).min(next_break);
        let room = usize::from(width).saturating_sub(indent).max(2);
        let rest = self.source.slice(Span::new(start, limit));
        let (mut shown, mut taken) = first_row(rest, room);
        let may_clip = |stop: &Break| stop.at == start && stop.is_clipped;
        let is_clipped = self.breaks[..passed].last().is_some_and(may_clip) && taken < rest.len();
        if is_clipped {
            // One cell is kept for the ellipsis.
            (shown, taken) = (fitting(rest, room - 1), rest.len());
        }
        Row {
            span: Span::new(start, start + shown),
            indent,
            starts_line,
            is_clipped,
            next: start + taken.max(1),
        }
    }

    /// A place at or before this offset where a row starts whatever the width.
    fn wrap_start(&self, offset: usize) -> usize {
        if let Some(fold) = self.fold_at(offset) {
            return fold.span.start;
        }
        let block = offset / BLOCK * BLOCK;
        self.last_start(Span::new(block.saturating_sub(BLOCK), offset))
            .unwrap_or_else(|| self.source.text().floor_char_boundary(block))
    }

    /// How far a row from here may reach: a block's end cuts it if nothing starts in that block.
    fn block_end(&self, start: usize) -> usize {
        let text = self.source.text();
        // A character's bytes may straddle the start of a block.
        let end = ((start + 3) / BLOCK + 1) * BLOCK;
        let is_cut = end <= text.len() && self.last_start(Span::new(end - BLOCK, end)).is_none();
        text.floor_char_boundary(if is_cut { end } else { end + BLOCK })
    }

    /// The last line or break that starts after the start of this span, and no later than its end.
    fn last_start(&self, span: Span) -> Option<usize> {
        let bytes = self.source.text().as_bytes().get(span.range())?;
        let line = memchr::memrchr(b'\n', bytes).map(|feed| span.start + feed + 1);
        let passed = self.breaks.partition_point(|stop| stop.at <= span.end);
        let stop = self.breaks[..passed].last().map(|stop| stop.at);
        line.max(stop.filter(|at| *at > span.start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(text: &str) -> Text {
        Text {
            source: Source::unnamed(text),
            breaks: Vec::new(),
            folds: Vec::new(),
        }
    }

    fn rows(text: &Text) -> Vec<&str> {
        let rows = text.rows_from(0, 7);
        rows.map(|row| text.source.slice(row.span)).collect()
    }

    #[test]
    fn rows_are_measured_in_cells() {
        let text = plain("汉字汉字😀\r\n\nend");
        assert_eq!(rows(&text), ["汉字汉", "字😀", "", "end"]);
    }

    #[test]
    fn a_clipped_line_has_one_row() {
        let mut text = plain("一二三四五六\nend");
        text.breaks = [(0, true), (19, false)]
            .map(|(at, is_clipped)| Break {
                at,
                is_clipped,
                ..Break::default()
            })
            .into();
        assert_eq!(rows(&text), ["一二三", "end"]);
    }

    #[test]
    fn no_row_starts_with_a_full_stop_or_comma() {
        assert_eq!(rows(&plain("一二三，四五。")), ["一二", "三，四", "五。"]);
    }

    #[test]
    fn going_up_retraces_going_down_through_long_lines_breaks_and_folds() {
        let mut text = plain(&format!("top\na\nb\n{}\nend", "a汉 ".repeat(5000)));
        text.folds.push(Fold {
            span: Span::new(4, 8),
            label: String::new(),
        });
        text.breaks.push(Break {
            at: 8 + 5 * 1001,
            indent: 1,
            hang: 2,
            is_clipped: false,
        });
        let rows = text.rows_from(0, 7);
        let mut starts: Vec<_> = rows.map(|row| row.span.start).collect();
        let last = starts.pop().unwrap();
        assert_eq!(starts[..3], [0, 4, 8]);
        assert!(text.starts_above(last, 7).eq(starts.into_iter().rev()));
    }
}
