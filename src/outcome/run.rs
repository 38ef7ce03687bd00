//! What the judge knows about a run beyond its output.

use std::time::Duration;

use foldhash::HashMap;

use super::{Expectation, Probe};
use crate::package::{Fingerprint, fingerprint};
use crate::source::json::Json;
use crate::source::{FileName, Place, Span};

#[derive(Clone)]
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
#[derive(Clone)]
pub struct Exchange {
    pub args: Place,
    pub reply: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: FileName,
    pub line: usize,
}

impl Run {
    /// What the solution replied, by the fingerprint of the arguments.
    pub fn replies(&self) -> HashMap<Fingerprint, Json<'_>> {
        let answered = self
            .exchanges
            .iter()
            .filter_map(|call| Some((call.args.json(), call.reply.as_ref()?.json())));
        answered
            .map(|(args, reply)| (fingerprint([args]), reply))
            .collect()
    }

    pub fn origin_of(&self, span: Span) -> Option<&Origin> {
        let index = self
            .origins
            .partition_point(|(written, _)| written.end <= span.start);
        self.origins
            .get(index)
            .filter(|(written, _)| written.overlaps(span))
            .map(|(_, origin)| origin)
    }
}
