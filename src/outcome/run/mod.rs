//! What the judge knows about a run beyond its output.

mod ending;
mod exchange;
mod fault;
mod origins;
mod predictions;

use std::sync::Arc;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

pub use ending::{Cap, Ending, Hang, Mishap, Uncaught};
pub use exchange::{CallEnd, CapabilityUse, Completion, Exchange, Unsent};
pub use fault::{Exception, Fault, Reason, is_about_threads};
pub use origins::{Origin, Origins, ResultPart};
pub use predictions::Predictions;

use super::probe::Trial;
use super::{Expectation, Outcome, Probe};
use crate::source::json::Json;
use crate::source::{FileName, Span};
use crate::text::value::{Fingerprint, fingerprint};

#[derive(Clone)]
pub struct Run {
    pub probe: Option<Probe>,
    pub trial: Trial,
    pub expectation: Option<Expectation>,
    pub ending: Ending,
    /// The cap at which the solution was stopped. The evaluator sees only timeouts.
    pub solution_stopped: Option<Cap>,
    /// The time that counts against the limit: from the evaluator's first output to its result.
    pub elapsed: Duration,
    pub exchanges: Vec<Exchange>,
    pub unsent: Vec<Unsent>,
    pub solution: SolutionRecord,
    /// What would have left the evaluator waiting until its time limit, and the line that did it.
    pub hang: Option<(Hang, Option<Origin>)>,
    pub predictions: Option<Arc<Predictions>>,
    /// The names of the capabilities that the evaluator registered.
    pub capabilities: Vec<String>,
    /// What the LLM gateway was asked, and what it answered.
    pub completions: Vec<Completion>,
    /// Every line of each statement of the package's code that ran. Empty if that is not known.
    pub lines: HashSet<Origin>,
    /// The names of the package's files that the evaluator opened.
    pub opened: Vec<String>,
    pub has_read_prediction: bool,
    /// A stream was too long to keep, and has lost its start.
    pub is_cut: bool,
    pub origins: Origins,
    /// The exception that ended the evaluator.
    pub uncaught: Option<Uncaught>,
    /// The innermost line of the package in its traceback.
    pub crash_site: Option<Origin>,
}

/// What is known of a real solution apart from its calls.
#[derive(Clone, Default)]
pub struct SolutionRecord {
    /// The setter's file that was loaded, and what tracebacks call it.
    pub entry: Option<(FileName, String)>,
    /// A [`Fault::NotLoaded`], which is also the fault of each call.
    pub load_error: Option<Arc<Fault>>,
    /// What it printed outside any call, as while it was loaded.
    pub prints: String,
}

impl SolutionRecord {
    /// The innermost line of the setter's file in a fault's traceback.
    pub fn origin_of(&self, fault: &Fault) -> Option<Origin> {
        let (file, name) = self.entry.as_ref()?;
        Some(Origin {
            file: file.clone(),
            line: fault.exception()?.line_in(name)?,
        })
    }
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

    /// Whether anything of the contestant's has reached the evaluator.
    pub fn has_met_submission(&self) -> bool {
        !self.exchanges.is_empty() || self.has_read_prediction
    }

    /// The line to fix for a span of the output.
    pub fn origin_of(&self, span: Span) -> Option<&Origin> {
        self.origins.of(span)
    }

    /// The stretches of stderr to which the SDK copied the solution's prints, in order.
    pub fn solution_prints(&self) -> &[Span] {
        &self.origins.solution_prints
    }
}

/// Whether the evaluator fails whatever it is given, so that its crash is all there is to say.
pub fn is_broken(outcomes: &[Outcome]) -> bool {
    !outcomes.is_empty() && outcomes.iter().all(fails_on_its_own)
}

fn fails_on_its_own(outcome: &Outcome) -> bool {
    let (None, Some(run)) = (&outcome.result, &outcome.run) else {
        return false;
    };
    let mishap = run.uncaught.as_ref().map(|uncaught| &uncaught.mishap);
    !run.has_met_submission()
        || run.hang.is_some()
        || matches!(mishap, Some(Mishap::Syntax | Mishap::MissingModule(_)))
}
