//! Rows under one schema, whatever format they are stored in.
//!
//! A table keeps only where its rows are in its text, and for JSON where their cells are, so it
//! takes little more memory than its file.

mod cells;
mod keys;
mod records;
mod row;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub(super) use cells::{Dialect, Quoting, RawCell, RawCells};
use keys::Cells;
pub use row::{Cell, Row};

use super::Role;
use super::hint::{Hint, is_phrase, precedence};
use super::names::Name;
use crate::idx::{Idx, Indexed};
use crate::source::{FileName, PackedSpan, Place, Source, Span};

const NUMBERED: &str = "column ";

pub type RowIdx = Idx<StoredRow>;

#[derive(Clone)]
pub struct Table {
    source: Arc<Source>,
    notation: Notation,
    columns: Vec<Column>,
    rows: Vec<StoredRow>,
    id: Option<Idx<Column>>,
    answer: Option<Idx<Column>>,
    /// What it is called in a file of several: a sheet's name, or the `test` of `X_test`.
    pub(super) title: String,
    /// What is in the files that its cells name, as JSON.
    pub(super) named_files: HashMap<String, Place>,
    /// Of a public table: the table that has its answers, and the row there of each of its own.
    pub(super) labels: Option<(Arc<Table>, Vec<Option<RowIdx>>)>,
}

#[derive(Clone)]
pub struct Column {
    /// No other column has it. It is never data, so a report may quote it.
    pub name: String,
    pub role: Role,
    pub(super) hint: Hint,
    pub(super) naming: Naming,
    /// Contestants are given it too.
    pub(super) is_public: bool,
    /// The evaluator's code is known not to name it.
    pub(super) is_unused: bool,
}

/// Where a column's name comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    /// The file has it.
    Own,
    /// Its position, for want of a header.
    Position,
    /// It is made up, for the keys of a map.
    Key,
    /// It is made up, for values that have no name.
    Value,
}

#[derive(Clone, Copy)]
pub struct StoredRow {
    span: PackedSpan,
    /// From 1, counting malformed rows too, so that mending one renumbers nothing.
    number: u32,
}

/// How a row is written.
#[derive(Clone)]
enum Notation {
    Delimited(Dialect),
    /// One cell of plain text.
    Line,
    /// A JSON list, with an item for each column.
    List,
    /// A JSON value.
    Json(Cells),
    /// A key with its JSON value.
    Member(Cells),
}

impl StoredRow {
    pub(super) fn new(span: Span, number: usize) -> Self {
        Self {
            span: span.into(),
            number: number as u32,
        }
    }

    pub(super) fn span(self) -> Span {
        self.span.get()
    }

    pub(super) fn numbered(spans: impl IntoIterator<Item = Span>) -> Vec<Self> {
        let rows = spans.into_iter().zip(1..);
        rows.map(|(span, number)| Self::new(span, number)).collect()
    }
}

impl Column {
    pub(super) fn named(name: &str) -> Self {
        Self::new(name, Naming::Own)
    }

    pub(super) fn new(name: &str, naming: Naming) -> Self {
        Self {
            name: name.to_owned(),
            role: Role::Input,
            hint: Hint::of(name),
            naming,
            is_public: false,
            is_unused: false,
        }
    }

    pub(super) fn numbered(position: usize) -> Self {
        Self::new(&format!("{NUMBERED}{}", position + 1), Naming::Position)
    }

    /// A heading that is data, or that an earlier column has, gives way to the column's position.
    pub(super) fn headed<'a>(headings: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let mut taken = HashSet::default();
        let column = |(position, heading): (usize, &str)| {
            let name = heading.to_lowercase();
            let is_usable = !name.is_empty() && !is_phrase(&name) && !name.starts_with(NUMBERED);
            let mut column = if is_usable && taken.insert(name.clone()) {
                Self::named(&name)
            } else {
                Self::numbered(position)
            };
            column.hint = match heading {
                // The index that pandas writes.
                "" if position == 0 => Hint::MaybeId,
                heading => Hint::of(heading),
            };
            column
        };
        headings.into_iter().enumerate().map(column).collect()
    }
}

impl Table {
    pub(super) fn delimited(
        source: &Arc<Source>,
        dialect: Dialect,
        columns: Vec<Column>,
        rows: Vec<StoredRow>,
    ) -> Self {
        Self::new(source, Notation::Delimited(dialect), columns, rows)
    }

    pub(super) fn of_lists(
        source: &Arc<Source>,
        columns: Vec<Column>,
        rows: Vec<StoredRow>,
    ) -> Self {
        Self::new(source, Notation::List, columns, rows)
    }

    pub(super) fn of_lines(source: &Arc<Source>, name: &str) -> Self {
        let columns = vec![Column::new(name, Naming::Value)];
        let rows = StoredRow::numbered(source.rows());
        Self::new(source, Notation::Line, columns, rows)
    }

    /// Each row is a JSON value. One that is no object is a single cell, called `bare_name`.
    pub(super) fn of_values(source: &Arc<Source>, rows: Vec<StoredRow>, bare_name: &str) -> Self {
        let (cells, columns) = Cells::of_values(source, &rows, bare_name);
        Self::new(source, Notation::Json(cells), columns, rows)
    }

    /// Each row is a member of a JSON object.
    pub(super) fn of_members(source: &Arc<Source>, rows: Vec<StoredRow>) -> Self {
        let (cells, columns) = Cells::of_members(source, &rows);
        Self::new(source, Notation::Member(cells), columns, rows)
    }

    fn new(
        source: &Arc<Source>,
        notation: Notation,
        columns: Vec<Column>,
        rows: Vec<StoredRow>,
    ) -> Self {
        let mut table = Self {
            source: Arc::clone(source),
            notation,
            columns,
            rows,
            id: None,
            answer: None,
            title: String::new(),
            named_files: HashMap::default(),
            labels: None,
        };
        table.update_columns(|_| ());
        table
    }

    pub fn file(&self) -> &FileName {
        &self.source.file
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The main id or answer, or the first column with another role.
    pub fn column(&self, role: Role) -> Option<Idx<Column>> {
        match role {
            Role::Id => self.id,
            Role::Answer => self.answer,
            Role::Metadata | Role::Input | Role::Note => self.with_role(role).next(),
        }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = Idx<Column>> {
        let columns = self.columns.indexed();
        columns.filter_map(move |(index, column)| (column.role == role).then_some(index))
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn row(&self, index: RowIdx) -> Row<'_> {
        Row::new(self, index)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.len()).map(|index| self.row(Idx::new(index)))
    }

    pub(super) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub(super) fn separator(&self) -> Option<u8> {
        match self.notation {
            Notation::Delimited(dialect) => Some(dialect.separator),
            Notation::Line | Notation::List | Notation::Json(_) | Notation::Member(_) => None,
        }
    }

    pub(super) fn is_json(&self) -> bool {
        !matches!(self.notation, Notation::Delimited(_) | Notation::Line)
    }

    /// Whether each column is at one position in every row, as in a CSV file.
    pub(super) fn is_grid(&self) -> bool {
        matches!(self.notation, Notation::Delimited(_) | Notation::List)
    }

    /// Its title or its file's name, whichever says which part of the data it is. Failing both, its
    /// folder may.
    pub(super) fn name(&self) -> Name {
        let path = self.file().to_string();
        let mut steps = path.rsplit(['/', '\\', '!']);
        let file = steps.next().unwrap_or_default();
        let in_folder = format!("{}/{file}", steps.next().unwrap_or_default());
        let names = [&self.title, file, &in_folder].map(Name::new);
        let mut telling = names.into_iter().filter(|name| name.split().is_some());
        telling.next().unwrap_or_else(|| Name::new(file))
    }

    pub(super) fn update_columns(&mut self, update: impl FnMut(&mut Column)) {
        self.columns.iter_mut().for_each(update);
        let main = |role| {
            self.with_role(role).min_by_key(|column| {
                let column = &self.columns[*column];
                (column.is_unused, precedence(&column.name))
            })
        };
        (self.id, self.answer) = (main(Role::Id), main(Role::Answer));
    }
}
