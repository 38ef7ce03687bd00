//! `package/not-accepted`: what the platform would refuse, or fail to run.

use crate::audit::{Fact, Observation, Site};
use crate::package::Package;
use crate::platform::refusal::{self, Refused};

pub fn check(package: &Package) -> Vec<Observation> {
    refusal::refusals(package)
        .into_iter()
        .map(observe)
        .collect()
}

fn observe(Refused { why, file, place }: Refused) -> Observation {
    Fact::NotAccepted(why).seen(place.map_or(Site::File(file), Site::Text))
}
