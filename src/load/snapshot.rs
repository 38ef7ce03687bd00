//! A package, its outcomes and what the audit made of them, at one moment.

use std::sync::Arc;

use super::PackageDigest;
use crate::audit::calls::Calls;
use crate::audit::coverage::Coverage;
use crate::audit::{Cause, Finding, Gap, Pairing, Verdict};
use crate::config::{self, Applied};
use crate::error::{Error, Failure};
use crate::idx::{Idx, Indexed};
use crate::outcome::{Origin, Outcome};
use crate::package::{Case, Package};
use crate::platform;
use crate::source::{FileName, Location, Position};

pub struct Snapshot {
    pub name: Option<String>,
    pub package: Option<Arc<Package>>,
    pub digest: Option<PackageDigest>,
    pub outcomes: Vec<Outcome>,
    /// The files, among many results, that could not be read.
    pub unread: Vec<Error>,
    /// One for each outcome.
    pub pairings: Vec<Pairing>,
    /// One for each outcome.
    pub calls: Vec<Calls>,
    pub findings: Vec<Finding>,
    /// Worst first, with accepted ones last.
    pub causes: Vec<Cause>,
    /// One for each finding.
    pub cause_of: Vec<Idx<Cause>>,
    /// None unless the evaluator was run.
    pub coverage: Option<Coverage>,
    pub verdict: Verdict,
    pub gaps: Vec<Gap>,
    pub exceptions: Vec<Applied>,
    pub remarks: Vec<Remark>,
}

/// Something to know about how a check was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// The evaluator is newer than the result.
    Stale,
    NotRun {
        why: NotRun,
        has_saved: bool,
    },
    /// The package's `caselens.toml` is broken. Its exceptions weren't wanted, but it may name data.
    ConfigNotRead,
    /// The hidden cases are not in files that probing could rewrite.
    NotSwapped,
}

/// Why a run that was asked for came to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotRun {
    JudgedWithoutEvaluator,
    NoEvaluator,
    NoSolution,
    NoResult,
}

impl NotRun {
    /// None if the fault is not the package's, or is one to be mended before any check.
    pub(super) fn of(failure: &Failure) -> Option<Self> {
        match failure {
            Failure::JudgedWithoutEvaluator => Some(Self::JudgedWithoutEvaluator),
            Failure::NoEvaluator => Some(Self::NoEvaluator),
            Failure::NoSolution => Some(Self::NoSolution),
            _ => None,
        }
    }
}

impl Snapshot {
    pub fn is_finished(&self) -> bool {
        !self.gaps.contains(&Gap::Unfinished)
    }

    pub fn cases(&self) -> &[Case] {
        self.package.as_ref().map_or(&[], |package| &package.cases)
    }

    pub fn pairing(&self, outcome: Idx<Outcome>) -> &Pairing {
        &self.pairings[outcome.get()]
    }

    pub fn calls(&self, outcome: Idx<Outcome>) -> &Calls {
        &self.calls[outcome.get()]
    }

    /// The findings to report: each once, however many outcomes show it.
    pub fn distinct_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.repeat)
    }

    /// The findings of the package and of one outcome.
    pub fn findings_in(
        &self,
        outcome: Idx<Outcome>,
    ) -> impl DoubleEndedIterator<Item = (Idx<Finding>, &Finding)> {
        self.findings
            .indexed()
            .filter(move |(_, finding)| finding.outcome.is_none_or(|own| own == outcome))
    }

    pub fn cause_of(&self, finding: Idx<Finding>) -> Idx<Cause> {
        self.cause_of[finding.get()]
    }

    /// Where to open a finding. The output of a run is in no file, so the code that wrote it stands in.
    pub fn location_of(&self, finding: &Finding) -> Location {
        if let Some(Origin { file, line }) = &finding.origin {
            let start = Position {
                line: *line,
                column: 1,
            };
            return Location {
                file: file.clone(),
                start: Some(start),
                end: None,
            };
        }
        let was_run = finding
            .outcome
            .is_some_and(|outcome| self.outcomes[outcome].run.is_some());
        match &self.package {
            Some(package) if was_run && *finding.site.file() == FileName::Output => {
                Location::of_file(package.evaluator_file())
            }
            _ => finding.location(),
        }
    }

    /// The solution, probe or submission that showed a finding.
    pub fn solution_of(&self, finding: &Finding) -> Option<&str> {
        self.outcomes[finding.outcome?].name.as_deref()
    }

    /// The score out of 100 of each solution or submission that has a name. One that ends as an error has none.
    pub fn scores(&self) -> impl Iterator<Item = (&str, Option<f64>)> {
        let solutions = self
            .outcomes
            .iter()
            .filter(|outcome| outcome.probe().is_none());
        solutions.filter_map(|outcome| Some((outcome.name.as_deref()?, platform::points(outcome))))
    }

    /// The text for `caselens.toml` that accepts a cause. It names the package if it is for a file that serves many.
    pub fn accept_entry(&self, cause: &Cause, names_package: bool) -> String {
        let name = if names_package {
            self.name.as_deref()
        } else {
            None
        };
        config::entry_for(cause, &self.findings, self.package.as_deref(), name)
    }
}
