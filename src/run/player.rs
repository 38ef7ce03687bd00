//! Relays frames between the evaluator and whoever plays the solution, and times the calls.

use std::time::{Duration, Instant};

use serde_json::json;

use super::probe::Prober;
use super::process::Process;
use super::stream::Lines;
use crate::error::Limit;
use crate::outcome::Exchange;
use crate::source::json::{self, Json};
use crate::source::{Place, Source};

/// How long the solution's host may take to start. It doesn't count against a call.
const HOST_START: Duration = Duration::from_secs(10);

pub enum Player<'a> {
    Host(Process),
    Probe(Prober<'a>),
    /// There is no solution process, or it has died.
    Absent,
}

pub struct Relay<'a> {
    player: Player<'a>,
    lines: Lines,
    call_timeout: Duration,
    ready_at: Instant,
    pending: Vec<Pending>,
    pub exchanges: Vec<Exchange>,
}

struct Pending {
    id: String,
    exchange: usize,
    sent_at: Instant,
    timeout: Duration,
}

impl<'a> Relay<'a> {
    pub fn new(player: Player<'a>, call_timeout: Duration) -> Self {
        let ready_at = Instant::now() + HOST_START;
        Self {
            player,
            lines: Lines::default(),
            call_timeout,
            ready_at,
            pending: Vec::new(),
            exchanges: Vec::new(),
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
            });
            if let Player::Probe(prober) = &mut self.player {
                for reply in prober.answer(frame.json(), &id.text(), args) {
                    self.pass_on(&reply, evaluator);
                }
            }
        }
        if let (Player::Host(host), "call" | "result" | "error") = (&self.player, kind) {
            host.send(frame.text().to_owned());
        }
    }

    pub fn take_from_solution(&mut self, chunk: &[u8], evaluator: &Process) {
        for line in self.lines.feed(chunk).lines() {
            self.pass_on(line, evaluator);
        }
        if chunk.is_empty() || self.lines.bytes_seen > Limit::FILE_BYTES {
            self.player = Player::Absent;
        }
    }

    /// Answers the calls that are overdue, or that nobody is left to answer.
    pub fn expire(&mut self, evaluator: &Process) {
        let (nobody_works, ready_at) = (!matches!(self.player, Player::Host(_)), self.ready_at);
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
                self.exchanges[self.pending.remove(index).exchange].reply =
                    value.or(own_words).map(Json::place);
                evaluator.send(line.to_owned());
            }
            _ => {}
        }
    }
}
