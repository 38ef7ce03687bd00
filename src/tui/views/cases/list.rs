//! The list of cases.

use std::borrow::Cow;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::audit::Severity;
use crate::messages::Label;
use crate::package::Resource;
use crate::tui::state::{Browser, CaseRow, JoinedCase};
use crate::tui::views::draw_remark;
use crate::tui::views::parts::{badge, side_name, sign, time_of, why_empty};
use crate::tui::widgets::cells::{abridged, fitted, gap, toned, widest};
use crate::tui::widgets::layout::length;
use crate::tui::widgets::list;
use crate::tui::widgets::theme::{LEAK, MASK, Tone};

/// The cells for a time or a badge.
const LAST_COLUMN: usize = 7;
/// Those of a row beside its id and status: the cursor, sign, gaps, last column and flag.
const FIXED: usize = LAST_COLUMN + 7;
/// `WrongAnswer` and `RuntimeError` fit.
const STATUS: usize = 12;

#[derive(Clone, Copy)]
struct Columns {
    id: usize,
    status: usize,
}

/// What the rows need, up to two fifths of the screen.
pub fn width(browser: &Browser) -> u16 {
    let has_status = browser.outcome.is_some() || browser.cases.is_of_predictions();
    let status = if has_status { STATUS } else { 0 };
    let names = list::ends(browser.cases.resources());
    let names = widest(names.map(|resource| &resource.name));
    let needed = FIXED + (id_width(browser) + status).max(names).max(STATUS);
    length(needed.min(usize::from(browser.body.width) * 2 / 5))
}

pub fn draw(browser: &Browser, area: Rect, has_focus: bool, frame: &mut Frame<'_>) {
    let cases = &browser.cases;
    let lang = browser.preferences.lang;
    if cases.list.rows().is_empty() {
        return draw_remark(
            why_empty(lang, &browser.filter, Label::NoCases),
            area,
            frame,
        );
    }
    let width = usize::from(area.width);
    // The sign says most of what the status does, so the id comes first.
    let id = id_width(browser).min(width.saturating_sub(FIXED));
    let columns = Columns {
        id,
        status: width.saturating_sub(FIXED + id),
    };
    let heading = |text: &str| Line::from(toned(format!(" {text}"), Tone::Strong));
    let line = |(row, is_selected): (&CaseRow, bool)| {
        let spans = match *row {
            CaseRow::Group { side, count } => {
                return heading(&format!("{} {count}", side_name(lang, side)));
            }
            CaseRow::Resources => return heading(lang.label(Label::Resources)),
            CaseRow::Case(at) => case_row(browser, &cases.all[at], columns),
            CaseRow::Resource(at) => resource_row(&cases.resources()[at], width),
        };
        list::row(spans, is_selected, has_focus)
    };
    let lines = Vec::from_iter(cases.list.shown(area.height.into()).map(line));
    frame.render_widget(Paragraph::new(lines), area);
}

fn id_width(browser: &Browser) -> usize {
    let cases = &browser.cases;
    widest(list::ends(&cases.all).map(|joined| cases.id(joined)))
}

fn case_row(browser: &Browser, joined: &JoinedCase, columns: Columns) -> Vec<Span<'static>> {
    let cases = &browser.cases;
    let entry = cases.entry(joined);
    let (sign, tone) = match entry {
        Some(_) => sign(entry),
        None => (prediction_sign(browser, joined), Tone::Faint),
    };
    let id = if is_masked(browser, joined, "case_id") {
        MASK
    } else {
        cases.id(joined)
    };
    let status = match entry {
        Some(_) if is_masked(browser, joined, "status") => MASK.into(),
        Some(entry) => entry.status().unwrap_or_default(),
        None if cases.is_of_predictions() && !browser.preferences.masked => {
            answer(browser, joined).unwrap_or_default()
        }
        None => "".into(),
    };
    let mut spans = vec![
        toned(format!(" {sign} "), tone),
        toned(abridged(id, columns.id) + " ", Tone::Plain),
        toned(fitted(&status, columns.status) + " ", tone),
    ];
    spans.extend(row_end(browser, joined));
    spans
}

/// A result has no status for each row of a prediction, so the row shows its answer instead.
fn answer<'a>(browser: &'a Browser, joined: &JoinedCase) -> Option<Cow<'a, str>> {
    Some(browser.cases.case(joined)?.answer()?.value.text())
}

/// Only whether the two are spelled alike. What that is worth is for the evaluator to say.
fn prediction_sign(browser: &Browser, joined: &JoinedCase) -> &'static str {
    match browser
        .cases
        .prediction(joined)
        .zip(answer(browser, joined))
    {
        Some((prediction, answer)) if prediction.json().text() == answer => "=",
        Some(_) => "≠",
        None => sign(None).0,
    }
}

/// `LEAK`, or else the time and a flag for any other fault.
fn row_end(browser: &Browser, joined: &JoinedCase) -> [Span<'static>; 3] {
    let cases = &browser.cases;
    let open = cases.findings(joined).find(|own| own.accepted.is_none());
    let beside_badge = gap(LAST_COLUMN - LEAK.len());
    let flag = match open {
        Some(leak) if leak.is_leak() => return [beside_badge, toned(LEAK, Tone::Alarm), gap(1)],
        Some(fault) if fault.severity() != Severity::Note => {
            toned("!", badge(browser.preferences.lang, fault).1)
        }
        _ => gap(1),
    };
    if cases.has_leak(joined) {
        return [beside_badge, toned("leak", Tone::Faint), flag];
    }
    let time = cases.entry(joined).and_then(time_of).unwrap_or_default();
    let time = fitted(&format!("{time:>LAST_COLUMN$}"), LAST_COLUMN);
    [gap(0), toned(time, Tone::Faint), flag]
}

/// An id or a status can be hidden data too.
fn is_masked(browser: &Browser, joined: &JoinedCase, field: &str) -> bool {
    if !browser.preferences.masked {
        return false;
    }
    let Some(value) = browser
        .cases
        .entry(joined)
        .and_then(|entry| entry.get(field))
    else {
        return false;
    };
    let leaks = browser.cases.leaks_touching(joined);
    let mut places = leaks.iter().filter_map(|leak| leak.place());
    places.any(|leak| leak.overlaps(&value.place()))
}

fn resource_row(resource: &Resource, width: usize) -> Vec<Span<'static>> {
    let size = indicatif::HumanBytes(resource.size).to_string();
    let name = abridged(&resource.name, width.saturating_sub(size.len() + 4));
    vec![
        toned(format!(" {name}"), Tone::Plain),
        toned(format!(" {size} "), Tone::Faint),
    ]
}
