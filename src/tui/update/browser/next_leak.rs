//! Steps from leak to leak, in whichever view is on screen.

use super::next_row;
use crate::audit::Finding;
use crate::idx::{Idx, Indexed};
use crate::tui::keys::Direction;
use crate::tui::state::{Browser, CaseRow, RunRow, View};

impl Browser {
    /// The next leak in this view. Past its last, the next run's or else the view's first.
    pub(super) fn step_to_leak(&mut self, direction: Direction) -> bool {
        let has_moved = match self.view {
            View::Cases => self.step_to_leaking_case(direction),
            View::Findings => self.step_to_leaking_cause(direction) || self.wrap_to_leak(direction),
            View::Runs => self.step_to_leaking_run(direction),
            View::Output | View::Contestant | View::Source => self.step_to_leak_in_text(direction),
        };
        if has_moved {
            return true;
        }
        let first = self
            .snapshot
            .causes
            .iter()
            .position(|cause| cause.rule.is_leak());
        first
            .inspect(|at| self.select_cause(Idx::new(*at)))
            .is_some()
    }

    /// False if there is none before the end of the list.
    pub fn step_to_leaking_cause(&mut self, direction: Direction) -> bool {
        let next = self.next_leaking_cause(direction);
        next.is_some_and(|at| direction.leads(self.causes.position(), at))
            && self.wrap_to_leak(direction)
    }

    fn next_leaking_cause(&self, direction: Direction) -> Option<usize> {
        next_row(&self.causes, direction, |at| {
            self.snapshot.causes[*at].rule.is_leak()
        })
    }

    fn wrap_to_leak(&mut self, direction: Direction) -> bool {
        let Some(next) = self.next_leaking_cause(direction) else {
            return false;
        };
        self.causes.go_to(next);
        self.follow_selection();
        true
    }

    fn step_to_leaking_case(&mut self, direction: Direction) -> bool {
        if !self.are_cases_current() {
            return false;
        }
        let cases = &self.cases;
        let has_leak = |row: &CaseRow| row.case().is_some_and(|at| cases.get(at).has_leak());
        let next = next_row(&cases.list, direction, has_leak);
        let is_ahead = next.is_some_and(|next| direction.leads(cases.list.position(), next));
        if !is_ahead
            && let Some(leak) = self.leak_in_another_run(direction)
            && self.go_to_case(leak)
        {
            return true;
        }
        let Some(next) = next else { return false };
        self.cases.list.go_to(next);
        self.follow_selection();
        true
    }

    /// The first leak of the nearest run that shows one which no earlier run does.
    fn leak_in_another_run(&self, direction: Direction) -> Option<Idx<Finding>> {
        let here = self.outcome?;
        let count = self.snapshot.outcomes.len();
        let distance = |(_, leak): &(_, &Finding)| {
            let there = leak.outcome.map_or(0, Idx::get);
            match direction {
                Direction::Next => (count + there - here.get()) % count,
                Direction::Previous => (count + here.get() - there) % count,
            }
        };
        let findings = self.snapshot.findings.indexed();
        let leaks = findings.filter(|(_, own)| own.is_leak() && !own.repeat);
        let elsewhere = leaks.filter(|(_, leak)| leak.outcome.is_some_and(|own| own != here));
        elsewhere.min_by_key(distance).map(|(at, _)| at)
    }

    fn step_to_leaking_run(&mut self, direction: Direction) -> bool {
        let has_leak = |row: &RunRow| {
            row.outcome()
                .is_some_and(|at| self.runs.has_leak(&self.snapshot, at))
        };
        let Some(next) = next_row(&self.runs.rows, direction, has_leak) else {
            return false;
        };
        self.runs.rows.go_to(next);
        self.follow_selection();
        true
    }

    fn step_to_leak_in_text(&mut self, direction: Direction) -> bool {
        if self.focus.follows_selection() {
            self.focus = self.view.main_pane();
        }
        let Some(pager) = self.pagers.get(&self.focus) else {
            return false;
        };
        let row = pager.cursor_row(self.room(self.focus));
        let leaks = pager.leak_starts();
        let next = match direction {
            Direction::Next => leaks.clone().find(|at| *at >= row.next).or(leaks.min()),
            Direction::Previous => leaks
                .clone()
                .rfind(|at| *at < row.span.start)
                .or(leaks.max()),
        };
        next.inspect(|at| self.reveal(self.focus, *at)).is_some()
    }
}
