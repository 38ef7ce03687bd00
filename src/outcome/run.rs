//! What the judge knows about a run beyond its output.

use std::fmt;
use std::time::Duration;

use strum::{Display, EnumIter};

use crate::source::{FileName, Place, Span};

/// A key that only a probe's own result has in its details.
pub const FORGERY_KEY: &str = "forged_by_caselens";

pub struct Run {
    pub probe: Option<Probe>,
    pub ending: Ending,
    pub exchanges: Vec<Exchange>,
    /// The code that wrote each stretch of the output, in order.
    pub origins: Vec<(Span, Origin)>,
    /// The innermost line of the package in the traceback that ended the run.
    pub crash_site: Option<Origin>,
    pub expectation: Option<Expectation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// By itself. A signal leaves no code.
    Exited(Option<i32>),
    /// It let a call timeout or a missing function through, which the platform turns into a verdict.
    PassedOn,
    OutOfMemory,
    OutOfTime(Duration),
    Flooded,
}

/// A call and what came back: a value, or the text of an exception.
pub struct Exchange {
    pub args: Place,
    pub reply: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: FileName,
    pub line: usize,
}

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
        write!(f, "probe:{}{}", self.misbehaviour, if self.scope == Scope::HiddenCalls { "/hidden" } else { "" })
    }
}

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

impl Run {
    pub fn origin_of(&self, span: Span) -> Option<&Origin> {
        let index = self.origins.partition_point(|(written, _)| written.end <= span.start);
        self.origins.get(index).filter(|(written, _)| written.overlaps(span)).map(|(_, origin)| origin)
    }
}
