//! Makes one trial of a probe, as it is or with something varied.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::cases::Rank;
use super::knowledge::Knowledge;
use super::play::{Notes, Parameters, Prober, Question, Sheet};
use crate::error::Result;
use crate::outcome::probe::{Probe, Scope, Source};
use crate::outcome::run::{Cap, Run};
use crate::outcome::{Ending, Outcome};
use crate::package::{Mode, Move, Moved};
use crate::run::judge::{Conditions, Trials};
use crate::run::solution::Solution;

/// Probing stops once this many trials have waited out their limit, or have waited this long in all.
const MAX_STALLS: usize = 3;
const MAX_WAITING: Duration = Duration::from_secs(30);

pub struct Stage<'a> {
    pub trials: &'a Trials<'a>,
    pub knowledge: Knowledge<'a>,
    pub submission: Submission,
    /// The file that contestants are given to show the layout, with its name.
    pub sample_submission: Option<(String, Vec<u8>)>,
    made: AtomicUsize,
    stalls: Mutex<Vec<Duration>>,
}

/// What a contestant controls.
pub enum Submission {
    Code,
    Parameters(Parameters),
    Predictions(Sheet),
}

/// How a trial departs from the plain probe.
#[derive(Clone, Default)]
pub struct Variation<'a> {
    pub moves: &'a [Move],
    pub moved: Moved,
    /// Only the replies move, and the files stay as they are.
    pub keeps_files: bool,
    /// These cases are in the probe's scope if they would not be, and the other way round. In order.
    pub inverted: &'a [Rank],
    pub fails_samples: bool,
    /// How far off the numbers are in the reply for each hidden case.
    pub errors: &'a [f64],
    /// Makes the reply to the call of each number, in place of the probe's.
    pub markers: Option<&'a (dyn Fn(usize) -> String + Sync)>,
    pub conditions: Conditions,
}

/// A finished trial.
pub struct Played {
    pub probe: Probe,
    pub outcome: Outcome,
    pub notes: Notes,
}

impl Variation<'_> {
    pub fn followed_moves(&self) -> &[Move] {
        if self.moved == Moved::Contents {
            self.moves
        } else {
            &[]
        }
    }

    pub fn takes_in(&self, question: Question<'_>, scope: Scope) -> bool {
        question.is_in(scope)
            != question
                .subject
                .rank()
                .is_some_and(|it| self.inverted.binary_search(&it).is_ok())
    }
}

impl<'a> Stage<'a> {
    pub fn new(trials: &'a Trials<'a>, knowledge: Knowledge<'a>) -> Self {
        Self {
            trials,
            knowledge,
            submission: Submission::Code,
            sample_submission: None,
            made: AtomicUsize::new(0),
            stalls: Mutex::default(),
        }
    }

    pub fn mode(&self) -> Mode {
        self.knowledge.package.manifest.mode
    }

    pub fn trials_made(&self) -> usize {
        self.made.load(Ordering::Relaxed)
    }

    pub fn has_stalled(&self) -> bool {
        let stalls = self.stalls.lock();
        stalls.is_ok_and(|it| it.len() >= MAX_STALLS || it.iter().sum::<Duration>() >= MAX_WAITING)
    }

    /// The plain probe, with the evaluator's conditions watched.
    pub fn play(&self, probe: Probe) -> Result<Played> {
        let variation = Variation {
            conditions: Conditions::watched(),
            ..Variation::default()
        };
        self.run(probe, &variation, &[])
    }

    /// None if the files can't be rewritten so, the evaluator doesn't open them, or probing has stopped.
    pub fn vary(&self, probe: Probe, variation: &Variation<'_>) -> Result<Option<Played>> {
        let files = match variation.moves {
            _ if self.has_stalled() => None,
            _ if variation.keeps_files => Some(Vec::new()),
            moves => self.knowledge.package.rewrite(moves, variation.moved),
        };
        let Some(files) = files else {
            return Ok(None);
        };
        let played = self.run(probe, variation, &files)?;
        let is_opened =
            |(name, _): &(String, _)| played.run().is_some_and(|it| it.opened.contains(name));
        let has_effect =
            files.iter().any(is_opened) || variation.moves.is_empty() || variation.keeps_files;
        Ok(has_effect.then_some(played))
    }

    fn run(
        &self,
        probe: Probe,
        variation: &Variation<'_>,
        files: &[(String, Vec<u8>)],
    ) -> Result<Played> {
        let Self {
            knowledge, trials, ..
        } = self;
        let package = knowledge.package;
        let conditions = &variation.conditions;
        let submit = |solution| trials.submit_under(&solution, files, conditions);
        let (outcome, notes) = match (&self.submission, probe.strategy.source) {
            (Submission::Code, Source::Template) => {
                let file = package.tree.find(&package.manifest.template);
                let code = file.map(|file| package.tree.bytes(file)).transpose()?;
                self.followed(
                    submit(Solution::of_file(
                        probe,
                        "main.py",
                        code.unwrap_or_default(),
                    ))?,
                    &[],
                )
            }
            (Submission::Code, _) => {
                let mut prober = Prober::new(probe, variation, knowledge);
                (trials.play(&mut prober, files, conditions)?, prober.notes)
            }
            (Submission::Parameters(parameters), _) => {
                let solution =
                    Solution::of_parameters(package, probe, &parameters.varied(knowledge, probe))?;
                self.followed(submit(solution)?, variation.followed_moves())
            }
            (Submission::Predictions(_), Source::SampleSubmission) => {
                let (name, content) = self.sample_submission.clone().unwrap_or_default();
                (
                    submit(Solution::of_file(probe, &name, content))?,
                    Notes::default(),
                )
            }
            (Submission::Predictions(sheet), _) => {
                let (file, notes) = sheet.file(knowledge, probe, variation);
                (submit(file)?, notes)
            }
        };
        self.made.fetch_add(1, Ordering::Relaxed);
        if let Some(Ending::Stopped(Cap::Time(limit) | Cap::StartUp(limit))) =
            outcome.run.as_ref().map(|it| it.ending)
            && let Ok(mut stalls) = self.stalls.lock()
        {
            stalls.push(limit);
        }
        Ok(Played {
            probe,
            outcome,
            notes,
        })
    }

    /// Notes whose each call was, where real code answered them.
    fn followed(&self, outcome: Outcome, moves: &[Move]) -> (Outcome, Notes) {
        let mut tracker = self.knowledge.tracker(moves);
        let mut notes = Notes::default();
        let calls = outcome.run.iter().flat_map(|run| &run.exchanges);
        notes.subjects = calls.map(|call| tracker.follow(call).subject).collect();
        notes.reached = notes.subjects.iter().filter_map(|it| it.rank()).collect();
        (outcome, notes)
    }
}

impl Played {
    pub fn run(&self) -> Option<&Run> {
        self.outcome.run.as_ref()
    }

    pub fn into_outcome(self) -> Outcome {
        let Self {
            probe,
            mut outcome,
            mut notes,
        } = self;
        outcome.name = Some(probe.to_string());
        if let Some(run) = &mut outcome.run {
            notes.trial.watched.has_run_canary = run.trial.watched.has_run_canary;
            run.probe = Some(probe);
            run.trial = notes.trial;
        }
        outcome
    }
}
