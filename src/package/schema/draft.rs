//! A schema whose roles are being settled.

use super::{Clues, Sample};
use crate::idx::{Idx, Indexed};
use crate::package::Role;
use crate::package::hint::Hint;
use crate::package::table::Naming;

pub(super) type Position<'a> = Idx<Sample<'a>>;

pub(super) struct Draft<'a> {
    pub samples: &'a [Sample<'a>],
    pub clues: Clues<'a>,
    /// One for each sample.
    roles: Vec<Option<Role>>,
}

impl<'a> Draft<'a> {
    /// Starts with the columns whose names leave no doubt.
    pub fn new(samples: &'a [Sample<'a>], clues: Clues<'a>) -> Self {
        Self {
            roles: samples.iter().map(|one| by_name(one, clues)).collect(),
            samples,
            clues,
        }
    }

    /// The columns that have no role yet.
    pub fn open(&self) -> Vec<(Position<'a>, &'a Sample<'a>)> {
        let samples = self.samples.indexed();
        samples
            .filter(|(position, _)| self.roles[position.get()].is_none())
            .collect()
    }

    pub fn set(&mut self, position: Position<'a>, role: Role) {
        self.roles[position.get()] = Some(role);
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles.contains(&Some(role))
    }

    pub fn is_passed(&self, sample: &Sample<'_>) -> bool {
        (self.clues.usage).is_some_and(|usage| usage.passes(sample.name()))
    }

    pub fn is_read(&self, sample: &Sample<'_>) -> bool {
        (self.clues.usage).is_some_and(|usage| usage.reads(sample.name()))
    }

    /// Whether the evaluator compares something with it, and keeps it from the solution.
    pub fn is_compared(&self, sample: &Sample<'_>) -> bool {
        let is_compared = (self.clues.usage).is_some_and(|usage| usage.compares(sample.name()));
        is_compared && self.is_read(sample) && !self.is_passed(sample)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &'a Sample<'a>> {
        let roles = self.samples.iter().zip(&self.roles);
        roles.filter_map(move |(sample, own)| (*own == Some(role)).then_some(sample))
    }

    pub fn finish(self) -> impl Iterator<Item = (String, Role)> {
        let roles = self.samples.iter().zip(self.roles);
        roles.filter_map(|(sample, role)| Some((sample.name().to_owned(), role?)))
    }
}

fn by_name(sample: &Sample<'_>, clues: Clues<'_>) -> Option<Role> {
    if let Some(role) = clues.test_data.and_then(|roles| roles.get(sample.name())) {
        return Some(*role);
    }
    let is_padding = sample.is_empty() && sample.column.naming == Naming::Position;
    match sample.hint() {
        Hint::Metadata => Some(Role::Metadata),
        Hint::WholeInput | Hint::Input => Some(Role::Input),
        Hint::Answer => Some(Role::Answer),
        _ => is_padding.then_some(Role::Metadata),
    }
}
