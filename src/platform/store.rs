//! The filter that details pass before they are stored.

use foldhash::HashMap;

use super::Loss;
use crate::source::Span;
use crate::source::json::{Json, Kind};

/// A value of the details that is longer than this, as JSON in UTF-16, is dropped whole.
pub const MAX_VALUE_UNITS: usize = 65_536;

pub fn is_stored_key(name: &str) -> bool {
    matches!(
        name,
        "cases"
            | "summary"
            | "score"
            | "score_content"
            | "score_format"
            | "hidden_provided"
            | "run_id"
            | "oi"
            | "metering"
    )
}

pub fn is_stored_case_key(name: &str) -> bool {
    matches!(
        name,
        "case_id"
            | "status"
            | "visibility"
            | "hidden"
            | "time_ms"
            | "memory_kb"
            | "input"
            | "expected_output"
            | "actual_output"
    )
}

/// The length of a value as `JSON.stringify` writes it, counted no further than just past `limit`.
pub fn json_units(value: Json<'_>, limit: usize) -> usize {
    let escaped = |character: char| match character {
        '"' | '\\' | '\n' | '\r' | '\t' | '\x08' | '\x0c' => 2,
        '\0'..='\x1f' => 6,
        _ => character.len_utf16(),
    };
    match value.kind() {
        Kind::String => 2 + value.text().chars().take(limit).map(escaped).sum::<usize>(),
        Kind::Array | Kind::Object => {
            // Each part is followed by a comma, a colon or the closing bracket.
            let mut parts = value.items().chain(
                value
                    .members()
                    .flat_map(|member| [member.key, member.value]),
            );
            let add = |units: usize, part| {
                if units > limit {
                    Err(units)
                } else {
                    Ok(units + json_units(part, limit) + 1)
                }
            };
            parts.try_fold(1, add).unwrap_or_else(|past| past).max(2)
        }
        _ => value.raw().strip_suffix(".0").unwrap_or(value.raw()).len(),
    }
}

pub(super) fn cuts(details: Json<'_>) -> Vec<(Span, Loss)> {
    let mut cuts = Vec::new();
    filter(details, is_stored_key, &mut cuts, |name, value, cuts| {
        if json_units(value, MAX_VALUE_UNITS) > MAX_VALUE_UNITS {
            return Some(Loss::TooLarge);
        }
        if name == "cases" {
            for case in value.items() {
                filter(case, is_stored_case_key, cuts, |_, _, _| None);
            }
        }
        None
    });
    cuts
}

/// Cuts the members that are not stored. `inspect` sees the others, and may cut them too.
fn filter(
    object: Json<'_>,
    is_stored: fn(&str) -> bool,
    cuts: &mut Vec<(Span, Loss)>,
    inspect: impl Fn(&str, Json<'_>, &mut Vec<(Span, Loss)>) -> Option<Loss>,
) {
    let members: Vec<_> = object.members().collect();
    let last_of: HashMap<_, _> = members
        .iter()
        .map(|member| (member.name(), member.key.span))
        .collect();
    for member in members {
        let name = member.name();
        let loss = if !is_stored(&name) {
            Some(Loss::NotStored)
        } else if last_of.get(&name) != Some(&member.key.span) {
            Some(Loss::Repeated)
        } else {
            inspect(&name, member.value, cuts)
        };
        cuts.extend(loss.map(|loss| (member.place().span, loss)));
    }
}
