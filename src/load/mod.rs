//! Reads or runs, then audits. `check` and the browser both show the snapshots made here.

mod digest;
mod loader;
mod results;
mod snapshot;

use std::path::PathBuf;
use std::sync::Arc;

pub use digest::PackageDigest;
use loader::Loader;
pub use results::ResultSource;
pub use snapshot::Snapshot;

use crate::audit::public;
use crate::config::{Config, Exception};
use crate::error::Result;
use crate::package::DataPaths;
use crate::run::{Control, Options, Runner};
use crate::source::file;

/// What to load.
#[derive(Clone, Default)]
pub struct Request {
    pub package: Option<PathBuf>,
    /// What reports call the package.
    pub name: Option<String>,
    pub results: ResultSource,
    pub data: DataPaths,
    pub exceptions: ExceptionSource,
    /// How to run, whether or not a run was asked for at the start.
    pub run_options: Options,
    /// What the other problems of its bank make public.
    pub bank: Arc<public::Bank>,
    /// A package that can't be run is then checked even if it has no saved result, and not refused.
    pub is_in_bank: bool,
}

/// Whose exceptions apply.
#[derive(Clone, Default)]
pub enum ExceptionSource {
    /// Those in the package's `caselens.toml`.
    #[default]
    Own,
    /// A reviewer's, from the file that `--config` names.
    File(PathBuf),
    Nobody,
}

impl Request {
    pub fn load(&self, control: &Control) -> Result<Snapshot> {
        Loader::load(self, control, None)
    }

    /// While runs are going, `on_step` gets unfinished snapshots of those that have ended.
    pub fn load_in_steps(
        &self,
        control: &Control,
        on_step: &(dyn Fn(Snapshot) + Sync),
    ) -> Result<Snapshot> {
        Loader::load(self, control, Some(on_step))
    }

    /// The same request, but for a run of the solutions, and of the probes if wanted.
    pub fn running(&self, probe: bool) -> Self {
        self.with_options(probe, false)
    }

    /// The same request, but for a run that also tries mutants, on its first load.
    pub fn mutating(&self) -> Self {
        self.with_options(self.probes(), true)
    }

    fn with_options(&self, probe: bool, mutate: bool) -> Self {
        let options = Options {
            probe,
            mutate,
            ..self.run_options.clone()
        };
        Self {
            results: ResultSource::Run(Arc::new(Runner::new(options))),
            ..self.clone()
        }
    }

    pub fn probes(&self) -> bool {
        matches!(&self.results, ResultSource::Run(runner) if runner.options.probe)
    }

    /// The reviewer's exceptions, for whichever package they are.
    pub fn reviewers_exceptions(&self) -> Result<Vec<Exception>> {
        match &self.exceptions {
            ExceptionSource::File(path) => Config::open(file::read_text(path)?)?.exceptions(),
            ExceptionSource::Own | ExceptionSource::Nobody => Ok(Vec::new()),
        }
    }
}
