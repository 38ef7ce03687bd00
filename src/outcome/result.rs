//! A result: the score, the details and the cases in them.

use rayon::prelude::*;

use super::Entry;
use crate::package::Side;
use crate::source::Place;
use crate::source::json::{Document, Json, Kind};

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
        let result = Self::new(shape, &document.root, details).scored(score, 100.0);
        Self {
            status: status.map(Json::place),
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
        let Some(group) = entry.side.filter(|_| entry.grouped) else {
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
        let [cases, oi, visible, hidden] = details.pick(["cases", "oi", "visible", "hidden"]);
        self.cases = cases.map(Json::place);
        let mut lists: Vec<_> = cases
            .into_iter()
            .filter(|cases| cases.is(Kind::Array))
            .map(|cases| (cases, None))
            .collect();
        if lists.iter().all(|(cases, _)| cases.is_blank()) {
            let subtasks = oi
                .and_then(|oi| oi.get("subtasks"))
                .into_iter()
                .flat_map(Json::items);
            lists.extend(
                subtasks.filter_map(|subtask| Some((subtask.get("cases")?, Some(Side::Hidden)))),
            );
            for (group, side) in [visible, hidden].into_iter().zip(Side::BOTH) {
                if let Some(cases) = group.and_then(|group| group.get("cases")) {
                    self.legacy_group = self
                        .legacy_group
                        .take()
                        .or(details.member(side.word()).map(|m| m.key.place()));
                    lists.push((cases, Some(side)));
                }
            }
        }
        for (list, group) in lists {
            let items: Vec<_> = list.items().collect();
            self.entries.par_extend(
                items
                    .into_par_iter()
                    .with_min_len(512)
                    .map(|case| Entry::new(case, group)),
            );
        }
        self.entries.sort_by_key(|entry| entry.place.span);
    }
}
