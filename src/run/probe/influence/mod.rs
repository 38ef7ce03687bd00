//! Which hidden cases does a piece of output depend on? None is noise, one is a leak, and several is a total.
//!
//! `view` and `reading` say what a run shows. `overwrite` and `witness` change cases on file, `batches` reorders
//! them, and `compare` does without. `handed` and `goal` ask the same of what the solution is given, and `verdicts` of
//! which cases passed.

mod batches;
mod compare;
mod donors;
mod experiment;
mod goal;
mod handed;
mod overwrite;
mod plant;
mod reading;
mod token;
mod verdicts;
mod view;
mod witness;

use foldhash::HashSet;
use itertools::Itertools;

pub use goal::goals_shown;
pub use view::{Slot, View};

use donors::Donors;
use experiment::Experiment;
use reading::Feature;

use super::stage::{Played, Stage};
use crate::error::Result;
use crate::outcome::probe::table::WRONG;
use crate::outcome::probe::{Exposure, Method};
use crate::package::Mode;
use crate::run::judge::Conditions;

pub struct Influence<'a> {
    stage: &'a Stage<'a>,
    donors: Donors<'a>,
    right: Option<View<'a>>,
    /// The slots that name most cases when all fail.
    failures: HashSet<Slot>,
}

impl<'a> Influence<'a> {
    /// From a trial of right replies and one of wrong ones.
    pub fn new(stage: &'a Stage<'a>, right: &Played, wrong: &Played) -> Self {
        let hidden = &stage.knowledge.hidden;
        let wrong = View::of(wrong, hidden);
        let failures = wrong.iter().flat_map(|view| {
            let logs = view.slots.iter().copied();
            logs.filter(|slot| {
                let is_entries = view.texts(*slot).iter().any(|it| it.owner.is_some());
                is_entries
                    || view
                        .reading(*slot)
                        .is_some_and(|it| it.names() * 2 > hidden.len())
            })
        });
        Self {
            stage,
            donors: Donors::new(hidden),
            right: View::of(right, hidden),
            failures: failures.collect(),
        }
    }

    /// What those slots of a trial expose. `forced` is what the trial was made under.
    pub fn derived(
        &self,
        played: &Played,
        base: &View<'_>,
        slots: &[Slot],
        forced: &[(String, bool)],
    ) -> Result<Vec<(Slot, Exposure)>> {
        let conditions = Conditions {
            forced: forced.to_vec(),
            ..Conditions::default()
        };
        let experiment = Experiment {
            influence: self,
            played,
            base,
            conditions,
        };
        // A hint with no id is mostly about the first case that fails, or the last.
        let is_all_wrong = *played.probe.strategy == WRONG && played.probe.scope.is_whole();
        let ends = (0..self.donors.tags.len())
            .minmax()
            .into_option()
            .filter(|_| is_all_wrong);
        let ends = ends.map_or_else(Vec::new, |(first, last)| vec![first, last]);
        let (_, mut found) = experiment.run(slots, &self.donors.by_answer, &ends)?;
        let is_open = |slot: &Slot| found.iter().all(|(exposed, _)| exposed != slot);
        let open = slots.iter().copied().filter(is_open).collect_vec();
        found.extend(experiment.of_one_batch(&open)?);
        Ok(found)
    }

    pub fn verdicts_shown(&self, played: &Played, base: &View<'_>) -> Result<Option<Exposure>> {
        let conditions = Conditions::default();
        Experiment {
            influence: self,
            played,
            base,
            conditions,
        }
        .verdicts_shown()
    }

    fn names_failures(&self, slot: Slot) -> bool {
        self.failures.contains(&slot)
    }

    fn differs_when_right(&self, feature: &Feature) -> bool {
        self.right
            .as_ref()
            .is_none_or(|right| right.differs(feature))
    }
}

impl Experiment<'_> {
    /// Overwrites those of the cases on file if it can, and compares the cases that this leaves.
    fn run(
        &self,
        slots: &[Slot],
        on_file: &[usize],
        get_more_donors: &[usize],
    ) -> Result<(Method, Vec<(Slot, Exposure)>)> {
        let (hidden, notes) = (self.base.hidden, &self.played.notes);
        let groups = self
            .influence
            .donors
            .groups(on_file, &self.base.marks, get_more_donors);
        let overwritten = self.overwrite(slots, groups)?;
        let (method, first) = match overwritten {
            Some(_) => (Method::Overwriting, hidden.on_file.len()),
            None => (Method::Comparing, 0),
        };
        let mut exposures = overwritten.unwrap_or_default();
        // Calls that no id accounts for may be steps of an episode, a sample's too.
        let last = if hidden.len() > 0 {
            hidden.len()
        } else {
            self.base.marks.len()
        };
        let ranks = (first..last)
            .filter(|it| notes.reached.contains(it))
            .collect_vec();
        // Rows that are predicted alike can't differ by their predictions.
        let is_fair =
            self.influence.stage.mode() != Mode::Prediction || notes.trial.constant.is_some();
        if ranks.len() > 1 && is_fair {
            exposures.extend(self.compare(slots, &ranks)?);
        }
        Ok((method, exposures))
    }
}
