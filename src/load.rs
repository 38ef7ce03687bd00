//! Reads or runs, then audits. `check` and the browser both show the snapshot made here.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::audit::{self, Audit, Finding, Pairing};
use crate::config::{self, Exception};
use crate::error::Result;
use crate::outcome::{Origin, Outcome};
use crate::package::{DataPaths, EVALUATOR, Hints, Package, SAVED_RESULTS, Tree};
use crate::run::{self, Control, Runner};
use crate::source::{FileName, Location, Position, Source, file};

/// What to load.
#[derive(Clone, Default)]
pub struct Request {
    pub package: Option<PathBuf>,
    /// What reports call the package.
    pub name: Option<String>,
    pub results: ResultSource,
    pub data: DataPaths,
    pub use_config: bool,
    /// A problem that has no evaluator to run is then checked as it is saved, and not refused.
    pub is_in_bank: bool,
}

/// Where outcomes come from.
#[derive(Clone, Default)]
pub enum ResultSource {
    /// A result that is saved in the package, if there is one.
    #[default]
    Saved,
    File(PathBuf),
    /// A file that may not have been written yet.
    Awaited(PathBuf),
    /// What was read from a pipe, which can be read only once.
    Piped(Arc<Source>),
    Run(Arc<Runner>),
    Exec(String),
}

pub struct Snapshot {
    pub name: Option<String>,
    pub package: Option<Package>,
    pub outcomes: Vec<Outcome>,
    pub pairings: Vec<Pairing>,
    pub findings: Vec<Finding>,
    pub idle_exceptions: Vec<Exception>,
    /// The evaluator is newer than the result.
    pub is_stale: bool,
    /// A run was asked for, but the problem is of a kind that has no evaluator.
    pub was_not_run: bool,
}

impl ResultSource {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Awaited(path) => Some(path),
            _ => None,
        }
    }

    pub fn runs_code(&self) -> bool {
        matches!(self, Self::Run(_) | Self::Exec(_))
    }

    /// The outcomes that are written down already, and when that was.
    fn read(&self, tree: Option<&Tree>) -> Result<(Vec<Outcome>, Option<SystemTime>)> {
        let saved = tree
            .and_then(|tree| Some((tree, SAVED_RESULTS.iter().find_map(|name| tree.find(name))?)));
        let (text, written_at) = match (self, saved) {
            (Self::Saved, Some((tree, entry))) => (tree.text(entry)?, entry.modified),
            (Self::File(path), _) => (file::read_text(path)?, modified(path)),
            (Self::Awaited(path), _) => match file::read_text(path) {
                Err(error) if error.is_io(ErrorKind::NotFound) => return Ok((Vec::new(), None)),
                text => (text?, modified(path)),
            },
            (Self::Piped(text), _) => (text.clone(), None),
            (Self::Saved | Self::Run(_) | Self::Exec(_), _) => return Ok((Vec::new(), None)),
        };
        Ok((Outcome::read(&text)?, written_at))
    }
}

impl Request {
    pub fn load(&self, control: &Control) -> Result<Snapshot> {
        let tree = self
            .package
            .as_deref()
            .map(Tree::open)
            .transpose()?
            .map(Arc::new);
        let hints = Hints {
            flags: self.data.clone(),
            configured: DataPaths::default(),
            results: self
                .results
                .file()
                .map(Path::to_owned)
                .into_iter()
                .collect(),
        };
        let read_package = |tree| Package::read(tree, &hints);
        let (package, written) = rayon::join(
            || tree.clone().map(read_package).transpose(),
            || self.results.read(tree.as_deref()),
        );
        let package = package?;
        let exceptions = tree
            .as_deref()
            .filter(|_| self.use_config)
            .map(config::read)
            .transpose()?;
        let was_not_run = self.is_in_bank
            && self.results.runs_code()
            && package
                .as_ref()
                .is_some_and(|package| !package.manifest.mode.has_evaluator());
        let (outcomes, written_at) = match (&self.results, &package) {
            _ if was_not_run => ResultSource::Saved.read(tree.as_deref())?,
            (ResultSource::Run(runner), Some(package)) => {
                (runner.run(package, control, &|_| ())?, None)
            }
            (ResultSource::Exec(command), _) => (run::exec(command, control)?, None),
            _ => written?,
        };
        let Audit {
            mut findings,
            pairings,
        } = audit::audit(package.as_ref(), &outcomes);
        let evaluator_at = tree.and_then(|tree| tree.find(EVALUATOR)?.modified);
        Ok(Snapshot {
            name: self.name.clone(),
            idle_exceptions: config::apply(exceptions.unwrap_or_default(), &mut findings),
            is_stale: evaluator_at
                .zip(written_at)
                .is_some_and(|(evaluator, result)| evaluator > result),
            was_not_run,
            package,
            outcomes,
            pairings,
            findings,
        })
    }
}

impl Snapshot {
    /// The findings to report: each once, however many outcomes show it.
    pub fn distinct_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.repeat)
    }

    /// The findings of the package and of one outcome, with their indices.
    pub fn findings_of(
        &self,
        outcome: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, &Finding)> {
        self.findings
            .iter()
            .enumerate()
            .filter(move |(_, finding)| finding.outcome.is_none_or(|own| own.get() == outcome))
    }

    /// Where to open a finding. The output of a run is in no file, so the code that wrote it stands in.
    pub fn location_of(&self, finding: &Finding) -> Location {
        let is_of_run = finding
            .outcome
            .is_some_and(|outcome| self.outcomes[outcome].run.is_some());
        let is_in_output = finding
            .place()
            .is_none_or(|place| place.source.file == FileName::Output);
        match (
            &finding.origin,
            self.package.as_ref().filter(|_| is_of_run && is_in_output),
        ) {
            (Some(Origin { file, line }), _) => Location {
                file: file.clone(),
                start: Some(Position {
                    line: *line,
                    column: 1,
                }),
                end: None,
            },
            (None, Some(package)) => Location::of_file(package.evaluator_file()),
            (None, None) => finding.location(),
        }
    }

    /// The solution or probe that showed a finding.
    pub fn solution_of(&self, finding: &Finding) -> Option<&str> {
        self.outcomes[finding.outcome?].name.as_deref()
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
