//! One reader for each format of test data. Each yields records that are JSON values.

mod json;
mod sqlite;
mod table;
mod text;
mod yaml;

use std::path::Path;

use rayon::prelude::*;

pub(super) use text::input_of;

use super::{Case, Flaw, FlawKind, Malformed, PackageFile, Side, Tree};
use crate::error::Result;
use crate::source::Place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Json,
    JsonLines,
    Table,
    Yaml,
    Sqlite,
    /// Text with one case on each line.
    Lines,
    /// Text that is one case, with its answer in a second file.
    Text,
}

impl Format {
    pub(super) fn of(extension: &str, text_is_one_case: bool) -> Option<Self> {
        Some(match extension {
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "csv" | "tsv" => Self::Table,
            "yaml" | "yml" => Self::Yaml,
            "sqlite" | "sqlite3" | "db" => Self::Sqlite,
            "in" | "out" | "ans" => Self::Text,
            "txt" | "" if text_is_one_case => Self::Text,
            "txt" | "" => Self::Lines,
            _ => return None,
        })
    }
}

/// What a reader found in one file.
#[derive(Default)]
struct Rows {
    records: Vec<Record>,
    flaws: Vec<Flaw>,
}

struct Record {
    place: Place,
    /// From 1, counting malformed rows too, so that mending one renumbers nothing.
    number: usize,
    name: Name,
    side: Option<Side>,
}

/// What stands in for a missing id.
enum Name {
    Number,
    FileStem,
    Key(String),
}

impl Rows {
    fn push(&mut self, place: Place, name: Name) {
        self.records.push(Record {
            place,
            number: self.records.len() + self.flaws.len() + 1,
            name,
            side: None,
        });
    }

    fn reject(&mut self, why: Malformed, place: Place) {
        self.flaws.push(Flaw::at(FlawKind::Malformed(why), place));
    }
}

pub(super) struct Data {
    pub cases: Vec<Case>,
    pub flaws: Vec<Flaw>,
}

pub(super) fn read(
    tree: &Tree,
    entry: &PackageFile,
    side: Option<Side>,
    format: Format,
) -> Result<Data> {
    let Rows { records, mut flaws } = match format {
        Format::Json => json::document(&tree.text(entry)?)?,
        Format::JsonLines => json::lines(&tree.text(entry)?)?,
        Format::Table => table::read(&tree.text(entry)?),
        Format::Yaml => yaml::read(&tree.text(entry)?)?,
        Format::Sqlite => sqlite::read(tree.file_name(&entry.name), tree.bytes(entry)?, side)?,
        Format::Lines => text::lines(&tree.text(entry)?),
        Format::Text => text::one_case(tree, entry)?,
    };
    let stem = Path::new(&entry.name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let case = |record: Record| {
        let name = match record.name {
            Name::Number => None,
            Name::FileStem => Some(stem.clone().into_owned()),
            Name::Key(key) => Some(key),
        };
        Some(Case::new(
            record.side.or(side)?,
            record.place,
            name,
            record.number,
        ))
    };
    let cases: Vec<_> = records
        .into_par_iter()
        .with_min_len(512)
        .filter_map(case)
        .collect();
    if let Some(first) = cases.iter().find(|case| case.numbered) {
        flaws.push(Flaw::at(FlawKind::MissingIds, first.record.clone()));
    }
    Ok(Data { cases, flaws })
}
