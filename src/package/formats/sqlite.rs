//! SQLite. The database is opened from a copy in memory, so nothing can be written beside it.

use base64::prelude::*;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB};

use super::{Name, Record, Rows};
use crate::error::{Failure, Limit, Result};
use crate::package::{Flaw, FlawKind, Malformed, Side, Unread};
use crate::source::{Derived, FileName, Span, json};

/// The header bytes that ask for a write-ahead log, which a database in memory can't have.
const JOURNAL_MODE: std::ops::Range<usize> = 18..20;

struct Row {
    span: Span,
    number: usize,
    side: Option<Side>,
}

pub(super) fn read(file: FileName, mut bytes: Vec<u8>, file_side: Option<Side>) -> Result<Rows> {
    if let Some(mode) = bytes.get_mut(JOURNAL_MODE) {
        mode.fill(1);
    }
    let (mut derived, mut found) = (Derived::new(file.clone()), Vec::new());
    let outcome = read_tables(&bytes, file_side, &mut derived, &mut found);
    if derived.offset() as u64 > Limit::FILE_BYTES {
        return Err(Failure::Past(Limit::FileSize).in_file(file));
    }
    let flaw = match outcome {
        Err(_) => Some(FlawKind::Malformed(Malformed::Database)),
        Ok(()) if found.is_empty() => Some(FlawKind::Unread(Unread::UnknownSide)),
        Ok(()) => found
            .iter()
            .any(|row| row.side.is_none())
            .then_some(FlawKind::Malformed(Malformed::UnclearSide)),
    };
    let derived = derived.finish();
    let record = |row: Row| Record {
        place: derived.place(row.span),
        number: row.number,
        name: Name::Number,
        side: row.side,
    };
    let flaws = flaw
        .map(|kind| Flaw::in_file(kind, file))
        .into_iter()
        .collect();
    Ok(Rows {
        records: found.into_iter().map(record).collect(),
        flaws,
    })
}

fn read_tables(
    bytes: &[u8],
    file_side: Option<Side>,
    out: &mut Derived,
    found: &mut Vec<Row>,
) -> rusqlite::Result<()> {
    let mut database = Connection::open_in_memory()?;
    database.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true)?;
    database.pragma_update(None, "trusted_schema", false)?;
    // Views and virtual tables would run the file's own queries.
    let mut tables = database
        .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite_%'")?;
    for table in tables.query_map([], |row| row.get::<_, String>(0))? {
        let table = table?;
        let mut query =
            database.prepare(&format!("SELECT * FROM \"{}\"", table.replace('"', "\"\"")))?;
        let columns: Vec<_> = query.column_names().map(str::to_lowercase).collect();
        let marker = columns
            .iter()
            .position(|name| matches!(name.as_str(), "hidden" | "is_hidden" | "visibility"));
        let table_side = Side::BOTH
            .into_iter()
            .find(|side| table.to_lowercase().contains(side.word()))
            .or(file_side);
        if marker.is_none() && table_side.is_none() {
            continue;
        }
        let (mut rows, mut number) = (query.query([])?, 0);
        while let Some(row) = rows
            .next()?
            .filter(|_| out.offset() as u64 <= Limit::FILE_BYTES)
        {
            let values = (0..columns.len())
                .map(|index| row.get_ref(index))
                .collect::<rusqlite::Result<Vec<_>>>()?;
            let side = marker
                .and_then(|index| side_of(values[index], columns[index] == "visibility"))
                .or(table_side);
            number += 1;
            found.push(Row {
                span: out.push_record(columns.iter().map(String::as_str).zip(values), write),
                number,
                side,
            });
        }
    }
    Ok(())
}

fn side_of(marker: ValueRef<'_>, is_visibility: bool) -> Option<Side> {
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
    Some(Side::hidden_if(flag != is_visibility))
}

fn write(out: &mut Derived, value: ValueRef<'_>) {
    match value {
        ValueRef::Null => out.push("null"),
        ValueRef::Integer(number) => out.push(&number.to_string()),
        ValueRef::Real(number) => out.push(&json::float(number)),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => match str::from_utf8(bytes) {
            Ok(text) => out.push_string(text, None),
            Err(_) => out.push_string(&BASE64_STANDARD.encode(bytes), None),
        },
    }
}
