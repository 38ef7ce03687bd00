//! Opens a snapshot, and follows it with newer ones.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::Scroll;
use crate::audit::{Rule, Verdict};
use crate::idx::{Idx, Indexed};
use crate::load::Snapshot;
use crate::outcome::Outcome;
use crate::tui::state::{
    Browser, Code, Pane, Pending, Preferences, RunRow, View, fatal_fault, name_of,
};

impl Browser {
    pub fn open(snapshot: Arc<Snapshot>, preferences: Preferences, body: Rect) -> Self {
        let mut browser = Self::preview(snapshot, preferences, body);
        browser.go_to_worst();
        // The runs that are still going may find the first leak.
        browser.pending.takes_new_leak = browser.snapshot.verdict != Verdict::Leaks;
        browser
    }

    /// Its causes, to be shown below a bank's list.
    pub fn preview(snapshot: Arc<Snapshot>, preferences: Preferences, body: Rect) -> Self {
        let mut browser = Self::new(snapshot, preferences, body);
        browser.history.record(&browser.snapshot);
        browser.cases.apply(&browser.filter, None);
        browser.runs.follow(&browser.snapshot, &browser.filter);
        browser.list_causes();
        browser.show(View::Findings);
        browser
    }

    /// Notes that a load has begun. Returns the run that the user is looking at.
    pub fn await_load(&mut self) -> Option<String> {
        self.pending.takes_new_leak = true;
        self.pending
            .run
            .clone()
            .or_else(|| self.shown_outcome()?.name.clone())
    }

    /// The run, the selection, the scroll and the filter stay, unless there is a new leak to show.
    pub fn follow(&mut self, snapshot: Arc<Snapshot>) {
        let run = self
            .pending
            .run
            .take()
            .or_else(|| self.shown_outcome()?.name.clone());
        let cause = self
            .pending
            .cause
            .take()
            .or(self.selected_cause().map(|cause| cause.id));
        let row = self
            .runs
            .selected()
            .map(|at| name_of(&self.snapshot.outcomes[at]));
        self.snapshot = snapshot;
        self.failure = None;
        self.code = Code::of(&self.snapshot);

        let snapshot = self.snapshot.clone();
        let same_run = snapshot.outcomes.indexed().find(|(_, own)| own.name == run);
        let outcome = same_run
            .or(snapshot.outcomes.indexed().next())
            .map(|(at, _)| at);
        let has_broken = self.turn_to_newer(outcome);
        self.list_causes();
        let has_cause = self
            .causes
            .select(|at| Some(snapshot.causes[*at].id) == cause);
        self.runs.follow(&snapshot, &self.filter);
        let name = |row: &RunRow| Some(name_of(&snapshot.outcomes[row.outcome()?]));
        self.runs
            .rows
            .select(|own| row.is_some() && name(own) == row);
        if !snapshot.is_finished() {
            self.pending.run = if same_run.is_none() { run } else { None };
            self.pending.cause = if has_cause { None } else { cause };
        }
        self.renew_output_file();
        self.refresh(if has_broken {
            Scroll::Reset
        } else {
            Scroll::Keep
        });
        self.take_in_news(has_broken);
    }

    /// True if the evaluator has lost its result, in which case the last good cases stay. Where the
    /// solution is at fault, its calls say more.
    fn turn_to_newer(&mut self, outcome: Option<Idx<Outcome>>) -> bool {
        let had_result = self.cases.outcome().is_some_and(|old| old.result.is_some());
        let lacks_result = outcome.is_some_and(|at| {
            let outcome = &self.snapshot.outcomes[at];
            outcome.result.is_none() && outcome.run.as_ref().and_then(fatal_fault).is_none()
        });
        if had_result && lacks_result {
            self.outcome = outcome;
            return true;
        }
        self.show_outcome(outcome);
        false
    }

    fn take_in_news(&mut self, has_broken: bool) {
        if has_broken {
            // Leaks that go because the evaluator crashed are not fixed.
            self.history.changes = None;
            return;
        }
        if self.pending.shows_mutants {
            self.show_mutants();
        } else if self.pending.takes_new_leak && !self.is_user_busy() {
            if let Some(leak) = self.history.new_leak(&self.snapshot) {
                self.pending = Pending::default();
                self.select_cause(leak);
            } else if self.history.is_empty() && self.snapshot.verdict == Verdict::Errors {
                // The package is still opening, and a later run has found its first error.
                self.causes.go_to(0);
                self.show(View::Findings);
            } else if self.view == View::Cases
                && (self.history.is_empty() || self.has_lost_result())
            {
                self.go_to_failure();
            }
        }
        if self.has_lost_result() {
            self.history.changes = None;
        } else {
            self.history.record(&self.snapshot);
        }
    }

    /// Their first finding, or else what the check of the tests says of them.
    fn show_mutants(&mut self) {
        if !self.snapshot.is_finished() {
            return;
        }
        self.pending = Pending::default();
        let mut causes = self.snapshot.causes.iter();
        let weak = causes.position(|cause| cause.rule == Rule::WeakTests);
        self.show(View::Findings);
        match weak {
            Some(cause) => self.select_cause(Idx::new(cause)),
            None => {
                let verdict = self.pagers.get(&Pane::Verdict);
                let tests = verdict.and_then(|pager| pager.stops.first().copied());
                self.focus = Pane::Verdict;
                self.reveal(Pane::Verdict, tests.unwrap_or_default());
            }
        }
    }

    /// Whether the run on show had a result before the save, and has none now.
    fn has_lost_result(&self) -> bool {
        let shown = self.shown_outcome().filter(|own| own.result.is_none());
        let before = self.history.before(&self.snapshot);
        shown.zip(before).is_some_and(|(shown, before)| {
            let mut outcomes = before.outcomes.iter();
            outcomes.any(|own| own.name == shown.name && own.result.is_some())
        })
    }

    /// They have narrowed the lists, or are reading a text.
    fn is_user_busy(&self) -> bool {
        let is_reading = matches!(self.view, View::Output | View::Contestant);
        is_reading || !self.is_in_main_pane() || !self.filter.is_empty()
    }

    /// Keeps the Output view on a file of the package for as long as that has a finding.
    fn renew_output_file(&mut self) {
        let Some(shown) = self.output_file.take() else {
            return;
        };
        let places = self.snapshot.findings.iter().filter_map(|own| own.place());
        let mut sources = places.map(|place| &place.source);
        self.output_file = sources.find(|source| source.file == shown.file).cloned();
    }
}
