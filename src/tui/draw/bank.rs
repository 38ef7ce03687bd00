//! The list of a bank's packages.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::{Block, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::{fitted, list_row, title, toned};
use crate::messages::Label;
use crate::tui::App;
use crate::tui::layout::inside;
use crate::tui::shelf::{Shelf, Shelved};
use crate::tui::theme::{LEAK, Tone};

const COLUMN: usize = 10;

pub fn draw(app: &App, shelf: &Shelf, area: Rect, frame: &mut Frame<'_>) {
    let (lang, list, packages) = (app.pen.lang, app.list_area(), shelf.listed());
    let longest = packages
        .iter()
        .map(|package| package.name().width())
        .max()
        .unwrap_or_default()
        .max(COLUMN);
    let name_width = (longest + 2).min(usize::from(list.width).saturating_sub(4 * COLUMN + 8));
    let rest = usize::from(list.width).saturating_sub(name_width + 7);
    frame.render_widget(Block::bordered(), area);
    let query = if shelf.query.is_empty() {
        String::new()
    } else {
        format!("/{}", shelf.query)
    };
    title(
        &shelf.bank.root.display().to_string(),
        &query,
        true,
        area,
        frame,
    );

    let columns = [
        Label::LeaksColumn,
        Label::ErrorsColumn,
        Label::WarningsColumn,
    ]
    .map(|label| fitted(lang.label(label), COLUMN));
    let heading = format!(
        "       {}{}",
        fitted(lang.label(Label::PackageColumn), name_width),
        columns.concat()
    );
    frame.render_widget(toned(heading, Tone::Strong), inside(area));
    let line = |row: usize| {
        let package = packages[row];
        let has_leak = matches!(package.status, Some(Ok(tally)) if tally.leaks > 0);
        let badge = if has_leak {
            toned(LEAK, Tone::Alarm)
        } else {
            toned("    ", Tone::Plain)
        };
        let mut spans = vec![
            toned(" ", Tone::Plain),
            badge,
            toned(
                format!(" {}", fitted(package.name(), name_width)),
                Tone::Plain,
            ),
        ];
        spans.extend(standing(app, package, rest));
        list_row(spans, row == shelf.cursor.selected, true)
    };
    frame.render_widget(
        Paragraph::new(
            shelf
                .cursor
                .shown(packages.len(), list.height.into())
                .map(line)
                .collect::<Vec<_>>(),
        ),
        list,
    );
}

fn standing(app: &App, package: &Shelved, width: usize) -> Vec<Span<'static>> {
    let lang = app.pen.lang;
    match &package.status {
        None => vec![toned(
            fitted(lang.label(Label::Loading), width),
            Tone::Faint,
        )],
        Some(Err(why)) => vec![toned(fitted(why, width), Tone::Bad)],
        Some(Ok(tally)) => {
            let counts = [
                (tally.leaks, Tone::Bad),
                (tally.other_errors(), Tone::Bad),
                (tally.warnings, Tone::Warning),
            ];
            let counts = counts.map(|(count, tone)| {
                toned(
                    fitted(&count.to_string(), COLUMN),
                    if count == 0 { Tone::Faint } else { tone },
                )
            });
            let note = if tally.results + tally.logs == 0 {
                lang.label(Label::NotRun)
            } else {
                ""
            };
            counts
                .into_iter()
                .chain([toned(
                    fitted(note, width.saturating_sub(3 * COLUMN)),
                    Tone::Faint,
                )])
                .collect()
        }
    }
}
