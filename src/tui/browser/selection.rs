//! What the selection stands for: a finding, a place to edit, text to copy.

use super::Browser;
use crate::audit::Finding;
use crate::source::json::{self, Kind};
use crate::source::{Location, Place};
use crate::tui::keys::View;
use crate::tui::layout::Pane;
use crate::tui::sheet;

impl Browser {
    /// The file and line that the selection is about.
    pub fn location(&self) -> Option<Location> {
        let value = self.sheet(self.focus).value_at_cursor();
        let finding = self
            .breakdown()
            .filter(|_| self.view == View::Cases)
            .or(self.current_finding());
        let case = self
            .board
            .selected_item()
            .and_then(|item| self.board.case(item));
        value
            .map(Place::location)
            .filter(|location| location.file.path().is_some())
            .or_else(|| Some(self.snapshot.location_of(finding?)))
            .or_else(|| Some(case?.record.location()))
    }

    /// The value under the cursor, or the finding, or the whole case.
    pub fn selection_text(&self) -> Option<String> {
        let sheet = self.sheet(self.focus);
        match self.focus {
            Pane::CaseList => {
                let item = self.board.selected_item()?;
                let record = self.board.case(item).map(|case| &case.record);
                record
                    .or(self.board.entry(item).map(|entry| &entry.place))
                    .map(text_of)
            }
            Pane::FindingList | Pane::Finding | Pane::CaseFindings => {
                let finding = self.current_finding()?;
                let (_, message) = sheet::describe(self.pen, finding);
                Some(format!(
                    "{}: [{}] {message}",
                    self.snapshot.location_of(finding),
                    finding.rule()
                ))
            }
            Pane::Output => {
                let line = sheet.source.lines().find(|line| line.end >= sheet.cursor)?;
                Some(sheet.source.slice(line).to_owned())
            }
            _ => sheet.value_at_cursor().map(text_of),
        }
    }

    fn current_finding(&self) -> Option<&Finding> {
        self.snapshot.findings.get(self.current_index()?)
    }

    /// The finding that the selection or the cursor is on.
    pub(super) fn current_index(&self) -> Option<usize> {
        match self.view {
            View::Cases => self
                .board
                .selected_item()
                .filter(|_| self.is_board_current())?
                .findings
                .first()
                .copied(),
            View::Findings => self.listed.get(self.finding_cursor.selected).copied(),
            View::Output => {
                let sheet = self.sheet(Pane::Output);
                let row = sheet
                    .source
                    .place(sheet.cursor_row(self.room(Pane::Output)));
                let on_row = |index: &usize| {
                    self.snapshot.findings[*index]
                        .place()
                        .is_some_and(|place| place.overlaps(&row))
                };
                self.last_visited
                    .filter(|at| *at < self.snapshot.findings.len())
                    .filter(on_row)
                    .or_else(|| self.own_findings().map(|(at, _)| at).find(on_row))
            }
            View::Contestant => None,
        }
    }
}

fn text_of(place: &Place) -> String {
    let value = place.json();
    if value.is(Kind::String) {
        value.text().into_owned()
    } else {
        json::pretty(value)
    }
}
