//! Runs probes round after round, for as long as they find new lines.
//!
//! Trials run side by side, but are weighed in the plan's order, so that the findings repeat.

use foldhash::HashSet;
use rayon::prelude::*;

use super::Progress;
use super::follow_up::{FollowUp, Swapping};
use super::novelty::{Novelty, Seen};
use super::plan::Plan;
use super::stage::{Played, Stage};
use super::twins::{Swap, Twins};
use crate::error::Result;
use crate::idx::Idx;
use crate::outcome::Outcome;
use crate::outcome::probe::{Behaviour, Conclusion, JUNK_POINTS, Probe, Slot};
use crate::package::{Case, Mode};

/// The most probes that a package gets. The manual states this number and the next.
const MAX_PROBES: usize = 120;
/// How many trials are swapped only because they showed something new.
const MAX_SWAPS: usize = 12;
/// Probes are weighed this many at a time, which bounds the outputs held and the trials wasted.
const ROUND: usize = 12;

pub struct Campaign<'a> {
    stage: &'a Stage<'a>,
    twins: Twins<'a>,
    progress: &'a Progress<'a>,
    tried: HashSet<Probe>,
    seen: Seen,
    /// The behaviours that have reached new lines.
    fruitful: Vec<Behaviour>,
    /// What swaps have changed so far.
    changed: HashSet<(Slot, Option<Idx<Case>>)>,
    swaps_left: usize,
    was_swapped: bool,
    kept: Vec<Outcome>,
}

/// A trial on its way through a round.
struct Candidate {
    played: Played,
    is_kept: bool,
    is_to_swap: bool,
    swap: Option<Swap>,
}

impl<'a> Campaign<'a> {
    pub fn new(stage: &'a Stage<'a>, progress: &'a Progress<'a>) -> Self {
        Self {
            stage,
            twins: Twins::new(stage),
            progress,
            tried: HashSet::default(),
            seen: Seen::default(),
            fruitful: Vec::new(),
            changed: HashSet::default(),
            swaps_left: MAX_SWAPS,
            was_swapped: false,
            kept: Vec::new(),
        }
    }

    pub fn repeat(mut self, probe: Probe) -> Result<Vec<Outcome>> {
        self.weigh(vec![self.stage.play_plain(probe)?])?;
        Ok(self.kept)
    }

    pub fn explore(mut self, right: Played) -> Result<Vec<Outcome>> {
        let plan = Plan::new(&self.stage.knowledge, &right);
        self.tried.insert(right.probe);
        let mut trials = vec![right];
        let mut queue = self.untried(plan.opening());
        self.progress.planned(queue.len());
        while !queue.is_empty() {
            let round: Vec<_> = queue.drain(..ROUND.min(queue.len())).collect();
            trials.extend(self.play(round)?);
            let stopped = trials.iter().filter_map(|it| plan.past_samples(it));
            let mut more = self.untried(stopped);
            self.weigh(std::mem::take(&mut trials))?;
            if queue.is_empty() && more.is_empty() {
                let mut wanted = plan.for_constants(&self.seen.lines);
                wanted.extend(plan.for_other_scopes(&self.fruitful, &self.seen.lines));
                wanted.retain(|probe| !self.tried.contains(probe));
                more = self.untried(wanted.into_iter().take(ROUND));
            }
            self.progress.planned(more.len());
            queue.extend(more);
        }
        if let Some(run) = self.kept.last_mut().and_then(|last| last.run.as_mut()) {
            run.trial.conclusion = Some(Conclusion {
                was_swapped: self.was_swapped,
            });
        }
        Ok(self.kept)
    }

    fn untried(&mut self, probes: impl IntoIterator<Item = Probe>) -> Vec<Probe> {
        let is_new = |probe: &Probe| self.tried.len() < MAX_PROBES && self.tried.insert(*probe);
        probes.into_iter().filter(is_new).collect()
    }

    fn play(&self, probes: Vec<Probe>) -> Result<Vec<Played>> {
        let Self {
            stage, progress, ..
        } = *self;
        let probes = probes.into_par_iter().with_max_len(1);
        let played = probes.map(|probe| stage.play_plain(probe));
        played.inspect(|_| progress.finished_one()).collect()
    }

    /// Makes the twins that the trials call for, and keeps the trials that show something.
    fn weigh(&mut self, trials: Vec<Played>) -> Result<()> {
        let mut candidates: Vec<_> = trials.into_iter().map(|it| self.candidate(it)).collect();
        let twins = &self.twins;
        let mode = self.stage.knowledge.package.manifest.mode;
        let each = candidates.par_iter_mut().with_max_len(1);
        each.try_for_each(|candidate| candidate.follow_up(twins, mode))?;

        for candidate in &mut candidates {
            self.was_swapped |= candidate.swap.as_ref().is_some_and(|it| it.took_effect);
            candidate.swap.take_if(|swap| !self.note_changes(swap));
        }
        let twins = &self.twins;
        let each = candidates.par_iter_mut().with_max_len(1);
        each.try_for_each(|candidate| candidate.confirm(twins))?;

        for candidate in candidates.into_iter().filter(Candidate::shows_something) {
            let outcome = candidate.played.into_outcome();
            self.progress.kept(&outcome);
            self.kept.push(outcome);
        }
        Ok(())
    }

    fn candidate(&mut self, played: Played) -> Candidate {
        let hidden = &self.stage.knowledge.hidden;
        let novelty = self.seen.add(&played.outcome, hidden);
        if novelty == Novelty::Lines {
            self.fruitful.push(played.probe.behaviour);
        }
        let follow_up = FollowUp::of(played.probe);
        let is_to_swap = match follow_up.swap {
            _ if played.outcome.result.is_none() || played.outcome.is_forged() => false,
            Swapping::Always => true,
            Swapping::IfNew if novelty != Novelty::None && self.swaps_left > 0 => {
                self.swaps_left -= 1;
                true
            }
            Swapping::IfNew | Swapping::Never => false,
        };
        Candidate {
            played,
            is_kept: follow_up.is_kept || novelty != Novelty::None,
            is_to_swap,
            swap: None,
        }
    }

    /// Says whether the swap changed anything that no earlier one did.
    fn note_changes(&mut self, swap: &mut Swap) -> bool {
        let known = self.changed.len();
        self.changed.extend(swap.changed.drain(..));
        self.changed.len() > known
    }
}

impl Candidate {
    fn follow_up(&mut self, twins: &Twins<'_>, mode: Mode) -> Result<()> {
        let follow_up = FollowUp::of(self.played.probe);
        let is_played = !matches!(mode, Mode::Prediction | Mode::Ui);
        if self.is_to_swap {
            self.swap = twins.swap_contents(&self.played)?;
        }
        if follow_up.moves_answers && is_played {
            let twin = twins.move_answers(&self.played)?;
            self.played.trial().twins.extend(twin);
        }
        if follow_up.trades_verdicts {
            let traded = twins.trade_verdicts(&self.played)?;
            self.played.trial().twins.extend(traded);
        }
        if follow_up.fails_samples && is_played {
            self.played.trial().points_from_samples = twins.points_from_samples(&self.played)?;
        }
        Ok(())
    }

    fn confirm(&mut self, twins: &Twins<'_>) -> Result<()> {
        if let Some(swap) = self.swap.take() {
            let others = twins.confirm(&self.played)?;
            self.played.trial().twins.push(swap.twin);
            self.played.trial().twins.extend(others);
        }
        Ok(())
    }

    fn shows_something(&self) -> bool {
        let Played { outcome, notes, .. } = &self.played;
        let has_scored = outcome.points().is_some_and(|points| points >= JUNK_POINTS);
        let may_be_junk = has_scored && self.played.probe.bar().is_some();
        self.is_kept || may_be_junk || outcome.is_forged() || !notes.trial.twins.is_empty()
    }
}
