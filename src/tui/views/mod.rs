//! Draws the state, one file a view. A view writes the text of its panes, says how much room each
//! needs, and draws its lists.

mod bank;
mod cases;
mod contestant;
mod findings;
mod output;
mod parts;
mod runs;
mod source;
mod window;

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Paragraph, Wrap};

pub use bank::{HEADING_ROWS as BANK_HEADING_ROWS, areas as bank_areas};
pub use cases::texts as case_texts;
pub use findings::{cause_at, first_cause};
pub use runs::{HEADING_ROWS as RUN_HEADING_ROWS, column_at, shown_columns};
pub use window::{body, hint_at};

use super::state::{App, Browser, Pane, View};
use super::widgets::cells::toned;
use super::widgets::layout::inside;
use super::widgets::pager::Pager;
use super::widgets::theme::Tone;
use crate::error::Failure;
use crate::messages::Label;
use window::Title;

pub fn draw(app: &App, frame: &mut Frame<'_>) {
    if frame.area().intersection(app.area) != app.area {
        // The terminal has shrunk, and the event that says so is on its way.
        return;
    }
    let body = body(app);
    let bank = app.shown_bank();
    // All borders first: one that is drawn later would cross out a title.
    let panes = app.browser.iter().flat_map(|browser| &browser.panes);
    match bank {
        Some(bank) => window::borders(bank::areas(app, bank), frame),
        None => window::borders([body], frame),
    }
    window::borders(panes.map(|(_, area)| *area), frame);
    if let Some(bank) = bank {
        bank::draw(app, bank, frame);
    }
    match (&app.browser, bank) {
        (Some(browser), _) => draw_panes(browser, bank.is_none_or(|bank| !bank.has_focus), frame),
        (None, Some(_)) => {}
        (None, None) => draw_remark(&why_nothing(app), inside(body), frame),
    }
    window::draw(app, frame);
}

/// The text of a pane that is no list, and none of the [`case_texts`].
pub fn text(browser: &Browser, pane: Pane) -> Option<Pager> {
    Some(match pane {
        Pane::CaseList | Pane::CauseList | Pane::RunGrid => return None,
        Pane::Package | Pane::Result | Pane::Difference | Pane::Calls => return None,
        Pane::CaseFindings => cases::findings_text(browser)?,
        Pane::Cause => findings::cause_text(browser),
        Pane::CauseSource => findings::source_text(browser)?,
        Pane::Verdict => findings::verdict_text(browser),
        Pane::Output => output::text(browser),
        Pane::Practice => contestant::practice_text(browser),
        Pane::Contest => contestant::contest_text(browser),
        Pane::Source => source::code_text(browser),
        Pane::LineCauses => source::causes_text(browser)?,
        Pane::RunCauses => runs::causes_text(browser)?,
    })
}

/// Where the view's panes go, given their texts.
pub fn arrange(browser: &Browser) -> Vec<(Pane, Rect)> {
    match browser.view {
        View::Cases => cases::arrange(browser),
        View::Findings => findings::arrange(browser),
        View::Output => vec![(Pane::Output, browser.body)],
        View::Contestant => contestant::arrange(browser),
        View::Source => source::arrange(browser),
        View::Runs => runs::arrange(browser),
    }
}

fn title(browser: &Browser, pane: Pane) -> Title {
    match browser.view {
        View::Cases => cases::title(browser, pane),
        View::Findings => findings::title(browser, pane),
        View::Output => output::title(browser),
        View::Contestant => contestant::title(browser, pane),
        View::Source => source::title(browser, pane),
        View::Runs => runs::title(browser, pane),
    }
}

fn draw_panes(browser: &Browser, is_active: bool, frame: &mut Frame<'_>) {
    for &(pane, area) in browser.panes.iter().filter(|(_, area)| !area.is_empty()) {
        let has_focus = is_active && pane == browser.focus;
        match pane {
            Pane::CaseList => cases::draw_list(browser, inside(area), has_focus, frame),
            Pane::CauseList => findings::draw_list(browser, inside(area), has_focus, frame),
            Pane::RunGrid => runs::draw_grid(browser, inside(area), has_focus, frame),
            _ => parts::text::draw(browser, pane, area, has_focus, frame),
        }
        let path = browser.path_at_cursor().filter(|_| has_focus);
        title(browser, pane).at(path).draw(area, has_focus, frame);
    }
}

fn why_nothing(app: &App) -> String {
    let lang = app.preferences.lang;
    match &app.waiting {
        Some(error) if matches!(error.failure, Failure::EmptyFolder) => {
            lang.label(Label::WaitingForFiles).to_owned()
        }
        Some(error) => app.preferences.explain(error),
        None => lang.label(Label::Loading).to_owned(),
    }
}

/// Says why a pane has nothing else in it.
fn draw_remark(remark: &str, area: Rect, frame: &mut Frame<'_>) {
    let text = Paragraph::new(toned(remark, Tone::Faint)).wrap(Wrap::default());
    frame.render_widget(text, area.inner(Margin::new(1, 0)));
}
