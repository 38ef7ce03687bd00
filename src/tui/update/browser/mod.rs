//! Keeps a package's panes in step with its state.

mod case;
mod follow;
mod jump;
mod navigate;
mod next_leak;
mod selection;

use ratatui::layout::Rect;

use crate::audit::Cause;
use crate::idx::{Idx, Indexed};
use crate::outcome::Outcome;
use crate::tui::keys::Direction;
use crate::tui::state::{Browser, CaseList, Pane, Preferences, View};
use crate::tui::views;
use crate::tui::widgets::list::List;
use crate::tui::widgets::pager::Pager;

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
        // Nothing that is to be masked may wait for another thread.
        if self.awaited.is_some() {
            self.follow_selection();
        }
    }

    pub(super) fn fit_into(&mut self, body: Rect) {
        if std::mem::replace(&mut self.body, body) != body {
            self.refresh(Scroll::Keep);
        }
        self.fit();
    }

    fn show(&mut self, view: View) {
        self.is_zoomed &= self.view == view;
        self.view = view;
        self.awaited = None;
        self.focus = view.main_pane();
        self.refresh(Scroll::Reset);
    }

    /// Makes the case list that of an outcome, at the same case.
    fn show_outcome(&mut self, outcome: Option<Idx<Outcome>>) {
        self.outcome = outcome;
        let earlier = self.history.before(&self.snapshot);
        let newer = CaseList::new(self.snapshot.clone(), outcome, earlier);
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
        self.write_panes(|_| true, scroll);
    }

    fn follow_selection(&mut self) {
        self.write_panes(Pane::follows_selection, Scroll::Reset);
    }

    fn write_panes(&mut self, is_wanted: impl Fn(Pane) -> bool, scroll: Scroll) {
        if self.view == View::Cases {
            self.write_case(scroll);
        }
        for &pane in self.view.panes() {
            if is_wanted(pane) && !pane.shows_case() {
                self.write(pane, scroll);
            }
        }
        self.fit();
        if self.view == View::Cases && scroll == Scroll::Reset {
            self.reveal_troubles();
        }
    }

    /// Scrolls the case's panes, once they have their places, to their first leaks and faults.
    fn reveal_troubles(&mut self) {
        for pane in [Pane::Package, Pane::Result, Pane::Calls] {
            let room = self.room(pane);
            if let Some(pager) = self.pagers.get_mut(&pane) {
                pager.reveal_trouble(room);
            }
        }
        self.fit();
    }

    fn write(&mut self, pane: Pane, scroll: Scroll) {
        self.put(pane, views::text(self, pane), scroll);
    }

    fn put(&mut self, pane: Pane, text: Option<Pager>, scroll: Scroll) {
        let older = self.pagers.remove(&pane);
        let Some(mut newer) = text else { return };
        match older {
            Some(older) if scroll == Scroll::Keep || !pane.follows_selection() => {
                newer.resume(&older)
            }
            _ if matches!(pane, Pane::Output | Pane::Source) => {
                newer.reveal_trouble(self.room(pane))
            }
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
        for (pane, area) in self.panes.iter_mut().filter(|_| self.is_zoomed) {
            *area = if *pane == self.focus {
                self.body
            } else {
                Rect::ZERO
            };
        }
        for (pane, _) in self.panes.clone() {
            let room = self.room(pane);
            match (pane, self.pagers.get_mut(&pane)) {
                (_, Some(pager)) => pager.fit(room),
                (Pane::CaseList, _) => self.cases.list.fit(room.height.into()),
                (Pane::CauseList, _) => {
                    self.causes.scroll_to(views::first_cause(self, room.height))
                }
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

/// The position of the nearest row that is wanted, going round the end.
fn next_row<T>(
    list: &List<T>,
    direction: Direction,
    is_wanted: impl Fn(&T) -> bool,
) -> Option<usize> {
    let mut round = direction.round(list.position(), list.rows().len());
    round.find(|at| is_wanted(&list.rows()[*at]))
}
