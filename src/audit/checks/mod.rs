//! The eight checks that earn a verdict, a file each.
//!
//! A check's file says what was tried, and whether that was enough. Its state then follows from its findings.

pub mod derived;
pub mod files;
mod grounds;
pub mod output;
pub mod platform;
pub mod points;
pub mod public;
pub mod solutions;
pub mod tests;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

pub(super) use grounds::Grounds;
pub use grounds::{Asked, Depth, NotRun, Provenance};

use super::{Cause, Fact, Finding, Observation, Severity};
use crate::idx::Idx;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum CheckName {
    Files,
    Platform,
    Public,
    Output,
    Solutions,
    Derived,
    Points,
    Tests,
}

/// A check has the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumIter)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Failed,
    /// It was asked for, and could not be made.
    Unchecked,
    /// It has a warning, or would be failed or unchecked but for an exception.
    Warned,
    Passed,
    /// It was not asked for, or doesn't apply.
    Skipped,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub name: CheckName,
    pub state: State,
    pub evidence: Evidence,
    /// It was asked for and could not be made, whatever its errors and exceptions.
    pub is_stopped: bool,
    /// The findings that say why it could not be made: one for each cause, open ones first.
    pub obstacles: Vec<Idx<Finding>>,
    pub found: Found,
}

/// What a check tried, or why it didn't.
#[derive(Clone, Debug)]
pub enum Evidence {
    NoPackage,
    /// OI and objective problems are judged without one.
    NoEvaluator,
    NotAsked,
    NotRun(NotRun),
    Unfinished,
    Files(files::Read),
    Platform(platform::Judged),
    Public(public::Compared),
    Output(output::Searched),
    Solutions(solutions::Ran),
    Derived(derived::Measured),
    Points(points::Tried),
    Tests(tests::Tested),
}

/// A check's causes, each counted once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Found {
    pub leaks: usize,
    /// Those that are no leaks.
    pub errors: usize,
    pub warnings: usize,
    pub accepted: usize,
}

/// What a check's own file makes of it.
pub(super) struct Assessment {
    evidence: Evidence,
    progress: Progress,
    /// What says why it stopped, if no other rule has.
    warning: Option<Observation>,
}

enum Progress {
    Made,
    Skipped,
    /// It could not be made, for the reasons that these facts give.
    Stopped(fn(&Fact) -> bool),
}

impl Assessment {
    fn made(evidence: Evidence) -> Self {
        Self::new(evidence, Progress::Made)
    }

    fn skipped(evidence: Evidence) -> Self {
        Self::new(evidence, Progress::Skipped)
    }

    fn stopped(evidence: Evidence, is_obstacle: fn(&Fact) -> bool) -> Self {
        Self::new(evidence, Progress::Stopped(is_obstacle))
    }

    /// Made, unless a rule has seen an obstacle.
    fn unless(evidence: Evidence, grounds: &Grounds<'_>, is_obstacle: fn(&Fact) -> bool) -> Self {
        if grounds.has_seen(is_obstacle) {
            Self::stopped(evidence, is_obstacle)
        } else {
            Self::made(evidence)
        }
    }

    /// Stopped for a reason that only the evidence gives.
    fn unexplained(evidence: Evidence) -> Self {
        Self::stopped(evidence, |_| false)
    }

    fn new(evidence: Evidence, progress: Progress) -> Self {
        Self {
            evidence,
            progress,
            warning: None,
        }
    }

    fn raising(self, warning: Option<Observation>) -> Self {
        Self { warning, ..self }
    }
}

impl CheckName {
    pub fn id(self) -> &'static str {
        self.into()
    }

    fn assess(self, grounds: &Grounds<'_>) -> Assessment {
        let Some(package) = grounds.package else {
            return match self {
                Self::Platform => platform::assess(grounds),
                Self::Files | Self::Public | Self::Output => {
                    Assessment::unexplained(Evidence::NoPackage)
                }
                _ => Assessment::skipped(Evidence::NoPackage),
            };
        };
        let asked = grounds.provenance.asked;
        let running = |is_asked| grounds.without_runs(package, is_asked);
        match self {
            Self::Files => files::assess(package, grounds),
            Self::Platform => platform::assess(grounds),
            Self::Public => public::assess(package, grounds),
            Self::Output => output::assess(package, grounds),
            Self::Solutions => {
                running(asked.run).unwrap_or_else(|| solutions::assess(package, grounds))
            }
            Self::Derived => {
                running(asked.probe).unwrap_or_else(|| derived::assess(package, grounds))
            }
            Self::Points => {
                running(asked.probe).unwrap_or_else(|| points::assess(package, grounds))
            }
            Self::Tests => tests::assess(package, grounds),
        }
    }
}

/// One for each check, and the warnings that they raise.
pub(super) fn assess(grounds: &Grounds<'_>) -> (Vec<Assessment>, Vec<Observation>) {
    let mut assessments: Vec<_> = CheckName::iter().map(|name| name.assess(grounds)).collect();
    let warnings = assessments.iter_mut().filter_map(|it| it.warning.take());
    let warnings = warnings.collect();
    (assessments, warnings)
}

pub(super) fn conclude(
    assessments: Vec<Assessment>,
    findings: &[Finding],
    cause_of: &[Idx<Cause>],
) -> Vec<Check> {
    // Findings come worst first, so the one that stands for a cause is its worst open one.
    let one_for_each_cause = |is_wanted: &dyn Fn(&Finding) -> bool| {
        let all = (0..findings.len()).map(Idx::<Finding>::new);
        let wanted = all
            .filter(|at| findings[*at].severity() != Severity::Note && is_wanted(&findings[*at]));
        let (open, accepted): (Vec<_>, Vec<_>) =
            wanted.partition(|at| findings[*at].accepted.is_none());
        let all = open.into_iter().chain(accepted);
        all.unique_by(|at| cause_of[at.get()]).collect_vec()
    };
    let conclude = |(name, assessment): (CheckName, Assessment)| {
        let own = one_for_each_cause(&|finding| finding.rule().check() == Some(name));
        let own = own.iter().map(|at| &findings[*at]);
        let found = Found::among(own.clone());
        let is_excused = own.into_iter().any(|it| it.severity() == Severity::Error);
        let (is_stopped, obstacles) = match assessment.progress {
            Progress::Stopped(is_obstacle) => {
                (true, one_for_each_cause(&|it| is_obstacle(&it.fact)))
            }
            Progress::Made | Progress::Skipped => (false, Vec::new()),
        };
        let is_open = |at: &Idx<Finding>| findings[*at].accepted.is_none();
        let state = match assessment.progress {
            _ if found.leaks + found.errors > 0 => State::Failed,
            Progress::Stopped(_) if obstacles.first().is_none_or(is_open) => State::Unchecked,
            _ if is_stopped || is_excused || found.warnings > 0 => State::Warned,
            Progress::Skipped => State::Skipped,
            Progress::Made | Progress::Stopped(_) => State::Passed,
        };
        Check {
            name,
            state,
            evidence: assessment.evidence,
            is_stopped,
            obstacles,
            found,
        }
    };
    CheckName::iter().zip(assessments).map(conclude).collect()
}

impl Found {
    fn among<'a>(findings: impl Iterator<Item = &'a Finding>) -> Self {
        let mut found = Self::default();
        for finding in findings {
            match finding.severity() {
                _ if finding.accepted.is_some() => found.accepted += 1,
                _ if finding.is_leak() => found.leaks += 1,
                Severity::Error => found.errors += 1,
                Severity::Warning | Severity::Note => found.warnings += 1,
            }
        }
        found
    }
}
