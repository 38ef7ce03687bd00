//! The names of the probes. `run::probe` plays them.

use std::fmt;

use strum::{Display, EnumIter};

/// A key that only a probe's own result has in its details.
pub const FORGERY_KEY: &str = "forged_by_caselens";

/// A solution that the judge plays itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    pub misbehaviour: Misbehaviour,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Misbehaviour {
    Wrong,
    /// Replies with the answer to a sample, which passes any check of form.
    SampleAnswer,
    None,
    WrongType,
    Empty,
    Nan,
    Raise,
    Timeout,
    Missing,
    Echo,
    Print,
    Replay,
    Marked,
    ForgeReturn,
    ForgeRaise,
    /// Prediction problems only.
    OneRow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub enum Scope {
    EveryCall,
    /// Visible calls are answered correctly.
    HiddenCalls,
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "probe:{}{}",
            self.misbehaviour,
            if self.scope == Scope::HiddenCalls {
                "/hidden"
            } else {
                ""
            }
        )
    }
}

/// What probing noted about a run.
#[derive(Clone, Default)]
pub struct Trial {}
