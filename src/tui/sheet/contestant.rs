//! The details three times over: as written, as a practice submitter gets them, and as a contestant does.

use super::fields::is_protocol_field;
use super::writer::{MASK, Writer};
use super::{Pen, Sheet};
use crate::audit::{Finding, Rule};
use crate::messages::Label;
use crate::outcome::{Entry, Outcome};
use crate::package::Side;
use crate::platform::{Loss, Version, View, Viewer};
use crate::source::Span;
use crate::source::json::Member;
use crate::tui::theme::Tone;

/// Cases past this many are shown only if they leak.
const MAX_CASES: usize = 300;

struct Column<'a> {
    writer: Writer,
    outcome: &'a Outcome,
    /// Whose eyes this is seen with. The evaluator's own column has none, and says why parts are lost.
    own: Option<&'a View>,
    views: &'a [View; 2],
}

pub fn contestant(pen: Pen, outcome: &Outcome, leaks: &[&Finding], version: Version) -> [Sheet; 3] {
    let views =
        [Viewer::Practice, Viewer::Contest].map(|viewer| View::new(outcome, viewer, version));
    let shown_whole = leaks
        .iter()
        .filter(|leak| leak.rule() == Rule::MarkedVisible)
        .filter_map(|leak| outcome.entries().get(leak.entry?.get()));
    let carried = shown_whole
        .flat_map(|entry| entry.place.json().members())
        .filter(|member| !is_protocol_field(&member.name()));
    let marks: Vec<_> = leaks
        .iter()
        .filter_map(|leak| leak.place().cloned())
        .chain(carried.map(|member| member.value.content()))
        .collect();
    let column = |own, remark: Option<Label>| {
        let mut column = Column {
            writer: Writer::new(pen, ["·"], marks.iter().cloned()),
            outcome,
            own,
            views: &views,
        };
        if let Some(remark) = remark {
            column.writer.remark(remark);
        }
        column.write_details();
        column.writer.finish()
    };
    [
        column(None, None),
        column(Some(&views[0]), Some(Label::GetsOutput)),
        column(Some(&views[1]), Some(Label::NoOutputInContest)),
    ]
}

impl Column<'_> {
    fn write_details(&mut self) {
        if let Some(loss) = self.own.and_then(|view| view.withheld) {
            self.writer.line();
            self.writer
                .write(&self.writer.pen.lang.no_details(loss), Tone::Warning);
            return;
        }
        let entries = self.outcome.entries();
        let details = self
            .outcome
            .result
            .iter()
            .filter_map(|result| result.details.as_ref());
        let holds_cases = |member: &Member<'_>| {
            let next = entries.get(
                entries.partition_point(|entry| entry.place.span.start < member.value.span.start),
            );
            next.is_some_and(|entry| member.value.span.contains(entry.place.span))
        };
        // The summary comes first, or the cases would push it off the screen.
        let (lists, others): (Vec<_>, Vec<_>) = details
            .flat_map(|details| details.json().members())
            .partition(holds_cases);
        for member in others
            .into_iter()
            .filter(|member| self.keeps(member.value.span))
            .take(MAX_CASES)
            .collect::<Vec<_>>()
        {
            self.writer
                .field(&member.name(), member.value, &member.place(), true);
            self.write_loss(member.value.span, None);
        }
        for list in lists
            .into_iter()
            .filter(|list| self.keeps(list.value.span))
            .collect::<Vec<_>>()
        {
            self.writer.label(&list.name(), Tone::Name);
            let loss = self.write_loss(list.value.span, None);
            let inside: Vec<_> = entries
                .iter()
                .filter(|entry| {
                    list.value.span.contains(entry.place.span) && self.keeps(entry.place.span)
                })
                .collect();
            let is_shown = |(index, entry): &(usize, &&Entry)| {
                *index < MAX_CASES || self.writer.has_leak(&entry.place)
            };
            let shown: Vec<_> = inside
                .iter()
                .enumerate()
                .filter(is_shown)
                .take(2 * MAX_CASES)
                .collect();
            for (_, entry) in &shown {
                self.write_entry(entry, loss);
            }
            if shown.len() < inside.len() {
                self.writer.line();
                self.writer.write(
                    &self.writer.pen.lang.more_cases(inside.len() - shown.len()),
                    Tone::Faint,
                );
            }
        }
    }

    fn write_entry(&mut self, entry: &Entry, list_loss: Option<Loss>) {
        let members: Vec<_> = entry
            .place
            .json()
            .members()
            .filter(|member| self.keeps(member.value.span))
            .collect();
        let is_masked = self.writer.pen.masked
            && (entry.side != Some(Side::Visible) || self.writer.has_leak(&entry.place));
        self.writer.line();
        self.writer.write(" ·", Tone::Faint);
        let entry_loss = self.write_loss(entry.place.span, list_loss);
        for member in members {
            let is_leak = self.writer.has_leak(&member.place());
            self.writer.write(" ", Tone::Plain);
            if is_masked && (is_leak || !is_protocol_field(&member.name())) {
                self.writer.write(MASK, Tone::Faint);
            } else {
                let is_dropped = self.views[0].loss_at(member.value.span).is_some();
                let (key, value) = if is_dropped {
                    (Tone::Dropped, Tone::Dropped)
                } else {
                    (Tone::Faint, Tone::Plain)
                };
                self.writer
                    .write(&format!("{}=", member.key.raw_content()), key);
                self.writer.source(&member.value.content(), false, value);
            }
            if is_leak {
                self.writer.badge();
            }
            self.write_loss(member.value.span, entry_loss);
        }
    }

    fn keeps(&self, span: Span) -> bool {
        self.own.is_none_or(|view| view.loss_at(span).is_none())
    }

    /// Says why a part is lost, unless that was said of what it is in.
    fn write_loss(&mut self, span: Span, said: Option<Loss>) -> Option<Loss> {
        let loss = self
            .views
            .iter()
            .filter(|view| view.withheld.is_none())
            .find_map(|view| view.loss_at(span));
        if let Some(loss) = loss.filter(|loss| self.own.is_none() && Some(*loss) != said) {
            self.writer.write(
                &format!(" ({})", self.writer.pen.lang.loss(loss)),
                Tone::Warning,
            );
        }
        loss
    }
}
