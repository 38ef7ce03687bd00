//! Joins the package's cases with a result's entries, and gives each its findings.

use foldhash::HashMap;

use crate::idx::Idx;
use crate::load::Snapshot;
use crate::outcome::Outcome;
use crate::package::{Lookup, Side};
use crate::source::Place;

/// A case in the package, in the result, or in both.
pub struct Item {
    pub record: Option<usize>,
    pub entry: Option<usize>,
    pub side: Option<Side>,
    /// Indices into the snapshot's findings, worst first.
    pub findings: Vec<usize>,
    /// Leaks of other cases that are written in this one.
    pub hosted: Vec<usize>,
}

impl Item {
    fn new(record: Option<usize>, entry: Option<usize>, side: Option<Side>) -> Self {
        Self {
            record,
            entry,
            side,
            findings: Vec::new(),
            hosted: Vec::new(),
        }
    }
}

/// Visible, then hidden, then unmarked.
pub fn all(snapshot: &Snapshot, outcome: usize) -> Vec<Item> {
    let cases = snapshot
        .package
        .as_ref()
        .map_or(&[][..], |package| &package.cases);
    let entries = snapshot
        .outcomes
        .get(outcome)
        .map_or(&[][..], Outcome::entries);
    let pairing = snapshot.pairings.get(outcome);
    let entry_of = |record: usize| pairing?.entry_of(Idx::new(record)).map(Idx::get);
    let mut items: Vec<_> = cases
        .iter()
        .enumerate()
        .map(|(at, case)| Item::new(Some(at), entry_of(at), Some(case.side)))
        .collect();
    let mut item_of_entry = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        let record = pairing
            .and_then(|pairing| pairing.case_of(Idx::new(at)))
            .map(Idx::get);
        item_of_entry.push(
            record
                .filter(|record| entry_of(*record) == Some(at))
                .unwrap_or_else(|| {
                    items.push(Item::new(
                        record,
                        Some(at),
                        record.map(|record| cases[record].side).or(entry.side),
                    ));
                    items.len() - 1
                }),
        );
    }

    let samples = cases
        .iter()
        .zip(0..)
        .filter(|(case, _)| case.side == Side::Visible);
    let samples = samples.map(|(case, item)| (&case.record, item));
    let hosts = Hosts::new(
        samples.chain(
            entries
                .iter()
                .map(|entry| &entry.place)
                .zip(item_of_entry.iter().copied()),
        ),
    );
    for (index, finding) in snapshot.findings_of(outcome) {
        let owner = finding
            .entry
            .map(|entry| item_of_entry[entry.get()])
            .or(finding.case.map(Idx::get));
        if let Some(owner) = owner {
            items[owner].findings.push(index);
        }
        if finding.is_leak()
            && let Some(host) = finding.place().and_then(|place| hosts.around(place))
            && Some(host) != owner
        {
            items[host].hosted.push(index);
        }
    }
    items.sort_by_key(|item| (item.side.is_none(), item.side));
    items
}

/// What the solution said to each record, where caselens was the judge.
pub fn replies(snapshot: &Snapshot, outcome: usize) -> Option<HashMap<usize, Place>> {
    let run = snapshot.outcomes.get(outcome)?.run.as_ref()?;
    let lookup = Lookup::new(&snapshot.package.as_ref()?.cases);
    let replies = run
        .exchanges
        .iter()
        .filter_map(|call| Some((lookup.find(call.args.json()).record()?, call.reply.clone()?)));
    Some(replies.collect())
}

/// The texts that a leak may be written in, each with its item, in order.
struct Hosts<'a>(Vec<(&'a Place, usize)>);

impl<'a> Hosts<'a> {
    fn new(hosts: impl Iterator<Item = (&'a Place, usize)>) -> Self {
        let mut hosts: Vec<_> = hosts.collect();
        hosts.sort_by_key(|(place, _)| start(place));
        Self(hosts)
    }

    fn around(&self, place: &Place) -> Option<usize> {
        let (host, item) = self.0[..self
            .0
            .partition_point(|(host, _)| start(host) <= start(place))]
            .last()?;
        host.contains(place).then_some(*item)
    }
}

fn start(place: &Place) -> (usize, usize) {
    (place.source.identity(), place.span.start)
}
