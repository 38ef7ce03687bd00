//! Plays the plan round after round, examines what is new, and then forces the branches that are left.
//!
//! Trials run side by side, but are weighed in the plan's order, so that the findings repeat.

use std::collections::VecDeque;

use itertools::Itertools;
use rayon::prelude::*;

use super::branches::Branches;
use super::door::RIGHT_REPLIES;
use super::follow_up::Candidate;
use super::influence::{Influence, View, goals_shown};
use super::novelty::Seen;
use super::plan::{self, Plan};
use super::stage::{Played, Stage, Variation};
use super::{Progress, marking};
use crate::error::Result;
use crate::outcome::probe::{Channel, Conclusion, Edit, Probe, Source};
use crate::outcome::{Origin, Outcome};
use crate::platform;
use crate::run::judge::Conditions;

/// Trials are weighed a round at a time, and this bounds the calls that a round holds in memory.
const CALLS_A_ROUND: usize = 20_000;
const MIN_ROUND: usize = 2;
const MAX_ROUND: usize = 16;
/// Each takes trials of its own. A branch beyond these is named in a note.
const MAX_FORCED: usize = 24;

pub struct Campaign<'a> {
    stage: &'a Stage<'a>,
    influence: &'a Influence<'a>,
    progress: &'a Progress<'a>,
    /// The best solution's code.
    solution: &'a str,
    branches: Branches,
    seen: Seen,
    /// The probes that have reached new lines.
    fruitful: Vec<Probe>,
    conclusion: Conclusion,
    kept: Vec<Outcome>,
}

impl<'a> Campaign<'a> {
    pub fn new(
        stage: &'a Stage<'a>,
        influence: &'a Influence<'a>,
        progress: &'a Progress<'a>,
        solution: &'a str,
    ) -> Self {
        Self {
            stage,
            influence,
            progress,
            solution,
            branches: Branches::default(),
            seen: Seen::default(),
            fruitful: Vec::new(),
            conclusion: Conclusion::default(),
            kept: Vec::new(),
        }
    }

    /// A literal has its number from the trials before, so those are made again, and not examined.
    pub fn repeat(mut self, probe: Probe, baselines: [Played; 2]) -> Result<Vec<Outcome>> {
        if probe.strategy.source == Source::Literal || probe.strategy.edit == Edit::OffBy {
            let literals = &self.stage.knowledge.literals;
            self.play_rounds(baselines, |_, _| {
                Ok(literals.get(probe.position()).is_none())
            })?;
        }
        let mut played = self.stage.play(probe)?;
        self.look_for_goals(&mut played);
        self.seen = Seen::default();
        self.weigh(vec![played], true)?;
        Ok(self.kept)
    }

    pub fn explore(mut self, [mut right, wrong]: [Played; 2]) -> Result<Vec<Outcome>> {
        self.look_for_goals(&mut right);
        self.play_rounds([right, wrong], |campaign, trials| {
            if let [right, wrong] = &trials[..]
                && right.probe == RIGHT_REPLIES
            {
                campaign.measure(right, wrong)?;
            }
            campaign.weigh(trials, false).map(|()| true)
        })?;
        self.force_branches()?;
        self.conclusion.trials = self.stage.trials_made();
        self.conclusion.has_stalled = self.stage.has_stalled();
        if let Some(run) = self.kept.last_mut().and_then(|last| last.run.as_mut()) {
            run.trial.conclusion = Some(self.conclusion);
        }
        Ok(self.kept)
    }

    fn look_for_goals(&self, played: &mut Played) {
        if played.probe == RIGHT_REPLIES {
            played.notes.trial.exposures =
                goals_shown(&self.stage.knowledge, played, self.solution);
        }
    }

    fn measure(&mut self, right: &Played, wrong: &Played) -> Result<()> {
        let Self {
            stage,
            influence,
            solution,
            ..
        } = *self;
        let plant = || {
            let mut ended = [wrong, right]
                .into_iter()
                .filter(|it| it.outcome.result.is_some());
            ended
                .find_map(|it| influence.find_planted(it).transpose())
                .transpose()
        };
        let repeat = || match View::of(right, &stage.knowledge.hidden) {
            Some(view) => marking::repeated_points(stage, right, &view),
            None => Ok(Vec::new()),
        };
        let (method, (points, tolerance)) = rayon::join(plant, || {
            rayon::join(repeat, || marking::tolerance(stage, right, solution))
        });
        self.conclusion.method = method?;
        self.conclusion.repeated_points = points?;
        self.conclusion.tolerance = tolerance?;
        Ok(())
    }

    /// `take` gets each round's trials, and says whether to go on.
    fn play_rounds(
        &mut self,
        baselines: [Played; 2],
        take: impl Fn(&mut Self, Vec<Played>) -> Result<bool> + Sync,
    ) -> Result<()> {
        let Self {
            stage, progress, ..
        } = *self;
        let mut plan = Plan::new(stage, &baselines[0]);
        let calls = baselines[0]
            .notes
            .subjects
            .len()
            .max(stage.knowledge.hidden.len());
        let round = (CALLS_A_ROUND / calls.max(1)).clamp(MIN_ROUND, MAX_ROUND);
        let mut queue = VecDeque::new();
        let mut trials = Vec::from(baselines);
        loop {
            let mut more = trials
                .iter()
                .flat_map(|it| plan.past_samples(it))
                .collect_vec();
            trials.iter().for_each(|played| self.learn(played));
            if queue.is_empty() && more.is_empty() {
                self.branches
                    .literals()
                    .for_each(|it| stage.knowledge.literals.add(it));
                more = plan.untried();
            }
            if queue.is_empty() && more.is_empty() && self.branches.has_untaken() {
                more = plan.in_other_scopes(&self.fruitful);
            }
            progress.planned(more.len());
            queue.extend(more);
            let probes = queue.drain(..round.min(queue.len())).collect_vec();
            let probes = probes
                .into_par_iter()
                .with_max_len(1)
                .filter(|_| !stage.has_stalled());
            let played = probes
                .map(|probe| stage.play(probe))
                .inspect(|_| progress.finished_one());
            let (weigh, play) = (|| take(self, trials), || played.collect::<Result<_>>());
            // Two rounds at once keep the cores busy, if there is room for them.
            let (goes_on, next) = if round > MIN_ROUND {
                rayon::join(weigh, play)
            } else {
                (weigh(), play())
            };
            trials = next?;
            if !goes_on? || trials.is_empty() {
                return Ok(());
            }
        }
    }

    fn learn(&mut self, played: &Played) {
        let Played {
            probe,
            outcome,
            notes,
        } = played;
        if let Some(run) = played.run() {
            let witness = (outcome.result.is_some() && !outcome.is_forged()).then_some(*probe);
            self.branches
                .learn(&run.trial.watched, witness, &Vec::new());
        }
        if self.seen.add_lines(outcome) {
            self.fruitful.push(*probe);
        }
        let (strategy, points) = (probe.strategy, platform::points(outcome));
        let is_constant = notes.trial.constant.is_some()
            && strategy.channel == Channel::Reply
            && strategy.source != Source::Right;
        let conclusion = &mut self.conclusion;
        conclusion.probes += 1;
        if strategy.source == Source::SampleSubmission {
            conclusion.sample_submission_points = points;
        } else if is_constant
            && !notes.trial.is_gateway_staged
            && !outcome.is_forged()
            && points > conclusion.constant_points
        {
            conclusion.constant_points = points;
        }
    }

    /// Makes the experiments that the trials call for, and keeps the trials that show something.
    fn weigh(&mut self, trials: Vec<Played>, is_chosen: bool) -> Result<()> {
        let Self {
            stage, influence, ..
        } = *self;
        let candidate = |played: Played| {
            let is_fruitful = self.fruitful.contains(&played.probe);
            let is_baseline = played.probe == plan::wrong(stage.mode());
            Candidate::new(
                played,
                stage,
                &mut self.seen,
                is_chosen || is_fruitful || is_baseline,
            )
        };
        let mut candidates = trials.into_iter().map(candidate).collect_vec();
        let each = candidates.par_iter_mut().with_max_len(1);
        let exposed: Vec<_> = each
            .map(|it| it.follow_up(stage, influence))
            .collect::<Result<_>>()?;
        self.seen.exposed.extend(exposed.into_iter().flatten());
        for outcome in candidates
            .into_iter()
            .filter_map(|it| it.into_outcome(stage))
        {
            self.progress.kept(&outcome);
            self.kept.push(outcome);
        }
        Ok(())
    }

    /// A forced trial is no run that a contestant could bring about, so it is never kept.
    fn force_branches(&mut self) -> Result<()> {
        let stage = self.stage;
        let tree = &stage.knowledge.package.tree;
        while self.conclusion.forced_branches < MAX_FORCED
            && let Some((forced, probes)) = self.branches.next_to_force()
        {
            self.conclusion.forced_branches += 1;
            let conditions = Conditions {
                forced: forced.clone(),
                ..Conditions::watched()
            };
            let variation = Variation {
                conditions,
                ..Variation::default()
            };
            for probe in probes {
                let Some(played) = stage.vary(probe, &variation)? else {
                    continue;
                };
                let (Some(run), Some(view)) =
                    (played.run(), View::of(&played, &stage.knowledge.hidden))
                else {
                    continue;
                };
                let slots = self.seen.add_output(&view, false);
                if !slots.is_empty() {
                    for (slot, exposure) in
                        self.influence.derived(&played, &view, &slots, &forced)?
                    {
                        self.seen.exposed.insert(slot);
                        self.conclusion
                            .would_leak
                            .extend(run.origin_of(exposure.place.span).cloned());
                    }
                }
                if !self
                    .branches
                    .learn(&run.trial.watched, Some(probe), &forced)
                {
                    break;
                }
            }
        }
        let would_leak = &mut self.conclusion.would_leak;
        *would_leak = would_leak.drain(..).unique().collect();
        let origin = |file: &str, line| Origin {
            file: tree.file_name(file),
            line,
        };
        self.conclusion.harmless = self
            .branches
            .settled()
            .map(|it| origin(&it.file, it.line))
            .collect();
        Ok(())
    }
}
