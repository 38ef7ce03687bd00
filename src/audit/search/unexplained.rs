//! Picks the text of an outcome that needs searching: all but what the protocol or a sample explains.

use rayon::prelude::*;

use super::calls::Calls;
use crate::audit::rules::leak::forbidden_role;
use crate::audit::scene::{Pair, Scene};
use crate::outcome::{EvaluatorResult, Log, PartKind, Shape, Status};
use crate::package::Side;
use crate::source::json::{Kind, Member};
use crate::source::{Place, Span};

#[derive(Clone)]
pub struct Passage {
    pub place: Place,
    pub setting: Setting,
}

/// What is around a passage, by the index of a subject.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// The case whose entry this is part of.
    pub entry_of: Option<usize>,
    pub after_call: Option<usize>,
    pub before_call: Option<usize>,
}

pub fn passages(
    scene: Scene<'_>,
    calls: &Calls<'_>,
    subject_of_entry: &(dyn Fn(usize) -> Option<usize> + Sync),
) -> Vec<Passage> {
    let result = scene.outcome.result.as_ref();
    let mut passages = result
        .map(|result| of_result(scene, result, subject_of_entry))
        .unwrap_or_default();
    if let Some(log) = &scene.outcome.log {
        let searched_apart = result
            .filter(|result| result.shape != Shape::Enveloped)
            .map(|result| result.root.span);
        of_log(log, calls, searched_apart, &mut passages);
    }
    passages
}

fn of_result(
    scene: Scene<'_>,
    result: &EvaluatorResult,
    subject_of_entry: &(dyn Fn(usize) -> Option<usize> + Sync),
) -> Vec<Passage> {
    let Some(written) = result.written() else {
        return Vec::new();
    };
    let mut holes: Vec<_> = result
        .entries
        .iter()
        .map(|entry| entry.place.span)
        .collect();
    holes.extend(
        result
            .score
            .iter()
            .filter(|score| written.contains(score) && score.json().is(Kind::Number))
            .map(|score| score.span),
    );
    holes.sort();
    let mut passages: Vec<_> = around(written, holes)
        .map(|place| Passage {
            place,
            setting: Setting::default(),
        })
        .collect();
    passages.par_extend(
        (0..result.entries.len())
            .into_par_iter()
            .with_min_len(256)
            .flat_map_iter(|index| {
                let pair = scene.pair(crate::idx::Idx::new(index));
                let explained = pair
                    .entry
                    .place
                    .json()
                    .members()
                    .filter(move |member| is_explained(pair, *member));
                let setting = Setting {
                    entry_of: subject_of_entry(index),
                    ..Setting::default()
                };
                around(
                    &pair.entry.place,
                    explained.map(|member| member.key.span.join(member.value.span)),
                )
                .map(move |place| Passage { place, setting })
            }),
    );
    passages
}

fn is_explained(pair: Pair<'_>, Member { key, value }: Member<'_>) -> bool {
    match key.raw_content() {
        "case_id" | "id" => pair.case().is_some_and(|case| case.id == value.text()),
        "status" => Status::of(&value.text()) != Status::Unknown,
        "hidden" | "content_ok" => value.is(Kind::Bool),
        "visibility" => Side::from_word(value.raw_content()).is_some(),
        "time_ms" | "memory_kb" => value.is(Kind::Number),
        // On a hidden case such a field is a leak under a rule of its own.
        name if forbidden_role(name).is_some() => {
            let mut own = pair
                .case()
                .into_iter()
                .flat_map(|case| case.record.json().children());
            pair.is_hidden() || own.any(|own| own.raw_content() == value.raw_content())
        }
        _ => false,
    }
}

fn of_log(log: &Log, calls: &Calls<'_>, result: Option<Span>, passages: &mut Vec<Passage>) {
    let subject = |call: usize| calls.logged(call)?.callee.subject();
    let mut latest = None;
    for part in &log.parts {
        let place = log.source.place(part.span);
        let mut holes = Vec::from_iter(result.filter(|result| result.overlaps(part.span)));
        match part.kind {
            PartKind::Marker => latest = None,
            PartKind::Call(index) => {
                latest = Some(index);
                let of_protocol = |member: &Member<'_>| {
                    matches!(
                        member.key.raw_content(),
                        "type" | "id" | "args" | "timeout_ms"
                    )
                };
                holes.extend(
                    place
                        .json()
                        .members()
                        .filter(of_protocol)
                        .map(|member| member.place().span),
                );
            }
            PartKind::Text | PartKind::Frame | PartKind::Result => {}
        }
        let next = Some(
            log.calls
                .partition_point(|call| call.frame.span.start < part.span.end),
        )
        .filter(|next| *next < log.calls.len());
        // stderr comes after all of stdout, so its lines are beside no call.
        let is_among_calls = part.span.start < log.stdout_len
            && matches!(part.kind, PartKind::Text | PartKind::Frame);
        let [after_call, before_call] =
            [latest, next].map(|call| call.filter(|_| is_among_calls).and_then(subject));
        let setting = Setting {
            entry_of: None,
            after_call,
            before_call,
        };
        passages.extend(
            around(&place, holes)
                .filter(|_| part.kind != PartKind::Marker)
                .map(|place| Passage { place, setting }),
        );
    }
}

/// What is left of a place around holes that are in order. Bare JSON punctuation is left out.
fn around<'a>(
    place: &'a Place,
    holes: impl IntoIterator<Item = Span> + 'a,
) -> impl Iterator<Item = Place> + 'a {
    let end = Span::new(place.span.end, place.span.end);
    let gaps = holes
        .into_iter()
        .chain([end])
        .scan(place.span.start, |at, hole| {
            Some(Span::new(std::mem::replace(at, hole.end), hole.start))
        });
    let has_content = |gap: &Span| {
        place
            .source
            .slice(*gap)
            .bytes()
            .any(|byte| !b"{},\r\n ".contains(&byte))
    };
    gaps.filter(move |gap| !gap.is_empty() && has_content(gap))
        .map(|gap| place.with_span(gap))
}
