//! The Cases view: the list, the package's record beside the result's entry, and the case's findings.

mod list;
mod record;

use ratatui::layout::Rect;

pub use list::draw as draw_list;
pub use record::{package_text, result_text};

use super::Title;
use super::parts::details::Details;
use super::parts::{filter_words, rows_needed, short, verdict};
use crate::messages::Label;
use crate::tally::Tally;
use crate::tui::state::{Browser, Pane};
use crate::tui::widgets::layout::{beside, halves, is_wide, length, stack};
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::Tone;

pub fn arrange(browser: &Browser) -> Vec<(Pane, Rect)> {
    let body = browser.body;
    let list_width = list::width(browser);
    let [_, right] = beside(body, list_width);
    let record_area = if is_wide(body) {
        halves(right)[0]
    } else {
        right
    };
    let package_rows = rows_needed(browser, Pane::Package, record_area);
    let result_rows = rows_needed(browser, Pane::Result, record_area);
    let record_rows = if is_wide(body) {
        package_rows.max(result_rows)
    } else {
        package_rows + result_rows + 1
    };
    let top_rows = record_rows.max(length(browser.cases.list.rows().len()));
    let finding_rows = rows_needed(browser, Pane::CaseFindings, body);

    let [top, findings] = stack(body, [top_rows, finding_rows], 0);
    let [list, right] = beside(top, list_width);
    let [package, result] = if is_wide(body) {
        halves(right)
    } else {
        stack(right, [package_rows, result_rows], 1)
    };
    vec![
        (Pane::CaseList, list),
        (Pane::Package, package),
        (Pane::Result, result),
        (Pane::CaseFindings, findings),
    ]
}

pub fn title(browser: &Browser, pane: Pane) -> Title {
    let lang = browser.preferences.lang;
    let cases = &browser.cases;
    let selected = cases.selected();
    let named =
        |label, detail: Option<String>| Title::new(lang.label(label), detail.unwrap_or_default());
    match (pane, selected) {
        (Pane::CaseList, _) => named(Label::Cases, Some(filter_words(lang, &browser.filter))),
        (Pane::Package, _) => {
            let case = selected.and_then(|joined| cases.case(joined));
            named(
                Label::Package,
                case.map(|case| short(&case.record.location())),
            )
        }
        (Pane::Result, _) => {
            let result = cases.outcome().and_then(|outcome| outcome.result.as_ref());
            let path = selected.and_then(|joined| result?.path_of(joined.entry?.get()));
            named(Label::Result, path)
        }
        _ if browser.breakdown().is_some() => named(Label::NoResult, None),
        (_, Some(joined)) if browser.preferences.masked && !joined.findings.is_empty() => {
            named(Label::Findings, None)
        }
        (_, Some(joined)) if !joined.findings.is_empty() => {
            Title::new(lang.findings_for(cases.id(joined)), "")
        }
        _ => named(Label::Verdict, None),
    }
}

/// Why there is no result, or the selected case's findings, or else how the package stands.
pub fn findings_text(browser: &Browser) -> Pager {
    let mut details = Details::new(browser, Some(1));
    let own = browser.selected_findings();
    if let Some(breakdown) = browser.breakdown() {
        details.findings(&[breakdown]);
    } else if own.is_empty() {
        verdict::write(&mut details.writer, browser);
        let tally = Tally::of(&browser.snapshot);
        if let faults @ 1.. = tally.errors + tally.warnings {
            let remark = browser.preferences.lang.elsewhere(faults);
            details.writer.remark(&remark, Tone::Faint);
        }
    } else {
        details.findings(own);
    }
    details.finish()
}
