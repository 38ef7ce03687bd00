//! The rules that need no search, one file a family.

pub mod acceptance;
pub mod crash;
pub(super) mod leak;
pub(super) mod package;
pub(super) mod platform;
pub(super) mod protocol;
pub mod run;
pub mod solution;

use rayon::prelude::*;

use super::pairing::Roster;
use super::scene::{Pair, Scene};
use super::{Fact, Observation};
use crate::idx::Idx;
use crate::package::{Package, Side};

/// Fewer entries than this are not worth handing to another thread.
const ENTRIES_IN_TASK: usize = 256;

pub(super) fn check_package(
    package: &Package,
    roster: &Roster<'_>,
    scenes: &[Scene<'_>],
) -> Vec<Observation> {
    let mut seen = acceptance::check(package);
    seen.extend(acceptance::check_runs(package, scenes));
    seen.extend(package::check(package, roster));
    let has_hidden_calls = scenes
        .iter()
        .any(|scene| scene.calls.hidden().next().is_some());
    if package.cases_on(Side::Hidden).next().is_none() && !has_hidden_calls {
        seen.push(Fact::NoHiddenData.in_file(package.tree.root().into()));
    }
    seen
}

pub(super) fn check_outcome(scene: Scene<'_>) -> Vec<Observation> {
    let outcome = scene.outcome;
    let mut seen = platform::check_output(outcome);
    if let (Some(package), Some(run)) = (scene.package, &outcome.run) {
        seen.extend(run::check(package, outcome, run));
        seen.extend(crash::check(package, outcome, run));
    }
    let Some(result) = &outcome.result else {
        return seen;
    };
    seen.extend(protocol::check_result(scene, result));
    seen.extend(platform::check_result(scene, result));
    let entries = (0..result.entries.len())
        .into_par_iter()
        .with_min_len(ENTRIES_IN_TASK);
    seen.par_extend(entries.flat_map_iter(|entry| check_entry(scene.pair(Idx::new(entry)))));
    if let Some(package) = scene.package {
        seen.extend(package::check_partners(scene, package));
    }
    seen
}

fn check_entry(pair: Pair<'_>) -> Vec<Observation> {
    let members: Vec<_> = pair.entry.place.json().members().collect();
    let mut seen = leak::check(pair, &members);
    seen.extend(protocol::check_entry(pair, &members));
    seen.extend(platform::check_entry(pair, &members));
    seen
}
