//! A test case.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::formats::Storage;
use super::hint::Hint;
use super::public::Join;
use super::schema::{self, Clues};
use super::table::{Naming, StoredRow};
use super::{Cell, Field, Role, Row, RowIdx, Side, Table, twins};
use crate::idx::Idx;
use crate::source::Place;
use crate::source::json::{Json, Kind};
use crate::text::value::plain;

#[derive(Clone)]
pub struct Case {
    /// Never data, so a report may quote it.
    pub id: String,
    pub side: Side,
    /// A JSON value, whatever format the file has.
    pub record: Place,
    /// The id is only the record's number in its file.
    pub numbered: bool,
    pub(super) table: Arc<CaseTable>,
    index: RowIdx,
    /// The same case, or the rest of it, in other files.
    pub(super) twins: Box<[Case]>,
}

/// What the cases of one table share.
pub(super) struct CaseTable {
    pub stored: Table,
    /// The rows as JSON with their features merged, unless they are stored so.
    pub records: Option<Table>,
    pub storage: Storage,
    /// The file's name in the package.
    pub file: String,
    /// What a case with no id is called, if it is the whole file.
    pub stem: Option<String>,
    pub join: Option<Join>,
}

impl CaseTable {
    fn records(&self) -> &Table {
        self.records.as_ref().unwrap_or(&self.stored)
    }
}

impl Case {
    /// A case that is in no file. `record` is a JSON value: an object of fields, or the input itself.
    pub fn lone(side: Side, id: &str, record: Place) -> Self {
        let rows = StoredRow::numbered([record.span]);
        let mut stored = Table::of_values(&record.source, rows, "input");
        schema::settle(&mut [&mut stored], Clues::default());
        let table = CaseTable {
            stored,
            records: None,
            storage: Storage::Verbatim,
            file: String::new(),
            stem: Some(id.to_owned()),
            join: None,
        };
        Self::new(side, &Arc::new(table), Idx::FIRST)
    }

    pub(super) fn new(side: Side, table: &Arc<CaseTable>, index: RowIdx) -> Self {
        let row = table.records().row(index);
        let id = row.id().map(Cow::into_owned).or_else(|| table.stem.clone());
        Self {
            numbered: id.is_none(),
            id: id.unwrap_or_else(|| row.number().to_string()),
            side,
            record: row.json().map_or_else(|| row.place(), Json::place),
            table: Arc::clone(table),
            index,
            twins: Box::default(),
        }
    }

    /// In one order for all the cases of a file. Feature columns make one field.
    pub fn fields(&self) -> Vec<Field<'_>> {
        let mut fields = self.own_fields();
        for twin in &self.twins {
            twins::complete(&mut fields, twin.own_fields());
        }
        fields
    }

    pub fn secrets(&self) -> impl Iterator<Item = Field<'_>> {
        self.fields().into_iter().filter(Field::is_secret)
    }

    pub fn inputs(&self) -> impl Iterator<Item = Field<'_>> {
        let fields = self.fields().into_iter();
        fields.filter(|field| field.role == Role::Input)
    }

    /// The main answer, if there are several.
    pub fn answer(&self) -> Option<Field<'_>> {
        let records = self.table.records();
        let main = records.column(Role::Answer);
        match main.and_then(|column| records.row(self.index).cell(column)) {
            Some(cell) => self.field(cell),
            None => (self.fields().into_iter()).find(|field| field.role == Role::Answer),
        }
    }

    /// The case as its file has it, with a cell for each column.
    pub fn row(&self) -> Row<'_> {
        self.table.stored.row(self.index)
    }

    /// Its row in the public table that shares its id, such as `test.csv`.
    pub fn public_row(&self) -> Option<Row<'_>> {
        self.table.join.as_ref()?.row(self.index)
    }

    /// The inputs that only the public table has.
    pub fn public_inputs(&self) -> impl Iterator<Item = Cell<'_>> {
        let join = self.table.join.iter();
        join.flat_map(|join| join.added_inputs(self.index))
    }

    /// What else a result may call the case: its id in another layout or spelling, or a key that is
    /// secret.
    pub fn aliases(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let secret_key = self.table.stored.columns().iter().position(|column| {
            column.role.is_secret() && (column.naming == Naming::Key || column.hint == Hint::Id)
        });
        let key = secret_key.and_then(|column| self.row().cell(Idx::new(column))?.as_id());
        let of_twins = self.twins.iter().map(|twin| twin.id.as_str().into());
        let whole = Some(plain(&self.id)).filter(|whole| whole.len() < self.id.len());
        let in_folder = self
            .id
            .split_once('/')
            .into_iter()
            .flat_map(|(folder, id)| {
                ["-", "_", ".", ":"].map(|sign| [folder, sign, id].concat().into())
            });
        let names_files = !self.table.stored.named_files.is_empty();
        let cells = names_files
            .then(|| self.row().cells())
            .into_iter()
            .flatten();
        let files = cells
            .filter(|cell| cell.named_file().is_some())
            .map(Cell::text);
        let respelled = whole.map(Cow::from).into_iter().chain(in_folder);
        key.into_iter()
            .chain(of_twins)
            .chain(respelled)
            .chain(files)
    }

    /// Whether its rows hold all of it, and no other file has a part.
    pub(super) fn is_all_in_its_row(&self) -> bool {
        let table = &self.table.stored;
        let has = |role| table.column(role).is_some();
        table.named_files.is_empty()
            && (self.public_row().is_some() || (has(Role::Answer) && has(Role::Input)))
    }

    pub(super) fn own_fields(&self) -> Vec<Field<'_>> {
        let mut cells: SmallVec<[_; 8]> = self.table.records().row(self.index).cells().collect();
        cells.sort_by_key(|cell| cell.column);
        let fields = cells.into_iter().filter_map(|cell| self.field(cell));
        fields.collect()
    }

    fn field<'a>(&self, cell: Cell<'a>) -> Option<Field<'a>> {
        let mut field = cell.field(cell.json()?);
        field.is_public &= self.table.join.is_none() || self.public_row().is_some();
        Some(field)
    }
}

/// An id as text, so that `1` and `"1"` are the same.
pub fn id_text(value: Json<'_>) -> Option<String> {
    let text = matches!(value.kind(), Kind::String | Kind::Number).then(|| value.text())?;
    Some(text.trim().to_owned()).filter(|id| !id.is_empty())
}
