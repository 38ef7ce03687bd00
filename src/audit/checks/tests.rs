//! `tests`: the samples, the cases and the way that they are marked are in order.

use itertools::Itertools;

use super::{Assessment, Evidence, Grounds};
use crate::audit::Fact;
use crate::audit::quality::duplicates;
use crate::audit::rules::run::Untested;
use crate::outcome::mutation::Mutation;
use crate::outcome::probe::{Conclusion, Tolerance};
use crate::package::{Package, Side};
use crate::platform;

#[derive(Clone, Debug)]
pub struct Tested {
    /// The cases that the statement shows with an answer.
    pub samples: usize,
    /// The hidden cases that were compared with one another.
    pub compared: usize,
    /// The best solution and the ids of the cases that it fails, as a wrong answer on file would make it.
    pub failed: Option<(String, Vec<String>)>,
    /// How many runs under other seeds gave the same replies the same score.
    pub agreeing_runs: Option<usize>,
    pub tolerance: Option<Tolerance>,
    pub mutation: Option<Mutation>,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let provenance = grounds.provenance;
    if provenance.asked.mutate && provenance.is_unfinished {
        return Assessment::unexplained(Evidence::Unfinished);
    }
    let compared = duplicates::applies_to(package).then(|| package.cases_on(Side::Hidden).count());
    let conclusion = Conclusion::of(grounds.outcomes);
    let repeats = conclusion.map(|it| &it.repeated_points);
    let tested = Tested {
        samples: grounds.samples,
        compared: compared.unwrap_or_default(),
        failed: failed_by_best(grounds),
        agreeing_runs: repeats
            .filter(|points| points.iter().all_equal_value().is_ok())
            .map(Vec::len),
        tolerance: conclusion.and_then(|it| it.tolerance),
        mutation: provenance.mutation.clone(),
    };
    match tested.mutation {
        Some(Mutation::Unfinished) => {
            let warning = Fact::Untested(Untested::Mutants).in_file(package.evaluator_file());
            let is_obstacle = |fact: &Fact| matches!(fact, Fact::Untested(Untested::Mutants));
            Assessment::stopped(Evidence::Tests(tested), is_obstacle).raising(Some(warning))
        }
        Some(Mutation::Tried { .. }) => Assessment::made(Evidence::Tests(tested)),
        _ if tested.samples + tested.compared > 0 || tested.agreeing_runs.is_some() => {
            Assessment::made(Evidence::Tests(tested))
        }
        _ => Assessment::skipped(Evidence::Tests(tested)),
    }
}

fn failed_by_best(grounds: &Grounds<'_>) -> Option<(String, Vec<String>)> {
    let best = platform::best_solution(grounds.outcomes)?;
    let scene = grounds
        .scenes
        .iter()
        .find(|it| std::ptr::eq(it.outcome, best))?;
    let failed = scene
        .pairs()
        .filter(|pair| pair.entry.passed == Some(false));
    let ids: Vec<_> = failed
        .filter_map(|pair| Some(pair.case()?.id.clone()))
        .collect();
    let is_telling = !ids.is_empty() && !grounds.provenance.is_mocked(best);
    Some((best.name.clone()?, ids)).filter(|_| is_telling)
}
