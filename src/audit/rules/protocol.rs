//! The `protocol/` rules: what the spec asks of a result.

use foldhash::{HashSet, HashSetExt};

use super::leak::forbidden_role;
use crate::audit::scene::{Pair, Scene};
use crate::audit::{Fact, Observation};
use crate::outcome::{EvaluatorResult, LEGACY_NAMES, Shape, Status};
use crate::package::Side;
use crate::source::json::{Json, Kind, Member};

pub fn check_result(scene: Scene<'_>, result: &EvaluatorResult) -> Vec<Observation> {
    let mut seen = Vec::new();
    let details = result
        .details
        .as_ref()
        .and_then(|details| wrong_type(details.json(), Kind::Object));
    let misshapen = details.or_else(|| wrong_type(result.cases.as_ref()?.json(), Kind::Array));
    if misshapen.is_none() && result.entries.is_empty() {
        seen.push(
            Fact::NoCases.at(result
                .cases
                .as_ref()
                .or(result.details.as_ref())
                .unwrap_or(&result.root)
                .clone()),
        );
    }
    seen.extend(misshapen);
    seen.extend(
        result
            .legacy_group
            .clone()
            .map(|key| Fact::LegacyFormat.at(key)),
    );
    if matches!(result.shape, Shape::Whole | Shape::Sprawling) {
        seen.extend(
            result
                .status
                .clone()
                .map(|status| Fact::TopLevelStatus.at(status)),
        );
    }
    if let Some(written) = result.written() {
        // Entries are checked one by one, in parallel.
        let flat_cases = result
            .cases
            .as_ref()
            .filter(|cases| cases.json().is(Kind::Array))
            .map(|cases| cases.span);
        let is_entry = |value: Json<'_>| {
            result
                .entries
                .binary_search_by_key(&value.span, |entry| entry.place.span)
                .is_ok()
        };
        repeated_keys(
            written.json(),
            &|value| Some(value.span) == flat_cases || is_entry(value),
            &mut seen,
        );
    }
    let mut ids = HashSet::with_capacity(result.entries.len());
    let repeats = scene.pairs().filter(|pair| {
        pair.entry
            .id
            .as_deref()
            .is_some_and(|id| !ids.insert((pair.entry.side, id)))
    });
    seen.extend(
        repeats.map(|pair| pair.claim(Fact::DuplicateResultId.at(pair.entry.place.clone()))),
    );
    seen
}

pub fn check_entry(pair: Pair<'_>, members: &[Member<'_>]) -> Vec<Observation> {
    let (entry, whole) = (pair.entry, || pair.entry.place.clone());
    if let Some(finding) = wrong_type(entry.place.json(), Kind::Object) {
        return vec![pair.claim(finding)];
    }
    let get = |name: &str| {
        members
            .iter()
            .rfind(|member| member.key.raw_content() == name)
            .map(|member| member.value)
    };
    let filled = |names: [&str; 2]| {
        names
            .into_iter()
            .filter_map(get)
            .find(|value| !value.is(Kind::Null))
    };
    let mut seen = Vec::new();

    match get("hidden") {
        None if !entry.grouped => seen.push(Fact::MissingHidden.at(whole()).on_field("hidden")),
        Some(mark) if !mark.is(Kind::Bool) => {
            seen.push(
                Fact::HiddenNotBoolean(mark.kind())
                    .at(mark.place())
                    .on_field("hidden"),
            );
        }
        _ => {}
    }
    if let Some(visibility) = get("visibility") {
        let (named, flagged) = (
            Side::from_word(&visibility.text()),
            get("hidden").and_then(Json::as_bool),
        );
        if named.is_none() || flagged.is_some_and(|hidden| named != Some(Side::hidden_if(hidden))) {
            seen.push(
                Fact::VisibilityConflict
                    .at(visibility.place())
                    .on_field("visibility"),
            );
        }
    }
    if entry.id.is_none() {
        seen.push(
            Fact::MissingField("case_id")
                .at(whole())
                .on_field("case_id"),
        );
    }
    match filled(["status", "content_ok"]).filter(|status| !status.is_blank()) {
        None => seen.push(Fact::MissingField("status").at(whole()).on_field("status")),
        Some(status) => {
            let understood = match get("status").filter(|status| !status.is_blank()) {
                Some(_) => Status::of(&status.text()),
                None if entry.passed == Some(false) => Status::WrongAnswer,
                None => Status::Passed,
            };
            let is_debuggable = || {
                [["expected_output", "expected"], ["actual_output", "actual"]]
                    .map(filled)
                    .iter()
                    .all(Option::is_some)
            };
            if understood == Status::Unknown {
                seen.push(Fact::UnknownStatus.at(status.content()).on_field("status"));
            } else if understood == Status::WrongAnswer
                && pair.side() == Some(Side::Visible)
                && !is_debuggable()
            {
                seen.push(Fact::NoDebugInfo.at(whole()));
            }
        }
    }
    seen.extend(
        members
            .iter()
            .filter_map(|member| check_member(pair, *member)),
    );
    let is_legacy = |&(old, new): &(&str, &str)| get(new).is_none().then(|| get(old)).flatten();
    seen.extend(
        LEGACY_NAMES
            .iter()
            .find_map(is_legacy)
            .map(|value| Fact::LegacyFormat.at(value.place())),
    );
    repeated_among(members, &|_| false, &mut seen);
    seen.into_iter()
        .map(|finding| pair.claim(finding))
        .collect()
}

fn check_member(pair: Pair<'_>, member: Member<'_>) -> Option<Observation> {
    let (name, value) = (member.name(), member.value);
    match &*name {
        "time_ms" | "memory_kb" if value.is(Kind::Null) => None,
        "time_ms" | "memory_kb" => {
            wrong_type(value, Kind::Number).map(|finding| finding.on_field(&name))
        }
        "case_id" | "id" | "status" | "hidden" | "visibility" | "tags" | "error_type" => None,
        _ if !pair.is_hidden() => None,
        _ if forbidden_role(&name).is_some() => value
            .is_blank()
            .then(|| Fact::EmptyHiddenField.at(member.place()).on_field(&name)),
        _ => {
            let can_hold_data = matches!(value.kind(), Kind::String | Kind::Array | Kind::Object)
                && !value.is_blank();
            can_hold_data.then(|| Fact::HiddenExtraField.at(member.place()).on_field(&name))
        }
    }
}

fn wrong_type(value: Json<'_>, wanted: Kind) -> Option<Observation> {
    (!value.is(wanted)).then(|| {
        Fact::WrongType {
            wanted,
            found: value.kind(),
        }
        .at(value.place())
    })
}

fn repeated_keys(value: Json<'_>, skip: &dyn Fn(Json<'_>) -> bool, seen: &mut Vec<Observation>) {
    if !value.is_scalar() && !skip(value) {
        value
            .items()
            .for_each(|item| repeated_keys(item, skip, seen));
        repeated_among(&value.members().collect::<Vec<_>>(), skip, seen);
    }
}

fn repeated_among(
    members: &[Member<'_>],
    skip: &dyn Fn(Json<'_>) -> bool,
    seen: &mut Vec<Observation>,
) {
    let mut names = HashSet::with_capacity(members.len());
    for member in members {
        if !names.insert(member.name()) {
            seen.push(
                Fact::DuplicateKey
                    .at(member.key.place())
                    .on_field(&member.name()),
            );
        }
        repeated_keys(member.value, skip, seen);
    }
}
