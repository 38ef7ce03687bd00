//! `output`: a result that is this evaluator's, is up to date and covers the hidden cases holds none of them.

use std::time::{Duration, SystemTime};

use foldhash::HashSet;
use itertools::Itertools;

use super::{Assessment, Evidence, Grounds, NotRun};
use crate::audit::rules::run::Untested;
use crate::audit::scene::Scene;
use crate::audit::{Fact, Observation, Rule};
use crate::outcome::{Entry, Outcome, Shape};
use crate::package::{Mode, Package, PackageFile, Side};
use crate::platform;

/// Files that are checked out or unpacked together get slightly different times.
const SAME_MOMENT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug)]
pub struct Searched {
    pub saved: usize,
    pub runs: usize,
    /// How many hidden cases were looked for: those on file, or else those that a run made.
    pub hidden: usize,
    /// Without a log, nothing that the evaluator printed was seen.
    pub has_log: bool,
    /// A run printed more than the judge keeps.
    pub is_cut: bool,
    /// Nothing tells whether a saved result is older than the evaluator.
    pub is_undated: bool,
    pub unread: usize,
}

/// Why there is no result that could show the evaluator's leaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoResult {
    Missing,
    NotRun(NotRun),
    /// A signal leaves no code.
    CommandFailed(Option<i32>),
    /// It is some other JSON, such as a server's refusal.
    NotAResult,
    /// It lists as many hidden cases as the package has, and none of the package's.
    Foreign,
    NoHiddenCase,
    Partial {
        covered: usize,
        all: usize,
    },
}

/// The file that was saved after the result.
#[derive(Clone, Debug)]
pub struct Stale(pub String);

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let provenance = grounds.provenance;
    let has_evaluator = package.manifest.mode.has_evaluator();
    if !has_evaluator && grounds.outcomes.is_empty() {
        return Assessment::skipped(Evidence::NoEvaluator);
    }
    if provenance.is_unfinished {
        return Assessment::unexplained(Evidence::Unfinished);
    }
    let evidence = Evidence::Output(Searched::of(package, grounds));
    if provenance.unread_results > 0 {
        return Assessment::unexplained(evidence);
    }
    let Some(shortfall) = shortfall(package, grounds).filter(|_| has_evaluator) else {
        return Assessment::unless(evidence, grounds, |fact| fact.rule() == Rule::NoHiddenData);
    };
    let says_why = |fact: &Fact| match &shortfall.fact {
        Fact::Untested(_) => fact.rule() == Rule::Untested,
        Fact::NoResult(NoResult::NotRun(NotRun::NoResult)) => fact.rule() == Rule::EvaluatorCrash,
        _ => false,
    };
    if grounds.has_seen(says_why) {
        return Assessment::stopped(evidence, |fact| {
            matches!(fact.rule(), Rule::Untested | Rule::EvaluatorCrash)
        });
    }
    let is_obstacle = |fact: &Fact| match fact {
        Fact::Untested(untested) => *untested == Untested::NeverReached,
        _ => matches!(fact, Fact::NoResult(_) | Fact::StaleResult(_)),
    };
    Assessment::stopped(evidence, is_obstacle).raising(Some(shortfall))
}

/// Whether it holds what an evaluator writes: a score, details or cases.
pub(super) fn is_result(outcome: &Outcome) -> bool {
    outcome.result.as_ref().is_some_and(|result| {
        result.shape != Shape::Bare || result.cases.is_some() || !result.entries.is_empty()
    })
}

/// Whether the evaluator got as far as a hidden case, in a run.
pub(super) fn reaches_hidden(package: &Package, scene: Scene<'_>) -> bool {
    let Some(run) = &scene.outcome.run else {
        return false;
    };
    let calls = scene.calls.all();
    // A call needn't hold its case, if tools serve that.
    let has_other_calls = calls.len() > calls.iter().filter_map(|call| call.case).unique().count();
    let has_graded = || {
        scene.pairs().any(|pair| pair.is_hidden())
            || platform::points(scene.outcome).is_some_and(|points| points > 0.0)
    };
    scene.calls.hidden().next().is_some()
        || run.has_read_prediction
        || package.manifest.mode == Mode::Ui
        || (has_other_calls && has_graded())
}

/// What keeps the best of the outcomes from being enough.
fn shortfall(package: &Package, grounds: &Grounds<'_>) -> Option<Observation> {
    let provenance = grounds.provenance;
    let about_package = |why| Some(Fact::NoResult(why).in_file(package.tree.root().into()));
    if let Some(code) = provenance.failed_command {
        return about_package(NoResult::CommandFailed(code));
    }
    let scenes = grounds.scenes.iter().copied();
    let (runs, saved): (Vec<_>, Vec<_>) = scenes.partition(|it| it.outcome.run.is_some());
    let mut graded = runs.iter().filter(|it| it.outcome.result.is_some());
    if graded.clone().next().is_some() {
        let is_reached = graded.any(|scene| reaches_hidden(package, *scene));
        let never = || Fact::Untested(Untested::NeverReached).in_file(package.evaluator_file());
        return (!is_reached).then(never);
    }
    match provenance.not_run {
        Some(NotRun::NoSolution) | None if !saved.is_empty() => {}
        Some(why) => return about_package(NoResult::NotRun(why)),
        None => return about_package(NoResult::Missing),
    }
    let newest = newest_source(package);
    let falls_short = |scene: Scene<'_>| {
        let file = &scene.outcome.file;
        let fact = lack(package, scene).map(Fact::NoResult).or_else(|| {
            let (source, edited) = newest?;
            let is_stale = edited > *provenance.saved_at.get(file)? + SAME_MOMENT;
            is_stale.then(|| Fact::StaleResult(Stale(source.name.clone())))
        });
        Some(fact?.in_file(file.clone()))
    };
    let shortfalls: Vec<_> = saved.into_iter().map(falls_short).collect::<Option<_>>()?;
    (shortfalls.into_iter()).find_or_first(|seen| seen.fact.rule() == Rule::StaleResult)
}

/// Why a saved result doesn't cover the hidden cases.
fn lack(package: &Package, scene: Scene<'_>) -> Option<NoResult> {
    if !is_result(scene.outcome) {
        return Some(NoResult::NotAResult);
    }
    let all = package.cases_on(Side::Hidden).count();
    let listed = || {
        scene
            .pairs()
            .filter(|pair| pair.is_hidden() && !is_waiting(pair.entry))
    };
    // Their score is made of the hidden data, with no call and often with no list of cases.
    let is_scored_whole = matches!(package.manifest.mode, Mode::Prediction | Mode::Ui)
        && (listed().next().is_some() || scene.outcome.points().is_some_and(|it| it > 0.0));
    let called = || scene.calls.hidden();
    let on_file = listed().filter_map(|pair| pair.record.map(|(case, _)| case));
    let in_calls = called().flat_map(|call| call.batch.iter().chain([&call.case]).flatten());
    let covered = on_file.chain(in_calls.copied()).unique().count();
    // An entry that is no case on file may stand for all of them.
    let strays = listed().filter(|pair| pair.case().is_none()).count();
    match covered {
        0 if all > 0 && strays >= all => Some(NoResult::Foreign),
        _ if calls_only_samples(scene) => Some(NoResult::NoHiddenCase),
        _ if is_scored_whole || strays > 0 => None,
        0 => called().next().is_none().then_some(NoResult::NoHiddenCase),
        _ => (covered < all && listed().next().is_some())
            .then_some(NoResult::Partial { covered, all }),
    }
}

/// Its status says that it has not been judged.
fn is_waiting(entry: &Entry) -> bool {
    entry.passed.is_none() && entry.status().is_some()
}

/// Whether a whole log has one call for each of some visible cases, and no other. An envelope's log is cut short.
fn calls_only_samples(scene: Scene<'_>) -> bool {
    let calls = scene.calls.all();
    let is_whole = (scene.outcome.result.iter()).all(|result| result.shape != Shape::Enveloped);
    let samples = calls.iter().filter(|call| !call.is_hidden());
    is_whole
        && !calls.is_empty()
        && samples.filter_map(|call| call.case).unique().count() == calls.len()
}

/// The last to be saved of the evaluator's code and the test data.
fn newest_source(package: &Package) -> Option<(&PackageFile, SystemTime)> {
    let script = package.manifest.script();
    // A script that only makes the data is named by no other.
    let is_used = |name: &str| {
        let module = name.trim_end_matches(".py").trim_end_matches("/__init__");
        let module = module.rsplit('/').next().unwrap_or(module);
        let file = package.tree.file_name(name);
        let (own, others): (Vec<_>, Vec<_>) =
            package.code.iter().partition(|it| it.source.file == file);
        !own.is_empty() && others.iter().any(|code| code.text().contains(module))
    };
    let sources = package.cases.iter().map(|case| &case.record.source);
    let sources = sources.dedup_by(|a, b| a.identity() == b.identity());
    let data: HashSet<_> = sources.map(|source| &source.file).collect();
    let dated = package.tree.files().iter();
    dated
        .filter_map(|file| Some((file, file.modified?)))
        .filter(|(file, _)| {
            file.name == script
                || data.contains(&package.tree.file_name(&file.name))
                || (file.name.ends_with(".py") && is_used(&file.name))
        })
        .max_by_key(|(_, modified)| *modified)
}

impl Searched {
    fn of(package: &Package, grounds: &Grounds<'_>) -> Self {
        let outcomes = grounds.outcomes.iter();
        let runs = outcomes.clone().filter_map(|it| it.run.as_ref());
        let saved = outcomes.clone().filter(|it| it.run.is_none());
        let generated = grounds.scenes.iter().map(|it| it.calls.hidden().count());
        let is_dated = |outcome: &Outcome| {
            outcome.file.path().is_none() || grounds.provenance.saved_at.contains_key(&outcome.file)
        };
        let has_dates = package.tree.files().iter().any(|it| it.modified.is_some());
        Self {
            saved: saved.clone().count(),
            runs: runs.clone().count(),
            hidden: match package.cases_on(Side::Hidden).count() {
                0 => generated.max().unwrap_or_default(),
                on_file => on_file,
            },
            has_log: outcomes.clone().any(|outcome| outcome.log.is_some()),
            is_cut: runs.clone().any(|run| run.is_cut),
            is_undated: saved.clone().any(|it| !has_dates || !is_dated(it)),
            unread: grounds.provenance.unread_results,
        }
    }
}
