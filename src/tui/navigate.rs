//! What keys and clicks do to an open package.

use ratatui::layout::Position;

use super::board::Row;
use super::browser::Browser;
use super::cursor::Cursor;
use super::filter::{Filter, Query};
use super::keys::{Action, Motion, View};
use super::layout::{Pane, inside};
use super::sheet;
use crate::audit::Finding;
use crate::platform::Version;
use crate::source::json::{self, Kind};
use crate::source::{Location, Place};

impl Browser {
    /// False if the action had nothing to act on.
    pub fn act(&mut self, action: Action) -> bool {
        match action {
            Action::Move(motion) => self.go(self.focus, motion),
            Action::Focus(step) => {
                let panes = self.panes();
                let at = panes.iter().position(|(pane, _)| *pane == self.focus).unwrap_or_default();
                self.focus = panes[wrapped(at, step, panes.len())].0;
            }
            Action::Show(view) => {
                self.show(view);
                if view == View::Output {
                    self.write_output(None);
                    let room = self.room(Pane::Output);
                    let output = self.sheet_mut(Pane::Output);
                    if output.cursor == 0 {
                        output.reveal_leak(room);
                    }
                }
            }
            Action::Open => self.open(),
            Action::Leak(step) => return self.step_to_leak(step),
            Action::OtherEnd => return self.go_to_other_end(),
            Action::FilterLeaks => self.refilter(|filter| filter.leaks = !filter.leaks),
            Action::FilterFailures => self.refilter(|filter| filter.failures = !filter.failures),
            Action::FilterSide => self.refilter(Filter::next_side),
            Action::Back if !self.filter.is_empty() => self.refilter(|filter| *filter = Filter::default()),
            Action::Back if self.focus != Pane::CaseList => self.show(View::Cases),
            Action::Switch(step) => self.switch_to(wrapped(self.outcome, step, self.snapshot.outcomes.len())),
            Action::Version => {
                self.version = if self.version == Version::Spec { Version::Latest } else { Version::Spec };
                self.show(View::Contestant);
            }
            _ => return false,
        }
        self.fit();
        true
    }

    pub fn switch_to(&mut self, outcome: usize) {
        self.show_outcome(outcome, false);
        self.rewrite(true);
    }

    pub fn refilter(&mut self, change: impl FnOnce(&mut Filter)) {
        change(&mut self.filter);
        self.relist(self.board.selected());
        self.rewrite(true);
    }

    /// Moves the Output view to the next match after the cursor's row, round the end.
    pub fn find_in_output(&mut self) -> bool {
        let (room, query) = (self.room(Pane::Output), Query::new(&self.filter.query));
        let sheet = self.sheet_mut(Pane::Output);
        let find_from = |from: usize| query.find(sheet.source.text().get(from..)?).map(|(start, _)| from + start);
        let found = find_from(sheet.cursor_row(room).end).or_else(|| find_from(0));
        found.inspect(|at| sheet.reveal(*at, room));
        self.fit();
        found.is_some()
    }

    pub fn click(&mut self, at: Position) {
        let Some((pane, area)) = self.panes().into_iter().find(|(_, area)| inside(*area).contains(at)) else { return };
        let row = usize::from(at.y - inside(area).y);
        let from_cursor = |cursor: Cursor| Motion::Rows((cursor.top + row) as isize - cursor.selected as isize);
        self.focus = pane;
        match pane {
            Pane::CaseList => self.go(pane, from_cursor(self.board.cursor)),
            Pane::FindingList => self.go(pane, from_cursor(self.finding_cursor)),
            _ => {
                let sheet = self.sheet_mut(pane);
                sheet.cursor = sheet.rows(pane.room(area)).take(row + 1).last().map_or(0, |row| row.span.start);
            }
        }
        self.fit();
    }

    pub fn wheel(&mut self, at: Position, rows: isize) {
        match self.panes().into_iter().find(|(_, area)| area.contains(at)) {
            Some((pane @ (Pane::CaseList | Pane::FindingList), _)) => self.go(pane, Motion::Rows(rows.signum())),
            Some((pane, area)) => self.sheet_mut(pane).scroll(rows, pane.room(area)),
            None => {}
        }
        self.fit();
    }

    /// The file and line that the selection is about.
    pub fn location(&self) -> Option<Location> {
        let of_value =
            || self.sheet(self.focus).value_at_cursor().map(Place::location).filter(|at| at.file.path().is_some());
        let of_case = || Some(self.board.case(self.board.selected_item()?)?.record.location());
        let of_finding = || {
            Some(
                self.snapshot
                    .location_of(self.breakdown().filter(|_| self.view == View::Cases).or(self.current_finding())?),
            )
        };
        of_value().or_else(of_finding).or_else(of_case)
    }

    /// The value under the cursor, or the finding, or the whole case.
    pub fn selection_text(&self) -> Option<String> {
        let text_of = |place: &Place| {
            if place.json().is(Kind::String) { place.json().text().into_owned() } else { json::pretty(place.json()) }
        };
        let sheet = self.sheet(self.focus);
        match self.focus {
            Pane::CaseList => {
                let item = self.board.selected_item()?;
                self.board
                    .case(item)
                    .map(|case| &case.record)
                    .or(self.board.entry(item).map(|entry| &entry.place))
                    .map(text_of)
            }
            Pane::FindingList | Pane::Finding | Pane::CaseFindings => self.current_finding().map(|finding| {
                format!(
                    "{}: [{}] {}",
                    self.snapshot.location_of(finding),
                    finding.rule(),
                    sheet::describe(self.pen, finding).1
                )
            }),
            Pane::Output => sheet
                .source
                .lines()
                .find(|line| line.end >= sheet.cursor)
                .map(|line| sheet.source.slice(line).to_owned()),
            _ => sheet.value_at_cursor().map(text_of),
        }
    }

    fn go(&mut self, pane: Pane, motion: Motion) {
        let room = self.room(pane);
        match pane {
            Pane::CaseList => self.board.go(motion, room.height.into()),
            Pane::FindingList => self.finding_cursor.go(motion, self.listed.len(), room.height.into()),
            _ => return self.sheet_mut(pane).go(motion, room),
        }
        self.rewrite(true);
    }

    fn show(&mut self, view: View) {
        self.view = view;
        self.focus = self.panes()[0].0;
        self.rewrite(true);
    }

    fn open(&mut self) {
        match (self.view, self.current_index()) {
            (View::Cases, _) if self.focus == Pane::CaseList => self.focus = Pane::Package,
            (View::Cases, Some(finding)) => _ = self.go_to_place(finding),
            (_, Some(finding)) => _ = self.go_to_case(finding) || self.go_to_place(finding),
            (_, None) => {}
        }
    }

    fn current_finding(&self) -> Option<&Finding> {
        self.snapshot.findings.get(self.current_index()?)
    }

    /// The finding that the selection or the cursor is on.
    fn current_index(&self) -> Option<usize> {
        match self.view {
            View::Cases => self.board.selected_item().filter(|_| self.is_board_current())?.findings.first().copied(),
            View::Findings => self.listed.get(self.finding_cursor.selected).copied(),
            View::Output => {
                let sheet = self.sheet(Pane::Output);
                let row = sheet.source.place(sheet.cursor_row(self.room(Pane::Output)));
                let on_row =
                    |index: &usize| self.snapshot.findings[*index].place().is_some_and(|place| place.overlaps(&row));
                self.last_visited
                    .filter(|at| *at < self.snapshot.findings.len())
                    .filter(on_row)
                    .or_else(|| self.own_findings().map(|(at, _)| at).find(on_row))
            }
            View::Contestant => None,
        }
    }

    fn is_board_current(&self) -> bool {
        std::sync::Arc::ptr_eq(&self.board.snapshot, &self.snapshot)
    }

    /// Shows the outcome that a finding is of.
    fn turn_to(&mut self, finding: usize) {
        let outcome = self.snapshot.findings[finding].outcome.unwrap_or(self.outcome);
        if outcome != self.outcome || !self.is_board_current() {
            self.show_outcome(outcome, false);
        }
        self.last_visited = Some(finding);
    }

    fn go_to_case(&mut self, finding: usize) -> bool {
        self.turn_to(finding);
        let Some(item) = self.board.item_with(finding) else { return false };
        if !self.board.select(item) {
            self.filter = Filter::default();
            self.relist(Some(item));
        }
        self.show(View::Cases);
        true
    }

    fn go_to_place(&mut self, finding: usize) -> bool {
        self.turn_to(finding);
        let place = self.snapshot.findings[finding].place().cloned();
        self.write_output(place.as_ref().map(|place| place.source.clone()));
        self.show(View::Output);
        let room = self.room(Pane::Output);
        // A crash has no place, and its traceback is at the end.
        self.sheet_mut(Pane::Output).reveal(place.map_or(usize::MAX, |place| place.span.start), room);
        true
    }

    /// Between the data in the Package pane and the place that it leaked to.
    fn go_to_other_end(&mut self) -> bool {
        let Some(index) = self.current_index().filter(|at| self.snapshot.findings[*at].is_leak()) else { return false };
        let entry = self.board.selected_item().and_then(|item| self.board.entry(item));
        let is_in_entry =
            entry.zip(self.snapshot.findings[index].place()).is_some_and(|(entry, place)| entry.place.contains(place));
        let from = self.focus;
        match from {
            Pane::Result | Pane::Output if self.go_to_case(index) => self.focus = Pane::Package,
            Pane::Package | Pane::CaseList if is_in_entry => self.focus = Pane::Result,
            _ => _ = self.go_to_place(index),
        }
        self.rewrite(true);
        true
    }

    /// The next leak in this view; past the last one, the first of the next solution that has new ones.
    fn step_to_leak(&mut self, step: isize) -> bool {
        let findings = &self.snapshot.findings;
        let is_leak = |at: &usize| findings[*at].is_leak();
        let (here, mut stops): (_, Vec<_>) = match self.view {
            View::Findings => (
                self.finding_cursor.selected,
                self.listed.iter().copied().enumerate().filter(|(_, at)| is_leak(at)).collect(),
            ),
            View::Output => (
                self.last_visited.unwrap_or(usize::MAX),
                self.own_findings().map(|(at, _)| (at, at)).filter(|(at, _)| is_leak(at)).collect(),
            ),
            View::Cases | View::Contestant => {
                let first_leak = |(row, listed): (usize, &Row)| match listed {
                    Row::Item(item) if self.is_board_current() => {
                        Some((row, self.board.items[*item].findings.iter().copied().find(is_leak)?))
                    }
                    _ => None,
                };
                (self.board.cursor.selected, self.board.rows.iter().enumerate().filter_map(first_leak).collect())
            }
        };
        let outcomes = self.snapshot.outcomes.len();
        let is_elsewhere = |at: &usize| {
            is_leak(at)
                && !findings[*at].repeat
                && (stops.is_empty() || findings[*at].outcome.is_some_and(|own| own != self.outcome))
        };
        let turns_away = |at: &usize| {
            (step * (findings[*at].outcome.unwrap_or_default() as isize - self.outcome as isize))
                .rem_euclid(outcomes.max(1) as isize)
        };
        let elsewhere =
            (0..findings.len()).filter(|_| self.view != View::Findings).filter(is_elsewhere).min_by_key(turns_away);
        if step < 0 {
            stops.reverse();
        }
        let onward = stops.iter().find(|(position, _)| position.cmp(&here) as isize == step).copied();
        let Some((position, finding)) = onward.or(elsewhere.map(|finding| (0, finding))).or(stops.first().copied())
        else {
            return false;
        };
        match self.view {
            View::Findings => self.go(Pane::FindingList, Motion::Rows(position as isize - here as isize)),
            View::Output => _ = self.go_to_place(finding),
            View::Cases | View::Contestant => _ = self.go_to_case(finding) || self.go_to_place(finding),
        }
        self.fit();
        true
    }
}

fn wrapped(at: usize, step: isize, length: usize) -> usize {
    (at as isize + step).rem_euclid(length.max(1) as isize).unsigned_abs()
}
