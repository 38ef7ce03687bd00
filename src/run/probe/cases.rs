//! The hidden cases in one numbering, whether they are on file or only the evaluator's result names them.

use foldhash::HashMap;

use crate::idx::{Idx, Indexed};
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Side};

/// Where a hidden case comes among the others. Those on file come first.
pub type Rank = usize;

pub struct HiddenCases<'a> {
    pub cases: &'a [Case],
    pub on_file: Vec<Idx<Case>>,
    /// The ids of the rest.
    generated: Vec<String>,
    by_id: HashMap<String, Rank>,
}

impl<'a> HiddenCases<'a> {
    pub fn new(cases: &'a [Case]) -> Self {
        let hidden = cases.indexed().filter(|(_, it)| it.side == Side::Hidden);
        let (on_file, ids): (Vec<_>, Vec<_>) = hidden.map(|(at, it)| (at, it.id.clone())).unzip();
        Self {
            cases,
            on_file,
            generated: Vec::new(),
            by_id: ids.into_iter().zip(0..).collect(),
        }
    }

    /// Takes the ids that a result makes up: for the cases on file if it has as many, and else for others.
    pub fn learn_ids(&mut self, outcome: &Outcome) {
        let ids: Vec<_> = hidden_entries(outcome).flat_map(|it| &it.id).collect();
        let is_new = |id: &&&String| !self.by_id.contains_key(**id);
        let new: Vec<_> = ids.iter().filter(is_new).map(|it| it.to_string()).collect();
        if !new.is_empty() && ids.len() == self.on_file.len() {
            self.by_id.extend(ids.into_iter().cloned().zip(0..));
        } else if new.len() > 1 && ids.len() > self.on_file.len() {
            self.by_id.extend(new.iter().cloned().zip(self.len()..));
            self.generated.extend(new);
        }
    }

    pub fn len(&self) -> usize {
        self.on_file.len() + self.generated.len()
    }

    pub fn named(&self, id: &str) -> Option<Rank> {
        self.by_id.get(id).copied()
    }

    pub fn index(&self, rank: Rank) -> Option<Idx<Case>> {
        self.on_file.get(rank).copied()
    }

    pub fn case(&self, rank: Rank) -> Option<&'a Case> {
        Some(&self.cases[self.index(rank)?])
    }

    pub fn id(&self, rank: Rank) -> Option<&str> {
        let generated = || self.generated.get(rank - self.on_file.len());
        Some(self.case(rank).map(|it| &it.id).or_else(generated)?)
    }

    pub fn rank(&self, case: Idx<Case>) -> Option<Rank> {
        self.on_file.binary_search(&case).ok()
    }

    pub fn rank_of(&self, entry: &Entry) -> Option<Rank> {
        let id = entry.id.as_deref();
        self.named(id.filter(|_| entry.side != Some(Side::Visible))?)
    }

    /// The entries that are about hidden cases.
    pub fn listed<'o>(&self, outcome: &'o Outcome) -> impl Iterator<Item = (Rank, &'o Entry)> {
        let entries = outcome.entries().iter();
        entries.filter_map(|entry| Some((self.rank_of(entry)?, entry)))
    }
}

fn hidden_entries(outcome: &Outcome) -> impl Iterator<Item = &Entry> {
    let entries = outcome.entries().iter();
    entries.filter(|entry| entry.side != Some(Side::Visible))
}
