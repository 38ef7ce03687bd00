//! The Contestant view: the result page as a practice submitter gets it, and as a contestant does.

use itertools::Itertools;
use ratatui::layout::Rect;

use super::Title;
use super::parts::fields::{exposed_places, is_protocol_field};
use super::parts::{rows_needed, sign, time_of};
use crate::messages::{Label, Lang};
use crate::outcome::{Entry, Outcome};
use crate::package::Side;
use crate::platform::{Loss, Version, View, Viewer};
use crate::source::Span;
use crate::source::json::{Json, Member};
use crate::tui::state::{Browser, Pane};
use crate::tui::widgets::cells::{abridged, fitted, widest};
use crate::tui::widgets::layout::{halves, stack};
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::{MASK, Tone};
use crate::tui::widgets::writer::Writer;

/// Cases past this many are shown only if they leak, and then no more than as many again.
const MAX_CASES: usize = 200;
/// From this width each table has room beside the other.
const SIDE_BY_SIDE: u16 = 150;
/// The widest that the id, status, time, expected and actual columns get, so that a row fits in 80 cells.
const WIDTHS: [usize; 5] = [14, 17, 7, 17, 17];
const HEADINGS: [Label; 5] = [
    Label::CaseColumn,
    Label::StatusColumn,
    Label::TimeColumn,
    Label::Expected,
    Label::Actual,
];

/// What one viewer gets of an outcome.
struct Page<'a> {
    writer: Writer,
    lang: Lang,
    masked: bool,
    outcome: &'a Outcome,
    view: View,
    /// What was left out, and why.
    losses: Vec<(Loss, String)>,
}

pub fn arrange(browser: &Browser) -> Vec<(Pane, Rect)> {
    let body = browser.body;
    let panes = [Pane::Practice, Pane::Contest];
    let areas = if body.width >= SIDE_BY_SIDE {
        halves(body)
    } else {
        stack(body, panes.map(|pane| rows_needed(browser, pane, body)), 1)
    };
    panes.into_iter().zip(areas).collect()
}

pub fn title(browser: &Browser, pane: Pane) -> Title {
    let lang = browser.preferences.lang;
    if pane == Pane::Practice {
        return Title::new(lang.label(Label::Practice), lang.label(Label::GetsOutput));
    }
    let version = match browser.version {
        Version::Spec => "spec",
        Version::Latest => "latest",
    };
    let detail = format!("{} · P: {version}", lang.label(Label::GetsNoOutput));
    Title::new(lang.label(Label::Contest), detail)
}

pub fn practice_text(browser: &Browser) -> Pager {
    text(browser, Pane::Practice, Viewer::Practice)
}

pub fn contest_text(browser: &Browser) -> Pager {
    text(browser, Pane::Contest, Viewer::Contest)
}

fn text(browser: &Browser, pane: Pane, viewer: Viewer) -> Pager {
    let lang = browser.preferences.lang;
    let masked = browser.preferences.masked;
    let Some(outcome) = browser.shown_outcome() else {
        let mut writer = Writer::default();
        writer.remark(lang.label(Label::NoOutput), Tone::Faint);
        return writer.finish();
    };
    let mut page = Page {
        writer: Writer::new(
            lang,
            masked,
            exposed_places(browser.own_leaks(), outcome.entries()),
        )
        .unfolding(
            browser.folds.get(&pane).cloned().unwrap_or_default(),
            browser.filter.query(),
        ),
        lang,
        masked,
        outcome,
        view: View::new(outcome, viewer, browser.version),
        losses: Vec::new(),
    };
    if let Some(loss) = page.view.withheld {
        page.writer.remark(&lang.no_details(loss), Tone::Warning);
    } else {
        page.write_details();
        page.write_table();
        page.write_losses();
    }
    page.writer.finish()
}

impl<'a> Page<'a> {
    /// The members of the details, other than the cases.
    fn write_details(&mut self) {
        let result = self.outcome.result.iter();
        let details = result.filter_map(|result| result.details.as_ref());
        let members = details.flat_map(|details| details.json().members());
        let mut kept = Vec::from_iter(members.take(MAX_CASES));
        kept.retain(|member| self.keeps(*member) && !self.holds_cases(member.value.span));
        self.writer.align(kept.iter().map(|member| member.name()));
        for member in kept {
            self.writer
                .field(&member.name(), member.value, &member.place(), true);
        }
    }

    fn write_table(&mut self) {
        let entries = self.outcome.entries();
        let loss = |entry: &Entry| self.view.loss_at(entry.place.span);
        let removed = entries
            .iter()
            .filter(|entry| loss(entry) == Some(Loss::HiddenCase))
            .count();
        let kept = Vec::from_iter(entries.iter().filter(|entry| loss(entry).is_none()));
        let (first, rest) = kept.split_at(kept.len().min(MAX_CASES));
        let leaking = rest
            .iter()
            .filter(|entry| self.writer.has_leak(&entry.place));
        let shown = Vec::from_iter(first.iter().chain(leaking.take(MAX_CASES)).copied());

        self.write_rows(&shown);
        if shown.len() < kept.len() {
            let more = self.lang.more_cases(kept.len() - shown.len());
            self.writer.remark(&more, Tone::Faint);
        }
        if removed > 0 {
            self.writer
                .remark(&self.lang.removed_cases(removed), Tone::Faint);
        }
    }

    fn write_rows(&mut self, entries: &[&'a Entry]) {
        let rows = Vec::from_iter(entries.iter().map(|entry| self.cells(entry)));
        let headings = HEADINGS.map(|label| self.lang.label(label).to_owned());
        let widths =
            std::array::from_fn(|column| match widest(rows.iter().map(|row| &row[column])) {
                0 => 0,
                width => width.max(widest([&headings[column]])).min(WIDTHS[column]),
            });
        if !entries.is_empty() {
            self.writer
                .remark(&format!("  {}", joined(&headings, widths)), Tone::Strong);
        }
        for (entry, cells) in entries.iter().zip(&rows) {
            let (sign, tone) = sign(Some(entry));
            self.writer.line(2);
            self.writer.anchor(entry.place.clone());
            self.writer.write(sign, tone);
            self.writer
                .write(&format!(" {}", joined(cells, widths)), Tone::Plain);
            self.write_leaks_in(entry);
        }
    }

    fn cells(&self, entry: &Entry) -> [String; 5] {
        let cell = |name: &str, text: fn(Json<'_>) -> String| {
            let value = entry.get(name)?;
            if self.view.loss_at(value.span).is_some() {
                return None;
            }
            let is_secret = entry.side != Some(Side::Visible) && !is_protocol_field(name);
            let is_masked = self.masked && (is_secret || self.writer.has_leak(&entry.place));
            Some(if is_masked { MASK.into() } else { text(value) })
        };
        let text = |value: Json<'_>| value.text().trim_end().to_owned();
        let cells = [
            cell("case_id", text),
            cell("status", text),
            time_of(entry),
            cell("expected_output", text),
            cell("actual_output", text),
        ];
        cells.map(Option::unwrap_or_default)
    }

    /// Each leaking field in full, since the table cuts some and the page's data holds the others.
    fn write_leaks_in(&mut self, entry: &'a Entry) {
        for member in entry.place.json().members() {
            if self.keeps(member) && self.writer.has_leak(&member.place()) {
                let name = format!("  {}", member.name());
                self.writer.align([&name]);
                self.writer
                    .field(&name, member.value, &member.place(), true);
            }
        }
    }

    fn write_losses(&mut self) {
        while let Some(&(loss, _)) = self.losses.first() {
            let alike = self.losses.extract_if(.., |(own, _)| *own == loss);
            let names = self
                .lang
                .some_of(&alike.map(|(_, name)| name).unique().collect_vec());
            let text = self.lang.titled(self.lang.loss(loss), &names);
            self.writer.remark(&text, Tone::Warning);
        }
    }

    /// Notes the loss of a member that the viewer doesn't get.
    fn keeps(&mut self, member: Member<'_>) -> bool {
        let Some(loss) = self.view.loss_at(member.value.span) else {
            return true;
        };
        // A key can be hidden data too.
        let name = if self.masked {
            MASK.into()
        } else {
            member.name()
        };
        self.losses.push((loss, name.into_owned()));
        false
    }

    fn holds_cases(&self, span: Span) -> bool {
        let entries = self.outcome.entries();
        let passed = entries.partition_point(|entry| entry.place.span.start < span.start);
        entries
            .get(passed)
            .is_some_and(|entry| span.contains(entry.place.span))
    }
}

/// A column that no row fills has no width, and is left out.
fn joined(cells: &[String; 5], widths: [usize; 5]) -> String {
    let mut text = abridged(&cells[0], widths[0]);
    for (cell, width) in cells.iter().zip(widths).skip(1) {
        if width > 0 {
            text += &format!("  {}", fitted(cell, width));
        }
    }
    text.trim_end().to_owned()
}
