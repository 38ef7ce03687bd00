//! Goes to a finding: to its case, to its place in the text, or on to the next leak.

use super::{Browser, Scroll};
use crate::tui::board::Row;
use crate::tui::filter::Filter;
use crate::tui::keys::{Motion, View};
use crate::tui::layout::Pane;

/// A leak, and where the view has it.
#[derive(Clone, Copy)]
struct Stop {
    position: usize,
    finding: usize,
}

impl Browser {
    pub(super) fn open(&mut self) {
        match (self.view, self.current_index()) {
            (View::Cases, _) if self.focus == Pane::CaseList => self.focus = Pane::Package,
            (View::Cases, Some(finding)) => self.go_to_place(finding),
            (_, Some(finding)) => self.go_to(finding),
            (_, None) => {}
        }
    }

    /// Between the data in the Package pane and the place that it leaked to.
    pub(super) fn go_to_other_end(&mut self) -> bool {
        let Some(index) = self
            .current_index()
            .filter(|at| self.snapshot.findings[*at].is_leak())
        else {
            return false;
        };
        let entry = self
            .board
            .selected_item()
            .and_then(|item| self.board.entry(item));
        let is_in_entry = entry
            .zip(self.snapshot.findings[index].place())
            .is_some_and(|(entry, place)| entry.place.contains(place));
        let from = self.focus;
        match from {
            Pane::Result | Pane::Output if self.go_to_case(index) => self.focus = Pane::Package,
            Pane::Package | Pane::CaseList if is_in_entry => self.focus = Pane::Result,
            _ => self.go_to_place(index),
        }
        self.rewrite(Scroll::Reset);
        true
    }

    /// The next leak in this view; past the last one, the first of the next solution that has new ones.
    pub(super) fn step_to_leak(&mut self, step: isize) -> bool {
        let (here, mut stops) = self.stops();
        if step < 0 {
            stops.reverse();
        }
        let onward = stops
            .iter()
            .find(|stop| stop.position.cmp(&here) == step.cmp(&0))
            .copied();
        let elsewhere = || {
            self.leak_elsewhere(step, stops.is_empty())
                .map(|finding| Stop {
                    position: 0,
                    finding,
                })
        };
        let Some(stop) = onward.or_else(elsewhere).or(stops.first().copied()) else {
            return false;
        };
        match self.view {
            View::Findings => self.go(
                Pane::FindingList,
                Motion::Rows(stop.position as isize - here as isize),
            ),
            View::Output => self.go_to_place(stop.finding),
            View::Cases | View::Contestant => self.go_to(stop.finding),
        }
        self.fit();
        true
    }

    /// The current position, and the view's leaks in order.
    fn stops(&self) -> (usize, Vec<Stop>) {
        let leak = |position, finding: usize| {
            self.snapshot.findings[finding]
                .is_leak()
                .then_some(Stop { position, finding })
        };
        match self.view {
            View::Findings => {
                let stops = self
                    .listed
                    .iter()
                    .enumerate()
                    .filter_map(|(row, finding)| leak(row, *finding));
                (self.finding_cursor.selected, stops.collect())
            }
            View::Output => {
                let stops = self
                    .own_findings()
                    .filter_map(|(index, _)| leak(index, index));
                (self.last_visited.unwrap_or(usize::MAX), stops.collect())
            }
            View::Cases | View::Contestant => {
                let rows = if self.is_board_current() {
                    self.board.rows.as_slice()
                } else {
                    &[]
                };
                let first_leak = |(position, row): (usize, &Row)| {
                    self.board.items[row.item()?]
                        .findings
                        .iter()
                        .find_map(|finding| leak(position, *finding))
                };
                (
                    self.board.cursor.selected,
                    rows.iter().enumerate().filter_map(first_leak).collect(),
                )
            }
        }
    }

    /// The first leak of the nearest other outcome. If the view has none, any leak that it doesn't list will do.
    fn leak_elsewhere(&self, step: isize, view_has_none: bool) -> Option<usize> {
        if self.view == View::Findings {
            return None;
        }
        let outcomes = self.snapshot.outcomes.len().max(1) as isize;
        let turns_to = |outcome: usize| {
            (step * (outcome as isize - self.outcome as isize)).rem_euclid(outcomes)
        };
        let leaks = self
            .snapshot
            .findings
            .iter()
            .enumerate()
            .filter(|(_, finding)| finding.is_leak() && !finding.repeat);
        leaks
            .filter(|(_, leak)| {
                view_has_none || leak.outcome.is_some_and(|own| own.get() != self.outcome)
            })
            .min_by_key(|(_, leak)| turns_to(leak.outcome.map_or(0, crate::idx::Idx::get)))
            .map(|(index, _)| index)
    }

    fn go_to(&mut self, finding: usize) {
        if !self.go_to_case(finding) {
            self.go_to_place(finding);
        }
    }

    /// False if the finding is about no case.
    fn go_to_case(&mut self, finding: usize) -> bool {
        self.turn_to(finding);
        let Some(item) = self.board.item_with(finding) else {
            return false;
        };
        if !self.board.select(item) {
            self.filter = Filter::default();
            self.relist(Some(item));
        }
        self.show(View::Cases);
        true
    }

    fn go_to_place(&mut self, finding: usize) {
        self.turn_to(finding);
        let place = self.snapshot.findings[finding].place().cloned();
        self.write_output(place.as_ref().map(|place| place.source.clone()));
        self.show(View::Output);
        let room = self.room(Pane::Output);
        // A crash has no place, and its traceback is at the end.
        self.sheet_mut(Pane::Output)
            .reveal(place.map_or(usize::MAX, |place| place.span.start), room);
    }

    /// Shows the outcome that a finding is of.
    fn turn_to(&mut self, finding: usize) {
        let outcome = self.snapshot.findings[finding]
            .outcome
            .map_or(self.outcome, crate::idx::Idx::get);
        if outcome != self.outcome || !self.is_board_current() {
            self.show_outcome(outcome);
        }
        self.last_visited = Some(finding);
    }
}
