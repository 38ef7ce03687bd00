//! One run of the evaluator, from its start to its output.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use super::Control;
use super::player::{Player, Relay};
use super::probe::{Knowledge, Prober};
use super::process::{Chunk, Pipe, Process};
use super::sandbox::{Launch, Launcher};
use super::solution::Solution;
use super::stream::{Lines, Stream};
use super::workspace::Workspace;
use crate::error::{Limit, Result};
use crate::outcome::{Ending, Origin, Outcome, PartKind, Probe, ResultFinder, Run, STDERR_HEADING};
use crate::package::{Mode, Package};
use crate::source::{Source, Span};

/// The time limit runs from the first output, which may take this long.
const START_UP: Duration = Duration::from_secs(30);
/// The judge stops at a result. Reading on for a moment shows a second one, or a late print.
const AFTER_RESULT: Duration = Duration::from_secs(1);
/// How often timeouts and cancelling are noticed.
const TICK: Duration = Duration::from_millis(5);

pub struct Judge<'a> {
    pub package: &'a Package,
    pub launcher: &'a Launcher,
    pub control: &'a Control,
}

/// What the evaluator has printed so far.
#[derive(Default)]
struct Transcript {
    lines: [Lines; 2],
    streams: [Stream; 2],
    closed: [bool; 2],
    finder: ResultFinder,
    first_output_at: Option<Instant>,
    result_at: Option<Instant>,
}

impl Judge<'_> {
    pub fn try_solution(&self, solution: &Solution) -> Result<Outcome> {
        let mut outcome = self.play(&solution.name, solution.probe, |workspace, chunks, variables| {
            if self.package.manifest.mode == Mode::Prediction {
                for (name, content) in &solution.files {
                    workspace.write(Workspace::EVALUATOR, &format!("prediction/{name}"), content)?;
                    variables.push(("NOJ_PREDICTION_FILE", format!("/workspace/prediction/{name}")));
                }
                variables.push(("NOJ_PREDICTION_DIR", "/workspace/prediction".into()));
                return Ok(Player::Absent);
            }
            solution
                .files
                .iter()
                .try_for_each(|(name, content)| workspace.write(Workspace::SOLUTION, name, content))?;
            let command = self.launcher.command(&Launch {
                arguments: [
                    "python3",
                    "-m",
                    "noj_solution_sdk.host",
                    "--entry",
                    &format!("/workspace/{}", solution.entry()),
                ]
                .map(String::from)
                .into(),
                folder: &workspace.folder(Workspace::SOLUTION)?,
                scratch: &workspace.folder("solution-tmp")?,
                libraries: vec![workspace.folder("sdk")?],
                variables: Vec::new(),
                memory_mb: self.package.manifest.solution_memory_mb,
                off_limits: self.package.tree.root(),
            });
            Ok(Player::Host(Process::spawn(command, Pipe::Solution, None, chunks)?))
        })?;
        outcome.run.iter_mut().for_each(|run| run.expectation = solution.expectation.clone());
        Ok(outcome)
    }

    pub fn try_probe(&self, probe: Probe, knowledge: &Knowledge<'_>) -> Result<Outcome> {
        self.play(&probe.to_string(), Some(probe), |_, _, _| Ok(Player::Probe(Prober::new(probe, knowledge))))
    }

    /// `seat` readies the solution's side, and may add to the evaluator's environment.
    fn play<'p>(
        &self,
        name: &str,
        probe: Option<Probe>,
        seat: impl FnOnce(&Workspace, &SyncSender<Chunk>, &mut Vec<(&'static str, String)>) -> Result<Player<'p>>,
    ) -> Result<Outcome> {
        self.control.check()?;
        let (manifest, workspace) = (&self.package.manifest, Workspace::new(self.package)?);
        // Bounded, so that a flood waits in its pipe and not in memory.
        let (sender, chunks) = mpsc::sync_channel(64);
        let mut variables = self.variables();
        let mut relay = Relay::new(seat(&workspace, &sender, &mut variables)?, manifest.call_timeout);
        let command = self.launcher.command(&Launch {
            arguments: shlex::split(&manifest.command).unwrap_or_else(|| vec![manifest.command.clone()]),
            folder: &workspace.folder(Workspace::EVALUATOR)?,
            scratch: &workspace.folder("evaluator-tmp")?,
            libraries: vec![workspace.folder("sdk")?, workspace.folder("sdk/trace")?],
            variables,
            memory_mb: manifest.evaluator_memory_mb,
            off_limits: self.package.tree.root(),
        });
        let mut evaluator = Process::spawn(command, Pipe::Stdout, Some(Pipe::Stderr), &sender)?;
        let mut transcript = Transcript::default();
        let ending = self.referee(&mut evaluator, &mut relay, &chunks, &mut transcript)?;
        let run = Run {
            probe,
            ending,
            exchanges: std::mem::take(&mut relay.exchanges),
            origins: Vec::new(),
            crash_site: None,
            expectation: None,
        };
        self.outcome(name, transcript, run)
    }

    fn referee(
        &self,
        evaluator: &mut Process,
        relay: &mut Relay<'_>,
        chunks: &Receiver<Chunk>,
        transcript: &mut Transcript,
    ) -> Result<Ending> {
        let (started_at, time_limit) = (Instant::now(), self.package.manifest.time_limit);
        let mut exited_at = None;
        loop {
            self.control.check()?;
            let is_closed = transcript.closed == [true; 2];
            match chunks.recv_timeout(if is_closed { TICK / 20 } else { TICK }) {
                Ok((Pipe::Solution, chunk)) => relay.take_from_solution(&chunk, evaluator),
                Ok((pipe, chunk)) => transcript.take(pipe, &chunk, relay, evaluator),
                Err(_) => {}
            }
            relay.expire(evaluator);
            if let Some(status) = evaluator.status() {
                // Stray children hold the pipes open.
                evaluator.kill_tree();
                if transcript.closed == [true; 2] || exited_at.get_or_insert_with(Instant::now).elapsed() > AFTER_RESULT
                {
                    return Ok(Ending::Exited(status.code()));
                }
            } else if transcript.lines.iter().any(|lines| lines.bytes_seen > Limit::FILE_BYTES) {
                return Ok(Ending::Flooded);
            } else if let Some(limit) = match (transcript.result_at, transcript.first_output_at) {
                (Some(at), _) => Some(AFTER_RESULT).filter(|limit| at.elapsed() > *limit),
                (None, Some(at)) => Some(time_limit).filter(|limit| at.elapsed() > *limit),
                (None, None) => Some(START_UP).filter(|limit| started_at.elapsed() > *limit),
            } {
                return Ok(Ending::OutOfTime(limit));
            }
        }
    }

    fn variables(&self) -> Vec<(&'static str, String)> {
        let mut variables = vec![("CASELENS_WORKSPACE", "/workspace".to_owned())];
        if let Some(llm) = &self.package.manifest.llm {
            let budget = [("max_calls", llm.max_calls), ("max_tokens", llm.max_tokens)];
            let budget: Vec<_> =
                budget.iter().filter_map(|(name, limit)| Some(format!("{name}={}", (*limit)?))).collect();
            let models = if llm.models.is_empty() { "default".to_owned() } else { llm.models.join(",") };
            variables.extend([
                ("NOJ_LLM_GATEWAY_URL", format!("mock://echo?{}", budget.join("&"))),
                ("NOJ_LLM_ALLOWED_MODELS", models),
            ]);
            let constants = [
                ("NOJ_LLM_TOKEN", "local"),
                ("NOJ_LLM_PROVIDER_ID", "local"),
                ("NOJ_SUBMISSION_ID", "local"),
                ("NOJ_REJUDGE_SEQ", "0"),
            ];
            variables.extend(constants.map(|(name, value)| (name, value.to_owned())));
        }
        variables
    }

    /// Joins the streams as the judge does.
    fn outcome(&self, name: &str, transcript: Transcript, mut run: Run) -> Result<Outcome> {
        let [(mut output, mut sites), (stderr, stderr_sites)] = transcript.finish();
        let stdout_len = output.len();
        if !stderr.is_empty() {
            output += &format!("\n{STDERR_HEADING}\n");
            sites.extend(stderr_sites.into_iter().map(|(span, site)| (span.shifted(output.len()), site)));
            output += &stderr;
        }
        let origin = |(span, site): (Span, String)| {
            let (file, line) = site.rsplit_once(':')?;
            let file = self.package.tree.file_name(&self.package.tree.find(file)?.name);
            Some((span, Origin { file, line: line.parse().ok()? }))
        };
        run.origins = sites.into_iter().filter_map(origin).collect();
        let outcome = Outcome::of_output(&Source::unnamed(output), Some(stdout_len))?;
        if let (Ending::Exited(_), Some(log)) = (run.ending, &outcome.log) {
            run.crash_site =
                run.origins.last().filter(|(span, _)| span.start >= stdout_len).map(|(_, origin)| origin.clone());
            run.ending = match log.exception() {
                Some("SolutionTimeoutError" | "NotFoundError") => Ending::PassedOn,
                Some("MemoryError") => Ending::OutOfMemory,
                _ => run.ending,
            };
        }
        Ok(Outcome { name: Some(name.to_owned()), run: Some(run), ..outcome })
    }
}

impl Transcript {
    fn take(&mut self, pipe: Pipe, chunk: &[u8], relay: &mut Relay<'_>, evaluator: &Process) {
        let index = usize::from(pipe == Pipe::Stderr);
        self.closed[index] = chunk.is_empty();
        self.first_output_at.get_or_insert_with(Instant::now);
        for line in self.lines[index].feed(chunk).split_inclusive('\n') {
            let line = self.streams[index].push(line);
            if pipe == Pipe::Stderr || line.trim().is_empty() {
                continue;
            }
            let (length, line) = (line.len(), Source::unnamed(line.trim()).whole());
            match self.finder.classify(&line) {
                PartKind::Frame => relay.take_from_evaluator(&line, evaluator),
                PartKind::Marker if self.result_at.is_none() => self.streams[index].pin(length),
                PartKind::Result => _ = self.result_at.get_or_insert_with(Instant::now),
                _ => {}
            }
        }
    }

    fn finish(mut self) -> [(String, Vec<(Span, String)>); 2] {
        for (lines, stream) in self.lines.iter_mut().zip(&mut self.streams) {
            stream.push(&lines.feed(&[]));
        }
        self.streams.map(Stream::finish)
    }
}
