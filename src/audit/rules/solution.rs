//! `run/solution-failed`: why the best solution lost points that it was not expected to lose.

use crate::audit::Observation;
use crate::audit::scene::Scene;
use crate::idx::Idx;
use crate::outcome::Outcome;
use crate::package::Package;

#[derive(Clone, Debug)]
pub enum Failed {}

pub fn check(_: &Package, _: &[Scene<'_>]) -> Option<(Idx<Outcome>, Observation)> {
    None
}
