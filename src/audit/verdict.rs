//! One word for a package, and what that word can't vouch for.

use serde::Serialize;

use super::scene::Scene;
use super::{Cause, Finding, Rule, Severity};
use crate::package::Side;

/// Worst first. A package has the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Leaks,
    Errors,
    Unreadable,
    Incomplete,
    /// It would fail but for its exceptions.
    Accepted,
    Clean,
}

/// Something that was not checked. An exception may accept its finding, but doesn't close it.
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
    /// Runs are still going.
    Unfinished,
}

impl Verdict {
    pub fn of(causes: &[Cause], findings: &[Finding], gaps: &[Gap]) -> Self {
        let is_open_error = |cause: &Cause| !cause.accepted && cause.severity() == Severity::Error;
        if causes.iter().any(Cause::is_open_leak) {
            Self::Leaks
        } else if causes.iter().any(is_open_error) {
            Self::Errors
        } else if gaps.contains(&Gap::UnreadResult) {
            Self::Unreadable
        } else if !gaps.is_empty() {
            Self::Incomplete
        } else if findings
            .iter()
            .any(|finding| finding.severity() == Severity::Error)
        {
            Self::Accepted
        } else {
            Self::Clean
        }
    }
}

const GAPS_OF_RULES: [(Rule, Gap); 4] = [
    (Rule::NoHiddenData, Gap::NoHiddenData),
    (Rule::UnreadData, Gap::UnreadData),
    (Rule::MalformedCase, Gap::UnreadData),
    (Rule::Untested, Gap::Untested),
];

pub(super) fn gaps(findings: &[Finding], scenes: &[Scene<'_>]) -> Vec<Gap> {
    let has_fired = |rule| findings.iter().any(|finding| finding.rule() == rule);
    let mut gaps: Vec<_> = GAPS_OF_RULES
        .into_iter()
        .filter(|(rule, _)| has_fired(*rule))
        .map(|(_, gap)| gap)
        .collect();
    if !scenes.iter().any(|scene| scene.outcome.result.is_some()) {
        gaps.push(Gap::NoResult);
    }
    if scenes.iter().any(|scene| is_foreign(*scene)) {
        gaps.push(Gap::ForeignResult);
    }
    gaps
}

/// A saved result that lists as many hidden cases as the package has, and none of the package's.
fn is_foreign(scene: Scene<'_>) -> bool {
    let hidden = || scene.pairs().filter(|pair| pair.is_hidden());
    if scene.outcome.run.is_some() || hidden().any(|pair| pair.case().is_some()) {
        return false;
    }
    let on_file = scene
        .cases()
        .iter()
        .filter(|case| case.side == Side::Hidden)
        .count();
    on_file > 0 && hidden().count() >= on_file
}
