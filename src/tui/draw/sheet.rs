//! The panes that show a sheet of text.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthChar;

use super::toned;
use crate::messages::Label;
use crate::platform::Version;
use crate::source::{Place, Span as Bytes};
use crate::tui::browser::Browser;
use crate::tui::filter::Query;
use crate::tui::layout::{GUTTER, Pane, inside};
use crate::tui::sheet::{Row, Sheet};
use crate::tui::theme::{LEAK, Tone};

/// Returns the pane's title.
pub fn draw(browser: &Browser, pane: Pane, area: Rect, frame: &mut Frame<'_>) -> (String, String) {
    let (sheet, room) = (browser.sheet(pane), pane.room(area));
    let query = Query::new(&browser.filter.query);
    let line = |row: Row| {
        let stretches = sheet.stretches(row.span);
        let has_cursor = browser.focus == pane && row.span.start == sheet.cursor;
        let mut spans = vec![toned(if has_cursor { ">" } else { " " }, Tone::Focus)];
        if pane == Pane::Output {
            spans.extend(gutter(
                sheet,
                row,
                stretches.iter().any(|(_, tone)| *tone == Tone::Leak),
            ));
        }
        spans.push(Span::raw(" ".repeat(row.indent)));
        for (span, tone) in stretches {
            let text = sheet.source.slice(span);
            // A log may hold hidden data that no search can recognise, so all of it is masked.
            if pane == Pane::Output && browser.pen.masked {
                spans.push(toned(dotted_out(text), tone));
            } else {
                let (start, end) = query.find(text).unwrap_or_default();
                spans.extend([
                    toned(&text[..start], tone),
                    toned(&text[start..end], Tone::Marked),
                    toned(&text[end..], tone),
                ]);
            }
        }
        Line::from(spans)
    };
    frame.render_widget(
        Paragraph::new(sheet.rows(room).map(line).collect::<Vec<_>>()),
        inside(area),
    );
    if matches!(pane, Pane::Output | Pane::Written)
        && browser.outcome_text().is_none()
        && sheet.source.text().is_empty()
    {
        frame.render_widget(
            toned(
                format!(" {}", browser.pen.lang.label(Label::NoOutput)),
                Tone::Faint,
            ),
            inside(area),
        );
    }
    let edge = |y| Rect::new(area.right().saturating_sub(1), y, 1, 1).intersection(area);
    for (has_more, arrow, y) in [
        (sheet.top > 0, "▲", area.y + 1),
        (sheet.has_more(room), "▼", area.bottom().saturating_sub(2)),
    ] {
        frame.render_widget(
            toned(if has_more { arrow } else { "" }, Tone::Name),
            edge(y),
        );
    }
    title(browser, pane)
}

fn dotted_out(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == ' ' {
                " ".into()
            } else {
                "•".repeat(c.width().unwrap_or(1))
            }
        })
        .collect()
}

fn gutter(sheet: &Sheet, row: Row, has_leak: bool) -> [Span<'static>; 2] {
    let width = usize::from(GUTTER) - 1;
    if has_leak {
        return [
            toned(LEAK, Tone::Alarm),
            Span::raw(" ".repeat(width + 1 - LEAK.len())),
        ];
    }
    let line = row
        .starts_line
        .then(|| {
            sheet
                .source
                .place(Bytes::new(row.span.start, row.span.start + 1))
                .location()
                .line()
        })
        .flatten();
    [
        toned(
            format!(
                "{:>width$}",
                line.map(|line| (line % 100_000).to_string())
                    .unwrap_or_default()
            ),
            Tone::Faint,
        ),
        Span::raw(" "),
    ]
}

fn title(browser: &Browser, pane: Pane) -> (String, String) {
    let (lang, board, item) = (
        browser.pen.lang,
        &browser.board,
        browser.board.selected_item(),
    );
    let place = |place: &Place| {
        let location = place.location();
        location.file.short()
            + &location
                .line()
                .map(|line| format!(":{line}"))
                .unwrap_or_default()
    };
    let (label, detail) = match pane {
        Pane::Package => (
            Label::Package,
            item.and_then(|item| board.case(item))
                .map(|case| place(&case.record)),
        ),
        Pane::Result => (
            Label::Result,
            item.and_then(|item| board.shown_outcome()?.result.as_ref()?.path_of(item.entry?)),
        ),
        Pane::CaseFindings if browser.traceback().is_some() => (Label::Traceback, None),
        Pane::CaseFindings => match item.filter(|_| !browser.pen.masked) {
            Some(item) => return (lang.findings_for(board.id(item)), String::new()),
            None => (Label::Findings, None),
        },
        Pane::Output => (
            Label::Output,
            browser
                .sheet(pane)
                .source
                .file
                .path()
                .map(|_| browser.sheet(pane).source.file.short()),
        ),
        Pane::Written => (Label::Written, None),
        Pane::Practice => (Label::Practice, None),
        Pane::Contest => (
            Label::Contest,
            Some(
                if browser.version == Version::Spec {
                    "P: spec"
                } else {
                    "P: latest"
                }
                .to_owned(),
            ),
        ),
        Pane::Finding | Pane::CaseList | Pane::FindingList => (Label::Details, None),
    };
    (lang.label(label).to_owned(), detail.unwrap_or_default())
}
