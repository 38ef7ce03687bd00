//! Repeats a trial with one thing changed, and keeps the repeat if the output changes with it.

use foldhash::HashSet;

use super::moves::{Cycle, Mover, moves};
use super::player::Twist;
use super::stage::{Played, Setting, Stage};
use crate::error::Result;
use crate::idx::Idx;
use crate::outcome::Outcome;
use crate::outcome::probe::{Behaviour, Mark, Scope, Shown, Slot, Twin, Variation, changes};
use crate::package::{Case, Mode, Move, Moved};
use crate::platform;

/// A sum in another order may round to the next hundredth of a point.
const SCORE_NOISE: f64 = 0.015;

pub struct Twins<'a> {
    stage: &'a Stage<'a>,
    mover: Mover<'a>,
}

/// A swap that left every status and the score as they were.
pub struct Swap {
    pub twin: Twin,
    /// Where the output changed.
    pub changed: Vec<(Slot, Option<Idx<Case>>)>,
    /// Whether the evaluator took notice of the files, where it could have had cases of its own.
    pub took_effect: bool,
}

impl<'a> Twins<'a> {
    pub fn new(stage: &'a Stage<'a>) -> Self {
        Self {
            stage,
            mover: Mover::new(&stage.knowledge.hidden),
        }
    }

    pub fn swap_contents(&self, played: &Played) -> Result<Option<Swap>> {
        let is_prediction = self.stage.knowledge.package.manifest.mode == Mode::Prediction;
        // A file that is refused for its first bad row names another row once that one has moved.
        let is_refused = is_prediction && played.outcome.points() == Some(0.0);
        if is_refused && matches!(played.probe.behaviour, Behaviour::Miss(_)) {
            return Ok(None);
        }
        let cycles = self.mover.cycles(self.standing_in(played));
        let Some(twin) = self.fair_twin(played, Variation::Contents, moves(&cycles))? else {
            return Ok(None);
        };
        Ok(Some(Swap {
            changed: self.changed(&played.outcome, &twin.outcome),
            took_effect: is_prediction || handed(&played.outcome).ne(handed(&twin.outcome)),
            twin,
        }))
    }

    /// The runs that tell whether what a swap changed is noise, a total, or about one case.
    pub fn confirm(&self, played: &Played) -> Result<Vec<Twin>> {
        let cycles = self.mover.cycles_within_tags(self.standing_in(played));
        let half = |skipped| moves(cycles.iter().skip(skipped).step_by(2));
        let control = self.twin(played, Variation::Control, Vec::new())?;
        let first = self.fair_twin(played, Variation::FirstHalf, half(0))?;
        let second = self.fair_twin(played, Variation::SecondHalf, half(1))?;
        Ok([control, first, second].into_iter().flatten().collect())
    }

    pub fn move_answers(&self, played: &Played) -> Result<Option<Twin>> {
        let cycles = self.mover.cycles(|_| ());
        let twin = self.twin(played, Variation::Answers, moves(&cycles))?;
        Ok(twin.filter(|twin| handed(&played.outcome).ne(handed(&twin.outcome))))
    }

    /// With its control, and only if the result changes.
    pub fn trade_verdicts(&self, played: &Played) -> Result<Vec<Twin>> {
        let knowledge = &self.stage.knowledge;
        let cycles: Vec<Cycle> = self
            .mover
            .across(|case| knowledge.rank(case).is_multiple_of(2));
        let twin = self.twin(played, Variation::Verdicts, moves(&cycles))?;
        let is_in_result = |twin: &Twin| {
            let mut changed = self.changed(&played.outcome, &twin.outcome).into_iter();
            changed.any(|(slot, _)| matches!(slot, Slot::Result(_)))
        };
        let Some(twin) = twin.filter(is_in_result) else {
            return Ok(Vec::new());
        };
        let control = self.twin(played, Variation::Control, Vec::new())?;
        Ok([twin].into_iter().chain(control).collect())
    }

    /// What failing the samples costs, where that changes nothing about the hidden cases.
    pub fn points_from_samples(&self, played: &Played) -> Result<Option<f64>> {
        let Some(with) = platform::points(&played.outcome).filter(|points| *points > 0.0) else {
            return Ok(None);
        };
        let twist = Twist {
            fails_samples: true,
            ..Twist::default()
        };
        let twin = self.stage.play(played.probe, twist, Setting::default())?;
        let hidden = &self.stage.knowledge.hidden;
        let is_fair = twin.notes.trial.asked == played.notes.trial.asked
            && twin.notes.trial.right == played.notes.trial.right
            && hidden.marks(&twin.outcome) == hidden.marks(&played.outcome);
        let gain = platform::points(&twin.outcome).map(|without| with - without);
        Ok(gain.filter(|gain| is_fair && *gain > SCORE_NOISE))
    }

    /// A case's status and points. Where the result doesn't list it, whether it was answered right.
    ///
    /// Where the run stops early, a case that was not reached is taken to fare as the last one did.
    fn standing_in(&self, played: &Played) -> impl Fn(Idx<Case>) -> (Option<Mark>, bool) {
        let marks = self.stage.knowledge.hidden.marks(&played.outcome);
        let subjects = played.notes.trial.subjects.iter().flatten().copied();
        let last = subjects.clone().next_back();
        let reached: HashSet<_> = subjects.collect();
        let has_stopped = played.notes.trial.asked < self.stage.knowledge.hidden.all.len();
        move |case| {
            let case = match last {
                Some(last) if has_stopped && !reached.contains(&case) => last,
                _ => case,
            };
            match marks.get(&case) {
                Some(mark) => (Some(mark.clone()), false),
                None => (None, played.notes.altered.contains(&case)),
            }
        }
    }

    fn fair_twin(
        &self,
        played: &Played,
        variation: Variation,
        moves: Vec<Move>,
    ) -> Result<Option<Twin>> {
        let hidden = &self.stage.knowledge.hidden;
        let is_fair = |twin: &Twin| {
            let scores = played.outcome.points().zip(twin.outcome.points());
            scores.is_some_and(|(a, b)| (a - b).abs() <= SCORE_NOISE)
                && hidden.marks(&played.outcome) == hidden.marks(&twin.outcome)
        };
        Ok(self.twin(played, variation, moves)?.filter(is_fair))
    }

    /// None if nothing can be moved, or the files can't be rewritten.
    fn twin(
        &self,
        played: &Played,
        variation: Variation,
        moves: Vec<Move>,
    ) -> Result<Option<Twin>> {
        let package = self.stage.knowledge.package;
        let files = match variation {
            Variation::Control => package.rewrite_unchanged(),
            _ if moves.is_empty() => None,
            Variation::Answers => package.rewrite(&moves, Moved::Answers),
            Variation::Contents
            | Variation::FirstHalf
            | Variation::SecondHalf
            | Variation::Verdicts => package.rewrite(&moves, Moved::Contents),
        };
        let Some(files) = files else {
            return Ok(None);
        };
        // Where verdicts are traded, times are among what is looked for.
        let twist = Twist {
            dawdles: variation == Variation::Control && played.probe.scope != Scope::Alternate,
            ..Twist::default()
        };
        let setting = Setting {
            files: &files,
            moves: &moves,
        };
        let outcome = self.stage.play(played.probe, twist, setting)?.outcome;
        Ok(Some(Twin {
            variation,
            moves,
            outcome,
        }))
    }

    fn changed(&self, outcome: &Outcome, twin: &Outcome) -> Vec<(Slot, Option<Idx<Case>>)> {
        let hidden = &self.stage.knowledge.hidden;
        let [own, other] = [outcome, twin].map(|outcome| Shown::of(outcome, hidden));
        let passages = changes(&own, &other).into_iter().map(|it| it.passage);
        passages.map(|it| (it.slot.clone(), it.case)).collect()
    }
}

/// All that the solution was given.
fn handed(outcome: &Outcome) -> impl Iterator<Item = &str> {
    let calls = outcome.run.iter().flat_map(|run| &run.exchanges);
    calls
        .flat_map(|call| call.handed())
        .map(|value| value.text())
}
