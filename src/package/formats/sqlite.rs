//! SQLite. The database is opened from a copy in memory, so nothing can be written beside it.

use std::collections::BTreeMap;

use base64::prelude::*;
use itertools::Itertools;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB};

use super::{Contents, Part, Storage};
use crate::error::{Failure, Limit, Result};
use crate::package::names::side_of_table;
use crate::package::table::StoredRow;
use crate::package::{Flaw, FlawKind, Malformed, Side, Table, Unread};
use crate::source::{Derived, FileName, json};

/// The header bytes that ask for a write-ahead log, which a database in memory can't have.
const JOURNAL_MODE: std::ops::Range<usize> = 18..20;
const SIDE_COLUMNS: [&str; 3] = ["hidden", "is_hidden", "visibility"];

/// The rows of a database, as JSON.
struct Dump {
    out: Derived,
    tables: Vec<(String, Option<Side>, Vec<StoredRow>)>,
    has_other_encoding: bool,
}

pub(super) fn read(file: &FileName, bytes: Vec<u8>) -> Result<Contents> {
    let mut dump = Dump {
        out: Derived::new(file.clone()),
        tables: Vec::new(),
        has_other_encoding: false,
    };
    let outcome = open(bytes).and_then(|database| dump.add_database(&database));
    if dump.is_full() {
        return Err(Failure::Past(Limit::FileSize).in_file(file.clone()));
    }
    let text = dump.out.finish();
    let mut contents = Contents::new(&text);
    let mut report = |kind| contents.flaws.push(Flaw::in_file(kind, file.clone()));
    if outcome.is_err() {
        report(FlawKind::Malformed(Malformed::Database));
    }
    if dump.has_other_encoding {
        report(FlawKind::Unread(Unread::NotUnicode));
    }
    for (name, side, rows) in dump.tables {
        contents.parts.push(Part {
            storage: Storage::Database(name.clone()),
            side,
            ..Part::titled(name, Table::of_values(&text, rows, "input"))
        });
    }
    Ok(contents)
}

pub fn open(mut bytes: Vec<u8>) -> rusqlite::Result<Connection> {
    if let Some(mode) = bytes.get_mut(JOURNAL_MODE) {
        mode.fill(1);
    }
    let mut database = Connection::open_in_memory()?;
    database.deserialize_read_exact(MAIN_DB, bytes.as_slice(), bytes.len(), false)?;
    database.pragma_update(None, "trusted_schema", false)?;
    Ok(database)
}

/// A table's stored columns, or none if a name isn't UTF-8. Computed ones would run the file's code.
pub fn columns(database: &Connection, table: &str) -> rusqlite::Result<Option<Vec<String>>> {
    let mut query = database.prepare("SELECT name FROM pragma_table_info(?)")?;
    query
        .query_map([table], |row| Ok(row.get(0).ok()))?
        .collect()
}

/// The query for a table's rows, in the order that they are numbered in.
pub fn select(table: &str, columns: &[String]) -> String {
    let columns = columns.iter().map(|name| quoted(name)).join(", ");
    format!("SELECT {columns} FROM {} NOT INDEXED", quoted(table))
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Whether a table has a column that is meant to say which side each row is on.
pub fn marks_sides(table: &Table) -> bool {
    let mut names = table.columns().iter().map(|column| column.name.as_str());
    names.any(|name| SIDE_COLUMNS.contains(&name))
}

impl Dump {
    fn is_full(&self) -> bool {
        self.out.offset() as u64 > Limit::FILE_BYTES
    }

    fn add_database(&mut self, database: &Connection) -> rusqlite::Result<()> {
        // Views and virtual tables would run the file's own queries.
        let mut tables = database.prepare(
            "SELECT name FROM sqlite_schema \
             WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite_%'",
        )?;
        for name in tables.query_map([], |row| Ok(row.get::<_, String>(0).ok()))? {
            if let Some(name) = name?
                && let Some(columns) = columns(database, &name)?
            {
                self.add_table(database, &name, &columns)?;
            } else {
                self.has_other_encoding = true;
            }
        }
        Ok(())
    }

    fn add_table(
        &mut self,
        database: &Connection,
        name: &str,
        columns: &[String],
    ) -> rusqlite::Result<()> {
        let mut query = database.prepare(&select(name, columns))?;
        let columns: Vec<_> = columns.iter().map(|name| name.to_lowercase()).collect();
        let marker = (columns.iter()).position(|name| SIDE_COLUMNS.contains(&name.as_str()));
        let table_side = side_of_table(name);
        let mut by_side = BTreeMap::<_, Vec<_>>::new();
        let mut rows = query.query([])?;
        let mut number = 0;
        while !self.is_full()
            && let Some(row) = rows.next()?
        {
            number += 1;
            let values = (0..columns.len()).map(|index| row.get_ref(index));
            let values = values.collect::<rusqlite::Result<Vec<_>>>()?;
            let own_side = marker.and_then(|index| side_of(&columns[index], values[index]));
            self.has_other_encoding |= values.iter().any(is_in_other_encoding);
            let members = columns.iter().map(String::as_str).zip(values);
            let span = self.out.push_object(members, write);
            self.out.push("\n");
            let of_side = by_side.entry(own_side.or(table_side)).or_default();
            of_side.push(StoredRow::new(span, number));
        }
        let tables = by_side.into_iter();
        (self.tables).extend(tables.map(|(side, rows)| (name.to_owned(), side, rows)));
        Ok(())
    }
}

fn side_of(column: &str, marker: ValueRef<'_>) -> Option<Side> {
    let flag = match marker {
        ValueRef::Integer(number) => number != 0,
        ValueRef::Text(text) => match text.trim_ascii().to_ascii_lowercase().as_slice() {
            b"hidden" | b"private" => return Some(Side::Hidden),
            b"visible" | b"public" | b"sample" => return Some(Side::Visible),
            b"true" | b"yes" | b"1" => true,
            b"false" | b"no" | b"0" => false,
            _ => return None,
        },
        _ => return None,
    };
    Some(Side::hidden_if(flag != (column == "visibility")))
}

fn is_in_other_encoding(value: &ValueRef<'_>) -> bool {
    matches!(value, ValueRef::Text(bytes) if str::from_utf8(bytes).is_err())
}

fn write(out: &mut Derived, value: ValueRef<'_>) {
    match value {
        ValueRef::Null => out.push("null"),
        ValueRef::Integer(number) => out.push(&number.to_string()),
        ValueRef::Real(number) => out.push(&json::float(number)),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => match str::from_utf8(bytes) {
            Ok(text) => out.push(&json::quote(text)),
            Err(_) => out.push(&json::quote(&BASE64_STANDARD.encode(bytes))),
        },
    }
}
