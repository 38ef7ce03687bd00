//! Turns a package and its outcomes into findings. Pure: no terminal, no files, no language.

pub mod calls;
mod cause;
pub mod coverage;
pub mod derived;
mod finding;
pub mod guessable;
mod observation;
mod pairing;
pub mod public;
mod rule;
pub mod rules;
mod scene;
pub mod search;
mod settle;
mod verdict;

use rayon::prelude::*;

use calls::Calls;
pub use cause::{Cause, CauseId, Signature, line_at, name_inside};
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
use crate::package::{Package, Side};

pub struct Inputs<'a> {
    /// What reports call the package.
    pub name: &'a str,
    pub package: Option<&'a Package>,
    pub outcomes: &'a [Outcome],
    /// No more outcomes are to come, so what none of them shows is worth saying.
    pub is_finished: bool,
    /// The reason that an exception gives for a finding.
    pub reason_for: &'a (dyn Fn(&Finding) -> Option<String> + Sync),
}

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
    pub gaps: Vec<Gap>,
}

/// Audits with no exceptions and no bank around the package.
pub fn audit(package: Option<&Package>, outcomes: &[Outcome]) -> Audit {
    audit_all(&Inputs {
        name: "",
        package,
        outcomes,
        is_finished: true,
        reason_for: &|_| None,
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
    let (search, (roster, pairings, calls)) = rayon::join(|| Search::new(package, outcomes), pair);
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
    let (mut in_package, mut in_outcomes) = rayon::join(of_package, of_outcomes);
    if let Some(package) = package
        && inputs.is_finished
    {
        for (outcome, seen) in rules::run::compare(package, &scenes, outcomes) {
            match outcome {
                Some(outcome) => in_outcomes[outcome.get()].push(seen),
                None => in_package.push(seen),
            }
        }
    }

    let (findings, roots) = settle::settle(inputs, in_package, in_outcomes);
    let (causes, cause_of) = cause::group(inputs, &findings, &roots);
    let gaps = verdict::gaps(&findings, &scenes);
    Audit {
        findings,
        causes,
        cause_of,
        pairings,
        calls,
        gaps,
    }
}

fn check_package(package: &Package, roster: &Roster<'_>, scenes: &[Scene<'_>]) -> Vec<Observation> {
    let has_hidden_calls = scenes
        .iter()
        .any(|scene| scene.calls.hidden().next().is_some());
    let about_package = |fact: Fact| fact.in_file(package.tree.root().into());
    let (mut findings, guesses) =
        rayon::join(|| public::check(package), || guessable::check(package));
    findings.extend(guesses);
    findings.extend(rules::acceptance::check(package));
    findings.extend(rules::package::check(package, roster));
    if package.cases_on(Side::Hidden).next().is_none() && !has_hidden_calls {
        findings.push(about_package(Fact::NoHiddenData));
    }
    if scenes.is_empty() {
        findings.push(about_package(Fact::NoResult));
    }
    findings
}

fn check_outcome(scene: Scene<'_>, search: &Search<'_>) -> Vec<Observation> {
    let (mut findings, found) = rayon::join(|| check_form(scene), || search.in_outcome(scene));
    findings.extend(
        found
            .into_iter()
            .filter(|finding| !rules::run::is_probes_doing(scene, finding)),
    );
    findings
}

fn check_form(scene: Scene<'_>) -> Vec<Observation> {
    let outcome = scene.outcome;
    let of_run = scene
        .package
        .zip(outcome.run.as_ref())
        .map(|(package, run)| rules::run::check(package, outcome, run));
    let mut findings = of_run.unwrap_or_default();
    // The form of a forged result is the probe's doing.
    if rules::run::is_forged(outcome) {
        return findings;
    }
    findings.extend(
        scene
            .package
            .zip(outcome.run.as_ref())
            .and_then(|(package, run)| rules::crash::check(package, outcome, run)),
    );
    findings.extend(rules::platform::check_output(outcome));
    let Some(result) = &outcome.result else {
        return findings;
    };
    findings.extend(rules::protocol::check_result(scene, result));
    findings.extend(rules::platform::check_result(scene, result));
    findings.par_extend(
        (0..result.entries.len())
            .into_par_iter()
            .with_min_len(256)
            .flat_map_iter(|index| {
                let pair = scene.pair(Idx::new(index));
                let members: Vec<_> = pair.entry.place.json().members().collect();
                let mut findings = rules::leak::check(pair, &members);
                findings.extend(rules::protocol::check_entry(pair, &members));
                findings.extend(rules::platform::check_entry(pair, &members));
                findings
            }),
    );
    findings.extend(
        scene
            .package
            .into_iter()
            .flat_map(|package| rules::package::check_partners(scene, package)),
    );
    if outcome.probe().is_some() {
        // A probe may cut a run short, as the evaluator is free to, and gives it nothing to show.
        findings.retain(|finding| {
            !matches!(
                finding.fact.rule(),
                Rule::NoCases | Rule::NotInResult | Rule::NoDebugInfo
            )
        });
    }
    findings
}
