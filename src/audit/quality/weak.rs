//! `run/weak-tests`: small mistakes in the best solution that keep its score.

use crate::audit::{Fact, Observation};
use crate::outcome::mutation::{MissingCase, Mutation};

/// One for each case that is missing, at the first mistake that it would catch.
pub fn check(mutation: &Mutation) -> Vec<Observation> {
    let observe = |case: &MissingCase| {
        let line = case.mistakes.first()?.line.clone();
        Some(Fact::WeakTests(case.clone().into()).at(line))
    };
    match mutation {
        Mutation::Tried { cases, .. } => cases.iter().filter_map(observe).collect(),
        Mutation::Unfit(_) | Mutation::Unfinished => Vec::new(),
    }
}
