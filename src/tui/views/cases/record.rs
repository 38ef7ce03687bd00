//! One case as the package has it, and as the result has it.

use crate::audit::Finding;
use crate::messages::Label;
use crate::outcome::Entry;
use crate::package::{Case, Cell, Side};
use crate::source::Place;
use crate::source::json::Kind;
use crate::tui::state::{Browser, JoinedCase};
use crate::tui::views::parts::diff::{self, Version};
use crate::tui::views::parts::fields::{exposed_places, is_protocol_field};
use crate::tui::views::parts::short;
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

/// How many of a case's leaks outside its entry are quoted.
const MAX_EXCERPTS: usize = 50;

pub fn package_text(browser: &Browser) -> Pager {
    let Some(joined) = browser.cases.selected() else {
        return Writer::default().finish();
    };
    let leaks = browser.cases.leaks_touching(joined);
    let ends = leaks
        .iter()
        .flat_map(|leak| leak.secrets().iter().chain(leak.place()));
    let mut writer = Writer::new(browser.preferences.masked, ends.cloned());
    let Some(case) = browser.cases.case(joined) else {
        writer.remark(
            browser.preferences.lang.label(Label::NotInPackage),
            Tone::Faint,
        );
        return writer.finish();
    };
    let fields = case.fields();
    let names = fields.iter().map(|field| field.name.as_ref());
    writer.align(names.chain(case.public_inputs().map(Cell::name)));
    for field in &fields {
        let is_secret = is_secret(joined, &leaks) && field.is_secret();
        writer.field(&field.name, field.value, &field.value.place(), is_secret);
    }
    write_public_inputs(&mut writer, browser, case);
    writer.finish()
}

/// A prediction problem keeps its inputs in a table that contestants get.
fn write_public_inputs(writer: &mut Writer, browser: &Browser, case: &Case) {
    let Some(row) = case.public_row() else { return };
    let heading = browser
        .preferences
        .lang
        .public_row(&short(&row.place().location()));
    writer.remark(&heading, Tone::Faint);
    writer.anchor(row.place());
    for cell in case.public_inputs() {
        let value = cell.to_json();
        writer.field(cell.name(), value.json(), &value, false);
    }
}

pub fn result_text(browser: &Browser) -> Pager {
    let cases = &browser.cases;
    let lang = browser.preferences.lang;
    let Some(joined) = cases.selected() else {
        return Writer::default().finish();
    };
    let leaks = cases.leaks_touching(joined);
    let entries = cases.outcome().map_or(&[][..], |outcome| outcome.entries());
    let exposed = exposed_places(leaks.iter().copied(), entries);
    let mut writer = Writer::new(browser.preferences.masked, exposed);
    let entry = cases.entry(joined);
    let is_secret = is_secret(joined, &leaks);

    let elsewhere = leaks_elsewhere(entry, &leaks);
    let members = entry.iter().flat_map(|entry| entry.place.json().members());
    let mut labels = Vec::from_iter(members.map(|member| member.name().into_owned()));
    labels.extend(elsewhere.iter().map(|(site, _)| site.clone()));
    labels.push(format!("+ {}", lang.label(Label::Predicted)));
    writer.align(labels);
    match entry {
        Some(entry) => write_entry(&mut writer, entry, is_secret),
        None if cases.outcome().is_none() => {
            writer.remark(lang.label(Label::NoOutput), Tone::Faint)
        }
        None if cases.is_of_predictions() => {
            writer.remark(lang.label(Label::WholeFile), Tone::Faint)
        }
        None => writer.remark(lang.label(Label::NotInResult), Tone::Faint),
    }
    for (site, place) in elsewhere {
        writer.label(&site, Tone::Warning);
        writer.anchor(place.clone());
        writer.excerpt(place, Tone::Leak);
        writer.badge();
    }
    if !(browser.preferences.masked && is_secret) {
        write_comparison(&mut writer, browser, joined);
    }
    writer.finish()
}

/// A sample that is a copy of a hidden case gives away its answer too.
fn is_secret(joined: &JoinedCase, leaks: &[&Finding]) -> bool {
    joined.side != Some(Side::Visible) || !leaks.is_empty()
}

fn write_entry(writer: &mut Writer, entry: &Entry, is_secret: bool) {
    let value = entry.place.json();
    if !value.is(Kind::Object) {
        writer.field("", value, &entry.place, true);
    }
    for member in value.members() {
        let name = member.name();
        let is_secret = is_secret && !is_protocol_field(&name);
        writer.field(&name, member.value, &member.place(), is_secret);
    }
}

/// The leaks outside the entry, each with the name of where it is.
fn leaks_elsewhere<'a>(entry: Option<&Entry>, leaks: &[&'a Finding]) -> Vec<(String, &'a Place)> {
    let outside = |leak: &&'a Finding| {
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
    leaks
        .iter()
        .filter_map(outside)
        .take(MAX_EXCERPTS)
        .collect()
}

/// The answer against the reply, for a case that failed or that the result doesn't list, or a prediction.
fn write_comparison(writer: &mut Writer, browser: &Browser, joined: &JoinedCase) -> Option<()> {
    let cases = &browser.cases;
    let entry = cases.entry(joined);
    let prediction = cases.prediction(joined);
    if prediction.is_none() && entry.is_some_and(|entry| entry.passed != Some(false)) {
        return None;
    }
    let in_entry = |name| entry?.get(name);
    let expected =
        in_entry("expected_output").or_else(|| Some(cases.case(joined)?.answer()?.value))?;
    let reply = prediction.or(cases.reply(joined));
    let actual = in_entry("actual_output").or(reply.map(Place::json))?;
    let lang = browser.preferences.lang;
    let expected = Version {
        label: &format!("- {}", lang.label(Label::Expected)),
        text: &diff::text_of(expected),
        tone: Tone::Good,
    };
    let actual = diff::text_of(actual);
    let name = prediction.map_or(Label::Actual, |_| Label::Predicted);
    let actual = Version {
        label: &format!("+ {}", lang.label(name)),
        text: &actual,
        tone: if actual == expected.text {
            Tone::Good
        } else {
            Tone::Bad
        },
    };
    diff::write(writer, [expected, actual]);
    Some(())
}
