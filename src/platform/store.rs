//! The filter that details pass before they are stored: first by key, then by size.

use foldhash::HashMap;

use super::Loss;
use crate::source::Span;
use crate::source::json::{Json, Kind, Member};

/// A value of the details that is still longer than this after filtering, as JSON in UTF-16, is dropped whole.
pub const MAX_VALUE_UNITS: usize = 65_536;

/// How many subtasks, or cases, a list under `oi` keeps.
const MAX_OI_ITEMS: usize = 100;

/// A member or an item that is not stored.
pub struct Cut<'a> {
    pub span: Span,
    pub key: Option<Json<'a>>,
    pub loss: Loss,
}

/// What is kept of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Filter {
    Whole,
    Details,
    Cases,
    Case,
    Oi,
    OiItems,
    OiItem,
    /// Only the judge's own digests, flags and fixed words: nothing that an evaluator makes up.
    Metering,
}

impl Filter {
    /// The filter for a member of that name, if it is kept at all.
    fn of_member(self, name: &str) -> Option<Self> {
        match (self, name) {
            (Self::Whole | Self::Cases, _) => Some(Self::Whole),
            (Self::Details, "cases") => Some(Self::Cases),
            (Self::Details, "oi") => Some(Self::Oi),
            (Self::Details, "metering") => Some(Self::Metering),
            (Self::Details, _) => is_stored_plain_key(name).then_some(Self::Whole),
            (Self::Case, _) => is_stored_case_key(name).then_some(Self::Whole),
            (Self::Oi, "subtasks" | "cases") | (Self::OiItem, "cases") => Some(Self::OiItems),
            (Self::Oi, _) => is_stored_oi_key(name).then_some(Self::Whole),
            (Self::OiItem, _) => is_stored_oi_item_key(name).then_some(Self::Whole),
            (Self::OiItems | Self::Metering, _) => None,
        }
    }

    /// The filter for the item at that index, if it is kept at all.
    fn of_item(self, index: usize) -> Option<Self> {
        match self {
            Self::Whole | Self::Case => Some(Self::Whole),
            Self::Cases => Some(Self::Case),
            Self::OiItems => (index < MAX_OI_ITEMS).then_some(Self::OiItem),
            Self::Details | Self::Oi | Self::OiItem | Self::Metering => None,
        }
    }

    /// `oi` and `metering` are rebuilt from their keys, so text in their place is lost.
    fn admits(self, value: Json<'_>) -> bool {
        match self {
            Self::Whole | Self::Cases | Self::Case => true,
            Self::OiItems => value.is(Kind::Array),
            Self::Details | Self::Oi | Self::OiItem | Self::Metering => value.is(Kind::Object),
        }
    }
}

fn is_stored_plain_key(name: &str) -> bool {
    matches!(
        name,
        "summary" | "score" | "score_content" | "score_format" | "hidden_provided" | "run_id"
    )
}

pub fn is_stored_case_key(name: &str) -> bool {
    matches!(name, "input" | "expected_output" | "actual_output")
        || matches!(name, "case_id" | "status" | "time_ms" | "memory_kb")
        || is_mark(name)
}

fn is_stored_oi_key(name: &str) -> bool {
    matches!(name, "backend" | "compile_error") || name.ends_with("version") || is_oi_figure(name)
}

fn is_stored_oi_item_key(name: &str) -> bool {
    matches!(name, "id" | "case_id" | "subtask_id" | "status")
        || is_oi_figure(name)
        || is_mark(name)
}

fn is_oi_figure(name: &str) -> bool {
    matches!(name, "verdict" | "score" | "max_score" | "memory_kb") || name.ends_with("time_ms")
}

fn is_mark(name: &str) -> bool {
    matches!(name, "hidden" | "visibility")
}

/// All that storage takes out of the details. A value that is too large may have other cuts inside it.
pub fn cuts(details: Json<'_>) -> Vec<Cut<'_>> {
    let mut cuts = Vec::new();
    for (member, filter) in kept_members(details, Filter::Details, &mut cuts) {
        if stored_units(member.value, filter, &mut cuts) > MAX_VALUE_UNITS {
            cuts.push(Cut::of_member(member, Loss::TooLarge));
        }
    }
    cuts
}

impl<'a> Cut<'a> {
    fn of_member(member: Member<'a>, loss: Loss) -> Self {
        Self {
            span: member.key.span.join(member.value.span),
            key: Some(member.key),
            loss,
        }
    }
}

/// The members that pass, each with its own filter. The others are added to `cuts`.
fn kept_members<'a>(
    object: Json<'a>,
    filter: Filter,
    cuts: &mut Vec<Cut<'a>>,
) -> Vec<(Member<'a>, Filter)> {
    let members: Vec<_> = object.members().collect();
    let last_of: HashMap<_, _> = members
        .iter()
        .map(|member| (member.name(), member.key.span))
        .collect();
    let mut kept = Vec::new();
    for member in members {
        let name = member.name();
        let inner = filter.of_member(&name);
        match inner.filter(|inner| inner.admits(member.value)) {
            None => cuts.push(Cut::of_member(member, Loss::NotStored)),
            Some(_) if last_of.get(&name) != Some(&member.key.span) => {
                cuts.push(Cut::of_member(member, Loss::Repeated));
            }
            Some(inner) => kept.push((member, inner)),
        }
    }
    kept
}

/// The length of a filtered value as `JSON.stringify` writes it. Filtering stops once it is too large.
fn stored_units<'a>(value: Json<'a>, filter: Filter, cuts: &mut Vec<Cut<'a>>) -> usize {
    match value.kind() {
        Kind::Array => array_units(value, filter, cuts),
        Kind::Object => object_units(value, filter, cuts),
        Kind::String => string_units(value),
        Kind::Null | Kind::Bool | Kind::Number => value.raw().trim_end_matches(".0").len(),
    }
}

fn array_units<'a>(array: Json<'a>, filter: Filter, cuts: &mut Vec<Cut<'a>>) -> usize {
    let mut inside = 0;
    for (index, item) in array.items().enumerate() {
        match filter.of_item(index).filter(|inner| inner.admits(item)) {
            Some(inner) => inside += stored_units(item, inner, cuts) + ",".len(),
            None => cuts.push(Cut {
                span: item.span,
                key: None,
                loss: Loss::NotStored,
            }),
        }
        if inside > MAX_VALUE_UNITS {
            break;
        }
    }
    with_brackets(inside)
}

fn object_units<'a>(object: Json<'a>, filter: Filter, cuts: &mut Vec<Cut<'a>>) -> usize {
    let mut inside = 0;
    for (member, inner) in kept_members(object, filter, cuts) {
        inside += string_units(member.key) + stored_units(member.value, inner, cuts) + ":,".len();
        if inside > MAX_VALUE_UNITS {
            break;
        }
    }
    with_brackets(inside)
}

/// The last part has no comma after it.
fn with_brackets(parts_with_commas: usize) -> usize {
    parts_with_commas.saturating_sub(",".len()) + "[]".len()
}

fn string_units(string: Json<'_>) -> usize {
    let escaped = |character: char| match character {
        '"' | '\\' | '\n' | '\r' | '\t' | '\x08' | '\x0c' => 2,
        '\0'..='\x1f' => 6,
        _ => character.len_utf16(),
    };
    let text = string.text();
    let inside: usize = text.chars().take(MAX_VALUE_UNITS).map(escaped).sum();
    inside + r#""""#.len()
}
