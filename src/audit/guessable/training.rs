//! The labelled rows that contestants are given, and what those teach about a field.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;

use super::{bars, columns};
use crate::package::{Package, Record, Role, Side, Value};
use crate::text::value::Number;

pub struct Training<'a>(&'a Package);

/// The commonest answer beside each value of a field.
#[derive(Default)]
pub struct Lesson<'a> {
    answers: HashMap<Cow<'a, str>, Cow<'a, str>>,
    rows: usize,
}

impl<'a> Training<'a> {
    pub fn of(package: &'a Package) -> Self {
        Self(package)
    }

    /// For each of these paths that the rows have.
    pub fn lessons(&self, is_wanted: impl Fn(&str) -> bool) -> HashMap<String, Lesson<'a>> {
        let (records, answers): (Vec<_>, Vec<_>) = self.labelled().unzip();
        let columns = columns::read(records.into_iter().map(Record::values), is_wanted);
        let lesson = |column: columns::Column<'a>| {
            let pairs = column.cells.into_iter().map(|(row, value)| {
                let value = Some(value).filter(|it| it.is_filled()).map(Value::label);
                (value.unwrap_or_default(), answers[row].clone())
            });
            (column.path, Lesson::new(pairs))
        };
        columns.into_iter().map(lesson).collect()
    }

    /// For a part of the rows' ids.
    pub fn lesson_of_ids(&self, part: fn(&str) -> &str) -> Lesson<'a> {
        let of_id = |(record, answer): (Record<'a>, _)| {
            Some((part(&record.id()?).to_owned().into(), answer))
        };
        Lesson::new(self.labelled().filter_map(of_id))
    }

    fn labelled(&self) -> impl Iterator<Item = (Record<'a>, Cow<'a, str>)> {
        let tables = self.0.public.iter().flat_map(|file| &file.tables);
        let tables = tables.filter(|table| table.column(Role::Input).is_some());
        let rows = tables.flat_map(|table| table.rows().map(Record::Row));
        // Answers in the test table are a leak, which is another rule's.
        let test = self.0.cases.iter().find_map(|case| case.public_row());
        let is_test = move |record: &Record<'_>| matches!((record, test), (Record::Row(row), Some(test)) if std::ptr::eq(row.table(), test.table()));
        let records = self.0.cases_on(Side::Visible).map(Record::Case).chain(rows);
        records
            .filter(move |record| !is_test(record))
            .filter_map(|record| {
                let answer = record
                    .values()
                    .into_iter()
                    .find(|it| it.role == Role::Answer)?;
                Some((record, answer.value.label()))
            })
    }
}

impl<'a> Lesson<'a> {
    fn new(pairs: impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)>) -> Self {
        let counts = pairs.counts().into_iter().collect_vec();
        let rows = counts.iter().map(|(_, count)| count).sum();
        // The commonest answer of each value comes last, and stays.
        let by_count = counts
            .into_iter()
            .sorted_by(|a, b| (a.1, Reverse(&a.0)).cmp(&(b.1, Reverse(&b.0))));
        Self {
            answers: by_count.map(|(pair, _)| pair).collect(),
            rows,
        }
    }

    pub fn answer_to(&self, value: &str) -> Option<&str> {
        self.answers.get(value).map(AsRef::as_ref)
    }

    /// Whether there are more rows than a statement's few samples.
    pub fn is_thorough(&self) -> bool {
        self.rows >= bars::ORDERED_CASES
    }

    /// Whether numbers that lie close have the same answer, as measurements do and names don't.
    pub fn is_smooth(&self, chance: f64) -> bool {
        let numbers = self
            .answers
            .iter()
            .filter_map(|(it, answer)| Some((Number::parse(it)?.value, answer)));
        let in_order = numbers.sorted_by(|a, b| a.0.total_cmp(&b.0));
        let is_same = in_order
            .tuple_windows()
            .map(|(a, b)| a.1 == b.1)
            .collect_vec();
        let same = is_same.iter().filter(|is_same| **is_same).count();
        same as f64 > is_same.len() as f64 * (1.0 + chance) / 2.0
    }
}
