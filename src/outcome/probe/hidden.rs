//! The hidden cases, as the output of a trial names and marks them.

use foldhash::HashMap;

use crate::idx::{Idx, Indexed};
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Side};
use crate::source::json::Json;

pub struct HiddenCases<'a> {
    pub cases: &'a [Case],
    /// In the order of their files.
    pub all: Vec<Idx<Case>>,
    by_id: HashMap<&'a str, Idx<Case>>,
}

/// What a contestant is meant to learn about one hidden case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mark {
    status: String,
    points: String,
}

impl<'a> HiddenCases<'a> {
    pub fn new(cases: &'a [Case]) -> Self {
        let hidden = cases
            .indexed()
            .filter(|(_, case)| case.side == Side::Hidden);
        Self {
            cases,
            all: hidden.clone().map(|(index, _)| index).collect(),
            by_id: hidden.map(|(index, case)| (&*case.id, index)).collect(),
        }
    }

    pub fn named(&self, id: &str) -> Option<Idx<Case>> {
        self.by_id.get(id).copied()
    }

    /// The entries about hidden cases: by id, or by order if the evaluator makes up its own ids.
    pub fn listed<'o>(&self, outcome: &'o Outcome) -> Vec<(Idx<Case>, &'o Entry)> {
        let entries = outcome.entries().iter();
        let entries = entries.filter(|entry| entry.side != Some(Side::Visible));
        let by_id: Vec<_> = entries
            .clone()
            .filter_map(|entry| Some((self.named(entry.id.as_deref()?)?, entry)))
            .collect();
        if by_id.len() < self.all.len() && entries.clone().count() == self.all.len() {
            return self.all.iter().copied().zip(entries).collect();
        }
        by_id
    }

    pub fn marks(&self, outcome: &Outcome) -> HashMap<Idx<Case>, Mark> {
        let listed = self.listed(outcome).into_iter();
        listed
            .map(|(case, entry)| (case, Mark::of(entry)))
            .collect()
    }
}

impl Mark {
    /// The fields of an entry that make its mark.
    pub(super) const KEYS: [&str; 4] = ["status", "content_ok", "score", "points"];

    fn of(entry: &Entry) -> Self {
        let [status, content_ok, score, points] = entry.place.json().pick(Self::KEYS);
        let text = |value: Option<_>| value.map_or("", Json::raw).to_owned();
        Self {
            status: text(status.or(content_ok)),
            points: text(score.or(points)),
        }
    }
}
