//! Excel's workbooks. Each sheet is read as the CSV that it would be exported as, hidden ones too.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use super::{Dump, Read, broken, open_zip};
use crate::package::formats::{Contents, Part, delimited};
use crate::source::{FileName, Span};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A cell that is filled in: its row, its column and its text.
type Filled = (u32, u32, String);

pub(super) fn read(file: &FileName, bytes: &[u8]) -> Read<Contents> {
    open_zip(bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(broken)?;
    let mut out = Dump::default();
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let start = out.0.len();
        write(&cells(&mut workbook, &name)?, &mut out)?;
        sheets.push((name, Span::new(start, out.0.len())));
    }
    let text = out.finish(file);
    let mut contents = Contents::new(&text);
    for (name, span) in sheets {
        let sheet = delimited::read(&text.place(span));
        contents.flaws.extend(sheet.flaws);
        let titled = |part: Part| Part::titled(name.clone(), part.table);
        contents.parts.extend(sheet.parts.into_iter().map(titled));
    }
    Ok(contents)
}

fn cells(workbook: &mut Workbook<'_>, sheet: &str) -> Read<Vec<Filled>> {
    let mut reader = match workbook.worksheet_cells_reader(sheet) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
        reader => reader.map_err(broken)?,
    };
    let mut cells = Vec::new();
    let mut all = Dump::default();
    while let Some(cell) = reader.next_cell().map_err(broken)? {
        let (row, column) = cell.get_position();
        let text = text_of(cell.get_value());
        // Any number of cells may share one long string.
        all.push(&text)?;
        cells.extend((!text.is_empty()).then_some((row, column, text)));
    }
    Ok(cells)
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let time = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            time.trim_end_matches(" 00:00:00").to_owned()
        }
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}

/// Each row gets the columns that any row uses.
fn write(cells: &[Filled], out: &mut Dump) -> Read<()> {
    let mut columns: Vec<_> = cells.iter().map(|(_, column, _)| *column).collect();
    columns.sort_unstable();
    columns.dedup();
    for row in cells.chunk_by(|a, b| a.0 == b.0) {
        let mut row = row.iter().peekable();
        out.between(["", "\n"], &columns, |out, column| {
            match row.next_if(|cell| cell.1 == *column) {
                Some((.., text)) => out.push(&format!("\"{}\"", text.replace('"', "\"\""))),
                None => Ok(()),
            }
        })?;
    }
    Ok(())
}
