//! Measures how the evaluator marks right replies: whether samples count, the score repeats, and how far off is right.

use itertools::Itertools;
use rayon::prelude::*;

use super::cases::Rank;
use super::door::Form;
use super::influence::View;
use super::stage::{Played, Stage, Submission, Variation};
use super::value::leaves;
use crate::error::Result;
use crate::outcome::probe::Tolerance;
use crate::platform;
use crate::python::Module;
use crate::python::survey::uses_hashes;
use crate::run::judge::{Conditions, Reseeding};

/// A sum in another order may round to the next hundredth of a point.
const SCORE_NOISE: f64 = 0.015;
/// One set of two strings keeps its order under all of these once in eight times.
const OTHER_SEEDS: u8 = 3;
/// Errors are tried in quarters of a power of ten, from 1e-14 to 1e2, which takes six halvings.
const ERRORS: [i32; 2] = [-56, 8];
const HALVINGS: usize = 6;
/// Each error is a little under its round figure, so that a tolerance of just that figure lets it pass.
const JUST_UNDER: f64 = 0.95;
/// Answers with fewer decimals are often exact, as money is, and those with more are as exact as floats get.
const ROUNDED: std::ops::RangeInclusive<usize> = 3..=10;

/// What failing the samples costs, where that changes nothing about the hidden cases.
pub fn points_from_samples(
    stage: &Stage<'_>,
    played: &Played,
    view: &View<'_>,
) -> Result<Option<f64>> {
    let with = platform::points(&played.outcome).filter(|points| *points > 0.0);
    let (Some(with), Submission::Code) = (with, &stage.submission) else {
        return Ok(None);
    };
    let variation = Variation {
        fails_samples: true,
        ..Variation::default()
    };
    let is_fair = |other: &Played| {
        let counts = |it: &Played| (it.notes.trial.asked, it.notes.trial.right);
        counts(other) == counts(played)
            && View::of(other, view.hidden).is_some_and(|it| it.marks == view.marks)
    };
    let other = stage.vary(played.probe, &variation)?.filter(is_fair);
    let gain = other.and_then(|other| Some(with - platform::points(&other.outcome)?));
    Ok(gain.filter(|gain| *gain > SCORE_NOISE))
}

/// The score, and those under other seeds wherever the calls stayed the same. Empty if they never did, or none scored.
pub fn repeated_points(stage: &Stage<'_>, right: &Played, view: &View<'_>) -> Result<Vec<f64>> {
    // Another hash seed takes a fresh Python, which costs as much as ten trials, or far more with libraries.
    let mut modules = stage
        .knowledge
        .package
        .code
        .iter()
        .filter_map(Module::parse);
    let has_hashes = modules.any(|module| uses_hashes(&module));
    let repeat = |seed| {
        let conditions = Conditions {
            hash_seed: if has_hashes { seed } else { 0 },
            reseeding: Some(Reseeding::Unseeded(seed)),
            ..Conditions::default()
        };
        let played = stage.vary(
            right.probe,
            &Variation {
                conditions,
                ..Variation::default()
            },
        )?;
        let other = played.and_then(|played| View::of(&played, view.hidden));
        Ok(other
            .filter(|other| other.calls == view.calls)
            .map(|other| other.points))
    };
    let others: Vec<_> = (1..=OTHER_SEEDS)
        .into_par_iter()
        .map(repeat)
        .collect::<Result<_>>()?;
    let snapped = |points: f64| {
        if (points - view.points).abs() > SCORE_NOISE {
            points
        } else {
            view.points
        }
    };
    let mut all = others.into_iter().flatten().map(snapped).collect_vec();
    all.extend((!all.is_empty()).then_some(view.points));
    // That nothing is earned each time shows nothing.
    if all.iter().all(|points| *points == 0.0) {
        all.clear();
    }
    Ok(all)
}

/// Bisects for every case at once, so it needs a result that lists them. `solution` is the best one's code.
pub fn tolerance(stage: &Stage<'_>, right: &Played, solution: &str) -> Result<Option<Tolerance>> {
    let hidden = &stage.knowledge.hidden;
    let passes = |played: &Played| {
        let mut passes = vec![false; hidden.len()];
        hidden
            .listed(&played.outcome)
            .for_each(|(rank, it)| passes[rank] = it.passed == Some(true));
        passes
    };
    let passed = passes(right);
    let mut fractions = fractions(right);
    fractions.retain(|(rank, _)| passed.get(*rank) == Some(&true));
    if fractions.is_empty() || !matches!(stage.submission, Submission::Code) {
        return Ok(None);
    }
    let error = |quarters: i32| 10_f64.powf(f64::from(quarters) / 4.0);
    let middle = |[low, high]: &[i32; 2]| (low + high) / 2;
    let mut ranges = vec![ERRORS; hidden.len()];
    for _ in 0..HALVINGS {
        let errors = ranges
            .iter()
            .map(|it| JUST_UNDER * error(middle(it)))
            .collect_vec();
        let Some(played) = stage.vary(
            right.probe,
            &Variation {
                errors: &errors,
                ..Variation::default()
            },
        )?
        else {
            return Ok(None);
        };
        for (range, has_passed) in ranges.iter_mut().zip(passes(&played)) {
            range[usize::from(!has_passed)] = middle(range);
        }
    }
    let allowed = |rank: Rank| {
        if ranges[rank][0] == ERRORS[0] {
            0.0
        } else {
            error(ranges[rank][0])
        }
    };
    // The least number of an answer is the first to fail a relative tolerance.
    let sizes = fractions
        .iter()
        .map(|(rank, text)| (*rank, text.parse().map_or(0.0, f64::abs)));
    let least = sizes
        .filter(|(_, size)| *size > 0.0)
        .into_grouping_map()
        .min_by(|_, a, b| a.total_cmp(b));
    let sorted =
        |values: &mut dyn Iterator<Item = f64>| values.sorted_by(f64::total_cmp).collect_vec();
    let amounts = sorted(&mut least.keys().map(|rank| allowed(*rank)));
    let shares = sorted(&mut least.iter().map(|(rank, size)| allowed(*rank) / size));
    let (Some(&absolute), Some(&relative)) =
        (amounts.get(amounts.len() / 2), shares.get(shares.len() / 2))
    else {
        return Ok(None);
    };
    let spread = |values: &[f64]| values[values.len() - 1] / values[0];
    // A solution that passes without rounding shows that the answers are exact.
    let may_round = matches!(stage.knowledge.form, Form::Stored { .. })
        || solution.contains("round")
        || solution.contains("f}");
    let decimals = fractions
        .iter()
        .filter_map(|(_, text)| Some(text.split_once('.')?.1.len()))
        .max();
    Ok(Some(Tolerance {
        absolute,
        relative,
        is_relative: spread(&shares) < spread(&amounts),
        decimals: decimals
            .filter(|it| may_round && ROUNDED.contains(it))
            .map(|it| it as u8),
    }))
}

/// Each number in the replies for hidden cases that is not written as a whole one.
fn fractions(right: &Played) -> Vec<(Rank, String)> {
    let calls = right
        .run()
        .into_iter()
        .flat_map(|run| &run.exchanges)
        .zip(&right.notes.subjects);
    let replies = calls.filter_map(|(call, subject)| subject.rank().zip(call.reply.as_ref()));
    let leaves = replies.flat_map(|(rank, it)| {
        leaves(it.json())
            .into_iter()
            .map(move |leaf| (rank, leaf.text()))
    });
    let fractions =
        leaves.filter(|(_, it)| it.contains(['.', 'e']) && it.parse().is_ok_and(f64::is_finite));
    fractions
        .map(|(rank, text)| (rank, text.into_owned()))
        .collect()
}
