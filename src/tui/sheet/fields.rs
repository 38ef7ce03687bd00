//! One case as the package has it, and as the result has it.

use super::writer::Writer;
use super::{Pen, Sheet, diff};
use crate::audit::{Finding, Rule};
use crate::messages::Label;
use crate::outcome::Entry;
use crate::package::{Case, Side};
use crate::source::Place;
use crate::source::json::Kind;
use crate::tui::theme::Tone;

/// The fields that say nothing of a case's data.
pub(super) fn is_protocol_field(name: &str) -> bool {
    matches!(
        name,
        "case_id"
            | "id"
            | "status"
            | "hidden"
            | "visibility"
            | "time_ms"
            | "memory_kb"
            | "content_ok"
    )
}

/// `leaks` are all that touch this case, whichever case they expose.
pub fn of_record(pen: Pen, case: Option<&Case>, leaks: &[&Finding]) -> Sheet {
    let fields = case.map(Case::fields).unwrap_or_default();
    let marks = leaks
        .iter()
        .flat_map(|leak| leak.secrets().iter().chain(leak.place()))
        .cloned();
    let mut writer = Writer::new(pen, fields.iter().map(|field| &field.name), marks);
    // A sample that is a copy of a hidden case gives away its answer too.
    let is_secret = case.is_some_and(|case| case.side == Side::Hidden) || !leaks.is_empty();
    for field in &fields {
        writer.field(
            &field.name,
            field.value,
            &field.value.place(),
            is_secret && field.role.is_secret(),
        );
    }
    if case.is_none() {
        writer.remark(Label::NotInPackage);
    }
    writer.finish()
}

/// `reply` is what the solution said, where caselens was the judge.
pub fn of_entry(
    pen: Pen,
    entry: Option<&Entry>,
    case: Option<&Case>,
    reply: Option<&Place>,
    leaks: &[&Finding],
) -> Sheet {
    let members: Vec<_> = entry
        .iter()
        .flat_map(|entry| entry.place.json().members())
        .collect();
    let is_in_entry = |place: &Place| entry.is_some_and(|entry| entry.place.contains(place));
    let shown_whole = leaks.iter().any(|leak| leak.rule() == Rule::MarkedVisible);
    let carried = members
        .iter()
        .filter(|member| shown_whole && !is_protocol_field(&member.name()))
        .map(|member| member.value.content());
    let marks = leaks
        .iter()
        .filter_map(|leak| leak.place().cloned())
        .chain(carried);
    let mut writer = Writer::new(
        pen,
        members
            .iter()
            .map(|member| member.name())
            .chain(["expected".into()]),
        marks,
    );
    let is_secret = case
        .map(|case| case.side)
        .or(entry.and_then(|entry| entry.side))
        != Some(Side::Visible)
        || !leaks.is_empty();

    for member in &members {
        writer.field(
            &member.name(),
            member.value,
            &member.place(),
            is_secret && !is_protocol_field(&member.name()),
        );
    }
    match entry.map(|entry| entry.place.json()) {
        None => writer.remark(Label::NotInResult),
        Some(other) if !other.is(Kind::Object) => writer.field("", other, &other.place(), true),
        Some(_) => {}
    }
    for (leak, place) in leaks
        .iter()
        .filter_map(|leak| Some((leak, leak.place().filter(|place| !is_in_entry(place))?)))
        .take(50)
    {
        let site = match (&leak.pointer, place.location()) {
            (Some(pointer), _) => pointer.dotted(),
            (None, location) => {
                format!("{}:{}", location.file.short(), location.line().unwrap_or(1))
            }
        };
        writer.label(&site, Tone::Warning);
        writer.excerpt(place);
        writer.badge();
    }
    if let Some(entry) =
        entry.filter(|entry| entry.passed == Some(false) && !(pen.masked && is_secret))
    {
        let expected = entry
            .get("expected_output")
            .or_else(|| Some(case?.answer()?.value));
        let actual = entry.get("actual_output").or(reply.map(Place::json));
        if let Some((expected, actual)) = expected.zip(actual) {
            diff::write(&mut writer, expected, actual);
        }
    }
    writer.finish()
}
