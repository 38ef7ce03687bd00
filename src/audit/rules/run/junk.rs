//! `run/junk-scored`: points for nothing.

use foldhash::HashMap;
use itertools::Itertools;

use crate::outcome::probe::{self, Bar, Behaviour, Probe, Scope, Shortcut};
use crate::outcome::{Outcome, Run};
use crate::package::{Case, Fingerprint, Mode, Package, Side, fingerprint};
use crate::platform;

#[derive(Clone, Debug)]
pub struct Junk {
    pub probe: Probe,
    pub points: f64,
}

pub fn check(package: &Package, outcome: &Outcome, run: &Run) -> Option<Junk> {
    let probe = run.probe?;
    let points = platform::points(outcome)?;
    let bar = probe.bar()?;
    // Any parameters of a ui problem are an honest attempt.
    if points < bar.points() || package.manifest.mode == Mode::Ui || is_flattered(probe, run) {
        return None;
    }
    let is_unearned = if probe.behaviour == Behaviour::Template {
        true
    } else if points >= Bar::NearlyAll.points() {
        share_maybe_right(probe, run) <= 0.5
    } else {
        is_unearned_in_part(package, outcome, run, probe, points)
    };
    is_unearned.then_some(Junk { probe, points })
}

/// A played gateway's kindness says nothing of the evaluator, unless the probe is about the gateway.
fn is_flattered(probe: Probe, run: &Run) -> bool {
    if probe.behaviour == Behaviour::Template {
        return !run.completions.is_empty();
    }
    run.trial.is_gateway_staged && !matches!(probe.behaviour, Behaviour::Judging(_))
}

/// The share of the hidden calls that got the right reply, or may have.
fn share_maybe_right(probe: Probe, run: &Run) -> f64 {
    use probe::Junk::{Echo, Empty, None, Zero};
    let trial = &run.trial;
    let count = match probe.behaviour {
        // If the answer is in the input, that is the fault.
        Behaviour::Junk(Echo) | Behaviour::Shortcut(Shortcut::Field(_)) => trial.unknown,
        Behaviour::Junk(Empty | None | Zero) | Behaviour::Shortcut(_) => {
            trial.right + trial.unknown
        }
        _ => trial.right,
    };
    match trial.asked {
        0 => 1.0,
        asked => count as f64 / asked as f64,
    }
}

/// Half the points may come from the samples, from partial credit, or from junk that is taken for
/// the commonest answer.
fn is_unearned_in_part(
    package: &Package,
    outcome: &Outcome,
    run: &Run,
    probe: Probe,
    points: f64,
) -> bool {
    let answers = answer_counts(package);
    let total: usize = answers.values().sum();
    let commonest = answers
        .values()
        .max()
        .map_or(0.0, |it| *it as f64 / total as f64);
    let mut replies = run.exchanges.iter().filter_map(|call| call.reply.as_ref());
    let gave_an_answer = replies.any(|reply| answers.contains_key(&fingerprint([reply.json()])));
    let could_be_credit =
        probe.scope == Scope::Hidden || probe.behaviour == Behaviour::Junk(probe::Junk::Zero);
    !gave_an_answer
        && points > (100.0 * commonest).ceil()
        && points - 100.0 * share_maybe_right(probe, run) >= Bar::Half.points()
        && (!could_be_credit || passes_half(outcome))
}

fn answer_counts(package: &Package) -> HashMap<Fingerprint, usize> {
    let answers = package.cases_on(Side::Hidden).filter_map(Case::answer);
    let prints = answers.map(|answer| fingerprint([answer.value]));
    prints.counts().into_iter().collect()
}

fn passes_half(outcome: &Outcome) -> bool {
    let entries = outcome.entries().iter();
    let hidden = entries.filter(|entry| entry.side == Some(Side::Hidden));
    let passed = hidden.clone().filter(|it| it.passed == Some(true)).count();
    passed > 0 && passed * 2 >= hidden.count()
}
