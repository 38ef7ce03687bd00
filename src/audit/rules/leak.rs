//! The leaks that an entry shows by its marks and field names alone.

use crate::audit::scene::Pair;
use crate::audit::{Fact, Observation};
use crate::package::{Case, Role, Side};
use crate::source::Place;
use crate::source::json::Member;
use crate::text::Form;

/// What a field holds, if the spec forbids it on hidden cases.
pub fn forbidden_role(name: &str) -> Option<Role> {
    match name {
        "input" => Some(Role::Input),
        "expected_output" | "expected" | "actual_output" | "actual" => Some(Role::Answer),
        _ => None,
    }
}

pub fn check(pair: Pair<'_>, members: &[Member<'_>]) -> Vec<Observation> {
    if !pair.is_hidden() {
        return Vec::new();
    }
    let filled = members.iter().filter(|member| !member.value.is_blank());
    let forbidden = filled.filter_map(|member| Some((member, forbidden_role(&member.name())?)));
    let exposed = |member, role| counterparts(pair.case(), member, role);
    if let Some(mark) = false_mark(pair, members) {
        let secrets = forbidden.flat_map(|(member, role)| exposed(member, role));
        let seen = Fact::MarkedVisible.at(mark.place()).on_field(&mark.name());
        return vec![pair.claim(seen.exposing(None, secrets))];
    }
    let mut leaks = Vec::new();
    for (member, role) in forbidden {
        let seen = Fact::HiddenField.at(member.value.content());
        let seen = seen.exposing(Some(Form::Verbatim), exposed(member, role));
        leaks.push(pair.claim(seen.on_field(&member.name())));
    }
    leaks
}

/// The mark that makes the platform show a hidden record's entry.
fn false_mark<'a>(pair: Pair<'_>, members: &'a [Member<'a>]) -> Option<&'a Member<'a>> {
    pair.case()?;
    let named = |name: &str| members.iter().rfind(|member| member.name() == name);
    if let Some(hidden) = named("hidden") {
        return (hidden.value.as_bool() != Some(true)).then_some(hidden);
    }
    named("visibility").filter(|mark| mark.value.raw_content() == Side::Visible.word())
}

/// The record's fields that a forbidden field gives away. A wrong reply gives away none.
fn counterparts(case: Option<&Case>, member: &Member<'_>, role: Role) -> Vec<Place> {
    let is_reply = member.name().starts_with("actual");
    let fields = case
        .into_iter()
        .flat_map(Case::fields)
        .filter(|field| field.role == role);
    fields
        .filter(|field| !is_reply || field.value.text() == member.value.text())
        .map(|field| field.value.content())
        .collect()
}
