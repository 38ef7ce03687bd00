//! Passes frames between the evaluator and whoever answers it, and times each call.

use std::mem;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::frame::{self, Content, Frame, Reply, Request};
use super::host::Host;
use super::traffic::Traffic;
use super::{Player, Response};
use crate::idx::Idx;
use crate::outcome::run::{CapabilityUse, Exception, Exchange, Fault};
use crate::run::sandbox::Chunk;
use crate::source::Place;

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
    /// The calls that a host is still working on, though their time is up.
    overdue_calls: HashMap<String, Idx<Exchange>>,
    open_requests: Vec<OpenRequest>,
    outbox: Outbox,
    traffic: Traffic,
}

/// What the evaluator is yet to be given.
#[derive(Default)]
pub struct Outbox {
    /// How far its clock moves before the frames arrive.
    pub delay: Duration,
    pub frames: String,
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
    pub fn new(solver: Solver<'a>, default_timeout: Duration, traffic: Traffic) -> Self {
        Self {
            solver,
            ready_at: Instant::now() + HOST_START,
            default_timeout,
            capability_timeouts: HashMap::default(),
            open_calls: Vec::new(),
            overdue_calls: HashMap::default(),
            open_requests: Vec::new(),
            outbox: Outbox::default(),
            traffic,
        }
    }

    pub fn player(&mut self) -> Option<&mut (dyn Player + 'a)> {
        match &mut self.solver {
            Solver::Player(player) => Some(*player),
            Solver::Host(_) | Solver::Absent => None,
        }
    }

    /// The call that is being answered, or else the last one.
    pub fn current_call(&self) -> Option<Idx<Exchange>> {
        let latest = self.traffic.exchanges.len().checked_sub(1).map(Idx::new);
        self.open_calls.first().map(|call| call.exchange).or(latest)
    }

    pub fn finish(mut self) -> Traffic {
        let mut slowest = self.traffic.exchanges.iter().map(|it| it.took).max();
        for call in mem::take(&mut self.open_calls) {
            let took = self.time_taken(&call);
            // A call that is no slower than others merely was under way when the evaluator ended.
            if Some(took) >= slowest {
                slowest = Some(took);
                self.traffic.fail(call.exchange, Fault::TimedOut(took));
            }
            self.traffic.exchanges[call.exchange].took = took;
        }
        self.traffic.exchanges.shrink_to_fit();
        self.traffic
    }

    pub fn take_from_evaluator(&mut self, line: &Place) {
        let frame = Frame::read(line);
        match frame.content {
            Content::Call(call) => {
                self.open_call(frame.id, call);
                self.tell_host(frame.line);
            }
            Content::Registration(capability) => self.register(capability),
            Content::Chunk => self.tell_host(frame.line),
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
            if let Some(used) = request.record {
                self.traffic.capability_use(used).took = request.timeout;
            }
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
        let Some((line, is_readable)) = frame::parse(line) else {
            return;
        };
        let frame = Frame::read(&line);
        match frame.content {
            Content::Reply(_) if !is_readable => self.explain(&frame.id, Fault::ReplyNotFinite),
            _ if !is_readable => {}
            Content::Ready => self.ready_at = self.ready_at.min(Instant::now()),
            Content::Log { call_id, text } => {
                self.traffic.print(self.call_of(&call_id), &text);
                self.outbox.push(frame.line);
            }
            Content::Chunk => self.outbox.push(frame.line),
            Content::Fault(fault) => self.explain(&frame.id, fault),
            Content::Capability(request) => {
                self.open_request(frame.id, request);
                self.outbox.push(frame.line);
            }
            // Only a failure to load is the reply to no call.
            Content::Reply(reply) if frame.id.is_empty() => {
                let fault = Fault::NotLoaded(self.exception(&reply));
                self.traffic.solution.load_error = Some(fault.into());
            }
            Content::Reply(reply) if self.close_call(&frame.id, &reply) => {
                self.outbox.push(frame.line);
            }
            _ => {}
        }
    }

    fn call_of(&self, id: &str) -> Option<Idx<Exchange>> {
        let open = self.open_calls.iter().find(|call| call.id == id);
        (open.map(|call| call.exchange)).or_else(|| self.overdue_calls.get(id).copied())
    }

    fn explain(&mut self, id: &str, fault: Fault) {
        if let Some(call) = self.open_calls.iter().find(|call| call.id == id) {
            self.traffic.fail(call.exchange, fault);
        }
    }

    fn exception(&self, reply: &Reply<'_>) -> Exception {
        let python = || match &self.solver {
            Solver::Host(host) => host.python.clone(),
            Solver::Player(_) | Solver::Absent => Default::default(),
        };
        let [message, trace] = [reply.content, reply.trace].map(frame::text_of);
        Exception::read(&message, &trace, python)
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
            exchange: self.traffic.add_call(call, timeout),
            sent_at: Instant::now(),
            time_left: timeout,
        });
    }

    /// Whether the reply has come in time. A late one is dropped.
    fn close_call(&mut self, id: &str, reply: &Reply<'_>) -> bool {
        let Some(position) = self.open_calls.iter().position(|call| call.id == id) else {
            return false;
        };
        let call = self.open_calls.remove(position);
        let fault = match (reply.code, reply.reason) {
            ("", _) => None,
            ("NotFound", "entry_load_failed") => Some(Fault::NotLoaded(self.exception(reply))),
            ("NotFound", _) => Some(Fault::NoFunction),
            ("Rejected", _) => Some(Fault::ReplyTooLarge),
            _ => Some(Fault::Raised(self.exception(reply))),
        };
        let took = self.time_taken(&call);
        self.traffic.answer_call(call.exchange, reply, took);
        if let Some(fault) = fault {
            self.traffic.fail(call.exchange, fault);
        }
        true
    }

    fn time_taken(&self, call: &OpenCall) -> Duration {
        match self.solver {
            Solver::Player(_) => self.traffic.exchanges[call.exchange].timeout - call.time_left,
            Solver::Host(_) | Solver::Absent => call.sent_at.max(self.ready_at).elapsed(),
        }
    }

    fn time_out(&mut self, is_overdue: impl Fn(&OpenCall) -> bool) {
        for call in self.open_calls.extract_if(.., |call| is_overdue(call)) {
            let timeout = self.traffic.exchanges[call.exchange].timeout;
            self.outbox.push(&frame::timeout(&call.id, timeout));
            let (fault, took) = match self.solver {
                Solver::Player(_) => {
                    self.outbox.delay += call.time_left;
                    (Fault::TimedOut(timeout), timeout)
                }
                Solver::Host(_) => {
                    self.overdue_calls.insert(call.id, call.exchange);
                    (Fault::TimedOut(timeout), timeout)
                }
                Solver::Absent => {
                    let cap = self.traffic.solution_stopped;
                    let fault = cap.map_or(Fault::Ended, Fault::Stopped);
                    (fault, call.sent_at.elapsed())
                }
            };
            self.traffic.exchanges[call.exchange].took = took;
            self.traffic.fail(call.exchange, fault);
        }
    }

    fn open_request(&mut self, id: String, request: Request) {
        let timeout = self.capability_timeouts.get(&request.name).copied();
        let record = self
            .current_call()
            .map(|call| self.traffic.add_capability_use(call, request));
        self.open_requests.push(OpenRequest {
            id,
            record,
            sent_at: Instant::now(),
            timeout: timeout.unwrap_or(self.default_timeout),
        });
    }

    /// Whether the reply has come in time.
    fn close_request(&mut self, id: &str, reply: &Reply<'_>) -> bool {
        let Some(position) = self.open_requests.iter().position(|open| open.id == id) else {
            return false;
        };
        let request = self.open_requests.remove(position);
        if let Some(used) = request.record {
            (self.traffic).answer_capability_use(used, reply, request.sent_at.elapsed());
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
