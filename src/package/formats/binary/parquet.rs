//! Parquet, as a JSON list for each row.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use bytes::Bytes;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use super::{Dump, Fault, Read, broken};
use crate::error::Limit;
use crate::package::formats::Contents;
use crate::package::table::StoredRow;
use crate::package::{Column, Table};
use crate::source::{FileName, Span, json};

thread_local! {
    static IS_READING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread only means that a file is damaged, and will be caught.
pub fn is_panic_expected() -> bool {
    IS_READING.get()
}

/// The `parquet` crate panics on some damaged files.
pub(super) fn read(file: &FileName, bytes: Vec<u8>) -> Read<Contents> {
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_panic_expected() {
                report(panic);
            }
        }));
    });
    IS_READING.set(true);
    let read = panic::catch_unwind(AssertUnwindSafe(|| read_rows(file, bytes)));
    IS_READING.set(false);
    read.map_err(broken)?
}

fn read_rows(file: &FileName, bytes: Vec<u8>) -> Read<Contents> {
    let reader = SerializedFileReader::new(Bytes::from(bytes)).map_err(broken)?;
    let metadata = reader.metadata();
    let sizes = metadata.row_groups().iter().map(|it| it.total_byte_size());
    if sizes.fold(0, i64::saturating_add) > Limit::FILE_BYTES.cast_signed() {
        return Err(Fault::Past(Limit::FileSize));
    }
    let mut out = Dump::default();
    let mut rows = Vec::new();
    for row in reader.get_row_iter(None).map_err(broken)? {
        let start = out.0.len();
        let row = row.map_err(broken)?;
        out.list(row.get_column_iter(), |out, (_, cell)| write(cell, out))?;
        rows.push(Span::new(start, out.0.len()));
        out.push("\n")?;
    }
    let fields = metadata.file_metadata().schema().get_fields();
    let columns = Column::headed(fields.iter().map(|field| field.name()));
    let text = out.finish(file);
    let table = Table::of_lists(&text, columns, StoredRow::numbered(rows));
    Ok(Contents::new(&text).with([table.into()]))
}

fn write(field: &Field, out: &mut Dump) -> Read<()> {
    let name = |key: &Field| match key {
        Field::Str(text) => text.clone(),
        other => other.to_string(),
    };
    match field {
        Field::Str(text) => out.string(text),
        Field::Bytes(bytes) => out.bytes(bytes.data()),
        Field::Float16(number) => out.push(&json::float(number.to_f64())),
        Field::Float(number) => out.push(&json::float((*number).into())),
        Field::Double(number) => out.push(&json::float(*number)),
        Field::Group(row) => out.object(row.get_column_iter(), |out, it| write(it, out)),
        Field::ListInternal(list) => out.list(list.elements(), |out, it| write(it, out)),
        Field::MapInternal(map) => {
            let members = map.entries().iter().map(|(key, value)| (name(key), value));
            out.object(members, |out, it| write(it, out))
        }
        Field::Null | Field::Bool(_) => out.push(&field.to_string()),
        other => match other.to_string() {
            number if json::is_number(&number) => out.push(&number),
            time => out.string(&time),
        },
    }
}
