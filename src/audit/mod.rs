//! Turns a package and its outcomes into findings. Pure: no terminal, no files, no language.

mod finding;
mod pairing;
mod rule;
mod rules;
mod scene;
mod search;
mod settle;

use rayon::prelude::*;

pub use finding::{Exposure, Finding, Form, Site};
pub use pairing::Pairing;
use pairing::Roster;
pub use rule::{Fact, Rule, Severity};
use scene::Scene;
use search::Search;

use crate::outcome::Outcome;
use crate::package::{Package, Side};

pub struct Audit {
    /// Leaks first, then by severity, and in the order of the text within a rule.
    pub findings: Vec<Finding>,
    /// One for each outcome.
    pub pairings: Vec<Pairing>,
}

pub fn audit(package: Option<&Package>, outcomes: &[Outcome]) -> Audit {
    let cases = package.map_or(&[][..], |package| &package.cases);
    let (search, (roster, pairings)) = rayon::join(
        || Search::new(package, outcomes),
        || {
            let roster = Roster::new(cases);
            let pairings: Vec<_> = outcomes.iter().map(|outcome| roster.pair(outcome.entries())).collect();
            (roster, pairings)
        },
    );
    let scenes: Vec<_> =
        outcomes.iter().zip(&pairings).map(|(outcome, pairing)| Scene { package, outcome, pairing }).collect();

    let of_package = || package.map(|package| check_package(package, &roster, &search, outcomes)).unwrap_or_default();
    let of_outcomes = || {
        scenes.par_iter().enumerate().flat_map_iter(|(index, scene)| check_outcome(index, *scene, &search)).collect()
    };
    let (mut findings, later): (Vec<_>, Vec<_>) = rayon::join(of_package, of_outcomes);
    findings.extend(later);
    if let Some(package) = package.filter(|_| outcomes.iter().any(|outcome| outcome.probe().is_some())) {
        findings.extend(rules::run::visible_scored(package, search.lookup(), outcomes));
    }
    if outcomes.len() > 1 {
        settle::mark_repeats(&mut findings);
    }
    findings.sort_by_key(|finding| (finding.severity(), !finding.is_leak()));
    Audit { findings, pairings }
}

fn check_package(package: &Package, roster: &Roster<'_>, search: &Search<'_>, outcomes: &[Outcome]) -> Vec<Finding> {
    let about_package = |fact: Fact| fact.in_file(package.tree.root().into());
    let mut findings = search.in_public_text(package);
    findings.extend(rules::package::check(package, roster));
    if package.cases_on(Side::Hidden).next().is_none() && !search.knows_generated_inputs() {
        findings.push(about_package(Fact::NoHiddenData));
    }
    if outcomes.is_empty() {
        findings.push(about_package(Fact::NoResult));
    }
    findings
}

fn check_outcome(index: usize, scene: Scene<'_>, search: &Search<'_>) -> Vec<Finding> {
    let (mut findings, found) = rayon::join(|| check_form(scene), || search.in_outcome(scene));
    findings.extend(found.into_iter().filter(|finding| !rules::run::is_probes_doing(scene, finding)));
    settle::settle(scene, &mut findings);
    for finding in &mut findings {
        finding.outcome = Some(index);
    }
    findings
}

fn check_form(scene: Scene<'_>) -> Vec<Finding> {
    let outcome = scene.outcome;
    let of_run = scene.package.zip(outcome.run.as_ref()).map(|(package, run)| rules::run::check(package, outcome, run));
    let mut findings = of_run.unwrap_or_default();
    // The form of a forged result is the probe's doing.
    if rules::run::is_forged(outcome) {
        return findings;
    }
    findings.extend(rules::platform::check_output(outcome));
    let Some(verdict) = &outcome.verdict else { return findings };
    findings.extend(rules::protocol::check_result(scene, verdict));
    findings.extend(rules::platform::check_result(scene, verdict));
    findings.par_extend((0..verdict.entries.len()).into_par_iter().with_min_len(256).flat_map_iter(|index| {
        let pair = scene.pair(index);
        let members: Vec<_> = pair.entry.place.json().members().collect();
        let mut findings = rules::leak::check(pair, &members);
        findings.extend(rules::protocol::check_entry(pair, &members));
        findings.extend(rules::platform::check_entry(pair, &members));
        findings
    }));
    findings.extend(scene.package.into_iter().flat_map(|package| rules::package::check_partners(scene, package)));
    if outcome.probe().is_some() {
        // A probe may cut a run short, as the evaluator is free to, and gives it nothing to show.
        findings.retain(|finding| !matches!(finding.rule(), Rule::NoCases | Rule::NotInResult | Rule::NoDebugInfo));
    }
    findings
}
