//! What the twins of a trial show: output that follows a hidden case when the cases are moved.

mod changed;
mod handed;
mod harmless;
mod swap;
mod totals;
mod verdicts;

use foldhash::HashSet;

pub use swap::{Difference, Naming};

use super::{Observation, Rule};
use crate::idx::{Idx, Indexed};
use crate::outcome::probe::HiddenCases;
use crate::outcome::{Origin, Outcome, Run};
use crate::package::{Case, Package};
use crate::source::Place;

/// A trial that has twins, with what is needed to compare them.
#[derive(Clone, Copy)]
struct Original<'a> {
    package: &'a Package,
    hidden: &'a HiddenCases<'a>,
    outcome: &'a Outcome,
    run: &'a Run,
    output: &'a Place,
}

/// The leaks known so far.
#[derive(Default)]
struct Exposures {
    /// Which line of code exposes which case.
    by_line: HashSet<(Option<Origin>, Option<Idx<Case>>)>,
    /// The cases that are marked visible, and so shown whole.
    whole: HashSet<Idx<Case>>,
}

/// `found` is what the other rules have seen in each outcome, which is not raised again.
pub fn check(
    package: &Package,
    outcomes: &[Outcome],
    found: &[Vec<Observation>],
) -> Vec<(Idx<Outcome>, Observation)> {
    let has_twins = |outcome: &Outcome| outcome.run.iter().any(|run| !run.trial.twins.is_empty());
    if !outcomes.iter().any(has_twins) {
        return Vec::new();
    }
    let mut exposures = Exposures::default();
    for (outcome, found) in outcomes.iter().zip(found) {
        let leaks = found.iter().filter(|seen| seen.fact.rule().is_leak());
        leaks.for_each(|leak| exposures.add(outcome, leak));
    }
    let hidden = HiddenCases::new(&package.cases);
    let mut seen = Vec::new();
    for rule in [handed::check, swap::check, verdicts::check] {
        for (index, outcome) in outcomes.indexed().filter(|(_, it)| has_twins(it)) {
            let (Some(run), Some(log)) = (&outcome.run, &outcome.log) else {
                continue;
            };
            let mut new = rule(Original {
                package,
                hidden: &hidden,
                outcome,
                run,
                output: &log.source.whole(),
            });
            new.retain(|seen| !exposures.covers(outcome, seen));
            new.iter().for_each(|seen| exposures.add(outcome, seen));
            seen.extend(new.into_iter().map(|seen| (index, seen)));
        }
    }
    seen
}

impl Exposures {
    fn add(&mut self, outcome: &Outcome, leak: &Observation) {
        let origin = origin(outcome, leak);
        self.by_line.insert((origin.clone(), leak.subject.case));
        self.by_line.insert((origin, None));
        if leak.fact.rule() == Rule::MarkedVisible {
            self.whole.extend(leak.subject.case);
        }
    }

    /// What names no case, or only guesses at one, is covered by any leak from its line.
    fn covers(&self, outcome: &Outcome, seen: &Observation) -> bool {
        let case = seen.subject.case;
        let sure = if swap::is_guess(seen) { None } else { case };
        self.by_line.contains(&(origin(outcome, seen), sure))
            || case.is_some_and(|case| self.whole.contains(&case))
    }
}

fn origin(outcome: &Outcome, seen: &Observation) -> Option<Origin> {
    let span = seen.site.place()?.span;
    outcome.run.as_ref()?.origin_of(span).cloned()
}
