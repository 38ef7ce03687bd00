//! A check in words, as every format shows it.

use serde::Serialize;

use super::baseline::ThenAndNow;
use super::cause::WordedCause;
use crate::audit::checks::Evidence;
use crate::audit::{Check, CheckName, State};
use crate::load::Snapshot;
use crate::messages::Lang;

#[derive(Serialize)]
pub struct WordedCheck {
    pub name: CheckName,
    pub state: State,
    pub message: String,
    /// It could not be made, whatever its errors and exceptions.
    #[serde(skip)]
    pub is_stopped: bool,
    /// It could not be made, and neither an exception nor the baseline lets that pass.
    #[serde(skip)]
    pub is_pressing: bool,
    /// It could not be made, and no cause says why.
    #[serde(skip)]
    pub is_unexplained: bool,
}

impl WordedCheck {
    /// `causes` are those of the snapshot.
    pub fn new(
        snapshot: &Snapshot,
        check: &Check,
        causes: &[WordedCause],
        baseline: Option<&ThenAndNow<'_>>,
        lang: Lang,
    ) -> Self {
        // A lone result is asked about its protocol alone.
        let is_unexplained = check.is_stopped
            && check.obstacles.is_empty()
            && !matches!(check.evidence, Evidence::NoPackage);
        let is_known = baseline.is_some_and(|then| then.was_unchecked(check.name));
        let mut obstacles = check.obstacles.iter().map(|at| snapshot.cause_of(*at));
        Self {
            name: check.name,
            state: check.state,
            message: lang.check_evidence(check, snapshot),
            is_stopped: check.is_stopped,
            is_pressing: (is_unexplained && !is_known)
                || obstacles.any(|cause| causes[cause.get()].is_pressing()),
            is_unexplained,
        }
    }

    /// Those of a package that could not be read.
    pub fn unreadable(name: CheckName, why: &str) -> Self {
        Self {
            name,
            state: State::Unchecked,
            message: why.to_owned(),
            is_stopped: true,
            is_pressing: false,
            is_unexplained: false,
        }
    }
}
