//! Settles what each column is for, once for a whole table.
//!
//! The names are the setter's own, so they are weighed with the values, with the other columns and
//! with what the package's code does with them. The order of keys never counts.

mod answer;
mod draft;
mod id;
mod inputs;
mod sample;
#[cfg(test)]
mod tests;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use draft::Draft;
use sample::Sample;

use super::{Column, Role, Table, Usage};
use crate::idx::Idx;

/// Fewer short inputs than this are the arguments of a function, each with a meaning of its own.
const FEWEST_FEATURES: usize = 3;

/// What is known about a table from outside it.
#[derive(Clone, Copy, Default)]
pub(super) struct Clues<'a> {
    pub usage: Option<&'a Usage>,
    /// The file's name or the kind of problem says that it holds answers.
    pub holds_answers: bool,
    /// It is public, or another file has the labels.
    pub may_lack_answer: bool,
    /// The names of the columns in each public table.
    pub published: &'a [HashSet<String>],
    /// For a public table: the ids and answers of the test data.
    pub test_data: Option<&'a HashMap<String, Role>>,
}

/// Gives roles to the columns of tables that have the same [`shape`].
pub(super) fn settle(tables: &mut [&mut Table], clues: Clues<'_>) {
    let samples = Sample::of_each_column(tables.iter().map(|table| &**table));
    let mut draft = Draft::new(&samples, clues);
    id::pick(&mut draft);
    answer::pick(&mut draft);
    inputs::pick(&mut draft);
    let roles: HashMap<_, _> = draft.finish().collect();
    let has_several_answers = roles.values().filter(|role| **role == Role::Answer).count() > 1;
    let usage = clues.usage.filter(|_| has_several_answers);
    for table in tables {
        table.update_columns(|column| {
            column.role = roles.get(&column.name).copied().unwrap_or(Role::Input);
            column.is_unused =
                column.role == Role::Answer && usage.is_some_and(|it| !it.reads(&column.name));
        });
    }
}

/// Equal for tables with the same columns, in any order.
pub(super) fn shape(table: &Table) -> Vec<String> {
    let names = table.columns().iter().map(|column| column.name.clone());
    names.sorted().collect()
}

/// The columns that make one input together, since each is too short to mean anything alone.
pub(super) fn features(table: &Table) -> Vec<Idx<Column>> {
    if table.with_role(Role::Input).count() < FEWEST_FEATURES || !table.named_files.is_empty() {
        return Vec::new();
    }
    let samples = Sample::of_each_column([table]);
    let features: Vec<_> = table
        .with_role(Role::Input)
        .filter(|column| samples[column.get()].is_feature())
        .collect();
    if features.len() < FEWEST_FEATURES {
        return Vec::new();
    }
    features
}
