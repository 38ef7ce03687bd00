//! One reader for each format of data. Each yields tables whose columns have no roles yet.

pub(super) mod binary;
mod delimited;
mod document;
mod header;
mod json;
mod margins;
pub(super) mod sqlite;
pub(super) mod text;
mod yaml;

use std::sync::Arc;

use binary::Binary;
pub(super) use document::MOST_FIELDS;

use super::names::{self, Name};
use super::{Flaw, FlawKind, Malformed, Side, Table};
use crate::error::Result;
use crate::source::{FileName, Place, Source, file};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Json,
    JsonLines,
    Delimited,
    Yaml,
    Sqlite,
    Binary(Binary),
    /// Text with one case on each line.
    Lines,
    /// Text that is one case, perhaps with its answer in a second file.
    Text,
}

/// What a reader found in one file.
pub(super) struct Contents {
    /// The file's text, or what a binary file is written out as.
    pub text: Arc<Source>,
    pub parts: Vec<Part>,
    pub flaws: Vec<Flaw>,
}

/// One table of a file.
pub(super) struct Part {
    pub table: Table,
    pub storage: Storage,
    /// The whole file is its one row.
    pub is_whole_file: bool,
    /// Where the file itself says so.
    pub side: Option<Side>,
}

/// How a table's text relates to its file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Storage {
    /// It is the file's own text.
    Verbatim,
    Yaml,
    /// It is made of rows of the table with this name in a SQLite file.
    Database(String),
    /// In a format that is read and never written.
    Binary,
    /// Each column is the file of that name.
    Files(Vec<String>),
}

impl Format {
    /// The format of a file of rows.
    pub fn of_table(extension: &str) -> Option<Self> {
        Some(match extension {
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "csv" | "tsv" => Self::Delimited,
            "yaml" | "yml" => Self::Yaml,
            "sqlite" | "sqlite3" | "db" => Self::Sqlite,
            _ => Self::Binary(Binary::of(extension)?),
        })
    }

    pub fn is_text(self) -> bool {
        !matches!(self, Self::Sqlite | Self::Binary(_))
    }

    pub fn read(self, file: FileName, bytes: Vec<u8>) -> Result<Contents> {
        match self {
            Self::Sqlite => sqlite::read(&file, bytes),
            Self::Binary(format) => format.read(&file, bytes, bare_name(&file)),
            _ => self.read_text(&file::decode(file, bytes)?),
        }
    }

    pub fn read_text(self, text: &Arc<Source>) -> Result<Contents> {
        let bare_name = bare_name(&text.file);
        match self {
            Self::Json | Self::JsonLines => json::read(text, self, bare_name),
            Self::Delimited => Ok(delimited::read(&text.whole())),
            Self::Yaml => yaml::read(text, bare_name),
            _ => Ok(text::lines(text, bare_name)),
        }
    }
}

/// What to call a row that is one value with no name.
fn bare_name(file: &FileName) -> &'static str {
    if Name::new(&file.short()).suggests_answers() {
        "expected"
    } else {
        "input"
    }
}

impl Contents {
    pub fn new(text: &Arc<Source>) -> Self {
        Self {
            text: Arc::clone(text),
            parts: Vec::new(),
            flaws: Vec::new(),
        }
    }

    fn with(mut self, parts: impl IntoIterator<Item = Part>) -> Self {
        let filled = parts.into_iter().filter(|part| !part.table.is_empty());
        self.parts.extend(filled);
        self
    }

    fn reject(&mut self, why: Malformed, place: Place) {
        self.flaws.push(Flaw::at(FlawKind::Malformed(why), place));
    }
}

impl Part {
    /// A title may give the side.
    fn titled(title: String, mut table: Table) -> Self {
        let side = names::side_of_table(&title);
        table.title = title;
        Self {
            side,
            ..table.into()
        }
    }
}

impl From<Table> for Part {
    fn from(table: Table) -> Self {
        Self {
            table,
            storage: Storage::Verbatim,
            is_whole_file: false,
            side: None,
        }
    }
}
