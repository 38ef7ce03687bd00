//! `run/evaluator-crash`: a run that ended without a result.

use crate::audit::{Fact, Observation};
use crate::outcome::{Ending, Log, Outcome, Run};
use crate::package::Package;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Crash {
    pub ending: Ending,
    pub exception: Option<String>,
}

pub fn check(package: &Package, outcome: &Outcome, run: &Run) -> Option<Observation> {
    if outcome.result.is_some() || run.ending == Ending::PassedOn {
        return None;
    }
    let exception = outcome
        .log
        .as_ref()
        .and_then(Log::exception)
        .map(String::from);
    let fact = Fact::EvaluatorCrash(Crash {
        ending: run.ending,
        exception,
    });
    Some(
        fact.in_file(package.evaluator_file())
            .written_by(run.crash_site.clone()),
    )
}
