//! A solution and a model that the judge plays itself.

use std::time::Duration;

use crate::outcome::Exchange;
use crate::source::json::Json;

pub trait Player {
    /// `capabilities` are those that the evaluator has registered so far.
    fn respond(&mut self, call: &Exchange, capabilities: &[String]) -> Response;

    /// Answers a request to the LLM gateway that the manifest's budget allows.
    fn complete(&mut self, _request: Json<'_>) -> ModelReply {
        ModelReply::Echo
    }
}

impl<F: FnMut(&Exchange, &[String]) -> Response> Player for F {
    fn respond(&mut self, call: &Exchange, capabilities: &[String]) -> Response {
        self(call, capabilities)
    }
}

pub struct Response {
    /// Printed before the action.
    pub prints: String,
    /// How far the evaluator's clock moves before the action. Nobody waits for it.
    pub takes: Duration,
    pub action: Action,
}

pub enum Action {
    /// The value is JSON. One that the judge can't read, such as NaN, never arrives.
    Return(String),
    Raise {
        class: String,
        message: String,
    },
    NotFound,
    Rejected,
    TimeOut,
    /// `args` is a JSON array. The player responds to the same call again, once it holds the answer.
    UseCapability {
        name: String,
        args: String,
    },
}

pub enum ModelReply {
    /// The last message of the user.
    Echo,
    Text(String),
    Fail,
}

impl From<Action> for Response {
    fn from(action: Action) -> Self {
        Self {
            prints: String::new(),
            takes: Duration::ZERO,
            action,
        }
    }
}
