//! Reads a problem package: its manifest, its cases and the text that contestants can read.

mod case;
mod discover;
mod field;
mod flaw;
mod formats;
mod layout;
mod lookup;
mod manifest;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

pub use case::{Case, Side, id_text};
pub use discover::{discover, holds_marker, is_zip};
pub use field::{Field, Role};
pub use flaw::{Flaw, FlawKind, Malformed, Unread};
use layout::{Globs, Use};
pub use lookup::{Fingerprint, Lookup, Matched, fingerprint};
pub use manifest::{Manifest, Mode};
pub use tree::{PackageFile, Tree, is_ignored};

use crate::error::{Failure, Result};
use crate::source::{FileName, Place, Source};

pub const MANIFEST: &str = "problem.json";
pub const EVALUATOR: &str = "evaluate.py";
pub const STATEMENT: &str = "statement.md";
pub const SUBMISSIONS: &str = "submissions/";
pub const SAVED_RESULTS: [&str; 2] = ["result.json", "result.txt"];

pub struct Package {
    pub tree: Arc<Tree>,
    pub manifest: Manifest,
    /// In the order of their files, which is the order that evaluators run them in.
    pub cases: Vec<Case>,
    /// The statement, and the manifest's description and samples.
    pub statement: Vec<Place>,
    /// The template and `ui.html`.
    pub handouts: Vec<Place>,
    /// The evaluator's Python, which tells its own wording from data.
    pub code: Vec<Place>,
    pub resources: Vec<Resource>,
    pub flaws: Vec<Flaw>,
}

/// What the user says about a package's files, beyond their names.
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

impl DataPaths {
    pub fn names_test_data(&self) -> bool {
        !self.visible.is_empty() || !self.hidden.is_empty()
    }
}

/// A file that is no text.
pub struct Resource {
    pub name: String,
    pub size: u64,
}

impl Package {
    pub fn read(tree: Arc<Tree>, hints: &Hints) -> Result<Self> {
        let globs = Globs::new(&hints.flags.visible, &hints.flags.hidden)?;
        let manifest = Manifest::read(&tree)?;
        let uses = layout::classify(
            &tree,
            &manifest,
            &globs,
            hints.results.first().map(PathBuf::as_path),
        )?;
        let data = uses.par_iter().map(|(entry, usage)| match *usage {
            Use::Data(side, format) => formats::read(&tree, entry, side, format).map(Some),
            _ => Ok(None),
        });
        let data = data.collect::<Result<Vec<_>>>()?;

        let (mut statement, mut handouts, mut code) =
            (manifest.public_text.clone(), Vec::new(), Vec::new());
        let (mut cases, mut resources, mut flaws) = (Vec::new(), Vec::new(), Vec::new());
        for ((entry, usage), data) in uses.into_iter().zip(data) {
            let unread = |why| Flaw::in_file(FlawKind::Unread(why), tree.file_name(&entry.name));
            match usage {
                Use::Statement | Use::Handout => match text_if_unicode(&tree, entry)? {
                    Some(text) if usage == Use::Statement => statement.push(text.whole()),
                    Some(text) => handouts.push(text.whole()),
                    None => flaws.push(unread(Unread::NotUnicode)),
                },
                Use::Code => code.extend(text_if_unicode(&tree, entry)?.map(|text| text.whole())),
                Use::Unread(why) => flaws.push(unread(why)),
                Use::Data(..) | Use::Private => {}
            }
            if layout::is_binary(&entry.name) {
                resources.push(Resource {
                    name: entry.name.clone(),
                    size: entry.size,
                });
            }
            if let Some(data) = data {
                cases.extend(data.cases);
                flaws.extend(data.flaws);
            }
        }
        Ok(Self {
            tree,
            manifest,
            cases,
            statement,
            handouts,
            code,
            resources,
            flaws,
        })
    }

    pub fn cases_on(&self, side: Side) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(move |case| case.side == side)
    }

    /// Public text other than the visible cases.
    pub fn prose(&self) -> impl Iterator<Item = &Place> {
        self.statement.iter().chain(&self.handouts)
    }

    /// The file to name when a finding is about the evaluator as a whole.
    pub fn evaluator_file(&self) -> FileName {
        self.tree.find(EVALUATOR).map_or_else(
            || self.tree.root().into(),
            |entry| self.tree.file_name(&entry.name),
        )
    }
}

fn text_if_unicode(tree: &Tree, entry: &PackageFile) -> Result<Option<Arc<Source>>> {
    match tree.text(entry) {
        Err(error) if matches!(error.failure, Failure::NotUnicode) => Ok(None),
        other => other.map(Some),
    }
}
