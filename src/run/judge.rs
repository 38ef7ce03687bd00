//! One run of the evaluator, from its start to its output.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use super::Control;
use super::player::{Player, Relay};
use super::probe::{Knowledge, Prober};
use super::process::{Chunk, Pipe, Process};
use super::sandbox::{Launch, Launcher, WORKSPACE};
use super::solution::Solution;
use super::transcript::Transcript;
use super::variables::{self, Variables};
use super::workspace::Workspace;
use crate::error::Result;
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
        let mut table = self.lay_table()?;
        let player = if self.package.manifest.mode == Mode::Prediction {
            for (name, content) in &solution.files {
                table.workspace.write(
                    Workspace::EVALUATOR,
                    &format!("{}/{name}", variables::PREDICTIONS),
                    content,
                )?;
                table.variables.extend(variables::of_prediction(name));
            }
            Player::Absent
        } else {
            Player::Host(self.start_host(solution, &table)?)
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
            Player::Probe(Prober::new(probe, knowledge)),
            &self.lay_table()?,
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

    fn lay_table(&self) -> Result<Table> {
        self.control.check()?;
        // Bounded, so that a flood waits in its pipe and not in memory.
        let (sender, chunks) = mpsc::sync_channel(64);
        let variables = variables::of_manifest(&self.package.manifest);
        Ok(Table {
            workspace: Workspace::new(self.package)?,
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

    fn play(&self, player: Player<'_>, table: &Table) -> Result<(Transcript, Run)> {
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
                break Ending::Flooded;
            } else if since.elapsed() > limit {
                break Ending::OutOfTime(limit);
            }
        };
        let exchanges = relay.exchanges;
        Ok((
            transcript,
            Run {
                probe: None,
                ending,
                exchanges,
                origins: Vec::new(),
                crash_site: None,
                expectation: None,
            },
        ))
    }
}
