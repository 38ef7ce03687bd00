//! A result: the score, the details and the cases in them.

use rayon::prelude::*;

use super::Entry;
use crate::package::Side;
use crate::source::Place;
use crate::source::json::{Document, Json};

/// The judge counts in hundredths of a point.
pub(super) const HUNDREDTHS: f64 = 100.0;
/// Fewer entries than this are not worth handing to another thread.
const ENTRIES_IN_TASK: usize = 512;

#[derive(Clone)]
pub struct EvaluatorResult {
    pub shape: Shape,
    /// The document that pointers start from.
    pub root: Place,
    pub score: Option<Place>,
    /// The score out of 100.
    pub points: Option<f64>,
    /// A `status` beside the score, which results no longer have.
    pub status: Option<Place>,
    pub details: Option<Place>,
    /// The flat `cases`, whatever kind of value it is.
    pub cases: Option<Place>,
    /// The key of the first legacy group.
    pub legacy_group: Option<Place>,
    pub entries: Vec<Entry>,
    /// A value that Python writes and JSON does not allow.
    pub nonstandard: Option<Place>,
}

/// How a result was written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `{score, details}`, as the evaluator wrote it.
    Whole,
    /// The same, but printed over several lines, where the judge reads one.
    Sprawling,
    /// The details alone.
    Bare,
    /// Inside the report of the platform or one of its tools.
    Enveloped,
}

impl EvaluatorResult {
    pub(super) fn whole(document: Document, shape: Shape) -> Self {
        let [score, status, details] = document.root.json().pick(["score", "status", "details"]);
        let result = Self::new(shape, &document.root, details).scored(score, HUNDREDTHS);
        Self {
            status: status.map(Json::place),
            nonstandard: document.nonstandard,
            ..result
        }
    }

    pub(super) fn bare(document: Document) -> Self {
        let result = Self::new(Shape::Bare, &document.root, Some(document.root.json()));
        Self {
            nonstandard: document.nonstandard,
            ..result
        }
    }

    pub(super) fn new(shape: Shape, root: &Place, details: Option<Json<'_>>) -> Self {
        let mut result = Self {
            shape,
            root: root.clone(),
            score: None,
            points: None,
            status: None,
            details: details.map(Json::place),
            cases: None,
            legacy_group: None,
            entries: Vec::new(),
            nonstandard: None,
        };
        if let Some(details) = details {
            result.read_cases(details);
        }
        result
    }

    pub(super) fn scored(self, score: Option<Json<'_>>, per_point: f64) -> Self {
        let points = score
            .and_then(Json::as_f64)
            .filter(|score| score.is_finite())
            .map(|score| score / per_point);
        Self {
            score: score.map(Json::place),
            points,
            ..self
        }
    }

    /// The part that the evaluator wrote.
    pub fn written(&self) -> Option<&Place> {
        if self.shape == Shape::Enveloped {
            self.details.as_ref()
        } else {
            Some(&self.root)
        }
    }

    /// Where an entry is in the details, as people say it.
    pub fn path_of(&self, index: usize) -> Option<String> {
        let entry = self.entries.get(index)?;
        let (Some(group), true) = (entry.side, entry.grouped) else {
            return Some(format!("details.cases[{index}]"));
        };
        let earlier = self.entries[..index]
            .iter()
            .filter(|other| other.side == entry.side)
            .count();
        self.legacy_group
            .as_ref()
            .map(|_| format!("details.{}.cases[{earlier}]", group.word()))
    }

    /// Flat cases if there are any, as on the result page; else subtasks and the legacy groups.
    fn read_cases(&mut self, details: Json<'_>) {
        let [cases, oi] = details.pick(["cases", "oi"]);
        self.cases = cases.map(Json::place);
        if let Some(cases) = cases {
            self.read_list(cases, None);
        }
        if !self.entries.is_empty() {
            return;
        }
        let subtasks = oi.and_then(|oi| oi.get("subtasks"));
        for subtask in subtasks.into_iter().flat_map(Json::items) {
            if let Some(cases) = subtask.get("cases") {
                self.read_list(cases, Some(Side::Hidden));
            }
        }
        for side in Side::BOTH {
            if let Some(group) = details.member(side.word())
                && let Some(cases) = group.value.get("cases")
            {
                self.legacy_group.get_or_insert(group.key.place());
                self.read_list(cases, Some(side));
            }
        }
        self.entries.sort_by_key(|entry| entry.place.span);
    }

    fn read_list(&mut self, list: Json<'_>, group: Option<Side>) {
        let cases: Vec<_> = list.items().collect();
        let cases = cases.into_par_iter().with_min_len(ENTRIES_IN_TASK);
        self.entries
            .par_extend(cases.map(|case| Entry::new(case, group)));
    }
}
