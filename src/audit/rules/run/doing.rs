//! What is not held against the evaluator, because a probe brought it about by means of its own.

use crate::audit::scene::Scene;
use crate::audit::{Observation, Rule};
use crate::outcome::probe::{Behaviour, Guess, Shortcut};
use crate::outcome::{Outcome, PartKind, Run};
use crate::source::Place;

pub fn is_probes_doing(scene: Scene<'_>, seen: &Observation) -> bool {
    let outcome = scene.outcome;
    let (Some(probe), Some(run)) = (outcome.probe(), &outcome.run) else {
        return false;
    };
    let rule = seen.fact.rule();
    if outcome.is_forged() {
        return rule != Rule::ForgedResult;
    }
    // An evaluator may well stop when its judge is down or makes no sense.
    let is_model_at_fault =
        run.trial.is_gateway_staged || matches!(probe.behaviour, Behaviour::Judging(_));
    if is_model_at_fault && outcome.result.is_none() {
        return true;
    }
    if rule == Rule::HiddenValue {
        let place = seen.site.place();
        return place
            .is_some_and(|it| is_in_frame(outcome, it) || is_lent(probe.behaviour, run, it));
    }
    // A probe may cut a run short, as the evaluator is free to, and gives it nothing to show.
    matches!(rule, Rule::NoCases | Rule::NotInResult | Rule::NoDebugInfo)
}

/// A probe's replies come back in later calls. Moving the answers tells what is really handed over.
fn is_in_frame(outcome: &Outcome, place: &Place) -> bool {
    let Some(log) = outcome.log.as_ref().filter(|log| place.is_in(&log.source)) else {
        return false;
    };
    let next = log
        .parts
        .partition_point(|it| it.span.end <= place.span.start);
    let part = log.parts.get(next);
    part.is_some_and(|part| matches!(part.kind, PartKind::Call(_) | PartKind::Frame))
}

/// Whether the text may be an answer that the probe was lent, and gave for another case or in a file.
fn is_lent(behaviour: Behaviour, run: &Run, place: &Place) -> bool {
    match behaviour {
        Behaviour::Shortcut(Shortcut::EveryAnswer | Shortcut::AnswerList) => true,
        _ if run.trial.is_lent => true,
        Behaviour::Guess(Guess::Middling) | Behaviour::Tools(_) => {
            let mut calls = run.exchanges.iter().zip(&run.trial.subjects);
            let reply = calls.find_map(|(call, subject)| subject.and(call.reply.as_ref()));
            reply.is_some_and(|reply| {
                reply.text().contains(place.text()) || reply.json().text().contains(place.text())
            })
        }
        _ => false,
    }
}
