//! The columns of rows that are stored as JSON.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Column, Naming, RowIdx, StoredRow};
use crate::idx::{Idx, Indexed};
use crate::package::hint::{Hint, is_phrase, is_serial, is_wordy};
use crate::source::json::{Json, Kind, Member};
use crate::source::{PackedSpan, Source, Span};

/// Rows are split so many at a time, on all cores.
const ROWS_IN_TASK: usize = 1024;

/// Where the cells of each row are. Every check reads every row, so each is split only once.
#[derive(Clone)]
pub(super) struct Cells {
    spans: Vec<(Idx<Column>, PackedSpan)>,
    /// Where those of each row start, and where the last row's end.
    starts: Vec<u32>,
}

/// Which column each part of a row belongs to.
#[derive(Default)]
struct Keys {
    named: HashMap<String, Idx<Column>>,
    /// For keys that name no column: those of a map of cases, and those that are data.
    key: Option<Idx<Column>>,
    /// For the values of such keys, and for rows that are no objects.
    value: Option<Idx<Column>>,
}

/// What the rows of a table have.
struct Survey<'a> {
    /// In the order in which they first occur.
    names: Vec<Cow<'a, str>>,
    has_data_keys: bool,
    has_bare_values: bool,
}

impl Cells {
    pub fn of_values(
        source: &Arc<Source>,
        rows: &[StoredRow],
        bare_name: &str,
    ) -> (Self, Vec<Column>) {
        let survey = Survey::new(rows, |span| source.json(span));
        let mut columns: Vec<_> = survey.columns().collect();
        if survey.has_data_keys {
            add_made_up(&mut columns, "input", Naming::Key);
            add_made_up(&mut columns, "answer", Naming::Value);
        } else if survey.has_bare_values {
            add_made_up(&mut columns, bare_name, Naming::Value);
        }
        (Self::under(&columns, source, rows), columns)
    }

    pub fn of_members(source: &Arc<Source>, rows: &[StoredRow]) -> (Self, Vec<Column>) {
        let survey = Survey::new(rows, |span| Member::at(source, span).value);
        let mut columns: Vec<_> = survey.columns().collect();
        let has_input = columns.iter().any(|column| column.hint.is_input());
        let is_id = |key: &str| is_serial(key) || (has_input && !is_phrase(key));
        let mut keys = rows.iter().map(|row| Member::at(source, row.span()).name());
        let keys_are_ids = !survey.has_data_keys && keys.all(|key| is_id(&key));
        let name = if keys_are_ids { "id" } else { "input" };
        add_made_up(&mut columns, name, Naming::Key);
        columns.rotate_right(1);
        if survey.has_data_keys || survey.has_bare_values {
            add_made_up(&mut columns, "answer", Naming::Value);
        }
        let cells = Self::new(&columns, rows, |span| {
            let member = Member::at(source, span);
            (Some(member.key), member.value)
        });
        (cells, columns)
    }

    /// Of values whose columns are known.
    pub fn under(columns: &[Column], source: &Arc<Source>, rows: &[StoredRow]) -> Self {
        Self::new(columns, rows, |span| (None, source.json(span)))
    }

    /// `row_at` gives a row's key, if it is a member of a map, and its value.
    fn new<'a>(
        columns: &[Column],
        rows: &[StoredRow],
        row_at: impl Fn(Span) -> (Option<Json<'a>>, Json<'a>) + Sync,
    ) -> Self {
        let keys = Keys::new(columns);
        let split = |rows: &[StoredRow]| {
            let mut spans = Vec::new();
            let ends = rows.iter().map(|row| {
                let (key, value) = row_at(row.span());
                keys.split(columns, key, value, &mut spans);
                spans.len()
            });
            (ends.collect_vec(), spans)
        };
        let tasks: Vec<_> = rows.par_chunks(ROWS_IN_TASK).map(split).collect();
        let mut cells = Self {
            spans: Vec::with_capacity(tasks.iter().map(|(_, spans)| spans.len()).sum()),
            starts: vec![0],
        };
        for (ends, spans) in tasks {
            let before = cells.spans.len();
            cells
                .starts
                .extend(ends.iter().map(|end| (before + end) as u32));
            cells.spans.extend(spans);
        }
        cells
    }

    pub fn of_row(&self, row: RowIdx) -> &[(Idx<Column>, PackedSpan)] {
        &self.spans[self.starts[row.get()] as usize..self.starts[row.get() + 1] as usize]
    }
}

impl Keys {
    fn new(columns: &[Column]) -> Self {
        let mut keys = Self::default();
        for (index, column) in columns.indexed() {
            match column.naming {
                Naming::Key => keys.key = Some(index),
                Naming::Value => keys.value = Some(index),
                Naming::Own | Naming::Position => {
                    keys.named.insert(column.name.clone(), index);
                }
            }
        }
        keys
    }

    fn split(
        &self,
        columns: &[Column],
        key: Option<Json<'_>>,
        value: Json<'_>,
        cells: &mut Vec<(Idx<Column>, PackedSpan)>,
    ) {
        let cell = |column: Option<_>, value: Json<'_>| Some((column?, value.span.into()));
        let first = cells.len();
        cells.extend(key.and_then(|key| cell(self.key, key)));
        if !value.is(Kind::Object) {
            cells.extend(cell(self.value, value));
        }
        for member in value.members() {
            let column = self.find(columns, cells.len() - first, member.key);
            if column.is_none() {
                cells.extend(cell(self.key, member.key));
            }
            cells.extend(cell(column.or(self.value), member.value));
        }
    }

    /// Most rows have their keys in one order, so the column at `position` is tried first.
    fn find(&self, columns: &[Column], position: usize, key: Json<'_>) -> Option<Idx<Column>> {
        match columns.get(position) {
            Some(usual) if usual.naming == Naming::Own && usual.name == key.raw_content() => {
                Some(Idx::new(position))
            }
            _ => self.named.get(&*key.text()).copied(),
        }
    }
}

impl<'a> Survey<'a> {
    fn new(rows: &[StoredRow], value_at: impl Fn(Span) -> Json<'a> + Sync) -> Self {
        let values = unlike_the_first(rows, value_at);
        let names_of = |value: &Json<'a>| value.members().map(Member::name);
        let mut counts = HashMap::<_, usize>::new();
        for (index, value) in values.iter().enumerate() {
            let rows_like_it = if index == 0 {
                rows.len() + 1 - values.len()
            } else {
                1
            };
            for name in names_of(value) {
                *counts.entry(name).or_default() += rows_like_it;
            }
        }
        // A name that only one row has is data if it reads so, or if every row has such a name.
        let is_one_off = |name: &str| counts[name] == 1 && !Hint::of(name).is_familiar();
        let has_one_off = |value| names_of(value).any(|name| is_one_off(&name));
        let are_one_offs_data = rows.len() > 1
            && values.iter().all(has_one_off)
            && !counts.keys().any(|name| Hint::of(name).is_input());
        let is_data = |name: &str| {
            is_phrase(name) || (is_one_off(name) && (are_one_offs_data || is_wordy(name)))
        };
        let names = values.iter().flat_map(names_of).unique();
        let names: Vec<_> = names.filter(|name| !is_data(name)).collect();
        Self {
            has_data_keys: names.len() < counts.len(),
            has_bare_values: values.iter().any(|value| !value.is(Kind::Object)),
            names,
        }
    }

    fn columns(&self) -> impl Iterator<Item = Column> {
        self.names.iter().map(|name| Column::named(name))
    }
}

/// The first row, and those whose keys differ from it.
fn unlike_the_first<'a>(
    rows: &[StoredRow],
    value_at: impl Fn(Span) -> Json<'a> + Sync,
) -> Vec<Json<'a>> {
    let Some((first, rest)) = rows.split_first() else {
        return Vec::new();
    };
    let first = value_at(first.span());
    let keys = |value: Json<'a>| value.members().map(|member| member.key.raw());
    let usual: Vec<_> = keys(first).collect();
    let is_usual =
        |value: Json<'a>| value.kind() == first.kind() && keys(value).eq(usual.iter().copied());
    let mut values = vec![first];
    values.par_extend(
        rest.par_iter()
            .with_min_len(512)
            .map(|row| value_at(row.span()))
            .filter(|value| !is_usual(*value)),
    );
    values
}

/// Adds a column with the hint of `name`, and that name if it is free.
pub(super) fn add_made_up(columns: &mut Vec<Column>, name: &str, naming: Naming) {
    let mut column = Column::new(name, naming);
    while columns.iter().any(|other| other.name == column.name) {
        column.name.push('_');
    }
    columns.push(column);
}
