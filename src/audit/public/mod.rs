//! `leak/public-file`: hidden cases and their answers in what contestants are given.
//!
//! [`columns`] looks for the answers in a table, [`rows`] for copies of whole cases, and [`prose`]
//! for either in running text. A [`Bank`] does the same across problems. [`bars`] has every bar.

mod bank;
mod bars;
mod columns;
mod hidden;
mod postings;
mod prose;
mod record;
mod rows;
mod table;
mod value;

use std::sync::Arc;

use itertools::Itertools;

use super::Observation;
use crate::package::Package;
pub use bank::{Bank, Published};
use hidden::{Hidden, Sighting};
pub(super) use record::{Named, Record, Value};
use rows::Provenance;
use table::Table;

/// How a hidden case turned up in public.
#[derive(Clone, Debug)]
pub struct Overlap {
    pub way: Way,
    /// Chance would do the same about once in `2^bits` times.
    pub bits: f32,
    /// In a bank, when the public text is another problem's.
    pub problems: Option<Problems>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// A column of a public table holds the answers.
    Column(Coding),
    /// A visible case or a row of a public table is a copy of the case.
    Row(Likeness),
    /// Running text holds the input.
    Quotation,
    /// Running text holds the answer after the case's id.
    BesideId,
    /// Running text holds the answers in the order of the cases.
    Listed,
    /// Running text holds an answer that only this case has.
    Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Plain,
    /// Each value stands for one answer.
    Renamed,
    /// The values rank the cases as the answers do: a logarithm, another unit, a probability.
    Ranked,
}

/// The closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Exact,
    /// Other spaces or line breaks.
    Respaced,
    /// Other punctuation, letter case or Unicode form.
    Respelled,
    Rounded,
    /// A few added words.
    Padded,
}

#[derive(Clone, Debug)]
pub struct Problems {
    /// The one whose case is exposed.
    pub hiding: Arc<str>,
    pub publishing: Arc<str>,
}

#[derive(Clone, Debug)]
pub enum FewCopies {}

pub fn check(package: &Package) -> Vec<Observation> {
    let hidden = Hidden::of(package);
    let tables = Table::all_of(package);
    let (in_tables, (in_prose, note)) = rayon::join(
        || in_tables(&hidden, &tables),
        || prose::check(&hidden, &tables),
    );
    // A case is named once, for the plainest way that it shows.
    let sightings = in_tables.into_iter().chain(in_prose);
    let sightings = sightings.unique_by(|sighting| sighting.case);
    sightings
        .sorted_by_key(|sighting| sighting.case)
        .map(|sighting| sighting.observation(package, None))
        .chain(note)
        .collect()
}

fn in_tables(hidden: &Hidden<'_>, tables: &[Table]) -> Vec<Sighting> {
    let Some(first) = hidden.cases.first() else {
        return Vec::new();
    };
    let mut sightings = columns::find(hidden, tables);
    for table in tables {
        let provenance = match table {
            Table::Visible(_) if !hidden.has_public_inputs => Provenance::Samples,
            Table::Visible(_) | Table::File(_) => Provenance::Dataset,
        };
        // Each case is a copy of its own public row. What matters there is the columns.
        if !table.supplies(first.case) {
            sightings.extend(rows::find(hidden, table, provenance));
        }
    }
    sightings
}

/// At most so many items, from all over a list.
fn spread<T: Copy>(items: &[T], most: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(most).max(1);
    items.iter().copied().step_by(step)
}
