//! Produces outcomes by running the evaluator, with caselens as the judge.

mod exec;
mod judge;
mod player;
mod probe;
mod process;
mod python;
mod sandbox;
mod solution;
mod stream;
mod transcript;
mod variables;
mod workspace;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub use exec::exec;
use judge::{Judge, Trials};
use probe::{Knowledge, Prober};
use sandbox::Launcher;
use solution::Solution;

use crate::error::{Failure, Result};
use crate::outcome::Outcome;
use crate::package::{EVALUATOR, Mode, Package};

/// The signals on which runs are to be cancelled, so that nothing of them is left behind.
pub const STOP_SIGNALS: &[i32] = &[
    signal_hook::consts::SIGINT,
    signal_hook::consts::SIGTERM,
    #[cfg(unix)]
    signal_hook::consts::SIGHUP,
];

#[derive(Clone, Default)]
pub struct Options {
    pub solution: Option<PathBuf>,
    pub probe: bool,
    pub python: Option<PathBuf>,
    pub sdk: Option<PathBuf>,
    /// A command line that answers the LLM gateway.
    pub llm: Option<String>,
    pub unconfined: bool,
}

/// Runs packages. It looks for Python and the sandbox once.
pub struct Runner {
    pub options: Options,
    launcher: OnceLock<Launcher>,
}

/// Lets another thread follow work, and stop it.
#[derive(Default)]
pub struct Control {
    pub cancelled: Arc<AtomicBool>,
    /// The solution or probe to run before the others, since the user is looking at it.
    pub first: Option<String>,
    /// Told how many runs are done, and of how many.
    pub on_progress: Option<Box<dyn Fn(usize, usize) + Send + Sync>>,
}

impl Control {
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Failure::Cancelled.into())
        } else {
            Ok(())
        }
    }
}

impl Runner {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            launcher: OnceLock::new(),
        }
    }

    /// Finds out whether anything can be run here.
    pub fn prepare(&self) -> Result<()> {
        self.launcher().map(|_| ())
    }

    fn launcher(&self) -> Result<&Launcher> {
        if let Some(launcher) = self.launcher.get() {
            return Ok(launcher);
        }
        let launcher = Launcher::new(&self.options)?;
        Ok(self.launcher.get_or_init(|| launcher))
    }

    /// One outcome for each solution, then one for each probe. `on_outcome` sees each as it ends.
    pub fn run(
        &self,
        package: &Package,
        control: &Control,
        on_outcome: &(dyn Fn(&Outcome) + Sync),
    ) -> Result<Vec<Outcome>> {
        let mode = package.manifest.mode;
        let refusal = |failure: Failure| Err(failure.in_file(package.tree.root()));
        if !mode.has_evaluator() {
            return refusal(Failure::JudgedWithoutEvaluator);
        }
        if package.tree.find(EVALUATOR).is_none() && package.manifest.command.contains(EVALUATOR) {
            return refusal(Failure::NoEvaluator);
        }
        let solutions = Solution::all(package, self.options.solution.as_deref())?;
        let probes = if self.options.probe {
            probe::all(mode)
        } else {
            Vec::new()
        };
        if solutions.is_empty() && probes.is_empty() {
            return refusal(Failure::NoSolution);
        }
        let judge = Judge {
            package,
            launcher: self.launcher()?,
            control,
        };
        let (done, total) = (AtomicUsize::new(0), solutions.len() + probes.len());
        let report = |outcome: &Result<Outcome>| {
            outcome.iter().for_each(on_outcome);
            if let Some(tell) = &control.on_progress {
                tell(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            }
        };
        let of_solutions = solutions
            .par_iter()
            .with_max_len(1)
            .map(|solution| judge.try_solution(solution));
        let mut outcomes = of_solutions.inspect(report).collect::<Result<Vec<_>>>()?;

        // An evaluator that fails before its first call would fail in the same way for every probe.
        let never_calls = |outcome: &Outcome| {
            outcome.result.is_none() && outcome.run.iter().all(|run| run.exchanges.is_empty())
        };
        if probes.is_empty()
            || (mode != Mode::Prediction && outcomes.first().is_some_and(never_calls))
        {
            return Ok(outcomes);
        }
        let trials = Trials::new(&judge);
        let knowledge = Knowledge::new(package, &outcomes);
        let of_probes = probes.par_iter().with_max_len(1).map(|probe| match mode {
            Mode::Prediction => {
                judge.try_solution(&probe::prediction::file(package, &solutions, *probe))
            }
            _ => {
                let mut outcome = trials.play(&mut Prober::new(*probe, &knowledge), &[])?;
                outcome.name = Some(probe.to_string());
                outcome
                    .run
                    .iter_mut()
                    .for_each(|run| run.probe = Some(*probe));
                Ok(outcome)
            }
        });
        let probed = of_probes.inspect(report).collect::<Result<Vec<_>>>()?;
        outcomes.extend(probed);
        Ok(outcomes)
    }
}
