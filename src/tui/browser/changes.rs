//! Tells findings apart across reloads.

use foldhash::HashMap;

use crate::audit::{Finding, Rule};
use crate::load::Snapshot;
use crate::source::json::Step;

#[derive(Clone, Copy)]
pub struct Changes {
    pub new: usize,
    pub fixed: usize,
}

impl Changes {
    pub fn between(old: &Snapshot, new: &Snapshot) -> Self {
        let mut balance = HashMap::<_, isize>::default();
        for (snapshot, change) in [(old, -1), (new, 1)] {
            for finding in snapshot
                .distinct_findings()
                .filter(|finding| finding.accepted.is_none())
            {
                *balance.entry(identity(finding)).or_default() += change;
            }
        }
        let total = |sign: isize| {
            balance
                .values()
                .map(|change| (change * sign).max(0).unsigned_abs())
                .sum()
        };
        Self {
            new: total(1),
            fixed: total(-1),
        }
    }
}

/// What stays the same about a finding when lines move.
pub fn identity(finding: &Finding) -> (Rule, Option<&str>, Option<&str>, Option<&Step>) {
    let key = finding.pointer.as_ref().and_then(|pointer| {
        pointer
            .0
            .iter()
            .rfind(|step| !matches!(step, Step::Index(_)))
    });
    (
        finding.rule(),
        finding.case_id.as_deref(),
        finding.field.as_deref(),
        key,
    )
}
