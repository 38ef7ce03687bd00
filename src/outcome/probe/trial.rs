//! What probing noted about a run.

use super::FORGERY_KEY;
use crate::idx::Idx;
use crate::outcome::{Exchange, Origin, Outcome};
use crate::package::{Case, Move};
use crate::python::survey::Line;
use crate::source::{FileName, Place};

#[derive(Clone, Default)]
pub struct Trial {
    /// The hidden case on file that each call was about.
    pub subjects: Vec<Option<Idx<Case>>>,
    /// How many hidden calls had arguments, or how many rows a prediction file should have.
    pub asked: usize,
    /// How many of those got the right reply.
    pub right: usize,
    /// For how many the right reply is not known.
    pub unknown: usize,
    /// The gateway may have been kinder to a wrong reply than a real model would be.
    pub is_gateway_staged: bool,
    /// The prediction file.
    pub submitted: Option<Place>,
    /// The file was made from the hidden answers.
    pub is_lent: bool,
    /// The points that are lost by failing the samples and changing nothing else.
    pub points_from_samples: Option<f64>,
    /// Repeats of this run in which something changed that should not have.
    pub twins: Vec<Twin>,
    /// Files that supplied the arguments of hidden calls, and were not read as test data.
    pub unread: Vec<FileName>,
    /// Set on the last outcome, once all probes have run.
    pub conclusion: Option<Conclusion>,
}

#[derive(Clone, Copy)]
pub struct Conclusion {
    /// Whether the hidden cases could be swapped at all.
    pub was_swapped: bool,
}

/// The same probe again, against other files.
#[derive(Clone)]
pub struct Twin {
    pub variation: Variation,
    pub moves: Vec<Move>,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    /// Contents move among the cases that got the same status and points.
    Contents,
    /// Nothing moves, but the files have other bytes and the replies take other times.
    Control,
    /// As `Contents`, but only among earlier cases that also have the same tags and weights.
    FirstHalf,
    /// The same for the later cases.
    SecondHalf,
    /// Only the answers move.
    Answers,
    /// The cases that passed trade contents with those that did not.
    Verdicts,
}

impl Trial {
    pub fn twin(&self, variation: Variation) -> Option<&Twin> {
        self.twins.iter().find(|twin| twin.variation == variation)
    }
}

impl Outcome {
    /// The result of a probe's own that the judge could take, if the evaluator let one through.
    pub fn forged_result(&self) -> Option<&Place> {
        let is_forged = |result: &&Place| {
            let details = result.json().get("details");
            details.is_some_and(|details| details.get(FORGERY_KEY).is_some())
        };
        self.log.as_ref()?.results.iter().find(is_forged)
    }

    pub fn is_forged(&self) -> bool {
        self.forged_result().is_some()
    }
}

impl Exchange {
    /// What the solution was given: the arguments, and then each capability's value or error.
    pub fn handed(&self) -> impl Iterator<Item = &Place> {
        let replies = self.capabilities.iter().filter_map(|it| it.reply.as_ref());
        [&self.args].into_iter().chain(replies)
    }
}

impl From<&Line> for Origin {
    fn from(line: &Line) -> Self {
        Self {
            file: line.file().clone(),
            line: line.number,
        }
    }
}
