//! `points`: trials got through to the hidden cases in a form that scores, and nothing worthless was paid.

use super::output::reaches_hidden;
use super::solutions::passes_hidden;
use super::{Assessment, Evidence, Grounds};
use crate::audit::Fact;
use crate::audit::rules::run::Untested;
use crate::audit::scene::Scene;
use crate::outcome::probe::Conclusion;
use crate::package::{Mode, Package};

#[derive(Clone, Copy, Debug)]
pub struct Tried {
    pub probes: usize,
    /// What the best constant scores, and the sample submission.
    pub constant: Option<f64>,
    pub sample_submission: Option<f64>,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let conclusion = Conclusion::of(grounds.outcomes);
    let evidence = Evidence::Points(Tried {
        probes: conclusion.map_or(0, |it| it.probes),
        constant: conclusion.and_then(|it| it.constant_points),
        sample_submission: conclusion.and_then(|it| it.sample_submission_points),
    });
    let Some(why) = shortfall(package, grounds) else {
        return Assessment::made(evidence);
    };
    let is_obstacle = |fact: &Fact| {
        matches!(
            fact,
            Fact::Untested(Untested::NeverReached | Untested::NeverPassed | Untested::Stalled)
        )
    };
    // `output` says so if no run reached a hidden case.
    let warning = (why != Untested::NeverReached)
        .then(|| Fact::Untested(why).in_file(package.evaluator_file()));
    Assessment::stopped(evidence, is_obstacle).raising(warning)
}

/// What kept probing from seeing all that follows a reply.
pub(super) fn shortfall(package: &Package, grounds: &Grounds<'_>) -> Option<Untested> {
    let scenes = || {
        grounds
            .scenes
            .iter()
            .copied()
            .filter(|it| !it.outcome.is_forged())
    };
    // In a ui problem no probe can do better than the setter's own parameters.
    let is_trial =
        |it: &Scene<'_>| it.outcome.probe().is_some() || package.manifest.mode == Mode::Ui;
    if Conclusion::of(grounds.outcomes).is_some_and(|it| it.has_stalled) {
        Some(Untested::Stalled)
    } else if !scenes().any(|scene| reaches_hidden(package, scene)) {
        Some(Untested::NeverReached)
    } else {
        let has_passed = scenes()
            .filter(is_trial)
            .any(|scene| passes_hidden(package, scene));
        (!has_passed).then_some(Untested::NeverPassed)
    }
}
