//! The top line: what is open, how it stands, and when it was loaded.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::{fitted, toned};
use crate::messages::{Label, Lang};
use crate::tally::Tally;
use crate::tui::App;
use crate::tui::browser::Browser;
use crate::tui::theme::Tone;

const MIN_TITLE: usize = 8;

pub fn draw(app: &App, area: Rect, frame: &mut Frame<'_>) {
    let (lang, width) = (app.pen.lang, usize::from(area.width));
    let (title, mut facts) = match (&app.browser, &app.shelf) {
        (Some(browser), _) => of_package(browser),
        (None, Some(shelf)) => {
            let tally: Tally = shelf
                .packages
                .iter()
                .filter_map(|package| package.status.clone()?.ok())
                .sum();
            let is_known = shelf
                .packages
                .iter()
                .all(|package| matches!(package.status, Some(Ok(_))));
            (
                lang.packages(shelf.packages.len()),
                counts(lang, &tally, is_known),
            )
        }
        (None, None) => ("caselens".to_owned(), Vec::new()),
    };
    facts.extend(
        app.pen
            .masked
            .then(|| toned(lang.label(Label::Masked), Tone::Banner)),
    );
    let width_of = |facts: &[Span<'_>]| facts.iter().map(|fact| fact.width() + 2).sum::<usize>();
    // The longest status that fits, and then as much of the title as does.
    let statuses = statuses(app);
    let room = width.saturating_sub(width_of(&facts) + title.width().min(2 * MIN_TITLE) + 4);
    let status = statuses
        .iter()
        .find(|status| status.width() <= room)
        .or(statuses.last())
        .cloned()
        .unwrap_or_default();
    while facts.len() > 2 && width_of(&facts) + status.width() + MIN_TITLE + 4 > width {
        facts.remove(if app.pen.masked {
            facts.len() - 2
        } else {
            facts.len() - 1
        });
    }
    let title = fitted(
        &title,
        title
            .width()
            .min(width.saturating_sub(width_of(&facts) + status.width() + 4)),
    );
    let spaced = facts.into_iter().flat_map(|fact| [Span::raw("  "), fact]);
    frame.render_widget(
        Line::from_iter(
            [toned(format!(" {title}"), Tone::Strong)]
                .into_iter()
                .chain(spaced),
        ),
        area,
    );
    let tone = if app.progress.is_some() {
        Tone::Warning
    } else {
        Tone::Faint
    };
    frame.render_widget(
        Line::from(toned(format!("{status} "), tone)).right_aligned(),
        area,
    );
}

fn of_package(browser: &Browser) -> (String, Vec<Span<'static>>) {
    let (lang, snapshot) = (browser.pen.lang, &browser.snapshot);
    let title = snapshot
        .package
        .as_ref()
        .and_then(|package| package.manifest.title.clone())
        .or_else(|| snapshot.name.clone());
    let outcome = browser.shown_outcome();
    let score = outcome.map(|outcome| {
        let score = outcome.points().map_or_else(
            || lang.label(Label::NoScore).to_owned(),
            |points| format!("{} {points:.2}", lang.label(Label::Score)),
        );
        let name = outcome
            .name
            .as_deref()
            .map(|name| fitted(name, name.width().min(26)) + " ");
        toned(name.unwrap_or_default() + &score, Tone::Plain)
    });
    let facts = score
        .into_iter()
        .chain(counts(
            lang,
            &browser.tally,
            outcome.is_some_and(|outcome| outcome.result.is_some()),
        ))
        .collect();
    (
        title
            .or_else(|| outcome.map(|outcome| outcome.file.short()))
            .unwrap_or_default(),
        facts,
    )
}

/// "No leaks" is said only where all was read.
fn counts(lang: Lang, tally: &Tally, is_known: bool) -> Vec<Span<'static>> {
    let leaks =
        (tally.leaks > 0).then(|| toned(format!(" {} ", lang.leaks(tally.leaks)), Tone::Alarm));
    let errors =
        (tally.other_errors() > 0).then(|| toned(lang.errors(tally.other_errors()), Tone::Bad));
    let warnings =
        (tally.warnings > 0).then(|| toned(lang.warnings(tally.warnings), Tone::Warning));
    [
        leaks.or_else(|| is_known.then(|| toned(lang.label(Label::NoLeaks), Tone::Good))),
        errors,
        warnings,
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Ways to say the same, longest first.
fn statuses(app: &App) -> Vec<String> {
    let (lang, time) = (app.pen.lang, &app.loaded_at);
    let watching = lang.label(Label::Watching);
    let runs_code = app
        .request
        .as_ref()
        .is_some_and(|request| request.results.runs_code());
    match (app.progress, &app.browser, &app.shelf) {
        (Some((_, 0)), ..) => vec![
            lang.label(if runs_code {
                Label::Running
            } else {
                Label::Loading
            })
            .to_owned(),
        ],
        (Some((done, total)), ..) => vec![lang.running(done, total)],
        (
            None,
            Some(Browser {
                changes: Some(changes),
                ..
            }),
            _,
        ) => {
            let changes = lang.changes(changes.new, changes.fixed);
            vec![
                format!("{} {time} · {changes}", lang.label(Label::Reloaded)),
                format!("{time} · {changes}"),
            ]
        }
        (None, Some(browser), _) => {
            let file = browser
                .shown_outcome()
                .filter(|outcome| outcome.file.path().is_some())
                .map(|outcome| outcome.file.short() + " ");
            vec![
                format!("{watching} · {}{time}", file.unwrap_or_default()),
                format!("{watching} · {time}"),
                time.clone(),
            ]
        }
        (None, None, shelf) => {
            let packages = shelf.iter().flat_map(|shelf| &shelf.packages);
            let (done, total) = (
                packages
                    .clone()
                    .filter(|package| package.is_current)
                    .count(),
                packages.count(),
            );
            vec![if done < total {
                lang.running(done, total)
            } else {
                watching.to_owned()
            }]
        }
    }
}
