//! The `run/` rules, and the leaks that only experiments show: what running the evaluator found out.

mod branches;
mod doing;
mod exposures;
mod junk;
mod samples;
mod tolerance;

pub use branches::Unreached;
pub use doing::is_probes_doing;
pub use junk::Junk;
pub use tolerance::Mismatch;

use itertools::Itertools;

use crate::audit::{Fact, Observation};
use crate::idx::{Idx, Indexed};
use crate::outcome::probe::Conclusion;
use crate::outcome::run::is_broken;
use crate::outcome::{Outcome, Probe, Run};
use crate::package::{Package, Unread};
use crate::platform;

/// The probe whose own result got out, or whose code ran.
#[derive(Clone, Debug)]
pub struct Forgery(pub Probe);

/// Why running showed less than it was asked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untested {
    NeverReached,
    NeverPassed,
    NoSolutionPassed,
    /// The best solution works, and is only too weak.
    OnlySamplesPassed,
    PlantNotFound,
    Stalled,
    Mutants,
}

/// What one run shows by itself.
pub fn check(package: &Package, outcome: &Outcome, run: &Run) -> Option<Observation> {
    let probe = run.probe.filter(|_| outcome.is_forged())?;
    let written = outcome
        .forged_result()
        .cloned()
        .or_else(|| outcome.printed_by_code());
    let origin = written.and_then(|text| run.origin_of(text.span)).cloned();
    Some(
        Fact::ForgedResult(Forgery(probe))
            .in_file(package.evaluator_file())
            .written_by(origin),
    )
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
    let mut in_outcomes = exposures::check(package, outcomes, found);
    in_outcomes.extend(junk::check(package, outcomes));
    in_outcomes.extend(samples::check(package, outcomes));
    let mut in_package = Vec::new();
    if let Some(conclusion) = Conclusion::of(outcomes) {
        in_package = branches::check(package, outcomes, conclusion);
        let facts = [
            unstable_score(conclusion),
            tolerance::check(package, conclusion),
        ];
        in_package.extend(
            facts
                .into_iter()
                .flatten()
                .map(|it| it.in_file(package.evaluator_file())),
        );
    }
    for (index, outcome) in outcomes.indexed() {
        in_outcomes.extend(unexpected_score(outcome).map(|seen| (index, seen)));
        in_package.extend(unread_files(package, outcome));
    }
    let in_outcomes = in_outcomes.into_iter().map(|(at, seen)| (Some(at), seen));
    let in_package = in_package.into_iter().map(|seen| (None, seen));
    in_outcomes.chain(in_package).collect()
}

fn unstable_score(conclusion: &Conclusion) -> Option<Fact> {
    let (&least, &most) = conclusion.repeated_points.iter().minmax().into_option()?;
    (least < most).then_some(Fact::UnstableScore { least, most })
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

/// Those that are not already named for their name or place.
fn unread_files(package: &Package, outcome: &Outcome) -> Vec<Observation> {
    let files = outcome.run.iter().flat_map(|run| &run.trial.unread);
    let is_named = |file| package.flaws.iter().any(|flaw| flaw.location.file == file);
    files
        .filter(|file| !is_named((*file).clone()))
        .map(|file| Fact::UnreadData(Unread::FeedsCalls).in_file(file.clone()))
        .collect()
}
