//! The `protocol/` rules: what the spec asks of a result.

mod entry;

use foldhash::{HashSet, HashSetExt};

pub use entry::check_entry;

use crate::audit::scene::Scene;
use crate::audit::{Fact, Observation};
use crate::outcome::{EvaluatorResult, Shape};
use crate::source::Place;
use crate::source::json::{Json, Kind, Member};

pub fn check_result(scene: Scene<'_>, result: &EvaluatorResult) -> Vec<Observation> {
    let mut seen = Vec::from_iter(missing_cases(result));
    if let Some(key) = &result.legacy_group {
        seen.push(Fact::LegacyFormat.at(key.clone()));
    }
    if let (Some(status), Shape::Whole | Shape::Sprawling) = (&result.status, result.shape) {
        seen.push(Fact::TopLevelStatus.at(status.clone()));
    }
    if let Some(written) = result.written() {
        repeated_keys(
            written.json(),
            &|value| is_checked_apart(result, value),
            &mut seen,
        );
    }
    let mut ids = HashSet::with_capacity(result.entries.len());
    for pair in scene.pairs() {
        if let Some(id) = &pair.entry.id
            && !ids.insert((pair.entry.side, id))
        {
            seen.push(pair.claim(Fact::DuplicateResultId.at(pair.entry.place.clone())));
        }
    }
    seen
}

/// Why the result has no entries, if it has none.
fn missing_cases(result: &EvaluatorResult) -> Option<Observation> {
    let check = |value: &Option<Place>, wanted| wrong_type(value.as_ref()?.json(), wanted);
    let misshapen =
        check(&result.details, Kind::Object).or_else(|| check(&result.cases, Kind::Array));
    if misshapen.is_some() || !result.entries.is_empty() {
        return misshapen;
    }
    let innermost = result.cases.as_ref().or(result.details.as_ref());
    Some(Fact::NoCases.at(innermost.unwrap_or(&result.root).clone()))
}

/// Entries are checked one by one, in parallel.
fn is_checked_apart(result: &EvaluatorResult, value: Json<'_>) -> bool {
    let is_cases = result
        .cases
        .as_ref()
        .is_some_and(|cases| cases.span == value.span);
    let entry = result
        .entries
        .binary_search_by_key(&value.span, |entry| entry.place.span);
    (is_cases && value.is(Kind::Array)) || entry.is_ok()
}

fn wrong_type(value: Json<'_>, wanted: Kind) -> Option<Observation> {
    let found = value.kind();
    (found != wanted).then(|| Fact::WrongType { wanted, found }.at(value.place()))
}

type Skip<'a> = &'a dyn Fn(Json<'_>) -> bool;

fn repeated_keys(value: Json<'_>, skip: Skip<'_>, seen: &mut Vec<Observation>) {
    if value.is_scalar() || skip(value) {
        return;
    }
    for item in value.items() {
        repeated_keys(item, skip, seen);
    }
    repeated_among(&Vec::from_iter(value.members()), skip, seen);
}

fn repeated_among(members: &[Member<'_>], skip: Skip<'_>, seen: &mut Vec<Observation>) {
    let mut names = HashSet::with_capacity(members.len());
    for member in members {
        if !names.insert(member.name()) {
            let repeated = Fact::DuplicateKey.at(member.key.place());
            seen.push(repeated.on_field(&member.name()));
        }
        repeated_keys(member.value, skip, seen);
    }
}
