//! The list of cases for one outcome, grouped and filtered.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::cursor::Cursor;
use super::filter::{Filter, Query};
use super::item::{self, Item};
use super::keys::Motion;
use crate::audit::Finding;
use crate::load::Snapshot;
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Side};
use crate::source::Place;

/// How many cases are searched together.
const BATCH: usize = 256;
/// How many cases are searched between two frames, so that a key never waits for a whole large package.
const STEP: usize = 64 * BATCH;

pub struct Board {
    pub snapshot: Arc<Snapshot>,
    pub outcome: usize,
    /// Visible, then hidden, then unmarked.
    pub items: Vec<Item>,
    pub rows: Vec<Row>,
    pub cursor: Cursor,
    /// The filter that the rows have passed.
    applied: Option<Filter>,
    /// How many items at the end of the list have yet to be searched. They stay listed until then.
    unsearched: usize,
    /// What the solution said to each record, where caselens was the judge.
    replies: HashMap<usize, Place>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Row {
    Group { side: Option<Side>, count: usize },
    Item(usize),
    Resources,
    Resource(usize),
}

impl Row {
    pub fn item(self) -> Option<usize> {
        if let Self::Item(item) = self {
            Some(item)
        } else {
            None
        }
    }
}

/// Names a case across reloads.
pub type CaseKey = (Option<Side>, String);

impl Board {
    pub fn new(snapshot: Arc<Snapshot>, outcome: usize) -> Self {
        let (items, replies) = (
            item::all(&snapshot, outcome),
            item::replies(&snapshot, outcome).unwrap_or_default(),
        );
        Self {
            snapshot,
            outcome,
            items,
            rows: Vec::new(),
            cursor: Cursor::default(),
            applied: None,
            unsearched: 0,
            replies,
        }
    }

    /// Lists what passes the filter, and keeps the selection if it is among that.
    pub fn list(&mut self, filter: &Filter, selected: Option<usize>) {
        let passes = |item: &Item| {
            (!filter.leaks || self.findings(item).any(Finding::is_leak))
                && (!filter.failures
                    || self
                        .entry(item)
                        .is_some_and(|entry| entry.passed == Some(false)))
                && filter.side.is_none_or(|side| item.side == Some(side))
        };
        let passing: Vec<_> = match &self.applied {
            Some(applied) if filter.narrows(applied) => self.listed(),
            _ => (0..self.items.len())
                .filter(|at| passes(&self.items[*at]))
                .collect(),
        };
        self.unsearched = if filter.query.is_empty() {
            0
        } else {
            passing.len()
        };
        self.applied = Some(filter.clone());
        self.narrow(passing, filter, selected);
    }

    pub fn is_searching(&self) -> bool {
        self.unsearched > 0
    }

    pub fn search_on(&mut self, filter: &Filter) {
        self.narrow(self.listed(), filter, self.selected());
    }

    fn listed(&self) -> Vec<usize> {
        self.rows.iter().filter_map(|row| row.item()).collect()
    }

    /// Takes one step of the search through these items, and lists what is left.
    fn narrow(&mut self, mut passing: Vec<usize>, filter: &Filter, selected: Option<usize>) {
        let start = passing.len() - self.unsearched;
        let step = start..passing.len().min(start + STEP);
        let search = |query: &mut Query, batch| self.mentioning(query, batch);
        let batches = passing[step.clone()].par_chunks(BATCH);
        let found: Vec<_> = batches
            .map_with(Query::new(&filter.query), search)
            .flatten_iter()
            .collect();
        self.unsearched -= step.len();
        passing.splice(step, found);

        self.rows.clear();
        for group in passing.chunk_by(|a, b| self.items[*a].side == self.items[*b].side) {
            self.rows.push(Row::Group {
                side: self.items[group[0]].side,
                count: group.len(),
            });
            self.rows.extend(group.iter().map(|item| Row::Item(*item)));
        }
        let resources = self
            .snapshot
            .package
            .as_ref()
            .filter(|_| filter.is_empty())
            .map_or(0, |package| package.resources.len());
        self.rows.extend(
            (resources > 0)
                .then_some(Row::Resources)
                .into_iter()
                .chain((0..resources).map(Row::Resource)),
        );
        if !selected.is_some_and(|item| self.select(item)) {
            self.go(Motion::Rows(0), 0);
        }
    }

    fn mentioning(&self, query: &Query, items: &[usize]) -> Vec<usize> {
        // An entry spells out its id, which a record may owe to its file's name.
        let texts_of = |item: &Item| {
            let entry = self
                .entry(item)
                .map_or_else(|| self.id(item), |entry| entry.place.text());
            [self.case(item).map_or("", |case| case.record.text()), entry]
        };
        // Looked up before any is searched, so that the waits for memory overlap.
        let texts: Vec<_> = items
            .iter()
            .map(|at| (*at, texts_of(&self.items[*at])))
            .collect();
        texts
            .into_iter()
            .filter(|(_, texts)| texts.iter().any(|text| query.is_in(text)))
            .map(|(at, _)| at)
            .collect()
    }

    /// False if the filter hides it.
    pub fn select(&mut self, item: usize) -> bool {
        let row = self.rows.iter().position(|row| *row == Row::Item(item));
        self.cursor.selected = row.unwrap_or(self.cursor.selected);
        row.is_some()
    }

    /// Moves, stepping over headings.
    pub fn go(&mut self, motion: Motion, height: usize) {
        let from = self.cursor.selected;
        self.cursor.go(motion, self.rows.len(), height);
        if matches!(
            self.rows.get(self.cursor.selected),
            Some(Row::Group { .. } | Row::Resources)
        ) {
            let goes_up = self.cursor.selected < from && self.cursor.selected > 0;
            self.cursor.go(
                Motion::Rows(if goes_up { -1 } else { 1 }),
                self.rows.len(),
                height,
            );
        }
    }

    pub fn selected(&self) -> Option<usize> {
        self.rows.get(self.cursor.selected)?.item()
    }

    pub fn selected_item(&self) -> Option<&Item> {
        self.items.get(self.selected()?)
    }

    pub fn key(&self, item: &Item) -> CaseKey {
        (item.side, self.id(item).to_owned())
    }

    pub fn find(&self, (side, id): &CaseKey) -> Option<usize> {
        self.items
            .iter()
            .position(|item| item.side == *side && self.id(item) == id)
    }

    pub fn item_with(&self, finding: usize) -> Option<usize> {
        self.items
            .iter()
            .position(|item| item.findings.contains(&finding))
    }

    pub fn shown_outcome(&self) -> Option<&Outcome> {
        self.snapshot.outcomes.get(self.outcome)
    }

    pub fn case(&self, item: &Item) -> Option<&Case> {
        self.snapshot.package.as_ref()?.cases.get(item.record?)
    }

    pub fn entry(&self, item: &Item) -> Option<&Entry> {
        self.shown_outcome()?.entries().get(item.entry?)
    }

    pub fn reply(&self, item: &Item) -> Option<&Place> {
        self.replies.get(&item.record?)
    }

    pub fn id(&self, item: &Item) -> &str {
        self.case(item)
            .map(|case| case.id.as_str())
            .or_else(|| self.entry(item)?.id.as_deref())
            .unwrap_or("?")
    }

    pub fn findings<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Finding> {
        item.findings
            .iter()
            .map(|finding| &self.snapshot.findings[*finding])
    }

    /// The leaks of this case, and those of others that are written in it.
    pub fn leaks_touching(&self, item: &Item) -> Vec<&Finding> {
        item.findings
            .iter()
            .chain(&item.hosted)
            .map(|at| &self.snapshot.findings[*at])
            .filter(|finding| finding.is_leak())
            .collect()
    }
}
