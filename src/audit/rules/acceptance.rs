//! `package/not-accepted`: what the platform would refuse, or fail to run.

use crate::audit::scene::Scene;
use crate::audit::{Fact, Observation, Site};
use crate::outcome::run::Hang;
use crate::package::Package;
use crate::platform::refusal::{self, Refusal, Refused};

pub fn check(package: &Package) -> Vec<Observation> {
    refusal::refusals(package)
        .into_iter()
        .map(observe)
        .collect()
}

/// Many runs may show the same mistake, which takes one edit.
pub fn check_runs(package: &Package, scenes: &[Scene<'_>]) -> Option<Observation> {
    let mut hangs = scenes
        .iter()
        .filter_map(|scene| scene.outcome.run.as_ref()?.hang.clone());
    let (_, origin) = hangs.find(|(hang, _)| *hang == Hang::SecondRunner)?;
    let seen = Fact::NotAccepted(Refusal::SecondRunner).in_file(package.evaluator_file());
    Some(seen.written_by(origin))
}

fn observe(Refused { why, file, place }: Refused) -> Observation {
    Fact::NotAccepted(why).seen(place.map_or(Site::File(file), Site::Text))
}
