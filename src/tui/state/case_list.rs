//! The cases of one outcome, grouped and filtered.

use std::sync::Arc;

use rayon::prelude::*;

use super::joined_case::{self, Group, JoinedCase};
use super::traits::{Passes, Traits};
use super::{CaseRef, Filter, Order};
use crate::idx::{Idx, Indexed};
use crate::load::Snapshot;
use crate::outcome::Outcome;
use crate::package::Resource;
use crate::tui::difference;
use crate::tui::widgets::Motion;
use crate::tui::widgets::list::List;
use crate::tui::widgets::query::Query;

/// How many cases one thread searches at a time.
const BATCH: usize = 256;
/// How many cases are searched between two frames, so that a key never waits for a whole large package.
const STEP: usize = 16 * BATCH;
/// How many have their traits read between two frames, which one thread does.
const READING_STEP: usize = 8 * BATCH;

pub struct CaseList {
    pub snapshot: Arc<Snapshot>,
    outcome: Option<Idx<Outcome>>,
    pub all: Vec<JoinedCase>,
    pub traits: Traits,
    pub list: List<CaseRow>,
    /// The passes of each group that is listed, whichever of its cases the search and the switches leave.
    groups: Vec<(Group, Passes)>,
    /// The filter that the rows have passed.
    applied: Option<Filter>,
    /// How many cases at the end of the list have yet to be searched. They stay listed until then.
    unsearched: usize,
    /// A case to select if it is listed once all traits are read.
    wanted: Option<Idx<JoinedCase>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseRow {
    Group { group: Group, listed: u32 },
    Case(Idx<JoinedCase>),
    Resources,
    Resource(Idx<Resource>),
}

impl CaseRow {
    pub fn case(&self) -> Option<Idx<JoinedCase>> {
        match self {
            Self::Case(case) => Some(*case),
            Self::Group { .. } | Self::Resources | Self::Resource(_) => None,
        }
    }
}

impl CaseList {
    /// `earlier` is what statuses are compared with.
    pub fn new(
        snapshot: Arc<Snapshot>,
        outcome: Option<Idx<Outcome>>,
        earlier: Option<Arc<Snapshot>>,
    ) -> Self {
        let mut cases = Self {
            all: joined_case::all(&snapshot, outcome),
            traits: Traits::new(outcome.map(|at| &snapshot.outcomes[at]), earlier),
            snapshot,
            outcome,
            list: List::default(),
            groups: Vec::new(),
            applied: None,
            unsearched: 0,
            wanted: None,
        };
        // Joining a long list has taken most of a frame already.
        let is_long = cases.all.len() > READING_STEP;
        cases.read_traits(if is_long { BATCH } else { READING_STEP });
        cases
    }

    /// Takes the place of an older list, at the case with the same side and id.
    pub fn succeed(&mut self, mut older: Self, filter: &Filter) {
        let same = self.namesake_of_selected(&older);
        self.list = std::mem::take(&mut older.list);
        self.apply(filter, same);
        self.wanted = same.filter(|_| self.selected_index() != same);
    }

    /// Lists what passes the filter, and selects a case if it is among that.
    pub fn apply(&mut self, filter: &Filter, selected: Option<Idx<JoinedCase>>) {
        let passing = match &self.applied {
            Some(applied) if filter.narrows(applied) => self.listed(),
            _ => self.arranged(filter),
        };
        self.unsearched = if filter.text.is_empty() {
            0
        } else {
            passing.len()
        };
        self.applied = Some(filter.clone());
        self.search_step(passing, filter, selected);
    }

    pub fn has_unfinished_work(&self) -> bool {
        self.unsearched > 0 || self.has_unread_traits()
    }

    pub fn work_on(&mut self, filter: &Filter) {
        if self.unsearched > 0 {
            let selected = self.selected_index();
            self.search_step(self.listed(), filter, selected);
            if self.selected_index() != selected {
                self.go(Motion::Start, 0);
            }
            return;
        }
        self.read_traits(READING_STEP);
        let uses_traits = filter.tag.is_some() || filter.order != Order::Package;
        if !self.has_unread_traits() && (uses_traits || super::is_of_predictions(&self.snapshot)) {
            self.applied = None;
            self.apply(filter, self.wanted.or(self.selected_index()));
        }
    }

    pub fn passes(&self, group: Group) -> Passes {
        let own = self.groups.iter().find(|(own, _)| *own == group);
        own.map(|(_, passes)| *passes).unwrap_or_default()
    }

    /// False if the filter hides it.
    pub fn select(&mut self, case: Idx<JoinedCase>) -> bool {
        self.list.select(|row| *row == CaseRow::Case(case))
    }

    /// Moves, stepping over headings.
    pub fn go(&mut self, motion: Motion, height: usize) {
        let from = self.list.position();
        self.list.go(motion, height);
        if let Some(CaseRow::Group { .. } | CaseRow::Resources) = self.list.selected() {
            let goes_up = (1..from).contains(&self.list.position());
            self.list
                .go(Motion::Rows(if goes_up { -1 } else { 1 }), height);
        }
    }

    pub fn selected_index(&self) -> Option<Idx<JoinedCase>> {
        self.list.selected()?.case()
    }

    pub fn selected(&self) -> Option<CaseRef<'_>> {
        Some(self.get(self.selected_index()?))
    }

    pub fn get(&self, at: Idx<JoinedCase>) -> CaseRef<'_> {
        self.refer_to(&self.all[at])
    }

    pub fn refer_to<'a>(&'a self, joined: &'a JoinedCase) -> CaseRef<'a> {
        CaseRef {
            snapshot: &self.snapshot,
            outcome: self.outcome,
            joined,
        }
    }

    pub fn find(&self, is_wanted: impl FnMut(CaseRef<'_>) -> bool) -> Option<Idx<JoinedCase>> {
        let mut all = self.all.iter().map(|joined| self.refer_to(joined));
        all.position(is_wanted).map(Idx::new)
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        Some(&self.snapshot.outcomes[self.outcome?])
    }

    pub fn resources(&self) -> &[Resource] {
        let package = self.snapshot.package.as_ref();
        package.map_or(&[], |package| &package.resources)
    }

    fn namesake_of_selected(&self, older: &Self) -> Option<Idx<JoinedCase>> {
        let at = older.selected_index()?;
        let old = older.get(at);
        let is_namesake =
            |new: CaseRef<'_>| old.joined.side == new.joined.side && old.id() == new.id();
        // It is most often where it was, which saves comparing every id.
        if at.get() < self.all.len() && is_namesake(self.get(at)) {
            return Some(at);
        }
        self.find(is_namesake)
    }

    fn listed(&self) -> Vec<Idx<JoinedCase>> {
        self.list.rows().iter().filter_map(CaseRow::case).collect()
    }

    fn has_unread_traits(&self) -> bool {
        self.traits.cases_read() < self.all.len()
    }

    fn read_traits(&mut self, count: usize) {
        for joined in self
            .all
            .iter_mut()
            .skip(self.traits.cases_read())
            .take(count)
        {
            let (snapshot, outcome) = (&*self.snapshot, self.outcome);
            let case = CaseRef {
                snapshot,
                outcome,
                joined,
            };
            let is_right = || {
                Some(difference::are_alike([
                    case.prediction()?.json(),
                    case.answer()?,
                ]))
            };
            joined.passed = case.joined.passed.or_else(is_right);
            self.traits.read(CaseRef {
                snapshot,
                outcome,
                joined,
            });
        }
    }

    /// The cases that pass all but the search, in order.
    fn arranged(&mut self, filter: &Filter) -> Vec<Idx<JoinedCase>> {
        let has_tag = filter.tag.as_deref().map(|tag| self.traits.with_tag(tag));
        let mut groups: Vec<(Group, Passes)> = Vec::new();
        let mut cases = Vec::with_capacity(self.all.len());
        for (at, joined) in self.all.indexed() {
            if has_tag.as_ref().is_some_and(|has_tag| !has_tag(at)) {
                continue;
            }
            if groups
                .last()
                .is_none_or(|(group, _)| *group != joined.group())
            {
                groups.push((joined.group(), Passes::default()));
            }
            if let Some((_, passes)) = groups.last_mut() {
                passes.count(joined.passed);
            }
            let is_listed = (!filter.leaks || self.get(at).has_leak())
                && (!filter.failures || joined.has_failed())
                && (filter.side.is_none() || joined.side == filter.side);
            cases.extend(is_listed.then_some(at));
        }
        if filter.order != Order::Package {
            let rank =
                |at: &Idx<JoinedCase>| self.traits.rank(*at, self.all[*at].passed, filter.order);
            for group in cases.chunk_by_mut(|a, b| self.all[*a].group() == self.all[*b].group()) {
                group.sort_by_cached_key(rank);
            }
        }
        self.groups = groups;
        cases
    }

    /// Takes one step of the search through these cases, and lists what is left.
    fn search_step(
        &mut self,
        mut passing: Vec<Idx<JoinedCase>>,
        filter: &Filter,
        selected: Option<Idx<JoinedCase>>,
    ) {
        let start = passing.len() - self.unsearched;
        let step = start..passing.len().min(start + STEP);
        let found: Vec<_> = passing[step.clone()]
            .par_chunks(BATCH)
            .map_with(filter.query(), |query, batch| self.mentioning(query, batch))
            .flatten_iter()
            .collect();
        self.unsearched -= step.len();
        passing.splice(step, found);
        self.list.replace(self.rows(&passing, filter));
        if !selected.is_some_and(|case| self.select(case)) {
            self.go(Motion::Rows(0), 0);
        }
    }

    fn rows(&self, cases: &[Idx<JoinedCase>], filter: &Filter) -> Vec<CaseRow> {
        let mut rows = Vec::with_capacity(cases.len() + self.groups.len());
        let mut rest = cases;
        while let Some(first) = rest.first() {
            let own = self.all[*first].group();
            let group;
            (group, rest) = rest.split_at(rest.partition_point(|at| self.all[*at].group() == own));
            rows.push(CaseRow::Group {
                group: own,
                listed: group.len() as u32,
            });
            rows.extend(group.iter().copied().map(CaseRow::Case));
        }
        if filter.is_empty() && !self.resources().is_empty() {
            rows.push(CaseRow::Resources);
            rows.extend(
                self.resources()
                    .indexed()
                    .map(|(at, _)| CaseRow::Resource(at)),
            );
        }
        rows
    }

    fn mentioning(&self, query: &Query, cases: &[Idx<JoinedCase>]) -> Vec<Idx<JoinedCase>> {
        // Looked up before any is searched, so that the waits for memory overlap.
        let texts = Vec::from_iter(cases.iter().map(|at| texts(self.get(*at))));
        std::iter::zip(cases, texts)
            .filter(|(_, texts)| texts.iter().any(|text| query.is_in(text)))
            .map(|(at, _)| *at)
            .collect()
    }
}

/// An entry spells out its id, which a record may owe to its file's name.
fn texts(case: CaseRef<'_>) -> [&str; 2] {
    let record = case.record().map_or("", |case| case.record.text());
    [
        record,
        case.entry()
            .map_or_else(|| case.id(), |entry| entry.place.text()),
    ]
}
