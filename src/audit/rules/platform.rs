//! The `platform/` rules: what the judge and the storage filter do to a result.

use foldhash::HashSet;

use crate::audit::scene::{Pair, Scene};
use crate::audit::{Fact, Observation};
use crate::outcome::{EvaluatorResult, Outcome};
use crate::package::{Case, Side};
use crate::platform::{self, MAX_VALUE_UNITS};
use crate::source::json::Member;

/// With fewer hidden cases than this, two distinct answers are no sign of a two-way choice.
const MIN_BINARY_CASES: usize = 4;

pub fn check_output(outcome: &Outcome) -> Vec<Observation> {
    let mut seen = Vec::new();
    // A run that printed no result at all is for the `run/` rules.
    if let Some((why, place)) =
        platform::rejection(outcome).filter(|_| outcome.run.is_none() || outcome.result.is_some())
    {
        let fact = Fact::ResultRejected(why);
        seen.push(place.map_or_else(
            || fact.clone().in_file(outcome.file.clone()),
            |place| fact.clone().at(place),
        ));
    }
    if let Some(log) = &outcome.log
        && let Some(second) = log.results.get(1)
    {
        seen.push(Fact::MultipleResults(log.results.len()).at(second.clone()));
    }
    seen
}

pub fn check_result(scene: Scene<'_>, result: &EvaluatorResult) -> Vec<Observation> {
    let of_member = |member: Member<'_>| {
        let fact = if !platform::is_stored_key(&member.name()) {
            Fact::DroppedField
        } else if platform::json_units(member.value, MAX_VALUE_UNITS) > MAX_VALUE_UNITS {
            Fact::DetailsTooLarge
        } else {
            return None;
        };
        Some(fact.at(member.key.place()).on_field(&member.name()))
    };
    let mut seen: Vec<_> = result
        .details
        .iter()
        .flat_map(|details| details.json().members())
        .filter_map(of_member)
        .collect();

    let mut drawn_visible = scene.pairs().filter(|pair| {
        pair.entry.side == Some(Side::Hidden) && !pair.entry.grouped && !pair.entry.has_visibility
    });
    if let Some(first) = drawn_visible.next() {
        seen.push(Fact::NoVisibility(1 + drawn_visible.count()).at(first.entry.place.clone()));
    }
    seen.extend(binary_answers(scene));
    seen
}

/// The keys of an entry that are not stored. Legacy groups are dropped whole.
pub fn check_entry(pair: Pair<'_>, members: &[Member<'_>]) -> impl Iterator<Item = Observation> {
    let dropped = members
        .iter()
        .filter(move |member| !pair.entry.grouped && !platform::is_stored_case_key(&member.name()));
    dropped.map(|member| {
        Fact::DroppedField
            .at(member.key.place())
            .on_field(&member.name())
    })
}

fn binary_answers(scene: Scene<'_>) -> Option<Observation> {
    let graded = || {
        scene
            .pairs()
            .filter(|pair| pair.is_hidden() && pair.entry.passed.is_some())
    };
    let (mut answers, mut count) = (HashSet::default(), 0);
    for answer in graded().filter_map(Pair::case).filter_map(Case::answer) {
        answers.insert(answer.value.text());
        count += 1;
        if answers.len() > 2 {
            return None;
        }
    }
    let first = graded()
        .next()
        .filter(|_| answers.len() == 2 && count >= MIN_BINARY_CASES)?;
    Some(Fact::StatusRevealsLabels(count).at(first.entry.place.clone()))
}
