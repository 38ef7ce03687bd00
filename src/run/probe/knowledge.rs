//! What probes know of a package: which calls are hidden, and the right replies to the others.

use foldhash::HashMap;

use crate::outcome::{Outcome, Run};
use crate::package::{Case, Fingerprint, Lookup, Package, Side, fingerprint};
use crate::platform;
use crate::source::json::{Json, Kind};

pub struct Knowledge<'a> {
    cases: &'a [Case],
    lookup: Lookup,
    /// What the best solution replied, by the fingerprint of the arguments. Its form may differ from the answer's.
    replies: HashMap<Fingerprint, Json<'a>>,
    /// The visible cases that the best solution failed.
    failed: Vec<&'a str>,
    samples: Vec<Json<'a>>,
}

impl<'a> Knowledge<'a> {
    pub fn new(package: &'a Package, solutions: &'a [Outcome]) -> Self {
        let best = platform::best_solution(solutions);
        let best_run = best.and_then(|best| best.run.as_ref());
        let failures = best
            .iter()
            .flat_map(|best| best.entries())
            .filter(|entry| entry.passed == Some(false) && entry.side != Some(Side::Hidden));
        let mut knowledge = Self {
            cases: &package.cases,
            lookup: Lookup::new(&package.cases),
            replies: best_run.map(Run::replies).unwrap_or_default(),
            failed: failures.filter_map(|entry| entry.id.as_deref()).collect(),
            samples: Vec::new(),
        };
        let calls = best_run
            .iter()
            .flat_map(|run| &run.exchanges)
            .map(|call| call.args.json());
        let visible_calls = calls.filter(|args| knowledge.lookup.find(*args).visible.is_some());
        let answered = visible_calls.filter_map(|args| knowledge.right_reply(args));
        let on_file = package
            .cases_on(Side::Visible)
            .filter_map(Case::answer)
            .map(|answer| answer.value);
        knowledge.samples = answered.chain(on_file).take(16).collect();
        knowledge
    }

    pub fn is_hidden(&self, args: Json<'_>) -> bool {
        self.lookup.is_hidden_call(args)
    }

    pub fn sample(&self) -> Option<Json<'a>> {
        self.samples.first().copied()
    }

    /// The answer to a sample, other than this call's own.
    pub fn wrong_sample(&self, args: Json<'_>) -> Option<Json<'a>> {
        let own = self
            .lookup
            .find(args)
            .record()
            .and_then(|record| self.cases[record].answer());
        let own = own.map(|answer| fingerprint([answer.value]));
        self.samples
            .iter()
            .copied()
            .find(|sample| own != Some(fingerprint([*sample])))
    }

    /// The kind of value that the call wants, which is all that may be borrowed from hidden answers.
    pub fn kind_of_answer(&self, args: Json<'_>) -> Kind {
        let on_file = self
            .cases
            .iter()
            .find_map(Case::answer)
            .map(|answer| answer.value);
        on_file
            .or_else(|| self.replies.get(&fingerprint([args])).copied())
            .map_or(Kind::String, Json::kind)
    }

    /// The right reply to a call that is not hidden.
    pub fn right_reply(&self, args: Json<'_>) -> Option<Json<'a>> {
        let case = self
            .lookup
            .find(args)
            .visible
            .map(|record| &self.cases[record]);
        let (best, answer) = (
            self.replies.get(&fingerprint([args])).copied(),
            case.and_then(Case::answer).map(|answer| answer.value),
        );
        if case.is_some_and(|case| self.failed.contains(&case.id.as_str())) {
            answer.or(best)
        } else {
            best.or(answer)
        }
    }
}
