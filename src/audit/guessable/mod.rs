//! `package/guessable`: answers that can be had without solving.
//!
//! Each shortcut makes an [`Attempt`] at the hidden answers. One is reported if it gets far more
//! of them than chance, and luck can't explain that even with all the attempts that were made.

mod answers;
mod attempt;
mod bars;
mod choices;
mod columns;
mod fields;
mod given;
mod options;
mod order;
mod picture;
mod shortcut;
mod training;

use itertools::Itertools;

use super::scene::Scene;
use super::{Fact, Observation};
use crate::outcome::probe::Bar;
use crate::package::Package;
use crate::source::Place;
use answers::{Answers, Scale};
use attempt::{Attempt, Attempts};

pub use answers::Class;
use given::Given;
pub use picture::{Chart, Picture};
pub use shortcut::{Key, Shortcut};
use training::Training;

/// A shortcut that works, and how well.
#[derive(Clone, Debug)]
pub struct Guess {
    pub shortcut: Shortcut,
    /// How many answers it gets right, having learnt nothing from the case that it is guessing.
    pub hits: usize,
    pub cases: usize,
    /// How many the commonest answer gets; for a constant, how many one drawn by lot gets.
    pub chance: usize,
    /// A constant has none: it is a fact about the answers, which luck doesn't excuse.
    pub luck: Option<Luck>,
    pub picture: Box<Picture>,
}

/// Shuffled answers let one of the rules do as well at most once in `2^bits` times.
#[derive(Clone, Copy, Debug)]
pub struct Luck {
    pub bits: f64,
    pub rules_tried: usize,
}

pub fn check(package: &Package, scenes: &[Scene<'_>]) -> Vec<Observation> {
    let Some(answers) = Answers::of(package) else {
        return Vec::new();
    };
    let mut attempts = Attempts::new(&answers);
    let training = Training::of(package);
    order::try_rows_and_ids(package, &mut attempts);
    fields::try_ids(package, &training, &mut attempts);
    options::try_lengths(&mut attempts);
    if answers.scale != Scale::Quarters {
        fields::try_each(
            package,
            &Given::new(package, scenes),
            &training,
            &mut attempts,
        );
    }
    let rules_tried = attempts.tried();
    let beyond_luck = attempts
        .best_first()
        .filter_map(|attempt| judge(&answers, attempt, rules_tried));
    constant(&answers)
        .filter(|_| !is_constant_unpaid(scenes))
        .into_iter()
        .chain(beyond_luck)
        .unique_by(|(guess, _)| guess.shortcut.remedy())
        .map(|(guess, place)| observe(guess, place))
        .collect()
}

/// Whether probing showed that the metric pays a constant no more than a coin, as macro F1 does.
fn is_constant_unpaid(scenes: &[Scene<'_>]) -> bool {
    let runs = scenes.iter().filter_map(|it| it.outcome.run.as_ref());
    let mut points = runs.filter_map(|run| run.trial.conclusion.as_ref()?.constant_points);
    points.any(|points| points <= Bar::Half.points())
}

fn constant(answers: &Answers<'_>) -> Option<(Guess, Place)> {
    let cases = answers.len();
    let hits = answers.commonest_count();
    if cases < bars::CONSTANT_CASES || hits * 100 < cases * bars::CONSTANT_PERCENT {
        return None;
    }
    let shortcut = match answers.scale {
        Scale::Values => Shortcut::Constant,
        Scale::Options => Shortcut::SameOption,
        Scale::Quarters => return None,
    };
    let guess = Guess {
        shortcut,
        hits,
        cases,
        chance: cases / answers.labels.len().max(2),
        luck: None,
        picture: Picture::strip(answers, &answers.classes).into(),
    };
    Some((guess, answers.place()))
}

fn judge(answers: &Answers<'_>, attempt: Attempt, rules_tried: usize) -> Option<(Guess, Place)> {
    let bits = attempt.bits - (rules_tried as f64).log2();
    if bits < bars::LUCK_BITS {
        return None;
    }
    let guess = Guess {
        shortcut: attempt.shortcut,
        hits: attempt.hits,
        cases: answers.len(),
        chance: answers.commonest_count(),
        luck: Some(Luck { bits, rules_tried }),
        picture: attempt.picture.into(),
    };
    Some((guess, attempt.place.unwrap_or_else(|| answers.place())))
}

fn observe(guess: Guess, place: Place) -> Observation {
    let key = guess.shortcut.key().cloned();
    let observation = Fact::Guessable(guess).at(place);
    match key {
        Some(Key::Field(path)) => observation.on_field(&path),
        Some(Key::Row | Key::Id) | None => observation,
    }
}
