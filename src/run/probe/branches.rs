//! What the evaluator's conditions compared as they ran: which of them a reply has a say in, what they look for, and
//! which have only ever come out one way.

use foldhash::HashMap;
use itertools::Itertools;
use serde_json::Value;

use super::value::matching;
use crate::outcome::probe::table::RIGHT;
use crate::outcome::probe::{Condition, Probe, Watched};
use crate::source::json::quote;

/// How many values are taken from one collection or pattern. More are a vocabulary, where one does as well as another.
const FROM_EACH: usize = 3;
/// Two trials with other replies show whether a condition under a forced one depends on the reply too.
const WITNESSES: usize = 2;

/// Conditions by their names, each with the outcome that it is to have.
pub type Forced = Vec<(String, bool)>;

#[derive(Default)]
pub struct Branches {
    all: Vec<Branch>,
    by_name: HashMap<String, usize>,
    patterns: Vec<String>,
}

pub struct Branch {
    /// With the outcomes of all trials, and the constants that they share.
    pub condition: Condition,
    digests: HashMap<u64, u32>,
    /// None until two trials have used it at the same moment.
    depends_on_reply: Option<bool>,
    /// Probes that get as far as it, once those conditions are forced.
    witnesses: Vec<Probe>,
    needs: Forced,
    was_forced: bool,
}

impl Branches {
    /// Says whether the trial used a condition that none had before.
    pub fn learn(&mut self, watched: &Watched, witness: Option<Probe>, forced: &Forced) -> bool {
        let known = self.all.len();
        for condition in &watched.conditions {
            let at = *self
                .by_name
                .entry(condition.name.clone())
                .or_insert(self.all.len());
            if at == self.all.len() {
                self.all.push(Branch {
                    condition: condition.clone(),
                    digests: HashMap::default(),
                    depends_on_reply: None,
                    witnesses: Vec::new(),
                    needs: forced.clone(),
                    was_forced: false,
                });
            }
            if self.all[at].needs == *forced {
                self.all[at].learn(condition, witness);
            }
        }
        let patterns = self
            .patterns
            .drain(..)
            .chain(watched.patterns.iter().cloned());
        self.patterns = patterns.unique().collect();
        self.all.len() > known
    }

    /// As JSON: what is the same for every case, in the conditions that may yet come out another way, then the rest.
    pub fn literals(&self) -> impl Iterator<Item = String> {
        let used = self
            .all
            .iter()
            .filter(|it| it.depends_on_reply == Some(true) && it.condition.uses > 1);
        let constants = used.flat_map(|branch| {
            let is_open = branch.condition.outcomes.len() < 2;
            branch
                .condition
                .constants
                .iter()
                .flat_map(move |constant| match constant {
                    Value::Array(items) => {
                        &items[..items.len().min(if is_open { FROM_EACH } else { 1 })]
                    }
                    _ if is_open => std::slice::from_ref(constant),
                    _ => &[],
                })
        });
        let is_literal = |it: &&Value| {
            it.as_str().is_some_and(|it| !it.is_empty()) || it.as_f64().is_some_and(|it| it != 0.0)
        };
        let matches = self
            .patterns
            .iter()
            .flat_map(|it| matching(it).into_iter().take(FROM_EACH));
        let matches = matches.filter(|it| it.contains(char::is_alphabetic));
        constants
            .filter(is_literal)
            .map(Value::to_string)
            .chain(matches.map(|it| quote(&it)))
    }

    pub fn has_untaken(&self) -> bool {
        self.all.iter().any(Branch::is_untaken)
    }

    /// What to force so that the next untaken branch runs, and the probes to do that in.
    pub fn next_to_force(&mut self) -> Option<(Forced, Vec<Probe>)> {
        let branch = self.all.iter_mut().find(|it| it.is_untaken())?;
        branch.was_forced = true;
        let own = (branch.condition.name.clone(), !branch.condition.outcomes[0]);
        Some((
            branch.needs.iter().cloned().chain([own]).collect(),
            branch.witnesses.clone(),
        ))
    }

    /// The conditions whose other branch was forced, or that no reply can turn.
    pub fn settled(&self) -> impl Iterator<Item = &Condition> {
        let is_fixed =
            |it: &Branch| it.depends_on_reply == Some(false) && it.condition.outcomes.len() == 1;
        self.all
            .iter()
            .filter(move |it| it.was_forced || is_fixed(it))
            .map(|it| &it.condition)
    }
}

impl Branch {
    fn learn(&mut self, seen: &Condition, witness: Option<Probe>) {
        for (moment, digest) in &seen.digests {
            if let Some(earlier) = self.digests.insert(*moment, *digest) {
                *self.depends_on_reply.get_or_insert(false) |= earlier != *digest;
            }
        }
        let own = &mut self.condition;
        own.uses = own.uses.max(seen.uses);
        own.constants
            .retain(|constant| seen.constants.contains(constant));
        own.outcomes = own
            .outcomes
            .iter()
            .chain(&seen.outcomes)
            .copied()
            .unique()
            .collect();
        if let Some(witness) =
            witness.filter(|new| self.witnesses.iter().all(|it| it.strategy != new.strategy))
        {
            // A branch is likelier to have something to show where replies are wrong.
            self.witnesses.retain(|it| *it.strategy != RIGHT);
            self.witnesses.push(witness);
            self.witnesses.truncate(WITNESSES);
        }
    }

    fn is_untaken(&self) -> bool {
        self.depends_on_reply == Some(true)
            && self.condition.outcomes.len() == 1
            && !self.was_forced
            && !self.witnesses.is_empty()
    }
}
