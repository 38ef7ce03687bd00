//! Hidden cases among the rows of a public table, as exact or close copies.
//!
//! [`keys`] finds the few rows that a case may be a copy of, [`likeness`] compares them, [`rarity`]
//! says how much a match tells, and [`chance`] drops the matches that coincidence explains.

mod cells;
mod chance;
mod keys;
mod likeness;
mod rarity;

use itertools::Itertools;
use rayon::prelude::*;

use super::hidden::{Hidden, Secret, Sighting};
use super::postings::{Key, Postings};
use super::record::Record;
use super::table::Table;
use super::value::is_same_answer;
use super::{Likeness, Way, bars, spread};
use crate::idx::Idx;

use crate::text::Form;
use cells::{Reader, Row};
use keys::{Filing, WordSet};
use likeness::likeness;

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

/// The hidden cases, or the rows of the public table.
struct Rows<'a> {
    records: Vec<Record<'a>>,
    reader: Reader,
}

/// A hidden case and the public row that is most like it.
#[derive(Clone, Copy)]
struct Match {
    hidden: usize,
    public: usize,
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

/// The public rows, ready to be looked up.
struct RowIndex<'a> {
    public: &'a Rows<'a>,
    filing: Filing,
    postings: Postings<Idx<Record<'a>>>,
    /// One for each row.
    word_sets: Vec<WordSet>,
}

pub fn find(hidden: &Hidden<'_>, table: &Table, provenance: Provenance) -> Vec<Sighting> {
    let cases = hidden.cases.iter().map(Secret::record).collect_vec();
    let rows = table.records().collect_vec();
    let (own_reader, public_reader) = Reader::pair(&cases, &rows);
    let own = Rows {
        records: cases,
        reader: own_reader,
    };
    let public = Rows {
        records: rows,
        reader: public_reader,
    };
    let sample = own.sample().chain(public.sample()).collect_vec();
    let index = RowIndex::new(&public, &sample);
    let matches = (0..own.records.len()).into_par_iter().with_min_len(256);
    let mut matches: Vec<_> = matches
        .filter_map(|case| index.best_match(case, &own.read(case)))
        .collect();
    // A row with no answer, or with the case's own id, may be how its inputs are handed out.
    matches.retain(|found| match found.label {
        Label::Same => true,
        Label::Other => !(hidden.has_public_inputs && has_same_id(&own, &public, found)),
        Label::Missing => !(hidden.has_public_inputs || has_same_id(&own, &public, found)),
    });
    let copies = chance::copies(&own, &public, &sample, matches, provenance);
    let sighting = |(found, bits): (Match, f32)| {
        let form = match found.likeness {
            Likeness::Exact => Form::Verbatim,
            Likeness::Respaced | Likeness::Respelled | Likeness::Rounded => Form::Reformatted,
            Likeness::Padded => Form::Partial,
        };
        let shown = public.read(found.public);
        let place = match &shown.cells[..] {
            [only] => only.value.place(),
            _ => public.records[found.public].place(),
        };
        Sighting {
            case: hidden.cases[found.hidden].index,
            place,
            form,
            way: Way::Row(found.likeness),
            bits,
        }
    };
    copies.into_par_iter().map(sighting).collect()
}

/// Keys that a row shares with most of its copies, whatever the other rows are.
pub fn bank_keys(record: Record<'_>) -> Vec<Key> {
    let row = Reader::default().read(record);
    // In any order, since the other problem may have its columns in another.
    let mut keys = vec![Key::of(row.words.iter().sorted().collect_vec())];
    if let Some(longest) = row.cells.iter().max_by_key(|cell| cell.words.len()) {
        let mut windows = row.words_of(longest).windows(END_WORDS);
        keys.extend(
            [windows.next(), windows.next_back()]
                .into_iter()
                .flatten()
                .map(Key::of),
        );
    }
    keys
}

fn has_same_id(own: &Rows<'_>, public: &Rows<'_>, found: &Match) -> bool {
    let id = public.records[found.public].id();
    id.is_some() && id == own.records[found.hidden].id()
}

impl<'a> Rows<'a> {
    fn read(&self, row: usize) -> Row<'a> {
        self.reader.read(self.records[row])
    }

    fn sample(&self) -> impl Iterator<Item = Row<'a>> {
        spread(&self.records, bars::SAMPLED_ROWS).map(|record| self.reader.read(record))
    }
}

impl<'a> RowIndex<'a> {
    fn new(public: &'a Rows<'a>, sample: &[Row<'_>]) -> Self {
        let filing = Filing::new(sample, public.records.len());
        let rows = (0..public.records.len()).into_par_iter().with_min_len(256);
        let (keys, word_sets): (Vec<_>, Vec<_>) = rows
            .map(|row| public.read(row))
            .map(|row| (filing.keys(&row), WordSet::of(&row)))
            .unzip();
        let entries = (keys.into_iter().enumerate())
            .flat_map(|(row, keys)| keys.into_iter().map(move |key| (key, Idx::new(row))));
        Self {
            public,
            filing,
            postings: Postings::new(entries.collect()),
            word_sets,
        }
    }

    fn best_match(&self, hidden: usize, own: &Row<'_>) -> Option<Match> {
        let words = WordSet::of(own);
        let keys = self.filing.keys(own).into_iter();
        let candidates = keys.flat_map(|key| self.postings.get(key).take(bars::ROWS_PER_KEY));
        let candidates = (candidates.map(Idx::get))
            .filter(|row| self.word_sets[*row].may_nest_with(words))
            .unique();
        let mut best = None::<Match>;
        for public in candidates {
            let shown = self.public.read(public);
            let Some(likeness) = likeness(own, &shown) else {
                continue;
            };
            let label = Label::of(own, &shown);
            if best.is_none_or(|best| (label, likeness) < (best.label, best.likeness)) {
                best = Some(Match {
                    hidden,
                    public,
                    likeness,
                    label,
                });
            }
            if (label, likeness) == (Label::Same, Likeness::Exact) {
                break;
            }
        }
        // Cases that differ in a detail and in their answer were written to test that detail.
        best.filter(|best| best.label == Label::Same || best.likeness <= Likeness::Respaced)
    }
}

impl Label {
    fn of(own: &Row<'_>, shown: &Row<'_>) -> Self {
        match (own.answer, shown.answer) {
            (Some(_), None) => Self::Missing,
            (Some(own), Some(shown)) if !is_same_answer(own, shown) => Self::Other,
            // With no answer on file, the input is all that is secret.
            _ => Self::Same,
        }
    }
}
