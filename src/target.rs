//! Works out from the arguments whether one package is meant, a lone result, or a bank.

use std::path::{Path, PathBuf};

use crate::error::{Failure, Result};
use crate::load::{Request, ResultSource};
use crate::package::{discover, holds_marker, is_zip};
use crate::source::file;

pub enum Target {
    One(Request),
    Bank(Bank),
}

/// A folder of packages.
#[derive(Clone)]
pub struct Bank {
    pub root: PathBuf,
    /// How to load each of them.
    template: Request,
}

impl Target {
    /// `template` has everything but the paths.
    pub fn resolve(
        first: Option<&Path>,
        second: Option<&Path>,
        mut template: Request,
    ) -> Result<Self> {
        let here = Path::new(".");
        let is_result = |path: &Path| {
            path == Path::new("-") || (path.exists() && !path.is_dir() && !is_zip(path))
        };
        let (folder, result) = match (first, second) {
            (Some(result), None) if is_result(result) => {
                (holds_marker(here).then_some(here), Some(result))
            }
            (folder, result) => (Some(folder.unwrap_or(here)), result),
        };
        if let Some(result) = result {
            if template.results.runs_code() {
                return Err(Failure::ResultAndRun.in_file(result));
            }
            template.results =
                read_once(result)?.unwrap_or_else(|| ResultSource::File(result.to_owned()));
        }
        let Some(folder) = folder else {
            return Ok(Self::One(template));
        };
        if folder.is_file() && !is_zip(folder) {
            return Err(Failure::NoPackage.in_file(folder));
        }
        let bank = Bank {
            root: folder.to_owned(),
            template,
        };
        let has_own_result =
            result.is_some() || matches!(bank.template.results, ResultSource::Exec(_));
        match discover(folder)?.as_slice() {
            [only] => Ok(Self::One(bank.request(only))),
            [] if has_own_result || bank.template.data.names_test_data() => {
                Ok(Self::One(bank.request(folder)))
            }
            [] => Err(Failure::NoPackage.in_file(folder)),
            _ if has_own_result => Err(Failure::ResultForBank.in_file(folder)),
            _ => Ok(Self::Bank(Bank {
                template: Request {
                    is_in_bank: true,
                    ..bank.template
                },
                ..bank
            })),
        }
    }

    pub fn results(&self) -> &ResultSource {
        match self {
            Self::One(request)
            | Self::Bank(Bank {
                template: request, ..
            }) => &request.results,
        }
    }

    /// Every file and folder that a load reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        let root = match self {
            Self::One(request) => request.package.as_deref(),
            Self::Bank(bank) => Some(bank.root.as_path()),
        };
        let solution = match self.results() {
            ResultSource::Run(runner) => runner
                .options
                .solution
                .as_deref()
                .filter(|path| path.exists()),
            _ => None,
        };
        [root, self.results().file(), solution]
            .into_iter()
            .flatten()
            .map(Path::to_owned)
            .collect()
    }
}

impl Bank {
    /// One request for each package that is there now.
    pub fn requests(&self) -> Result<Vec<Request>> {
        Ok(discover(&self.root)?
            .iter()
            .map(|package| self.request(package))
            .collect())
    }

    pub fn results(&self) -> &ResultSource {
        &self.template.results
    }

    fn request(&self, package: &Path) -> Request {
        let below = package
            .strip_prefix(&self.root)
            .ok()
            .filter(|below| !below.as_os_str().is_empty());
        let own_name = || package.canonicalize().ok()?.file_name().map(PathBuf::from);
        let name = below
            .map(Path::to_owned)
            .or_else(own_name)
            .unwrap_or_else(|| package.to_owned());
        let name = name
            .iter()
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/");
        Request {
            package: Some(package.to_owned()),
            name: Some(name),
            ..self.template.clone()
        }
    }
}

/// Standard input and the shell's `<(command)` can't be read again on a reload.
fn read_once(result: &Path) -> Result<Option<ResultSource>> {
    let text = match result.to_str() {
        Some("-") => file::read_stdin()?,
        _ if result.starts_with("/dev") && !result.is_file() => file::read_text(result)?,
        _ => return Ok(None),
    };
    Ok(Some(ResultSource::Piped(text)))
}
