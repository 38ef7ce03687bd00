//! Tells which case each call to the solution is about, once for the audit and the browser.

use std::cell::LazyCell;

use foldhash::HashMap;
use itertools::Itertools;

use crate::audit::Pairing;
use crate::idx::{Idx, Indexed};
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Lookup, Package, Side};
use crate::source::Place;
use crate::source::json::{Json, Kind};

/// The calls of one outcome.
#[derive(Clone, Default)]
pub struct Calls {
    all: Vec<MatchedCall>,
    /// How many calls have no frame in the log, since the judge keeps only the end of a long output.
    unlogged: usize,
    /// The last call about each case that got a reply.
    answered: HashMap<Idx<Case>, Idx<MatchedCall>>,
}

#[derive(Clone)]
pub struct MatchedCall {
    pub args: Place,
    /// Known only where caselens was the judge.
    pub reply: Option<Place>,
    /// None if the input is in no file.
    pub case: Option<Idx<Case>>,
    pub entry: Option<Idx<Entry>>,
    /// None if the call is about no one case: it is empty, or a batch of samples.
    pub side: Option<Side>,
    /// The case of each of its [`records`], if several of those are cases.
    pub batch: Vec<Option<Idx<Case>>>,
}

/// The calls of each outcome.
pub fn match_calls(
    package: Option<&Package>,
    outcomes: &[Outcome],
    pairings: &[Pairing],
) -> Vec<Calls> {
    let cases = package.map_or(&[][..], |package| &package.cases);
    // Most large results have no calls.
    let lookup = LazyCell::new(|| Lookup::new(cases));
    let calls_of = |(outcome, pairing): (&Outcome, &Pairing)| {
        let mut all = unmatched(outcome);
        for call in &mut all {
            call.match_to(cases, &lookup, pairing);
        }
        tie_generated(&mut all, outcome.entries(), pairing);
        Calls::new(all, outcome)
    };
    outcomes.iter().zip(pairings).map(calls_of).collect()
}

/// The objects in the lists among a call's arguments. A batch has one for each case.
pub fn records(args: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    let items = args.items().flat_map(Json::items);
    items.filter(|item| item.is(Kind::Object))
}

impl Calls {
    fn new(all: Vec<MatchedCall>, outcome: &Outcome) -> Self {
        let logged = outcome.log.as_ref().map_or(0, |log| log.calls.len());
        let answered = all
            .indexed()
            .filter(|(_, call)| call.reply.is_some())
            .filter_map(|(index, call)| Some((call.case?, index)));
        Self {
            unlogged: all.len().saturating_sub(logged),
            answered: answered.collect(),
            all,
        }
    }

    /// In the order that they were made.
    pub fn all(&self) -> &[MatchedCall] {
        &self.all
    }

    pub fn hidden(&self) -> impl Iterator<Item = &MatchedCall> {
        self.all.iter().filter(|call| call.is_hidden())
    }

    /// What the solution last said about a case.
    pub fn reply_to(&self, case: Idx<Case>) -> Option<&Place> {
        self.all[*self.answered.get(&case)?].reply.as_ref()
    }

    /// The call in the log's frame of that number.
    pub fn logged(&self, frame: usize) -> Option<Idx<MatchedCall>> {
        let position = self.unlogged + frame;
        (position < self.all.len()).then_some(Idx::new(position))
    }
}

impl MatchedCall {
    pub fn is_hidden(&self) -> bool {
        self.side == Some(Side::Hidden)
    }

    /// Whether the call is about a case that is in no file.
    pub fn is_generated(&self) -> bool {
        self.case.is_none() && self.side.is_some()
    }

    fn new(args: &Place, reply: Option<&Place>) -> Self {
        Self {
            args: args.clone(),
            reply: reply.cloned(),
            case: None,
            entry: None,
            side: None,
            batch: Vec::new(),
        }
    }

    fn match_to(&mut self, cases: &[Case], lookup: &Lookup, pairing: &Pairing) {
        self.case = lookup.find(self.args.json()).case();
        self.entry = self.case.and_then(|case| pairing.entry_of(case));
        self.side = match self.case {
            Some(case) => Some(cases[case].side),
            None if lookup.is_public_batch(self.args.json()) => None,
            None => Some(Side::Hidden),
        };
        if records(self.args.json()).nth(1).is_some() {
            let batch = records(self.args.json()).map(|record| lookup.find(record).case());
            self.batch = batch.collect();
            if self.batch.iter().flatten().all_equal() {
                self.batch.clear();
            }
        }
    }

    fn tie(&mut self, entries: &[Entry], entry: Idx<Entry>) {
        self.entry = Some(entry);
        self.side = entries[entry].side.or(self.side);
    }
}

fn unmatched(outcome: &Outcome) -> Vec<MatchedCall> {
    if let Some(run) = &outcome.run {
        let exchanges = run.exchanges.iter();
        return exchanges
            .map(|call| MatchedCall::new(&call.args, call.reply.as_ref()))
            .collect();
    }
    let frames = outcome.log.iter().flat_map(|log| &log.calls);
    frames
        .map(|call| MatchedCall::new(&call.args, None))
        .collect()
}

/// Ties generated calls to the entries that have no case: by the input shown, then by order.
fn tie_generated(calls: &mut [MatchedCall], entries: &[Entry], pairing: &Pairing) {
    let mut open: Vec<_> = calls
        .iter_mut()
        .filter(|call| call.is_generated())
        .collect();
    if open.is_empty() {
        return;
    }
    let mut unpaired: Vec<_> = entries
        .indexed()
        .map(|(entry, _)| entry)
        .filter(|entry| pairing.case_of(*entry).is_none())
        .collect();
    let is_visible = |entry: Idx<Entry>| entries[entry].side == Some(Side::Visible);

    let (samples, inputs): (Vec<_>, Vec<_>) = unpaired
        .iter()
        .filter(|entry| is_visible(**entry))
        .filter_map(|&entry| Some((entry, entries[entry].get("input")?.place())))
        .unzip();
    let shown = Lookup::of_samples(inputs);
    let generated = open.len();
    for call in &mut open {
        if let Some(sample) = shown.find(call.args.json()).visible {
            call.tie(entries, samples[sample.get()]);
        }
    }
    open.retain(|call| call.entry.is_none());

    if open.len() < generated || !open.len().is_multiple_of(unpaired.len()) {
        unpaired.retain(|entry| !is_visible(*entry));
    }
    if open.is_empty() || !open.len().is_multiple_of(unpaired.len()) {
        return;
    }
    let calls_per_case = open.len() / unpaired.len();
    for (calls, entry) in open.chunks_mut(calls_per_case).zip(unpaired) {
        calls.iter_mut().for_each(|call| call.tie(entries, entry));
    }
}
