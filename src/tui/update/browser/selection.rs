//! What the selection stands for: a finding, a place to edit, text to copy.

use crate::audit::{Cause, Fact, Finding, Rule, Severity};
use crate::config;
use crate::idx::Idx;
use crate::source::json::{self, Kind};
use crate::source::{Location, Place};
use crate::tui::state::{Browser, CaseRef, Pane, View, first_fault, solution_at};

impl Browser {
    /// The file and line that the selection is about.
    pub fn location(&self) -> Option<Location> {
        if let Some(solution) = self.solution_to_mend() {
            return Some(solution);
        }
        let under_cursor = self.place_at_cursor().map(Place::location);
        if let Some(location) = under_cursor
            && location.file.path().is_some()
        {
            return Some(location);
        }
        if let Some(finding) = self.current_finding() {
            return Some(self.snapshot.location_of(&self.snapshot.findings[finding]));
        }
        match self.cases.selected().and_then(CaseRef::record) {
            Some(case) if self.view == View::Cases => Some(case.record.location()),
            _ => Some(Location::of_file(
                self.snapshot.package.as_ref()?.evaluator_file(),
            )),
        }
    }

    /// The whole case, the value or line under the cursor, or the cause.
    pub fn selection_text(&self) -> Option<String> {
        match self.focus {
            Pane::CaseList => {
                let case = self.cases.selected()?;
                let record = case.record().map(|case| &case.record);
                record
                    .or(case.entry().map(|entry| &entry.place))
                    .map(value_text)
            }
            Pane::Package | Pane::Result => self.place_at_cursor().map(value_text),
            Pane::Difference | Pane::Calls => match self.place_at_cursor() {
                Some(place) => Some(value_text(place)),
                None => Some(self.pagers.get(&self.focus)?.line_at_cursor().to_owned()),
            },
            Pane::Practice | Pane::Contest => self.place_at_cursor().map(value_text),
            Pane::Source | Pane::CauseSource => Some(self.place_at_cursor()?.text().to_owned()),
            Pane::Output | Pane::Verdict => {
                Some(self.pagers.get(&self.focus)?.line_at_cursor().to_owned())
            }
            Pane::CauseList | Pane::Cause | Pane::CaseFindings | Pane::LineCauses => {
                self.cause_text()
            }
            Pane::RunGrid | Pane::RunCauses => self.cause_text(),
        }
    }

    pub fn path_at_cursor(&self) -> Option<String> {
        let part = self.pagers.get(&self.focus)?.part_at_cursor()?;
        // The two sides of a difference fold apart, under a sign each.
        Some(part.path.trim_start_matches(['-', '+']).to_owned()).filter(|path| !path.is_empty())
    }

    /// The `[[accept]]` entry for the selected cause, or a whole file with it if the package has none.
    pub fn exception_text(&self, names_package: bool) -> Option<String> {
        let cause = &self.snapshot.causes[self.current_cause()?];
        let entry = self.snapshot.accept_entry(cause, names_package);
        let package = self.snapshot.package.as_ref();
        let has_file = package.is_some_and(|package| package.tree.find(config::FILE).is_some());
        Some(if names_package || has_file {
            entry
        } else {
            format!("version = 1\n\n{entry}")
        })
    }

    pub(super) fn current_cause(&self) -> Option<Idx<Cause>> {
        Some(self.snapshot.cause_of(self.current_finding()?))
    }

    /// The finding that the selection or the cursor is on.
    pub(super) fn current_finding(&self) -> Option<Idx<Finding>> {
        let lead = |cause: &Idx<Cause>| self.snapshot.causes[*cause].lead;
        match self.view {
            View::Cases => self
                .breakdown()
                .or(self.selected_findings().first().copied()),
            View::Findings => self.causes.selected().map(lead),
            View::Output => {
                let pager = self.pagers.get(&Pane::Output)?;
                let row = pager.cursor_row(self.room(Pane::Output));
                self.finding_in(&pager.text.source.place(row.span))
            }
            View::Contestant => self.finding_in(self.place_at_cursor()?),
            View::Source => self.selected_line()?.causes().first().map(lead),
            View::Runs => self.runs.worst_index(self.runs.selected()?),
        }
    }

    /// The solution, if the selection is a case that it failed, what it said, or its run.
    fn solution_to_mend(&self) -> Option<Location> {
        let finding = self.current_finding().map(|at| &self.snapshot.findings[at]);
        let is_sound = finding.is_none_or(|own| own.severity() != Severity::Error);
        if self.view != View::Cases {
            let failed = finding.filter(|own| own.rule() == Rule::SolutionFailed);
            let selected = self
                .runs
                .selected()
                .filter(|_| self.view == View::Runs && is_sound);
            let run = self.snapshot.outcomes[failed.and_then(|own| own.outcome).or(selected)?]
                .run
                .as_ref()?;
            return solution_at(run, first_fault(run));
        }
        let case = self.cases.selected().filter(|_| self.are_cases_current())?;
        let fault = case.fault();
        let is_about_it = match self.focus {
            Pane::Difference | Pane::Calls => true,
            Pane::CaseList if case.has_leak() => false,
            Pane::CaseList => fault.is_some() || (case.joined.has_failed() && is_sound),
            _ => false,
        };
        // An argument that can't be sent is the evaluator's mistake.
        let was_sent = case.unsent().next().is_none();
        solution_at(case.run().filter(|_| is_about_it && was_sent)?, fault)
    }

    /// Notes about a whole stretch of the output are passed over.
    fn finding_in(&self, text: &Place) -> Option<Idx<Finding>> {
        let is_here = |own: &Finding| own.place().is_some_and(|place| place.overlaps(text));
        let mut findings = self.own_findings();
        let (at, _) = findings.find(|(_, own)| own.severity() != Severity::Note && is_here(own))?;
        Some(at)
    }

    fn place_at_cursor(&self) -> Option<&Place> {
        self.pagers.get(&self.focus)?.anchor_at_cursor()
    }

    /// What the selection offers for pasting: a probe as a solution, or a new case.
    pub fn offered_text(&self) -> Option<&str> {
        if self.view == View::Runs
            && let Some(python) = self.runs.selected().and_then(|at| self.probe_as_python(at))
        {
            return Some(python);
        }
        let finding = &self.snapshot.findings[self.current_finding()?];
        match &finding.fact {
            Fact::WeakTests(case) => Some(&case.text),
            _ => self.exploit(finding),
        }
    }

    fn cause_text(&self) -> Option<String> {
        if let Some(text) = self.offered_text() {
            return Some(text.to_owned());
        }
        let cause = &self.snapshot.causes[self.current_cause()?];
        let location = self.snapshot.location_of(self.lead(cause));
        Some(format!(
            "{location}: [{}] {}",
            cause.rule,
            self.message(cause)
        ))
    }
}

/// An excerpt of a log is no JSON, and is copied as it is.
fn value_text(place: &Place) -> String {
    match json::parse(place) {
        Ok(document) if document.root.json().is(Kind::String) => document.root.json().text().into(),
        Ok(document) => json::pretty(document.root.json()),
        Err(_) => place.text().to_owned(),
    }
}
