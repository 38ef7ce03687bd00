//! The ways of finding a secret: a file for each, all with one signature.

mod arguments;
mod content;
mod context;
mod neighbours;
mod order;
mod same_wording;
mod slots;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use context::Context;

use super::Detector;
use super::secrets::SecretId;
use super::weights::Bits;
use crate::source::{Place, Span};
use crate::text::Form;

/// A detector may build on what those before it found.
type Find = fn(&Context<'_>, earlier: &[Sighting]) -> Vec<Sighting>;

const DETECTORS: [Find; 6] = [
    content::find,
    same_wording::find,
    slots::find,
    order::find,
    neighbours::find,
    arguments::find,
];

/// A secret, seen in the outcome.
pub struct Sighting {
    pub secret: SecretId,
    pub detector: Detector,
    pub bits: Bits,
    pub place: Place,
    /// Where that is in the haystack. None for a call's frame, which is no part of it.
    pub found: Option<Span>,
    /// Other text stands between its parts.
    pub has_gaps: bool,
    /// The part of the secret that is there.
    pub part: Place,
    pub form: Form,
}

/// What all the detectors find, each exposure once.
pub fn all(context: &Context<'_>) -> Vec<Sighting> {
    let mut sightings = Vec::new();
    for find in DETECTORS {
        sightings.extend(find(context, &sightings));
    }
    without_overlaps(context, sightings)
}

/// Of sightings that mostly overlap, keeps the longest, and of those the surest.
fn without_overlaps(context: &Context<'_>, mut sightings: Vec<Sighting>) -> Vec<Sighting> {
    sightings.sort_by_key(|sighting| {
        (
            Reverse(sighting.place.span.len()),
            matches!(sighting.form, Form::Partial | Form::Context),
            Reverse(sighting.bits as u32),
            sighting.place.span.start,
            sighting.secret,
        )
    });
    let mut kept = BTreeMap::<_, Sighting>::new();
    for sighting in sightings {
        let source = sighting.place.source.identity();
        let span = sighting.place.span;
        let owner = |sighting: &Sighting| context.secrets[sighting.secret].owner;
        let is_whole = sighting.detector == Detector::Content && sighting.form != Form::Partial;
        let stands_alone = is_whole || sighting.detector == Detector::Slot;
        let is_in_gap_of =
            |other: &Sighting| stands_alone && other.has_gaps && owner(other) != owner(&sighting);
        let overlap: usize = kept
            .range((source, 0)..(source, span.end))
            .rev()
            .map(|(_, other)| other)
            .take_while(|other| other.place.span.end > span.start)
            .filter(|other| !is_in_gap_of(other))
            .map(|other| other.place.span)
            .map(|other| other.end.min(span.end) - other.start.max(span.start))
            .sum();
        if 2 * overlap < span.len() {
            kept.entry((source, span.start)).or_insert(sighting);
        }
    }
    kept.into_values().collect()
}
