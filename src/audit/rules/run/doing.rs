//! What is not held against the evaluator, because a probe brought it about by means of its own.

use crate::audit::scene::Scene;
use crate::audit::{Observation, Rule};
use crate::outcome::probe::{Channel, Source};
use crate::outcome::{Outcome, PartKind, Probe, Run};
use crate::package::Mode;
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
        run.trial.is_gateway_staged || matches!(probe.strategy.channel, Channel::Judged(_));
    if is_model_at_fault && outcome.result.is_none() {
        return true;
    }
    if rule == Rule::HiddenValue {
        let is_file = scene
            .package
            .is_some_and(|it| it.manifest.mode == Mode::Prediction);
        let is_lent = |place| is_lent(probe, run, is_file, place);
        return seen
            .site
            .place()
            .is_some_and(|it| is_in_frame(outcome, it) || is_lent(it));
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
fn is_lent(probe: Probe, run: &Run, is_file: bool, place: &Place) -> bool {
    let mut replies = run
        .trial
        .constant
        .iter()
        .chain(run.exchanges.last().and_then(|it| it.reply.as_ref()));
    match probe.strategy.source {
        Source::Answers => true,
        _ if is_file => probe.strategy.uses_answers() || !probe.scope.is_whole(),
        Source::Middling | Source::Commonest => replies
            .any(|it| it.text().contains(place.text()) || it.json().text().contains(place.text())),
        _ => false,
    }
}
