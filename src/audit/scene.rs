//! A package beside one outcome: what most rules look at.

use super::calls::Calls;
use super::{Observation, Pairing, Subject};
use crate::idx::Idx;
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Package, Side};

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub package: Option<&'a Package>,
    pub outcome: &'a Outcome,
    pub pairing: &'a Pairing,
    pub calls: &'a Calls,
}

/// An entry of the result with its case in the package.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub index: Idx<Entry>,
    pub entry: &'a Entry,
    pub record: Option<(Idx<Case>, &'a Case)>,
}

impl<'a> Scene<'a> {
    pub fn cases(self) -> &'a [Case] {
        self.package.map_or(&[], |package| &package.cases)
    }

    pub fn pair(self, index: Idx<Entry>) -> Pair<'a> {
        let record = self
            .pairing
            .case_of(index)
            .map(|record| (record, &self.cases()[record]));
        Pair {
            index,
            entry: &self.outcome.entries()[index],
            record,
        }
    }

    pub fn pairs(self) -> impl Iterator<Item = Pair<'a>> {
        (0..self.outcome.entries().len()).map(move |index| self.pair(Idx::new(index)))
    }
}

impl<'a> Pair<'a> {
    pub fn case(self) -> Option<&'a Case> {
        self.record.map(|(_, case)| case)
    }

    /// The package knows best; failing that, the evaluator is believed.
    pub fn side(self) -> Option<Side> {
        self.case().map(|case| case.side).or(self.entry.side)
    }

    pub fn is_hidden(self) -> bool {
        self.side() == Some(Side::Hidden)
    }

    /// Makes an observation be about this case.
    pub fn claim(self, observation: Observation) -> Observation {
        // The result may call the case by a key that is itself data.
        let id = self.case().map(|case| &case.id).or(self.entry.id.as_ref());
        let case = self.record.map(|(case, _)| case);
        observation.about(Subject {
            id: id.cloned(),
            case,
            entry: Some(self.index),
        })
    }
}
