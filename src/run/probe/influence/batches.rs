//! Finds what is written about one batch and is no total over it. A total stays when the batch's cases trade places.

use itertools::Itertools;

use super::experiment::{Experiment, REPEATS};
use super::view::{Slot, View};
use crate::error::Result;
use crate::outcome::probe::{Exposure, Proof};
use crate::run::probe::cases::Rank;

/// More figures than this change where a running total is printed after each case.
const MAX_FIGURES: usize = 2;

impl<'a> Experiment<'a> {
    /// Tries the first batch and the last. What changes with both is about all the cases, as their checksum is.
    pub fn of_one_batch(&self, slots: &[Slot]) -> Result<Vec<(Slot, Exposure)>> {
        let [first, .., last] = &self.played.notes.batches[..] else {
            return Ok(Vec::new());
        };
        let views = rayon::join(|| self.reordered(first, 0), || self.reordered(last, 0));
        let (Some(of_first), Some(of_last)) = (views.0?, views.1?) else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for (batch, own, other) in [(first, &of_first, &of_last), (last, &of_last, &of_first)] {
            for &slot in slots.iter().filter(|it| !self.base.has_same(own, **it)) {
                let features = self.base.features(slot);
                let gone = features.filter(|it| it.is_count() && own.differs(it));
                let gone = gone.filter(|it| !other.differs(it)).collect_vec();
                if gone.len() <= MAX_FIGURES {
                    found.extend(gone.into_iter().map(|it| (it, batch, own)));
                }
            }
        }
        self.drop_noise(&mut found, 1..=REPEATS, |(feature, ..)| feature)?;
        for (batch, round) in [first, last].into_iter().cartesian_product(1..=REPEATS) {
            if found.iter().any(|it| it.1 == batch) {
                let again = self.reordered(batch, round)?;
                found.retain(|(feature, own, _)| {
                    *own != batch || again.as_ref().is_some_and(|view| view.differs(feature))
                });
            }
        }
        let exposures = found.iter().flat_map(|(feature, batch, view)| {
            let difference = self.difference(feature, view, Proof::Reordered);
            let exposure = move |rank: &Rank| self.exposure(feature, *rank, &difference);
            batch.iter().map(exposure).map(|it| (feature.slot, it))
        });
        Ok(exposures.collect())
    }

    /// None if no two of its cases are alike, or their marks change.
    fn reordered(&self, batch: &[Rank], disturbance: u8) -> Result<Option<View<'a>>> {
        let donors = &self.influence.donors;
        let on_file = batch.iter().copied().filter(|it| *it < donors.tags.len());
        let kind = |rank: Rank| (donors.tags[rank], self.base.marks[rank]);
        let (pairs, _) = donors.pairs(&on_file.collect_vec(), kind);
        if pairs.is_empty() {
            return Ok(None);
        }
        let moves = pairs.iter().flat_map(|[a, b]| donors.trade(*a, *b));
        let view = self.after(&moves.collect_vec(), disturbance)?;
        Ok(view.filter(|view| view.marks == self.base.marks))
    }
}
