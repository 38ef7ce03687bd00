//! `platform/summary-reveals-cases`: what a contest shows changes with which cases passed.

use itertools::Itertools;

use super::Original;
use super::changed::Changed;
use super::harmless::Harmless;
use crate::audit::{Fact, Observation};
use crate::outcome::probe::{Change, Shown, Slot, Variation, changes};
use crate::platform::{Version, View, Viewer};

/// Fewer changes than this could be the ends of an interval, or the first failure and the last.
const MIN_CHANGES: usize = 3;

pub(super) fn check(original: Original<'_>) -> Vec<Observation> {
    let Some(twin) = original.run.trial.twin(Variation::Verdicts) else {
        return Vec::new();
    };
    let shown = Shown::of(original.outcome, original.hidden);
    let traded = Shown::of(&twin.outcome, original.hidden);
    let views = [Version::Spec, Version::Latest];
    let views = views.map(|version| View::new(original.outcome, Viewer::Contest, version));
    let place = |change: &Change<'_>| original.output.with_span(change.span());
    let mut found = changes(&shown, &traded);
    Harmless::new(original, twin, &traded).remove_from(&mut found);
    Changed::new(original, &shown, Variation::Control).remove_from(&mut found);
    found.retain(|change| {
        matches!(change.passage.slot, Slot::Result(_))
            && views.iter().all(|view| view.shows(&place(change)))
    });

    // A list of the cases that failed changes for each pair, and a row of marks for each case.
    let pairs = twin.moves.len() / 2;
    let named = found.iter().filter_map(|it| it.passage.case).unique();
    let tells_each = named.count() >= pairs.max(2) || found.len() >= pairs.max(MIN_CHANGES);
    match found.first() {
        Some(first) if tells_each => vec![Fact::SummaryRevealsCases.at(place(first))],
        _ => Vec::new(),
    }
}
