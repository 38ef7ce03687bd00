//! Rewrites a table as JSON objects, with its feature columns as one input.

use super::keys::{Cells, add_made_up};
use super::{Cell, Column, Naming, Notation, Row, StoredRow, Table};
use crate::error::{Failure, Limit, Result};
use crate::idx::{Idx, Indexed};
use crate::package::Role;
use crate::source::{Derived, Place, Span, json};

/// Past this many, features are a list: names such as `pixel407` would outweigh the values.
const MOST_NAMED_FEATURES: usize = 64;

/// Where the cells of one table go in the other.
struct Plan {
    columns: Vec<Column>,
    /// For each stored column.
    targets: Vec<Idx<Column>>,
    features: Option<Idx<Column>>,
    features_are_named: bool,
}

impl Table {
    /// The same rows as JSON, unless this table will do as it is. `features` are in order.
    pub(in crate::package) fn to_records(&self, features: &[Idx<Column>]) -> Result<Option<Self>> {
        if self.is_json() && !self.is_grid() && features.is_empty() && self.named_files.is_empty() {
            return Ok(None);
        }
        let plan = Plan::new(&self.columns, features);
        let mut out = Derived::of(&self.source);
        let mut rows = Vec::with_capacity(self.len());
        let mut cells = Vec::new();
        for row in self.rows() {
            let span = plan.write(row, &mut cells, &mut out);
            out.push("\n");
            // Each row repeats the names, so a long header could fill any memory.
            if out.offset() as u64 > Limit::PACKAGE_BYTES {
                return Err(Failure::Past(Limit::PackageSize).in_file(self.file().clone()));
            }
            rows.push(StoredRow::new(span, row.number()));
        }
        let text = out.finish();
        let notation = Notation::Json(Cells::under(&plan.columns, &text, &rows));
        Ok(Some(Self::new(&text, notation, plan.columns, rows)))
    }
}

impl Plan {
    fn new(stored: &[Column], features: &[Idx<Column>]) -> Self {
        let is_feature = |index| features.binary_search(&index).is_ok();
        let mut columns: Vec<_> = (stored.indexed())
            .filter(|(index, _)| !is_feature(*index))
            .map(|(_, column)| Column {
                naming: Naming::Own,
                ..column.clone()
            })
            .collect();
        let merged = features.first().copied();
        if let Some(merged) = merged {
            let has_input = columns.iter().any(|column| column.role == Role::Input);
            let name = if has_input { "features" } else { "input" };
            add_made_up(&mut columns, name, Naming::Own);
            columns[merged.get()..].rotate_right(1);
            columns[merged].is_public = features.iter().all(|index| stored[*index].is_public);
        }
        let target = |index: Idx<Column>| match features.binary_search(&index) {
            Ok(_) => features[0],
            Err(features_before) => Idx::new(index.get() - features_before.saturating_sub(1)),
        };
        Self {
            targets: stored.indexed().map(|(index, _)| target(index)).collect(),
            columns,
            features: merged,
            features_are_named: features.len() <= MOST_NAMED_FEATURES,
        }
    }

    fn write<'a>(&self, row: Row<'a>, cells: &mut Vec<Cell<'a>>, out: &mut Derived) -> Span {
        let target = |cell: &Cell<'_>| self.targets[cell.column.get()];
        cells.clear();
        cells.extend(row.cells().filter(|cell| !is_padding(*cell)));
        cells.sort_by_key(|cell| (target(cell), cell.column));
        let members = cells
            .chunk_by(|a, b| target(a) == target(b))
            .map(|group| (self.columns[target(&group[0])].name.as_str(), group));
        out.push_object(members, |out, group| {
            if self.features == Some(target(&group[0])) {
                self.write_features(group, out);
            } else if let Some(cell) = group.last() {
                cell.write_json(out);
            }
        })
    }

    fn write_features(&self, cells: &[Cell<'_>], out: &mut Derived) {
        if self.features_are_named {
            let members = cells.iter().map(|cell| (cell.name(), *cell));
            out.push_object(members, write_feature);
            return;
        }
        out.push("[");
        if let Some(numbers) = as_number_list(cells) {
            out.push_from(numbers.text(), numbers.span);
        } else {
            for (position, cell) in cells.iter().enumerate() {
                out.push(if position == 0 { "" } else { "," });
                write_feature(out, *cell);
            }
        }
        out.push("]");
    }
}

/// The cells' own text, if it is a JSON list but for the brackets, as most wide rows are.
fn as_number_list(cells: &[Cell<'_>]) -> Option<Place> {
    let first = cells.first()?;
    let row = first
        .place()
        .with_span(first.span().join(cells.last()?.span()));
    (json::count_numbers(row.text()) == Some(cells.len())).then_some(row)
}

/// An empty cell under no heading, as spreadsheets leave them.
fn is_padding(cell: Cell<'_>) -> bool {
    let column = cell.heading();
    column.role != Role::Input && column.naming == Naming::Position && cell.is_blank()
}

/// A feature that reads as a number is written as one, since that is how it is passed and printed.
fn write_feature(out: &mut Derived, cell: Cell<'_>) {
    if cell.json().is_none() {
        let text = cell.text();
        let number = text.trim_ascii();
        if json::is_number(number) {
            return out.push_from(number, cell.content_span());
        }
    }
    cell.write_json(out);
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::package::formats::Format;

    /// The record of a row of `count` features, the last of which is `last`.
    fn record(count: usize, separator: &str, last: &str) -> String {
        let header = (0..count).map(|n| format!("f{n}")).join(separator);
        let row = format!("{}{last}", format!("70{separator}").repeat(count - 1));
        let bytes = format!("{header}\n{row}").into_bytes();
        let contents = Format::Delimited.read("t.csv".into(), bytes).unwrap();
        let features = (0..count).map(Idx::new).collect_vec();
        let records = contents.parts[0].table.to_records(&features).unwrap();
        records.unwrap().source.text().trim_end().to_owned()
    }

    #[test]
    fn few_features_keep_their_names() {
        assert_eq!(
            record(2, ",", "red"),
            r#"{"input": {"f0": 70, "f1": "red"}}"#
        );
        assert!(record(MOST_NAMED_FEATURES, ",", "70").contains("f63"));
    }

    #[test]
    fn many_features_are_one_list_however_they_are_written() {
        let list = |last| {
            format!(
                r#"{{"input": [{}{last}]}}"#,
                "70,".repeat(MOST_NAMED_FEATURES)
            )
        };
        let count = MOST_NAMED_FEATURES + 1;
        assert_eq!(record(count, ",", "-1.5"), list("-1.5"));
        assert_eq!(record(count, ";", "\"-1.5\""), list("-1.5"));
        assert_eq!(record(count, ",", "007"), list("\"007\""));
    }
}
