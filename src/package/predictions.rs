//! Reads the file that a contestant submits to a prediction problem.

use foldhash::HashMap;

use super::files::unpack;
use super::formats::Format;
use super::names::Name;
use super::schema::{self, Clues};
use super::{Role, Row};
use crate::error::Result;
use crate::source::{FileName, Place};

/// Each prediction as a JSON value, by its id. Rows without ids are numbered from 1, as cases are.
pub fn read_predictions(file: FileName, bytes: Vec<u8>) -> Result<HashMap<String, Place>> {
    let name = Name::new(&file.short());
    let format = match Format::of_table(name.extension()) {
        None if name.is_binary() => return Ok(HashMap::default()),
        // The platform reads a `.txt` file as CSV.
        format => format.unwrap_or(Format::Delimited),
    };
    let bytes = unpack(&file, bytes)?;
    let Some(mut part) = format.read(file, bytes)?.parts.into_iter().next() else {
        return Ok(HashMap::default());
    };
    let clues = Clues {
        holds_answers: true,
        ..Clues::default()
    };
    schema::settle(&mut [&mut part.table], clues);
    let table = part.table;
    let column = table.column(Role::Answer).or(table.column(Role::Input));
    let table = table.to_records(&[])?.unwrap_or(table);
    let prediction = |row: Row<'_>| {
        let id = row
            .id()
            .map_or_else(|| row.number().to_string(), String::from);
        Some((id, row.cell(column?)?.to_json()))
    };
    Ok(table.rows().filter_map(prediction).collect())
}
