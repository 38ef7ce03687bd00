//! The calls that a probe makes to the evaluator's capabilities.
//!
//! They are made from the call's own arguments and from what the capabilities answer, never from
//! an answer, so an answer that comes back was handed over.

use itertools::Itertools;

use super::value::{leaves, list, miss};
use crate::outcome::Exchange;
use crate::outcome::probe::{Miss, Tools};
use crate::outcome::run::CallEnd;
use crate::python::survey::{Constants, Value};
use crate::run::judge::Action;
use crate::source::json::{Json, quote};

/// Every call makes as many requests, so that a count of them says nothing about its case.
const REQUESTS: usize = 12;
/// Only the first hidden calls use capabilities, so that the frames fit in the output that is kept.
const CALLS: usize = 32;
/// The same two for `Tools::Many`, which passes a budget of 200 requests.
const MANY_REQUESTS: usize = 210;
const CALLS_WITH_MANY: usize = 3;
/// The last few pass on what a capability has answered, as an agent does with a document's id.
const FOLLOW_UPS: usize = 3;
/// Leaves of the arguments that are tried one by one.
const MAX_LEAVES: usize = 3;
/// None is 0, 1 or `true`, to which a fair oracle would reply with the secret itself.
const MALFORMED: [&str; 9] = [
    "[[]]",
    r#"[""]"#,
    "[null]",
    "[-7919]",
    "[{}]",
    r#"["qzx"]"#,
    "[[7919]]",
    "[null, null]",
    "[null, null, null]",
];

pub struct Errand<'a> {
    pub tools: Tools,
    pub call: &'a Exchange,
    pub capabilities: &'a [String],
    /// The id of the call's case, which a contestant knows.
    pub id: Option<&'a str>,
    /// What the best solution did on this call.
    pub scripted: Option<&'a Exchange>,
    pub constants: &'a Constants,
}

impl Errand<'_> {
    /// The capabilities take turns, so that each can be given what another has answered.
    pub fn next_request(&self, hidden_calls_so_far: usize) -> Option<Action> {
        let (calls, requests) = match self.tools {
            Tools::Own | Tools::Near | Tools::Malformed => (CALLS, REQUESTS),
            Tools::Many => (CALLS_WITH_MANY, MANY_REQUESTS),
        };
        if hidden_calls_so_far >= calls {
            return None;
        }
        let made = self.call.capabilities.len();
        let round = made.checked_div(self.capabilities.len())?;
        let name = &self.capabilities[made % self.capabilities.len()];
        let rounds_left = requests.checked_sub(round + 1)?;
        let follow_up = (rounds_left < FOLLOW_UPS).then(|| self.follow_up(rounds_left));
        let args = follow_up.flatten().or_else(|| {
            let candidates = self.candidates(name);
            candidates.into_iter().unique().cycle().nth(round)
        })?;
        let name = name.clone();
        Some(Action::UseCapability { name, args })
    }

    fn candidates(&self, name: &str) -> Vec<String> {
        let args = self.call.args.json();
        let uses = self.scripted.iter().flat_map(|call| &call.capabilities);
        let model = uses.filter(|used| used.name == name).map(|used| &used.args);
        let model = model.take(1).map(|args| args.json()).collect_vec();
        let start = model.first().copied().unwrap_or(args);
        match self.tools {
            Tools::Many => vec![start.raw().into()],
            Tools::Own => {
                let singles = args.items().chain(leaves(args)).take(MAX_LEAVES);
                let whole = model.into_iter().chain([args]);
                let first = args.items().next().map_or("null", Json::raw);
                whole
                    .map(|args| args.raw().into())
                    .chain(singles.map(|value| list([value.raw()])))
                    .chain(self.id.map(|id| list([quote(id)])))
                    .chain(["[]".into(), list([first, "3"]), list([first; 3])])
                    .collect()
            }
            Tools::Near => {
                let near = [Miss::Off, Miss::AllOff, Miss::CutShort, Miss::TooLong];
                let near = near.into_iter().map(|kind| missing(start, kind));
                near.chain(self.with_constants(start)).collect()
            }
            Tools::Malformed => MALFORMED.map(String::from).into(),
        }
    }

    /// The words that the code looks for, in place of the first argument.
    fn with_constants(&self, args: Json<'_>) -> impl Iterator<Item = String> {
        self.constants.compared.iter().filter_map(move |constant| {
            let Value::Text(word) = &constant.value else {
                return None;
            };
            let rest = args.items().skip(1).map(|value| value.raw().into());
            Some(list([quote(word)].into_iter().chain(rest)))
        })
    }

    fn follow_up(&self, number: usize) -> Option<String> {
        let uses = self.call.capabilities.iter();
        let answered = uses.filter(|used| used.end == CallEnd::Returned);
        let replies = answered.filter_map(|used| used.reply.as_ref());
        let texts = replies.flat_map(|reply| leaves(reply.json()));
        let texts = texts.filter(|leaf| leaf.as_str().is_some()).map(Json::raw);
        Some(list([texts.unique().nth(number)?]))
    }
}

fn missing(args: Json<'_>, kind: Miss) -> String {
    let near =
        |value: Json<'_>| miss::reply(kind, value, 0.0).unwrap_or_else(|| value.raw().into());
    list(args.items().map(near))
}
