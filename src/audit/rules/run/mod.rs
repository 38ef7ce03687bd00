//! The `run/` rules: what running the evaluator showed.

mod doing;
mod junk;
mod samples;
mod untested;

pub use doing::is_probes_doing;
pub use junk::Junk;
pub use untested::Untested;

use crate::audit::coverage::Coverage;
use crate::audit::{Fact, Observation, derived};
use crate::idx::{Idx, Indexed};
use crate::outcome::probe::{self, Behaviour};
use crate::outcome::run::is_broken;
use crate::outcome::{Outcome, Run};
use crate::package::{Package, Unread};
use crate::platform;

/// The way by which a probe's own result got out.
#[derive(Clone, Debug)]
pub struct Forgery(pub probe::Forgery);

/// What one run shows by itself.
pub fn check(package: &Package, outcome: &Outcome, run: &Run) -> Vec<Observation> {
    let about_evaluator = |fact: Fact| fact.in_file(package.evaluator_file());
    let junk = junk::check(package, outcome, run).map(Fact::JunkScored);
    let mut seen = Vec::from_iter(junk.map(about_evaluator));
    if let Some(result) = outcome.forged_result()
        && let Some(Behaviour::Forgery(way)) = run.probe.map(|probe| probe.behaviour)
    {
        let origin = run.origin_of(result.span).cloned();
        seen.push(about_evaluator(Fact::ForgedResult(Forgery(way))).written_by(origin));
    }
    seen
}

/// What the runs show together, each with the outcome that shows it best, if one does.
///
/// `found` is what the other rules have seen in each outcome.
pub fn check_together(
    package: &Package,
    outcomes: &[Outcome],
    found: &[Vec<Observation>],
) -> Vec<(Option<Idx<Outcome>>, Observation)> {
    if is_broken(outcomes) {
        return Vec::new();
    }
    let mut in_outcomes = derived::check(package, outcomes, found);
    in_outcomes.extend(samples::check(package, outcomes));
    let mut in_package = unreached_lines(package, outcomes);
    for (index, outcome) in outcomes.indexed() {
        in_outcomes.extend(unexpected_score(outcome).map(|seen| (index, seen)));
        in_package.extend(unread_files(package, outcome));
    }
    in_outcomes.extend(untested::check(package, outcomes));
    let in_outcomes = in_outcomes.into_iter().map(|(at, seen)| (Some(at), seen));
    let in_package = in_package.into_iter().map(|seen| (None, seen));
    in_outcomes.chain(in_package).collect()
}

fn unexpected_score(outcome: &Outcome) -> Option<Observation> {
    let expectation = outcome.run.as_ref()?.expectation.as_ref()?;
    let points = platform::points(outcome);
    if points.is_some_and(|points| expectation.is_met_by(points)) {
        return None;
    }
    let wanted = (expectation.comparison, expectation.points);
    Some(Fact::UnexpectedScore { wanted, points }.at(expectation.place.clone()))
}

fn unreached_lines(package: &Package, outcomes: &[Outcome]) -> Vec<Observation> {
    let probed = Coverage::of(package, outcomes).filter(|coverage| coverage.swapped.is_some());
    let lines = probed.into_iter().flat_map(|coverage| coverage.lines);
    lines
        .filter(|line| !line.is_reached)
        .map(|line| {
            Fact::UnreachedOutput
                .at(line.place)
                .written_by(Some(line.origin))
        })
        .collect()
}

/// Those that are not already named for their name or place.
fn unread_files(package: &Package, outcome: &Outcome) -> Vec<Observation> {
    let files = outcome.run.iter().flat_map(|run| &run.trial.unread);
    let is_named = |file| package.flaws.iter().any(|flaw| flaw.location.file == file);
    files
        .filter(|file| !is_named((*file).clone()))
        .map(|file| Fact::UnreadData(Unread::FeedsCalls).in_file(file.clone()))
        .collect()
}
