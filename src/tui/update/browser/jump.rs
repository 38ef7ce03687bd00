//! Goes to a finding: to its case, its line of code or its place in the text.

use super::Scroll;
use crate::audit::{Cause, Finding, Rule, Verdict};
use crate::idx::Idx;
use crate::outcome::Outcome;
use crate::tui::state::{Browser, CaseRef, Filter, JoinedCase, Pane, View};

impl Browser {
    /// To the first leaking case, or else the worst cause if that fails the package, or else the first failed case.
    pub fn go_to_worst(&mut self) {
        let snapshot = self.snapshot.clone();
        let leaks = snapshot.causes.iter().filter(|cause| cause.is_open_leak());
        if let Some(in_a_run) = leaks
            .map(|cause| cause.lead)
            .find(|at| snapshot.findings[*at].outcome.is_some())
        {
            self.turn_to(in_a_run);
        }
        let is_open_leak = |finding: &Finding| finding.is_leak() && finding.accepted.is_none();
        let cases = &self.cases;
        let leaking = cases.find(|case| case.findings().any(is_open_leak));
        match leaking {
            Some(case) => self.go_to_joined(case),
            None if snapshot.verdict <= Verdict::Errors => self.show(View::Findings),
            None => self.go_to_failure(),
        }
    }

    /// In the best solution's run, if that is what failed.
    /// A run that ended with no result has no failed case, and the last that it was asked about stands in.
    pub(super) fn go_to_failure(&mut self) {
        let mut causes = self.snapshot.causes.iter();
        if let Some(cause) =
            causes.find(|cause| cause.rule == Rule::SolutionFailed && !cause.accepted)
        {
            self.turn_to(cause.lead);
        }
        let failed = self
            .cases
            .find(|case| case.joined.has_failed() && !case.joined.is_whole_file);
        let last_asked = || {
            let unfinished = self
                .outcome
                .filter(|at| self.snapshot.outcomes[*at].result.is_none())?;
            let call = self.snapshot.calls(unfinished).all().last()?;
            self.cases.find(|case| case.is_subject_of(call))
        };
        match failed.or_else(last_asked) {
            Some(case) => self.go_to_joined(case),
            None => self.show(View::Cases),
        }
    }

    /// Selects a cause in the view that is on screen, or else in one that can show it.
    pub(super) fn select_cause(&mut self, cause: Idx<Cause>) {
        let lead = self.snapshot.causes[cause].lead;
        self.turn_to(lead);
        self.select_shown_run();
        if !self.causes.select(|own| *own == cause) {
            self.refilter(|filter| *filter = Filter::default());
            self.causes.select(|own| *own == cause);
        }
        let is_shown = match self.view {
            View::Source => self.go_to_line(cause),
            View::Cases | View::Output | View::Contestant => self.go_to_case(lead),
            View::Runs if self.snapshot.findings[lead].outcome.is_some() => {
                return self.show(View::Runs);
            }
            View::Runs | View::Findings => false,
        };
        if !is_shown {
            self.show(View::Findings);
        }
    }

    pub(super) fn open_selection(&mut self) {
        if self.toggle_fold().is_some() {
            return;
        }
        let finding = self.current_finding();
        match self.view {
            View::Runs => self.open_run(),
            View::Cases if self.is_in_main_pane() => self.focus = Pane::Package,
            View::Cases => finding.into_iter().for_each(|at| self.go_to_place(at)),
            View::Output => {
                if !finding.is_some_and(|at| self.go_to_case(at)) {
                    self.shows_frames = !self.shows_frames;
                    self.refresh(Scroll::Keep);
                }
            }
            View::Findings | View::Contestant | View::Source => {
                let Some(finding) = finding else { return };
                let cause = self.snapshot.cause_of(finding);
                let is_at_line = self.view == View::Findings && self.go_to_line(cause);
                if !is_at_line && !self.go_to_case(finding) {
                    self.go_to_place(finding);
                }
            }
        }
    }

    /// Between the data in the Package pane and the place that it leaked to.
    pub(super) fn go_to_other_end(&mut self) -> bool {
        let Some(at) = self.current_finding() else {
            return false;
        };
        let leak = &self.snapshot.findings[at];
        if !leak.is_leak() {
            return false;
        }
        let entry = self.cases.selected().and_then(CaseRef::entry);
        let ends = entry.zip(leak.place());
        let is_in_entry = ends.is_some_and(|(entry, place)| entry.place.contains(place));
        let is_at_leak = matches!(self.focus, Pane::Result | Pane::Output);
        if is_at_leak && self.go_to_case(at) {
            self.focus = Pane::Package;
        } else if is_in_entry && matches!(self.focus, Pane::Package | Pane::CaseList) {
            self.focus = Pane::Result;
        } else {
            self.go_to_place(at);
        }
        true
    }

    /// False if the cause is at no line of the code.
    pub(super) fn go_to_line(&mut self, cause: Idx<Cause>) -> bool {
        let Some(line) = self.line_of(self.lead(&self.snapshot.causes[cause])) else {
            return false;
        };
        let place = line.place();
        self.show(View::Source);
        let pager = self.pagers.get(&Pane::Source);
        let offset = pager.and_then(|pager| pager.offset_of(&place));
        self.reveal(Pane::Source, offset.unwrap_or_default());
        true
    }

    /// The selected run at the selected case, or the probes that a row stands for.
    fn open_run(&mut self) {
        let Some(outcome) = self.runs.selected() else {
            self.runs.is_unfolded = true;
            self.runs.apply(&self.snapshot, &self.filter);
            return self.follow_selection();
        };
        self.turn_to_outcome(Some(outcome));
        let column = self.runs.columns.selected();
        let entry = column.and_then(|column| column.entry_in(&self.snapshot, outcome));
        let case = column.and_then(|column| column.case());
        let is_wanted = |CaseRef { joined, .. }: CaseRef<'_>| match entry {
            Some(_) => joined.entry == entry,
            None => case.is_some() && joined.case == case,
        };
        match self.cases.find(is_wanted) {
            Some(case) => self.go_to_joined(case),
            None => self.show(View::Cases),
        }
    }

    /// False if the finding is about no case.
    pub(super) fn go_to_case(&mut self, finding: Idx<Finding>) -> bool {
        let own = &self.snapshot.findings[finding];
        if own.case.is_none() && own.entry.is_none() {
            return false;
        }
        self.turn_to(finding);
        let case = self
            .cases
            .find(|case| case.joined.findings().contains(&finding));
        case.inspect(|case| self.go_to_joined(*case)).is_some()
    }

    fn go_to_joined(&mut self, case: Idx<JoinedCase>) {
        if !self.cases.select(case) {
            self.refilter(|filter| *filter = Filter::default());
            self.cases.select(case);
        }
        self.show(View::Cases);
    }

    fn go_to_place(&mut self, finding: Idx<Finding>) {
        self.turn_to(finding);
        let place = self.snapshot.findings[finding].place().cloned();
        let is_in_outcome = |text| place.as_ref().is_none_or(|place| place.is_in(text));
        self.output_file = match self.outcome_text() {
            Some(text) if is_in_outcome(text) => None,
            _ => place.as_ref().map(|place| place.source.clone()),
        };
        self.show(View::Output);
        // A crash has no place, and its traceback is at the end.
        self.reveal(
            Pane::Output,
            place.map_or(usize::MAX, |place| place.span.start),
        );
    }

    /// Shows the outcome that a finding is of.
    fn turn_to(&mut self, finding: Idx<Finding>) {
        self.turn_to_outcome(self.snapshot.findings[finding].outcome.or(self.outcome));
    }

    fn turn_to_outcome(&mut self, outcome: Option<Idx<Outcome>>) {
        if outcome != self.outcome || !self.are_cases_current() {
            self.show_outcome(outcome);
        }
    }
}
