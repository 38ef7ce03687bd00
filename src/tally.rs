//! What a check found and what it covered, in numbers.

use std::iter::Sum;

use serde::Serialize;

use crate::audit::{Finding, Severity};
use crate::load::Snapshot;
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
    pub fn of(snapshot: &Snapshot) -> Self {
        let outcomes = || snapshot.outcomes.iter();
        let cases = |side| match (&snapshot.package, outcomes().next()) {
            (Some(package), _) => package.cases_on(side).count(),
            (None, first) => first
                .iter()
                .flat_map(|outcome| outcome.entries())
                .filter(|entry| entry.side == Some(side))
                .count(),
        };
        Self {
            packages: usize::from(snapshot.package.is_some()),
            visible_cases: cases(Side::Visible),
            hidden_cases: cases(Side::Hidden),
            results: outcomes()
                .filter(|outcome| outcome.result.is_some())
                .count(),
            logs: outcomes().filter(|outcome| outcome.log.is_some()).count(),
            runs: outcomes().filter(|outcome| outcome.run.is_some()).count(),
            ..Self::of_findings(snapshot.distinct_findings())
        }
    }

    pub fn of_findings<'a>(findings: impl Iterator<Item = &'a Finding>) -> Self {
        let mut tally = Self::default();
        for finding in findings {
            tally.leaks += usize::from(finding.is_leak() && finding.accepted.is_none());
            *match finding.severity() {
                _ if finding.accepted.is_some() => &mut tally.accepted,
                Severity::Error => &mut tally.errors,
                Severity::Warning => &mut tally.warnings,
                Severity::Note => &mut tally.notes,
            } += 1;
        }
        tally
    }

    pub fn fails(&self, strict: bool) -> bool {
        self.errors > 0 || (strict && self.warnings > 0)
    }

    pub fn other_errors(&self) -> usize {
        self.errors - self.leaks
    }

    /// Greater is worse. None stands for a package that could not be read, which may hide anything.
    pub fn badness(tally: Option<&Self>) -> impl Ord + use<> {
        (
            tally.is_none_or(|tally| tally.leaks > 0),
            tally.map(|tally| (tally.leaks, tally.errors, tally.warnings)),
        )
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            errors: a.errors + b.errors,
            warnings: a.warnings + b.warnings,
            notes: a.notes + b.notes,
            accepted: a.accepted + b.accepted,
            packages: a.packages + b.packages,
            visible_cases: a.visible_cases + b.visible_cases,
            hidden_cases: a.hidden_cases + b.hidden_cases,
            results: a.results + b.results,
            logs: a.logs + b.logs,
            runs: a.runs + b.runs,
            leaks: a.leaks + b.leaks,
        })
    }
}
