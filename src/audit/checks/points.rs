//! `points`: trials got through to the hidden cases in a form that scores, and nothing worthless was paid.

use super::solutions::passes_hidden;
use super::{Assessment, Evidence, Grounds};
use crate::audit::Rule;
use crate::package::Package;

#[derive(Clone, Copy, Debug)]
pub struct Tried {
    /// Those that were kept.
    pub trials: usize,
    pub has_passed: bool,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let trials = grounds.outcomes.iter().filter(|it| it.probe().is_some());
    let tried = Tried {
        trials: trials.count(),
        has_passed: grounds.scenes.iter().any(|it| passes_hidden(package, *it)),
    };
    if tried.has_passed {
        Assessment::made(Evidence::Points(tried))
    } else {
        Assessment::stopped(Evidence::Points(tried), |fact| {
            fact.rule() == Rule::Untested
        })
    }
}
