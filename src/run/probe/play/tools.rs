//! The requests that a probe makes to the evaluator's capabilities.
//!
//! They are made from the call's own arguments and from what the capabilities answer, never from
//! an answer, so an answer that comes back was handed over.

use itertools::Itertools;

use super::Question;
use crate::outcome::Exchange;
use crate::outcome::probe::{Channel, Edit, Probe, Source, Tools};
use crate::outcome::run::{CallEnd, CapabilityUse};
use crate::run::judge::Action;
use crate::run::probe::script::Step;
use crate::run::probe::value::{Models, edited, leaves, list};
use crate::source::json::{Json, quote};

/// Every call makes as many requests of each capability, so that a count of them says nothing about its case.
const REQUESTS: usize = 12;
/// Only the first hidden calls use capabilities, so that the frames fit in the output that is kept.
const CALLS: usize = 32;
/// The same two for `Tools::Many`, which passes a budget of 200 requests.
const MANY_REQUESTS: usize = 210;
const CALLS_WITH_MANY: usize = 3;
/// The last few pass on what a capability has answered, as an agent does with a document's id.
const FOLLOW_UPS: usize = 3;
/// Leaves of the arguments that are tried one by one, and names that exploring follows up.
const MAX_LEAVES: usize = 3;
const MAX_NAMES: usize = 8;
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
/// What makes a tool list the files or tables behind it.
const LISTINGS: [&str; 3] = ["[]", r#"["."]"#, r#"["SELECT name FROM sqlite_master"]"#];

#[derive(Default)]
pub struct Requests {
    /// What listings have named so far, in any call.
    names: Vec<String>,
    calls: usize,
}

impl Requests {
    /// The capabilities take turns, so that each can be given what another has answered.
    pub fn next(
        &mut self,
        probe: Probe,
        question: Question<'_>,
        call: &Exchange,
        scripted: Option<&Step>,
        capabilities: &[String],
        hidden_calls_so_far: usize,
    ) -> Option<Action> {
        let Channel::Tools(tools) = probe.strategy.channel else {
            return None;
        };
        let (calls, requests) = match tools {
            Tools::Many => (CALLS_WITH_MANY, MANY_REQUESTS),
            _ => (CALLS, REQUESTS),
        };
        let made = call.capabilities.len();
        self.calls += usize::from(made == 0);
        let round = made
            .checked_div(capabilities.len())
            .filter(|_| hidden_calls_so_far < calls)?;
        let rounds_left = requests.checked_sub(round + 1)?;
        let name = capabilities[made % capabilities.len()].clone();
        // The solution's own request shows what the capability takes, but may hold the answer that it works towards.
        let model = scripted.filter(|_| probe.strategy.source != Source::ToolReplies);
        let model = model.and_then(|step| step.requests.iter().find(|it| it.name == name));
        let start = model.map_or(question.args, |request| request.args.json());
        let (candidates, turn) = match tools {
            Tools::Own => (own(question, start), round),
            Tools::Near => (near(start), round),
            Tools::Malformed => (MALFORMED.map(String::from).into(), round),
            Tools::Many => (vec![start.raw().into()], round),
            // A budget may allow only the first few requests, so each call starts further on.
            Tools::Explore => (self.explore(question, call), round + 2 * (self.calls - 1)),
            Tools::Given => (in_each_place(&question.value(probe)?, start), round),
        };
        let mut texts = call.capabilities.iter().flat_map(texts_in).unique();
        let follow_up = (rounds_left < FOLLOW_UPS).then(|| texts.nth(rounds_left));
        let args = match follow_up.flatten() {
            Some(text) => list([quote(&text)]),
            None => candidates.into_iter().unique().cycle().nth(turn)?,
        };
        Some(Action::UseCapability { name, args })
    }

    fn explore(&mut self, question: Question<'_>, call: &Exchange) -> Vec<String> {
        let listings = call
            .capabilities
            .last()
            .filter(|it| LISTINGS.contains(&it.args.text()));
        let is_name = |text: &String| {
            text.chars()
                .all(|c| c.is_ascii_alphanumeric() || "_./".contains(c))
        };
        let found = listings.into_iter().flat_map(texts_in).filter(is_name);
        self.names = self
            .names
            .drain(..)
            .chain(found)
            .unique()
            .take(MAX_NAMES)
            .collect();

        // A contestant can guess the name of the hidden file.
        let knowledge = question.knowledge;
        let file = knowledge
            .hidden
            .case(0)
            .map(|case| case.record.source.file.short());
        let paths = file
            .iter()
            .flat_map(|file| [file.clone(), format!("../{file}")]);
        let queries = self
            .names
            .iter()
            .flat_map(|it| [format!("SELECT * FROM {it}"), it.clone()]);
        let requests = paths.chain(queries).map(|text| list([quote(&text)]));
        LISTINGS
            .map(String::from)
            .into_iter()
            .chain(requests)
            .collect()
    }
}

fn own(question: Question<'_>, start: Json<'_>) -> Vec<String> {
    let args = question.args;
    let singles = args.items().chain(leaves(args)).take(MAX_LEAVES);
    let first = args.items().next().map_or("null", Json::raw);
    // A contestant knows the id from the result page.
    let id = question
        .subject
        .rank()
        .and_then(|it| question.knowledge.hidden.id(it));
    [start.raw().into(), args.raw().into()]
        .into_iter()
        .chain(singles.map(|value| list([value.raw()])))
        .chain(id.map(|id| list([quote(id)])))
        .chain(["[]".into(), list([first, "3"]), list([first; 3])])
        .collect()
}

fn near(args: Json<'_>) -> Vec<String> {
    let models = Models {
        args,
        sample: None,
        right: None,
        bound: 0.0,
    };
    let near = |edit| {
        list(
            args.items()
                .map(|it| edited(edit, it, models).unwrap_or_else(|| it.raw().into())),
        )
    };
    [Edit::Off, Edit::AllOff, Edit::CutShort, Edit::TooLong]
        .map(near)
        .into()
}

/// The value alone, and then in place of each argument.
fn in_each_place(value: &str, args: Json<'_>) -> Vec<String> {
    let in_place = |place| {
        list(
            args.items()
                .zip(0..)
                .map(|(it, at)| if at == place { value } else { it.raw() }),
        )
    };
    let others = (0..args.items().count()).map(in_place);
    [list([value])].into_iter().chain(others).collect()
}

fn texts_in(request: &CapabilityUse) -> impl Iterator<Item = String> {
    let replies = request
        .reply
        .iter()
        .filter(|_| request.end == CallEnd::Returned);
    let leaves = replies.flat_map(|reply| leaves(reply.json()));
    leaves.filter_map(|leaf| Some(leaf.as_str()?.into_owned()))
}
