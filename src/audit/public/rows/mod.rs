//! Hidden cases among the rows of a public table, as exact or close copies.
//!
//! [`index`] finds the few rows that a case may be a copy of, [`likeness`] compares them, [`rarity`]
//! says how much a match tells, and [`chance`] drops the matches that coincidence explains.

mod cells;
mod chance;
mod glance;
mod index;
mod keys;
mod likeness;
mod rarity;
mod repeats;

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::hidden::{Hidden, Secret, Sighting};
use super::table::Table;
use super::{Likeness, Way, bars};
use crate::idx::Idx;
use crate::package::Record;
use crate::source::Place;
use crate::text::Form;
use crate::text::postings::Key;
use cells::{Heading, Reader, Row};
use index::RowIndex;

/// The words at each end of a text that stand for it in a bank.
const END_WORDS: usize = 6;

/// Whose rows a table holds, which says how likely a small match is to be a coincidence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    /// The setter chose them one by one, and would not choose a hidden case on purpose.
    Samples,
    /// They were drawn from the same source as the hidden cases.
    Dataset,
    OtherProblem,
}

/// The hidden cases, or the rows of public tables that are compared with them in the same columns.
#[derive(Default)]
struct Rows<'a> {
    records: Vec<Record<'a>>,
    /// One for each table, with the position of its first row.
    readers: Vec<(usize, Reader)>,
}

type RowIdx = Idx<Record<'static>>;

/// A hidden case and the public row that is most like it.
#[derive(Clone, Copy)]
struct Match {
    hidden: RowIdx,
    public: RowIdx,
    likeness: Likeness,
    label: Label,
}

/// What the public row says of the hidden answer, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Same,
    /// Wrong, or in another coding.
    Other,
    Missing,
}

/// Tables that line up with the cases alike are searched as one, so the cases are read once for all.
pub fn find(hidden: &Hidden<'_>, tables: &[&Table], provenance: Provenance) -> Vec<Sighting> {
    if tables.is_empty() {
        return Vec::new();
    }
    let cases = hidden.cases.iter().map(Secret::record).collect_vec();
    let own_heading = Heading::of(&cases);
    let mut alike = BTreeMap::<_, (Reader, Rows<'_>)>::new();
    for table in tables {
        let records = table.records().collect_vec();
        let heading = Heading::of(&records);
        let (own, reader) = Reader::pair(&own_heading, &heading);
        if let Some(columns) = own.compared_with(&heading) {
            let (_, public) = alike.entry(columns).or_insert((own, Rows::default()));
            public.add(records, reader);
        }
    }
    let search = |(reader, public)| {
        let mut own = Rows::default();
        own.add(cases.clone(), reader);
        copies(hidden, own, public, provenance)
    };
    alike.into_values().flat_map(search).collect()
}

fn copies(
    hidden: &Hidden<'_>,
    own: Rows<'_>,
    public: Rows<'_>,
    provenance: Provenance,
) -> Vec<Sighting> {
    let sample = own.sample().chain(public.sample()).collect_vec();
    let index = RowIndex::new(&public, &sample, own.len());
    let suspects = own.all().filter(|case| index.may_match(&own, *case));
    let look_up = |case| {
        let row = own.read(case);
        ((row.digest(), case), index.best_match(case, &row, None))
    };
    let (digests, matches): (Vec<_>, Vec<_>) = suspects.map(look_up).unzip();
    let mut matches = matches.into_iter().flatten().collect_vec();
    // A row with no answer, or with the case's own id, may be how its inputs are handed out.
    matches.retain(|found| match found.label {
        Label::Same => true,
        Label::Other => !(hidden.has_public_inputs && has_same_id(&own, &public, found)),
        Label::Missing => !(hidden.has_public_inputs || has_same_id(&own, &public, found)),
    });
    let sighting = |(found, bits): (Match, f32)| Sighting {
        case: hidden.cases[found.hidden.get()].index,
        place: public.place(found.public),
        form: form(found.likeness),
        way: Way::Row(found.likeness),
        bits,
    };
    let sides = [(&own, &digests[..]), (&public, &index.digests[..])];
    let by_chance = || {
        let cases = own.len() as f32;
        let among_cases = RowIndex::new(&own, &sample, 0).share_alike() * public.len() as f32;
        among_cases.min(index.share_alike() * cases)
    };
    let copies = chance::copies(sides, &sample, matches, provenance, by_chance);
    copies.into_par_iter().map(sighting).collect()
}

fn form(likeness: Likeness) -> Form {
    match likeness {
        Likeness::Exact => Form::Verbatim,
        Likeness::Respaced | Likeness::Respelled | Likeness::Rounded => Form::Reformatted,
        Likeness::Padded => Form::Partial,
    }
}

/// Keys that a row shares with most of its copies, whatever the other rows are.
pub fn bank_keys(record: Record<'_>) -> Vec<Key> {
    let row = Reader::default().read(record);
    // In any order, since the other problem may have its columns in another.
    let mut keys = vec![Key::of(row.words.iter().sorted().collect_vec())];
    if let Some(longest) = row.cells.iter().max_by_key(|cell| cell.words.len()) {
        let mut windows = row.words_of(longest).windows(END_WORDS);
        keys.extend(windows.next().map(Key::of));
        keys.extend(windows.next_back().map(Key::of));
    }
    keys
}

fn has_same_id(own: &Rows<'_>, public: &Rows<'_>, found: &Match) -> bool {
    let id = public.record(found.public).id();
    id.is_some() && id == own.record(found.hidden).id()
}

impl<'a> Rows<'a> {
    fn add(&mut self, records: Vec<Record<'a>>, reader: Reader) {
        self.readers.push((self.len(), reader));
        self.records.extend(records);
    }

    fn len(&self) -> usize {
        self.records.len()
    }

    fn record(&self, row: RowIdx) -> Record<'a> {
        self.records[row.get()]
    }

    fn reader(&self, row: RowIdx) -> &Reader {
        let started = self
            .readers
            .partition_point(|(start, _)| *start <= row.get());
        &self.readers[started - 1].1
    }

    fn read(&self, row: RowIdx) -> Row<'a> {
        self.reader(row).read(self.record(row))
    }

    fn all(&self) -> impl IndexedParallelIterator<Item = RowIdx> {
        let rows = (0..self.len()).into_par_iter().with_min_len(256);
        rows.map(Idx::new)
    }

    /// Rows from all over.
    fn sampled(&self) -> impl Iterator<Item = RowIdx> + use<> {
        let step = self.len().div_ceil(bars::SAMPLED_ROWS).max(1);
        (0..self.len()).step_by(step).map(Idx::new)
    }

    fn sample(&self) -> impl Iterator<Item = Row<'a>> {
        self.sampled().map(|row| self.read(row))
    }

    /// The input, if it is one value, or else the whole row.
    fn place(&self, row: RowIdx) -> Place {
        match &self.read(row).cells[..] {
            [only] => only.value.place(),
            _ => self.record(row).place(),
        }
    }
}

impl Label {
    fn of(own: &Row<'_>, shown: &Row<'_>) -> Self {
        match (own.answer, shown.answer) {
            (Some(_), None) => Self::Missing,
            (Some(own), Some(shown)) if !own.is_same(shown) => Self::Other,
            // With no answer on file, the input is all that is secret.
            _ => Self::Same,
        }
    }
}
