//! Whose turn each visit is. A visit is the calls about one case.
//!
//! Arguments alone can't tell: cases may share an input, be copies of each other in an experiment, or reach the
//! solution as nothing but a seed's effects. So the order of one run is learned, and taken for that of the others.

use foldhash::HashMap;
use itertools::Itertools;

use super::cases::{HiddenCases, Rank};
use super::track::Tracker;
use crate::idx::{Idx, Indexed};
use crate::outcome::{Entry, Exchange, Outcome};
use crate::package::{Case, Lookup, Matched, Move, Side};
use crate::text::value::fingerprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Nothing has been asked yet.
    Nobody,
    Sample(Option<Idx<Case>>),
    /// An input that both sides have. It is scored, but only the sample's data may go into a reply.
    Shared(Idx<Case>),
    /// The case that it has the contents of is another one if it was overwritten, and none if it is in no file.
    Hidden(Rank, Option<Idx<Case>>),
}

#[derive(Default)]
pub struct Schedule {
    /// The function that starts every visit, where visits call several.
    pub opener: Option<String>,
    visits: Vec<(Matched, Subject)>,
}

impl Subject {
    pub fn case(self) -> Option<Idx<Case>> {
        match self {
            Self::Nobody => None,
            Self::Shared(case) => Some(case),
            Self::Sample(case) | Self::Hidden(_, case) => case,
        }
    }

    pub fn rank(self) -> Option<Rank> {
        match self {
            Self::Hidden(rank, _) => Some(rank),
            _ => None,
        }
    }

    pub fn is_scored(self) -> bool {
        matches!(self, Self::Hidden(..) | Self::Shared(_))
    }
}

impl Schedule {
    pub fn learn(outcome: &Outcome, hidden: &HiddenCases<'_>, lookup: &Lookup) -> Self {
        let calls = outcome.run.as_ref().map_or(&[][..], |run| &run.exchanges);
        let mut schedule = Self {
            opener: opener(calls, outcome.entries().len()),
            visits: Vec::new(),
        };
        let mut tracker = Tracker::new(&schedule, hidden, lookup, &[]);
        calls.iter().for_each(|call| drop(tracker.follow(call)));
        let mut visits = tracker.visits;
        let is_clear = |(matched, subject): &(Matched, Subject)| {
            matched.case().is_some() && !matches!(subject, Subject::Shared(_))
        };
        if !visits.iter().all(is_clear) || !visits.iter().map(|(it, _)| key(*it)).all_unique() {
            match subjects_of_entries(&visits, outcome.entries(), hidden) {
                Some(subjects) => {
                    (visits.iter_mut().zip(subjects)).for_each(|(it, new)| it.1 = new)
                }
                None => share_out(&mut visits, hidden),
            }
        }
        schedule.visits = visits;
        schedule
    }

    /// For what each visit's arguments match, the subjects in their order, once the moves are made.
    pub fn turns(&self, moves: &[Move]) -> HashMap<Key, Vec<Subject>> {
        let donors: HashMap<_, _> = moves.iter().map(|it| (Some(it.to), it.from)).collect();
        let visits = self.visits.iter();
        let matches: HashMap<_, _> = visits.map(|(matched, it)| (it.case(), *matched)).collect();
        let mut turns = HashMap::<_, Vec<_>>::default();
        for &(mut matched, mut subject) in &self.visits {
            if let Subject::Hidden(_, contents) = &mut subject
                && let Some(&donor) = donors.get(contents)
            {
                *contents = Some(donor);
                matched = matches.get(contents).copied().unwrap_or_default();
            }
            turns.entry(key(matched)).or_default().push(subject);
        }
        turns
    }
}

pub type Key = [Option<Idx<Case>>; 2];

pub fn key(matched: Matched) -> Key {
    [matched.visible, matched.hidden]
}

/// A function that is called once for each entry, with other calls between or with nothing to tell the case by.
fn opener(calls: &[Exchange], entries: usize) -> Option<String> {
    let functions = calls.iter().map(|call| &call.function);
    let counts = functions.clone().counts();
    let opener = functions.clone().find(|it| counts[it] == entries)?;
    let (first, last) = functions
        .positions(|it| it == opener)
        .minmax()
        .into_option()?;
    let is_interleaved = last - first >= entries;
    (is_interleaved || calls[first].args.json().is_blank()).then(|| opener.clone())
}

/// If the result lists as many cases as were visited, and in the same order as far as the arguments show.
fn subjects_of_entries(
    visits: &[(Matched, Subject)],
    entries: &[Entry],
    hidden: &HiddenCases<'_>,
) -> Option<Vec<Subject>> {
    let samples = hidden
        .cases
        .indexed()
        .filter(|(_, it)| it.side == Side::Visible);
    let samples: HashMap<_, _> = samples.map(|(index, it)| (Some(&it.id), index)).collect();
    let subject = |entry: &Entry| match hidden.rank_of(entry) {
        Some(rank) => Subject::Hidden(rank, hidden.index(rank)),
        None => Subject::Sample(samples.get(&entry.id.as_ref()).copied()),
    };
    let mut subjects = entries.iter().map(subject).collect_vec();
    if subjects.len() < visits.len() {
        // The result leaves the samples out.
        let unlisted = visits
            .iter()
            .map(|(_, it)| *it)
            .take(visits.len() - subjects.len());
        subjects.splice(
            ..0,
            unlisted.take_while(|it| matches!(it, Subject::Sample(_))),
        );
    }
    let counts = visits.iter().map(|(matched, _)| key(*matched)).counts();
    let (agreed, disputed): (Vec<_>, Vec<_>) = (visits.iter().zip(&subjects))
        .filter(|((matched, _), _)| matched.case().is_some() && counts[&key(*matched)] == 1)
        .partition(|((matched, _), subject)| matched.case() == subject.case());
    let is_listed = subjects.len() == visits.len() && subjects.iter().any(|it| it.is_scored());
    (is_listed && agreed.len() >= disputed.len()).then_some(subjects)
}

/// Hidden cases with one input take the visits that match it in the order of their files.
fn share_out(visits: &mut [(Matched, Subject)], hidden: &HiddenCases<'_>) {
    let input = |case: Idx<Case>| fingerprint(hidden.cases[case].inputs().map(|it| it.value));
    let holders = (0..hidden.on_file.len()).into_group_map_by(|rank| input(hidden.on_file[*rank]));
    let by_case = visits.iter_mut().filter_map(|(_, subject)| match *subject {
        Subject::Hidden(_, Some(case)) => Some((case, subject)),
        _ => None,
    });
    for (case, subjects) in by_case.into_group_map() {
        let ranks = &holders[&input(case)];
        let each = (subjects.len() / ranks.len()).max(1);
        let turns = ranks
            .iter()
            .flat_map(|rank| std::iter::repeat_n(*rank, each));
        for (subject, rank) in subjects.into_iter().zip(turns) {
            *subject = Subject::Hidden(rank, hidden.index(rank));
        }
    }
}
