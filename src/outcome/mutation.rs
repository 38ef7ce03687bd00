//! What small mistakes in the best solution showed about the tests.

use serde::Deserialize;

use crate::source::Place;

#[derive(Clone, Debug)]
pub enum Mutation {
    Unfit(Unfit),
    /// It ran out of time or memory.
    Unfinished,
    Tried {
        solution: String,
        mutants: usize,
        /// Those whose replies to the hidden cases are the solution's own.
        survivors: usize,
        /// The fewest that catch the survivors for which an input was found.
        cases: Vec<MissingCase>,
    },
}

/// Why the method doesn't apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unfit {
    /// What is submitted is predictions or parameters.
    NoCode,
    NoSolution,
    Tools,
    /// A reply depends on the calls before it.
    State,
    Unrepeatable,
}

/// A case that the tests lack.
#[derive(Clone, Debug)]
pub struct MissingCase {
    pub mistakes: Vec<Mistake>,
    /// What the solution scores, and each of the mistakes with it.
    pub points: f64,
    /// A row for the hidden data, or else the call and the solution's reply.
    pub text: String,
    /// The mistakes' replies may be right too, or earn part of the credit.
    pub is_doubtful: bool,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub kind: MistakeKind,
    pub line: Place,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MistakeKind {
    Boundary,
    Range,
    Logic,
    Extreme,
    Call,
    Condition,
    Branch,
    Order,
}
