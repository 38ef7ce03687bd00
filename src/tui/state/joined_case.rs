//! Joins the package's cases with a result's entries, and gives each its findings.

use crate::audit::Finding;
use crate::idx::{Idx, Indexed};
use crate::load::Snapshot;
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Side};
use crate::source::Place;

/// A case in the package, in the result, or in both.
pub struct JoinedCase {
    pub case: Option<Idx<Case>>,
    pub entry: Option<Idx<Entry>>,
    pub side: Option<Side>,
    /// Worst first.
    pub findings: Vec<Idx<Finding>>,
    /// Leaks of other cases that are written in this one.
    pub hosted: Vec<Idx<Finding>>,
}

/// The joined cases while they are still in the package's order, with unpaired entries after them.
struct Join {
    all: Vec<JoinedCase>,
    /// For each entry.
    of_entry: Vec<Idx<JoinedCase>>,
}

/// Visible, then hidden, then unmarked.
pub fn all(snapshot: &Snapshot, outcome: Option<Idx<Outcome>>) -> Vec<JoinedCase> {
    let cases = snapshot.cases();
    let entries = outcome.map_or(&[][..], |at| snapshot.outcomes[at].entries());
    let mut join = Join {
        all: Vec::with_capacity(cases.len()),
        of_entry: Vec::with_capacity(entries.len()),
    };
    for (at, case) in cases.indexed() {
        join.push(Some(at), Some(case.side));
    }
    for (at, entry) in entries.indexed() {
        let case = outcome.and_then(|outcome| snapshot.pairing(outcome).case_of(at));
        let side = case.map(|case| cases[case].side).or(entry.side);
        join.add_entry(at, case, side);
    }
    let hosts = join.hosts(cases, entries);
    for (at, finding) in snapshot.findings_in(outcome.unwrap_or(Idx::FIRST)) {
        join.add_finding(at, finding, &hosts);
    }
    join.all
        .sort_by_key(|case| (case.side.is_none(), case.side));
    join.all
}

impl Join {
    fn of_case(case: Idx<Case>) -> Idx<JoinedCase> {
        Idx::new(case.get())
    }

    fn push(&mut self, case: Option<Idx<Case>>, side: Option<Side>) -> Idx<JoinedCase> {
        self.all.push(JoinedCase {
            case,
            entry: None,
            side,
            findings: Vec::new(),
            hosted: Vec::new(),
        });
        Idx::new(self.all.len() - 1)
    }

    /// A case's second entry gets a row of its own.
    fn add_entry(&mut self, entry: Idx<Entry>, case: Option<Idx<Case>>, side: Option<Side>) {
        let joined = match case.map(Self::of_case) {
            Some(joined) if self.all[joined].entry.is_none() => joined,
            _ => self.push(case, side),
        };
        self.all[joined].entry = Some(entry);
        self.of_entry.push(joined);
    }

    fn add_finding(&mut self, at: Idx<Finding>, finding: &Finding, hosts: &Hosts<'_>) {
        let by_entry = finding.entry.map(|entry| self.of_entry[entry.get()]);
        let owner = by_entry.or(finding.case.map(Self::of_case));
        if let Some(owner) = owner {
            self.all[owner].findings.push(at);
        }
        if finding.is_leak()
            && let Some(host) = finding.place().and_then(|place| hosts.around(place))
            && Some(host) != owner
        {
            self.all[host].hosted.push(at);
        }
    }

    fn hosts<'a>(&self, cases: &'a [Case], entries: &'a [Entry]) -> Hosts<'a> {
        let samples = cases
            .indexed()
            .filter(|(_, case)| case.side == Side::Visible)
            .map(|(at, case)| (&case.record, Self::of_case(at)));
        let places = entries.iter().map(|entry| &entry.place);
        let mut hosts = Vec::from_iter(samples.chain(places.zip(self.of_entry.iter().copied())));
        hosts.sort_by_key(|(place, _)| start(place));
        Hosts(hosts)
    }
}

/// The texts that a leak may be written in, in order.
struct Hosts<'a>(Vec<(&'a Place, Idx<JoinedCase>)>);

impl Hosts<'_> {
    fn around(&self, place: &Place) -> Option<Idx<JoinedCase>> {
        let passed = self
            .0
            .partition_point(|(host, _)| start(host) <= start(place));
        let (host, joined) = self.0[..passed].last()?;
        host.contains(place).then_some(*joined)
    }
}

fn start(place: &Place) -> (usize, usize) {
    (place.source.identity(), place.span.start)
}
