//! The Findings view: a row a cause, the selected one in full beside its code, and the verdict.

mod list;

use ratatui::layout::Rect;

pub use list::{cause_at, draw as draw_list, first_cause};

use super::Title;
use super::parts::code::Listing;
use super::parts::details::Details;
use super::parts::{filter_words, rows_needed, short, verdict};
use crate::messages::Label;
use crate::tui::state::{Browser, Pane};
use crate::tui::widgets::layout::{halves, is_wide, stack};
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::writer::Writer;

/// How many lines of code show on each side of a cause's own, below its message and beside it.
const CONTEXT_BELOW: usize = 1;
const CONTEXT_BESIDE: usize = 4;

pub fn arrange(browser: &Browser) -> Vec<(Pane, Rect)> {
    let body = browser.body;
    let list_rows = list::height(browser);
    let verdict_rows = rows_needed(browser, Pane::Verdict, body);
    if list_rows == 0 {
        let [list, verdict] = stack(body, [1, verdict_rows], 1);
        return vec![(Pane::CauseList, list), (Pane::Verdict, verdict)];
    }
    // The cause gets all that is left, so that no border moves with the selection.
    let needs = [
        list_rows,
        body.height * 2 / 5,
        verdict_rows.min(body.height / 4),
    ];
    let [list, middle, verdict] = stack(body, needs, 1);
    let mut panes = vec![(Pane::CauseList, list)];
    if browser.pagers.contains_key(&Pane::CauseSource) {
        panes.extend(
            [Pane::Cause, Pane::CauseSource]
                .into_iter()
                .zip(halves(middle)),
        );
    } else {
        panes.push((Pane::Cause, middle));
    }
    panes.push((Pane::Verdict, verdict));
    panes
}

pub fn title(browser: &Browser, pane: Pane) -> Title {
    let lang = browser.preferences.lang;

    match (pane, browser.selected_cause()) {
        (Pane::Cause, Some(cause)) => Title::new(lang.label(Label::Cause), cause.rule.id()),
        (Pane::CauseSource, Some(cause)) => {
            let location = browser.snapshot.location_of(browser.lead(cause));
            Title::new(lang.label(Label::Source), short(&location))
        }
        (Pane::Verdict, _) => Title::new(lang.label(Label::Verdict), ""),
        _ => Title::new(
            format!(
                "{} {}",
                lang.label(Label::Findings),
                browser.causes.rows().len()
            ),
            filter_words(lang, &browser.filter.general()),
        ),
    }
}

pub fn cause_text(browser: &Browser) -> Pager {
    let Some(cause) = browser.selected_cause() else {
        return Writer::default().finish();
    };
    let has_line = browser.line_of(browser.lead(cause)).is_some();
    let is_beside = has_line && is_wide(browser.body);
    let mut details = Details::new(browser, (!is_beside).then_some(CONTEXT_BELOW));
    details.cause(cause);
    details.finish()
}

pub fn source_text(browser: &Browser) -> Option<Pager> {
    if !is_wide(browser.body) {
        return None;
    }
    let line = browser.line_of(browser.lead(browser.selected_cause()?))?;
    let mut writer = Writer::default();
    Listing::write_excerpt(&mut writer, browser, line, CONTEXT_BESIDE, 0);
    Some(writer.finish())
}

pub fn verdict_text(browser: &Browser) -> Pager {
    let mut writer = Writer::default();
    verdict::write(&mut writer, browser);
    writer.finish()
}
