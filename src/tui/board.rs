//! The list of cases for one outcome: package and result joined, grouped and filtered.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::cursor::Cursor;
use super::filter::{Filter, Query};
use super::keys::Motion;
use crate::audit::Finding;
use crate::load::Snapshot;
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Lookup, Side};
use crate::source::Place;

pub struct Board {
    pub snapshot: Arc<Snapshot>,
    pub outcome: usize,
    /// Visible, then hidden, then unmarked.
    pub items: Vec<Item>,
    pub rows: Vec<Row>,
    pub cursor: Cursor,
    /// The filter that the rows have passed.
    applied: Option<Filter>,
    /// What the solution said to each record, where caselens was the judge.
    replies: HashMap<usize, Place>,
}

/// A case in the package, in the result, or in both.
pub struct Item {
    pub record: Option<usize>,
    pub entry: Option<usize>,
    pub side: Option<Side>,
    /// Indices into the snapshot's findings, worst first.
    pub findings: Vec<usize>,
    /// Leaks of other cases that are written in this one.
    hosted: Vec<usize>,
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
        if let Self::Item(item) = self { Some(item) } else { None }
    }
}

/// Names a case across reloads.
pub type CaseKey = (Option<Side>, String);

impl Board {
    pub fn new(snapshot: Arc<Snapshot>, outcome: usize) -> Self {
        let (items, replies) = (items(&snapshot, outcome), replies(&snapshot, outcome).unwrap_or_default());
        Self { snapshot, outcome, items, rows: Vec::new(), cursor: Cursor::default(), applied: None, replies }
    }

    /// Lists what passes the filter, and keeps the selection if it is among that.
    pub fn list(&mut self, filter: &Filter, selected: Option<usize>) {
        let query = Query::new(&filter.query);
        let passes = |item: &Item| {
            let (case, entry) = (self.case(item), self.entry(item));
            let texts =
                [Some(self.id(item)), entry.map(|entry| entry.place.text()), case.map(|case| case.record.text())];
            (!filter.leaks || self.findings(item).any(Finding::is_leak))
                && (!filter.failures || entry.is_some_and(|entry| entry.passed == Some(false)))
                && filter.side.is_none_or(|side| item.side == Some(side))
                && texts.into_iter().flatten().any(|text| query.is_in(text))
        };
        let candidates: Vec<_> = match &self.applied {
            Some(applied) if filter.narrows(applied) => self.rows.iter().filter_map(|row| row.item()).collect(),
            _ => (0..self.items.len()).collect(),
        };
        let passing: Vec<_> =
            candidates.into_par_iter().with_min_len(1024).filter(|at| passes(&self.items[*at])).collect();
        self.applied = Some(filter.clone());
        self.rows.clear();
        for group in passing.chunk_by(|a, b| self.items[*a].side == self.items[*b].side) {
            self.rows.push(Row::Group { side: self.items[group[0]].side, count: group.len() });
            self.rows.extend(group.iter().map(|item| Row::Item(*item)));
        }
        let resources =
            self.snapshot.package.as_ref().filter(|_| filter.is_empty()).map_or(0, |package| package.resources.len());
        self.rows
            .extend((resources > 0).then_some(Row::Resources).into_iter().chain((0..resources).map(Row::Resource)));
        if !selected.is_some_and(|item| self.select(item)) {
            self.go(Motion::Rows(0), 0);
        }
    }

    /// False if the filter hides it.
    pub fn select(&mut self, item: usize) -> bool {
        self.rows.iter().position(|row| *row == Row::Item(item)).map(|row| self.cursor.selected = row).is_some()
    }

    /// Moves, stepping over headings.
    pub fn go(&mut self, motion: Motion, height: usize) {
        let from = self.cursor.selected;
        self.cursor.go(motion, self.rows.len(), height);
        if matches!(self.rows.get(self.cursor.selected), Some(Row::Group { .. } | Row::Resources)) {
            let goes_up = self.cursor.selected < from && self.cursor.selected > 0;
            self.cursor.go(Motion::Rows(if goes_up { -1 } else { 1 }), self.rows.len(), height);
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
        self.items.iter().position(|item| item.side == *side && self.id(item) == id)
    }

    pub fn item_with(&self, finding: usize) -> Option<usize> {
        self.items.iter().position(|item| item.findings.contains(&finding))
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
        self.case(item).map(|case| case.id.as_str()).or_else(|| self.entry(item)?.id.as_deref()).unwrap_or("?")
    }

    pub fn findings<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Finding> {
        item.findings.iter().map(|finding| &self.snapshot.findings[*finding])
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

fn items(snapshot: &Snapshot, outcome: usize) -> Vec<Item> {
    let cases = snapshot.package.as_ref().map_or(&[][..], |package| &package.cases);
    let (entries, pairing) =
        (snapshot.outcomes.get(outcome).map_or(&[][..], Outcome::entries), snapshot.pairings.get(outcome));
    let item = |record, entry, side| Item { record, entry, side, findings: Vec::new(), hosted: Vec::new() };
    let mut items: Vec<_> = cases
        .iter()
        .enumerate()
        .map(|(at, case)| item(Some(at), pairing.and_then(|pairing| pairing.entry_of[at]), Some(case.side)))
        .collect();
    let mut item_of_entry = Vec::new();
    for (at, (entry, record)) in entries.iter().zip(pairing.iter().flat_map(|pairing| &pairing.record_of)).enumerate() {
        item_of_entry.push(record.filter(|record| items[*record].entry == Some(at)).unwrap_or_else(|| {
            items.push(item(*record, Some(at), record.map(|record| cases[record].side).or(entry.side)));
            items.len() - 1
        }));
    }

    let mut samples: Vec<_> = cases
        .iter()
        .enumerate()
        .filter(|(_, case)| case.side == Side::Visible)
        .map(|(at, case)| (&case.record, at))
        .collect();
    samples.extend(entries.iter().map(|entry| &entry.place).zip(item_of_entry.iter().copied()));
    let start = |place: &Place| (place.source.identity(), place.span.start);
    samples.sort_by_key(|(place, _)| start(place));
    for (index, finding) in
        snapshot.findings.iter().enumerate().filter(|(_, finding)| finding.outcome.is_none_or(|own| own == outcome))
    {
        let owner = finding.entry.map(|entry| item_of_entry[entry]).or(finding.record);
        owner.into_iter().for_each(|owner| items[owner].findings.push(index));
        let host = finding.place().filter(|_| finding.is_leak()).and_then(|place| {
            samples[..samples.partition_point(|(other, _)| start(other) <= start(place))]
                .last()
                .filter(|(around, _)| around.contains(place))
        });
        host.filter(|(_, host)| Some(*host) != owner).into_iter().for_each(|(_, host)| items[*host].hosted.push(index));
    }
    items.sort_by_key(|item| (item.side.is_none(), item.side));
    items
}

fn replies(snapshot: &Snapshot, outcome: usize) -> Option<HashMap<usize, Place>> {
    let run = snapshot.outcomes.get(outcome)?.run.as_ref()?;
    let lookup = Lookup::new(&snapshot.package.as_ref()?.cases);
    Some(
        run.exchanges
            .iter()
            .filter_map(|call| Some((lookup.find(call.args.json()).record()?, call.reply.clone()?)))
            .collect(),
    )
}
