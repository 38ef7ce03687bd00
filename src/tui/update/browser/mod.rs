//! Keeps a package's panes in step with its state.

mod follow;
mod jump;
mod navigate;
mod next_leak;
mod selection;

use ratatui::layout::Rect;

use crate::audit::Cause;
use crate::idx::{Idx, Indexed};
use crate::outcome::Outcome;
use crate::tui::state::{Browser, CaseList, Pane, Preferences, View};
use crate::tui::views;

/// What becomes of the panes that follow the selection.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scroll {
    /// To the top, or to the first leak.
    Reset,
    Keep,
}

impl Browser {
    pub(super) fn set_preferences(&mut self, preferences: Preferences) {
        self.preferences = preferences;
        self.refresh(Scroll::Keep);
    }

    pub(super) fn fit_into(&mut self, body: Rect) {
        if std::mem::replace(&mut self.body, body) != body {
            self.refresh(Scroll::Keep);
        }
        self.fit();
    }

    fn show(&mut self, view: View) {
        self.view = view;
        self.focus = view.main_pane();
        self.refresh(Scroll::Reset);
    }

    /// Makes the case list that of an outcome, at the same case.
    fn show_outcome(&mut self, outcome: Option<Idx<Outcome>>) {
        self.outcome = outcome;
        let newer = CaseList::new(self.snapshot.clone(), outcome);
        let older = std::mem::replace(&mut self.cases, newer);
        self.cases.succeed(older, &self.filter);
    }

    fn list_causes(&mut self) {
        let query = self.filter.query();
        let is_listed = |cause: &Cause| {
            let is_found = || query.is_in(cause.rule.id()) || query.is_in(&self.message(cause));
            (!self.filter.leaks || cause.rule.is_leak()) && is_found()
        };
        let causes = self.snapshot.causes.indexed();
        let listed = causes.filter(|(_, cause)| is_listed(cause));
        self.causes.replace(listed.map(|(at, _)| at).collect());
    }

    /// Writes every pane of the view again.
    fn refresh(&mut self, scroll: Scroll) {
        for pane in self.view.panes() {
            self.write(*pane, scroll);
        }
        self.fit();
    }

    fn follow_selection(&mut self) {
        for pane in self.view.panes() {
            if pane.follows_selection() {
                self.write(*pane, Scroll::Reset);
            }
        }
        self.fit();
    }

    fn write(&mut self, pane: Pane, scroll: Scroll) {
        let older = self.pagers.remove(&pane);
        let Some(mut newer) = views::text(self, pane) else {
            return;
        };
        match older {
            Some(older) if scroll == Scroll::Keep || !pane.follows_selection() => {
                newer.resume(&older)
            }
            _ if pane.opens_at_leak() => newer.reveal_leak(self.room(pane)),
            _ => {}
        }
        self.pagers.insert(pane, newer);
    }

    /// Gives each pane its place, and keeps its cursor on screen.
    fn fit(&mut self) {
        self.panes = views::arrange(self);
        if self.panes.iter().all(|(pane, _)| *pane != self.focus) {
            self.focus = self.view.main_pane();
        }
        for (pane, _) in self.panes.clone() {
            let room = self.room(pane);
            match (pane, self.pagers.get_mut(&pane)) {
                (_, Some(pager)) => pager.fit(room),
                (Pane::CaseList, _) => self.cases.list.fit(room.height.into()),
                (Pane::CauseList, _) => self.causes.fit(room.height.into()),
                (Pane::RunGrid, _) => {
                    let height = room.height.saturating_sub(views::RUN_HEADING_ROWS);
                    self.runs.rows.fit(height.into());
                    self.runs.columns.fit(views::shown_columns(self));
                }
                _ => {}
            }
        }
    }
}
