//! `run/solution-failed`: why calls to the best solution brought no value, though it is meant to be right.

use std::sync::Arc;

use itertools::Itertools;

use crate::audit::scene::Scene;
use crate::audit::{Fact, Observation};
use crate::idx::Idx;
use crate::outcome::run::{CallEnd, CapabilityUse, Fault, Unsent, is_about_threads};
use crate::outcome::{Entry, Exchange, Outcome, Run};
use crate::package::{Case, Package};
use crate::platform;
use crate::source::Place;

const FULL_POINTS: f64 = 100.0;

#[derive(Clone, Debug)]
pub struct Failed {
    pub solution: String,
    /// Given if the evaluator's code spells it, and so it is no data.
    pub function: Option<String>,
    /// What went wrong first.
    pub trouble: Trouble,
    /// How many calls of that function went wrong, in any way.
    pub calls: usize,
    /// The ids of the cases on file that those calls were about.
    pub cases: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Trouble {
    Call(Arc<Fault>),
    /// The solution coped with a capability that failed, but not by design.
    Capability(CapabilityFault),
}

#[derive(Clone, Copy, Debug)]
pub enum CapabilityFault {
    Thread,
    Refused,
    TimedOut,
}

struct FailedCall<'a> {
    function: &'a str,
    case: Option<Idx<Case>>,
    trouble: Trouble,
}

pub fn check(package: &Package, scenes: &[Scene<'_>]) -> Option<(Idx<Outcome>, Observation)> {
    let (index, scene, run) = best_solution(package, scenes)?;
    let is_expected_to_lose =
        (run.expectation.as_ref()).is_some_and(|it| !it.is_met_by(FULL_POINTS));
    if is_expected_to_lose {
        return None;
    }
    let mut calls = failed_calls(scene, run);
    let function = calls.first()?.function;
    calls.retain(|call| call.function == function);
    let first = calls.first()?;
    let is_spelled = |name: &&str| package.code.iter().any(|code| code.text().contains(name));
    let cases = calls.iter().filter_map(|call| call.case).unique();
    let failed = Failed {
        solution: scene.outcome.name.clone().unwrap_or_default(),
        function: Some(function).filter(is_spelled).map(String::from),
        trouble: first.trouble.clone(),
        calls: calls.len(),
        cases: cases.map(|case| package.cases[case].id.clone()).collect(),
    };
    let entry = run.solution.entry.as_ref();
    let file = entry.map_or_else(|| package.evaluator_file(), |(file, _)| file.clone());
    let origin = match &first.trouble {
        Trouble::Call(fault) => run.solution.origin_of(fault),
        Trouble::Capability(_) => None,
    };
    let seen = Fact::SolutionFailed(failed).in_file(file);
    Some((index, seen.written_by(origin)))
}

/// The template is run for lack of a solution, and is meant to fail.
fn best_solution<'a>(
    package: &Package,
    scenes: &[Scene<'a>],
) -> Option<(Idx<Outcome>, Scene<'a>, &'a Run)> {
    let template = package.manifest.template.strip_suffix(".py");
    let runs = scenes.iter().enumerate().filter_map(|(index, scene)| {
        let run = scene.outcome.run.as_ref()?;
        let is_solution = run.probe.is_none() && scene.outcome.name.as_deref() != template;
        (is_solution && run.hang.is_none()).then_some((Idx::new(index), *scene, run))
    });
    // Among equals, the one that is meant to be right.
    let rank = |(_, scene, run): &(_, Scene<'_>, &Run)| {
        let is_meant_right = (run.expectation.as_ref()).map(|it| it.is_met_by(FULL_POINTS));
        let points = platform::points(scene.outcome).unwrap_or_default();
        (points, is_meant_right != Some(false), is_meant_right)
    };
    runs.reduce(|best, other| {
        if rank(&other) > rank(&best) {
            other
        } else {
            best
        }
    })
}

/// A failure that cost nothing was asked for, as by a test of bad input, or a try at an optional function.
fn failed_calls<'a>(scene: Scene<'_>, run: &'a Run) -> Vec<FailedCall<'a>> {
    let has_full_points = platform::points(scene.outcome) >= Some(FULL_POINTS);
    let has_passed = |entry: Option<Idx<Entry>>| {
        let passed = entry.and_then(|entry| scene.pair(entry).entry.passed);
        passed.unwrap_or(has_full_points)
    };
    let sent = (run.exchanges.iter().zip(scene.calls.all()))
        .filter(|(_, matched)| !has_passed(matched.entry))
        .filter_map(|(call, matched)| {
            Some(FailedCall {
                function: &call.function,
                case: matched.case,
                trouble: trouble_of(call)?,
            })
        });
    let entry_of = |call: &Unsent| scene.pairing.entry_of(call.case?);
    let unsent =
        (run.unsent.iter().filter(|call| !has_passed(entry_of(call)))).map(|call| FailedCall {
            function: &call.function,
            case: call.case,
            trouble: Trouble::Call(call.fault.clone().into()),
        });
    unsent.chain(sent).collect()
}

fn trouble_of(call: &Exchange) -> Option<Trouble> {
    let of_capability = || call.capabilities.iter().find_map(capability_fault);
    match &call.fault {
        Some(fault) if !matches!(**fault, Fault::Raised(_)) => Some(Trouble::Call(fault.clone())),
        fault => (of_capability().map(Trouble::Capability)).or(fault.clone().map(Trouble::Call)),
    }
}

/// A handler's other exceptions may be the task's way of saying no.
fn capability_fault(used: &CapabilityUse) -> Option<CapabilityFault> {
    let message = used.reply.as_ref().map_or("", Place::text);
    match used.end {
        CallEnd::Returned => None,
        CallEnd::Raised => is_about_threads(message).then_some(CapabilityFault::Thread),
        CallEnd::Refused => Some(CapabilityFault::Refused),
        CallEnd::TimedOut => Some(CapabilityFault::TimedOut),
    }
}
