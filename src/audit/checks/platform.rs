//! `platform`: the platform would take the package and its results, and they keep the protocol.

use super::output::is_result;
use super::{Assessment, Evidence, Grounds};
use crate::audit::Rule;

#[derive(Clone, Copy, Debug)]
pub struct Judged {
    /// Without one, the package's own acceptance can't be judged.
    pub has_manifest: bool,
    pub results: usize,
}

pub(super) fn assess(grounds: &Grounds<'_>) -> Assessment {
    let judged = Judged {
        has_manifest: (grounds.package).is_some_and(|package| package.manifest.file.is_some()),
        results: grounds.outcomes.iter().filter(|it| is_result(it)).count(),
    };
    let evidence = Evidence::Platform(judged);
    if judged.has_manifest || judged.results > 0 {
        Assessment::made(evidence)
    } else if grounds.package.is_some() {
        Assessment::skipped(evidence)
    } else {
        Assessment::stopped(evidence, |fact| fact.rule() == Rule::ResultRejected)
    }
}
