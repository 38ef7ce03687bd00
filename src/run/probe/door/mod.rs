//! Gets through the door: finds by trial the form of a right reply, the layout of a file and a model's verdicts.

mod form;
mod layouts;
mod overhear;
mod verdicts;

use std::cmp::Reverse;
use std::mem;

pub use form::Form;
pub use verdicts::{Gateway, Saying};

use super::play::{Parameters, Part};
use super::script::Script;
use super::stage::{Played, Stage, Submission};
use crate::error::Result;
use crate::outcome::Outcome;
use crate::outcome::probe::table::RIGHT;
use crate::outcome::probe::{Probe, Scope};
use crate::package::Mode;
use crate::platform;
use crate::run::solution::Solution;

pub const RIGHT_REPLIES: Probe = RIGHT.on(Scope::EveryCall);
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
}

/// The stage as far as it has been taught, with the best trial so far.
struct Door<'s, 'a> {
    stage: &'s mut Stage<'a>,
    best: Played,
}

/// Teaches the stage how to be right, and returns the trial in which it is.
pub fn open(stage: &mut Stage<'_>, solution: Option<(&Solution, &Outcome)>) -> Result<Played> {
    let mode = stage.mode();
    // What a solution that scores nothing replies is no guide to what is right.
    let teacher = solution.filter(|(_, it)| it.points().is_none_or(|points| points > 0.0));
    let file = solution.map(|(solution, _)| solution);
    match mode {
        Mode::Ui => {
            stage.submission = Submission::Parameters(Parameters::new(&stage.knowledge, file))
        }
        Mode::Prediction => layouts::start(stage, file),
        _ => {}
    }
    if let Some((_, outcome)) = teacher {
        learn_script(stage, outcome);
        stage.knowledge.form = Form::Scripted { uses_tools: false };
    }
    let best = stage.play(RIGHT_REPLIES)?;
    let mut door = Door { stage, best };
    if mode != Mode::Ui {
        door.find_the_way(teacher)?;
    }
    let Door { stage, mut best } = door;
    let knowledge = &mut stage.knowledge;
    knowledge.learn_order(&best.outcome);
    // With no right reply to give, it gave junk, which is no model for others.
    if best.notes.trial.right > 0 {
        knowledge.learn_answers(&best.outcome);
    }
    knowledge.questions = mem::take(&mut best.notes.questions);
    if mode != Mode::Prediction {
        knowledge.parts = Part::all_in(&knowledge.questions);
    }
    Ok(best)
}

fn learn_script(stage: &mut Stage<'_>, outcome: &Outcome) {
    let knowledge = &mut stage.knowledge;
    knowledge.learn_order(outcome);
    let calls = outcome.run.as_ref().map_or(&[][..], |run| &run.exchanges);
    knowledge.script = Script::new(calls, knowledge.tracker(&[]));
}

impl<'a> Door<'_, 'a> {
    fn find_the_way(&mut self, teacher: Option<(&Solution, &Outcome)>) -> Result<()> {
        let is_prediction = self.stage.mode() == Mode::Prediction;
        match teacher {
            _ if is_prediction => self.try_layouts()?,
            // Random cases are other ones in a trial than in a real run, and may come in another order.
            Some((solution, outcome)) if Merit::of(&self.best.outcome) < Merit::of(outcome) => {
                let again = self.stage.trials.submit(solution, &[])?;
                learn_script(self.stage, &again);
                self.best = self.stage.play(RIGHT_REPLIES)?;
            }
            _ => self.follow_order()?,
        }
        if self.stage.knowledge.package.manifest.llm.is_some() && !is_prediction {
            self.try_verdicts()?;
        }
        for form in Form::all(&self.stage.knowledge, &self.best.notes.questions) {
            self.attempt(form, |stage| &mut stage.knowledge.form)?;
        }
        if is_prediction {
            Ok(())
        } else {
            self.overhear()
        }
    }

    /// Plays the best trial again, if its own order of cases says that it gave a reply to the wrong one.
    fn follow_order(&mut self) -> Result<()> {
        let knowledge = &mut self.stage.knowledge;
        knowledge.learn_order(&self.best.outcome);
        let mut tracker = knowledge.tracker(&[]);
        let calls = self.best.run().into_iter().flat_map(|run| &run.exchanges);
        if !calls.map(|call| tracker.follow(call).subject).eq(self
            .best
            .notes
            .subjects
            .iter()
            .copied())
        {
            self.best = self.stage.play(RIGHT_REPLIES)?;
        }
        Ok(())
    }

    fn is_open(&self) -> bool {
        let merit = Merit::of(&self.best.outcome);
        (merit.score == Some(FULL) && merit.failed_cases == Reverse(0)) || self.stage.has_stalled()
    }

    /// Tries the right replies with one thing in place of another, and keeps it if they do better. Says whether.
    fn attempt<T>(
        &mut self,
        new: T,
        place: impl for<'s> Fn(&'s mut Stage<'a>) -> &'s mut T,
    ) -> Result<bool> {
        if self.is_open() {
            return Ok(false);
        }
        let old = mem::replace(place(self.stage), new);
        let played = self.stage.play(RIGHT_REPLIES)?;
        let is_better = Merit::of(&played.outcome) > Merit::of(&self.best.outcome);
        if is_better {
            self.best = played;
        } else {
            *place(self.stage) = old;
        }
        Ok(is_better)
    }
}
