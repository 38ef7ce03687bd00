//! One run of the evaluator, from its start to its output.

mod player;

pub use player::{Action, ModelReply, Player, Response};

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use super::Control;
use super::player::{Opponent, Relay};
use super::probe::{Knowledge, Prober};
use super::process::{Chunk, Pipe, Process};
use super::sandbox::{Launch, Launcher, WORKSPACE};
use super::solution::Solution;
use super::transcript::Transcript;
use super::variables::{self, Variables};
use super::workspace::Workspace;
use crate::error::Result;
use crate::outcome::run::{Cap, Origins};
use crate::outcome::{Ending, Outcome, Probe, Run};
use crate::package::{Mode, Package};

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

/// What the two sides of a run share.
struct Table {
    workspace: Workspace,
    sender: SyncSender<Chunk>,
    chunks: Receiver<Chunk>,
    variables: Variables,
}

impl Judge<'_> {
    pub fn try_solution(&self, solution: &Solution) -> Result<Outcome> {
        self.submit(solution, &[])
    }

    fn submit(&self, solution: &Solution, changes: &[(String, Vec<u8>)]) -> Result<Outcome> {
        let mut table = self.lay_table(changes)?;
        let player = if self.package.manifest.mode == Mode::Prediction {
            for (name, content) in &solution.files {
                table.workspace.write(
                    Workspace::EVALUATOR,
                    &format!("{}/{name}", variables::PREDICTIONS),
                    content,
                )?;
                table.variables.extend(variables::of_prediction(name));
            }
            Opponent::Absent
        } else {
            Opponent::Host(self.start_host(solution, &table)?)
        };
        let (transcript, run) = self.play(player, &table)?;
        let run = Run {
            probe: solution.probe,
            expectation: solution.expectation.clone(),
            ..run
        };
        Ok(Outcome {
            name: Some(solution.name.clone()),
            ..transcript.into_outcome(run, &self.package.tree)?
        })
    }

    pub fn try_probe(&self, probe: Probe, knowledge: &Knowledge<'_>) -> Result<Outcome> {
        let (transcript, run) = self.play(
            Opponent::Probe(Prober::new(probe, knowledge)),
            &self.lay_table(&[])?,
        )?;
        let run = Run {
            probe: Some(probe),
            ..run
        };
        Ok(Outcome {
            name: Some(probe.to_string()),
            ..transcript.into_outcome(run, &self.package.tree)?
        })
    }

    fn lay_table(&self, changes: &[(String, Vec<u8>)]) -> Result<Table> {
        self.control.check()?;
        // Bounded, so that a flood waits in its pipe and not in memory.
        let (sender, chunks) = mpsc::sync_channel(64);
        let variables = variables::of_manifest(&self.package.manifest);
        let workspace = Workspace::new(self.package)?;
        for (name, content) in changes {
            workspace.write(Workspace::EVALUATOR, name, content)?;
        }
        Ok(Table {
            workspace,
            sender,
            chunks,
            variables,
        })
    }

    fn start_host(
        &self,
        solution: &Solution,
        Table {
            workspace, sender, ..
        }: &Table,
    ) -> Result<Process> {
        for (name, content) in &solution.files {
            workspace.write(Workspace::SOLUTION, name, content)?;
        }
        let entry = format!("{WORKSPACE}/{}", solution.entry());
        let command = self.launcher.command(&Launch {
            arguments: ["python3", "-m", "noj_solution_sdk.host", "--entry", &entry]
                .map(String::from)
                .into(),
            folder: &workspace.folder(Workspace::SOLUTION)?,
            scratch: &workspace.folder("solution-tmp")?,
            libraries: vec![workspace.folder("sdk")?],
            variables: Vec::new(),
            memory_mb: self.package.manifest.solution_memory_mb,
            off_limits: self.package.tree.root(),
        });
        Ok(Process::spawn(command, Pipe::Solution, None, sender)?)
    }

    fn start_evaluator(
        &self,
        Table {
            workspace,
            sender,
            variables,
            ..
        }: &Table,
    ) -> Result<Process> {
        let manifest = &self.package.manifest;
        let command = self.launcher.command(&Launch {
            arguments: shlex::split(&manifest.command)
                .unwrap_or_else(|| vec![manifest.command.clone()]),
            folder: &workspace.folder(Workspace::EVALUATOR)?,
            scratch: &workspace.folder("evaluator-tmp")?,
            libraries: vec![workspace.folder("sdk")?, workspace.folder("sdk/trace")?],
            variables: variables.clone(),
            memory_mb: manifest.evaluator_memory_mb,
            off_limits: self.package.tree.root(),
        });
        Ok(Process::spawn(
            command,
            Pipe::Stdout,
            Some(Pipe::Stderr),
            sender,
        )?)
    }

    fn play(&self, player: Opponent<'_>, table: &Table) -> Result<(Transcript, Run)> {
        let mut relay = Relay::new(player, self.package.manifest.call_timeout);
        let mut evaluator = self.start_evaluator(table)?;
        let mut transcript = Transcript::default();
        let (started_at, mut exited_at) = (Instant::now(), None);
        let ending = loop {
            self.control.check()?;
            match table.chunks.recv_timeout(if transcript.is_closed() {
                TICK / 20
            } else {
                TICK
            }) {
                Ok((Pipe::Solution, chunk)) => relay.take_from_solution(&chunk, &evaluator),
                Ok((pipe, chunk)) => {
                    for frame in transcript.take(pipe, &chunk) {
                        relay.take_from_evaluator(&frame, &evaluator);
                    }
                }
                Err(_) => {}
            }
            relay.expire(&evaluator);
            let (since, limit) = match (transcript.result_at, transcript.first_output_at) {
                (Some(result_at), _) => (result_at, AFTER_RESULT),
                (None, Some(first_output_at)) => {
                    (first_output_at, self.package.manifest.time_limit)
                }
                (None, None) => (started_at, START_UP),
            };
            if let Some(status) = evaluator.status() {
                // Stray children hold the pipes open.
                evaluator.kill_tree();
                if transcript.is_closed()
                    || exited_at.get_or_insert_with(Instant::now).elapsed() > AFTER_RESULT
                {
                    break Ending::Exited(status.code());
                }
            } else if transcript.is_flooded() {
                break Ending::Stopped(Cap::Output);
            } else if since.elapsed() > limit {
                break Ending::Stopped(Cap::Time(limit));
            }
        };
        let exchanges = relay.exchanges;
        Ok((
            transcript,
            Run {
                probe: None,
                trial: Default::default(),
                ending,
                exchanges,
                origins: Origins::default(),
                solution_stopped: None,
                elapsed: started_at.elapsed(),
                capabilities: relay.capabilities,
                completions: Vec::new(),
                lines: Default::default(),
                opened: Vec::new(),
                is_cut: false,
                crash_site: None,
                expectation: None,
            },
        ))
    }
}

/// Runs that repeat: a player or a solution, against the package with some files changed.
pub struct Trials<'a> {
    judge: &'a Judge<'a>,
}

impl<'a> Trials<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        Self { judge }
    }

    pub fn play(&self, player: &mut dyn Player, changes: &[(String, Vec<u8>)]) -> Result<Outcome> {
        let table = self.judge.lay_table(changes)?;
        let (transcript, run) = self.judge.play(Opponent::Played(player), &table)?;
        transcript.into_outcome(run, &self.judge.package.tree)
    }

    pub fn submit(&self, solution: &Solution, changes: &[(String, Vec<u8>)]) -> Result<Outcome> {
        self.judge.submit(solution, changes)
    }
}
