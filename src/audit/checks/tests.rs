//! `tests`: the samples, the cases and the way that they are marked are in order.

use super::{Assessment, Evidence, Grounds};
use crate::audit::quality::duplicates;
use crate::outcome::mutation::Mutation;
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
    pub mutation: Option<Mutation>,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let provenance = grounds.provenance;
    if provenance.asked.mutate && provenance.is_unfinished {
        return Assessment::unexplained(Evidence::Unfinished);
    }
    let compared = duplicates::applies_to(package).then(|| package.cases_on(Side::Hidden).count());
    let tested = Tested {
        samples: grounds.samples,
        compared: compared.unwrap_or_default(),
        failed: failed_by_best(grounds),
        mutation: provenance.mutation.clone(),
    };
    match tested.mutation {
        Some(Mutation::Unfinished) => Assessment::unexplained(Evidence::Tests(tested)),
        Some(Mutation::Tried { .. }) => Assessment::made(Evidence::Tests(tested)),
        _ if tested.samples + tested.compared > 0 => Assessment::made(Evidence::Tests(tested)),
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
