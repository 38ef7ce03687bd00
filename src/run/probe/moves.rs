//! Chooses which hidden cases trade places.

use std::hash::Hash;

use foldhash::HashMap;
use itertools::Itertools;

use super::knowledge::size;
use super::value::leaves;
use crate::idx::Idx;
use crate::outcome::probe::HiddenCases;
use crate::package::{Case, Move, Role};

/// Two or three cases, each of which takes the contents of the next.
pub type Cycle = Vec<Idx<Case>>;

pub struct Mover<'a> {
    hidden: &'a HiddenCases<'a>,
    /// From the least answer to the greatest.
    by_answer: Vec<Idx<Case>>,
    /// The tags and weights of each case that another case has too, over which totals may be taken.
    tags: HashMap<Idx<Case>, Vec<(String, &'a str)>>,
}

impl<'a> Mover<'a> {
    pub fn new(hidden: &'a HiddenCases<'a>) -> Self {
        let cases = hidden.cases;
        let answers = hidden.all.iter().map(|&case| {
            let answer = cases[case].answer().map(|answer| answer.value);
            (answer.map_or(0.0, size), answer.map(|it| it.raw()), case)
        });
        let answers = answers.sorted_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut tags: HashMap<_, _> = hidden
            .all
            .iter()
            .map(|&case| (case, metadata(&cases[case])))
            .collect();
        let counts = tags.values().flatten().cloned().counts();
        for own in tags.values_mut() {
            own.retain(|tag| counts[tag] > 1);
        }
        Self {
            hidden,
            by_answer: answers.map(|(.., case)| case).collect(),
            tags,
        }
    }

    /// Pairs the cases of each group, lesser answers with greater ones, so that most of them change.
    pub fn cycles<K: Eq + Hash>(&self, group_of: impl Fn(Idx<Case>) -> K) -> Vec<Cycle> {
        let groups = self.by_answer.iter().copied();
        let groups = groups.into_group_map_by(|case| group_of(*case));
        let mut cycles = groups.values().flat_map(|it| paired(it)).collect_vec();
        cycles.sort_by_key(|cycle| cycle.iter().min().copied());
        cycles
    }

    pub fn cycles_within_tags<K: Eq + Hash>(
        &self,
        group_of: impl Fn(Idx<Case>) -> K,
    ) -> Vec<Cycle> {
        self.cycles(|case| (group_of(case), &self.tags[&case]))
    }

    /// Pairs each case that `is_one` picks with one that it doesn't, of the same tags.
    pub fn across(&self, is_one: impl Fn(Idx<Case>) -> bool) -> Vec<Cycle> {
        let all = self.hidden.all.iter().copied();
        let groups = all.into_group_map_by(|case| &self.tags[case]);
        let pairs = |group: Vec<Idx<Case>>| {
            let (ones, others): (Vec<_>, Vec<_>) = group.into_iter().partition(|it| is_one(*it));
            ones.into_iter().zip(others).map(|(a, b)| vec![a, b])
        };
        groups.into_values().flat_map(pairs).sorted().collect()
    }
}

pub fn moves<'a>(cycles: impl IntoIterator<Item = &'a Cycle>) -> Vec<Move> {
    let steps = |cycle: &'a Cycle| cycle.iter().copied().circular_tuple_windows();
    let steps = cycles.into_iter().flat_map(steps);
    steps.map(|(to, from)| Move { to, from }).collect()
}

fn paired(group: &[Idx<Case>]) -> Vec<Cycle> {
    let (lesser, greater) = group.split_at(group.len() / 2);
    let pairs = lesser.iter().zip(greater).map(|(a, b)| vec![*a, *b]);
    let mut cycles = pairs.collect_vec();
    if let Some(last) = cycles.last_mut() {
        last.extend(greater.get(lesser.len()));
    }
    cycles
}

/// Each item of a list of tags counts by itself.
fn metadata(case: &Case) -> Vec<(String, &str)> {
    let fields = case.fields().into_iter();
    let mut all = Vec::new();
    for field in fields.filter(|field| field.role == Role::Metadata) {
        let values = leaves(field.value).into_iter();
        all.extend(values.map(|value| (field.name.to_string(), value.raw())));
    }
    all.sort();
    all
}
