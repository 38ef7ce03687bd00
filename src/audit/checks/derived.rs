//! `derived`: a planted leak was found, no real one was, and no line that could leak was left unreached.

use super::{Assessment, Evidence, Grounds};
use crate::audit::Fact;
use crate::audit::coverage::Coverage;
use crate::audit::rules::run::{Unreached, Untested};
use crate::outcome::probe::{Conclusion, Method};
use crate::package::Package;

#[derive(Clone, Copy, Debug)]
pub struct Measured {
    /// How the planted leak was found.
    pub method: Option<Method>,
    /// Of the lines that print or fill the details.
    pub reached_lines: usize,
    pub lines: usize,
    pub forced_branches: usize,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let coverage = Coverage::of(package, grounds.outcomes);
    let conclusion = Conclusion::of(grounds.outcomes);
    let method = conclusion.and_then(|it| it.method);
    let evidence = Evidence::Derived(Measured {
        method,
        reached_lines: coverage.as_ref().map_or(0, Coverage::reached),
        lines: coverage.map_or(0, |coverage| coverage.lines.len()),
        forced_branches: conclusion.map_or(0, |it| it.forced_branches),
    });
    let is_obstacle = |fact: &Fact| match fact {
        Fact::Untested(why) => !matches!(
            why,
            Untested::NoSolutionPassed | Untested::OnlySamplesPassed | Untested::Mutants
        ),
        Fact::UnreachedOutput(why) => *why == Unreached::WouldLeak,
        _ => false,
    };
    // `points` says why, if probing stalled or never got in.
    if super::points::shortfall(package, grounds).is_some() {
        Assessment::stopped(evidence, is_obstacle)
    } else if method.is_none() {
        let warning = Fact::Untested(Untested::PlantNotFound).in_file(package.evaluator_file());
        Assessment::stopped(evidence, is_obstacle).raising(Some(warning))
    } else {
        Assessment::unless(evidence, grounds, is_obstacle)
    }
}
