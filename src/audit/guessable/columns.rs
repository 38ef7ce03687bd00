//! The fields of the hidden cases, nested ones included, as columns.

use std::borrow::Cow;

use foldhash::HashMap;

use super::answers::Row;
use super::bars;
use crate::package::Role;
use crate::source::json::{Json, Kind};

/// Deeper values are parts of some document that is being worked on.
const DEEPEST: usize = 6;

/// The values at one path, such as `input.marks[0].name`.
pub struct Column<'a> {
    pub path: String,
    /// That of the field which it is, or is part of.
    pub role: Role,
    /// Each row that has the path, with its value there.
    cells: Vec<(usize, Json<'a>)>,
}

struct Reader<'a, F> {
    columns: Vec<Column<'a>>,
    by_path: HashMap<String, usize>,
    is_wanted: F,
}

impl<'a> Column<'a> {
    /// The value in each of so many rows.
    pub fn values(&self, rows: usize) -> Vec<Option<Json<'a>>> {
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

    pub fn first_filled(&self) -> Option<Json<'a>> {
        let mut values = self.cells.iter().map(|(_, value)| *value);
        values.find(|value| is_filled(*value))
    }

    /// The names on the path, without places in lists.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        let steps = self.path.split('.');
        steps.map(|step| step.split_once('[').map_or(step, |(name, _)| name))
    }
}

/// Whether a value says anything, given the ways that tables write a gap.
pub fn is_filled(value: Json<'_>) -> bool {
    const GAPS: [&str; 7] = ["", "?", "na", "n/a", "nan", "none", "null"];
    let text = value.raw_content().trim();
    !value.is_blank() && !GAPS.iter().any(|gap| text.eq_ignore_ascii_case(gap))
}

/// Every field but the id and the answer, in the order that they first appear.
pub fn read<'a>(rows: &[Row<'a>], is_wanted: impl Fn(&str) -> bool) -> Vec<Column<'a>> {
    let mut reader = Reader {
        columns: Vec::new(),
        by_path: HashMap::default(),
        is_wanted,
    };
    for (number, row) in rows.iter().enumerate() {
        for field in row.case.fields() {
            if !matches!(field.role, Role::Id | Role::Answer) {
                reader.walk(number, field.role, field.name, field.value, 0);
            }
        }
    }
    reader.columns
}

impl<'a, F: Fn(&str) -> bool> Reader<'a, F> {
    fn walk(&mut self, row: usize, role: Role, path: Cow<'_, str>, value: Json<'a>, depth: usize) {
        if (self.is_wanted)(&path) {
            self.column(&path, role).cells.push((row, value));
        }
        if depth == DEEPEST || !matches!(value.kind(), Kind::Array | Kind::Object) {
            return;
        }
        for member in value.members() {
            let path = format!("{path}.{}", member.name());
            self.walk(row, role, path.into(), member.value, depth + 1);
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
