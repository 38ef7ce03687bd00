//! The `package/` rules: the test data itself, and how it fits a result.

use foldhash::HashSet;

use crate::audit::pairing::Roster;
use crate::audit::scene::{Pair, Scene};
use crate::audit::{Fact, Observation, Subject};
use crate::idx::{Idx, Indexed};
use crate::package::{Case, Flaw, FlawKind, Mode, Package, Side};
use crate::source::FileName;

/// A few entries may stand for a whole file. With one for nearly every case, the ids are just wrong.
const FEWEST_CASES_AN_ENTRY: usize = 2;
/// A result with one entry to this many rows lists metrics, and was not cut short.
const FEWEST_ROWS_A_METRIC: usize = 10;

pub fn check(package: &Package, roster: &Roster<'_>) -> Vec<Observation> {
    let duplicates = roster
        .duplicates()
        .map(|case| about_case(Fact::DuplicatePackageId, &package.cases, case));
    package
        .flaws
        .iter()
        .map(of_flaw)
        .chain(duplicates)
        .chain(preflight(package))
        .collect()
}

pub fn check_partners(scene: Scene<'_>, package: &Package) -> Vec<Observation> {
    let has_cases = |side| package.cases_on(side).next().is_some();
    let has_both_sides = Side::BOTH.into_iter().all(has_cases);
    let mut seen = Vec::new();
    for pair in scene.pairs() {
        let fact = match (pair.case(), pair.entry.side) {
            (Some(case), Some(Side::Hidden)) if case.side == Side::Visible => Fact::MarkedHidden,
            (None, None) if pair.entry.id.is_some() && has_both_sides => Fact::NotInPackage,
            _ => continue,
        };
        seen.push(about_entry(fact, pair));
    }
    for side in Side::BOTH.into_iter().filter(|side| has_cases(*side)) {
        seen.extend(unpaired(scene, side));
    }
    seen
}

/// The cases and entries of one side that have no partner, if the result lists that side at all.
fn unpaired(scene: Scene<'_>, side: Side) -> Vec<Observation> {
    let pairs: Vec<_> = scene
        .pairs()
        .filter(|pair| pair.side() == Some(side))
        .collect();
    if pairs.is_empty() {
        return Vec::new();
    }
    let cases = scene.cases();
    let is_unlisted =
        |index: Idx<Case>| cases[index].side == side && scene.pairing.entry_of(index).is_none();
    let indices = cases.indexed().map(|(index, _)| index);
    let mut unlisted: Vec<_> = indices.filter(|index| is_unlisted(*index)).collect();
    if is_metrics_only(scene, pairs.len(), unlisted.len()) {
        return Vec::new();
    }
    let mut strays: Vec<_> = pairs.iter().filter(|pair| pair.case().is_none()).collect();

    let listed = pairs.iter().filter_map(|pair| pair.case());
    let listed_files: HashSet<_> = listed.map(file_of).collect();
    let is_in_unlisted_file = |index: &Idx<Case>| {
        let case = &cases[*index];
        let is_one_of_many = case.row().table().len() > 1;
        listed_files.is_empty() || (is_one_of_many && !listed_files.contains(file_of(case)))
    };
    let stood_for = unlisted
        .iter()
        .filter(|case| is_in_unlisted_file(case))
        .count();
    if !strays.is_empty() && stood_for >= strays.len() * FEWEST_CASES_AN_ENTRY {
        unlisted.retain(|case| !is_in_unlisted_file(case));
        strays.clear();
    }

    let of_cases = (unlisted.into_iter()).map(|case| about_case(Fact::NotInResult, cases, case));
    let of_entries = (strays.into_iter().filter(|pair| pair.entry.id.is_some()))
        .map(|pair| about_entry(Fact::NotInPackage, *pair));
    of_cases.chain(of_entries).collect()
}

/// A prediction problem may call its one case `1`, which is a row's id only by chance.
fn is_metrics_only(scene: Scene<'_>, entries: usize, unlisted: usize) -> bool {
    let is_prediction = |package: &Package| package.manifest.mode == Mode::Prediction;
    scene.package.is_some_and(is_prediction) && unlisted >= entries * FEWEST_ROWS_A_METRIC
}

fn file_of(case: &Case) -> &FileName {
    &case.record.source.file
}

fn about_case(fact: Fact, cases: &[Case], case: Idx<Case>) -> Observation {
    fact.at(cases[case].record.clone())
        .about(Subject::of_case(cases, case))
}

fn about_entry(fact: Fact, pair: Pair<'_>) -> Observation {
    pair.claim(fact.at(pair.entry.place.clone()))
}

fn of_flaw(flaw: &Flaw) -> Observation {
    let fact = match flaw.kind {
        FlawKind::Malformed(why) => Fact::MalformedCase(why),
        FlawKind::Unread(why) => Fact::UnreadData(why),
        FlawKind::MissingIds => Fact::MissingId,
    };
    match &flaw.place {
        Some(place) => fact.at(place.clone()),
        None => fact.in_file(flaw.location.file.clone()),
    }
}

/// The platform compares names exactly, letter case included.
fn preflight(package: &Package) -> impl Iterator<Item = Observation> {
    let is_found = |side| {
        package.tree.files().iter().any(|entry| match side {
            Side::Visible => entry.name == "visible.jsonl",
            Side::Hidden => entry.name == "hidden.jsonl" || entry.name.starts_with("hidden/"),
        })
    };
    let missing = Side::BOTH
        .into_iter()
        .filter(move |side| package.manifest.mode == Mode::Code && !is_found(*side));
    missing.map(|side| Fact::Preflight(side).in_file(package.tree.root().into()))
}
