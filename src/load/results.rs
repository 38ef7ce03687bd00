//! Where outcomes come from, and reading those that are written down.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::HashMap;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::error::{Error, Failure, Result};
use crate::outcome::Outcome;
use crate::package::{SAVED_RESULTS, Tree, is_ignored};
use crate::run::Runner;
use crate::source::{FileName, Source, file};

#[derive(Clone, Default)]
pub enum ResultSource {
    /// A result that is saved in the package, if there is one.
    #[default]
    Saved,
    File(PathBuf),
    /// A file that may not have been written yet.
    Awaited(PathBuf),
    /// Files and folders of submissions.
    Many(Vec<PathBuf>),
    /// What was read from a pipe, which can be read only once.
    Piped(Arc<Source>),
    Run(Arc<Runner>),
    Exec(String),
}

#[derive(Default)]
pub(super) struct Written {
    pub outcomes: Vec<Outcome>,
    /// When each file was saved, where that is known.
    pub saved_at: HashMap<FileName, SystemTime>,
    /// The files, among many, that could not be read.
    pub unread: Vec<Error>,
}

impl ResultSource {
    /// The files and folders that were named.
    pub fn paths(&self) -> &[PathBuf] {
        match self {
            Self::File(path) | Self::Awaited(path) => std::slice::from_ref(path),
            Self::Many(paths) => paths,
            Self::Saved | Self::Piped(_) | Self::Run(_) | Self::Exec(_) => &[],
        }
    }

    pub fn runs_code(&self) -> bool {
        matches!(self, Self::Run(_) | Self::Exec(_))
    }

    pub(super) fn read(&self, tree: Option<&Tree>) -> Result<Written> {
        match self {
            Self::Saved => tree.map_or_else(|| Ok(Written::default()), Written::in_package),
            Self::File(path) => Written::in_file(path),
            Self::Awaited(path) => match Written::in_file(path) {
                Err(error) if error.is_io(ErrorKind::NotFound) => Ok(Written::default()),
                written => written,
            },
            Self::Many(paths) => Written::in_many(paths),
            Self::Piped(text) => Written::new(text, None),
            Self::Run(_) | Self::Exec(_) => Ok(Written::default()),
        }
    }
}

impl Written {
    fn new(text: &Arc<Source>, modified: Option<SystemTime>) -> Result<Self> {
        Ok(Self {
            outcomes: Outcome::read(text)?,
            saved_at: HashMap::from_iter(modified.map(|time| (text.file.clone(), time))),
            unread: Vec::new(),
        })
    }

    pub fn in_package(tree: &Tree) -> Result<Self> {
        let files = SAVED_RESULTS.iter().filter_map(|name| tree.find(name));
        let read = files.map(|file| Self::new(&tree.text(file)?, file.modified));
        match read.collect::<Vec<_>>() {
            // What is wrong with one must not hide the leaks in the other.
            both if both.len() > 1 => Ok(Self::together(both)),
            mut lone => lone.pop().unwrap_or_else(|| Ok(Self::default())),
        }
    }

    fn in_file(path: &Path) -> Result<Self> {
        let modified = path.metadata().and_then(|metadata| metadata.modified());
        Self::new(&file::read_text(path)?, modified.ok())
    }

    fn in_many(paths: &[PathBuf]) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            let before = files.len();
            files.extend(files_under(path));
            if files.len() == before {
                return Err(Failure::EmptyFolder.in_file(path));
            }
        }
        let read = files.into_par_iter().map(|file| Self::in_file(&file?));
        Ok(Self::together(read.collect()))
    }

    /// Among many results, each is known by its file.
    fn together(files: Vec<Result<Self>>) -> Self {
        let named = |outcome: Outcome| Outcome {
            name: Some(match &outcome.name {
                Some(solution) => format!("{}:{solution}", outcome.file),
                None => outcome.file.to_string(),
            }),
            ..outcome
        };
        let mut all = Self::default();
        for file in files {
            match file {
                Ok(file) => {
                    all.outcomes.extend(file.outcomes.into_iter().map(named));
                    all.saved_at.extend(file.saved_at);
                }
                Err(error) => all.unread.push(error),
            }
        }
        all
    }
}

/// The path itself, or every file below it.
fn files_under(path: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let wanted = walk.filter_entry(|entry| {
        entry.depth() == 0 || !is_ignored(&entry.file_name().to_string_lossy())
    });
    wanted.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(Ok(entry.into_path())),
        Err(error) => {
            let at = error.path().unwrap_or(path).to_owned();
            Some(Err(Failure::Io(io::Error::from(error)).in_file(&at)))
        }
    })
}
