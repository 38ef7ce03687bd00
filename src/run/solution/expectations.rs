//! `submissions/expect.json`: the score that each solution should get.

use strum::IntoEnumIterator;

use crate::error::{Failure, Result};
use crate::outcome::{Comparison, Expectation};
use crate::package::Tree;
use crate::source::Place;
use crate::source::json::{self, Json, Kind};

const FILE: &str = "submissions/expect.json";

/// Each expectation, with the key that names its solution.
pub(super) fn read(tree: &Tree) -> Result<Vec<(Place, Expectation)>> {
    let Some(file) = tree.find(FILE) else {
        return Ok(Vec::new());
    };
    let root = json::parse(&tree.text(file)?.whole())?.root;
    if !root.json().is(Kind::Object) {
        return Err(Failure::BadExpectation.at(&root));
    }
    root.json()
        .members()
        .map(|member| Ok((member.key.place(), parse(member.value)?)))
        .collect()
}

/// A number from 0 to 100, perhaps after a comparison.
fn parse(value: Json<'_>) -> Result<Expectation> {
    let text = value.text();
    let after = |comparison: Comparison| text.trim().strip_prefix(&comparison.to_string());
    let (comparison, number) = Comparison::iter()
        .find_map(|comparison| Some((comparison, after(comparison)?)))
        .unwrap_or((Comparison::Equal, &text));
    match number.trim().parse() {
        Ok(points) if (0.0..=100.0).contains(&points) => Ok(Expectation {
            comparison,
            points,
            place: value.place(),
        }),
        _ => Err(Failure::BadExpectation.at(&value.place())),
    }
}
