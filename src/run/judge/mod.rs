//! Plays the platform's judge: starts the evaluator, relays its calls, and keeps what it prints.
//!
//! A real solution gets fresh processes and real time from a [`Judge`]. [`Trials`] are cheap, and repeat.

mod conditions;
mod evaluator;
mod frame;
mod gateway;
mod host;
mod note;
mod player;
mod relay;
mod runners;
mod session;
mod sites;
mod stream;
mod texts;
mod traffic;
mod transcript;
mod trials;

pub use conditions::{Conditions, Plant, Reseeding};
pub use player::{Action, ModelReply, Player, Response};
pub use trials::Trials;

use evaluator::{Evaluator, Setup, Timing};
use host::Host;
use relay::Solver;
use session::Session;

use super::Control;
use super::sandbox::{Busy, Launcher};
use super::solution::Solution;
use crate::error::Result;
use crate::outcome::Outcome;
use crate::outcome::run::Predictions;
use crate::package::{Mode, Package};

pub struct Judge<'a> {
    pub package: &'a Package,
    pub launcher: &'a Launcher,
    pub control: &'a Control,
    arguments: texts::KnownArguments,
}

impl<'a> Judge<'a> {
    pub fn new(package: &'a Package, launcher: &'a Launcher, control: &'a Control) -> Self {
        Self {
            package,
            launcher,
            control,
            arguments: Default::default(),
        }
    }

    pub fn try_solution(&self, solution: &Solution) -> Result<Outcome> {
        let busy = Busy::start()?;
        let llm = self.launcher.llm.as_deref();
        let llm = llm.filter(|_| solution.probe.is_none());
        let setup = self.setup_for(solution, &[]);
        let mut evaluator = Evaluator::start(self, Timing::Real, &setup)?;
        let solver = self.solver_for(solution, &evaluator)?;
        let session = Session::new(self, &mut evaluator, solver, llm);
        Ok(self.credited(session.play(&busy)?, solution))
    }

    /// A prediction is a file for the evaluator to read.
    fn setup_for<'s>(&self, solution: &'s Solution, changes: &'s [(String, Vec<u8>)]) -> Setup<'s> {
        let setup = Setup::new(changes);
        match self.package.manifest.mode {
            Mode::Prediction => setup.with_prediction(&solution.files),
            _ => setup,
        }
    }

    fn solver_for<'p>(&self, solution: &Solution, evaluator: &Evaluator) -> Result<Solver<'p>> {
        Ok(match self.package.manifest.mode {
            Mode::Prediction => Solver::Absent,
            _ => Solver::Host(Box::new(Host::start(self, solution, evaluator.inbox())?)),
        })
    }

    /// Adds to an outcome whose it is.
    fn credited(&self, mut outcome: Outcome, solution: &Solution) -> Outcome {
        outcome.name = Some(solution.name.clone());
        if let Some(run) = &mut outcome.run {
            run.probe = solution.probe;
            run.solution.entry =
                (solution.entry_file.clone()).map(|file| (file, solution.entry().to_owned()));
            run.expectation.clone_from(&solution.expectation);
            if let (Mode::Prediction, [(name, bytes)]) =
                (self.package.manifest.mode, &solution.files[..])
            {
                run.predictions = Some(Predictions::new(name.into(), bytes.clone()).into());
            }
        }
        outcome
    }
}
