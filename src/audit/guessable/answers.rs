//! The hidden answers as classes, in the order that a contestant meets them.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::choices::{self, Choice};
use super::{bars, columns};
use crate::idx::Idx;
use crate::package::{Case, Mode, Package, Side, Value};
use crate::source::Place;
use crate::source::json::{Json, Kind};
use crate::text::value::Number;

pub struct Answers<'a> {
    /// Never empty.
    pub rows: Vec<Row<'a>>,
    /// One for each row.
    pub classes: Vec<Idx<Class>>,
    /// One for each class.
    pub labels: Vec<Cow<'a, str>>,
    /// How many rows each class has.
    pub counts: Vec<usize>,
    pub scale: Scale,
    /// One for each row, if the problem is multiple choice.
    pub choices: Option<Vec<Choice>>,
    /// The rows that a shortcut is first tried on.
    sample: Vec<usize>,
}

/// The cases that share an answer.
#[derive(Clone, Debug)]
pub struct Class {
    /// `None` stands for all the rarer answers.
    pub answer: Option<String>,
    pub cases: usize,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub index: Idx<Case>,
    pub case: &'a Case,
    pub answer: Json<'a>,
}

/// What the classes stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Values,
    /// The place of the right option, where the answer is that option's text.
    Options,
    /// The quarter of the range that a quantity falls in, as no two are equal.
    Quarters,
}

impl<'a> Answers<'a> {
    pub fn of(package: &'a Package) -> Option<Self> {
        let mut rows: Vec<_> = package
            .cases
            .par_iter()
            .enumerate()
            .with_min_len(256)
            .filter(|(_, case)| case.side == Side::Hidden)
            .filter_map(Row::of)
            .collect();
        // Where no answer is on file, the evaluator checks the reply in some other way.
        if rows.iter().all(|row| row.answer.is(Kind::Null)) {
            return None;
        }
        let in_public = |row: &Row<'a>| {
            let row = row.case.public_row()?;
            Some((row.table().file().path(), row.index()))
        };
        rows.sort_by_cached_key(in_public);
        let choices = choices::of(rows.iter().map(|row| (row.case, row.label())));
        let (scale, labels) = labels(package, &rows, choices.as_deref());
        let (classes, labels) = number(labels);
        let mut counts = vec![0; labels.len()];
        for class in &classes {
            counts[class.get()] += 1;
        }
        let width = columns::values(rows[0].case).len();
        let sample =
            fastrand::Rng::with_seed(0).choose_multiple(0..rows.len(), bars::screened_cases(width));
        Some(Self {
            sample,
            rows,
            classes,
            labels,
            counts,
            scale,
            choices,
        })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn commonest_count(&self) -> usize {
        self.counts.iter().copied().max().unwrap_or_default()
    }

    pub fn commonest_share(&self) -> f64 {
        self.commonest_count() as f64 / self.len() as f64
    }

    /// None unless each case has one of its own.
    pub fn ids(&self) -> Option<Vec<&'a str>> {
        let id = |row: &Row<'a>| (!row.case.numbered).then_some(row.case.id.as_str());
        self.rows.iter().map(id).collect()
    }

    /// Whether a contestant could find the answer to each of so many groups by trying.
    pub fn can_try(&self, groups: usize) -> bool {
        groups <= bars::GROUPS_PER_CLASS * self.labels.len()
    }

    /// The sample's part of a list that has an item for each row.
    pub fn sample<T: Clone>(&self, items: &[T]) -> Vec<T> {
        self.sample.iter().map(|row| items[*row].clone()).collect()
    }

    /// Where the answers start.
    pub fn place(&self) -> Place {
        self.rows[0].answer.content()
    }
}

impl<'a> Row<'a> {
    pub fn label(&self) -> Cow<'a, str> {
        // A question with one right option lists it alone.
        let mut items = self.answer.items().filter(|item| item.is(Kind::String));
        let is_alone = self.answer.items().nth(1).is_none();
        Value::Json(items.next().filter(|_| is_alone).unwrap_or(self.answer)).label()
    }

    fn of((position, case): (usize, &'a Case)) -> Option<Self> {
        Some(Self {
            index: Idx::new(position),
            case,
            answer: case.answer()?.value,
        })
    }
}

/// Numbers the distinct values by their first appearance. Gives each value's number, and each
/// number's value.
pub fn number<T, V: Clone + Eq + Hash>(
    values: impl IntoIterator<Item = V>,
) -> (Vec<Idx<T>>, Vec<V>) {
    let mut numbers = HashMap::default();
    let mut distinct = Vec::new();
    let mut numbered = Vec::new();
    for value in values {
        let number = numbers.entry(value).or_insert_with_key(|value: &V| {
            distinct.push(value.clone());
            Idx::new(distinct.len() - 1)
        });
        numbered.push(*number);
    }
    (numbered, distinct)
}

fn labels<'a>(
    package: &Package,
    rows: &[Row<'a>],
    choices: Option<&[Choice]>,
) -> (Scale, Vec<Cow<'a, str>>) {
    let values: Vec<_> = rows.iter().map(Row::label).collect();
    if let Some(choices) = choices
        && choices.iter().all(|choice| choice.is_spelled_out)
    {
        let places = choices.iter().map(|choice| choice.right + 1);
        let labels = places.map(|place| format!("#{place}").into());
        return (Scale::Options, labels.collect());
    }
    // Only a prediction earns points for being near. Code problems often list cases by size.
    if package.manifest.mode == Mode::Prediction
        && let Some(quarters) = quarters(&values)
    {
        return (Scale::Quarters, quarters);
    }
    (Scale::Values, values)
}

fn quarters<'a>(values: &[Cow<'_, str>]) -> Option<Vec<Cow<'a, str>>> {
    const NAMES: [&str; 4] = ["0-25%", "25-50%", "50-75%", "75-100%"];
    let numbers = values.iter().map(|value| Some(Number::parse(value)?.value));
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    let sorted = numbers
        .iter()
        .sorted_by(|a, b| a.total_cmp(b))
        .collect_vec();
    if sorted.iter().dedup().count() * 2 <= sorted.len() {
        return None;
    }
    let quarter = |number: &f64| {
        let below = sorted.partition_point(|other| other.total_cmp(number).is_lt());
        NAMES[below * NAMES.len() / sorted.len()].into()
    };
    Some(numbers.iter().map(quarter).collect())
}
