//! Whether the judge takes a result, and what it scores.

use crate::outcome::{EvaluatorResult, Outcome, Shape};
use crate::source::Place;
use crate::source::json::{Json, Kind};

const FULL_SCORE: f64 = 10_000.0;

/// With one of these as its top-level `status`, a submission ends as an error. Its details are still stored.
const ERROR_STATUSES: [&str; 5] = [
    "error",
    "SystemError",
    "RuntimeError",
    "TimeLimitExceeded",
    "MemoryLimitExceeded",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rejection {
    NoMarker,
    NoResultLine,
    SeveralLines,
    NotJson,
    TakenForFrame,
    NoScore,
    BadScore(BadScore),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadScore {
    NotANumber,
    OutOfRange(f64),
    Fraction(f64),
}

/// Why the judge would refuse the result, and where the fault is.
pub fn rejection(outcome: &Outcome) -> Option<(Rejection, Option<Place>)> {
    if let Some(result) = &outcome.result {
        return fault_in(result).map(|(why, place)| (why, Some(place)));
    }
    Some(match &outcome.log.as_ref()?.marker {
        Some(marker) => (Rejection::NoResultLine, Some(marker.clone())),
        None => (Rejection::NoMarker, None),
    })
}

fn fault_in(result: &EvaluatorResult) -> Option<(Rejection, Place)> {
    match (result.shape, &result.nonstandard) {
        (Shape::Enveloped, _) | (Shape::Bare, None) => None,
        (_, Some(value)) => Some((Rejection::NotJson, value.clone())),
        (Shape::Sprawling, None) => Some((Rejection::SeveralLines, result.root.clone())),
        (Shape::Whole, None) => fault_in_keys(result),
    }
}

fn fault_in_keys(result: &EvaluatorResult) -> Option<(Rejection, Place)> {
    if let Some(member) = result.root.json().member("type") {
        return Some((Rejection::TakenForFrame, member.key.place()));
    }
    let Some(score) = &result.score else {
        return Some((Rejection::NoScore, result.root.clone()));
    };
    bad_score(score.json()).map(|why| (Rejection::BadScore(why), score.clone()))
}

fn bad_score(score: Json<'_>) -> Option<BadScore> {
    match (score.kind(), score.as_f64()) {
        (Kind::Number, Some(score)) if !(0.0..=FULL_SCORE).contains(&score) => {
            Some(BadScore::OutOfRange(score))
        }
        (Kind::Number, Some(score)) => (score.fract() != 0.0).then_some(BadScore::Fraction(score)),
        _ => Some(BadScore::NotANumber),
    }
}

/// The score out of 100. A result that is rejected, or that ends the submission as an error, has none.
pub fn points(outcome: &Outcome) -> Option<f64> {
    let result = outcome.result.as_ref()?;
    if fault_in(result).is_some() || has_error_status(result) {
        return None;
    }
    result.points
}

fn has_error_status(result: &EvaluatorResult) -> bool {
    let status = result.status.as_ref().map(Place::json);
    status.is_some_and(|status| ERROR_STATUSES.contains(&&*status.text()))
}

/// The solution that caselens ran and that scored most, if any scored.
pub fn best_solution(outcomes: &[Outcome]) -> Option<&Outcome> {
    outcomes
        .iter()
        .filter(|outcome| outcome.run.is_some() && outcome.probe().is_none())
        .filter_map(|outcome| Some((points(outcome)?, outcome)))
        .filter(|(points, _)| *points > 0.0)
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, outcome)| outcome)
}
