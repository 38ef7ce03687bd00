//! The record of what the relay has passed on.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;

use super::frame::{Reply, Request};
use super::texts::shared;
use crate::idx::Idx;
use crate::outcome::run::{CallEnd, Cap, CapabilityUse, Exchange, Fault, SolutionRecord};
use crate::source::Place;
use crate::source::json::Json;

#[derive(Default)]
pub struct Traffic {
    pub exchanges: Vec<Exchange>,
    pub capabilities: Vec<String>,
    pub solution: SolutionRecord,
    pub has_solution_printed: bool,
    pub solution_stopped: Option<Cap>,
    last_fault: Option<Arc<Fault>>,
    earlier_arguments: Arc<[Place]>,
    /// By a hash of their text.
    replies: HashMap<u64, Place>,
}

type UseIndex = (Idx<Exchange>, Idx<CapabilityUse>);

impl Traffic {
    pub fn after(earlier_arguments: Arc<[Place]>) -> Self {
        Self {
            earlier_arguments,
            ..Self::default()
        }
    }

    pub fn add_call(&mut self, call: Request, timeout: Duration) -> Idx<Exchange> {
        self.exchanges.push(Exchange {
            function: call.name,
            args: shared(call.args, self.earlier_arguments.get(self.exchanges.len())),
            timeout,
            end: CallEnd::TimedOut,
            reply: None,
            capabilities: Vec::new(),
            took: Duration::ZERO,
            prints: String::new(),
            fault: None,
        });
        Idx::new(self.exchanges.len() - 1)
    }

    pub fn answer_call(&mut self, call: Idx<Exchange>, reply: &Reply<'_>, took: Duration) {
        let exchange = &mut self.exchanges[call];
        exchange.end = reply.end;
        exchange.took = took;
        if let Some(content) = reply.content.filter(|_| reply.end != CallEnd::Refused) {
            let hash = self.replies.hasher().hash_one(content.raw());
            let first = self.replies.entry(hash).or_insert_with(|| content.place());
            exchange.reply = Some(shared(content.place(), Some(first)));
        }
    }

    /// The first fault of a call stands, since a timeout only follows from it.
    pub fn fail(&mut self, call: Idx<Exchange>, fault: Fault) {
        let same_as_last = self.last_fault.take().filter(|last| **last == fault);
        let known = self.solution.load_error.clone().or(same_as_last);
        let fault = self
            .last_fault
            .insert(known.unwrap_or_else(|| fault.into()));
        self.exchanges[call].fault.get_or_insert(fault.clone());
    }

    pub fn print(&mut self, call: Option<Idx<Exchange>>, text: &str) {
        self.has_solution_printed = true;
        match call {
            Some(call) => self.exchanges[call].prints += text,
            None => self.solution.prints += text,
        }
    }

    pub fn add_capability_use(&mut self, call: Idx<Exchange>, request: Request) -> UseIndex {
        let uses = &mut self.exchanges[call].capabilities;
        uses.push(CapabilityUse {
            name: request.name,
            args: request.args,
            end: CallEnd::TimedOut,
            reply: None,
            trace: None,
            took: Duration::ZERO,
        });
        (call, Idx::new(uses.len() - 1))
    }

    pub fn answer_capability_use(&mut self, index: UseIndex, reply: &Reply<'_>, took: Duration) {
        let used = self.capability_use(index);
        used.end = reply.end;
        used.reply = reply.content.map(Json::place);
        used.trace = reply.trace.map(Json::place);
        used.took = took;
    }

    pub fn capability_use(&mut self, (call, used): UseIndex) -> &mut CapabilityUse {
        &mut self.exchanges[call].capabilities[used]
    }
}
