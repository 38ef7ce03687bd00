//! Draws a pane of text.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::tui::state::{Browser, GUTTER, Pane};
use crate::tui::widgets::cells::{dotted_out, gap, toned};
use crate::tui::widgets::layout::inside;
use crate::tui::widgets::pager::{Pager, Row};
use crate::tui::widgets::query::Query;
use crate::tui::widgets::theme::{LEAK, Tone};

struct Painter<'a> {
    pager: &'a Pager,
    query: Query,
    has_focus: bool,
    has_gutter: bool,
    hides_all: bool,
}

pub fn draw(browser: &Browser, pane: Pane, area: Rect, has_focus: bool, frame: &mut Frame<'_>) {
    let Some(pager) = browser.pagers.get(&pane) else {
        return;
    };
    let is_log = pane == Pane::Output && browser.output_text().is_some();
    let painter = Painter {
        pager,
        query: browser.filter.query(),
        has_focus,
        has_gutter: is_log,
        // A log may hold hidden data that no search can recognise.
        hides_all: is_log && browser.preferences.masked,
    };
    let room = browser.room(pane);
    let lines = Vec::from_iter(pager.rows(room).map(|row| painter.line(row)));
    frame.render_widget(Paragraph::new(lines), inside(area));

    let mut arrow = |symbol, y| {
        let edge = Rect::new(area.right().saturating_sub(1), y, 1, 1);
        frame.render_widget(toned(symbol, Tone::Name), edge.intersection(area));
    };
    if pager.has_more_above() {
        arrow("▲", area.y + 1);
    }
    if pager.has_more_below(room) {
        arrow("▼", area.bottom().saturating_sub(2));
    }
}

impl Painter<'_> {
    fn line(&self, row: Row) -> Line<'static> {
        let has_cursor = self.has_focus && row.span.start == self.pager.cursor();
        let mut spans = vec![toned(if has_cursor { ">" } else { " " }, Tone::Focus)];
        if let Some(fold) = self.pager.text.fold_at(row.span.start) {
            spans.extend([self.line_number(row), toned(&fold.label, Tone::Faint)]);
            return Line::from(spans);
        }
        let stretches = self.pager.stretches(row.span);
        if self.has_gutter && stretches.iter().any(|(_, tone)| *tone == Tone::Leak) {
            let padding = gap(usize::from(GUTTER) - LEAK.len());
            spans.extend([toned(LEAK, Tone::Alarm), padding]);
        } else if self.has_gutter {
            spans.push(self.line_number(row));
        }
        spans.push(gap(row.indent));
        for (span, tone) in stretches {
            spans.extend(self.stretch(self.pager.text.source.slice(span), tone));
        }
        spans.extend(row.is_clipped.then(|| toned("…", Tone::Faint)));
        Line::from(spans)
    }

    fn stretch(&self, text: &str, tone: Tone) -> Vec<Span<'static>> {
        if self.hides_all {
            return vec![toned(dotted_out(text), tone)];
        }
        let found = self.query.find(text).unwrap_or_default();
        vec![
            toned(&text[..found.start], tone),
            toned(&text[found.clone()], Tone::Marked),
            toned(&text[found.end..], tone),
        ]
    }

    fn line_number(&self, row: Row) -> Span<'static> {
        let width = usize::from(GUTTER) - 1;
        let place = self.pager.text.source.place(row.span);
        let number = match place.location().line() {
            Some(line) if row.starts_line => line.to_string(),
            _ => String::new(),
        };
        let last_digits = &number[number.len().saturating_sub(width)..];
        toned(format!("{last_digits:>width$} "), Tone::Faint)
    }
}
