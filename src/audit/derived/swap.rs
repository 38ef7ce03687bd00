//! `leak/derived-value`: output that changes when the hidden cases trade contents.
//!
//! Statuses, points and totals stay as they were under such a swap, so what is left tells about one case.

use itertools::Itertools;

use super::Original;
use super::changed::Changed;
use super::harmless::Harmless;
use crate::audit::{Fact, Observation, Subject};
use crate::idx::Idx;
use crate::outcome::probe::{Change, Passage, Shown, Slot, Token, Twin, Variation, changes};
use crate::package::Case;
use crate::source::Place;

#[derive(Clone, Debug)]
pub struct Difference {
    /// The line or value in the trial, and in its twin, unless the twin has nothing there.
    pub original: Place,
    pub swapped: Option<Place>,
    /// How many cases traded contents.
    pub moved: usize,
    /// What changed is the order of the cases' ids.
    pub is_order: bool,
    pub naming: Naming,
}

/// How the case was told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Its id or its entry is there.
    Id,
    /// The text comes in its turn.
    Position,
    /// It is the likeliest of the cases whose move changes the text.
    Likeliest,
}

pub(super) fn check(original: Original<'_>) -> Vec<Observation> {
    let trial = &original.run.trial;
    let Some(twin) = trial.twin(Variation::Contents) else {
        return Vec::new();
    };
    let shown = Shown::of(original.outcome, original.hidden);
    let swapped = Shown::of(&twin.outcome, original.hidden);
    let mut found = changes(&shown, &swapped);
    let harmless = Harmless::new(original, twin, &swapped);
    if harmless.has_changed_marks(&shown, &found) {
        return Vec::new();
    }
    harmless.remove_from(&mut found);

    let changed_in = |variation| Changed::new(original, &shown, variation);

    let halves = [Variation::FirstHalf, Variation::SecondHalf].map(changed_in);
    changed_in(Variation::Control).remove_from(&mut found);
    let named = found
        .iter()
        .filter_map(|change| Some((change, case_behind(original, change, &halves)?)));
    named
        .unique_by(|(change, (case, _))| (&change.passage.slot, *case))
        .map(|(change, (case, naming))| observation(original, twin, change, case, naming))
        .collect()
}

pub(super) fn is_guess(seen: &Observation) -> bool {
    matches!(&seen.fact, Fact::DerivedValue(it) if it.naming != Naming::Id)
}

/// None if the text is not one case's: it changes whichever half moves, as a checksum of all cases
/// does, or only when contents cross tags, as a tag's total does.
fn case_behind(
    original: Original<'_>,
    change: &Change<'_>,
    halves: &[Changed; 2],
) -> Option<(Idx<Case>, Naming)> {
    if matches!(change.passage.slot, Slot::Order(_)) {
        let id = change.tokens().first()?;
        return Some((original.hidden.named(&id.text)?, Naming::Id));
    }
    let [first, second] = halves.each_ref().map(|half| half.around(change.span()));
    let is_in_both = first.is_some() && first == second;
    if let Some(case) = change.passage.case {
        let is_singled_out = change.other.is_empty();
        return (is_singled_out || !is_in_both).then_some((case, Naming::Id));
    }
    if first == second {
        return None;
    }
    match case_called_before(original, change).or_else(|| case_by_count(original, change)) {
        Some(case) => Some((case, Naming::Position)),
        None => Some((likeliest(original, first.is_some())?, Naming::Likeliest)),
    }
}

/// The case of the call just before, for a line that is printed among the calls.
fn case_called_before(original: Original<'_>, change: &Change<'_>) -> Option<Idx<Case>> {
    let log = original.outcome.log.as_ref()?;
    let subjects = &original.run.trial.subjects;
    let first = change.passage.tokens.first()?.span;
    let is_among_calls = first < log.calls.last()?.frame.span && log.calls.len() == subjects.len();
    if !is_among_calls {
        return None;
    }
    let span = change.span();
    let before = log.calls.partition_point(|call| call.frame.span < span);
    subjects[before.checked_sub(1)?]
}

/// The case of that number, if there is a line, a sign or a value for each.
fn case_by_count(original: Original<'_>, change: &Change<'_>) -> Option<Idx<Case>> {
    let all = &original.hidden.all;
    let Passage { tokens, texts, .. } = change.passage;
    let at = change.range.start;
    let position = if texts.len() == all.len() {
        texts.partition_point(|text| text.end <= at)
    } else if tokens.len() == all.len() {
        at
    } else {
        let values = tokens.iter().positions(|token| token.number().is_some());
        let values = values.collect_vec();
        (values.len() == all.len()).then_some(values.binary_search(&at).ok()?)?
    };
    all.get(position).copied()
}

/// A lone value is mostly about the first case that fails, or else about the last.
fn likeliest(original: Original<'_>, is_in_first_half: bool) -> Option<Idx<Case>> {
    let moved = |variation| {
        let twin = original.run.trial.twin(variation);
        twin.into_iter().flat_map(|it| &it.moves).map(|it| it.to)
    };
    if is_in_first_half {
        moved(Variation::FirstHalf).min()
    } else {
        moved(Variation::SecondHalf).max()
    }
}

fn observation(
    original: Original<'_>,
    twin: &Twin,
    change: &Change<'_>,
    case: Idx<Case>,
    naming: Naming,
) -> Observation {
    let extent = |tokens: &[Token]| Some(tokens.first()?.span.join(tokens.last()?.span));
    let swapped = twin.outcome.log.as_ref().zip(extent(change.other));
    let difference = Difference {
        original: original
            .output
            .with_span(extent(change.text).unwrap_or(change.span())),
        swapped: swapped.map(|(log, span)| log.source.place(span)),
        moved: twin.moves.len(),
        is_order: matches!(change.passage.slot, Slot::Order(_)),
        naming,
    };
    Fact::DerivedValue(difference)
        .at(original.output.with_span(change.span()))
        .about(Subject::of_case(&original.package.cases, case))
        .exposing(None, [])
}
