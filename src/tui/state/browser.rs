//! The state of one package on screen.

use std::sync::Arc;

use foldhash::HashMap;
use ratatui::layout::{Rect, Size};

use super::case_list::CaseList;
use super::code::{Code, CodeLine};
use super::history::History;
use super::run_grid::RunGrid;
use super::{CaseJob, Filter, Pane, Preferences, View};
use crate::audit::{Cause, CauseId, Finding, Rule};
use crate::error::Error;
use crate::idx::Idx;
use crate::load::Snapshot;
use crate::outcome::Outcome;
use crate::outcome::run::is_broken;
use crate::platform::Version;
use crate::source::Source;
use crate::tui::widgets::layout::inside;
use crate::tui::widgets::list::List;
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::writer::Folds;

/// The line numbers and `LEAK` beside the output.
pub const GUTTER: u16 = 6;

pub struct Browser {
    pub snapshot: Arc<Snapshot>,
    pub preferences: Preferences,
    pub view: View,
    pub focus: Pane,
    pub filter: Filter,
    /// The outcome on show, if there is any.
    pub outcome: Option<Idx<Outcome>>,
    /// It keeps the last good cases while the newest output has no result.
    pub cases: CaseList,
    pub causes: List<Idx<Cause>>,
    pub runs: RunGrid,
    pub code: Code,
    /// A file of the package that the Output view shows in place of the outcome.
    pub output_file: Option<Arc<Source>>,
    pub shows_frames: bool,
    pub version: Version,
    pub history: History,
    pub pending: Pending,
    /// Why the newest load failed.
    pub failure: Option<Error>,
    /// The area that the panes divide.
    pub body: Rect,
    /// With their borders, in the order that the focus goes through them. Those that a zoom hides are empty.
    pub panes: Vec<(Pane, Rect)>,
    /// The pane with the focus has the whole body.
    pub is_zoomed: bool,
    pub pagers: HashMap<Pane, Pager>,
    /// They go by path, so a part that is opened in one case is open in the next.
    pub folds: HashMap<Pane, Folds>,
    pub awaited: Option<Awaited>,
}

/// The selected case, while another thread writes its panes.
pub struct Awaited {
    pub job: Arc<CaseJob>,
    pub is_sent: bool,
    /// The panes show nothing of it meanwhile.
    pub is_blank: bool,
}

/// What the load that is under way may still do to the selection. A key calls it all off.
#[derive(Default)]
pub struct Pending {
    /// A new leak may take it.
    pub takes_new_leak: bool,
    /// It goes to what the mutants showed.
    pub shows_mutants: bool,
    /// What was selected, to be selected again once its run has ended.
    pub run: Option<String>,
    pub cause: Option<CauseId>,
}

impl Browser {
    /// It lists nothing until it has been updated.
    pub fn new(snapshot: Arc<Snapshot>, preferences: Preferences, body: Rect) -> Self {
        let outcome = (!snapshot.outcomes.is_empty()).then_some(Idx::FIRST);
        Self {
            cases: CaseList::new(snapshot.clone(), outcome, None),
            code: Code::of(&snapshot),
            snapshot,
            preferences,
            view: View::Cases,
            focus: Pane::CaseList,
            filter: Filter::default(),
            outcome,
            causes: List::default(),
            runs: RunGrid::default(),
            output_file: None,
            shows_frames: false,
            version: Version::default(),
            history: History::default(),
            pending: Pending::default(),
            failure: None,
            body,
            panes: Vec::new(),
            is_zoomed: false,
            pagers: HashMap::default(),
            folds: HashMap::default(),
            awaited: None,
        }
    }

    pub fn shown_outcome(&self) -> Option<&Outcome> {
        Some(&self.snapshot.outcomes[self.outcome?])
    }

    /// The outcome's log, or else the file of its result.
    pub fn outcome_text(&self) -> Option<&Arc<Source>> {
        let outcome = self.shown_outcome()?;
        match &outcome.log {
            Some(log) if !log.source.text().is_empty() => Some(&log.source),
            _ => Some(&outcome.result.as_ref()?.root.source),
        }
    }

    pub fn output_text(&self) -> Option<&Arc<Source>> {
        self.output_file.as_ref().or(self.outcome_text())
    }

    pub fn is_in_main_pane(&self) -> bool {
        self.focus == self.view.main_pane()
    }

    /// Those of the selected case.
    pub fn selected_findings(&self) -> &[Idx<Finding>] {
        match self.cases.selected() {
            Some(case) if self.are_cases_current() => case.joined.findings(),
            _ => &[],
        }
    }

    /// The findings of the package and of the outcome on show.
    pub fn own_findings(&self) -> impl Iterator<Item = (Idx<Finding>, &Finding)> {
        self.snapshot
            .findings_in(self.outcome.unwrap_or(Idx::FIRST))
    }

    pub fn own_leaks(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.own_findings().map(|(_, finding)| finding);
        findings.filter(|finding| finding.is_leak())
    }

    /// The finding that says why the outcome has no result.
    pub fn breakdown(&self) -> Option<Idx<Finding>> {
        if self.shown_outcome()?.result.is_some() {
            return None;
        }
        let says_why = |rule| matches!(rule, Rule::EvaluatorCrash | Rule::ResultRejected);
        let own = self.own_findings().find(|(_, own)| says_why(own.rule()));
        // A broken evaluator is reported once, under whichever solution ran first.
        let mut causes = self.snapshot.causes.iter();
        let shared =
            causes.find(|cause| says_why(cause.rule) && is_broken(&self.snapshot.outcomes));
        own.map(|(at, _)| at).or(shared.map(|cause| cause.lead))
    }

    /// The probe behind points that were not earned, as a solution to submit.
    pub fn exploit(&self, finding: &Finding) -> Option<&str> {
        let is_exploit = matches!(finding.rule(), Rule::JunkScored | Rule::ForgedResult);
        self.probe_as_python(finding.outcome.filter(|_| is_exploit)?)
    }

    pub fn probe_as_python(&self, outcome: Idx<Outcome>) -> Option<&str> {
        let run = self.snapshot.outcomes[outcome].run.as_ref()?;
        run.trial.python.as_deref()
    }

    pub fn are_cases_current(&self) -> bool {
        Arc::ptr_eq(&self.cases.snapshot, &self.snapshot)
    }

    pub fn selected_cause(&self) -> Option<&Cause> {
        Some(&self.snapshot.causes[*self.causes.selected()?])
    }

    /// The line of code that a finding is fixed at.
    pub fn line_of(&self, finding: &Finding) -> Option<CodeLine<'_>> {
        self.code.line(&self.snapshot.location_of(finding))
    }

    /// The finding that stands for a cause.
    pub fn lead(&self, cause: &Cause) -> &Finding {
        &self.snapshot.findings[cause.lead]
    }

    /// The line under the Source view's cursor.
    pub fn selected_line(&self) -> Option<CodeLine<'_>> {
        self.code
            .line_at(self.pagers.get(&Pane::Source)?.anchor_at_cursor()?)
    }

    /// How many of the lines that write something a run has reached, and of how many.
    pub fn reached_lines(&self) -> Option<(usize, usize)> {
        let coverage = self.snapshot.coverage.as_ref()?;
        Some((coverage.reached(), coverage.lines.len()))
    }

    pub fn message(&self, cause: &Cause) -> String {
        let Preferences { lang, masked } = self.preferences;
        lang.cause_message(cause, &self.snapshot.findings, !masked)
    }

    /// The room for a pane's content: inside its border, less the margin.
    pub fn room(&self, pane: Pane) -> Size {
        let area = self
            .panes
            .iter()
            .find(|(own, area)| *own == pane && !area.is_empty());
        let inner = inside(area.map_or(self.body, |(_, area)| *area));
        let margin = if pane == Pane::Output { 1 + GUTTER } else { 1 };
        Size::new(inner.width.saturating_sub(margin), inner.height)
    }
}
