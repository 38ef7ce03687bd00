//! Reads a problem package: its manifest, its cases and the text that contestants can read.
//!
//! `layout` says what each file is, `formats` makes tables of those that hold rows, `schema` gives
//! their columns roles, and `test_data` makes cases of them.

mod case;
mod discover;
mod field;
mod files;
mod flaw;
mod formats;
mod hint;
mod kinds;
mod layout;
mod lookup;
mod manifest;
mod named_files;
mod names;
mod predictions;
mod public;
mod reading;
mod record;
mod rewrite;
mod schema;
mod selection;
mod side;
mod sift;
mod table;
mod test_data;
mod tree;
mod twins;
mod upload;
mod usage;

use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;

pub use case::{Case, id_text};
pub use discover::{discover, holds_marker, is_zip};
pub use field::{Field, Role};
use files::Files;
pub use flaw::{Flaw, FlawKind, Malformed, Unread};
pub use formats::binary::is_panic_expected;
pub use hint::is_phrase;
pub use lookup::{Lookup, Matched};
pub use manifest::{Manifest, ManifestFault, ManifestFile, Mode};
use names::Name;
pub use predictions::read_predictions;
pub use public::PublicFile;
use reading::Reading;
pub use record::{Fields, Record, Value};
pub use rewrite::{Move, Moved};
use selection::Selection;
pub use selection::{DataPaths, Hints};
pub use side::Side;
pub use table::{Cell, Column, Row, RowIdx, Table};
pub use tree::{PackageFile, Tree, is_ignored};
pub use upload::{ARTIFACT_ENTRY, OutsideImport, Submission, Upload};
pub use usage::Usage;

use crate::error::Result;
use crate::source::{FileName, Place};

pub const MANIFEST: &str = "problem.json";
pub const EVALUATOR: &str = "evaluate.py";
pub const STATEMENT: &str = "statement.md";
pub const UI_PAGE: &str = "ui.html";
pub const SUBMISSIONS: &str = "submissions/";
pub const SAVED_RESULTS: [&str; 2] = ["result.json", "result.txt"];

pub struct Package {
    pub tree: Arc<Tree>,
    pub manifest: Manifest,
    /// What the platform's verdict on it depends on.
    pub upload: Upload,
    /// In the order of their files, which is the order that evaluators run them in.
    pub cases: Vec<Case>,
    /// The statement, and the manifest's description and samples.
    pub statement: Vec<Place>,
    /// The template and `ui.html`.
    pub handouts: Vec<Place>,
    /// The evaluator's Python, which tells its own wording from data.
    pub code: Vec<Place>,
    pub usage: Usage,
    /// What the statement links to or names, and what the user says that contestants get.
    pub public: Vec<PublicFile>,
    /// Private text that is no test data: prompts, vocabularies and what tools serve.
    pub served: Vec<Place>,
    pub resources: Vec<Resource>,
    pub flaws: Vec<Flaw>,
}

/// A file that is no text, and was not searched.
pub struct Resource {
    pub name: String,
    pub size: u64,
}

impl Package {
    pub fn read(tree: Arc<Tree>, hints: &Hints) -> Result<Self> {
        let selection = Selection::new(&tree, hints)?;
        let manifest = Manifest::read(&tree)?;
        let mut reading = Reading::new(&Files::new(&tree), &manifest, &selection)?;

        let usage = Usage::new(&reading.code, reading.template.as_ref());
        let test_data = reading.tables.iter().map(|data| &data.part.table);
        reading.published.name_columns(&test_data.collect_vec());
        let published = reading.published.column_names();
        test_data::settle(&mut reading.tables, manifest.mode, &usage, &published);
        let key_columns = test_data::key_columns(&reading.tables);
        let public = reading.published.settle(&key_columns);
        let cases = test_data::into_cases(reading.tables, &public)?;
        reading.flaws.extend(test_data::missing_ids(&cases));
        reading.flaws.extend(public::unjoined(&cases, &public));

        Ok(Self {
            upload: Upload::read(&tree, &manifest)?,
            resources: resources(&tree, &cases, &public),
            tree,
            manifest,
            cases,
            statement: reading.statement,
            handouts: reading.template.into_iter().chain(reading.page).collect(),
            code: reading.code,
            usage,
            public,
            served: reading.served,
            flaws: reading.flaws,
        })
    }

    pub fn cases_on(&self, side: Side) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(move |case| case.side == side)
    }

    /// Public text other than the visible cases and the rows of public tables.
    pub fn prose(&self) -> impl Iterator<Item = &Place> {
        let of_files = self.public.iter().flat_map(|file| &file.prose);
        self.statement.iter().chain(&self.handouts).chain(of_files)
    }

    /// The file to name when a finding is about the evaluator as a whole.
    pub fn evaluator_file(&self) -> FileName {
        self.tree.find(EVALUATOR).map_or_else(
            || self.tree.root().into(),
            |entry| self.tree.file_name(&entry.name),
        )
    }
}

fn resources(tree: &Tree, cases: &[Case], public: &[PublicFile]) -> Vec<Resource> {
    let mut binary = (tree.files().iter())
        .filter(|file| Name::new(&file.name).is_binary())
        .collect_vec();
    if !binary.is_empty() {
        let of_cases = cases
            .iter()
            .flat_map(|case| case.twins.iter().chain([case]));
        let of_cases = of_cases.map(|case| &case.table.file).dedup();
        let of_public = public.iter().filter(|file| !file.text.span.is_empty());
        let read: HashSet<_> = of_cases.chain(of_public.map(|file| &file.name)).collect();
        binary.retain(|file| !read.contains(&file.name));
    }
    let resource = |file: &PackageFile| Resource {
        name: file.name.clone(),
        size: file.size,
    };
    binary.into_iter().map(resource).collect()
}
