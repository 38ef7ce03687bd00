//! One exposure gives one finding, and a fault of the whole result is said once.

use foldhash::{HashMap, HashSet};

use crate::audit::{Observation, Rule, Subject};
use crate::idx::Idx;
use crate::outcome::{Outcome, Shape};
use crate::package::Case;
use crate::source::Place;

pub fn drop_doubles(outcome: &Outcome, seen: &mut Vec<Observation>) {
    let covered = covered_places(outcome, seen);
    seen.retain(|seen| {
        let places = covered
            .get(&seen.subject.case)
            .map_or(&[][..], Vec::as_slice);
        let is_covered = |place| places.iter().any(|around| around.contains(place));
        seen.fact.rule() != Rule::HiddenValue || !seen.site.place().is_some_and(is_covered)
    });

    let mut said = HashSet::default();
    seen.retain_mut(|seen| {
        let rule = seen.fact.rule();
        if !matches!(rule, Rule::LegacyFormat | Rule::DroppedField) {
            return true;
        }
        seen.subject = Subject::default();
        said.insert((rule, seen.field.clone()))
    });
}

/// For each case, the text in which its data is already known to be exposed.
fn covered_places<'a>(
    outcome: &'a Outcome,
    seen: &[Observation],
) -> HashMap<Option<Idx<Case>>, Vec<&'a Place>> {
    // An envelope has the details twice: as stored, and in the result line of its output.
    let envelope = outcome
        .result
        .as_ref()
        .filter(|result| result.shape == Shape::Enveloped);
    let printed = outcome.log.as_ref().and_then(|log| log.results.first());
    let mut covered = HashMap::<_, Vec<_>>::default();
    for leak in seen.iter().filter(|seen| seen.fact.rule().is_leak()) {
        let mut cover = |place| covered.entry(leak.subject.case).or_default().push(place);
        if let (Rule::MarkedVisible, Some(entry)) = (leak.fact.rule(), leak.subject.entry) {
            cover(&outcome.entries()[entry].place);
        }
        if let (Some(envelope), Some(printed), Some(place)) = (envelope, printed, leak.site.place())
            && envelope.root.contains(place)
        {
            cover(printed);
        }
    }
    covered
}
