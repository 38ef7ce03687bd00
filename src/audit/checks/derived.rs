//! `derived`: nothing in the output is computed from one hidden case.

use super::{Assessment, Evidence, Grounds};
use crate::audit::Rule;
use crate::audit::coverage::Coverage;
use crate::package::Package;

#[derive(Clone, Copy, Debug)]
pub struct Swapped {
    pub was_swapped: bool,
    /// Of the lines that print or fill the details.
    pub reached_lines: usize,
    pub lines: usize,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let coverage = Coverage::of(package, grounds.outcomes);
    let swapped = Swapped {
        was_swapped: coverage.iter().any(|it| it.swapped == Some(true)),
        reached_lines: coverage.as_ref().map_or(0, Coverage::reached),
        lines: coverage.map_or(0, |coverage| coverage.lines.len()),
    };
    let evidence = Evidence::Derived(swapped);
    if swapped.was_swapped {
        Assessment::unless(evidence, grounds, |fact| fact.rule() == Rule::Untested)
    } else {
        Assessment::stopped(evidence, |fact| fact.rule() == Rule::Untested)
    }
}
