//! What the user says about a package's files, beyond their names.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::{Side, Tree};
use crate::error::{Failure, Result};

#[derive(Clone, Default)]
pub struct Hints {
    /// From the command line. Public paths open from the working folder, and may lie anywhere.
    pub flags: DataPaths,
    /// From `caselens.toml`. These stay inside the package, and never make a hidden file visible.
    pub configured: DataPaths,
    /// Files and folders of results, which are left alone even if they are named like test data.
    pub results: Vec<PathBuf>,
}

#[derive(Clone, Default)]
pub struct DataPaths {
    pub visible: Vec<String>,
    pub hidden: Vec<String>,
    pub public: Vec<PathBuf>,
}

/// The hints, as tests for the names in one package.
pub(super) struct Selection {
    pub flags: Sides,
    pub configured: Sides,
    configured_public: Globs,
    public: Vec<PathBuf>,
    results: Vec<PathBuf>,
    /// Public paths that are not among the package's files.
    pub elsewhere: Vec<PathBuf>,
}

pub(super) struct Sides {
    hidden: Globs,
    visible: Globs,
}

struct Globs(Vec<GlobMatcher>);

impl DataPaths {
    pub fn names_test_data(&self) -> bool {
        !self.visible.is_empty() || !self.hidden.is_empty()
    }
}

impl Selection {
    pub fn new(tree: &Tree, hints: &Hints) -> Result<Self> {
        let configured = &hints.configured;
        let configured_public: Vec<_> = (configured.public.iter())
            .map(|path| path.to_string_lossy().into_owned())
            .collect();
        let mut patterns = [&configured.visible, &configured.hidden, &configured_public]
            .into_iter()
            .flatten();
        if let Some(path) = patterns.find(|path| leads_outside(path)) {
            return Err(Failure::OutsidePackage(path.clone()).in_file(tree.root()));
        }
        let mut public = Vec::new();
        let mut elsewhere = Vec::new();
        for path in &hints.flags.public {
            match inside(tree, path) {
                Some(name) => public.push(name),
                None => elsewhere.push(path.clone()),
            }
        }
        let results = (hints.results.iter())
            .filter_map(|path| inside(tree, path))
            .filter(|name| !name.as_os_str().is_empty());
        Ok(Self {
            flags: Sides::new(tree, &hints.flags)?,
            configured: Sides::new(tree, configured)?,
            configured_public: Globs::new(tree, &configured_public)?,
            public,
            results: results.collect(),
            elsewhere,
        })
    }

    pub fn is_public(&self, name: &str) -> bool {
        is_under(&self.public, name) || self.configured_public.matches(name)
    }

    pub fn names_public_files(&self) -> bool {
        !(self.public.is_empty()
            && self.elsewhere.is_empty()
            && self.configured_public.0.is_empty())
    }

    pub fn is_result(&self, name: &str) -> bool {
        is_under(&self.results, name)
    }
}

impl Sides {
    fn new(tree: &Tree, paths: &DataPaths) -> Result<Self> {
        Ok(Self {
            hidden: Globs::new(tree, &paths.hidden)?,
            visible: Globs::new(tree, &paths.visible)?,
        })
    }

    pub fn side_of(&self, name: &str) -> Option<Side> {
        if self.hidden.matches(name) {
            return Some(Side::Hidden);
        }
        self.visible.matches(name).then_some(Side::Visible)
    }
}

impl Globs {
    /// A glob that matches nothing is refused: a typing error must not pass for a clean check.
    fn new(tree: &Tree, patterns: &[String]) -> Result<Self> {
        let mut globs = Vec::new();
        for pattern in patterns {
            let glob = GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'))
                .case_insensitive(true)
                .build()
                .map_err(|_| Failure::BadGlob(pattern.clone()))?
                .compile_matcher();
            if !tree.files().iter().any(|file| matches(&glob, &file.name)) {
                return Err(Failure::GlobMatchesNothing(pattern.clone()).in_file(tree.root()));
            }
            globs.push(glob);
        }
        Ok(Self(globs))
    }

    fn matches(&self, name: &str) -> bool {
        self.0.iter().any(|glob| matches(glob, name))
    }
}

/// A glob may name the file, its path or a folder that it is in.
fn matches(glob: &GlobMatcher, name: &str) -> bool {
    let path = Path::new(name);
    path.ancestors().any(|path| glob.is_match(path))
        || path.file_name().is_some_and(|file| glob.is_match(file))
}

fn leads_outside(pattern: &str) -> bool {
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    !Path::new(&pattern.replace('\\', "/"))
        .components()
        .all(stays)
}

/// The path from the package's root, if it leads to any of the package's files.
fn inside(tree: &Tree, path: &Path) -> Option<PathBuf> {
    let root = tree.root().canonicalize().ok()?;
    let name = path
        .canonicalize()
        .ok()?
        .strip_prefix(root)
        .ok()?
        .to_owned();
    let mut files = tree.files().iter();
    let is_listed = files.any(|file| Path::new(&file.name).starts_with(&name));
    is_listed.then_some(name)
}

fn is_under(paths: &[PathBuf], name: &str) -> bool {
    paths.iter().any(|path| Path::new(name).starts_with(path))
}
