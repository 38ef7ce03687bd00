//! Makes findings of observations: each exposure once, with its pointer, reach and origin.

use std::cmp::Reverse;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::rule::Grain;
use super::{Finding, Inputs, Observation, Reach, Rule, Subject};
use crate::idx::Idx;
use crate::outcome::{EvaluatorResult, Origin, Outcome, Shape};
use crate::package::Case;
use crate::platform::{Version, View, Viewer};
use crate::source::json::{self, Pointer, Step};
use crate::source::{FileName, Place, Span};

/// An observation with what its outcome says of the place.
struct Located {
    seen: Observation,
    outcome: Option<Idx<Outcome>>,
    pointer: Option<Pointer>,
    reach: Option<Reach>,
}

/// What makes two findings the same, when several outcomes show them.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    rule: Rule,
    case_id: Option<String>,
    case: Option<Idx<Case>>,
    field: Option<String>,
    keys: Vec<Step>,
    origin: Option<Origin>,
    /// Each submission that was saved in a file of its own exposed its leaks to someone else.
    submission: Option<FileName>,
}

pub(super) fn settle(
    inputs: &Inputs<'_>,
    in_package: Vec<Observation>,
    in_outcomes: Vec<Vec<Observation>>,
) -> Vec<Finding> {
    let in_public = |seen: Observation| Located {
        reach: seen.fact.rule().is_leak().then_some(Reach::Contest),
        seen,
        outcome: None,
        pointer: None,
    };
    let mut located: Vec<_> = in_package.into_iter().map(in_public).collect();
    let in_outcomes = in_outcomes.into_par_iter().enumerate();
    located.par_extend(
        in_outcomes.flat_map_iter(|(index, seen)| locate(inputs.outcomes, Idx::new(index), seen)),
    );

    let mut first_shown = HashMap::default();
    let mut findings = Vec::with_capacity(located.len());
    for located in located {
        let likeness = located.likeness(inputs.outcomes);
        let first =
            likeness.map(|likeness| *first_shown.entry(likeness).or_insert(located.outcome));
        let repeat = first.is_some_and(|first| first != located.outcome);
        findings.push(located.into_finding(repeat, inputs));
    }
    findings.sort_by_key(|finding| (finding.severity(), !finding.is_leak()));
    findings
}

impl Located {
    /// None for what can't be a repeat.
    fn likeness(&self, outcomes: &[Outcome]) -> Option<Likeness> {
        let Observation { fact, subject, .. } = &self.seen;
        let rule = fact.rule();
        let outcome = &outcomes[self.outcome?];
        if outcomes.len() == 1 || rule.grain() == Grain::Each {
            return None;
        }
        let steps = self.pointer.iter().flat_map(|pointer| &pointer.0);
        Some(Likeness {
            rule,
            case_id: subject.id.clone(),
            case: subject.case,
            field: self.seen.field.clone(),
            keys: steps
                .filter(|step| matches!(step, Step::Key(_)))
                .cloned()
                .collect(),
            origin: self.seen.origin.clone(),
            submission: rule.is_leak().then(|| outcome.file.clone()),
        })
    }

    fn into_finding(self, repeat: bool, inputs: &Inputs<'_>) -> Finding {
        let Observation {
            fact,
            site,
            subject,
            field,
            exposure,
            origin,
        } = self.seen;
        let open = Finding {
            fact,
            site,
            pointer: self.pointer,
            case_id: subject.id,
            field,
            case: subject.case,
            outcome: self.outcome,
            entry: subject.entry,
            exposure,
            reach: self.reach,
            origin,
            repeat,
            accepted: None,
        };
        Finding {
            accepted: (inputs.reason_for)(&open),
            ..open
        }
    }
}

fn locate(outcomes: &[Outcome], index: Idx<Outcome>, mut seen: Vec<Observation>) -> Vec<Located> {
    let outcome = &outcomes[index];
    drop_doubles(outcome, &mut seen);
    seen.sort_by_key(|seen| (seen.fact.rule(), seen.site.place().map(|place| place.span)));
    let paths = outcome
        .result
        .as_ref()
        .map(|result| Paths::new(result, &seen));
    let views = OnceLock::new();
    let reach_of = |place: &Place| {
        let views = views.get_or_init(|| {
            [Version::Spec, Version::Latest]
                .map(|version| View::new(outcome, Viewer::Contest, version))
        });
        if views.iter().any(|view| view.shows(place)) {
            Reach::Contest
        } else {
            Reach::Practice
        }
    };
    let origin_of = |place: &Place| {
        let is_in_output = outcome
            .log
            .as_ref()
            .is_some_and(|log| place.is_in(&log.source));
        outcome
            .run
            .as_ref()
            .filter(|_| is_in_output)?
            .origin_of(place.span)
            .cloned()
    };
    let locate = |mut seen: Observation| {
        let (place, is_leak) = (seen.site.place(), seen.fact.rule().is_leak());
        let pointer = paths.as_ref().and_then(|paths| paths.to(place?));
        let reach = is_leak.then(|| place.map_or(Reach::Practice, reach_of));
        seen.origin = seen.origin.or_else(|| origin_of(place?));
        if !is_leak
            && pointer
                .as_ref()
                .is_some_and(|pointer| matches!(pointer.0.last(), Some(Step::Secret(_))))
        {
            seen.field = None;
        }
        if paths
            .as_ref()
            .is_some_and(|paths| paths.is_named_by_data(&seen.subject))
        {
            seen.subject.id = None;
        }
        Located {
            seen,
            outcome: Some(index),
            pointer,
            reach,
        }
    };
    seen.into_iter().map(locate).collect()
}

/// One exposure gives one finding, and a fault of the whole result is said once.
fn drop_doubles(outcome: &Outcome, seen: &mut Vec<Observation>) {
    let shown_whole: HashMap<_, _> = seen
        .iter()
        .filter(|seen| seen.fact.rule() == Rule::MarkedVisible)
        .filter_map(|seen| {
            Some((
                seen.subject.case?,
                &outcome.entries()[seen.subject.entry?].place,
            ))
        })
        .collect();
    // An envelope has the details twice: as stored, and in the result line of its output.
    let enveloped = outcome
        .result
        .as_ref()
        .filter(|result| result.shape == Shape::Enveloped);
    let copy = enveloped
        .and(outcome.log.as_ref())
        .and_then(|log| log.results.first());
    let is_stored = |seen: &&Observation| {
        enveloped
            .zip(seen.site.place())
            .is_some_and(|(result, place)| result.root.contains(place))
    };
    let stored: HashSet<_> = seen
        .iter()
        .filter(|seen| seen.fact.rule().is_leak())
        .filter(is_stored)
        .map(|seen| seen.subject.case)
        .collect();
    let mut said = HashSet::default();
    seen.retain_mut(|seen| match seen.fact.rule() {
        Rule::HiddenValue => {
            let entry = seen.subject.case.and_then(|case| shown_whole.get(&case));
            let covered = [
                entry.copied(),
                copy.filter(|_| stored.contains(&seen.subject.case)),
            ];
            !covered.into_iter().flatten().any(|around| {
                seen.site
                    .place()
                    .is_some_and(|place| around.contains(place))
            })
        }
        rule @ (Rule::LegacyFormat | Rule::DroppedField) => {
            seen.subject = Subject::default();
            said.insert((rule, seen.field.clone()))
        }
        _ => true,
    });
}

/// Pointers into a result, which withhold the keys that are themselves hidden data.
struct Paths<'a> {
    result: &'a EvaluatorResult,
    /// In order.
    leaks: Vec<Span>,
    pointers: HashMap<Span, Pointer>,
}

impl<'a> Paths<'a> {
    fn new(result: &'a EvaluatorResult, seen: &[Observation]) -> Self {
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

    fn to(&self, place: &Place) -> Option<Pointer> {
        self.pointers
            .get(&place.span)
            .filter(|_| self.result.root.contains(place))
            .cloned()
    }

    /// Whether the subject is known only by an id in the result, and that id is a leak.
    fn is_named_by_data(&self, subject: &Subject) -> bool {
        let entry = subject.entry.filter(|_| subject.case.is_none());
        let id = entry.and_then(|entry| self.result.entries[entry].get("case_id"));
        id.is_some_and(|id| overlaps_any(&self.leaks, id.span))
    }
}

fn overlaps_any(sorted: &[Span], span: Span) -> bool {
    let next = sorted.partition_point(|other| other.end <= span.start);
    sorted.get(next).is_some_and(|other| other.overlaps(span))
}
