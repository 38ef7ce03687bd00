//! The `package/` rules: the test data itself, and how it fits a result.

use crate::audit::pairing::Roster;
use crate::audit::scene::Scene;
use crate::audit::{Fact, Observation, Subject};
use crate::idx::{Idx, Indexed};
use crate::package::{Case, Flaw, FlawKind, Mode, Package, Side};

pub fn check(package: &Package, roster: &Roster<'_>) -> Vec<Observation> {
    let duplicates = roster
        .duplicates()
        .map(|record| about_record(Fact::DuplicatePackageId, package, record));
    package
        .flaws
        .iter()
        .map(of_flaw)
        .chain(duplicates)
        .chain(preflight(package))
        .collect()
}

pub fn check_partners(scene: Scene<'_>, package: &Package) -> Vec<Observation> {
    let in_result = Side::BOTH.map(|side| scene.pairs().any(|pair| pair.side() == Some(side)));
    let in_package = Side::BOTH.map(|side| package.cases_on(side).next().is_some());
    let unlisted = package.cases.indexed().filter(|(record, case)| {
        scene.pairing.entry_of(*record).is_none() && in_result[case.side as usize]
    });
    let of_entries = scene.pairs().filter_map(|pair| {
        let fact = match (pair.case(), pair.entry.side) {
            (Some(case), Some(Side::Hidden)) if case.side == Side::Visible => Fact::MarkedHidden,
            (None, Some(side)) if pair.entry.id.is_some() && in_package[side as usize] => {
                Fact::NotInPackage
            }
            (None, None) if pair.entry.id.is_some() && in_package == [true; 2] => {
                Fact::NotInPackage
            }
            _ => return None,
        };
        Some(pair.claim(fact.at(pair.entry.place.clone())))
    });
    unlisted
        .map(|(record, _)| about_record(Fact::NotInResult, package, record))
        .chain(of_entries)
        .collect()
}

fn about_record(fact: Fact, package: &Package, record: Idx<Case>) -> Observation {
    let case = &package.cases[record];
    fact.at(case.record.clone())
        .about(Subject::of_case(&package.cases, record))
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
