//! What keys and clicks do to a package.

use ratatui::layout::{Position, Rect};

use super::Scroll;
use crate::idx::Idx;
use crate::platform::Version;
use crate::tui::keys::{Action, Direction};
use crate::tui::state::{Browser, CaseRow, Filter, Pane, View};
use crate::tui::views;
use crate::tui::widgets::Motion;
use crate::tui::widgets::layout::inside;

/// How many rows of text one notch of the wheel scrolls.
const WHEEL_ROWS: isize = 3;

impl Browser {
    /// False if the action had nothing to act on.
    pub fn act(&mut self, action: Action) -> bool {
        match action {
            Action::Move(motion) => self.go(self.focus, motion),
            Action::Across(direction) if self.focus == Pane::RunGrid => {
                self.runs.columns.go(Motion::Rows(direction.step()), 0);
                self.follow_selection();
            }
            Action::Across(direction) | Action::Focus(direction) => self.move_focus(direction),
            Action::Show(view) => self.enter(view),
            Action::Open => self.open_selection(),
            Action::Leak(direction) => return self.step_to_leak(direction),
            Action::Difference(direction) => return self.step_to_difference(direction),
            Action::Zoom => self.is_zoomed = !self.is_zoomed,
            Action::Sort => self.sort(),
            Action::OtherEnd => return self.go_to_other_end(),
            Action::FilterLeaks => self.refilter(|filter| filter.leaks = !filter.leaks),
            Action::FilterFailures => self.refilter(|filter| filter.failures = !filter.failures),
            Action::FilterSide => self.refilter(Filter::next_side),
            Action::Back => self.go_back(),
            Action::Switch(direction) => self.switch_outcome(direction),
            Action::Version => self.switch_version(),
            _ => return false,
        }
        true
    }

    pub fn refilter(&mut self, change: impl FnOnce(&mut Filter)) {
        change(&mut self.filter);
        let selected = self.cases.selected_index();
        self.cases.apply(&self.filter, selected);
        if self.cases.selected_index() != selected {
            self.cases.go(Motion::Start, 0);
        }
        let cause = self.causes.selected().copied();
        self.list_causes();
        self.causes.select(|own| Some(*own) == cause);
        self.runs.apply(&self.snapshot, &self.filter);
        self.follow_selection();
    }

    pub fn work_on(&mut self) {
        let selected = self.cases.selected_index();
        self.cases.work_on(&self.filter);
        if self.cases.selected_index() != selected {
            self.follow_selection();
        }
    }

    /// Moves a text's cursor to the next match, round the end. False if the text has none.
    pub fn find_in_text(&mut self) -> bool {
        let room = self.room(self.focus);
        let Some(pager) = self.pagers.get(&self.focus) else {
            return true;
        };
        let query = self.filter.query();
        let find_from =
            |from| Some(from + query.find(pager.text.source.text().get(from..)?)?.start);
        let Some(found) = find_from(pager.cursor_row(room).next).or_else(|| find_from(0)) else {
            return self.filter.text.is_empty();
        };
        self.reveal(self.focus, found);
        true
    }

    /// False if it hit no pane.
    pub fn click(&mut self, at: Position) -> bool {
        let Some((pane, area)) = self.pane_at(at) else {
            return false;
        };
        let row = usize::from(at.y - area.y);
        let room = self.room(pane);
        self.focus = pane;
        match (pane, self.pagers.get_mut(&pane)) {
            (_, Some(pager)) => pager.point_at(row, room),
            (Pane::CaseList, _) => self.cases.go(self.cases.list.motion_to(row), 0),
            (Pane::CauseList, _) => self
                .causes
                .go(self.causes.motion_to(views::cause_at(self, row)), 0),
            _ => self.click_in_grid(row, usize::from(at.x - area.x)),
        }
        self.note_move_in(pane);
        true
    }

    pub fn wheel(&mut self, at: Position, notches: isize) {
        let Some((pane, _)) = self.pane_at(at) else {
            return;
        };
        let room = self.room(pane);
        match self.pagers.get_mut(&pane) {
            Some(pager) => pager.scroll(notches * WHEEL_ROWS, room),
            None => return self.go(pane, Motion::Rows(notches)),
        }
        self.note_move_in(pane);
    }

    /// Puts a text's cursor at an offset, unfolding what hides it.
    pub(super) fn reveal(&mut self, pane: Pane, offset: usize) {
        let fold = self
            .pagers
            .get(&pane)
            .and_then(|pager| pager.text.fold_at(offset));
        if fold.is_some() {
            self.shows_frames = true;
            self.refresh(Scroll::Keep);
        }
        self.scroll_to(pane, offset);
        self.note_move_in(pane);
        // The panes that follow the selection may have taken some of this one's room.
        self.scroll_to(pane, offset);
        self.fit();
    }

    fn scroll_to(&mut self, pane: Pane, offset: usize) {
        let room = self.room(pane);
        if let Some(pager) = self.pagers.get_mut(&pane) {
            pager.reveal(offset, room);
        }
    }

    fn go(&mut self, pane: Pane, motion: Motion) {
        let room = self.room(pane);
        let height = room.height.into();
        match (pane, self.pagers.get_mut(&pane)) {
            (_, Some(pager)) => pager.go(motion, room),
            (Pane::CaseList, _) => self.cases.go(motion, height),
            (Pane::CauseList, _) => self.causes.go(motion, height),
            _ => self.runs.rows.go(motion, height),
        }
        self.note_move_in(pane);
    }

    fn note_move_in(&mut self, pane: Pane) {
        if pane == self.view.main_pane() {
            self.follow_selection();
        }
    }

    fn pane_at(&self, at: Position) -> Option<(Pane, Rect)> {
        let mut insides = self.panes.iter().map(|(pane, area)| (*pane, inside(*area)));
        insides.find(|(_, area)| area.contains(at))
    }

    fn click_in_grid(&mut self, row: usize, cell: usize) {
        if let Some(row) = row.checked_sub(views::RUN_HEADING_ROWS.into()) {
            self.runs.rows.go(self.runs.rows.motion_to(row), 0);
        }
        if let Some(column) = views::column_at(self, cell) {
            self.runs.columns.go(self.runs.columns.motion_to(column), 0);
        }
    }

    fn move_focus(&mut self, direction: Direction) {
        let here = self.panes.iter().position(|(pane, _)| *pane == self.focus);
        let mut round = direction.round(here.unwrap_or_default(), self.panes.len());
        self.focus = round.next().map_or(self.focus, |next| self.panes[next].0);
    }

    /// Changes view, and takes along what of the selection the new one can show.
    fn enter(&mut self, view: View) {
        let cause = self.current_cause();
        if view == View::Output && self.output_file.take().is_some() {
            self.pagers.remove(&Pane::Output);
        }
        match (view, cause) {
            (View::Findings, Some(cause)) => _ = self.causes.select(|own| *own == cause),
            (View::Source, Some(cause)) if self.go_to_line(cause) => return,
            (View::Runs, _) => self.select_shown_run(),
            _ => {}
        }
        self.show(view);
    }

    fn go_back(&mut self) {
        if self.is_zoomed {
            self.is_zoomed = false;
        } else if !self.filter.is_empty() {
            self.refilter(|filter| *filter = Filter::default());
        } else if !self.is_in_main_pane() {
            self.focus = self.view.main_pane();
        } else {
            self.show(View::Cases);
        }
    }

    /// The selection goes to the top of its group, where what was sorted for is.
    fn sort(&mut self) {
        let group = self.cases.selected().map(|case| case.joined.group());
        self.filter.next_order();
        self.cases.apply(&self.filter, None);
        let is_heading =
            |row: &CaseRow| matches!(row, CaseRow::Group { group: own, .. } if Some(*own) == group);
        self.cases.list.select(is_heading);
        self.cases.go(Motion::Rows(0), 0);
        self.show(View::Cases);
    }

    pub fn filter_by_tag(&mut self, tag: Option<String>) {
        self.refilter(|filter| filter.tag = tag);
        self.show(View::Cases);
    }

    fn switch_outcome(&mut self, direction: Direction) {
        let here = self.outcome.map_or(0, Idx::get);
        let next = direction.round(here, self.snapshot.outcomes.len()).next();
        self.show_outcome(next.map(Idx::new));
        self.select_shown_run();
        self.refresh(Scroll::Reset);
    }

    pub(super) fn select_shown_run(&mut self) {
        let shown = self.outcome;
        self.runs.rows.select(|row| row.outcome() == shown);
    }

    fn switch_version(&mut self) {
        self.version = match self.version {
            Version::Spec => Version::Latest,
            Version::Latest => Version::Spec,
        };
        self.show(View::Contestant);
    }
}
