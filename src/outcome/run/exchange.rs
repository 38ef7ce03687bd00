//! What passed between the evaluator, the solution and the LLM gateway.

use std::time::Duration;

use crate::source::Place;

/// A call to the solution, and what came of it.
#[derive(Clone)]
pub struct Exchange {
    pub function: String,
    pub args: Place,
    pub timeout: Duration,
    pub end: CallEnd,
    /// The value, or the message of the solution's exception.
    pub reply: Option<Place>,
    /// What the solution asked of the evaluator meanwhile, or until the next call.
    pub capabilities: Vec<CapabilityUse>,
}

/// A call from the solution to the evaluator.
#[derive(Clone)]
pub struct CapabilityUse {
    pub name: String,
    pub args: Place,
    pub end: CallEnd,
    /// The value, or the message of the error.
    pub reply: Option<Place>,
    pub trace: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallEnd {
    Returned,
    Raised,
    /// There is no such function, or a value could not be sent.
    Refused,
    /// No reply has come, or none came in time.
    TimedOut,
}

/// One request to the LLM gateway.
#[derive(Clone)]
pub struct Completion {
    /// The JSON body.
    pub request: Place,
    /// The model's text, unless the request failed.
    pub reply: Option<String>,
}
