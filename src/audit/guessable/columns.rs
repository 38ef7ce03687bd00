//! The fields of the hidden cases, nested ones included, as columns.

use std::borrow::Cow;

use foldhash::HashMap;

use super::answers::Row;
use super::bars;
use crate::audit::public::{Named, Record, Value};
use crate::package::{Case, Role};

/// Deeper values are parts of some document that is being worked on.
const DEEPEST: usize = 6;

/// The values at one path, such as `input.marks[0].name`.
pub struct Column<'a> {
    pub path: String,
    /// That of the field which it is, or is part of.
    pub role: Role,
    /// Each row that has the path, with its value there.
    cells: Vec<(usize, Value<'a>)>,
}

struct Reader<'a, F> {
    columns: Vec<Column<'a>>,
    by_path: HashMap<String, usize>,
    is_wanted: F,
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

    /// The names on the path, without places in lists.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        let steps = self.path.split('.');
        steps.map(|step| step.split_once('[').map_or(step, |(name, _)| name))
    }
}

/// What contestants may get of a case. All of a public row reaches them, as an input does.
pub fn values(case: &Case) -> Vec<Named<'_>> {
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
pub fn read<'a>(rows: &[Row<'a>], is_wanted: impl Fn(&str) -> bool) -> Vec<Column<'a>> {
    let mut reader = Reader {
        columns: Vec::new(),
        by_path: HashMap::default(),
        is_wanted,
    };
    for (number, row) in rows.iter().enumerate() {
        for field in values(row.case) {
            if !matches!(field.role, Role::Id | Role::Answer) {
                reader.walk(number, field.role, field.name, field.value, 0);
            }
        }
    }
    reader.columns
}

impl<'a, F: Fn(&str) -> bool> Reader<'a, F> {
    fn walk(&mut self, row: usize, role: Role, path: Cow<'_, str>, value: Value<'a>, depth: usize) {
        if (self.is_wanted)(&path) {
            self.column(&path, role).cells.push((row, value));
        }
        if depth == DEEPEST || value.is_scalar() {
            return;
        }
        for (name, member) in value.members() {
            let path = format!("{path}.{name}");
            self.walk(row, role, path.into(), member, depth + 1);
        }
        for (place, item) in value.items().take(bars::LIST_ITEMS).enumerate() {
            let path = format!("{path}[{place}]");
            self.walk(row, role, path.into(), item, depth + 1);
        }
    }

    fn column(&mut self, path: &str, role: Role) -> &mut Column<'a> {
        let known = self.by_path.get(path).copied();
        let index = known.unwrap_or_else(|| {
            self.by_path.insert(path.to_owned(), self.columns.len());
            self.columns.push(Column {
                path: path.to_owned(),
                role,
                cells: Vec::new(),
            });
            self.columns.len() - 1
        });
        &mut self.columns[index]
    }
}
