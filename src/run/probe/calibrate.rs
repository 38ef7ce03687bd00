//! Finds out by trial what the evaluator accepts: the form of a right reply, and of a model's verdict.

use std::cmp::Reverse;

use rayon::prelude::*;
use strum::IntoEnumIterator;

use super::gateway::{Gateway, Saying, verdicts};
use super::knowledge::Form;
use super::player::Twist;
use super::script::Script;
use super::stage::{Played, Setting, Stage};
use crate::error::Result;
use crate::outcome::Outcome;
use crate::outcome::probe::{Behaviour, Junk, Probe, Scope};
use crate::package::Mode;
use crate::platform;
use crate::run::solution::Solution;

const RIGHT: Probe = Probe {
    behaviour: Behaviour::Right,
    scope: Scope::EveryCall,
};
/// Full marks, in the hundredths of a point that the platform counts.
const FULL: u32 = 10_000;

/// How well a run went. The greater is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    score: Option<u32>,
    failed_cases: Reverse<usize>,
    /// A run that dies later has got more right.
    calls_before_crash: usize,
}

impl Merit {
    fn of(outcome: &Outcome) -> Self {
        let score = platform::points(outcome).map(|points| (points * 100.0).round() as u32);
        let entries = outcome.entries().iter();
        let calls = outcome.run.as_ref().map_or(0, |run| run.exchanges.len());
        Self {
            score,
            failed_cases: Reverse(entries.filter(|it| it.passed == Some(false)).count()),
            calls_before_crash: if score.is_none() { calls } else { 0 },
        }
    }

    fn is_perfect(self) -> bool {
        self.score == Some(FULL) && self.failed_cases == Reverse(0)
    }
}

/// Teaches the stage how to be right, and returns the trial in which it is.
pub fn calibrate(stage: &mut Stage<'_>, best: Option<(&Solution, &Outcome)>) -> Result<Played> {
    let mode = stage.knowledge.package.manifest.mode;
    if mode == Mode::Ui {
        return stage.play_plain(RIGHT);
    }
    if let Some((_, outcome)) = best {
        learn_script(stage, outcome);
        stage.knowledge.form = Form::Solution;
    }
    let mut right = stage.play_plain(RIGHT)?;
    if let Some((solution, outcome)) = best
        && mode != Mode::Prediction
        && Merit::of(&right.outcome) < Merit::of(outcome)
    {
        // Random cases are other ones in a trial than in a real run.
        learn_script(stage, &stage.trials.submit(solution, &[])?);
        right = stage.play_plain(RIGHT)?;
    }
    if stage.knowledge.package.manifest.llm.is_some() && mode != Mode::Prediction {
        right = choose_gateway(stage, right)?;
    }
    right = choose_form(stage, right)?;
    if let Some(run) = &right.outcome.run {
        stage.knowledge.learn_answers(&run.exchanges);
    }
    Ok(right)
}

fn learn_script(stage: &mut Stage<'_>, outcome: &Outcome) {
    if let Some(run) = &outcome.run {
        stage.knowledge.script = Script::new(&run.exchanges, stage.knowledge.tracker());
    }
}

fn choose_form(stage: &mut Stage<'_>, mut best: Played) -> Result<Played> {
    let tried = stage.knowledge.form;
    for form in Form::iter().filter(|form| *form != tried) {
        if Merit::of(&best.outcome).is_perfect() {
            break;
        }
        if !could_differ(stage, form) {
            continue;
        }
        let twist = Twist {
            form: Some(form),
            ..Twist::default()
        };
        let played = stage.play(RIGHT, twist, Setting::default())?;
        if Merit::of(&played.outcome) > Merit::of(&best.outcome) {
            stage.knowledge.form = form;
            best = played;
        }
    }
    Ok(best)
}

fn could_differ(stage: &Stage<'_>, form: Form) -> bool {
    let knowledge = &stage.knowledge;
    if form.is_solutions() {
        return !knowledge.script.is_empty();
    }
    let mut cases = knowledge.package.cases.iter();
    cases.any(|case| form.answer(case, 0).is_some())
}

/// Tries each verdict on a reply that the model gets to see, and keeps the best and the worst.
fn choose_gateway(stage: &mut Stage<'_>, right: Played) -> Result<Played> {
    let judges_right = right.notes.used_gateway;
    if judges_right && Merit::of(&right.outcome).is_perfect() {
        return Ok(right);
    }
    let probe = if judges_right {
        RIGHT
    } else {
        Behaviour::Junk(Junk::Wrong).on(Scope::Hidden)
    };
    let try_saying = |saying: Saying| {
        let twist = Twist {
            saying: Some(&saying),
            ..Twist::default()
        };
        let played = stage.play(probe, twist, Setting::default())?;
        Ok((Merit::of(&played.outcome), saying))
    };
    let mut tried = Vec::new();
    for form in verdicts(&stage.knowledge.constants) {
        let sayings = form.into_par_iter().with_max_len(1);
        let merits: Vec<_> = sayings.map(try_saying).collect::<Result<_>>()?;
        let is_enough = merits.iter().any(|(merit, _)| merit.score == Some(FULL));
        // Ties go to the form that worked, since a verdict that is not understood scores least too.
        tried.splice(..0, merits);
        if is_enough {
            break;
        }
    }
    tried.retain(|(merit, _)| merit.score.is_some());
    let top = tried.iter().min_by_key(|(merit, _)| Reverse(*merit));
    let bottom = tried.iter().min_by_key(|(merit, _)| *merit);
    let (Some((_, top)), Some((_, bottom))) = (top, bottom) else {
        return Ok(right);
    };
    stage.knowledge.gateway = Gateway {
        to_right: top.clone(),
        to_wrong: bottom.clone(),
        top_marks: top.clone(),
    };
    if !judges_right {
        return Ok(right);
    }
    let praised = stage.play_plain(RIGHT)?;
    if Merit::of(&praised.outcome) > Merit::of(&right.outcome) {
        return Ok(praised);
    }
    stage.knowledge.gateway = Gateway::default();
    Ok(right)
}
