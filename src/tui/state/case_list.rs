//! The cases of one outcome, grouped and filtered.

use std::sync::Arc;

use rayon::prelude::*;

use super::filter::Filter;
use super::joined_case::{self, JoinedCase};
use crate::audit::Finding;
use crate::idx::{Idx, Indexed};
use crate::load::Snapshot;
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Mode, Resource, Side};
use crate::source::Place;
use crate::tui::widgets::Motion;
use crate::tui::widgets::list::List;
use crate::tui::widgets::query::Query;

/// How many cases one thread searches at a time.
const BATCH: usize = 256;
/// How many cases are searched between two frames, so that a key never waits for a whole large package.
const STEP: usize = 16 * BATCH;

pub struct CaseList {
    pub snapshot: Arc<Snapshot>,
    outcome: Option<Idx<Outcome>>,
    pub all: Vec<JoinedCase>,
    pub list: List<CaseRow>,
    /// The filter that the rows have passed.
    applied: Option<Filter>,
    /// How many cases at the end of the list have yet to be searched. They stay listed until then.
    unsearched: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseRow {
    Group { side: Option<Side>, count: usize },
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
    pub fn new(snapshot: Arc<Snapshot>, outcome: Option<Idx<Outcome>>) -> Self {
        Self {
            all: joined_case::all(&snapshot, outcome),
            snapshot,
            outcome,
            list: List::default(),
            applied: None,
            unsearched: 0,
        }
    }

    /// Takes the place of an older list, at the case with the same side and id.
    pub fn succeed(&mut self, mut older: Self, filter: &Filter) {
        let same = self.namesake_of_selected(&older);
        self.list = std::mem::take(&mut older.list);
        self.apply(filter, same);
    }

    /// Lists what passes the filter, and selects a case if it is among that.
    pub fn apply(&mut self, filter: &Filter, selected: Option<Idx<JoinedCase>>) {
        let passing = match &self.applied {
            Some(applied) if filter.narrows(applied) => self.listed(),
            _ => self.passing_switches(filter),
        };
        self.unsearched = if filter.text.is_empty() {
            0
        } else {
            passing.len()
        };
        self.applied = Some(filter.clone());
        self.search_step(passing, filter, selected);
    }

    pub fn is_searching(&self) -> bool {
        self.unsearched > 0
    }

    pub fn search_on(&mut self, filter: &Filter) {
        self.search_step(self.listed(), filter, self.selected_index());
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

    pub fn selected(&self) -> Option<&JoinedCase> {
        Some(&self.all[self.selected_index()?])
    }

    pub fn find(&self, is_wanted: impl FnMut(&JoinedCase) -> bool) -> Option<Idx<JoinedCase>> {
        self.all.iter().position(is_wanted).map(Idx::new)
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        Some(&self.snapshot.outcomes[self.outcome?])
    }

    pub fn case(&self, joined: &JoinedCase) -> Option<&Case> {
        Some(&self.snapshot.cases()[joined.case?])
    }

    pub fn entry(&self, joined: &JoinedCase) -> Option<&Entry> {
        Some(&self.outcome()?.entries()[joined.entry?])
    }

    /// What the solution said to it, where caselens was the judge.
    pub fn reply(&self, joined: &JoinedCase) -> Option<&Place> {
        self.snapshot.calls(self.outcome?).reply_to(joined.case?)
    }

    /// What the submitted file has for it, in a run of a prediction problem.
    pub fn prediction(&self, joined: &JoinedCase) -> Option<&Place> {
        let predictions = self.outcome()?.run.as_ref()?.predictions.as_ref()?;
        predictions.get(&self.case(joined)?.id)
    }

    pub fn is_of_predictions(&self) -> bool {
        let package = self.snapshot.package.as_ref();
        package.is_some_and(|package| package.manifest.mode == Mode::Prediction)
    }

    pub fn id(&self, joined: &JoinedCase) -> &str {
        match self.case(joined) {
            Some(case) => &case.id,
            None => self
                .entry(joined)
                .and_then(|entry| entry.id.as_deref())
                .unwrap_or("?"),
        }
    }

    pub fn findings<'a>(&'a self, joined: &'a JoinedCase) -> impl Iterator<Item = &'a Finding> {
        joined
            .findings
            .iter()
            .map(|at| &self.snapshot.findings[*at])
    }

    pub fn has_leak(&self, joined: &JoinedCase) -> bool {
        self.findings(joined).any(Finding::is_leak)
    }

    /// The leaks of this case, and those of others that are written in it.
    pub fn leaks_touching(&self, joined: &JoinedCase) -> Vec<&Finding> {
        let touching = joined.findings.iter().chain(&joined.hosted);
        touching
            .map(|at| &self.snapshot.findings[*at])
            .filter(|finding| finding.is_leak())
            .collect()
    }

    pub fn resources(&self) -> &[Resource] {
        let package = self.snapshot.package.as_ref();
        package.map_or(&[], |package| &package.resources)
    }

    fn namesake_of_selected(&self, older: &Self) -> Option<Idx<JoinedCase>> {
        let at = older.selected_index()?;
        let old = &older.all[at];
        let is_namesake = |new: &JoinedCase| old.side == new.side && older.id(old) == self.id(new);
        // It is most often where it was, which saves comparing every id.
        if self.all.get(at.get()).is_some_and(is_namesake) {
            return Some(at);
        }
        self.find(is_namesake)
    }

    fn listed(&self) -> Vec<Idx<JoinedCase>> {
        self.list.rows().iter().filter_map(CaseRow::case).collect()
    }

    fn passing_switches(&self, filter: &Filter) -> Vec<Idx<JoinedCase>> {
        let has_failed = |joined| self.entry(joined).and_then(|entry| entry.passed) == Some(false);
        self.all
            .indexed()
            .filter(|(_, joined)| !filter.leaks || self.has_leak(joined))
            .filter(|(_, joined)| !filter.failures || has_failed(joined))
            .filter(|(_, joined)| filter.side.is_none() || joined.side == filter.side)
            .map(|(at, _)| at)
            .collect()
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
        let mut rows = Vec::new();
        for group in cases.chunk_by(|a, b| self.all[*a].side == self.all[*b].side) {
            rows.push(CaseRow::Group {
                side: self.all[group[0]].side,
                count: group.len(),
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
        let texts = Vec::from_iter(cases.iter().map(|at| self.texts(&self.all[*at])));
        std::iter::zip(cases, texts)
            .filter(|(_, texts)| texts.iter().any(|text| query.is_in(text)))
            .map(|(at, _)| *at)
            .collect()
    }

    /// An entry spells out its id, which a record may owe to its file's name.
    fn texts(&self, joined: &JoinedCase) -> [&str; 2] {
        let record = self.case(joined).map_or("", |case| case.record.text());
        match self.entry(joined) {
            Some(entry) => [record, entry.place.text()],
            None => [record, self.id(joined)],
        }
    }
}
