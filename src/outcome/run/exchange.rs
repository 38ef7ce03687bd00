//! What passed between the evaluator, the solution and the LLM gateway.

use std::sync::Arc;
use std::time::Duration;

use super::Fault;
use crate::idx::Idx;
use crate::package::Case;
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
    /// Until the reply or the timeout. For a probe, the time that it claimed.
    pub took: Duration,
    /// What the solution printed meanwhile.
    pub prints: String,
    /// Set unless it returned. Calls in a row that fail alike share one.
    pub fault: Option<Arc<Fault>>,
}

/// A call that the evaluator's SDK refused to send, so that it is in no frame.
#[derive(Clone)]
pub struct Unsent {
    pub function: String,
    pub case: Option<Idx<Case>>,
    pub fault: Fault,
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
    pub took: Duration,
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
    /// The call that the solution was answering, or else the last one before.
    pub call: Option<Idx<Exchange>>,
    pub took: Duration,
}
