//! `leak/public-file`: hidden cases and their answers in what contestants are given.
//!
//! [`columns`] looks for the answers in a table or a folder, [`rows`] for copies of whole cases, and [`prose`]
//! for either in running text. A [`Bank`] does the same across problems. [`bars`] has every bar.

mod bank;
mod bars;
mod bits;
mod columns;
mod hidden;
mod prose;
mod rows;
mod table;

use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;

use super::{Fact, Observation, Subject};
use crate::package::Package;
pub use bank::{Bank, Published};
use hidden::{Hidden, Sighting};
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
    /// A public file that is named for the case has its answer in its path.
    Path,
    /// Such a file holds the answer.
    OwnFile,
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
    /// Running text holds a question's explanation.
    Explanation,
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

/// Training rows repeat so few hidden ones that it is how the data came.
#[derive(Clone, Copy, Debug)]
pub struct FewCopies {
    pub copies: usize,
    pub cases: usize,
}

pub fn check(package: &Package) -> Vec<Observation> {
    let hidden = Hidden::of(package);
    let tables = Table::all_of(package);
    let ((in_tables, in_datasets), (in_prose, note)) = rayon::join(
        || in_tables(&hidden, &tables),
        || prose::check(&hidden, &tables),
    );
    let few = few_copies(&hidden, &tables, &in_datasets);
    let (copies, overlaps) = match few {
        Some(_) => (Vec::new(), in_datasets),
        None => (in_datasets, Vec::new()),
    };
    // A cell that holds a copy is found as text too.
    let is_overlap = |found: &Sighting| {
        overlaps
            .iter()
            .any(|it| it.case == found.case && it.place.is_in(&found.place.source))
    };
    let in_prose = in_prose.into_iter().filter(|found| !is_overlap(found));
    // A case is named once, for the plainest way that it shows.
    let sightings = in_tables.into_iter().chain(copies).chain(in_prose);
    let leaks = (sightings.unique_by(|sighting| sighting.case))
        .sorted_by_key(|sighting| sighting.case)
        .map(|sighting| sighting.observation(package, None));
    let overlaps = overlaps.iter().filter_map(|copy| {
        let seen = Fact::Overlap(few?).at(copy.place.clone());
        Some(seen.about(Subject::of_case(&package.cases, copy.case)))
    });
    leaks.chain(overlaps).chain(note).collect()
}

/// The answers and the samples that are hidden cases, and then the rows of datasets that are.
fn in_tables(hidden: &Hidden<'_>, tables: &[Table]) -> (Vec<Sighting>, Vec<Sighting>) {
    if hidden.cases.is_empty() {
        return Default::default();
    }
    // Each case is a copy of its own public row. What matters there is the columns.
    let rows = hidden.cases.iter().filter_map(|it| it.case.public_row());
    let joined: HashSet<_> = rows.map(|row| std::ptr::from_ref(row.table())).collect();
    let (samples, datasets): (Vec<_>, Vec<_>) = (tables.iter())
        .filter(
            |table| !matches!(table, Table::File(table) if joined.contains(&Arc::as_ptr(table))),
        )
        .partition(|table| matches!(table, Table::Visible(_)) && !hidden.has_public_inputs);
    let mut sightings = columns::find(hidden, tables);
    sightings.extend(rows::find(hidden, &samples, Provenance::Samples));
    (
        sightings,
        rows::find(hidden, &datasets, Provenance::Dataset),
    )
}

/// None if many cases have a copy, or if a file is mostly copies, as a list of examples may be.
fn few_copies(hidden: &Hidden<'_>, tables: &[Table], found: &[Sighting]) -> Option<FewCopies> {
    let copies = found.iter().unique_by(|copy| copy.case).count();
    let cases = hidden.cases.len();
    if copies == 0 || copies * bars::CASES_PER_OVERLAP >= cases {
        return None;
    }
    let mut excess = found
        .iter()
        .counts_by(|copy| copy.place.source.file.clone());
    excess.values_mut().for_each(|copies| *copies *= 2);
    for record in tables.iter().flat_map(Table::records) {
        if let Some(rows) = excess.get_mut(&record.place().source.file) {
            *rows = rows.saturating_sub(1);
        }
    }
    (excess.values().all(|rows| *rows == 0)).then_some(FewCopies { copies, cases })
}

/// At most so many items, from all over a list.
fn spread<T: Copy>(items: &[T], most: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(most).max(1);
    items.iter().copied().step_by(step)
}
