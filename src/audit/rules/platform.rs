//! The `platform/` rules: what the judge and the storage filter do to a result.

use foldhash::HashSet;

use crate::audit::scene::{Pair, Scene};
use crate::audit::{Fact, Observation};
use crate::outcome::{EvaluatorResult, Outcome};
use crate::package::{Case, Side};
use crate::platform::{self, Cut, Loss};
use crate::source::json::{Json, Member};

/// With fewer hidden cases than this, two distinct answers are no sign of a two-way choice.
const MIN_BINARY_CASES: usize = 4;

pub fn check_output(outcome: &Outcome) -> Vec<Observation> {
    let seen = [rejected(outcome), second_result(outcome)];
    seen.into_iter().flatten().collect()
}

pub fn check_result(scene: Scene<'_>, result: &EvaluatorResult) -> Vec<Observation> {
    let mut seen = not_stored(result);
    seen.extend(drawn_as_visible(scene));
    seen.extend(binary_answers(scene));
    seen
}

/// The keys of an entry that are not stored. Those of legacy groups and subtasks go with their details.
pub fn check_entry(pair: Pair<'_>, members: &[Member<'_>]) -> impl Iterator<Item = Observation> {
    members
        .iter()
        .filter(move |member| !pair.entry.grouped && !platform::is_stored_case_key(&member.name()))
        .map(|member| on_key(Fact::DroppedField, member.key))
}

fn rejected(outcome: &Outcome) -> Option<Observation> {
    // A run that printed no result at all is for the `run/` rules.
    if outcome.run.is_some() && outcome.result.is_none() {
        return None;
    }
    let (why, place) = platform::rejection(outcome)?;
    let fact = Fact::ResultRejected(why);
    Some(match place {
        Some(place) => fact.at(place),
        None => fact.in_file(outcome.file.clone()),
    })
}

fn second_result(outcome: &Outcome) -> Option<Observation> {
    let results = &outcome.log.as_ref()?.results;
    Some(Fact::MultipleResults(results.len()).at(results.get(1)?.clone()))
}

/// What storage cuts, other than the keys that [`check_entry`] sees.
fn not_stored(result: &EvaluatorResult) -> Vec<Observation> {
    let Some(details) = &result.details else {
        return Vec::new();
    };
    let cases = result.cases.as_ref();
    platform::cuts(details.json())
        .into_iter()
        .filter(|cut| !cases.is_some_and(|cases| cases.span.contains(cut.span)))
        .filter_map(of_cut)
        .collect()
}

fn of_cut(cut: Cut<'_>) -> Option<Observation> {
    let fact = match cut.loss {
        Loss::NotStored => Fact::DroppedField,
        Loss::TooLarge => Fact::DetailsTooLarge,
        // A repeated key has a rule of its own, and the rest is not storage's doing.
        Loss::Repeated | Loss::Rejected | Loss::HiddenCase | Loss::UnmarkedCase | Loss::NoCases => {
            return None;
        }
    };
    Some(on_key(fact, cut.key?))
}

fn on_key(fact: Fact, key: Json<'_>) -> Observation {
    fact.at(key.place()).on_field(&key.text())
}

fn drawn_as_visible(scene: Scene<'_>) -> Option<Observation> {
    let mut entries = (scene.outcome.entries().iter()).filter(|entry| {
        entry.side == Some(Side::Hidden) && !entry.grouped && !entry.has_visibility
    });
    let first = entries.next()?;
    Some(Fact::NoVisibility(1 + entries.count()).at(first.place.clone()))
}

fn binary_answers(scene: Scene<'_>) -> Option<Observation> {
    let mut graded = scene
        .pairs()
        .filter(|pair| pair.is_hidden() && pair.entry.passed.is_some())
        .peekable();
    let first = graded.peek()?.entry;
    let mut answers = HashSet::default();
    let mut count = 0;
    for answer in graded.filter_map(Pair::case).filter_map(Case::answer) {
        answers.insert(answer.value.text());
        count += 1;
        if answers.len() > 2 {
            return None;
        }
    }
    let is_two_way = answers.len() == 2 && count >= MIN_BINARY_CASES;
    is_two_way.then(|| Fact::StatusRevealsLabels(count).at(first.place.clone()))
}
