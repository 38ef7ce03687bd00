//! The files that contestants are given, beyond the statement, the template and the visible cases.

mod audience;
mod downloads;
mod headings;
mod join;
mod mentions;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

pub(super) use audience::Audience;
pub(super) use downloads::missing_downloads;
pub(super) use join::{Join, unjoined};

use super::files::{Files, unpack};
use super::formats::{Contents, Format, Storage};
use super::names::{self, Name};
use super::schema::{self, Clues};
use super::{Flaw, FlawKind, PackageFile, Role, Table, Tree, Unread};
use crate::error::{Failure, InFile, Result};
use crate::source::{FileName, Place, Source, Span, file};

#[derive(Clone)]
pub struct PublicFile {
    /// Its path in the package, or as it was given.
    pub name: String,
    /// The whole file. Of a binary file, what it is written out as: nothing, for a picture.
    pub text: Place,
    pub tables: Vec<Arc<Table>>,
    /// The text that is in no row: all of a document, or a table's title and malformed rows.
    pub prose: Vec<Place>,
    /// One for each table.
    storage: Vec<Storage>,
}

/// Public files as they were read, before the roles of their columns are settled.
#[derive(Default)]
pub(super) struct Published {
    files: Vec<(String, Contents)>,
    pub flaws: Vec<Flaw>,
}

impl Published {
    pub fn in_package(files: &Files<'_>, file: &PackageFile) -> Result<Self> {
        let location = files.tree.file_name(&file.name);
        match &location {
            FileName::Disk(path) if is_archive(&file.name) => Self::in_archive(path),
            _ => Self::of_file(&file.name, location, |format| match format {
                Some(format) => files.contents(file, format),
                None => Ok(Contents::new(&files.text(file)?)),
            }),
        }
    }

    /// A file, a folder or a zip.
    pub fn at(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        if fs::metadata(path).in_file(path)?.is_dir() {
            return Self::in_tree(&Tree::open(path)?);
        }
        if is_archive(&name) {
            return Self::in_archive(path);
        }
        Self::of_file(&name, path.into(), |format| {
            let bytes = unpack(&path.into(), file::read_bytes(path)?)?;
            match format {
                Some(format) => format.read(path.into(), bytes),
                None => Ok(Contents::new(&file::decode(path.into(), bytes)?)),
            }
        })
    }

    fn in_archive(path: &Path) -> Result<Self> {
        let tree = file::read_bytes(path).and_then(|bytes| Tree::unzip(path, bytes));
        Self::or_named(tree.and_then(|tree| Self::in_tree(&tree)), path.into())
    }

    fn in_tree(tree: &Tree) -> Result<Self> {
        let files = Files::new(tree);
        let read = |file: &PackageFile| {
            if file.is_outside() {
                return Ok(Self::unread(
                    Unread::LeadsOutside,
                    tree.file_name(&file.name),
                ));
            }
            Self::in_package(&files, file)
        };
        let each: Vec<_> = tree.files().par_iter().map(read).collect();
        each.into_iter().fold_ok(Self::default(), Self::and)
    }

    fn of_file(
        name: &str,
        file: FileName,
        read: impl FnOnce(Option<Format>) -> Result<Contents>,
    ) -> Result<Self> {
        let kind = Name::new(name);
        let format = Format::of_table(kind.extension());
        let contents = match format {
            // Only the path of a picture is searched.
            None if kind.is_media() => Ok(Contents::new(&Source::new(file.clone(), ""))),
            None if kind.is_binary() => return Ok(Self::unread(Unread::PublicFormat, file)),
            format => read(format),
        };
        let read = contents.map(|contents| {
            // A malformed row of text is still searched, as prose.
            let flaw = (contents.flaws.iter()).find(|flaw| flaw.place.is_none());
            let why = flaw.map(|flaw| match flaw.kind {
                FlawKind::Unread(why) => why,
                FlawKind::Malformed(_) | FlawKind::MissingIds => Unread::PublicFormat,
            });
            Self {
                files: vec![(name.to_owned(), contents)],
                flaws: Vec::from_iter(why.map(|why| Flaw::unread(why, file.clone()))),
            }
        });
        Self::or_named(read, file)
    }

    /// A public file that can't be read is named, and doesn't stop the check.
    fn or_named(read: Result<Self>, file: FileName) -> Result<Self> {
        read.or_else(|error| match error.failure {
            Failure::NotUnicode => Ok(Self::unread(Unread::NotUnicode, file)),
            Failure::BrokenGzip
            | Failure::BrokenZip
            | Failure::EncryptedZip
            | Failure::NotAFile => Ok(Self::unread(Unread::PublicFormat, file)),
            _ => Err(error),
        })
    }

    fn unread(why: Unread, file: FileName) -> Self {
        Self {
            files: Vec::new(),
            flaws: vec![Flaw::unread(why, file)],
        }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.flaws.extend(other.flaws);
        self
    }

    fn tables(&mut self) -> Vec<&mut Table> {
        let parts = self
            .files
            .iter_mut()
            .flat_map(|(_, contents)| &mut contents.parts);
        let rows = parts.filter(|part| !part.is_whole_file);
        rows.map(|part| &mut part.table).collect()
    }

    /// Names the columns that have no names, and finds the ids that have an unusual one.
    pub fn name_columns(&mut self, test_data: &[&Table]) {
        headings::share(self.tables(), test_data);
        headings::mark_ids(self.tables(), test_data);
    }

    /// Each set of column names that a table has.
    pub fn column_names(&self) -> Vec<HashSet<String>> {
        (self.files.iter().flat_map(|(_, contents)| &contents.parts))
            .map(|part| schema::shape(&part.table))
            .unique()
            .map(|names| names.into_iter().collect())
            .collect()
    }

    /// `test_data` has the roles that names have there.
    pub fn settle(mut self, test_data: &HashMap<String, Role>) -> Vec<PublicFile> {
        let clues = Clues {
            may_lack_answer: true,
            published: &self.column_names(),
            test_data: Some(test_data),
            ..Clues::default()
        };
        let mut seen = HashSet::default();
        (self.files).retain(|(_, contents)| seen.insert(contents.text.file.clone()));
        let mut tables = self.tables();
        (tables.par_iter_mut()).for_each(|table| schema::settle(&mut [table], clues));
        join::add_labels(tables);
        let files = self.files.into_iter();
        files
            .map(|(name, contents)| PublicFile::new(name, contents))
            .collect()
    }
}

impl PublicFile {
    fn new(name: String, contents: Contents) -> Self {
        let (tables, storage): (Vec<_>, _) = (contents.parts.into_iter())
            .filter(|part| !part.is_whole_file)
            .map(|part| (Arc::new(part.table), part.storage))
            .unzip();
        Self {
            name,
            prose: between_rows(&contents.text, &tables),
            text: contents.text.whole(),
            tables,
            storage,
        }
    }

    /// The folder of the part of the data that it is in: `data/test` for `data/test/cat/1.png`.
    pub fn part(&self) -> &str {
        let mut ends = self
            .name
            .rmatch_indices('/')
            .map(|(slash, _)| &self.name[..slash]);
        let is_split = |folder: &&str| folder.rsplit('/').next().is_some_and(names::is_split);
        ends.clone()
            .find(is_split)
            .or(ends.next_back())
            .unwrap_or_default()
    }
}

fn between_rows(text: &Arc<Source>, tables: &[Arc<Table>]) -> Vec<Place> {
    let end = Span::new(text.text().len(), text.text().len());
    let rows = (tables.iter())
        .filter(|table| Arc::ptr_eq(table.source(), text))
        .map(|table| table.rows().map(|row| row.span()))
        .kmerge();
    let bounds = [Span::default()].into_iter().chain(rows).chain([end]);
    bounds
        .tuple_windows()
        .map(|(before, after)| Span::new(before.end, after.start))
        .filter(|gap| text.slice(*gap).contains(char::is_alphanumeric))
        .map(|gap| text.place(gap))
        .collect()
}

fn is_archive(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".zip")
}
