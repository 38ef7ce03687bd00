//! `tests`: the samples, the cases and the way that they are marked are in order.

use super::{Assessment, Evidence, Grounds};
use crate::package::Package;

#[derive(Clone, Debug)]
pub struct Tested;

pub(super) fn assess(_: &Package, _: &Grounds<'_>) -> Assessment {
    Assessment::skipped(Evidence::Tests(Tested))
}
