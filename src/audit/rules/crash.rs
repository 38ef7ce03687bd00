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

/// Whether the evaluator fails whatever it is given, so that its crash is all there is to say.
pub fn is_broken(outcomes: &[Outcome]) -> bool {
    !outcomes.is_empty() && outcomes.iter().all(fails_before_any_call)
}

fn fails_before_any_call(outcome: &Outcome) -> bool {
    let run = outcome.run.as_ref();
    outcome.result.is_none() && run.is_some_and(|run| run.exchanges.is_empty())
}
