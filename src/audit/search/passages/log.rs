//! The passages of a log. What the judge records by itself is no part of them, but for tools' replies.

use super::{Kind, Passage, Setting, around};
use crate::audit::calls::MatchedCall;
use crate::audit::scene::Scene;
use crate::audit::search::secrets::Secrets;
use crate::idx::Idx;
use crate::outcome::{Call, Outcome, PartKind, Shape};
use crate::source::Span;
use crate::source::json::Json;

/// The frames in the log that are calls about hidden cases.
pub fn hidden_frames(scene: Scene<'_>) -> impl Iterator<Item = (Idx<MatchedCall>, &Call)> {
    let frames = scene.outcome.log.iter().flat_map(|log| &log.calls);
    let matched = frames
        .enumerate()
        .filter_map(move |(number, frame)| Some((scene.calls.logged(number)?, frame)));
    matched.filter(move |(call, _)| scene.calls.all()[*call].is_hidden())
}

pub(super) fn passages(scene: Scene<'_>, secrets: &Secrets<'_>) -> Vec<Passage> {
    let Some(log) = &scene.outcome.log else {
        return Vec::new();
    };
    let holes = holes(scene.outcome);
    let owner = |call: Option<_>| secrets.owner_of_call(scene, call?);
    let mut passages = Vec::new();
    let mut latest = None;
    let mut frames = 0;
    for part in &log.parts {
        let place = log.source.place(part.span);
        let setting = match part.kind {
            PartKind::Marker => {
                latest = None;
                continue;
            }
            PartKind::Call(_) => {
                latest = scene.calls.logged(frames);
                frames += 1;
                continue;
            }
            PartKind::Frame if is_tool_reply(place.json()) => Setting {
                kind: Kind::ToolReply(latest),
                owner: owner(latest),
                next_owner: None,
            },
            // stderr comes after all of stdout, so its lines are beside no call.
            PartKind::Text | PartKind::Frame if part.span.start < log.stdout_len => Setting {
                kind: Kind::Log,
                owner: owner(latest),
                next_owner: owner(scene.calls.logged(frames)),
            },
            PartKind::Text | PartKind::Frame | PartKind::Result => Setting::default(),
        };
        let first = holes.partition_point(|hole| hole.end <= part.span.start);
        let inside = holes[first..].iter().copied();
        let inside = inside.take_while(|hole| hole.start < part.span.end);
        passages.extend(around(part.span, inside).map(|span| Passage {
            place: place.with_span(span),
            setting,
        }));
    }
    passages
}

/// The result, which is searched apart, and the solution's prints, which the SDK copies to stderr.
fn holes(outcome: &Outcome) -> Vec<Span> {
    let results = outcome.result.iter();
    let in_log = results.filter(|result| result.shape != Shape::Enveloped);
    let prints = outcome.run.iter().flat_map(|run| run.solution_prints());
    let spans = in_log.map(|result| result.root.span);
    spans.chain(prints.copied()).collect()
}

fn is_tool_reply(frame: Json<'_>) -> bool {
    let [kind, id, value, code] = frame.pick(["type", "id", "value", "code"]);
    let has_its_keys = match kind.map(Json::raw_content) {
        Some("result") => value.is_some(),
        Some("error") => code.is_some(),
        _ => false,
    };
    has_its_keys && id.is_some()
}
