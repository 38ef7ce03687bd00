//! Reads what an evaluator produced: its result, its log and the calls that it made.

mod entry;
mod envelope;
mod expectation;
pub mod log;
pub mod mutation;
pub mod probe;
mod result;
pub mod run;

use std::sync::Arc;

pub use entry::{Entry, LEGACY_NAMES, Status};
pub use expectation::{Comparison, Expectation};
pub use log::{Call, Log, MARKER, PartKind, ResultFinder, STDERR_HEADING, is_frame};
pub use probe::{FORGERY_KEY, Probe, Scope};
pub use result::{EvaluatorResult, Shape};
pub use run::{Ending, Exchange, Origin, Run};

use crate::error::{Failure, Result};
use crate::source::json::{self, Kind};
use crate::source::{FileName, Source};

/// One evaluation of one solution.
#[derive(Clone)]
pub struct Outcome {
    /// The solution or probe, where it is known.
    pub name: Option<String>,
    pub file: FileName,
    pub result: Option<EvaluatorResult>,
    pub log: Option<Log>,
    /// Present if caselens ran the evaluator itself.
    pub run: Option<Run>,
}

impl Outcome {
    /// Reads a saved result in any of its forms. One file may hold the outcomes of several solutions.
    pub fn read(source: &Arc<Source>) -> Result<Vec<Self>> {
        let Some(first_line) = source.filled_lines().next().map(|line| source.place(line)) else {
            return Err(Failure::Empty.in_file(source.file.clone()));
        };
        if !first_line.text().starts_with('{') || log::has_marker(source) {
            return Ok(vec![Self::of_output(source, None)?]);
        }
        match json::parse(&source.whole()) {
            Ok(document) if !is_lone_frame(document.root.json()) => envelope::open(document),
            Err(error) if !is_frame(&first_line) => Err(error.into()),
            _ => Ok(vec![Self::of_output(source, None)?]),
        }
    }

    /// Reads evaluator output. `stdout_len` is given where the start of stderr is known for sure.
    pub fn of_output(source: &Arc<Source>, stdout_len: Option<usize>) -> Result<Self> {
        let log = Log::read(source, stdout_len);
        let result = log.result()?;
        Ok(Self {
            name: None,
            file: source.file.clone(),
            result,
            log: Some(log),
            run: None,
        })
    }

    pub fn entries(&self) -> &[Entry] {
        self.result.as_ref().map_or(&[], |result| &result.entries)
    }

    /// The score out of 100.
    pub fn points(&self) -> Option<f64> {
        self.result.as_ref()?.points
    }

    pub fn probe(&self) -> Option<Probe> {
        self.run.as_ref()?.probe
    }
}

fn is_lone_frame(root: json::Json<'_>) -> bool {
    let [kind, rest @ ..] = root.pick(["type", "score", "details", "cases"]);
    kind.is_some_and(|kind| kind.is(Kind::String)) && rest.iter().all(Option::is_none)
}
