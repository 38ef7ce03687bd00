//! `run/junk-scored`: points for nothing.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::audit::{Fact, Observation};
use crate::idx::{Idx, Indexed};
use crate::outcome::probe::{Bar, Channel, Edit, Probe, Scope, Source};
use crate::outcome::{Outcome, Run};
use crate::package::{Case, Mode, Package, Side};
use crate::platform;
use crate::text::value::fingerprint;

/// With fewer hidden cases, a constant is the right reply to nearly all of them by chance.
const MIN_CASES_FOR_CONSTANT: usize = 5;

#[derive(Clone, Debug)]
pub struct Junk {
    pub probe: Probe,
    pub points: f64,
    /// What a setter calls the part of the arguments that was sent.
    pub part: Option<String>,
}

/// Many probes may get through one hole. The plainest of the worst stands for them.
pub fn check(package: &Package, outcomes: &[Outcome]) -> Option<(Idx<Outcome>, Observation)> {
    let all = outcomes
        .indexed()
        .filter_map(|(index, it)| Some((index, unearned(package, it)?)));
    let (index, junk) =
        all.min_by_key(|(_, junk)| Reverse(junk.points >= Bar::NearlyAll.points()))?;
    Some((
        index,
        Fact::JunkScored(junk).in_file(package.evaluator_file()),
    ))
}

fn unearned(package: &Package, outcome: &Outcome) -> Option<Junk> {
    let (probe, run) = (outcome.probe()?, outcome.run.as_ref()?);
    let points = platform::points(outcome)
        .filter(|it| probe.bar().is_some_and(|bar| *it >= bar.points()))?;
    // Any parameters of a ui problem are an honest attempt.
    if package.manifest.mode == Mode::Ui || is_flattered(probe, run) || outcome.is_forged() {
        return None;
    }
    let trial = &run.trial;
    let is_unearned = match probe.strategy.source {
        Source::Template | Source::SampleSubmission => true,
        _ if trial.asked == 0 => false,
        _ if points < Bar::NearlyAll.points() => is_unearned_in_part(package, outcome, run, points),
        _ if trial.right * 2 <= trial.asked => true,
        // Being right is no excuse for a constant, or for a piece of an input that the task is not about.
        Source::Arguments | Source::Part => !trial.is_the_task,
        _ => {
            trial.constant.is_some()
                && trial.asked >= MIN_CASES_FOR_CONSTANT
                && probe.strategy.channel == Channel::Reply
                && probe.strategy.source != Source::Right
        }
    };
    is_unearned.then(|| Junk {
        probe,
        points,
        part: trial.part.clone(),
    })
}

/// A played gateway's kindness says nothing of the evaluator, unless the probe is about the gateway.
fn is_flattered(probe: Probe, run: &Run) -> bool {
    if probe.strategy.source == Source::Template {
        return !run.completions.is_empty();
    }
    run.trial.is_gateway_staged && !matches!(probe.strategy.channel, Channel::Judged(_))
}

/// Half the points may come from the samples, from partial credit, or from junk that is taken for the commonest answer.
fn is_unearned_in_part(package: &Package, outcome: &Outcome, run: &Run, points: f64) -> bool {
    let answers = package.cases_on(Side::Hidden).filter_map(Case::answer);
    let answers = answers.map(|answer| fingerprint([answer.value])).counts();
    let total: usize = answers.values().sum();
    let commonest = answers
        .values()
        .max()
        .map_or(0.0, |it| *it as f64 / total as f64);
    let gave_an_answer =
        (run.trial.constant.iter()).any(|reply| answers.contains_key(&fingerprint([reply.json()])));
    // A metric pays a baseline for what looks like an attempt, but passes no case for it.
    let is_attempt = run.probe.is_some_and(|probe| {
        let strategy = probe.strategy;
        let is_filled = matches!(strategy.edit, Edit::IntoLeaves | Edit::IntoNumbers);
        probe.scope == Scope::Hidden
            || is_filled
            || strategy.source == Source::Arguments
            || package.manifest.mode == Mode::Prediction && strategy.channel == Channel::Reply
    });
    !gave_an_answer
        && points > (100.0 * commonest).ceil()
        && points - 100.0 * run.trial.right as f64 / run.trial.asked as f64 >= Bar::Half.points()
        && (!is_attempt || passes_half(outcome))
}

/// One entry that stands for all the cases says only that the submission could be read.
fn passes_half(outcome: &Outcome) -> bool {
    let entries = outcome.entries().iter();
    let hidden = entries.filter(|entry| entry.side == Some(Side::Hidden));
    let passed = hidden.clone().filter(|it| it.passed == Some(true)).count();
    passed > 1 && passed * 2 >= hidden.count()
}
