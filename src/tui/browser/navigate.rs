//! What keys and clicks do to an open package.

use ratatui::layout::Position;

use super::{Browser, Scroll};
use crate::platform::Version;
use crate::tui::filter::{Filter, Query};
use crate::tui::keys::{Action, Motion, View};
use crate::tui::layout::{Pane, inside};

/// How many rows of text one notch of the wheel scrolls.
const WHEEL_ROWS: isize = 3;

impl Browser {
    /// False if the action had nothing to act on.
    pub fn act(&mut self, action: Action) -> bool {
        match action {
            Action::Move(motion) => self.go(self.focus, motion),
            Action::Focus(step) => {
                let panes = self.panes();
                let at = panes
                    .iter()
                    .position(|(pane, _)| *pane == self.focus)
                    .unwrap_or_default();
                self.focus = panes[wrapped(at, step, panes.len())].0;
            }
            Action::Show(View::Output) => self.show_own_output(),
            Action::Show(view) => self.show(view),
            Action::Open => self.open(),
            Action::Leak(step) => return self.step_to_leak(step),
            Action::OtherEnd => return self.go_to_other_end(),
            Action::FilterLeaks => self.refilter(|filter| filter.leaks = !filter.leaks),
            Action::FilterFailures => self.refilter(|filter| filter.failures = !filter.failures),
            Action::FilterSide => self.refilter(Filter::next_side),
            Action::Back if !self.filter.is_empty() => {
                self.refilter(|filter| *filter = Filter::default())
            }
            Action::Back if self.focus != Pane::CaseList => self.show(View::Cases),
            Action::Switch(step) => {
                self.switch_to(wrapped(self.outcome, step, self.snapshot.outcomes.len()))
            }
            Action::Version => {
                self.version = if self.version == Version::Spec {
                    Version::Latest
                } else {
                    Version::Spec
                };
                self.show(View::Contestant);
            }
            _ => return false,
        }
        self.fit();
        true
    }

    pub fn switch_to(&mut self, outcome: usize) {
        self.show_outcome(outcome);
        self.rewrite(Scroll::Reset);
    }

    pub fn refilter(&mut self, change: impl FnOnce(&mut Filter)) {
        change(&mut self.filter);
        let selected = self.board.selected();
        self.relist(selected);
        if self.board.selected() != selected {
            self.board.go(Motion::Start, 0);
        }
        self.rewrite(Scroll::Reset);
    }

    pub fn search_on(&mut self) {
        let selected = self.board.selected();
        self.board.search_on(&self.filter);
        if self.board.selected() != selected {
            self.board.go(Motion::Start, 0);
            self.rewrite(Scroll::Reset);
        }
    }

    /// Moves the Output view to the next match after the cursor's row, round the end.
    pub fn find_in_output(&mut self) -> bool {
        let (room, query) = (self.room(Pane::Output), Query::new(&self.filter.query));
        let sheet = self.sheet_mut(Pane::Output);
        let find_from = |from: usize| {
            query
                .find(sheet.source.text().get(from..)?)
                .map(|(start, _)| from + start)
        };
        let Some(found) = find_from(sheet.cursor_row(room).end).or_else(|| find_from(0)) else {
            return false;
        };
        sheet.reveal(found, room);
        self.fit();
        true
    }

    pub fn click(&mut self, at: Position) {
        let Some((pane, area)) = self
            .panes()
            .into_iter()
            .find(|(_, area)| inside(*area).contains(at))
        else {
            return;
        };
        let row = usize::from(at.y - inside(area).y);
        self.focus = pane;
        match pane {
            Pane::CaseList => self.go(pane, self.board.cursor.motion_to(row)),
            Pane::FindingList => self.go(pane, self.finding_cursor.motion_to(row)),
            _ => {
                let sheet = self.sheet_mut(pane);
                sheet.cursor = sheet
                    .rows(pane.room(area))
                    .take(row + 1)
                    .last()
                    .map_or(0, |row| row.span.start);
            }
        }
        self.fit();
    }

    pub fn wheel(&mut self, at: Position, notches: isize) {
        match self.panes().into_iter().find(|(_, area)| area.contains(at)) {
            Some((pane @ (Pane::CaseList | Pane::FindingList), _)) => {
                self.go(pane, Motion::Rows(notches))
            }
            Some((pane, area)) => self
                .sheet_mut(pane)
                .scroll(notches * WHEEL_ROWS, pane.room(area)),
            None => {}
        }
        self.fit();
    }

    pub(super) fn go(&mut self, pane: Pane, motion: Motion) {
        let room = self.room(pane);
        match pane {
            Pane::CaseList => self.board.go(motion, room.height.into()),
            Pane::FindingList => {
                self.finding_cursor
                    .go(motion, self.listed.len(), room.height.into())
            }
            _ => return self.sheet_mut(pane).go(motion, room),
        }
        self.rewrite(Scroll::Reset);
    }

    fn show_own_output(&mut self) {
        self.show(View::Output);
        self.write_output(None);
        let room = self.room(Pane::Output);
        let output = self.sheet_mut(Pane::Output);
        if output.cursor == 0 {
            output.reveal_leak(room);
        }
    }

    pub(super) fn show(&mut self, view: View) {
        self.view = view;
        self.focus = self.panes()[0].0;
        self.rewrite(Scroll::Reset);
    }
}

fn wrapped(at: usize, step: isize, length: usize) -> usize {
    (at as isize + step)
        .rem_euclid(length.max(1) as isize)
        .unsigned_abs()
}
