//! The Cases view: the list, the package's record beside the result's entry, and below them the
//! difference, the calls and the case's findings.

mod calls;
mod difference;
mod list;
mod record;

use std::time::Instant;

use ratatui::layout::Rect;

pub use list::draw as draw_list;

use super::Title;
use super::parts::details::Details;
use super::parts::{filter_words, rows_needed, short, verdict};
use crate::audit::{Finding, Rule, Severity};
use crate::idx::Idx;
use crate::messages::Label;
use crate::tally::Tally;
use crate::tui::state::{Browser, CaseJob, Pane};
use crate::tui::widgets::layout::{Need, beside, halves, is_wide, length, stack_by_need};
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::Tone;

/// The panes below the record, each with the rows that it gets before the others share the rest:
/// enough for the summary and the first change, a call and its fault, and a finding and its help.
const LOWER: [(Pane, u16); 3] = [
    (Pane::Difference, 6),
    (Pane::Calls, 5),
    (Pane::CaseFindings, 4),
];
/// The same for the record and for the entry, which together give the list its height.
const RECORD_ROWS: u16 = 2;

/// The panes that show the case itself, which may be of any size.
pub fn texts(job: &CaseJob, deadline: Instant) -> Vec<(Pane, Pager)> {
    let texts = [
        (Pane::Package, Some(record::package_text(job))),
        (Pane::Result, Some(record::result_text(job, deadline))),
        (Pane::Difference, difference::text(job, deadline)),
        (Pane::Calls, calls::text(job)),
    ];
    let present = texts
        .into_iter()
        .filter_map(|(pane, text)| Some((pane, text?)));
    present.collect()
}

/// On a wide screen the list has the whole height. On a narrow one, the lower panes have the whole width.
pub fn arrange(browser: &Browser) -> Vec<(Pane, Rect)> {
    let body = browser.body;
    let list_width = list::width(browser);
    let [list, right] = beside(body, list_width);
    let (stacked, record) = match is_wide(body) {
        true => (right, halves(right)[0]),
        false => (body, right),
    };
    let need = |pane, area, least| Need {
        least,
        rows: rows_needed(browser, pane, area),
    };
    let [package, mut result] =
        [Pane::Package, Pane::Result].map(|pane| need(pane, record, RECORD_ROWS));
    let mut needs = if is_wide(body) {
        result.rows = result.rows.max(package.rows);
        vec![result]
    } else {
        let list_rows = length(browser.cases.list.rows().len());
        result.rows = result.rows.max(list_rows.saturating_sub(package.rows + 1));
        vec![package, result]
    };
    let upper = needs.len();
    let lower = LOWER
        .iter()
        .filter(|(pane, _)| browser.pagers.contains_key(pane));
    needs.extend(
        lower
            .clone()
            .map(|(pane, least)| need(*pane, stacked, *least)),
    );

    // Spare rows go to what the case is read for, which keeps that beside the record.
    let roomy = upper - 1 + lower.clone().filter(|(pane, _)| pane.shows_case()).count();
    let areas = stack_by_need(stacked, &needs, roomy);
    let top = if is_wide(body) {
        let [package, result] = halves(areas[0]);
        [list, package, result]
    } else {
        let [package, result] = [areas[0], areas[1]].map(|area| beside(area, list_width)[1]);
        [
            beside(areas[0].union(areas[1]), list_width)[0],
            package,
            result,
        ]
    };
    let panes = [Pane::CaseList, Pane::Package, Pane::Result].into_iter();
    let areas = top.into_iter().chain(areas.into_iter().skip(upper));
    panes
        .chain(lower.map(|(pane, _)| *pane))
        .zip(areas)
        .collect()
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
            let record = selected.and_then(|case| case.record());
            named(
                Label::Package,
                record.map(|case| short(&case.record.location())),
            )
        }
        (Pane::Result, _) => named(Label::Result, result_detail(browser)),
        (Pane::Difference, _) => named(Label::Difference, Some(lang.label(Label::Sides).into())),
        (Pane::Calls, _) => {
            let solution = browser.outcome.map(|at| browser.runs.label(at).to_owned());
            named(Label::Calls, solution)
        }
        _ if browser.breakdown().is_some() => named(Label::NoResult, None),
        _ if browser.selected_findings().is_empty() => named(Label::Verdict, None),
        (_, Some(case)) if !browser.preferences.masked => {
            Title::new(lang.findings_for(case.id()), "")
        }
        _ => named(Label::Findings, None),
    }
}

/// The status that the last save changed, or else where the entry is.
fn result_detail(browser: &Browser) -> Option<String> {
    let cases = &browser.cases;
    match cases.traits.earlier_status(cases.selected_index()?) {
        Some(status) if !browser.preferences.masked => Some(browser.preferences.lang.was(status)),
        _ => {
            let result = cases.outcome()?.result.as_ref()?;
            result.path_of(cases.selected()?.joined.entry?.get())
        }
    }
}

/// Why there is no result, or the selected case's findings, or else how the package stands, if there is room.
pub fn findings_text(browser: &Browser) -> Option<Pager> {
    let mut details = Details::new(browser, Some(1));
    let own = browser.selected_findings();
    let has_pane = |pane| browser.pagers.contains_key(&pane);
    let is_crowded =
        !is_wide(browser.body) && (has_pane(Pane::Difference) || has_pane(Pane::Calls));
    // The calls say why the solution failed, and say it better.
    let is_news = |at: &Idx<Finding>| {
        let finding = &browser.snapshot.findings[*at];
        finding.severity() != Severity::Note && finding.rule() != Rule::SolutionFailed
    };
    if let Some(breakdown) = browser.breakdown() {
        details.findings(&[breakdown]);
    } else if is_crowded && !own.iter().any(is_news) {
        return None;
    } else if !own.is_empty() {
        details.findings(own);
    } else {
        verdict::write_briefly(&mut details.writer, browser);
        let tally = Tally::of(&browser.snapshot);
        if let faults @ 1.. = tally.errors + tally.warnings {
            let remark = browser.preferences.lang.elsewhere(faults);
            details.writer.remark(&remark, Tone::Faint);
        }
    }
    Some(details.finish())
}
