//! Makes one trial of a probe, in the way that the kind of problem allows.

use super::knowledge::Knowledge;
use super::notes::Notes;
use super::parameters::Parameters;
use super::player::{Prober, Twist};
use super::prediction::Sheet;
use crate::error::Result;
use crate::outcome::Outcome;
use crate::outcome::probe::{Behaviour, Probe, Trial};
use crate::package::{Mode, Move};
use crate::run::judge::Trials;
use crate::run::solution::Solution;

pub struct Stage<'a> {
    pub trials: &'a Trials<'a>,
    pub knowledge: Knowledge<'a>,
    submission: Submission,
}

/// What a contestant controls.
enum Submission {
    Code,
    Parameters(Parameters),
    Predictions(Sheet),
}

/// The package's files as a trial finds them.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    pub files: &'a [(String, Vec<u8>)],
    /// How the contents of cases have moved in those files.
    pub moves: &'a [Move],
}

/// A finished trial.
pub struct Played {
    pub probe: Probe,
    pub outcome: Outcome,
    pub notes: Notes,
}

impl<'a> Stage<'a> {
    pub fn new(trials: &'a Trials<'a>, knowledge: Knowledge<'a>, best: Option<&Solution>) -> Self {
        let submission = match knowledge.package.manifest.mode {
            Mode::Prediction => Submission::Predictions(Sheet::new(&knowledge, best)),
            Mode::Ui => Submission::Parameters(Parameters::new(&knowledge, best)),
            _ => Submission::Code,
        };
        Self {
            trials,
            knowledge,
            submission,
        }
    }

    pub fn play(&self, probe: Probe, twist: Twist<'_>, setting: Setting<'_>) -> Result<Played> {
        let knowledge = &self.knowledge;
        let submit = |solution: Solution| self.trials.submit(&solution, setting.files);
        let (outcome, notes) = match &self.submission {
            Submission::Code if probe.behaviour == Behaviour::Template => {
                let package = knowledge.package;
                let file = package.tree.find(&package.manifest.template);
                let code = file.map(|file| package.tree.bytes(file)).transpose()?;
                let template = Solution::of_file(probe, "main.py", code.unwrap_or_default());
                (submit(template)?, Notes::default())
            }
            Submission::Code => {
                let mut prober = Prober::new(probe, twist, knowledge);
                (self.trials.play(&mut prober, setting.files)?, prober.notes)
            }
            Submission::Parameters(parameters) => {
                let parameters = parameters.varied(knowledge, probe.behaviour);
                let solution = Solution::of_parameters(knowledge.package, probe, &parameters)?;
                (submit(solution)?, Notes::default())
            }
            Submission::Predictions(sheet) => {
                let form = twist.form.unwrap_or(knowledge.form);
                let (file, notes) = sheet.file(knowledge, form, probe, setting.moves);
                (submit(file)?, notes)
            }
        };
        Ok(Played {
            probe,
            outcome,
            notes,
        })
    }

    pub fn play_plain(&self, probe: Probe) -> Result<Played> {
        self.play(probe, Twist::default(), Setting::default())
    }
}

impl Played {
    pub fn trial(&mut self) -> &mut Trial {
        &mut self.notes.trial
    }

    pub fn into_outcome(self) -> Outcome {
        let mut outcome = self.outcome;
        outcome.name = Some(self.probe.to_string());
        if let Some(run) = &mut outcome.run {
            run.probe = Some(self.probe);
            run.trial = self.notes.trial;
        }
        outcome
    }
}
