//! What several views show.

pub mod chart;
pub mod code;
pub mod details;
pub mod fault;
pub mod fields;
pub mod text;
pub mod text_difference;
pub mod verdict;

use std::time::Duration;

use ratatui::layout::{Rect, Size};

use crate::audit::{Finding, Severity};
use crate::messages::{Label, Lang, Term};
use crate::outcome::Entry;
use crate::package::Side;
use crate::source::Location;
use crate::tui::state::{Browser, Filter, Order, Pane};
use crate::tui::widgets::layout::BORDERS;
use crate::tui::widgets::theme::{LEAK, Tone};

/// How many rows a pane's text would take in this area.
pub fn rows_needed(browser: &Browser, pane: Pane, area: Rect) -> u16 {
    let room = Size::new(area.width.saturating_sub(BORDERS + 1), area.height);
    let pager = browser.pagers.get(&pane);
    pager.map_or(0, |pager| pager.height(room))
}

/// The word at the start of a finding's row.
pub fn badge(lang: Lang, finding: &Finding) -> (&'static str, Tone) {
    let word = lang.severity(finding.severity());
    match finding.severity() {
        _ if finding.accepted.is_some() => (lang.term(Term::Accepted), Tone::Faint),
        Severity::Error if finding.is_leak() => (LEAK, Tone::Alarm),
        Severity::Error => (word, Tone::Bad),
        Severity::Warning => (word, Tone::Warning),
        Severity::Note => (word, Tone::Name),
    }
}

/// Whether a case passed.
pub fn sign(entry: Option<&Entry>) -> (&'static str, Tone) {
    match entry.and_then(|entry| entry.passed) {
        Some(true) => ("✓", Tone::Good),
        Some(false) => ("✗", Tone::Bad),
        None => ("·", Tone::Faint),
    }
}

/// A case's time, in at most seven cells.
pub fn time_of(entry: &Entry) -> Option<String> {
    Some(milliseconds(entry.get("time_ms")?.as_f64()?))
}

pub fn duration(duration: Duration) -> String {
    milliseconds(duration.as_secs_f64() * 1e3)
}

fn milliseconds(count: f64) -> String {
    if count < 9999.5 {
        format!("{count:.0} ms")
    } else {
        format!("{:.0} s", count / 1e3)
    }
}

/// `evaluate.py:27`.
pub fn short(location: &Location) -> String {
    match location.line() {
        Some(line) => format!("{}:{line}", location.file.short()),
        None => location.file.short(),
    }
}

pub fn side_name(lang: Lang, side: Option<Side>) -> &'static str {
    lang.label(match side {
        Some(Side::Visible) => Label::Visible,
        Some(Side::Hidden) => Label::Hidden,
        None => Label::Unmarked,
    })
}

pub fn filter_words(lang: Lang, filter: &Filter) -> String {
    let query = format!("/{}", filter.text);
    let order = match filter.order {
        Order::Package => None,
        Order::Time => Some(Label::ByTime),
        Order::Status => Some(Label::ByStatus),
        Order::Points => Some(Label::ByPoints),
    };
    let words = [
        filter.leaks.then(|| lang.label(Label::OnlyLeaks)),
        filter.failures.then(|| lang.label(Label::OnlyFailures)),
        filter.side.map(|side| side_name(lang, Some(side))),
        filter.tag.as_deref(),
        order.map(|order| lang.label(order)),
        (!filter.text.is_empty()).then_some(&query),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(" · ")
}

/// Why a list is empty: for this reason, unless a filter is on.
pub fn why_empty(lang: Lang, filter: &Filter, reason: Label) -> &'static str {
    lang.label(if filter.is_empty() {
        reason
    } else {
        Label::NothingMatches
    })
}
