//! What the checks are made from.

use std::time::SystemTime;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Assessment, Evidence};
use crate::audit::scene::Scene;
use crate::audit::{Fact, Observation, Rule};
use crate::outcome::Outcome;
use crate::outcome::mutation::Mutation;
use crate::outcome::run::is_broken;
use crate::package::Package;
use crate::source::FileName;

/// How the outcomes came to be, which they don't tell themselves.
#[derive(Clone, Default)]
pub struct Provenance {
    pub asked: Asked,
    /// More outcomes are to come, so what none of them shows is not worth saying yet.
    pub is_unfinished: bool,
    pub not_run: Option<NotRun>,
    /// What `--mutate` showed, from runs that are not kept.
    pub mutation: Option<Mutation>,
    /// The LLM gateway of the solutions' runs was the mock, whose replies mean nothing.
    pub has_mock_llm: bool,
    /// When each file of results was saved, where that is known.
    pub saved_at: HashMap<FileName, SystemTime>,
    /// How many files of results could not be read.
    pub unread_results: usize,
    /// The command behind `--exec` failed with this code. A signal leaves none.
    pub failed_command: Option<Option<i32>>,
    /// The package's `caselens.toml`, if it is broken. Its exceptions weren't wanted, but it may name data.
    pub unread_config: Option<FileName>,
}

/// The checks that were asked for, beyond those that always are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Asked {
    pub run: bool,
    pub probe: bool,
    pub mutate: bool,
}

/// Why a run that was asked for came to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotRun {
    NoEvaluator,
    NoSolution,
    NoResult,
}

/// How far a check looked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    #[default]
    Package,
    Results,
    Runs,
    Probes,
}

pub struct Grounds<'a> {
    pub package: Option<&'a Package>,
    pub outcomes: &'a [Outcome],
    /// One for each outcome.
    pub scenes: &'a [Scene<'a>],
    pub provenance: &'a Provenance,
    /// How many cases the statement shows with an answer.
    pub samples: usize,
    pub in_package: &'a [Observation],
    /// One list for each outcome.
    pub in_outcomes: &'a [Vec<Observation>],
}

impl Provenance {
    /// Whether an outcome's score comes from the mock LLM. Trials play the gateway themselves.
    pub fn is_mocked(&self, outcome: &Outcome) -> bool {
        let mut runs = outcome.run.iter();
        self.has_mock_llm && runs.any(|run| run.probe.is_none() && !run.completions.is_empty())
    }
}

impl Depth {
    pub fn of(outcomes: &[Outcome], asked: Asked) -> Self {
        let graded = outcomes.iter().filter(|outcome| outcome.result.is_some());
        let depths = graded.map(|outcome| match &outcome.run {
            None => Self::Results,
            Some(_) if asked.probe && outcome.probe().is_some() => Self::Probes,
            Some(_) => Self::Runs,
        });
        depths.max().unwrap_or_default()
    }
}

impl Grounds<'_> {
    pub fn has_seen(&self, is_wanted: impl Fn(&Fact) -> bool) -> bool {
        let mut all = (self.in_package.iter()).chain(self.in_outcomes.iter().flatten());
        all.any(|seen| is_wanted(&seen.fact))
    }

    /// What becomes of a check that needs runs, if there are none for it to look at.
    pub(super) fn without_runs(&self, package: &Package, is_asked: bool) -> Option<Assessment> {
        let is_broken = is_broken(self.outcomes).then_some(NotRun::NoResult);
        Some(match self.provenance.not_run.or(is_broken) {
            _ if !package.manifest.mode.has_evaluator() => {
                Assessment::skipped(Evidence::NoEvaluator)
            }
            _ if !is_asked => Assessment::skipped(Evidence::NotAsked),
            _ if self.provenance.is_unfinished => Assessment::unexplained(Evidence::Unfinished),
            Some(why @ NotRun::NoSolution) => Assessment::skipped(Evidence::NotRun(why)),
            Some(why) => Assessment::stopped(Evidence::NotRun(why), |fact| {
                matches!(fact.rule(), Rule::NoResult | Rule::EvaluatorCrash)
            }),
            None => return None,
        })
    }
}
