//! The fields of some records, nested ones included, as columns.

use foldhash::HashMap;

use super::bars;
use crate::package::{Case, Fields, Record, Role, Value};

/// The values at one path, such as `input.marks[0].name`.
pub struct Column<'a> {
    pub path: String,
    /// That of the field which it is, or is part of.
    pub role: Role,
    /// Each row that has the path, with its value there.
    pub cells: Vec<(usize, Value<'a>)>,
}

impl<'a> Column<'a> {
    /// The value in each of so many rows.
    pub fn values(&self, rows: usize) -> Vec<Option<Value<'a>>> {
        let mut values = vec![None; rows];
        for (row, value) in &self.cells {
            values[*row] = Some(*value);
        }
        values
    }

    /// How many rows have the path.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn first_filled(&self) -> Option<Value<'a>> {
        let mut values = self.cells.iter().map(|(_, value)| *value);
        values.find(|value| value.is_filled())
    }

    /// The name of the field that it is, or is part of.
    pub fn field(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// The names on the path, without places in lists.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        let steps = self.path.split('.');
        steps.map(|step| step.split_once('[').map_or(step, |(name, _)| name))
    }
}

/// What contestants may get of a case. All of a public row reaches them, as an input does.
pub fn values(case: &Case) -> Fields<'_> {
    let Some(row) = case.public_row() else {
        return Record::Case(case).values();
    };
    let mut values = Record::Row(row).values();
    for named in &mut values {
        if matches!(named.role, Role::Metadata | Role::Note) {
            named.role = Role::Input;
        }
    }
    values
}

/// Every field but the id and the answer, in the order that they first appear.
pub fn read<'a>(
    rows: impl Iterator<Item = Fields<'a>>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Column<'a>> {
    let mut columns = Vec::new();
    let mut by_path = HashMap::<String, usize>::default();
    for (row, fields) in rows.enumerate() {
        for field in fields
            .iter()
            .filter(|it| !matches!(it.role, Role::Id | Role::Answer))
        {
            field
                .value
                .walk(&field.name, bars::LIST_ITEMS, &mut |path, value| {
                    if !is_wanted(path) {
                        return;
                    }
                    let index = by_path.get(path).copied().unwrap_or_else(|| {
                        by_path.insert(path.to_owned(), columns.len());
                        columns.push(Column {
                            path: path.to_owned(),
                            role: field.role,
                            cells: Vec::new(),
                        });
                        columns.len() - 1
                    });
                    columns[index].cells.push((row, value));
                });
        }
    }
    columns
}
