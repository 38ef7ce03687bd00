//! `solutions`: the best solution ran and passed a hidden case, and every score is as expected.

use std::path::Path;

use super::output::reaches_hidden;
use super::{Assessment, Evidence, Grounds};
use crate::audit::rules::run::Untested;
use crate::audit::scene::Scene;
use crate::audit::{Fact, Rule};
use crate::outcome::Outcome;
use crate::package::Package;
use crate::platform;

#[derive(Clone, Debug)]
pub enum Ran {
    Best {
        name: String,
        points: Option<f64>,
        is_mocked: bool,
        solutions: usize,
        /// How many of them have a score in `expect.json`.
        expected: usize,
    },
    /// There is only the template, a probe, or solutions that are meant to fail.
    NoneMeantToPass,
    /// No solution can be expected to pass against it.
    MockLlm,
    NonePassed,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let is_solution = |it: &Scene<'_>| it.outcome.run.is_some() && it.outcome.probe().is_none();
    let solutions: Vec<_> = grounds.scenes.iter().copied().filter(is_solution).collect();
    let outcomes = || solutions.iter().map(|scene| scene.outcome);
    let points = |outcome| platform::points(outcome).unwrap_or_default();
    let passing = solutions.iter().filter(|it| passes_hidden(package, **it));
    let best = passing.map(|scene| scene.outcome).rev();
    if let Some(best) = best.max_by(|a, b| points(a).total_cmp(&points(b))) {
        let runs = outcomes().filter_map(|outcome| outcome.run.as_ref());
        return Assessment::made(Evidence::Solutions(Ran::Best {
            name: best.name.clone().unwrap_or_default(),
            points: platform::points(best),
            is_mocked: grounds.provenance.is_mocked(best),
            solutions: solutions.len(),
            expected: runs.filter(|run| run.expectation.is_some()).count(),
        }));
    }
    if !outcomes().any(|outcome| is_meant_to_pass(package, outcome)) {
        return Assessment::skipped(Evidence::Solutions(Ran::NoneMeantToPass));
    }
    if outcomes().any(|outcome| grounds.provenance.is_mocked(outcome)) {
        return Assessment::skipped(Evidence::Solutions(Ran::MockLlm));
    }
    let is_obstacle = |fact: &Fact| matches!(fact.rule(), Rule::SolutionFailed | Rule::Untested);
    // If no run reached a hidden case, `output` says so.
    let is_reached = grounds.scenes.iter().any(|it| reaches_hidden(package, *it));
    let mut pairs = solutions.iter().flat_map(|scene| scene.pairs());
    let why = match pairs.any(|pair| pair.entry.passed == Some(true)) {
        true => Untested::OnlySamplesPassed,
        false => Untested::NoSolutionPassed,
    };
    let never = || Fact::Untested(why).in_file(package.evaluator_file());
    Assessment::stopped(Evidence::Solutions(Ran::NonePassed), is_obstacle)
        .raising((is_reached && !grounds.has_seen(is_obstacle)).then(never))
}

/// Going by the score, where the result doesn't list them. Full marks pass whatever the statuses are called.
pub(super) fn passes_hidden(package: &Package, scene: Scene<'_>) -> bool {
    let hidden = || scene.pairs().filter(|pair| pair.is_hidden());
    let is_itemised = hidden().nth(1).is_some();
    let points = platform::points(scene.outcome).unwrap_or_default();
    let passes = hidden().any(|pair| pair.entry.passed == Some(true))
        || points >= 100.0
        || (points > 0.0 && !is_itemised);
    passes && reaches_hidden(package, scene)
}

fn is_meant_to_pass(package: &Package, outcome: &Outcome) -> bool {
    let template = Path::new(&package.manifest.template).file_stem();
    let expectation = (outcome.run.iter()).find_map(|run| run.expectation.as_ref());
    outcome.name.as_deref() != template.and_then(|stem| stem.to_str())
        && expectation.is_none_or(|wanted| wanted.is_met_by(100.0) || !wanted.is_met_by(0.0))
}
