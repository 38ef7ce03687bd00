//! Passes frames between the evaluator and whoever answers it, and times and records each call.

use std::mem;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::frame::{self, Content, Frame, Reply, Request};
use super::host::Host;
use super::{Player, Response};
use crate::idx::Idx;
use crate::outcome::run::{CallEnd, Cap, CapabilityUse, Exchange};
use crate::run::sandbox::Chunk;
use crate::source::Place;
use crate::source::json::Json;

/// How long the solution's host may take to start. It doesn't count against a call.
const HOST_START: Duration = Duration::from_secs(10);

pub enum Solver<'a> {
    Host(Box<Host>),
    Player(&'a mut dyn Player),
    /// There is no solution process, or it has died.
    Absent,
}

pub struct Relay<'a> {
    solver: Solver<'a>,
    ready_at: Instant,
    default_timeout: Duration,
    capability_timeouts: HashMap<String, Duration>,
    open_calls: Vec<OpenCall>,
    open_requests: Vec<OpenRequest>,
    outbox: Outbox,
    pub traffic: Traffic,
}

/// What the evaluator is yet to be given.
#[derive(Default)]
pub struct Outbox {
    /// How far its clock moves before the frames arrive.
    pub delay: Duration,
    pub frames: String,
}

#[derive(Default)]
pub struct Traffic {
    pub exchanges: Vec<Exchange>,
    pub capabilities: Vec<String>,
    pub has_solution_printed: bool,
    pub solution_stopped: Option<Cap>,
}

struct OpenCall {
    id: String,
    exchange: Idx<Exchange>,
    sent_at: Instant,
    /// A player uses this up by saying so, and a host by taking its time.
    time_left: Duration,
}

/// A use of a capability that the evaluator has yet to answer.
struct OpenRequest {
    id: String,
    /// Nothing is recorded before the first call.
    record: Option<(Idx<Exchange>, Idx<CapabilityUse>)>,
    sent_at: Instant,
    timeout: Duration,
}

impl<'a> Relay<'a> {
    pub fn new(solver: Solver<'a>, default_timeout: Duration) -> Self {
        Self {
            solver,
            ready_at: Instant::now() + HOST_START,
            default_timeout,
            capability_timeouts: HashMap::default(),
            open_calls: Vec::new(),
            open_requests: Vec::new(),
            outbox: Outbox::default(),
            traffic: Traffic::default(),
        }
    }

    pub fn player(&mut self) -> Option<&mut (dyn Player + 'a)> {
        match &mut self.solver {
            Solver::Player(player) => Some(*player),
            Solver::Host(_) | Solver::Absent => None,
        }
    }

    pub fn take_from_evaluator(&mut self, line: &Place) {
        let frame = Frame::read(line);
        match frame.content {
            Content::Call(call) => {
                self.open_call(frame.id, call);
                self.tell_host(frame.line);
            }
            Content::Registration(capability) => self.register(capability),
            Content::Reply(reply) if self.close_request(&frame.id, &reply) => {
                self.tell_host(frame.line);
            }
            _ => {}
        }
    }

    pub fn take_from_host(&mut self, chunk: &Chunk) {
        if let Solver::Host(host) = &mut self.solver {
            for line in host.take(chunk).lines() {
                self.take_from_solver(line);
            }
        }
    }

    /// Answers what is overdue. Everything that was read before `now` must have been taken.
    pub fn expire(&mut self, now: Instant) {
        let is_overdue = |request: &mut OpenRequest| request.sent_at + request.timeout <= now;
        let requests: Vec<_> = self.open_requests.extract_if(.., is_overdue).collect();
        for request in requests {
            self.tell_host(&frame::timeout(&request.id, request.timeout));
        }
        if let Solver::Host(_) = self.solver {
            let ready_at = self.ready_at;
            self.time_out(|call| call.sent_at.max(ready_at) + call.time_left <= now);
        }
    }

    /// Has the solver do what it can without waiting, and hands over what the evaluator is to get.
    pub fn advance(&mut self) -> Outbox {
        if let Solver::Host(host) = &mut self.solver {
            self.traffic.solution_stopped = host.passed_cap();
            if host.has_ended() || self.traffic.solution_stopped.is_some() {
                self.solver = Solver::Absent;
            }
        }
        if let Solver::Absent = self.solver {
            self.time_out(|_| true);
        }
        // Like a host, a player answers calls in order, and waits for each capability.
        while let Solver::Player(player) = &mut self.solver
            && let ([call, ..], []) = (&self.open_calls[..], &self.open_requests[..])
        {
            let exchange = &self.traffic.exchanges[call.exchange];
            let response = player.respond(exchange, &self.traffic.capabilities);
            self.play(&response);
        }
        mem::take(&mut self.outbox)
    }

    /// Acts out a response to the oldest call.
    fn play(&mut self, response: &Response) {
        let Some(call) = self.open_calls.first_mut() else {
            return;
        };
        let index = call.exchange;
        let exchange = &self.traffic.exchanges[index];
        let request_id = format!("{:016x}{:016x}", index.get(), exchange.capabilities.len());
        let action = frame::of_action(&response.action, &call.id, &exchange.function, &request_id);
        let prints = (!response.prints.is_empty()).then(|| frame::log(&call.id, &response.prints));
        let mut frames = Vec::from_iter(prints);
        if response.takes < call.time_left {
            call.time_left -= response.takes;
            self.outbox.delay += response.takes;
            frames.extend(action);
        }
        for line in frames {
            self.take_from_solver(&line);
        }
        if self.open_requests.is_empty() {
            self.time_out(|call| call.exchange == index);
        }
    }

    fn take_from_solver(&mut self, line: &str) {
        let Some(line) = frame::parse(line) else {
            return;
        };
        let frame = Frame::read(&line);
        match frame.content {
            Content::Ready => self.ready_at = self.ready_at.min(Instant::now()),
            Content::Log => {
                self.traffic.has_solution_printed = true;
                self.outbox.push(frame.line);
            }
            Content::Capability(request) => {
                self.open_request(frame.id, request);
                self.outbox.push(frame.line);
            }
            Content::Reply(reply) if self.close_call(&frame.id, &reply) => {
                self.outbox.push(frame.line);
            }
            _ => {}
        }
    }

    fn register(&mut self, capability: Request) {
        let timeout = capability.timeout.unwrap_or(self.default_timeout);
        let name = capability.name;
        let earlier = self.capability_timeouts.insert(name.clone(), timeout);
        if earlier.is_none() {
            self.traffic.capabilities.push(name);
        }
    }

    fn open_call(&mut self, id: String, call: Request) {
        let timeout = call.timeout.unwrap_or(self.default_timeout);
        self.open_calls.push(OpenCall {
            id,
            exchange: Idx::new(self.traffic.exchanges.len()),
            sent_at: Instant::now(),
            time_left: timeout,
        });
        self.traffic.exchanges.push(Exchange {
            function: call.name,
            args: call.args,
            timeout,
            end: CallEnd::TimedOut,
            reply: None,
            capabilities: Vec::new(),
        });
    }

    /// Whether the reply has come in time. A late one is dropped.
    fn close_call(&mut self, id: &str, reply: &Reply<'_>) -> bool {
        let Some(position) = self.open_calls.iter().position(|call| call.id == id) else {
            return false;
        };
        let exchange = &mut self.traffic.exchanges[self.open_calls.remove(position).exchange];
        exchange.end = reply.end;
        if reply.end != CallEnd::Refused {
            exchange.reply = reply.content.map(Json::place);
        }
        true
    }

    fn time_out(&mut self, is_overdue: impl Fn(&OpenCall) -> bool) {
        for call in self.open_calls.extract_if(.., |call| is_overdue(call)) {
            if let Solver::Player(_) = self.solver {
                self.outbox.delay += call.time_left;
            }
            let timeout = self.traffic.exchanges[call.exchange].timeout;
            self.outbox.push(&frame::timeout(&call.id, timeout));
        }
    }

    fn open_request(&mut self, id: String, request: Request) {
        let timeout = self.capability_timeouts.get(&request.name).copied();
        let record = self.record_request(request);
        self.open_requests.push(OpenRequest {
            id,
            record,
            sent_at: Instant::now(),
            timeout: timeout.unwrap_or(self.default_timeout),
        });
    }

    fn record_request(&mut self, request: Request) -> Option<(Idx<Exchange>, Idx<CapabilityUse>)> {
        let latest = self.traffic.exchanges.len().checked_sub(1).map(Idx::new);
        let answering = self.open_calls.first().map(|call| call.exchange);
        let exchange = answering.or(latest)?;
        let uses = &mut self.traffic.exchanges[exchange].capabilities;
        uses.push(CapabilityUse {
            name: request.name,
            args: request.args,
            end: CallEnd::TimedOut,
            reply: None,
            trace: None,
        });
        Some((exchange, Idx::new(uses.len() - 1)))
    }

    /// Whether the reply has come in time.
    fn close_request(&mut self, id: &str, reply: &Reply<'_>) -> bool {
        let Some(position) = self.open_requests.iter().position(|open| open.id == id) else {
            return false;
        };
        if let Some((exchange, used)) = self.open_requests.remove(position).record {
            let used = &mut self.traffic.exchanges[exchange].capabilities[used];
            used.end = reply.end;
            used.reply = reply.content.map(Json::place);
            used.trace = reply.trace.map(Json::place);
        }
        true
    }

    fn tell_host(&self, frame: &str) {
        if let Solver::Host(host) = &self.solver {
            host.send(frame);
        }
    }
}

impl Outbox {
    fn push(&mut self, frame: &str) {
        self.frames.push_str(frame);
        self.frames.push('\n');
    }
}
