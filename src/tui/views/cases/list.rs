//! The list of cases.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::audit::Severity;
use crate::idx::Idx;
use crate::messages::Label;
use crate::package::Resource;
use crate::tui::state::{
    Browser, CaseRef, CaseRow, Group, JoinedCase, Order, StatusChange, is_of_predictions,
};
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
    let has_status = browser.outcome.is_some() || is_of_predictions(&browser.snapshot);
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
            CaseRow::Group { group, listed } => return group_row(browser, group, listed),
            CaseRow::Resources => return heading(lang.label(Label::Resources)),
            CaseRow::Case(at) => case_row(browser, at, columns),
            CaseRow::Resource(at) => resource_row(&cases.resources()[at], width),
        };
        list::row(spans, is_selected, has_focus)
    };
    let lines = Vec::from_iter(cases.list.shown(area.height.into()).map(line));
    frame.render_widget(Paragraph::new(lines), area);
}

fn id_width(browser: &Browser) -> usize {
    let cases = &browser.cases;
    widest(list::ends(&cases.all).map(|joined| cases.refer_to(joined).id()))
}

/// The passes are those of the whole group, however few of its cases are listed.
fn group_row(browser: &Browser, group: Group, listed: u32) -> Line<'static> {
    let lang = browser.preferences.lang;
    let side = match group {
        Group::WholeFile => {
            return Line::from(toned(
                format!(" {}", lang.label(Label::WholeFileGroup)),
                Tone::Strong,
            ));
        }
        Group::Marked(side) => Some(side),
        Group::Unmarked => None,
    };
    let mut line = Line::from(toned(
        format!(" {} {listed}  ", side_name(lang, side)),
        Tone::Strong,
    ));
    let passes = browser.cases.passes(group);
    let has_predictions = browser
        .cases
        .outcome()
        .and_then(|outcome| outcome.run.as_ref())
        .is_some_and(|run| run.predictions.is_some());
    let words = match has_predictions {
        true => lang.matches(passes.passed, passes.cases),
        false => lang.passes(passes.passed, passes.cases),
    };
    let is_counted = passes.judged > 0 && !(has_predictions && browser.cases.has_unfinished_work());
    line.extend(is_counted.then(|| toned(words, Tone::Faint)));
    line
}

fn case_row(browser: &Browser, at: Idx<JoinedCase>, columns: Columns) -> Vec<Span<'static>> {
    let case = browser.cases.get(at);
    let entry = case.entry();
    // A prediction is only equal or not. What that is worth is for the evaluator to say.
    let (sign, tone) = match (entry, case.joined.passed) {
        (None, Some(true)) => ("=", Tone::Faint),
        (None, Some(false)) => ("≠", Tone::Bad),
        _ => sign(entry),
    };
    let id = if is_masked(browser, case, "case_id") {
        MASK
    } else {
        case.id()
    };
    let status = match entry {
        Some(_) if is_masked(browser, case, "status") => Some(MASK.into()),
        Some(entry) => entry.status(),
        // A result has no status for each row of a prediction, so the row shows its answer instead.
        None if case.is_of_predictions() && !browser.preferences.masked => {
            case.answer().map(|answer| answer.text())
        }
        None => None,
    };
    let change = match browser.cases.traits.status_change(at) {
        Some(StatusChange::NowPasses) => "↑",
        Some(StatusChange::NowFails) => "↓",
        Some(StatusChange::Other) => "*",
        None => " ",
    };
    let mut spans = vec![
        toned(change, Tone::Warning),
        toned(format!("{sign} "), tone),
        toned(abridged(id, columns.id) + " ", Tone::Plain),
        toned(
            fitted(&status.unwrap_or_default(), columns.status) + " ",
            tone,
        ),
    ];
    spans.extend(row_end(browser, at));
    spans
}

/// `LEAK`, or else the time or the points, and a flag for any other fault.
fn row_end(browser: &Browser, at: Idx<JoinedCase>) -> [Span<'static>; 3] {
    let case = browser.cases.get(at);
    let open = case.findings().find(|own| own.accepted.is_none());
    let beside_badge = gap(LAST_COLUMN - LEAK.len());
    let flag = match open {
        Some(leak) if leak.is_leak() => return [beside_badge, toned(LEAK, Tone::Alarm), gap(1)],
        Some(fault) if fault.severity() != Severity::Note => {
            toned("!", badge(browser.preferences.lang, fault).1)
        }
        _ => gap(1),
    };
    if case.has_leak() {
        return [beside_badge, toned("leak", Tone::Faint), flag];
    }
    let figure = match browser.filter.order {
        Order::Points => browser
            .cases
            .traits
            .points(at)
            .map(|points| points.to_string()),
        _ => case.entry().and_then(time_of),
    };
    let figure = format!("{:>LAST_COLUMN$}", figure.unwrap_or_default());
    [
        gap(0),
        toned(fitted(&figure, LAST_COLUMN), Tone::Faint),
        flag,
    ]
}

/// An id or a status can be hidden data too.
fn is_masked(browser: &Browser, case: CaseRef<'_>, field: &str) -> bool {
    let entry = case.entry().filter(|_| browser.preferences.masked);
    let mut places = case.leaks_touching().filter_map(|leak| leak.place());
    let value = entry.and_then(|entry| entry.get(field));
    value.is_some_and(|value| places.any(|leak| leak.overlaps(&value.place())))
}

fn resource_row(resource: &Resource, width: usize) -> Vec<Span<'static>> {
    let size = indicatif::HumanBytes(resource.size).to_string();
    let name = abridged(&resource.name, width.saturating_sub(size.len() + 4));
    vec![
        toned(format!(" {name}"), Tone::Plain),
        toned(format!(" {size} "), Tone::Faint),
    ]
}
