//! The files that contestants are given, beyond the statement, the template and the visible cases.

mod audience;
mod join;
mod mentions;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

pub(super) use audience::Audience;
pub(super) use join::Join;

use super::files::{Files, unpack};
use super::formats::{Contents, Format, Part, Storage};
use super::names::Name;
use super::schema::{self, Clues};
use super::{Flaw, PackageFile, Role, Table, Tree, Unread};
use crate::error::{Failure, InFile, Result};
use crate::source::{FileName, Place, Source, Span, file};

#[derive(Clone)]
pub struct PublicFile {
    /// Its path in the package, or as it was given.
    pub name: String,
    /// The whole file. Of a database, its rows as JSON.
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
            _ => Self::of_file(&file.name, location, || files.bytes(file)),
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
        Self::of_file(&name, path.into(), || {
            unpack(&path.into(), file::read_bytes(path)?)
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
        bytes: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let kind = Name::new(name);
        // A figure is no table, and naming each one would bury the files that are.
        if kind.is_media() {
            return Ok(Self::default());
        }
        if kind.is_binary() {
            return Ok(Self::unread(Unread::PublicFormat, file));
        }
        let format = Format::of_table(kind.extension());
        let contents = bytes().and_then(|bytes| match format {
            Some(format) => format.read(file.clone(), bytes),
            None => file::decode(file.clone(), bytes).map(|text| Contents::new(&text)),
        });
        let read = contents.map(|contents| {
            // A malformed row of text is still searched, as prose.
            let is_partial = format == Some(Format::Sqlite) && !contents.flaws.is_empty();
            let flaw = Flaw::unread(Unread::PublicFormat, file.clone());
            Self {
                files: vec![(name.to_owned(), contents)],
                flaws: is_partial.then_some(flaw).into_iter().collect(),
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

    /// The names of the columns in each table.
    pub fn column_names(&self) -> Vec<HashSet<String>> {
        (self.files.iter().flat_map(|(_, contents)| &contents.parts))
            .map(|part| schema::shape(&part.table).into_iter().collect())
            .collect()
    }

    /// `test_data` has the roles that names have there.
    pub fn settle(self, test_data: &HashMap<String, Role>) -> Vec<PublicFile> {
        let clues = Clues {
            may_lack_answer: true,
            published: &self.column_names(),
            test_data: Some(test_data),
            ..Clues::default()
        };
        (self.files.into_iter())
            .unique_by(|(_, contents)| contents.text.file.clone())
            .map(|(name, contents)| PublicFile::new(name, contents, clues))
            .collect()
    }
}

impl PublicFile {
    fn new(name: String, contents: Contents, clues: Clues<'_>) -> Self {
        let settle = |mut part: Part| {
            schema::settle(&mut [&mut part.table], clues);
            (Arc::new(part.table), part.storage)
        };
        let (tables, storage): (Vec<_>, _) = (contents.parts.into_iter())
            .filter(|part| !part.is_whole_file)
            .map(settle)
            .unzip();
        Self {
            name,
            prose: between_rows(&contents.text, &tables),
            text: contents.text.whole(),
            tables,
            storage,
        }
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
