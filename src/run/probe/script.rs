//! What a solution did on each call, kept so that a probe can do it again in any order of cases.

use foldhash::HashMap;

use super::track::{Position, Tracker};
use crate::idx::Idx;
use crate::outcome::Exchange;
use crate::outcome::run::{CallEnd, CapabilityUse};
use crate::package::Case;
use crate::source::Place;

#[derive(Default)]
pub struct Script {
    steps: Vec<Step>,
    /// None where a cue that names no case led to different replies.
    by_cue: HashMap<Cue, Option<Idx<Step>>>,
}

pub struct Step {
    pub reply: Place,
    pub requests: Vec<CapabilityUse>,
}

/// What a call is known by, from the most exact to the least.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cue {
    Visit(Idx<Case>, u64),
    History(u64),
    Turn(Idx<Case>, usize),
    Call(u64),
}

impl Script {
    pub fn new(calls: &[Exchange], mut tracker: Tracker<'_>) -> Self {
        let mut script = Self::default();
        for call in calls {
            let position = tracker.follow(call);
            let (CallEnd::Returned, Some(reply)) = (call.end, &call.reply) else {
                continue;
            };
            script.add(reply.clone(), &call.capabilities, cues(call, &position));
            for ((_, subject), item) in position.batch.iter().zip(reply.json().items()) {
                script.add(item.place(), &[], subject.case().map(|it| Cue::Turn(it, 0)));
            }
        }
        script
    }

    fn add(
        &mut self,
        reply: Place,
        requests: &[CapabilityUse],
        cues: impl IntoIterator<Item = Cue>,
    ) {
        let index = Idx::new(self.steps.len());
        for cue in cues {
            let earlier = self.by_cue.entry(cue).or_insert(Some(index));
            let is_nameless = matches!(cue, Cue::History(_) | Cue::Call(_));
            earlier.take_if(|it| {
                is_nameless && *it != index && self.steps[*it].reply.text() != reply.text()
            });
        }
        let requests = requests.to_vec();
        self.steps.push(Step { reply, requests });
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn uses_tools(&self) -> bool {
        self.steps.iter().any(|step| !step.requests.is_empty())
    }

    pub fn find(&self, call: &Exchange, position: &Position) -> Option<&Step> {
        cues(call, position).find_map(|cue| self.step(cue))
    }

    /// What it replied for a case in a batch.
    pub fn item_for(&self, case: Idx<Case>) -> Option<&Step> {
        self.step(Cue::Turn(case, 0))
    }

    fn step(&self, cue: Cue) -> Option<&Step> {
        Some(&self.steps[(*self.by_cue.get(&cue)?)?])
    }
}

fn cues(call: &Exchange, position: &Position) -> impl Iterator<Item = Cue> {
    let case = position
        .subject
        .case()
        .filter(|_| position.batch.is_empty());
    let asked = case.filter(|_| !call.args.json().is_blank());
    let cues = [
        case.map(|case| Cue::Visit(case, position.history)),
        Some(Cue::History(position.history)),
        asked.map(|case| Cue::Turn(case, position.turn)),
        Some(Cue::Call(position.call)),
    ];
    cues.into_iter().flatten()
}
