//! Whether the judge takes a result.

use crate::outcome::{Outcome, Shape};
use crate::source::Place;
use crate::source::json::Kind;

const FULL_SCORE: f64 = 10_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    NoMarker,
    NoResultLine,
    SeveralLines,
    NotJson,
    TakenForFrame,
    NoScore,
    BadScore,
}

/// Why the judge would refuse the result, and where the fault is.
pub fn rejection(outcome: &Outcome) -> Option<(Rejection, Option<Place>)> {
    let Some(result) = &outcome.result else {
        let marker = outcome.log.as_ref()?.marker.clone();
        return Some((
            if marker.is_some() {
                Rejection::NoResultLine
            } else {
                Rejection::NoMarker
            },
            marker,
        ));
    };
    let at = |rejection, place: &Place| Some((rejection, Some(place.clone())));
    let is_fit = |score: f64| score.fract() == 0.0 && (0.0..=FULL_SCORE).contains(&score);
    match (result.shape, &result.nonstandard) {
        (Shape::Enveloped, _) | (Shape::Bare, None) => None,
        (_, Some(value)) => at(Rejection::NotJson, value),
        (Shape::Sprawling, _) => at(Rejection::SeveralLines, &result.root),
        (Shape::Whole, None) => match (result.root.json().member("type"), &result.score) {
            (Some(member), _) => at(Rejection::TakenForFrame, &member.key.place()),
            (None, None) => at(Rejection::NoScore, &result.root),
            (None, Some(score))
                if score.json().is(Kind::Number) && score.json().as_f64().is_some_and(is_fit) =>
            {
                None
            }
            (None, Some(score)) => at(Rejection::BadScore, score),
        },
    }
}

/// The score out of 100, if the judge takes the result.
pub fn points(outcome: &Outcome) -> Option<f64> {
    outcome.points().filter(|_| rejection(outcome).is_none())
}

/// The solution that caselens ran and that scored most, if any scored.
pub fn best_solution(outcomes: &[Outcome]) -> Option<&Outcome> {
    let solutions = outcomes
        .iter()
        .filter(|outcome| outcome.run.is_some() && outcome.probe().is_none());
    let scored = solutions
        .filter_map(|outcome| Some((points(outcome).filter(|points| *points > 0.0)?, outcome)));
    scored
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, outcome)| outcome)
}
