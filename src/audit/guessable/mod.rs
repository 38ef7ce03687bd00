//! `package/guessable`: answers that can be had without solving.

use super::Observation;
use crate::package::Package;

#[derive(Clone, Debug)]
pub struct Guess;

pub fn check(_package: &Package) -> Vec<Observation> {
    Vec::new()
}
