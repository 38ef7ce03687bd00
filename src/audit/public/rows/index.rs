//! Finds the public row that is most like a hidden case.

use itertools::Itertools;
use rayon::prelude::*;

use super::cells::Row;
use super::glance::Glance;
use super::keys::{Filing, WordSet};
use super::likeness::likeness;
use super::{Label, Match, RowIdx, Rows};
use crate::audit::public::{Likeness, bars};
use crate::text::digest::Digest;
use crate::text::postings::Postings;

pub struct RowIndex<'a> {
    public: &'a Rows<'a>,
    filing: Filing,
    postings: Postings<RowIdx>,
    /// One of each for every row.
    word_sets: Vec<WordSet>,
    pub digests: Vec<(Digest, RowIdx)>,
    glance: Option<Glance>,
}

impl<'a> RowIndex<'a> {
    /// For so many lookups.
    pub fn new(public: &'a Rows<'a>, sample: &[Row<'_>], lookups: usize) -> Self {
        let has_glance = lookups > 2 * public.len() && Glance::suits(sample);
        let filing = Filing::new(sample, public.len());
        let summary = |index: RowIdx| {
            let row = public.read(index);
            let entries = filing.keys(&row).iter().map(|key| (*key, index)).collect();
            let words = if has_glance { &row.words[..] } else { &[] };
            (
                (entries, words.into()),
                (WordSet::of(&row), (row.digest(), index)),
            )
        };
        let ((entries, words), (word_sets, digests)): ((Vec<Box<[_]>>, Vec<_>), _) =
            public.all().map(summary).unzip();
        Self {
            public,
            filing,
            postings: Postings::new(entries.into_iter().flatten().collect()),
            word_sets,
            digests,
            glance: has_glance.then(|| Glance::new(&words)),
        }
    }

    /// False for most long rows that have no copy, at a fraction of the cost of reading them.
    pub fn may_match(&self, own: &Rows<'_>, row: RowIdx) -> bool {
        self.glance.as_ref().is_none_or(|glance| {
            let (inputs, _) = own.reader(row).pick(own.record(row));
            inputs.iter().all(|(_, input)| glance.may_hold(*input))
        })
    }

    pub fn best_match(
        &self,
        hidden: RowIdx,
        own: &Row<'_>,
        except: Option<RowIdx>,
    ) -> Option<Match> {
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
            .filter(|row| Some(*row) != except)
            .filter_map(compare)
            .take_while_inclusive(|found| closeness(found) != (Label::Same, Likeness::Exact))
            .min_by_key(closeness)?;
        // Cases that differ in a detail and in their answer were written to test that detail.
        let loosest = match best.label {
            Label::Same => Likeness::Padded,
            Label::Missing => Likeness::Respaced,
            Label::Other => Likeness::Exact,
        };
        (best.likeness <= loosest).then_some(best)
    }

    /// How many of the rows are like another one, and have its answer. One more than were seen is
    /// counted, since a few rows may have none by luck.
    pub fn share_alike(&self) -> f32 {
        let best = |row| self.best_match(row, &self.public.read(row), Some(row));
        let alike = self.public.sampled().filter_map(best);
        let alike = alike.filter(|found| found.label == Label::Same).count();
        (alike + 1) as f32 / self.public.sampled().count() as f32
    }

    fn candidates(&self, own: &Row<'_>) -> impl Iterator<Item = RowIdx> {
        let words = WordSet::of(own);
        let keys = self.filing.keys(own).into_iter();
        keys.flat_map(|key| self.postings.get(key).take(bars::ROWS_PER_KEY))
            .filter(move |row| self.word_sets[row.get()].may_nest_with(words))
            .unique()
    }
}
