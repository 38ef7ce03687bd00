//! Runs the harness's search for mutants in the solution's sandbox, and under its caps.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use crate::error::Result;
use crate::outcome::Run;
use crate::outcome::mutation::{MistakeKind, Unfit};
use crate::outcome::run::{CallEnd, Cap};
use crate::package::Lookup;
use crate::run::judge::Judge;
use crate::run::sandbox::{Area, Busy, Container, Files, Inbox, Launch, Pipe};
use crate::run::solution::Solution;

const TICK: Duration = Duration::from_millis(10);
/// The search stops a mutant that loops. One step takes this much longer than the run only if that failed.
const PATIENCE: Duration = Duration::from_secs(20);
const SLOWDOWN: u32 = 20;
/// A mutant that takes the whole process down is skipped in a new one, this many times.
const MOST_RESTARTS: usize = 8;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Found {
    Unfit(Unfit),
    Done {
        mutants: usize,
        survivors: usize,
        cases: Vec<NewCase>,
    },
}

#[derive(Deserialize)]
pub struct NewCase {
    pub function: String,
    /// Each is JSON, as is the answer.
    pub arguments: Vec<String>,
    pub answer: String,
    pub mutants: Vec<Mutant>,
}

#[derive(Deserialize)]
pub struct Mutant {
    pub kind: MistakeKind,
    pub line: usize,
    pub before: String,
    pub after: String,
    pub source: String,
    /// Its reply to the new case has the right items, in another order.
    pub only_reorders: bool,
}

/// The mutant that is being tried, of how many. There is none while the solution itself runs.
#[derive(Deserialize)]
struct Step {
    trying: Option<(usize, usize)>,
    found: Option<Found>,
}

/// Gives nothing if it ran out of time or memory.
pub fn run(
    judge: &Judge<'_>,
    solution: &Solution,
    run: &Run,
    lookup: &Lookup,
) -> Result<Option<Found>> {
    let answered = run
        .exchanges
        .iter()
        .filter(|call| call.end == CallEnd::Returned);
    let calls = answered.filter_map(|call| {
        Some(json!({
            "function": call.function,
            "arguments": call.args.text(),
            "reply": call.reply.as_ref()?.text(),
            "hidden": lookup.is_hidden_call(call.args.json()),
        }))
    });
    let statement: String = judge.package.statement.iter().map(|it| it.text()).collect();
    let mut job = json!({
        "entry": solution.entry(),
        "statement": statement,
        "calls": calls.collect::<Vec<_>>(),
    });
    let mut fatal = Vec::new();
    while fatal.len() <= MOST_RESTARTS {
        job["fatal"] = json!(fatal);
        let (busy, inbox) = (Busy::start()?, Inbox::new());
        let mut container = start(judge, solution, &inbox)?;
        container.process.send(job.to_string());
        container.process.close_input();
        let patience = PATIENCE + run.elapsed * SLOWDOWN;
        match last_step(judge, &busy, &mut container, &inbox, patience)? {
            Step {
                found: None,
                trying: Some((position, _)),
            } => fatal.push(position),
            step => return Ok(step.found),
        }
    }
    Ok(None)
}

fn start(judge: &Judge<'_>, solution: &Solution, inbox: &Inbox) -> Result<Container> {
    let mut files = Files::new()?;
    for (name, content) in &solution.files {
        files.write(Area::Workspace, name, content)?;
    }
    let launch = Launch {
        arguments: ["python3", "-m", "caselens_harness.mutants"]
            .map(String::from)
            .into(),
        library: Some(judge.launcher.harness()),
        variables: vec![("PYTHONHASHSEED", "0".into())],
        memory_mb: judge.package.manifest.solution_memory_mb,
        off_limits: judge.package.tree.root(),
    };
    judge.launcher.start(launch, files, inbox)
}

/// Follows the search until it ends, passes a cap or falls silent.
fn last_step(
    judge: &Judge<'_>,
    busy: &Busy,
    container: &mut Container,
    inbox: &Inbox,
    patience: Duration,
) -> Result<Step> {
    let mut step = Step {
        trying: None,
        found: None,
    };
    let (mut line, mut heard_at) = (Vec::new(), Instant::now());
    while step.found.is_none() && heard_at.elapsed() < patience && container.passed_cap().is_none()
    {
        busy.check()?;
        judge.control.check()?;
        let Some(chunk) = inbox.next_within(TICK).filter(|it| it.pipe == Pipe::Stdout) else {
            continue;
        };
        if chunk.bytes.is_empty() || line.len() as u64 > Cap::OUTPUT_BYTES {
            break;
        }
        for part in chunk.bytes.split_inclusive(|byte| *byte == b'\n') {
            line.extend(part);
            if part.ends_with(b"\n")
                && let Ok(next) = serde_json::from_slice(&std::mem::take(&mut line))
            {
                (step, heard_at) = (next, Instant::now());
            }
        }
        if let (Some(tell), Some((done, all))) = (&judge.control.on_progress, step.trying) {
            tell(done, all);
        }
    }
    Ok(step)
}

impl fmt::Display for NewCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}({}) → {}",
            self.function,
            self.arguments.join(", "),
            self.answer
        )
    }
}
