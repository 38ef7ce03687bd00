//! What a check found and what it covered, in numbers.

use std::iter::Sum;
use std::ops::Add;

use serde::Serialize;

use crate::audit::{Rule, Severity};
use crate::load::Snapshot;
use crate::outcome::Outcome;
use crate::package::Side;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// Leaks are among the errors. Accepted findings are counted only as such.
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub accepted: usize,
    pub packages: usize,
    pub visible_cases: usize,
    pub hidden_cases: usize,
    pub results: usize,
    pub logs: usize,
    pub runs: usize,
    pub leaks: usize,
}

impl Tally {
    /// Counts causes, which is what people are shown.
    pub fn of(snapshot: &Snapshot) -> Self {
        Self::covered(snapshot).with(
            snapshot
                .causes
                .iter()
                .map(|cause| (cause.rule, cause.severity(), cause.accepted)),
        )
    }

    /// Counts findings, as the JSON report's `summary` does.
    pub fn in_detail(snapshot: &Snapshot) -> Self {
        let findings = snapshot.distinct_findings();
        Self::covered(snapshot).with(findings.map(|finding| {
            (
                finding.rule(),
                finding.severity(),
                finding.accepted.is_some(),
            )
        }))
    }

    fn covered(snapshot: &Snapshot) -> Self {
        let cases = |side| match (&snapshot.package, snapshot.outcomes.first()) {
            (Some(package), _) => package.cases_on(side).count(),
            (None, Some(first)) => first
                .entries()
                .iter()
                .filter(|entry| entry.side == Some(side))
                .count(),
            (None, None) => 0,
        };
        let count = |has: fn(&&Outcome) -> bool| snapshot.outcomes.iter().filter(has).count();
        Self {
            packages: usize::from(snapshot.package.is_some()),
            visible_cases: cases(Side::Visible),
            hidden_cases: cases(Side::Hidden),
            results: count(|outcome| outcome.result.is_some()),
            logs: count(|outcome| outcome.log.is_some()),
            runs: count(|outcome| outcome.run.is_some()),
            ..Self::default()
        }
    }

    /// Counts in each rule, with whether it was accepted.
    fn with(mut self, fired: impl Iterator<Item = (Rule, Severity, bool)>) -> Self {
        for (rule, severity, is_accepted) in fired {
            self.leaks += usize::from(rule.is_leak() && !is_accepted);
            match severity {
                _ if is_accepted => self.accepted += 1,
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
                Severity::Note => self.notes += 1,
            }
        }
        self
    }

    pub fn other_errors(&self) -> usize {
        self.errors - self.leaks
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            errors: self.errors + other.errors,
            warnings: self.warnings + other.warnings,
            notes: self.notes + other.notes,
            accepted: self.accepted + other.accepted,
            packages: self.packages + other.packages,
            visible_cases: self.visible_cases + other.visible_cases,
            hidden_cases: self.hidden_cases + other.hidden_cases,
            results: self.results + other.results,
            logs: self.logs + other.logs,
            runs: self.runs + other.runs,
            leaks: self.leaks + other.leaks,
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}
