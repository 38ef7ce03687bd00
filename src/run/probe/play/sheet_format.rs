//! Reads and writes the kinds of prediction file that are text.

use itertools::Itertools;

use crate::run::probe::value::{list, written};
use crate::source::Place;
use crate::source::json::{self, Json, Kind, quote};

#[derive(Clone, Copy)]
pub enum Format {
    Csv,
    Tsv,
    Json,
    JsonLines,
}

/// The names of a file's columns, and its rows as JSON.
type Table = (Vec<String>, Vec<Vec<Place>>);

impl Format {
    pub fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "csv" | "txt" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "json" => Some(Self::Json),
            "jsonl" => Some(Self::JsonLines),
            _ => None,
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Csv => "predictions.csv",
            Self::Tsv => "predictions.tsv",
            Self::Json => "predictions.json",
            Self::JsonLines => "predictions.jsonl",
        }
    }

    pub fn read(self, text: &str) -> Option<Table> {
        match self {
            Self::Csv => read_delimited(text, b','),
            Self::Tsv => read_delimited(text, b'\t'),
            Self::Json => read_objects(text.into()),
            Self::JsonLines => read_objects(list(text.lines().filter(|it| !it.trim().is_empty()))),
        }
    }

    pub fn write(self, columns: &[String], rows: &[Vec<String>]) -> String {
        let object = |row: &Vec<String>| {
            let members = columns.iter().zip(row);
            let mut members = members.map(|(name, cell)| format!("{}: {cell}", quote(name)));
            format!("{{{}}}", members.join(", "))
        };
        match self {
            Self::Csv => write_delimited(columns, rows, b','),
            Self::Tsv => write_delimited(columns, rows, b'\t'),
            Self::Json => list(rows.iter().map(object)),
            Self::JsonLines => rows.iter().map(|row| object(row) + "\n").collect(),
        }
    }
}

fn read_delimited(text: &str, delimiter: u8) -> Option<Table> {
    let mut builder = csv::ReaderBuilder::new();
    let mut table = builder.delimiter(delimiter).from_reader(text.as_bytes());
    let columns = table.headers().ok()?.iter().map_into().collect();
    let cells = |row: csv::StringRecord| row.iter().map(|cell| written(quote(cell))).collect();
    Some((columns, table.records().flatten().map(cells).collect()))
}

fn read_objects(text: String) -> Option<Table> {
    let root = json::parse(&written(text)).ok()?.root;
    let first = root.json().items().next()?.members();
    let columns: Vec<String> = first.map(|member| member.name().into()).collect();
    let cells = |row: Json<'_>| {
        columns
            .iter()
            .map(|it| Some(row.get(it)?.place()))
            .collect()
    };
    let rows = root.json().items().filter_map(cells).collect();
    Some((columns, rows))
}

fn write_delimited(columns: &[String], rows: &[Vec<String>], delimiter: u8) -> String {
    let text = |cell: &String| {
        let cell = written(cell.clone());
        match cell.json().kind() {
            Kind::Null => String::new(),
            _ => cell.json().text().into(),
        }
    };
    let mut builder = csv::WriterBuilder::new();
    let mut table = builder.delimiter(delimiter).from_writer(Vec::new());
    // Rows of one length can always be written to memory.
    let _ = table.write_record(columns);
    for row in rows {
        let _ = table.write_record(row.iter().map(text));
    }
    String::from_utf8_lossy(&table.into_inner().unwrap_or_default()).into()
}
