//! Pointers into a result, which withhold the keys that are themselves hidden data.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::audit::{Observation, Rule, Subject};
use crate::outcome::EvaluatorResult;
use crate::source::json::{self, Pointer};
use crate::source::{Place, Span};

pub struct Paths<'a> {
    result: &'a EvaluatorResult,
    /// In order.
    leaks: Vec<Span>,
    pointers: HashMap<Span, Pointer>,
}

impl<'a> Paths<'a> {
    pub fn new(result: &'a EvaluatorResult, seen: &[Observation]) -> Self {
        let inside = |seen: &Observation| {
            seen.site
                .place()
                .filter(|place| result.root.contains(place))
                .map(|place| place.span)
        };
        let mut leaks: Vec<_> = seen
            .iter()
            .filter(|seen| matches!(seen.fact.rule(), Rule::HiddenValue | Rule::DerivedValue))
            .filter_map(inside)
            .collect();
        leaks.sort();
        let mut spans: Vec<_> = seen.iter().filter_map(inside).collect();
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        let pointers = json::pointers(result.root.json(), &spans, &|key| {
            overlaps_any(&leaks, key.span)
        });
        Self {
            result,
            leaks,
            pointers: spans.into_iter().zip(pointers).collect(),
        }
    }

    pub fn to(&self, place: &Place) -> Option<Pointer> {
        self.pointers
            .get(&place.span)
            .filter(|_| self.result.root.contains(place))
            .cloned()
    }

    /// Whether the subject is known only by an id in the result, and that id is a leak.
    pub fn is_named_by_data(&self, subject: &Subject) -> bool {
        let entry = subject.entry.filter(|_| subject.case.is_none());
        let id = entry.and_then(|entry| self.result.entries[entry].get("case_id"));
        id.is_some_and(|id| overlaps_any(&self.leaks, id.span))
    }
}

fn overlaps_any(sorted: &[Span], span: Span) -> bool {
    let next = sorted.partition_point(|other| other.end <= span.start);
    sorted.get(next).is_some_and(|other| other.overlaps(span))
}
