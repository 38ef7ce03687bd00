//! A package, its outcomes and what the audit made of them, at one moment.

use std::sync::Arc;

use super::PackageDigest;
use crate::audit::calls::Calls;
use crate::audit::coverage::Coverage;
use crate::audit::{Cause, Check, Depth, Finding, Gap, Pairing, Provenance, Verdict};
use crate::config::{self, Applied};
use crate::error::Error;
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
    pub provenance: Provenance,
    /// All eight, in order.
    pub checks: Vec<Check>,
    pub verdict: Verdict,
    pub gaps: Vec<Gap>,
    pub exceptions: Vec<Applied>,
}

impl Snapshot {
    pub fn is_finished(&self) -> bool {
        !self.provenance.is_unfinished
    }

    pub fn depth(&self) -> Depth {
        Depth::of(&self.outcomes, self.provenance.asked)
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

    /// The solutions and submissions that have a name, and a probe that was asked for by itself.
    pub fn scored(&self) -> impl Iterator<Item = (&str, &Outcome)> {
        let is_probing = self.provenance.asked.probe;
        let wanted = (self.outcomes.iter()).filter(move |it| !is_probing || it.probe().is_none());
        wanted.filter_map(|outcome| Some((outcome.name.as_deref()?, outcome)))
    }

    /// Their scores out of 100. One that ends as an error has none.
    pub fn scores(&self) -> impl Iterator<Item = (&str, Option<f64>)> {
        (self.scored()).map(|(name, outcome)| (name, platform::points(outcome)))
    }

    /// The text for `caselens.toml` that accepts a cause. It names the package if it is for a file that serves many.
    pub fn accept_entry(&self, cause: &Cause, names_package: bool) -> String {
        config::entry_for(cause, self.name.as_deref().filter(|_| names_package))
    }
}
