//! All that a snapshot has about one joined case.

use std::sync::Arc;

use foldhash::HashMap;

use super::{JoinedCase, Pane, Preferences};
use crate::audit::Finding;
use crate::audit::calls::MatchedCall;
use crate::idx::Idx;
use crate::load::Snapshot;
use crate::outcome::run::{CallEnd, Fault, Unsent};
use crate::outcome::{Entry, Exchange, Origin, Outcome, Run};
use crate::package::{Case, Mode, Side};
use crate::source::json::Json;
use crate::source::{Location, Place, Position};
use crate::tui::widgets::query::Query;
use crate::tui::widgets::writer::{Folds, Writer};

#[derive(Clone, Copy)]
pub struct CaseRef<'a> {
    pub snapshot: &'a Snapshot,
    pub outcome: Option<Idx<Outcome>>,
    pub joined: &'a JoinedCase,
}

/// What it takes to write a case's panes, on any thread.
pub struct CaseJob {
    pub snapshot: Arc<Snapshot>,
    pub outcome: Option<Idx<Outcome>>,
    pub joined: JoinedCase,
    /// The snapshot is the newest, and not the last that had a result.
    pub is_current: bool,
    pub preferences: Preferences,
    pub folds: HashMap<Pane, Folds>,
    pub query: Query,
}

impl<'a> CaseRef<'a> {
    pub fn outcome(self) -> Option<&'a Outcome> {
        Some(&self.snapshot.outcomes[self.outcome?])
    }

    pub fn run(self) -> Option<&'a Run> {
        self.outcome()?.run.as_ref()
    }

    pub fn record(self) -> Option<&'a Case> {
        Some(&self.snapshot.cases()[self.joined.case?])
    }

    pub fn entry(self) -> Option<&'a Entry> {
        Some(&self.outcome()?.entries()[self.joined.entry?])
    }

    pub fn id(self) -> &'a str {
        let of_record = self.record().map(|case| case.id.as_str());
        of_record
            .or_else(|| self.entry()?.id.as_deref())
            .unwrap_or("?")
    }

    pub fn answer(self) -> Option<Json<'a>> {
        Some(self.record()?.answer()?.value)
    }

    pub fn is_of_predictions(self) -> bool {
        is_of_predictions(self.snapshot)
    }

    /// What the submitted file has for it, in a run of a prediction problem.
    pub fn prediction(self) -> Option<&'a Place> {
        self.run()?.predictions.as_ref()?.get(&self.record()?.id)
    }

    /// The prediction, or what the solution last returned for it. In a batch, that is its own item.
    pub fn reply(self) -> Option<Json<'a>> {
        if let Some(prediction) = self.prediction() {
            return Some(prediction.json());
        }
        let mut calls = self.matched_calls().iter().zip(&self.run()?.exchanges);
        let (call, exchange) = calls.rfind(|(call, _)| self.is_subject_of(call))?;
        let reply = exchange.reply.as_ref()?.json();
        match call.batch.iter().position(|case| *case == self.joined.case) {
            _ if exchange.end != CallEnd::Returned => None,
            Some(item) => reply.items().nth(item),
            None => Some(reply),
        }
    }

    /// A call that names no case, such as a later turn, goes with the one before it. Those that come before
    /// any case, such as one to set up, go with every case.
    pub fn calls(self) -> Vec<(Idx<Exchange>, Option<Side>)> {
        let mut is_own = true;
        let mut calls = Vec::new();
        for (at, call) in self.matched_calls().iter().enumerate() {
            if call.case.is_some() || call.entry.is_some() || !call.batch.is_empty() {
                is_own = self.is_subject_of(call);
            }
            calls.extend(is_own.then_some((Idx::new(at), call.side)));
        }
        calls
    }

    pub fn unsent(self) -> impl Iterator<Item = &'a Unsent> {
        let all = self.run().into_iter().flat_map(|run| &run.unsent);
        all.filter(move |unsent| unsent.case.is_none() || unsent.case == self.joined.case)
    }

    /// Why the first of its calls to bring no value didn't.
    pub fn fault(self) -> Option<&'a Fault> {
        let run = self.run()?;
        let mut calls = self.calls().into_iter();
        let of_call = calls.find_map(|(at, _)| run.exchanges[at].fault.as_deref());
        let unsent = self.unsent().next().map(|unsent| &unsent.fault);
        run.solution.load_error.as_deref().or(of_call).or(unsent)
    }

    pub fn has_failed_call(self) -> bool {
        self.fault().is_some()
    }

    pub fn is_subject_of(self, call: &MatchedCall) -> bool {
        let JoinedCase { case, entry, .. } = *self.joined;
        let has_case = case.is_some() && (call.case == case || call.batch.contains(&case));
        has_case || (entry.is_some() && call.entry == entry)
    }

    pub fn findings(self) -> impl Iterator<Item = &'a Finding> {
        let findings = self.joined.findings().iter();
        findings.map(|at| &self.snapshot.findings[*at])
    }

    pub fn has_leak(self) -> bool {
        self.findings().any(Finding::is_leak)
    }

    /// The leaks of this case, and those of others that are written in it.
    pub fn leaks_touching(self) -> impl Iterator<Item = &'a Finding> {
        let hosted = self.joined.hosted().iter();
        let hosted = hosted.map(|at| &self.snapshot.findings[*at]);
        self.findings().chain(hosted).filter(|own| own.is_leak())
    }

    /// How much text its panes are made from.
    pub fn bytes(self) -> usize {
        let exchanges = self.run().map_or(&[][..], |run| &run.exchanges);
        let of_call = |(at, _): (Idx<Exchange>, _)| {
            let call = &exchanges[at];
            let tools = call
                .capabilities
                .iter()
                .flat_map(|tool| [Some(&tool.args), tool.reply.as_ref()]);
            tools.chain([Some(&call.args), call.reply.as_ref()])
        };
        let places = [
            self.record().map(|case| &case.record),
            self.entry().map(|entry| &entry.place),
        ];
        let places = places
            .into_iter()
            .chain(self.calls().into_iter().flat_map(of_call));
        places.flatten().map(|place| place.span.len()).sum()
    }

    /// One for each of the run's exchanges.
    fn matched_calls(self) -> &'a [MatchedCall] {
        let of_run = self.outcome.filter(|_| self.run().is_some());
        of_run.map_or(&[], |outcome| self.snapshot.calls(outcome).all())
    }
}

impl CaseJob {
    pub fn case(&self) -> CaseRef<'_> {
        CaseRef {
            snapshot: &self.snapshot,
            outcome: self.outcome,
            joined: &self.joined,
        }
    }

    /// A sample that is a copy of a hidden case gives away its answer too.
    pub fn hides_data(&self) -> bool {
        let is_sample = self.joined.side == Some(Side::Visible);
        self.preferences.masked && (!is_sample || self.case().leaks_touching().next().is_some())
    }

    pub fn writer(&self, pane: Pane, leaks: impl IntoIterator<Item = Place>) -> Writer {
        let Preferences { lang, masked } = self.preferences;
        let folds = self.folds.get(&pane).cloned().unwrap_or_default();
        Writer::new(lang, masked, leaks).unfolding(folds, self.query.clone())
    }
}

pub fn is_of_predictions(snapshot: &Snapshot) -> bool {
    let package = snapshot.package.as_ref();
    package.is_some_and(|package| package.manifest.mode == Mode::Prediction)
}

/// What the solution did wrong just before a run ended.
pub fn fatal_fault(run: &Run) -> Option<&Fault> {
    let of_last_call = run.exchanges.last().and_then(|call| call.fault.as_deref());
    run.solution.load_error.as_deref().or(of_last_call)
}

pub fn first_fault(run: &Run) -> Option<&Fault> {
    let of_call = run.exchanges.iter().find_map(|call| call.fault.as_deref());
    run.solution.load_error.as_deref().or(of_call)
}

/// The solution's file, at the line that raised if there is one.
pub fn solution_at(run: &Run, fault: Option<&Fault>) -> Option<Location> {
    let (file, _) = run.solution.entry.as_ref()?;
    let origin = fault.and_then(|fault| run.solution.origin_of(fault));
    Some(Location {
        start: origin.map(|Origin { line, .. }| Position { line, column: 1 }),
        ..Location::of_file(file.clone())
    })
}
