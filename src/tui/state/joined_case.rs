//! Joins the package's cases with a result's entries, and gives each its findings.

use super::is_of_predictions;
use crate::audit::Finding;
use crate::idx::{Idx, Indexed};
use crate::load::Snapshot;
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Side};
use crate::source::Place;

/// A case in the package, in the result, or in both.
#[derive(Clone)]
pub struct JoinedCase {
    pub case: Option<Idx<Case>>,
    pub entry: Option<Idx<Entry>>,
    pub side: Option<Side>,
    /// By its status, or else by whether its prediction is its answer.
    pub passed: Option<bool>,
    /// It is the entry that scores a prediction problem's file, and so is no case.
    pub is_whole_file: bool,
    /// Few cases have any, and a small row makes a long list quick to join.
    findings: Option<Box<Findings>>,
}

#[derive(Clone, Default)]
struct Findings {
    own: Vec<Idx<Finding>>,
    hosted: Vec<Idx<Finding>>,
}

/// In the order that they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    WholeFile,
    Marked(Side),
    Unmarked,
}

impl JoinedCase {
    /// Worst first.
    pub fn findings(&self) -> &[Idx<Finding>] {
        self.findings.as_ref().map_or(&[], |all| &all.own)
    }

    /// Leaks of other cases that are written in this one.
    pub fn hosted(&self) -> &[Idx<Finding>] {
        self.findings.as_ref().map_or(&[], |all| &all.hosted)
    }

    pub fn has_failed(&self) -> bool {
        self.passed == Some(false)
    }

    pub fn group(&self) -> Group {
        match self.side {
            _ if self.is_whole_file => Group::WholeFile,
            Some(side) => Group::Marked(side),
            None => Group::Unmarked,
        }
    }
}

/// The joined cases while they are still in the package's order, with unpaired entries after them.
struct Join {
    all: Vec<JoinedCase>,
    /// For each entry.
    of_entry: Vec<Idx<JoinedCase>>,
}

/// By group.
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
    let may_score_file = is_of_predictions(snapshot) && !cases.is_empty();
    for (at, entry) in entries.indexed() {
        let case = outcome.and_then(|outcome| snapshot.pairing(outcome).case_of(at));
        let joined = join.add_entry(at, case, entry.side);
        joined.passed = entry.passed;
        joined.is_whole_file = may_score_file && case.is_none();
    }
    let hosts = Hosts::new(cases, entries);
    for (at, finding) in snapshot.findings_in(outcome.unwrap_or(Idx::FIRST)) {
        join.add_finding(at, finding, &hosts);
    }
    if !join.all.is_sorted_by_key(JoinedCase::group) {
        join.all.sort_by_key(JoinedCase::group);
    }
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
            passed: None,
            is_whole_file: false,
            findings: None,
        });
        Idx::new(self.all.len() - 1)
    }

    /// A case's second entry gets a row of its own.
    fn add_entry(
        &mut self,
        entry: Idx<Entry>,
        case: Option<Idx<Case>>,
        side: Option<Side>,
    ) -> &mut JoinedCase {
        let joined = match case.map(Self::of_case) {
            Some(joined) if self.all[joined].entry.is_none() => joined,
            Some(joined) => self.push(case, self.all[joined].side),
            None => self.push(None, side),
        };
        self.all[joined].entry = Some(entry);
        self.of_entry.push(joined);
        &mut self.all[joined]
    }

    fn add_finding(&mut self, at: Idx<Finding>, finding: &Finding, hosts: &Hosts<'_>) {
        let by_entry = finding.entry.map(|entry| self.of_entry[entry.get()]);
        let owner = by_entry.or(finding.case.map(Self::of_case));
        if let Some(owner) = owner {
            self.all[owner]
                .findings
                .get_or_insert_default()
                .own
                .push(at);
        }
        if finding.is_leak()
            && let Some(host) = finding.place().and_then(|place| self.host_of(place, hosts))
            && Some(host) != owner
        {
            self.all[host]
                .findings
                .get_or_insert_default()
                .hosted
                .push(at);
        }
    }

    fn host_of(&self, place: &Place, hosts: &Hosts<'_>) -> Option<Idx<JoinedCase>> {
        if let Some(entry) = around(hosts.entries, |entry| &entry.place, place) {
            return Some(self.of_entry[entry]);
        }
        let sample = around(&hosts.samples, |(_, sample)| &sample.record, place)?;
        Some(Self::of_case(hosts.samples[sample].0))
    }
}

/// The texts that a leak may be written in, each list in the order of its text.
struct Hosts<'a> {
    entries: &'a [Entry],
    samples: Vec<(Idx<Case>, &'a Case)>,
}

impl<'a> Hosts<'a> {
    fn new(cases: &'a [Case], entries: &'a [Entry]) -> Self {
        let visible = cases
            .indexed()
            .filter(|(_, case)| case.side == Side::Visible);
        let mut samples = Vec::from_iter(visible);
        samples.sort_by_key(|(_, sample)| start(&sample.record));
        Self { entries, samples }
    }
}

/// The position of the one whose text holds this place.
fn around<T>(sorted: &[T], text_of: impl Fn(&T) -> &Place, place: &Place) -> Option<usize> {
    let passed = sorted.partition_point(|host| start(text_of(host)) <= start(place));
    let last = passed.checked_sub(1)?;
    text_of(&sorted[last]).contains(place).then_some(last)
}

fn start(place: &Place) -> (usize, usize) {
    (place.source.identity(), place.span.start)
}
