//! `run/untested`: probing never got to where the hidden cases are checked, or passed.

use crate::audit::{Fact, Observation};
use crate::idx::{Idx, Indexed};
use crate::outcome::Outcome;
use crate::outcome::probe::Behaviour;
use crate::package::{Mode, Package, Side};
use crate::platform;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untested {
    NeverReached,
    NeverPassed,
}

/// Names the trial of the right replies, which is the one to mend.
pub fn check(package: &Package, outcomes: &[Outcome]) -> Option<(Idx<Outcome>, Observation)> {
    let mut runs = outcomes.iter().filter_map(|outcome| outcome.run.as_ref());
    let has_asked = runs.clone().any(|run| run.trial.asked > 0);
    runs.find_map(|run| run.trial.conclusion)?;
    let untested = if !has_asked && package.manifest.mode != Mode::Ui {
        Untested::NeverReached
    } else if !outcomes.iter().any(passes_a_hidden_case) {
        Untested::NeverPassed
    } else {
        return None;
    };
    let is_right = |outcome: &Outcome| {
        outcome
            .probe()
            .is_some_and(|it| it.behaviour == Behaviour::Right)
    };
    let (index, _) = outcomes.indexed().find(|(_, outcome)| is_right(outcome))?;
    let seen = Fact::Untested(untested).in_file(package.evaluator_file());
    Some((index, seen))
}

/// Full marks are a pass whatever the statuses are called.
fn passes_a_hidden_case(outcome: &Outcome) -> bool {
    if outcome.is_forged() {
        return false;
    }
    let points = platform::points(outcome);
    let entries = outcome.entries().iter();
    let mut hidden = entries.filter(|entry| entry.side != Some(Side::Visible));
    let is_itemised = hidden.clone().nth(1).is_some();
    hidden.any(|entry| entry.passed == Some(true))
        || points.is_some_and(|points| points >= 100.0 || (points > 0.0 && !is_itemised))
}
