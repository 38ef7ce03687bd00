//! One run of the evaluator, from its start to its outcome.

use std::time::{Duration, Instant};

use super::evaluator::{Evaluator, Timing};
use super::gateway::Gateway;
use super::relay::{Relay, Solver};
use super::runners::Runners;
use super::traffic::Traffic;
use super::transcript::{Message, Transcript};
use super::{Judge, ModelReply};
use crate::error::{Failure, Result};
use crate::outcome::Outcome;
use crate::outcome::probe::Trial;
use crate::outcome::run::{Cap, Ending, Mishap, Run, Uncaught};
use crate::run::exec;
use crate::run::sandbox::{Busy, Chunk};
use crate::run::variables::PREDICTIONS;
use crate::source::Place;

/// The time limit runs from the first output, which may take this long.
pub const START_UP: Duration = Duration::from_secs(30);
/// The judge stops at a result. Reading on for a moment shows a second one, or a late print.
const AFTER_RESULT: Duration = Duration::from_secs(1);
/// Trials share the cores, so one that keeps making calls gets this many times the time limit.
const TRIAL_LEEWAY: u32 = 4;
/// How soon timeouts and cancelling are noticed while nothing is being said.
pub const TICK: Duration = Duration::from_millis(5);
/// The pipes close a moment before the exit can be seen.
const SHORT_TICK: Duration = Duration::from_micros(250);

pub struct Session<'a, 'p> {
    judge: &'a Judge<'a>,
    evaluator: &'a mut Evaluator,
    relay: Relay<'p>,
    transcript: Transcript<'a>,
    gateway: Gateway<'a>,
    runners: Runners<'a>,
    /// The user's command that stands for the model.
    llm: Option<&'a str>,
    started_at: Instant,
    last_frame_at: Option<Instant>,
    exited_at: Option<Instant>,
    /// The time that a player has claimed.
    delay: Duration,
    stopped_by: Option<Cap>,
}

impl<'a, 'p> Session<'a, 'p> {
    pub fn new(
        judge: &'a Judge<'a>,
        evaluator: &'a mut Evaluator,
        solver: Solver<'p>,
        llm: Option<&'a str>,
    ) -> Self {
        let manifest = &judge.package.manifest;
        Self {
            judge,
            evaluator,
            relay: Relay::new(
                solver,
                manifest.call_timeout,
                Traffic::after(judge.arguments.all()),
            ),
            transcript: Transcript::new(&judge.package.tree),
            gateway: Gateway::new(manifest),
            runners: Runners::new(judge.package),
            llm,
            started_at: Instant::now(),
            last_frame_at: None,
            exited_at: None,
            delay: Duration::ZERO,
            stopped_by: None,
        }
    }

    /// Afterwards the evaluator is still a server only if it can take another trial.
    pub fn play(mut self, busy: &Busy) -> Result<Outcome> {
        let ending = loop {
            busy.check()?;
            self.judge.control.check()?;
            let is_closed = self.transcript.is_closed();
            let patience = if is_closed { SHORT_TICK } else { TICK };
            let chunk = self.evaluator.inbox().next_within(patience);
            let now = chunk.as_ref().map_or_else(Instant::now, |it| it.read_at);
            self.relay.expire(now);
            if let Some(chunk) = &chunk {
                self.take(chunk)?;
            }
            self.deliver()?;
            if let Some(ending) = self.ending(chunk.is_none() || is_closed) {
                break ending;
            }
        };
        let end = self.transcript.trial_end;
        self.evaluator.is_server &=
            self.transcript.is_closed() && end.is_some_and(|end| end.is_reusable);
        self.into_outcome(ending)
    }

    fn take(&mut self, chunk: &Chunk) -> Result<()> {
        if chunk.from != self.evaluator.container.process.id() {
            self.relay.take_from_host(chunk);
            return Ok(());
        }
        for message in self.transcript.take(chunk) {
            match message {
                Message::Frame(frame) => {
                    self.last_frame_at = Some(chunk.read_at);
                    self.relay.take_from_evaluator(&frame);
                }
                Message::Ask(body) => self.complete(body)?,
                Message::Runner(event) => self.runners.notice(event),
            }
        }
        Ok(())
    }

    fn deliver(&mut self) -> Result<()> {
        let outbox = self.relay.advance();
        if !outbox.delay.is_zero() {
            self.delay += outbox.delay;
            self.evaluator.delay(outbox.delay)?;
        }
        if !outbox.frames.is_empty() {
            self.evaluator.container.process.send(outbox.frames);
        }
        Ok(())
    }

    fn complete(&mut self, body: String) -> Result<()> {
        let response = match self.gateway.admit(body) {
            Ok(request) => {
                let asked_at = Instant::now();
                let Some(reply) = self.ask_model(&request)? else {
                    return Ok(());
                };
                let call = self.relay.current_call();
                self.gateway
                    .respond(request, reply, call, asked_at.elapsed())
            }
            Err(refusal) => refusal,
        };
        Ok(self.evaluator.complete(response.status, &response.body)?)
    }

    /// Gives nothing if the run is to be stopped.
    fn ask_model(&mut self, request: &Place) -> Result<Option<ModelReply>> {
        if let Some(player) = self.relay.player() {
            return Ok(Some(player.complete(request.json())));
        }
        let Some(command) = self.llm else {
            return Ok(Some(ModelReply::Echo));
        };
        if self.gateway.completions.len() >= Cap::LLM_CALLS {
            self.stopped_by = Some(Cap::LlmCalls);
            return Ok(None);
        }
        let own_deadline = Instant::now() + Cap::LLM_TIME;
        let deadline = own_deadline.min(self.deadline().0);
        let input = format!("{}\n", request.text());
        let control = self.judge.control;
        let Some(finished) = exec::run_in_shell(command, &input, Some(deadline), control)? else {
            self.stopped_by = (deadline == own_deadline).then_some(Cap::LlmTime);
            return Ok(None);
        };
        if !finished.status.success() {
            let code = finished.status.code();
            let stderr = finished.stderr;
            return Err(Failure::LlmFailed { code, stderr }.into());
        }
        let text = String::from_utf8_lossy(&finished.stdout);
        let text = text.trim_end_matches(['\r', '\n']);
        Ok(Some(ModelReply::Text(text.to_owned())))
    }

    /// When the run is stopped if nothing more happens, and how it has ended then.
    fn deadline(&self) -> (Instant, Ending) {
        let stopped = Ending::Stopped;
        let limit = self.judge.package.manifest.time_limit;
        match (self.transcript.result_at, self.transcript.first_output_at) {
            (Some(result_at), _) => (result_at + AFTER_RESULT, Ending::Exited(None)),
            (None, Some(output_at)) => (self.time_is_up(output_at), stopped(Cap::Time(limit))),
            (None, None) => (self.started_at + START_UP, stopped(Cap::StartUp(START_UP))),
        }
    }

    fn time_is_up(&self, first_output_at: Instant) -> Instant {
        let limit = self.judge.package.manifest.time_limit;
        match (self.evaluator.timing, self.last_frame_at) {
            (Timing::Repeating { .. }, Some(frame_at)) => {
                (frame_at + limit).min(first_output_at + limit * TRIAL_LEEWAY)
            }
            (Timing::Repeating { .. }, None) | (Timing::Real, _) => first_output_at + limit,
        }
    }

    /// Asking the system whether the process has exited is left for when it is quiet.
    fn ending(&mut self, is_quiet: bool) -> Option<Ending> {
        if let Some(end) = self.transcript.trial_end
            && self.transcript.is_closed()
        {
            return Some(Ending::Exited(end.code));
        }
        if self.runners.hang.is_some() && self.transcript.result_at.is_none() {
            return Some(Ending::PassedOn);
        }
        if self.transcript.is_flooded() {
            return Some(Ending::Stopped(Cap::Output));
        }
        let (deadline, when_overdue) = self.deadline();
        let is_overdue = Instant::now() >= deadline;
        let container = &mut self.evaluator.container;
        if (is_quiet || is_overdue)
            && let Some(status) = container.process.status()
        {
            // Stray children hold the pipes open.
            container.process.kill_tree();
            let exited_at = self.exited_at.get_or_insert_with(Instant::now);
            let is_over = self.transcript.is_closed() || exited_at.elapsed() > AFTER_RESULT;
            return is_over.then_some(Ending::Exited(status.code()));
        }
        let cap = self.stopped_by.or_else(|| container.passed_cap());
        cap.map(Ending::Stopped)
            .or(is_overdue.then_some(when_overdue))
    }

    fn into_outcome(self, ending: Ending) -> Result<Outcome> {
        let ended_at = self.transcript.result_at.unwrap_or_else(Instant::now);
        let elapsed = ended_at - self.transcript.first_output_at.unwrap_or(ended_at);
        let traffic = self.relay.finish();
        self.judge.arguments.learn(&traffic.exchanges);
        let record = self.transcript.finish(traffic.has_solution_printed)?;
        let cause = match (ending, &record.outcome.result) {
            (Ending::Exited(_), None) => {
                cause_of_exit(record.uncaught.as_ref(), self.judge, self.evaluator)
            }
            _ => None,
        };
        let run = Run {
            probe: None,
            trial: Trial {
                watched: record.watched,
                ..Trial::default()
            },
            expectation: None,
            predictions: None,
            ending: cause.unwrap_or(ending),
            solution_stopped: traffic.solution_stopped,
            elapsed: elapsed + self.delay,
            exchanges: traffic.exchanges,
            unsent: self.runners.unsent,
            solution: traffic.solution,
            hang: self.runners.hang,
            capabilities: traffic.capabilities,
            completions: self.gateway.completions,
            lines: record.lines,
            has_read_prediction: record.opened.iter().any(|name| is_prediction(name)),
            opened: record.opened,
            is_cut: record.is_cut,
            origins: record.origins,
            uncaught: record.uncaught,
            crash_site: record.crash_site,
        };
        Ok(Outcome {
            run: Some(run),
            ..record.outcome
        })
    }
}

/// What lies behind an exit with no result, where it is more than a fault in the evaluator's code.
fn cause_of_exit(
    uncaught: Option<&Uncaught>,
    judge: &Judge<'_>,
    evaluator: &Evaluator,
) -> Option<Ending> {
    let megabytes = judge.package.manifest.evaluator_memory_mb;
    match uncaught.map(|uncaught| &uncaught.mishap) {
        Some(Mishap::NoReply) => Some(Ending::PassedOn),
        Some(Mishap::NoMemory) => Some(Ending::Stopped(Cap::Memory { megabytes })),
        Some(Mishap::NoRoom) => Some(Ending::Stopped(Cap::Disk)),
        // A server has cleared the trial's files away by now.
        _ if evaluator.is_server => None,
        _ => evaluator
            .container
            .has_filled_disk()
            .then_some(Ending::Stopped(Cap::Disk)),
    }
}

fn is_prediction(name: &str) -> bool {
    name.split_once('/')
        .is_some_and(|(folder, _)| folder == PREDICTIONS)
}
