//! Finds the public row that is most like a hidden case.

use itertools::Itertools;
use rayon::prelude::*;

use super::cells::Row;
use super::keys::{Filing, WordSet};
use super::likeness::likeness;
use super::{Label, Match, RowIdx, Rows};
use crate::audit::public::postings::Postings;
use crate::audit::public::{Likeness, bars};
use crate::text::digest::Digest;

pub struct RowIndex<'a> {
    public: &'a Rows<'a>,
    filing: Filing,
    postings: Postings<RowIdx>,
    /// One of each for every row.
    word_sets: Vec<WordSet>,
    pub digests: Vec<Digest>,
}

impl<'a> RowIndex<'a> {
    pub fn new(public: &'a Rows<'a>, sample: &[Row<'_>]) -> Self {
        let filing = Filing::new(sample, public.len());
        let summary = |(index, row): (RowIdx, Row<'_>)| {
            let entries = filing.keys(&row).iter().map(|key| (*key, index)).collect();
            (entries, (WordSet::of(&row), row.digest()))
        };
        let (entries, (word_sets, digests)): (Vec<Box<[_]>>, _) =
            public.read_all().map(summary).unzip();
        Self {
            public,
            filing,
            postings: Postings::new(entries.into_iter().flatten().collect()),
            word_sets,
            digests,
        }
    }

    pub fn best_match(&self, hidden: RowIdx, own: &Row<'_>) -> Option<Match> {
        let compare = |public| {
            let shown = self.public.read(public);
            Some(Match {
                hidden,
                public,
                likeness: likeness(own, &shown)?,
                label: Label::of(own, &shown),
            })
        };
        let closeness = |found: &Match| (found.label, found.likeness);
        let best = self
            .candidates(own)
            .filter_map(compare)
            .take_while_inclusive(|found| closeness(found) != (Label::Same, Likeness::Exact))
            .min_by_key(closeness)?;
        // Cases that differ in a detail and in their answer were written to test that detail.
        (best.label == Label::Same || best.likeness <= Likeness::Respaced).then_some(best)
    }

    fn candidates(&self, own: &Row<'_>) -> impl Iterator<Item = RowIdx> {
        let words = WordSet::of(own);
        let keys = self.filing.keys(own).into_iter();
        keys.flat_map(|key| self.postings.get(key).take(bars::ROWS_PER_KEY))
            .filter(move |row| self.word_sets[row.get()].may_nest_with(words))
            .unique()
    }
}
