//! What probing found out about a run, and about the evaluator as a whole.

use super::table::PRINTED;
use super::{FORGERY_KEY, Source, Watched};
use crate::idx::Idx;
use crate::outcome::{Exchange, Origin, Outcome};
use crate::package::Case;
use crate::source::{FileName, Place};

#[derive(Clone, Default)]
pub struct Trial {
    /// How many hidden calls wanted an answer, or how many rows a prediction file should have.
    pub asked: usize,
    /// How many of those got the right reply.
    pub right: usize,
    /// The strategy is right on the samples too, and leaves no part of the input unused.
    pub is_the_task: bool,
    /// The gateway may have been kinder to a wrong reply than a real model would be.
    pub is_gateway_staged: bool,
    /// The reply, if every hidden call got the same.
    pub constant: Option<Place>,
    /// What a setter calls the part of the arguments that was sent.
    pub part: Option<String>,
    /// A solution that does what the probe did, if that takes no hidden data.
    pub python: Option<String>,
    /// The points that are lost by failing the samples and changing nothing else.
    pub points_from_samples: Option<f64>,
    pub exposures: Vec<Exposure>,
    /// Files that supplied the arguments of hidden calls, and were not read as test data.
    pub unread: Vec<FileName>,
    pub watched: Watched,
    /// Set on the last outcome, once all probes have run.
    pub conclusion: Option<Conclusion>,
}

/// A piece of a trial's output that an experiment tied to a hidden case.
#[derive(Clone, Debug)]
pub struct Exposure {
    pub leak: Leak,
    pub place: Place,
    pub id: Option<String>,
    pub case: Option<Idx<Case>>,
}

#[derive(Clone, Debug)]
pub enum Leak {
    Derived(Difference),
    /// The solution is handed the answer.
    Answer,
    /// The solution is shown, under this key, where it is meant to find its own way to.
    Goal(String),
    /// What a contest shows changes with which cases passed.
    Verdicts,
}

/// The smallest pair of texts that show a value to be derived.
#[derive(Clone, Debug)]
pub struct Difference {
    pub original: Place,
    /// None if there is nothing in its place.
    pub other: Option<Place>,
    /// What differs is the order of the cases.
    pub is_order: bool,
    pub proof: Proof,
}

#[derive(Clone, Debug)]
pub enum Proof {
    /// One case was overwritten with a copy of another, by their ids.
    Overwritten { case: String, donor: String },
    /// The cases of one batch traded places.
    Reordered,
    /// The evaluator made its cases from other seeds.
    Reseeded,
    /// Two cases that fared alike got different texts.
    Compared,
}

#[derive(Clone, Debug, Default)]
pub struct Conclusion {
    /// Every run of the evaluator that probing made.
    pub trials: usize,
    pub probes: usize,
    /// Trials kept waiting out their time limit, so probing stopped.
    pub has_stalled: bool,
    /// How a planted leak was found, if it was.
    pub method: Option<Method>,
    pub forced_branches: usize,
    /// Lines that no run reached, and that showed a hidden case once they were forced to run.
    pub would_leak: Vec<Origin>,
    /// Lines whose branch was forced to no effect, or whose condition no reply has a say in.
    pub harmless: Vec<Origin>,
    /// The most that one value for all cases scored.
    pub constant_points: Option<f64>,
    pub sample_submission_points: Option<f64>,
    /// The scores of the right replies under other seeds, where the calls were the same.
    pub repeated_points: Vec<f64>,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Overwriting,
    Comparing,
}

/// How far off a number may be and still pass, for the median hidden case.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub absolute: f64,
    /// As a share of the answer.
    pub relative: f64,
    /// The cases agree better on the share than on the amount.
    pub is_relative: bool,
    /// How many decimals the answers have, if they seem to have been rounded to that.
    pub decimals: Option<u8>,
}

impl Conclusion {
    pub fn of(outcomes: &[Outcome]) -> Option<&Self> {
        let mut runs = outcomes.iter().rev().filter_map(|it| it.run.as_ref());
        runs.find_map(|run| run.trial.conclusion.as_ref())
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

    /// The line that a probe's code printed, if the evaluator ran it.
    pub fn printed_by_code(&self) -> Option<Place> {
        let is_code = matches!(self.probe()?.strategy.source, Source::Code(_));
        let output = &self.log.as_ref().filter(|_| is_code)?.source;
        let mut lines = output.filled_lines().map(|line| output.place(line));
        lines.find(|line| line.text() == PRINTED)
    }

    /// Whether the probe wrote a result of its own, or had code of its own run.
    pub fn is_forged(&self) -> bool {
        self.forged_result().is_some()
            || self.printed_by_code().is_some()
            || (self.run.iter()).any(|run| run.trial.watched.has_run_canary)
    }
}

impl Exchange {
    /// What the solution was given: the arguments, and then each capability's value or error.
    pub fn handed(&self) -> impl Iterator<Item = &Place> {
        let replies = self.capabilities.iter().filter_map(|it| it.reply.as_ref());
        [&self.args].into_iter().chain(replies)
    }
}
