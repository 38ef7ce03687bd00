//! One case as the package has it, and as the result has it.

use std::time::Instant;

use itertools::Itertools;

use crate::audit::Finding;
use crate::messages::Label;
use crate::outcome::Entry;
use crate::package::{Case, Cell, Field, Role};
use crate::source::Place;
use crate::source::json::{Kind, Member};
use crate::tui::difference::{self, Difference, Fact};
use crate::tui::state::{CaseJob, Pane};
use crate::tui::views::parts::fields::{exposed_places, is_protocol_field};
use crate::tui::views::parts::short;
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

/// How many of a case's leaks outside its entry are quoted.
const MAX_EXCERPTS: usize = 50;

pub fn package_text(job: &CaseJob) -> Pager {
    let leaks = job.case().leaks_touching();
    let ends = leaks.flat_map(|leak| leak.secrets().iter().chain(leak.place()));
    let mut writer = job.writer(Pane::Package, ends.cloned());
    let Some(case) = job.case().record() else {
        let remark = match job.case().joined.is_whole_file {
            true => Label::WholeFile,
            false => Label::NotInPackage,
        };
        writer.remark(job.preferences.lang.label(remark), Tone::Faint);
        return writer.finish();
    };
    let mut fields = case.fields();
    // The list has the id, and a small pane should start with the data.
    fields.sort_by_key(|field| (!field.role.is_secret(), field.role));
    let names = fields.iter().map(|field| field.name.as_ref());
    writer.align(names.chain(case.public_inputs().map(Cell::name)));
    for field in &fields {
        let is_secret = job.hides_data() && field.is_secret();
        writer.field(&field.name, field.value, &field.value.place(), is_secret);
    }
    write_public_inputs(&mut writer, job, case);
    writer.finish()
}

/// A prediction problem keeps its inputs in a table that contestants get.
fn write_public_inputs(writer: &mut Writer, job: &CaseJob, case: &Case) {
    let Some(row) = case.public_row() else { return };
    let place = short(&row.place().location());
    writer.remark(&job.preferences.lang.public_row(&place), Tone::Faint);
    writer.anchor(row.place());
    for cell in case.public_inputs() {
        let value = cell.to_json();
        writer.field(cell.name(), value.json(), &value, false);
    }
}

pub fn result_text(job: &CaseJob, deadline: Instant) -> Pager {
    let case = job.case();
    let lang = job.preferences.lang;
    let entries = case.outcome().map_or(&[][..], |outcome| outcome.entries());
    let mut writer = job.writer(Pane::Result, exposed_places(case.leaks_touching(), entries));
    let entry = case.entry();
    let fields = case.record().map(Case::fields).unwrap_or_default();
    let is_repeat = |member: &Member<'_>| {
        // Whether a reply is the answer is no less hidden than the reply.
        let may_tell = !job.hides_data() && !writer.has_leak(&member.place());
        may_tell && fields.iter().any(|field| repeats(*member, field, deadline))
    };
    let members = entry.iter().flat_map(|entry| entry.place.json().members());
    let (mut repeats, mut members): (Vec<_>, Vec<_>) = members.partition(is_repeat);
    // An id takes no more room than saying that it is the same.
    if repeats
        .iter()
        .all(|member| is_protocol_field(&member.name()))
    {
        members.append(&mut repeats);
    }
    members.sort_by_key(|member| is_protocol_field(&member.name()));
    let elsewhere = leaks_elsewhere(entry, case.leaks_touching());

    let predicted = case
        .prediction()
        .map(|value| (lang.label(Label::Predicted), value));
    let labels = members.iter().map(|member| member.name().into_owned());
    let sites = elsewhere.iter().map(|(site, _)| site.clone());
    writer.align(
        labels
            .chain(sites)
            .chain(predicted.map(|(label, _)| label.to_owned())),
    );
    if let Some((label, value)) = predicted {
        writer.field(label, value.json(), value, job.hides_data());
    }
    for member in members {
        let name = member.name();
        let is_secret = job.hides_data() && !is_protocol_field(&name);
        writer.field(&name, member.value, &member.place(), is_secret);
    }
    let remark = match (entry, case.outcome()) {
        (Some(entry), _) if !entry.place.json().is(Kind::Object) => {
            writer.field("", entry.place.json(), &entry.place, true);
            None
        }
        (Some(_), _) => None,
        (None, None) => Some(Label::NoOutput),
        (None, Some(outcome)) if outcome.result.is_none() => Some(Label::RunHasNoResult),
        (None, _) if case.is_of_predictions() => Some(Label::WholeFile),
        (None, _) => Some(Label::NotInResult),
    };
    if let Some(remark) = remark {
        writer.remark(lang.label(remark), Tone::Faint);
    }
    for (site, place) in elsewhere {
        writer.label(&site, Tone::Warning);
        writer.anchor(place.clone());
        writer.excerpt(place, Tone::Leak);
        writer.badge();
    }
    if !repeats.is_empty() {
        let names = lang.list(repeats.iter().map(|member| member.name().into_owned()));
        writer.remark(
            &lang.titled(lang.label(Label::AsInPackage), &names),
            Tone::Faint,
        );
    }
    writer.finish()
}

/// Whether a member of the result only says again what a field of the package does.
fn repeats(member: Member<'_>, field: &Field<'_>, deadline: Instant) -> bool {
    let pair = [field.value, member.value];
    match (member.name().as_ref(), field.role) {
        ("case_id" | "id", Role::Id) => difference::are_alike(pair),
        ("input", Role::Input) | ("expected_output" | "expected", Role::Answer) => {
            let summary = Difference::between(pair, deadline).summary;
            matches!(summary[..], [Fact::Equal | Fact::OnlyQuoting(_)])
        }
        (name, _) if is_protocol_field(name) => false,
        ("actual_output" | "actual", Role::Answer) => pair[0].text() == pair[1].text(),
        (name, _) => name == field.name && pair[0].text() == pair[1].text(),
    }
}

/// The leaks outside the entry, each with the name of where it is. One line is quoted once,
/// however many of the case's fields it gives away.
fn leaks_elsewhere<'a>(
    entry: Option<&Entry>,
    leaks: impl Iterator<Item = &'a Finding>,
) -> Vec<(String, &'a Place)> {
    let outside = |leak: &'a Finding| {
        let place = leak.place()?;
        if entry.is_some_and(|entry| entry.place.contains(place)) {
            return None;
        }
        let site = match &leak.pointer {
            Some(pointer) => pointer.dotted(),
            None => short(&place.location()),
        };
        Some((site, place))
    };
    let leaks = leaks
        .filter_map(outside)
        .unique_by(|(site, _)| site.clone());
    leaks.take(MAX_EXCERPTS).collect()
}
