//! Chooses which hidden case is overwritten with a copy of which.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::idx::Indexed;
use crate::package::{Case, Move, Role, Side};
use crate::run::probe::cases::{HiddenCases, Rank};
use crate::run::probe::hash;
use crate::run::probe::value::{leaves, size};

pub struct Donors<'a> {
    hidden: &'a HiddenCases<'a>,
    /// The cases on file, from the least answer to the greatest.
    pub by_answer: Vec<Rank>,
    /// For each, a hash of the tags and weights that it shares with another, over which totals may be taken.
    pub tags: Vec<u64>,
    /// The values of answers that several cases have, by which totals may be listed.
    pub classes: HashSet<String>,
}

impl<'a> Donors<'a> {
    pub fn new(hidden: &'a HiddenCases<'a>) -> Self {
        let cases = || hidden.on_file.iter().map(|it| &hidden.cases[*it]);
        let answers = cases()
            .map(|case| case.answer().map(|it| it.value))
            .collect_vec();
        let sizes = answers
            .iter()
            .map(|it| it.map_or(0.0, size))
            .zip(cases().map(|it| it.record.span.len()));
        let sizes = sizes
            .enumerate()
            .sorted_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let tags = cases().map(tags_of).collect_vec();
        let counts = tags.iter().flatten().counts();
        let shared = |own: &Vec<_>| hash(own.iter().filter(|tag| counts[tag] > 1).collect_vec());
        let mut classes: HashSet<_> = answers
            .iter()
            .flatten()
            .map(|it| it.text().into_owned())
            .collect();
        if classes.len() * 2 > answers.len() {
            classes.clear();
        }
        Self {
            hidden,
            by_answer: sizes.map(|(rank, _)| rank).collect(),
            tags: tags.iter().map(shared).collect(),
            classes,
        }
    }

    pub fn step(&self, to: Rank, from: Rank) -> Move {
        let on_file = &self.hidden.on_file;
        Move {
            to: on_file[to],
            from: on_file[from],
        }
    }

    pub fn trade(&self, a: Rank, b: Rank) -> [Move; 2] {
        [self.step(a, b), self.step(b, a)]
    }

    /// Pairs the cases of each kind, lesser answers with greater ones so that most of them change. Then the odd ones.
    pub fn pairs<K: Eq + Hash>(
        &self,
        ranks: &[Rank],
        kind: impl Fn(Rank) -> K,
    ) -> (Vec<[Rank; 2]>, Vec<Rank>) {
        let (mut pairs, mut odd) = (Vec::new(), Vec::new());
        for alike in ranks
            .iter()
            .copied()
            .into_group_map_by(|rank| kind(*rank))
            .values()
        {
            let (lesser, greater) = alike.split_at(alike.len() / 2);
            pairs.extend(lesser.iter().zip(greater).map(|(a, b)| [*a, *b]));
            odd.extend(greater.get(lesser.len()));
        }
        pairs.sort_unstable();
        odd.sort_unstable();
        (pairs, odd)
    }

    /// Moves to make together. The first two groups overwrite each case once, with one that fared alike, and mirror
    /// each other: what changes a sum in one changes it in the other. No group overwrites its own donors.
    ///
    /// A case that fared like no other gets groups of its own, and so do those that `gets_more` picks.
    pub fn groups(&self, ranks: &[Rank], marks: &[u64], gets_more: &[Rank]) -> Vec<Vec<Move>> {
        let (mut pairs, odd) = self.pairs(ranks, |rank| (self.tags[rank], marks[rank]));
        let donors: HashMap<_, _> = pairs
            .iter()
            .map(|it| (self.tags[it[0]], marks[it[0]]))
            .zip(0..)
            .collect();
        let donor_of = |rank: Rank| donors.get(&(self.tags[rank], marks[rank]));
        let (odd, strangers): (Vec<_>, Vec<_>) =
            odd.into_iter().partition(|it| donor_of(*it).is_some());
        let (across_tags, alone) = self.pairs(&strangers, |rank| marks[rank]);
        pairs.extend(across_tags);
        // Otherwise one half would leave only the greater answers, and perhaps only one class.
        pairs.iter_mut().step_by(2).for_each(|pair| pair.reverse());
        let odd = odd
            .into_iter()
            .filter_map(|rank| Some(self.step(rank, pairs[*donor_of(rank)?][1])));
        let first = pairs
            .iter()
            .map(|[a, b]| self.step(*a, *b))
            .chain(odd)
            .collect();
        let second = pairs.iter().map(|[a, b]| self.step(*b, *a)).collect();
        let singles = alone
            .iter()
            .chain(gets_more)
            .unique()
            .flat_map(|rank| self.extremes(*rank, marks));
        let groups = [first, second]
            .into_iter()
            .chain(singles.map(|step| vec![step]));
        groups.filter(|group: &Vec<_>| !group.is_empty()).collect()
    }

    /// The least and the greatest of the others, so that a hint of one bit is likely to turn. Failing those, a sample.
    fn extremes(&self, rank: Rank, marks: &[u64]) -> Vec<Move> {
        let others = self.by_answer.iter().copied().filter(|it| *it != rank);
        let (alike, unlike): (Vec<_>, Vec<_>) = others.partition(|it| marks[*it] == marks[rank]);
        let others = if alike.is_empty() { unlike } else { alike };
        let ends = others.first().into_iter().chain(others.last()).unique();
        let samples = self
            .hidden
            .cases
            .indexed()
            .filter(|(_, it)| it.side == Side::Visible);
        let to = self.hidden.on_file[rank];
        let samples = samples
            .take(usize::from(others.is_empty()))
            .map(|(from, _)| Move { to, from });
        ends.map(|donor| self.step(rank, *donor))
            .chain(samples)
            .collect()
    }
}

/// Each item of a list of tags counts by itself. So does a note, which may be a tag by another name.
pub fn tags_of(case: &Case) -> Vec<(String, String)> {
    let fields = case.fields().into_iter();
    let tags = fields
        .filter(|it| it.role == Role::Metadata || (it.role == Role::Note && it.value.is_scalar()));
    let values = tags.flat_map(|it| {
        leaves(it.value)
            .into_iter()
            .map(move |leaf| (it.name.to_string(), leaf.text().into()))
    });
    values.sorted().collect()
}
