//! Turns a package and its outcomes into findings. Pure: no terminal, no files, no language.

pub mod calls;
mod cause;
pub mod checks;
pub mod coverage;
mod finding;
pub mod guessable;
mod observation;
mod pairing;
pub mod public;
pub mod quality;
mod rule;
pub mod rules;
mod scene;
pub mod search;
mod settle;
mod verdict;

use rayon::prelude::*;

use calls::Calls;
pub use cause::{Cause, CauseId, Signature, line_at, name_inside};
use checks::Grounds;
pub use checks::{Asked, Check, CheckName, Depth, NotRun, Provenance, State};
use coverage::Coverage;
pub use finding::{Finding, Reach};
pub use observation::{Exposure, Observation, Site, Subject};
pub use pairing::Pairing;
use pairing::Roster;
pub use rule::{Fact, Rule, Severity};
use scene::Scene;
use search::Search;
pub use verdict::{Gap, Verdict};

use crate::idx::Idx;
use crate::outcome::Outcome;
use crate::package::{Package, Unread};

pub struct Inputs<'a> {
    /// What reports call the package.
    pub name: &'a str,
    pub package: Option<&'a Package>,
    pub outcomes: &'a [Outcome],
    /// What the other problems of its bank make public.
    pub bank: &'a public::Bank,
    pub provenance: &'a Provenance,
    pub exceptions: &'a dyn Exceptions,
}

/// The reasons that are given for what is deliberate.
pub trait Exceptions: Sync {
    /// That of a broad entry, which covers whatever its rule finds.
    fn reason_for_finding(&self, _: &Finding) -> Option<String> {
        None
    }

    /// That of an entry which names this very cause.
    fn reason_for_cause(&self, _: &Cause, _: &[Finding]) -> Option<String> {
        None
    }
}

impl Exceptions for () {}

pub struct Audit {
    /// Leaks first, then by severity, and in the order of the text within a rule.
    pub findings: Vec<Finding>,
    /// Worst first, with accepted ones last.
    pub causes: Vec<Cause>,
    /// One for each finding.
    pub cause_of: Vec<Idx<Cause>>,
    /// One for each outcome.
    pub pairings: Vec<Pairing>,
    /// One for each outcome.
    pub calls: Vec<Calls>,
    /// None unless the evaluator was run.
    pub coverage: Option<Coverage>,
    /// All eight, in order.
    pub checks: Vec<Check>,
    pub verdict: Verdict,
    pub gaps: Vec<Gap>,
}

/// Audits with no exceptions and no bank around the package.
pub fn audit(package: Option<&Package>, outcomes: &[Outcome]) -> Audit {
    audit_all(&Inputs {
        name: "",
        package,
        outcomes,
        bank: &public::Bank::default(),
        provenance: &Provenance::default(),
        exceptions: &(),
    })
}

pub fn audit_all(inputs: &Inputs<'_>) -> Audit {
    let Inputs {
        package, outcomes, ..
    } = *inputs;
    let pair = || {
        let roster = Roster::new(package.map_or(&[], |package| &package.cases));
        let pairings: Vec<_> = outcomes
            .par_iter()
            .map(|outcome| roster.pair(outcome.entries()))
            .collect();
        let calls = calls::match_calls(package, outcomes, &pairings);
        (roster, pairings, calls)
    };
    let ((search, (roster, pairings, calls)), mut in_package) = rayon::join(
        || rayon::join(|| Search::new(package, outcomes), pair),
        || package.map_or_else(Vec::new, |package| check_data(inputs, package)),
    );
    let scene = |(outcome, pairing, calls)| Scene {
        package,
        outcome,
        pairing,
        calls,
    };
    let scenes: Vec<_> = itertools::izip!(outcomes, &pairings, &calls)
        .map(scene)
        .collect();

    let of_package =
        || package.map_or_else(Vec::new, |package| check_package(package, &roster, &scenes));
    let of_outcomes = || {
        scenes
            .par_iter()
            .map(|scene| check_outcome(*scene, &search))
            .collect::<Vec<_>>()
    };
    let (seen, mut in_outcomes) = rayon::join(of_package, of_outcomes);
    in_package.extend(seen);
    if let Some(package) = package
        && !inputs.provenance.is_unfinished
    {
        for (outcome, seen) in rules::run::check_together(package, outcomes, &in_outcomes) {
            match outcome {
                Some(outcome) => in_outcomes[outcome.get()].push(seen),
                None => in_package.push(seen),
            }
        }
    }

    if let Some(package) = package
        && !inputs.provenance.is_unfinished
        && let Some((outcome, seen)) = rules::solution::check(package, &scenes)
    {
        in_outcomes[outcome.get()].push(seen);
    }

    let samples = package.map(quality::samples::check).unwrap_or_default();
    in_package.extend(samples.differing);
    in_package.extend(
        inputs
            .provenance
            .mutation
            .iter()
            .flat_map(quality::weak::check),
    );

    let (assessments, warnings) = checks::assess(&Grounds {
        package,
        outcomes,
        scenes: &scenes,
        provenance: inputs.provenance,
        samples: samples.samples,
        in_package: &in_package,
        in_outcomes: &in_outcomes,
    });
    in_package.extend(warnings);

    let (mut findings, roots) = settle::settle(inputs, in_package, in_outcomes);
    let (causes, cause_of) = cause::group(inputs, &mut findings, &roots);
    let checks = checks::conclude(assessments, &findings, &cause_of);
    Audit {
        verdict: Verdict::of(inputs, &checks, &findings),
        gaps: verdict::gaps(inputs, &checks, &findings),
        checks,
        findings,
        causes,
        cause_of,
        pairings,
        calls,
        coverage: package.and_then(|package| Coverage::of(package, outcomes)),
    }
}

/// What needs no outcome, and so can start at once.
fn check_data(inputs: &Inputs<'_>, package: &Package) -> Vec<Observation> {
    let (mut seen, repeats) = rayon::join(
        || public::check(package),
        || quality::duplicates::check(package),
    );
    seen.extend(inputs.bank.check(inputs.name, package));
    let config = inputs.provenance.unread_config.clone();
    seen.extend(config.map(|file| Fact::UnreadData(Unread::Config).in_file(file)));
    seen.extend(repeats);
    seen
}

fn check_package(package: &Package, roster: &Roster<'_>, scenes: &[Scene<'_>]) -> Vec<Observation> {
    let (mut seen, others) = rayon::join(
        || guessable::check(package, scenes),
        || rules::check_package(package, roster, scenes),
    );
    seen.extend(others);
    seen
}

fn check_outcome(scene: Scene<'_>, search: &Search<'_>) -> Vec<Observation> {
    let (mut seen, leaks) =
        rayon::join(|| rules::check_outcome(scene), || search.in_outcome(scene));
    seen.extend(leaks);
    seen.retain(|seen| !rules::run::is_probes_doing(scene, seen));
    seen
}
