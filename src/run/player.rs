//! Relays frames between the evaluator and whoever plays the solution, and times the calls.

use std::time::{Duration, Instant};

use serde_json::json;

use super::judge::{Action, Player};
use super::probe::Prober;
use super::process::Process;
use super::stream::Lines;
use crate::error::Limit;
use crate::outcome::Exchange;
use crate::outcome::run::{CallEnd, CapabilityUse};
use crate::source::json::{self, Json};
use crate::source::{Place, Source};

/// How long the solution's host may take to start. It doesn't count against a call.
const HOST_START: Duration = Duration::from_secs(10);

pub enum Opponent<'a> {
    Host(Process),
    Probe(Prober<'a>),
    Played(&'a mut dyn Player),
    /// There is no solution process, or it has died.
    Absent,
}

pub struct Relay<'a> {
    player: Opponent<'a>,
    lines: Lines,
    call_timeout: Duration,
    ready_at: Instant,
    pending: Vec<Pending>,
    pub exchanges: Vec<Exchange>,
    pub capabilities: Vec<String>,
    awaits_capability: bool,
}

struct Pending {
    id: String,
    exchange: usize,
    sent_at: Instant,
    timeout: Duration,
}

impl<'a> Relay<'a> {
    pub fn new(player: Opponent<'a>, call_timeout: Duration) -> Self {
        let ready_at = Instant::now() + HOST_START;
        Self {
            player,
            lines: Lines::default(),
            call_timeout,
            ready_at,
            pending: Vec::new(),
            exchanges: Vec::new(),
            capabilities: Vec::new(),
            awaits_capability: false,
        }
    }

    pub fn take_from_evaluator(&mut self, frame: &Place, evaluator: &Process) {
        let [kind, id, args, timeout_ms] = frame.json().pick(["type", "id", "args", "timeout_ms"]);
        let kind = kind.map_or("", Json::raw_content);
        if let ("call", Some(id), Some(args)) = (kind, id, args) {
            let timeout = timeout_ms
                .and_then(Json::as_f64)
                .map_or(self.call_timeout, |ms| {
                    Duration::from_millis(ms.min(1e9) as u64)
                });
            self.pending.push(Pending {
                id: id.text().into(),
                exchange: self.exchanges.len(),
                sent_at: Instant::now(),
                timeout,
            });
            self.exchanges.push(Exchange {
                args: args.place(),
                reply: None,
                function: frame
                    .json()
                    .get("fn")
                    .map(|name| name.text().into())
                    .unwrap_or_default(),
                timeout,
                end: CallEnd::TimedOut,
                capabilities: Vec::new(),
            });
            self.let_play(evaluator);
            if let Opponent::Probe(prober) = &mut self.player {
                for reply in prober.answer(frame.json(), &id.text(), args) {
                    self.pass_on(&reply, evaluator);
                }
            }
        }
        let [name, value, message, trace] =
            frame.json().pick(["name", "value", "message", "trace"]);
        if kind == "cap_reg" {
            self.capabilities
                .extend(name.map(|name| name.text().into()));
        }
        let used = self
            .exchanges
            .last_mut()
            .and_then(|call| call.capabilities.last_mut());
        if let (Some(used), "result" | "error") = (used, kind) {
            used.end = if value.is_some() {
                CallEnd::Returned
            } else {
                CallEnd::Raised
            };
            used.reply = value.or(message).map(Json::place);
            used.trace = trace.map(Json::place);
            self.let_play(evaluator);
        }
        if let (Opponent::Host(host), "call" | "result" | "error") = (&self.player, kind) {
            host.send(frame.text().to_owned());
        }
    }

    fn let_play(&mut self, evaluator: &Process) {
        let (Opponent::Played(player), Some(call), Some(pending)) = (
            &mut self.player,
            self.exchanges.last_mut(),
            self.pending.last(),
        ) else {
            return;
        };
        let id = pending.id.clone();
        let response = player.respond(call, &self.capabilities);
        self.awaits_capability = matches!(response.action, Action::UseCapability { .. });
        let frame = match response.action {
            Action::Return(value) => format!(r#"{{"type":"result","id":{},"value":{}}}"#, json::quote(&id), value.replace(['\n', '\r'], " ")),
            Action::Raise { class, message } => json!({"type": "error", "id": id, "code": "Exception", "message": message, "trace": format!("Traceback (most recent call last):\n{class}: {message}\n")}).to_string(),
            Action::NotFound => json!({"type": "error", "id": id, "code": "NotFound", "reason": "not_registered", "message": "no such function"}).to_string(),
            Action::Rejected => json!({"type": "error", "id": id, "code": "Rejected", "message": "the reply is too large"}).to_string(),
            Action::TimeOut => String::new(),
            Action::UseCapability { name, args } => {
                let frame = format!(r#"{{"type":"capability","id":"0","name":{},"args":{args}}}"#, json::quote(&name));
                call.capabilities.push(CapabilityUse { name, args: Source::unnamed(args).whole(), end: CallEnd::TimedOut, reply: None, trace: None });
                frame
            }
        };
        if !response.prints.is_empty() {
            evaluator.send(
                json!({"type": "log", "stream": "stdout", "data": response.prints, "call_id": id})
                    .to_string(),
            );
        }
        self.pass_on(&frame, evaluator);
    }

    pub fn take_from_solution(&mut self, chunk: &[u8], evaluator: &Process) {
        for line in self.lines.feed(chunk).lines() {
            self.pass_on(line, evaluator);
        }
        if chunk.is_empty() || self.lines.bytes_seen > Limit::FILE_BYTES {
            self.player = Opponent::Absent;
        }
    }

    /// Answers the calls that are overdue, or that nobody is left to answer.
    pub fn expire(&mut self, evaluator: &Process) {
        let (nobody_works, ready_at) = (
            !matches!(self.player, Opponent::Host(_)) && !self.awaits_capability,
            self.ready_at,
        );
        let is_overdue = |call: &mut Pending| {
            nobody_works || call.sent_at.max(ready_at) + call.timeout <= Instant::now()
        };
        for call in self.pending.extract_if(.., is_overdue) {
            let message = format!("no reply within {} ms", call.timeout.as_millis());
            evaluator.send(
                json!({"type": "error", "id": call.id, "code": "CallTimeout", "message": message})
                    .to_string(),
            );
        }
    }

    fn pass_on(&mut self, line: &str, evaluator: &Process) {
        // NaN makes a line plain text to the judge, so such a reply never arrives.
        let Some(frame) = json::parse(&Source::unnamed(line).whole())
            .ok()
            .filter(|frame| frame.nonstandard.is_none())
        else {
            return;
        };
        let [kind, id, code, value, message] = frame
            .root
            .json()
            .pick(["type", "id", "code", "value", "message"]);
        match kind.map_or("", Json::raw_content) {
            "ready" => self.ready_at = self.ready_at.min(Instant::now()),
            "log" | "capability" => evaluator.send(line.to_owned()),
            "result" | "error" => {
                let Some(index) = self
                    .pending
                    .iter()
                    .position(|call| id.is_some_and(|id| id.text() == call.id))
                else {
                    return;
                };
                let own_words =
                    message.filter(|_| code.is_some_and(|code| code.raw_content() == "Exception"));
                let call = &mut self.exchanges[self.pending.remove(index).exchange];
                call.reply = value.or(own_words).map(Json::place);
                call.end = match (value, own_words) {
                    (Some(_), _) => CallEnd::Returned,
                    (_, Some(_)) => CallEnd::Raised,
                    _ => CallEnd::Refused,
                };
                evaluator.send(line.to_owned());
            }
            _ => {}
        }
    }
}
