//! One word for a package, and what that word can't vouch for.

use itertools::Itertools;
use serde::Serialize;

use super::checks::output::NoResult;
use super::{Check, CheckName, Fact, Finding, Inputs, Severity, State};

/// Worst first. A package has the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Leaks,
    Errors,
    Unreadable,
    /// A check is unchecked.
    Incomplete,
    /// It would be one of those but for its exceptions.
    Accepted,
    Clean,
}

/// Why some check could not be made, as the JSON report names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    UnreadResult,
    NoPackage,
    NoResult,
    NoHiddenData,
    UnreadData,
    Untested,
    /// A result seems to be another problem's.
    ForeignResult,
    StaleResult,
    /// Runs are still going.
    Unfinished,
}

impl Verdict {
    pub(super) fn of(inputs: &Inputs<'_>, checks: &[Check], findings: &[Finding]) -> Self {
        let has = |state| checks.iter().any(|check| check.state == state);
        if checks.iter().any(|check| check.found.leaks > 0) {
            Self::Leaks
        } else if has(State::Failed) {
            Self::Errors
        } else if inputs.provenance.unread_results > 0 {
            Self::Unreadable
        } else if has(State::Unchecked) {
            Self::Incomplete
        } else if checks.iter().any(|check| check.is_stopped)
            || findings.iter().any(|it| it.severity() == Severity::Error)
        {
            Self::Accepted
        } else {
            Self::Clean
        }
    }
}

/// An exception may accept a gap's finding, but doesn't close it.
pub(super) fn gaps(inputs: &Inputs<'_>, checks: &[Check], findings: &[Finding]) -> Vec<Gap> {
    let of_obstacle = |finding: &Finding| match finding.fact {
        Fact::NoResult(NoResult::Foreign) => Gap::ForeignResult,
        Fact::StaleResult(_) => Gap::StaleResult,
        Fact::NoHiddenData => Gap::NoHiddenData,
        Fact::UnreadData(_) | Fact::MalformedCase(_) => Gap::UnreadData,
        Fact::Untested(_) | Fact::SolutionFailed(_) | Fact::UnreachedOutput { .. } => Gap::Untested,
        _ => Gap::NoResult,
    };
    let unexplained = |check: &Check| match check.name {
        _ if inputs.package.is_none() => Gap::NoPackage,
        _ if inputs.provenance.is_unfinished => Gap::Unfinished,
        CheckName::Output => Gap::UnreadResult,
        _ => Gap::Untested,
    };
    let stopped = checks.iter().filter(|check| check.is_stopped);
    let gaps = stopped.flat_map(|check| {
        let obstacles = check.obstacles.iter().map(|at| of_obstacle(&findings[*at]));
        obstacles.chain(check.obstacles.is_empty().then(|| unexplained(check)))
    });
    gaps.sorted().dedup().collect()
}
