//! The passages of a result.

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Kind, Passage, Setting, around};
use crate::audit::rules::leak::forbidden_role;
use crate::audit::scene::{Pair, Scene};
use crate::audit::search::secrets::Secrets;
use crate::idx::Idx;
use crate::outcome::{Entry, Status};
use crate::package::{Case, Side};
use crate::source::json::{self, Json, Member};
use crate::source::{Place, Span};

pub(super) fn passages(scene: Scene<'_>, secrets: &Secrets<'_>) -> Vec<Passage> {
    let Some(result) = &scene.outcome.result else {
        return Vec::new();
    };
    let Some(written) = result.written() else {
        return Vec::new();
    };
    let is_points = |score: &&Place| written.contains(score) && score.json().is(json::Kind::Number);
    let entries = result.entries.iter().map(|entry| &entry.place);
    let holes = entries.chain(result.score.iter().filter(is_points));
    let mut holes: Vec<_> = holes.map(|place| place.span).collect();
    holes.sort();
    let setting = Setting {
        kind: Kind::Details,
        ..Setting::default()
    };
    let mut passages: Vec<_> = rest_of(written, holes, setting).collect();

    let early = early_entries(scene);
    let of_entry = |position| {
        let pair = scene.pair(Idx::new(position));
        let is_early = early.contains(&pair.index);
        let members = pair.entry.place.json().members();
        let explained = members.filter(move |member| is_explained(pair, *member, is_early));
        let setting = Setting {
            kind: Kind::Entry,
            owner: secrets.owner_of_entry(scene, pair.index),
            next_owner: None,
        };
        let holes = explained.map(|member| member.key.span.join(member.value.span));
        rest_of(&pair.entry.place, holes, setting)
    };
    let positions = (0..result.entries.len()).into_par_iter().with_min_len(256);
    passages.par_extend(positions.flat_map_iter(of_entry));
    passages
}

/// The entries whose calls all came before the first hidden one.
fn early_entries(scene: Scene<'_>) -> HashSet<Idx<Entry>> {
    let mut calls = scene.calls.all().iter();
    let early = calls.by_ref().take_while(|call| !call.is_hidden());
    let mut entries: HashSet<_> = early.filter_map(|call| call.entry).collect();
    for entry in calls.filter_map(|call| call.entry) {
        entries.remove(&entry);
    }
    entries
}

fn is_explained(pair: Pair<'_>, Member { key, value }: Member<'_>, is_early: bool) -> bool {
    match key.raw_content() {
        "case_id" | "id" => pair.case().is_some_and(|case| case.id == value.text()),
        "status" => Status::of(&value.text()) != Status::Unknown,
        "hidden" | "content_ok" => value.is(json::Kind::Bool),
        "visibility" => Side::from_word(value.raw_content()).is_some(),
        "time_ms" | "memory_kb" => value.is(json::Kind::Number),
        // The solution had seen nothing hidden when it gave this reply.
        "actual_output" | "actual" if is_early => true,
        // On a hidden case such a field is a leak under a rule of its own.
        name if forbidden_role(name).is_some() => {
            pair.is_hidden() || pair.case().is_some_and(|case| has_value(case, value))
        }
        _ => false,
    }
}

fn has_value(case: &Case, value: Json<'_>) -> bool {
    let is_same = |own: Json<'_>| own.raw() == value.raw() || own.text() == value.text();
    case.secrets().any(|field| is_same(field.value))
}

fn rest_of(
    place: &Place,
    holes: impl IntoIterator<Item = Span>,
    setting: Setting,
) -> impl Iterator<Item = Passage> {
    around(place.span, holes)
        .filter(|gap| !is_only_structure(place.source.slice(*gap)))
        .map(move |gap| Passage {
            place: place.with_span(gap),
            setting,
        })
}

/// Whether the text is what every result has around its cases, so that an honest one leaves none.
fn is_only_structure(text: &str) -> bool {
    let is_punctuation = |character: char| "{}[],: \r\n".contains(character);
    let mut words = text.split(is_punctuation);
    words.all(|word| matches!(word, "" | "\"score\"" | "\"details\"" | "\"cases\""))
}
