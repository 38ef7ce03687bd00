//! Produces outcomes by running the evaluator, with caselens as the judge.

mod exec;
mod judge;
mod mutate;
mod probe;
mod sandbox;
mod solution;
mod variables;

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashSet;
use rayon::prelude::*;

pub use exec::exec;
use judge::Judge;
use probe::Progress;
use sandbox::Launcher;
pub use sandbox::{TempFolder, clean_up, exit_on_stop_signal, sweep};
use solution::Solution;

use crate::error::{Failure, Result};
use crate::outcome::mutation::Mutation;
use crate::outcome::run::is_broken;
use crate::outcome::{Outcome, Probe};
use crate::package::{EVALUATOR, Package};

#[derive(Clone, Default)]
pub struct Options {
    pub solution: Option<PathBuf>,
    pub probe: bool,
    pub mutate: bool,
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
    /// Mutants take too long to try on every save, so a package gets them once.
    mutated: Mutex<HashSet<PathBuf>>,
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

impl Options {
    /// The probe that `--solution` names, if it names one.
    pub fn chosen_probe(&self) -> Option<Probe> {
        Probe::named(self.solution.as_deref()?.to_str()?)
    }
}

impl Runner {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            launcher: OnceLock::new(),
            mutated: Mutex::default(),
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

    /// One outcome for each solution, then those of the probes. `on_outcome` sees each as it ends.
    pub fn run(
        &self,
        package: &Package,
        control: &Control,
        on_outcome: &(dyn Fn(&Outcome) + Sync),
    ) -> Result<Vec<Outcome>> {
        let (solutions, chosen) = self.select(package)?;
        let judge = Judge::new(package, self.launcher()?, control);
        let progress = Progress::new(control, on_outcome);
        if chosen.is_some() {
            // The solutions only teach the probe what is right.
            let outcomes = run_solutions(&judge, &solutions, &Progress::new(control, &|_| ()))?;
            return probe::run(&judge, &solutions, &outcomes, chosen, &progress);
        }
        let mut outcomes = run_solutions(&judge, &solutions, &progress)?;
        if self.options.probe && !is_broken(&outcomes) {
            let probed = probe::run(&judge, &solutions, &outcomes, None, &progress)?;
            outcomes.extend(probed);
        }
        note_unread_files(package, &mut outcomes);
        Ok(outcomes)
    }

    pub fn is_to_mutate(&self, package: &Package) -> bool {
        self.options.mutate && !self.mutated().contains(package.tree.root())
    }

    /// Tries mistakes in the best of the solutions whose outcomes these are.
    pub fn mutate(
        &self,
        package: &Package,
        outcomes: &[Outcome],
        control: &Control,
    ) -> Result<Mutation> {
        let judge = Judge::new(package, self.launcher()?, control);
        let mutation = mutate::run(&judge, &self.select(package)?.0, outcomes)?;
        self.mutated().insert(package.tree.root().to_owned());
        Ok(mutation)
    }

    fn mutated(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.mutated.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The solutions to run, and the probe that `--solution` names, if it names one.
    fn select(&self, package: &Package) -> Result<(Vec<Solution>, Option<Probe>)> {
        let refusal = |failure: Failure| Err(failure.in_file(package.tree.root()));
        if package.tree.find(EVALUATOR).is_none() && package.manifest.command.contains(EVALUATOR) {
            return refusal(Failure::NoEvaluator);
        }
        let wanted = self.options.solution.as_deref();
        if let Some(chosen) = self.options.chosen_probe() {
            if !probe::can_be_played(chosen.strategy, package.manifest.mode) {
                return refusal(Failure::UnknownSolution(chosen.to_string()));
            }
            return Ok((Solution::all(package, None)?, Some(chosen)));
        }
        let solutions = Solution::all(package, wanted)?;
        if solutions.is_empty() && !self.options.probe {
            return refusal(Failure::NoSolution);
        }
        Ok((solutions, None))
    }
}

/// The one that the user is waiting for has the machine to itself.
fn run_solutions(
    judge: &Judge<'_>,
    solutions: &[Solution],
    progress: &Progress<'_>,
) -> Result<Vec<Outcome>> {
    progress.planned(solutions.len());
    let run = |solution: &Solution| {
        let outcome = judge.try_solution(solution)?;
        progress.finished_one();
        progress.kept(&outcome);
        Ok(outcome)
    };
    let wanted = judge.control.first.as_ref();
    let Some(first) = solutions.iter().position(|it| Some(&it.name) == wanted) else {
        return solutions.par_iter().with_max_len(1).map(run).collect();
    };
    let awaited = run(&solutions[first])?;
    let others: Vec<_> = solutions
        .iter()
        .filter(|it| Some(&it.name) != wanted)
        .collect();
    let others = others.into_par_iter().with_max_len(1).map(run);
    let mut outcomes: Vec<_> = others.collect::<Result<_>>()?;
    outcomes.insert(first, awaited);
    Ok(outcomes)
}

/// The run that made most calls shows best where their arguments come from.
fn note_unread_files(package: &Package, outcomes: &mut [Outcome]) {
    let runs = outcomes.iter_mut().filter_map(|it| it.run.as_mut());
    if let Some(run) = runs.min_by_key(|run| Reverse(run.exchanges.len())) {
        run.trial.unread = probe::files_behind(package, run);
    }
}
