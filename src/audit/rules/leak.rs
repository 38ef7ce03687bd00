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
    let carried = members.iter().filter(|member| !member.value.is_blank());
    let carried = carried.filter_map(|member| Some((member, forbidden_role(&member.name())?)));
    if let Some(mark) = false_mark(pair, members) {
        let secrets = carried.flat_map(|(member, role)| counterparts(pair.case(), member, role));
        return vec![
            pair.claim(
                Fact::MarkedVisible
                    .at(mark.place())
                    .on_field(&mark.name())
                    .exposing(None, secrets),
            ),
        ];
    }
    let finding = |(member, role): (&Member<'_>, Role)| {
        let finding = Fact::HiddenField
            .at(member.value.content())
            .on_field(&member.name());
        pair.claim(finding.exposing(
            Some(Form::Verbatim),
            counterparts(pair.case(), member, role),
        ))
    };
    carried.map(finding).collect()
}

/// The mark that makes the platform show a hidden record's entry.
fn false_mark<'a>(pair: Pair<'_>, members: &[Member<'a>]) -> Option<Member<'a>> {
    let named = |name: &str| {
        members
            .iter()
            .rfind(|member| member.name() == name)
            .copied()
    };
    pair.case()?;
    match named("hidden") {
        Some(hidden) => (hidden.value.as_bool() != Some(true)).then_some(hidden),
        None => named("visibility")
            .filter(|visibility| visibility.value.raw_content() == Side::Visible.word()),
    }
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
