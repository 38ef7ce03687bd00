//! Works out from the arguments whether one package is meant, results with no package, or a bank.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::audit::public;
use crate::config;
use crate::error::{Failure, Result};
use crate::load::{ExceptionSource, Request, ResultSource};
use crate::package::{discover, holds_marker, is_ignored, is_zip};
use crate::source::file;

const STDIN: &str = "-";

pub enum Target {
    One(Request),
    Bank(Bank),
}

/// A folder of packages.
#[derive(Clone)]
pub struct Bank {
    pub root: PathBuf,
    /// How to load each of them.
    pub template: Request,
}

impl Target {
    /// `template` has everything but the paths: a package or bank, if the first is one, and then results.
    pub fn resolve(paths: &[PathBuf], mut template: Request) -> Result<Self> {
        let here = Path::new(".");
        let (folder, results) = match paths.split_first() {
            None => (Some(here), paths),
            Some((first, _)) if is_result(first) => (holds_marker(here).then_some(here), paths),
            Some((first, rest)) => (Some(first.as_path()), rest),
        };
        if let Some(first) = results.first() {
            if template.results.runs_code() {
                return Err(Failure::ResultAndRun.in_file(first));
            }
            template.results = source_of(results)?;
        }
        match folder {
            Some(folder) => Self::in_folder(folder, template),
            None => Ok(Self::One(template)),
        }
    }

    fn in_folder(folder: &Path, template: Request) -> Result<Self> {
        let has_own_result =
            !matches!(template.results, ResultSource::Saved | ResultSource::Run(_));
        let is_named_package =
            has_own_result || template.data.names_test_data() || folder.join(config::FILE).exists();
        let mut bank = Bank {
            root: folder.to_owned(),
            template,
        };
        match discover(folder)?.as_slice() {
            [only] => Ok(Self::One(bank.request(only))),
            // The browser waits for an empty folder's files.
            [] if is_named_package || is_empty(folder) => Ok(Self::One(bank.request(folder))),
            [] => Err(Failure::NoPackage.in_file(folder)),
            _ if has_own_result => Err(Failure::ResultForBank.in_file(folder)),
            _ => {
                bank.template.is_in_bank = true;
                Ok(Self::Bank(bank))
            }
        }
    }

    fn template(&self) -> &Request {
        match self {
            Self::One(request) => request,
            Self::Bank(bank) => &bank.template,
        }
    }

    pub fn results(&self) -> &ResultSource {
        &self.template().results
    }

    /// Every file and folder that a load reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        let request = self.template();
        let mut paths: Vec<_> = match self {
            Self::One(request) => request.package.iter().collect(),
            Self::Bank(bank) => vec![&bank.root],
        };
        paths.extend(request.results.paths());
        paths.extend(&request.data.public);
        paths.extend(
            request
                .run_options
                .solution
                .iter()
                .filter(|path| path.exists()),
        );
        if let ExceptionSource::File(path) = &request.exceptions {
            paths.push(path);
        }
        paths.into_iter().cloned().collect()
    }
}

impl Bank {
    /// One request for each package that is there now, each knowing what the others make public.
    pub fn requests(&self) -> Result<Vec<Request>> {
        let packages = discover(&self.root)?;
        let requests: Vec<_> = packages
            .iter()
            .map(|package| self.request(package))
            .collect();
        let published = requests.par_iter().filter_map(Request::published).collect();
        let bank = Arc::new(public::Bank::new(published));
        let in_bank = |request| Request {
            bank: bank.clone(),
            ..request
        };
        Ok(requests.into_iter().map(in_bank).collect())
    }

    pub fn results(&self) -> &ResultSource {
        &self.template.results
    }

    /// The same bank, but for a run of the solutions, and of the probes if wanted.
    pub fn running(&self, probe: bool) -> Self {
        Self {
            root: self.root.clone(),
            template: self.template.running(probe),
        }
    }

    /// A `caselens.toml` at the root, which is no package's own and applies only if `--config` names it.
    pub fn unused_config(&self) -> Option<PathBuf> {
        let path = self.root.join(config::FILE);
        let is_chosen = matches!(self.template.exceptions, ExceptionSource::File(_));
        (path.is_file() && !is_chosen).then_some(path)
    }

    fn request(&self, package: &Path) -> Request {
        let below = package.strip_prefix(&self.root).unwrap_or(package);
        let name = if below.as_os_str().is_empty() {
            let real = package.canonicalize().unwrap_or_default();
            PathBuf::from(real.file_name().unwrap_or(package.as_os_str()))
        } else {
            below.to_owned()
        };
        Request {
            package: Some(package.to_owned()),
            name: Some(name.iter().map(|part| part.to_string_lossy()).join("/")),
            ..self.template.clone()
        }
    }
}

fn is_result(path: &Path) -> bool {
    path == Path::new(STDIN) || (path.exists() && !path.is_dir() && !is_zip(path))
}

fn is_empty(folder: &Path) -> bool {
    let mut items = fs::read_dir(folder).into_iter().flatten().flatten();
    items.all(|item| is_ignored(&item.file_name().to_string_lossy()))
}

/// Standard input and the shell's `<(command)` are read at once, since a reload can't read them again.
fn source_of(results: &[PathBuf]) -> Result<ResultSource> {
    if let Some(package) = results
        .iter()
        .find(|path| holds_marker(path) || is_zip(path))
    {
        return Err(Failure::PackageAsResult.in_file(package));
    }
    Ok(match results {
        [only] if only == Path::new(STDIN) => ResultSource::Piped(file::read_stdin()?),
        [only] if only.is_dir() => ResultSource::Many(results.to_vec()),
        [only] if only.starts_with("/dev") && !only.is_file() => {
            ResultSource::Piped(file::read_text(only)?)
        }
        [only] => ResultSource::File(only.clone()),
        _ => ResultSource::Many(results.to_vec()),
    })
}
