//! The Runs view: solutions, probes or submissions by cases, and the causes that the selected one shows.

mod grid;

use ratatui::layout::Rect;

pub use grid::{HEADING_ROWS, column_at, draw as draw_grid, shown_columns};

use super::Title;
use super::parts::details::Details;
use super::parts::filter_words;
use crate::audit::Severity;
use crate::idx::Idx;
use crate::messages::{Label, Term};
use crate::outcome::Outcome;
use crate::tui::state::{Browser, Pane, first_fault};
use crate::tui::widgets::layout::{length, stack};
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

pub fn arrange(browser: &Browser) -> Vec<(Pane, Rect)> {
    let body = browser.body;
    if !browser.pagers.contains_key(&Pane::RunCauses) {
        return vec![(Pane::RunGrid, body)];
    }
    let grid_rows = HEADING_ROWS + length(browser.runs.rows.rows().len());
    let [grid, causes] = stack(body, [grid_rows, body.height / 4], 1);
    vec![(Pane::RunGrid, grid), (Pane::RunCauses, causes)]
}

pub fn title(browser: &Browser, pane: Pane) -> Title {
    let lang = browser.preferences.lang;
    let snapshot = &browser.snapshot;
    let outcome = browser.runs.selected();
    if let (Pane::RunCauses, Some(outcome)) = (pane, outcome) {
        return Title::new(lang.findings_for(browser.runs.label(outcome)), "");
    }
    let name = format!("{} {}", lang.label(Label::Runs), snapshot.outcomes.len());
    let case = outcome.and_then(|outcome| selected_case(browser, outcome));
    let filter = filter_words(lang, &browser.filter.general());
    let has_mock = snapshot
        .outcomes
        .iter()
        .any(|own| snapshot.provenance.is_mocked(own));
    let mock = has_mock.then(|| format!("{} {}", grid::MOCKED, lang.term(Term::MockLlm)));
    let detail = Vec::from_iter(case.into_iter().chain(mock).chain([filter])).join("  ");
    Title::new(name, detail.trim())
}

pub fn causes_text(browser: &Browser) -> Option<Pager> {
    let outcome = browser.runs.selected()?;
    let lang = browser.preferences.lang;
    let mut details = Details::new(browser, None);
    let run = browser.snapshot.outcomes[outcome].run.as_ref();
    if let Some(probe) = browser.snapshot.outcomes[outcome].probe() {
        let part = run.and_then(|run| run.trial.part.as_deref());
        let description = lang.describe_sending(probe, part);
        details.writer.remark(&description, Tone::Faint);
        write_reply(&mut details.writer, browser, outcome);
    }
    if let Some(run) =
        run.filter(|run| run.solution.entry.is_some() && run.solution_stopped.is_none())
        && let Some(fault) = first_fault(run)
    {
        details.writer.entry("✗", Tone::Bad);
        details.writer.write(&lang.fault(fault), Tone::Bad);
    }
    if let Some(cap) = run.and_then(|run| run.solution_stopped) {
        let stopped = lang.solution_stopped(browser.runs.label(outcome), cap);
        details.writer.remark(&stopped, Tone::Warning);
    }
    for cause in &browser.snapshot.causes {
        if cause.severity() != Severity::Note && cause.outcomes.binary_search(&outcome).is_ok() {
            details.summary(cause);
        }
    }
    if let Some(python) = browser.probe_as_python(outcome) {
        details.python(python);
    }
    if details.writer.is_empty() {
        let none = lang.label(Label::NoFindings);
        details.writer.remark(none, Tone::Faint);
    }
    Some(details.finish())
}

/// What a probe said to the selected case.
fn write_reply(writer: &mut Writer, browser: &Browser, outcome: Idx<Outcome>) -> Option<()> {
    let column = browser
        .runs
        .columns
        .selected()
        .filter(|_| !browser.preferences.masked)?;
    let reply = browser.snapshot.calls(outcome).reply_to(column.case()?)?;
    writer.label(browser.preferences.lang.label(Label::Replied), Tone::Faint);
    writer.preview(reply);
    Some(())
}

/// Its id and status, which the grid has no room for.
fn selected_case(browser: &Browser, outcome: Idx<Outcome>) -> Option<String> {
    if browser.preferences.masked {
        return None;
    }
    let snapshot = &browser.snapshot;
    let columns = &browser.runs.columns;
    let column = columns.selected()?;
    let entry = &snapshot.outcomes[outcome].entries()[column.entry_in(snapshot, outcome)?];
    let status = entry.status().unwrap_or_default();
    let place = format!("{}/{}", columns.position() + 1, columns.rows().len());
    Some(format!("{} {status} ({place})", entry.id.as_ref()?))
}
