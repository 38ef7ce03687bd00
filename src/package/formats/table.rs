//! CSV and TSV, as spreadsheets export them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Name, Rows};
use crate::package::Malformed;
use crate::package::field::is_familiar;
use crate::source::{Derived, Source, Span};

/// How many rows are looked at to find the header and the separator.
const PREVIEW: usize = 24;

struct Row {
    cells: Vec<(String, Span)>,
    span: Span,
}

struct Shape {
    separator: u8,
    /// The index of the first row of data.
    first_row: usize,
    columns: Vec<String>,
}

pub(super) fn read(source: &Arc<Source>) -> Rows {
    let shape = shape(source.text());
    let mut derived = Derived::new(source.file.clone());
    let mut outcomes = Vec::new();
    for row in rows(source.text(), shape.separator).skip(shape.first_row) {
        let (expected, found) = (shape.columns.len(), row.cells.len());
        let raw_last = row
            .cells
            .last()
            .and_then(|(_, span)| source.text().get(span.start.saturating_sub(1)..));
        outcomes.push(
            if raw_last.is_some_and(|raw| raw.starts_with('"') && !raw[1..].contains('"')) {
                Err((Malformed::OpenQuote, row.span))
            } else if found < shape.named_width()
                || row
                    .cells
                    .iter()
                    .skip(expected)
                    .any(|(cell, _)| !cell.is_empty())
            {
                Err((Malformed::Cells { expected, found }, row.span))
            } else {
                let cells = shape
                    .columns
                    .iter()
                    .zip(row.cells)
                    .filter(|(name, (cell, _))| !name.is_empty() || !cell.is_empty());
                Ok(derived.push_record(
                    cells.map(|(name, cell)| (name.as_str(), cell)),
                    |out, (cell, span)| {
                        out.push_string(&cell.replace("\r\n", "\n"), Some(source.place(span)));
                    },
                ))
            },
        );
    }
    let (derived, mut rows) = (derived.finish(), Rows::default());
    for outcome in outcomes {
        match outcome {
            Ok(span) => rows.push(derived.place(span), Name::Number),
            Err((why, span)) => rows.reject(why, source.place(span)),
        }
    }
    rows
}

impl Shape {
    /// Spreadsheets pad a header with empty cells, which rows need not have.
    fn named_width(&self) -> usize {
        self.columns
            .iter()
            .rposition(|name| !name.is_empty())
            .map_or(0, |last| last + 1)
    }
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .map(|(cell, _)| cell.trim())
            .filter(|cell| !cell.is_empty())
    }
}

/// The header is the row that best names the columns under it; rows above it are a title.
fn shape(text: &str) -> Shape {
    let candidates = [b',', b'\t', b';', b'|']
        .into_iter()
        .enumerate()
        .filter_map(|(preference, separator)| {
            let preview: Vec<_> = rows(text, separator).take(PREVIEW).collect();
            let rank = |&(index, row): &(usize, &Row)| {
                let familiar = row.filled().filter(|cell| is_familiar(cell)).count();
                let alike = preview[index..]
                    .iter()
                    .filter(|below| below.cells.len() == row.cells.len())
                    .count();
                let is_wide = row.filled().count() > 1;
                // One familiar word may be a value; only the first row of a block gets credit for it.
                let opens_block =
                    index == 0 || preview[index - 1].filled().count() < row.filled().count();
                let familiar = if opens_block || familiar > 1 {
                    familiar.min(2)
                } else {
                    0
                };
                (
                    familiar,
                    is_wide && alike * 2 >= preview.len() - index,
                    alike,
                    Reverse(index),
                    Reverse(preference),
                )
            };
            let best = preview.iter().enumerate().max_by_key(rank)?;
            Some((rank(&best), separator, best.0, best.1.cells.clone()))
        });
    let Some(((familiar, ..), separator, index, header)) = candidates.max() else {
        return Shape {
            separator: b',',
            first_row: 0,
            columns: Vec::new(),
        };
    };
    let is_data =
        |(cell, _): &(String, Span)| cell.trim().parse::<f64>().is_ok() || cell.len() > 40;
    if familiar == 0 && header.iter().any(is_data) {
        let columns = (1..=header.len())
            .map(|number| format!("column {number}"))
            .collect();
        return Shape {
            separator,
            first_row: index,
            columns,
        };
    }
    Shape {
        separator,
        first_row: index + 1,
        columns: header
            .iter()
            .map(|(name, _)| name.trim().to_lowercase())
            .collect(),
    }
}

/// The rows that are not blank. The `csv` crate places only rows, so cells are measured from there.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = move |record: csv::StringRecord| {
        let from = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let start = text.len()
            - text
                .get(from..)
                .unwrap_or_default()
                .trim_start_matches(['\r', '\n'])
                .len();
        let clamp = |offset: usize| text.floor_char_boundary(offset);
        let mut at = start;
        let cells = record.iter().map(|cell| {
            let quote = usize::from(text.as_bytes().get(at) == Some(&b'"'));
            let span = Span::new(
                at + quote,
                at + quote + cell.len() + quote * cell.matches('"').count(),
            );
            at = span.end + quote + 1;
            (
                cell.to_owned(),
                Span::new(clamp(span.start), clamp(span.end)),
            )
        });
        let cells = cells.collect();
        Row {
            cells,
            span: Span::new(start, clamp(at.saturating_sub(1).max(start))),
        }
    };
    reader
        .into_records()
        .map_while(Result::ok)
        .map(row)
        .filter(|row| row.filled().next().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn records(text: &str) -> Vec<String> {
        read(&Source::unnamed(text))
            .records
            .iter()
            .map(|record| record.place.text().to_owned())
            .collect()
    }

    #[test]
    fn separators_titles_and_letter_case_change_nothing() {
        let expected = [r#"{"id": "1", "text": "a, b"}"#];
        assert_eq!(records("id,text\n1,\"a, b\"\n"), expected);
        assert_eq!(
            records("Round 2, final\r\n\r\nID;Text\r\n1;a, b\r\n;\r\n"),
            expected
        );
        assert_eq!(records("sep=\t\n id \ttext\t\n1\ta, b"), expected);
    }

    #[test]
    fn a_table_without_a_header_keeps_its_first_row() {
        assert_eq!(records("3,cat\n4,dog\n").len(), 2);
    }

    #[test]
    fn a_bad_row_is_reported_and_the_rest_load() {
        let rows = read(&Source::unnamed("id,text\n1,a,b\n2,c\n3,\"open\n4,d\n"));
        assert_eq!(rows.records.len(), 1);
        assert_eq!(
            rows.flaws
                .iter()
                .map(|flaw| flaw.location.line())
                .collect::<Vec<_>>(),
            [Some(2), Some(4)]
        );
    }
}
