//! `package/not-accepted`: what the platform would refuse, or fail to run.

use crate::audit::{Fact, Observation};
use crate::package::{MANIFEST, Package};
use crate::platform::Refusal;

pub fn check(package: &Package) -> Vec<Observation> {
    let broken =
        Fact::NotAccepted(Refusal::BrokenManifest).in_file(package.tree.file_name(MANIFEST));
    package
        .manifest
        .broken
        .then_some(broken)
        .into_iter()
        .collect()
}
