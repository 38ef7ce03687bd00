//! The score that a setter expects of a solution.

use strum::{Display, EnumIter};

use crate::source::Place;

/// One entry of `submissions/expect.json`.
#[derive(Clone)]
pub struct Expectation {
    pub comparison: Comparison,
    pub points: f64,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
pub enum Comparison {
    #[strum(to_string = ">=")]
    AtLeast,
    #[strum(to_string = "<=")]
    AtMost,
    #[strum(to_string = ">")]
    Above,
    #[strum(to_string = "<")]
    Below,
    #[strum(to_string = "=")]
    Equal,
}

impl Expectation {
    pub fn is_met_by(&self, points: f64) -> bool {
        match self.comparison {
            Comparison::AtLeast => points >= self.points,
            Comparison::AtMost => points <= self.points,
            Comparison::Above => points > self.points,
            Comparison::Below => points < self.points,
            Comparison::Equal => (points - self.points).abs() < 0.005,
        }
    }
}
