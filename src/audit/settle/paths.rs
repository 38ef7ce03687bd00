//! Pointers into a result, which withhold the keys that are themselves hidden data.

use std::cell::OnceCell;
use std::cmp::Reverse;

use foldhash::HashMap;

use crate::audit::rules::leak::forbidden_role;
use crate::audit::{Observation, Rule, Subject};
use crate::outcome::{Entry, EvaluatorResult};
use crate::package::{Side, is_phrase};
use crate::source::json::{self, Pointer};
use crate::source::{Place, Span};

pub struct Paths<'a> {
    result: &'a EvaluatorResult,
    /// In order.
    leaks: Vec<Span>,
    pointers: HashMap<Span, Pointer>,
    ids_repeat_data: OnceCell<bool>,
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
            ids_repeat_data: OnceCell::new(),
        }
    }

    pub fn to(&self, place: &Place) -> Option<Pointer> {
        self.pointers
            .get(&place.span)
            .filter(|_| self.result.root.contains(place))
            .cloned()
    }

    /// Whether the subject is known only by an id in the result, and that id may be hidden data.
    pub fn is_named_by_data(&self, subject: &Subject) -> bool {
        let entry = subject.entry.filter(|_| subject.case.is_none());
        let Some(entry) = entry.map(|entry| &self.result.entries[entry]) else {
            return false;
        };
        let is_leak = |id: json::Json<'_>| overlaps_any(&self.leaks, id.span);
        entry.get("case_id").is_some_and(is_leak)
            || (may_be_hidden(entry)
                && (entry.id.as_deref().is_some_and(is_phrase) || self.ids_repeat_data()))
    }

    /// One short id may equal a field by chance, so it takes most of them.
    fn ids_repeat_data(&self) -> bool {
        *self.ids_repeat_data.get_or_init(|| {
            let hidden = self.result.entries.iter().filter(|it| may_be_hidden(it));
            let repeating = hidden.clone().filter(|entry| id_repeats_a_field(entry));
            repeating.count() * 2 > hidden.count()
        })
    }
}

fn may_be_hidden(entry: &Entry) -> bool {
    entry.side != Some(Side::Visible)
}

/// In whatever spelling: whole, after a prefix, or cut short.
fn id_repeats_a_field(entry: &Entry) -> bool {
    let letters = |text: &str| {
        text.replace(|it: char| !it.is_alphanumeric(), "")
            .to_lowercase()
    };
    let id = letters(entry.id.as_deref().unwrap_or_default());
    let fields = entry.place.json().members();
    let data = fields.filter(|member| forbidden_role(&member.name()).is_some());
    let mut data = data.map(|member| letters(&member.value.text()));
    !id.is_empty() && data.any(|it| !it.is_empty() && (id.ends_with(&it) || it.starts_with(&id)))
}

fn overlaps_any(sorted: &[Span], span: Span) -> bool {
    let next = sorted.partition_point(|other| other.end <= span.start);
    sorted.get(next).is_some_and(|other| other.overlaps(span))
}
