//! The files that cases name, as in `{"input": "data/07.txt"}`. Each belongs to its case.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::files::Files;
use super::formats::Format;
use super::hint::Hint;
use super::names::Name;
use super::test_data::DataTable;
use super::{Cell, Column, Flaw, FlawKind, PackageFile, Side, Unread};
use crate::error::{Failure, Result};
use crate::idx::Idx;
use crate::source::{Derived, Place, json};

/// No file system has longer paths in common use.
const LONGEST_PATH: usize = 260;
/// Enough rows to see that a column names no files.
const ROWS_TRIED: usize = 8;

pub(super) struct NamedFiles<'a> {
    files: &'a Files<'a>,
    /// The private files by their paths, and by their bare names where those are distinct.
    by_name: HashMap<&'a str, Option<&'a PackageFile>>,
    /// The paths of those that a case has named.
    pub taken: HashSet<&'a str>,
    pub flaws: Vec<Flaw>,
    /// The folders that have a file which could not be read.
    reported: HashSet<String>,
}

impl<'a> NamedFiles<'a> {
    pub fn new(
        files: &'a Files<'a>,
        private: impl Iterator<Item = &'a PackageFile> + Clone,
    ) -> Self {
        let mut by_name = HashMap::default();
        for file in private.clone() {
            let bare = file.name.rsplit('/').next().unwrap_or_default();
            (by_name.entry(bare).and_modify(|other| *other = None)).or_insert(Some(file));
        }
        by_name.extend(private.map(|file| (file.name.as_str(), Some(file))));
        Self {
            files,
            by_name,
            taken: HashSet::default(),
            flaws: Vec::new(),
            reported: HashSet::default(),
        }
    }

    pub fn attach_to(&mut self, data: &mut DataTable) -> Result<()> {
        let table = &data.part.table;
        let first_cells = table.rows().take(ROWS_TRIED).flat_map(|row| row.cells());
        let naming = first_cells.filter(|cell| self.find(&data.file, *cell).is_some());
        let mut contents = HashMap::default();
        let mut inputs = Vec::new();
        for column in naming.map(|cell| cell.column).unique().collect_vec() {
            for (cell, file) in self.files_of(data, column) {
                let Some(file) = file else {
                    let missing = FlawKind::Unread(Unread::MissingFile);
                    self.flaws.push(Flaw::at(missing, cell.place()));
                    continue;
                };
                self.taken.insert(&file.name);
                if let Some(content) = self.read(file)? {
                    contents.insert(cell.text().into_owned(), content);
                    inputs.push(cell.name().to_owned());
                } else if data.side == Side::Hidden
                    && self
                        .reported
                        .insert(Name::new(&file.name).folder().to_owned())
                {
                    let file = self.files.tree.file_name(&file.name);
                    self.flaws.push(Flaw::unread(Unread::NamedByCase, file));
                }
            }
        }
        inputs.dedup();
        data.part.table.named_files = contents;
        data.part.table.update_columns(|column| {
            if matches!(column.hint, Hint::MaybeId | Hint::Unknown) && inputs.contains(&column.name)
            {
                column.hint = Hint::Input;
            }
        });
        Ok(())
    }

    /// Each cell of a column that looks like a path, with its file. None unless most cases have one
    /// of their own: a file that they share is what a tool serves.
    fn files_of<'t>(
        &self,
        data: &'t DataTable,
        column: Idx<Column>,
    ) -> Vec<(Cell<'t>, Option<&'a PackageFile>)> {
        let table = &data.part.table;
        let cells = table.rows().filter_map(|row| row.cell(column));
        let mut named = cells
            .map(|cell| (cell, self.find(&data.file, cell)))
            .collect_vec();
        let found = named.iter().filter_map(|(_, file)| Some(&(*file)?.name));
        let extensions: HashSet<_> = found
            .clone()
            .filter_map(|it| it.rsplit('.').next())
            .collect();
        if found.unique().count() * 2 <= table.len() {
            return Vec::new();
        }
        named.retain(|(cell, _)| {
            (cell.text().rsplit('.').next()).is_some_and(|it| extensions.contains(it))
        });
        named
    }

    fn find(&self, table_file: &str, cell: Cell<'_>) -> Option<&'a PackageFile> {
        if cell.span().len() > LONGEST_PATH || !cell.is_scalar() {
            return None;
        }
        let text = cell.text();
        let (_, extension) = text.rsplit_once('.')?;
        // The name of a file may be the very answer, as in a search.
        let may_be_name = match cell.heading().hint {
            Hint::Id => true,
            Hint::Answer | Hint::Outcome => {
                !["out", "ans"].contains(&extension)
                    && !["file", "path"].iter().any(|it| cell.name().ends_with(it))
            }
            _ => false,
        };
        let path = text
            .trim_start_matches("/workspace/")
            .trim_start_matches("./");
        let folder = table_file.rsplit_once('/').map_or("", |(folder, _)| folder);
        let mut paths = [&format!("{folder}/{path}"), path].map(|it| self.by_name.get(it));
        let file = paths.iter_mut().find_map(|file| *file.take()?)?;
        (!may_be_name && file.name != table_file).then_some(file)
    }

    /// A JSON value. None if the file is no text or array.
    fn read(&self, file: &PackageFile) -> Result<Option<Place>> {
        let name = Name::new(&file.name);
        let format = Format::of_table(name.extension());
        if let Some(Format::Binary(format)) = format {
            let location = self.files.tree.file_name(&file.name);
            return Ok(format.value(&location, &self.files.bytes(file)?));
        }
        let text = match self.files.text(file) {
            _ if name.is_binary() => return Ok(None),
            Err(error) if matches!(error.failure, Failure::NotUnicode) => return Ok(None),
            text => text?.whole(),
        };
        if let (Some(Format::Json), Ok(document)) = (format, json::parse(&text)) {
            return Ok(Some(document.root));
        }
        let mut string = Derived::of(&text.source);
        string.push_string(&text.text().replace("\r\n", "\n"), text.span);
        Ok(Some(string.finish().whole()))
    }
}
