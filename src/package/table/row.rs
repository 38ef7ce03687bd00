//! A row of a table, and its cells.

use std::borrow::Cow;

use itertools::Either;

use super::{Column, Notation, Quoting, RawCell, RawCells, RowIdx, Table};
use crate::idx::Idx;
use crate::package::{Field, Role};
use crate::source::json::{Json, Kind, Member};
use crate::source::{Derived, Place, Span};
use crate::text::value::part_of;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    index: RowIdx,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub column: Idx<Column>,
    table: &'a Table,
    raw: RawCell,
}

impl<'a> Row<'a> {
    pub(super) fn new(table: &'a Table, index: RowIdx) -> Self {
        Self { table, index }
    }

    pub fn table(self) -> &'a Table {
        self.table
    }

    pub fn index(self) -> RowIdx {
        self.index
    }

    /// From 1, counting the file's malformed rows too.
    pub fn number(self) -> usize {
        self.table.rows[self.index].number as usize
    }

    pub fn span(self) -> Span {
        self.table.rows[self.index].span()
    }

    pub fn place(self) -> Place {
        self.table.source.place(self.span())
    }

    /// As text, so that `1` and `"1"` are the same.
    pub fn id(self) -> Option<Cow<'a, str>> {
        self.cell(self.table.id?)?.as_id()
    }

    /// In the order of the text. A row of JSON may lack columns, or have them in an order of its own.
    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        let table = self.table;
        let columns = (0..table.columns.len()).map(Idx::new);
        let bare = |span| RawCell {
            span,
            quoting: Quoting::Bare,
        };
        let cells = match &table.notation {
            Notation::Delimited(dialect) => {
                let cells = RawCells::new(table.source.text(), self.span().start, *dialect);
                Either::Left(Either::Left(columns.zip(cells)))
            }
            Notation::Json(cells) | Notation::Member(cells) => {
                let cells = cells.of_row(self.index).iter();
                Either::Left(Either::Right(
                    cells.map(move |(column, span)| (*column, bare(span.get()))),
                ))
            }
            Notation::List => {
                let items = table.source.json(self.span()).items();
                Either::Right(Either::Left(
                    columns.zip(items.map(move |item| bare(item.span))),
                ))
            }
            Notation::Line => Either::Right(Either::Right(columns.zip([bare(self.span())]))),
        };
        cells.map(move |(column, raw)| Cell { column, table, raw })
    }

    pub fn cell(self, column: Idx<Column>) -> Option<Cell<'a>> {
        let mut cells = self.cells().filter(|cell| cell.column == column);
        // The last of a repeated key counts, as in Python.
        if self.table.is_grid() {
            cells.next()
        } else {
            cells.last()
        }
    }

    /// Its answers, if a table of their own has them.
    pub(in crate::package) fn labels(self) -> impl Iterator<Item = Cell<'a>> {
        let labels = self.table.labels.as_ref();
        let row = labels.and_then(|(table, rows)| Some(table.row(rows[self.index.get()]?)));
        let cells = row.into_iter().flat_map(Row::cells);
        cells.filter(|cell| cell.role() == Role::Answer)
    }

    /// The row as a JSON value, if it is stored as one.
    pub(in crate::package) fn json(self) -> Option<Json<'a>> {
        let source = &self.table.source;
        match self.table.notation {
            Notation::Json(_) => Some(source.json(self.span())),
            Notation::Member(_) => Some(Member::at(source, self.span()).value),
            Notation::Delimited(_) | Notation::Line | Notation::List => None,
        }
    }
}

impl<'a> Cell<'a> {
    pub fn name(self) -> &'a str {
        &self.heading().name
    }

    pub fn role(self) -> Role {
        self.heading().role
    }

    /// What a string or a cell of CSV says, or any other value as it is written.
    pub fn text(self) -> Cow<'a, str> {
        if let Some(value) = self.json() {
            return value.text();
        }
        let content = self.table.source.slice(self.raw.content());
        if self.raw.quoting == Quoting::Quoted && content.contains(['"', '\r']) {
            content.replace("\"\"", "\"").replace("\r\n", "\n").into()
        } else {
            content.into()
        }
    }

    /// Without its quotes.
    pub fn place(self) -> Place {
        self.table.source.place(self.content_span())
    }

    /// Its value, if the table is stored as JSON.
    pub fn json(self) -> Option<Json<'a>> {
        let value = self.table.source.json(self.raw.span);
        self.table.is_json().then_some(value)
    }

    /// Its value as JSON, which is written for the purpose if the table is not.
    pub fn to_json(self) -> Place {
        if let Some(value) = self.json() {
            return value.place();
        }
        let mut derived = Derived::of(&self.table.source);
        self.write_json(&mut derived);
        derived.finish().whole()
    }

    pub fn is_scalar(self) -> bool {
        self.json().is_none_or(Json::is_scalar)
    }

    pub fn is_blank(self) -> bool {
        match self.json() {
            Some(value) => value.is_blank(),
            None => self.text().trim().is_empty(),
        }
    }

    #[inline]
    pub(in crate::package) fn heading(self) -> &'a Column {
        &self.table.columns[self.column]
    }

    #[inline]
    pub(in crate::package) fn field<V>(self, value: V) -> Field<'a, V> {
        let column = self.heading();
        Field {
            name: column.name.as_str().into(),
            value,
            role: column.role,
            is_public: column.is_public,
        }
    }

    /// What is in the file that it names.
    pub(in crate::package) fn named_file(self) -> Option<&'a Place> {
        let files = &self.table.named_files;
        (!files.is_empty() && self.role().is_secret()).then(|| files.get(&*self.text()))?
    }

    /// With its quotes.
    pub(in crate::package) fn span(self) -> Span {
        self.raw.span
    }

    pub(in crate::package) fn as_id(self) -> Option<Cow<'a, str>> {
        let is_id = |value: Json<'_>| matches!(value.kind(), Kind::String | Kind::Number);
        let id = part_of(self.text(), str::trim);
        (self.json().is_none_or(is_id) && !id.is_empty()).then_some(id)
    }

    pub(super) fn content_span(self) -> Span {
        self.json().map_or(self.raw.content(), Json::content_span)
    }

    pub(super) fn write_json(self, out: &mut Derived) {
        if let Some(content) = self.named_file() {
            out.draw_on(&content.source);
            out.push_from(content.text(), content.span);
            return out.draw_on(&self.table.source);
        }
        match self.json() {
            Some(value) => out.push_from(value.raw(), value.span),
            None => out.push_string(&self.text(), self.raw.content()),
        }
    }
}
