//! The help and the list of solutions, over the panes.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Paragraph};

use super::{fitted, list_row, title, toned};
use crate::audit::Severity;
use crate::messages::Label;
use crate::tally::Tally;
use crate::tui::App;
use crate::tui::app::Overlay;
use crate::tui::browser::Browser;
use crate::tui::cursor::Cursor;
use crate::tui::keys::{BINDINGS, Binding};
use crate::tui::layout::{inside, solutions_height};
use crate::tui::theme::Tone;

pub fn draw(app: &App, frame: &mut Frame<'_>) {
    let (label, lines) = match (&app.overlay, &app.browser) {
        (Some(Overlay::Help), _) => (Label::Keys, help(app)),
        (Some(Overlay::Solutions(cursor)), Some(browser)) => {
            (Label::Solutions, solutions(browser, *cursor))
        }
        _ => return,
    };
    let width = lines
        .iter()
        .map(Line::width)
        .max()
        .unwrap_or_default()
        .max(20) as u16;
    let area = app.area.centered(
        Constraint::Length(width + 2),
        Constraint::Length(lines.len() as u16 + 2),
    );
    // One column more, for a wide character that would reach under the border.
    frame.render_widget(
        Clear,
        Rect {
            x: area.x.saturating_sub(1),
            width: area.width + 1,
            ..area
        }
        .intersection(app.area),
    );
    frame.render_widget(Block::bordered(), area);
    frame.render_widget(Paragraph::new(lines), inside(area));
    title(app.pen.lang.label(label), "", true, area, frame);
}

fn help(app: &App) -> Vec<Line<'static>> {
    let entry = |binding: &Binding, keys: usize, width: usize| {
        [
            toned(format!(" {}", fitted(binding.shown, keys)), Tone::Focus),
            toned(
                fitted(app.pen.lang.label(binding.label), width),
                Tone::Plain,
            ),
        ]
    };
    let (left, right) = BINDINGS.split_at(BINDINGS.len().div_ceil(2));
    let line = |row: usize| {
        Line::from_iter(
            entry(&left[row], 11, 33).into_iter().chain(
                right
                    .get(row)
                    .into_iter()
                    .flat_map(|binding| entry(binding, 4, 28)),
            ),
        )
    };
    (0..left.len()).map(line).collect()
}

fn solutions(browser: &Browser, cursor: Cursor) -> Vec<Line<'static>> {
    let (lang, snapshot) = (browser.pen.lang, &browser.snapshot);
    let line = |index: usize| {
        let outcome = &snapshot.outcomes[index];
        let findings = snapshot.findings.iter().filter(|finding| {
            finding.outcome == Some(crate::idx::Idx::new(index))
                && finding.severity() == Severity::Error
        });
        let tally = Tally::of_findings(findings);
        let (standing, tone) = match (tally.leaks, tally.errors) {
            (0, 0) => (String::new(), Tone::Plain),
            (0, errors) => (lang.errors(errors), Tone::Bad),
            (leaks, _) => (lang.leaks(leaks), Tone::Leak),
        };
        let name = fitted(
            &outcome.name.clone().unwrap_or_else(|| outcome.file.short()),
            30,
        );
        let score = outcome
            .points()
            .map_or_else(|| "–".to_owned(), |points| format!("{points:.2}"));
        let padding = fitted("", 13_usize.saturating_sub(Line::raw(&standing).width()));
        list_row(
            vec![
                toned(format!(" {name}{score:>7}  "), Tone::Plain),
                toned(standing, tone),
                toned(padding, Tone::Plain),
            ],
            index == cursor.selected,
            true,
        )
    };
    cursor
        .shown(
            snapshot.outcomes.len(),
            solutions_height(browser.area, snapshot.outcomes.len()),
        )
        .map(line)
        .collect()
}
