//! What a solution did on each call, kept so that a probe can do it again in any order of cases.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::track::{Position, Subject, Tracker};
use crate::idx::Idx;
use crate::outcome::Exchange;
use crate::outcome::run::CallEnd;
use crate::package::Case;
use crate::source::Place;

/// How many calls back a reply may depend, as in a dialogue.
const DEPTH: usize = 8;

#[derive(Default)]
pub struct Script {
    exchanges: Vec<Exchange>,
    /// None where the same calls led to different replies.
    by_context: HashMap<Context, Option<Idx<Exchange>>>,
    by_turn: HashMap<(Idx<Case>, usize), Idx<Exchange>>,
}

/// A hash of some calls in a row.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Context(u64);

/// The calls of a run so far.
#[derive(Default)]
pub struct History {
    /// The last call, the last two, and so on.
    recent: [Context; DEPTH],
    all: Context,
}

impl History {
    pub fn push(&mut self, call: &Exchange) {
        let after = |before: Context| {
            Context(FixedState::default().hash_one((before, &call.function, call.args.text())))
        };
        self.recent.rotate_right(1);
        self.recent[0] = Context::default();
        self.recent = self.recent.map(after);
        // Kept apart from the recent calls, which are the same ones at the start of a run.
        self.all = after(Context(!self.all.0));
    }

    fn longest_first(&self) -> impl Iterator<Item = Context> {
        [self.all].into_iter().chain(self.recent.into_iter().rev())
    }
}

impl Script {
    pub fn new(exchanges: &[Exchange], mut tracker: Tracker<'_>) -> Self {
        let mut script = Self::default();
        let mut history = History::default();
        for call in exchanges {
            history.push(call);
            let position = tracker.follow(call);
            if call.end == CallEnd::Returned {
                script.add(call, &history, &position);
            }
        }
        script
    }

    fn add(&mut self, call: &Exchange, history: &History, position: &Position) {
        let index = Idx::new(self.exchanges.len());
        self.exchanges.push(call.clone());
        let reply = |index: Idx<Exchange>| self.exchanges[index].reply.as_ref().map(Place::text);
        for context in history.longest_first() {
            match self.by_context.entry(context) {
                Entry::Vacant(entry) => drop(entry.insert(Some(index))),
                Entry::Occupied(mut entry) => {
                    entry.get_mut().take_if(|old| reply(*old) != reply(index));
                }
            }
        }
        if let Some(turn) = turn_of(call, position) {
            self.by_turn.entry(turn).or_insert(index);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.exchanges.is_empty()
    }

    /// The exchange after the most calls like the latest, or else at that turn of the same case.
    pub fn find(
        &self,
        call: &Exchange,
        history: &History,
        position: &Position,
    ) -> Option<&Exchange> {
        let mut contexts = history.longest_first();
        let alike = contexts.find_map(|context| self.by_context.get(&context));
        let same_turn = || self.by_turn.get(&turn_of(call, position)?).copied();
        let index = alike.copied().flatten().or_else(same_turn)?;
        Some(&self.exchanges[index])
    }
}

fn turn_of(call: &Exchange, position: &Position) -> Option<(Idx<Case>, usize)> {
    let is_about_one = position.batch.is_empty() && !call.args.json().is_blank();
    match position.subject {
        Subject::Visible(case) | Subject::Hidden(case) if is_about_one => {
            Some((case, position.turn))
        }
        _ => None,
    }
}
