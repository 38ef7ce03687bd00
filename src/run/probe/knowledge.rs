//! What probes know of a package: the right replies, and what else is worth replying.

use foldhash::HashMap;
use itertools::Itertools;
use strum::EnumIter;

use super::gateway::Gateway;
use super::script::Script;
use super::track::{Subject, Tracker};
use super::value::written;
use crate::idx::Idx;
use crate::outcome::probe::{HiddenCases, Miss};
use crate::outcome::{Exchange, Status};
use crate::package::{Case, Lookup, Package, Role, Side};
use crate::python::Module;
use crate::python::survey::{Constant, Constants, Line, Value, writing_lines};
use crate::source::Place;
use crate::source::json::{self, Json, quote};

/// Where right replies come from, and in what form the evaluator wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub enum Form {
    /// The best solution's.
    Solution,
    /// The same, after the same calls to capabilities.
    SolutionWithTools,
    Stored,
    AsText,
    /// The value that the answer spells.
    Parsed,
    /// The first of the answers that a case accepts.
    FirstItem,
    /// One item of the answer for each call.
    ItemByTurn,
    /// An object of all the fields that are answers.
    AllFields,
}

pub struct Knowledge<'a> {
    pub package: &'a Package,
    pub hidden: HiddenCases<'a>,
    pub constants: Constants,
    pub writing_lines: Vec<Line>,
    pub script: Script,
    pub form: Form,
    pub gateway: Gateway,
    lookup: Lookup,
    /// The right replies to each function's calls.
    answers: HashMap<String, Answers>,
    on_file: Answers,
}

#[derive(Default)]
pub struct Answers {
    pub samples: Vec<Place>,
    /// Each once, sorted by their text.
    pub hidden: Vec<Place>,
    /// A hidden answer with as many above it as below.
    pub middling: Option<Place>,
}

impl<'a> Knowledge<'a> {
    pub fn new(package: &'a Package) -> Self {
        let modules: Vec<_> = package.code.iter().filter_map(Module::parse).collect();
        let mut constants = Constants::of(&modules);
        constants.compared.retain(could_be_a_reply);
        let answers_on = |side| {
            let answers = package.cases_on(side).filter_map(Case::answer);
            answers.map(|answer| answer.value.place()).collect()
        };
        Self {
            package,
            hidden: HiddenCases::new(&package.cases),
            constants,
            writing_lines: writing_lines(&modules),
            script: Script::default(),
            form: Form::Stored,
            gateway: Gateway::default(),
            lookup: Lookup::new(&package.cases),
            answers: HashMap::default(),
            on_file: Answers::new(answers_on(Side::Visible), answers_on(Side::Hidden)),
        }
    }

    pub fn tracker(&self) -> Tracker<'_> {
        Tracker::new(&self.package.cases, &self.lookup)
    }

    /// Takes the replies of a run for the right ones.
    pub fn learn_answers(&mut self, exchanges: &[Exchange]) {
        let mut tracker = self.tracker();
        let mut replies = HashMap::<&str, (Vec<_>, Vec<_>)>::default();
        for call in exchanges {
            let position = tracker.follow(call);
            if !position.batch.is_empty() {
                continue;
            }
            let reply = call.reply.clone();
            let (samples, hidden) = replies.entry(&call.function).or_default();
            match position.subject {
                Subject::Visible(_) => samples.extend(reply),
                Subject::Hidden(_) | Subject::Generated(_) => hidden.extend(reply),
                Subject::Shared(_) | Subject::Nobody => {}
            }
        }
        self.answers = replies
            .into_iter()
            .filter(|(_, (samples, hidden))| samples.len() + hidden.len() > 0)
            .map(|(function, (samples, hidden))| (function.into(), Answers::new(samples, hidden)))
            .collect();
    }

    /// The answers to a function's calls, or else those on file.
    pub fn answers(&self, function: &str) -> &Answers {
        self.answers.get(function).unwrap_or(&self.on_file)
    }

    pub fn hidden_answers(&self) -> impl Iterator<Item = Json<'_>> {
        let all = self.answers.values().chain([&self.on_file]);
        all.flat_map(|answers| &answers.hidden).map(Place::json)
    }

    /// The constant of that number, from 1.
    pub fn constant(&self, number: u8) -> Option<&Value> {
        let position = usize::from(number).checked_sub(1)?;
        Some(&self.constants.compared.get(position)?.value)
    }

    /// The number that a miss stays within, if it has one.
    pub fn bound(&self, miss: Miss) -> f64 {
        let Miss::OffBy(number) = miss else {
            return 0.0;
        };
        match self.constant(number) {
            Some(Value::Number(bound)) => *bound,
            _ => 0.0,
        }
    }

    /// Where a hidden case comes among the others.
    pub fn rank(&self, case: Idx<Case>) -> usize {
        self.hidden.all.partition_point(|other| *other < case)
    }
}

impl Form {
    pub fn is_solutions(self) -> bool {
        matches!(self, Self::Solution | Self::SolutionWithTools)
    }

    /// The answer on file in this form, if it can take it.
    pub fn answer(self, case: &Case, turn: usize) -> Option<Place> {
        let answer = case.answer()?.value;
        match self {
            Self::Solution | Self::SolutionWithTools | Self::Stored => Some(answer.place()),
            Self::AsText if answer.as_str().is_some() => None,
            Self::AsText => Some(written(quote(answer.raw()))),
            Self::Parsed => Some(json::parse(&written(answer.as_str()?.into())).ok()?.root),
            Self::FirstItem => answer.items().next().map(Json::place),
            Self::ItemByTurn => answer.items().nth(turn).map(Json::place),
            Self::AllFields => {
                let fields = case.secrets().filter(|field| field.role == Role::Answer);
                let members = fields.map(|field| member(&field.name, field.value));
                let members = members.collect_vec();
                (members.len() > 1).then(|| written(format!("{{{}}}", members.join(", "))))
            }
        }
    }
}

impl Answers {
    fn new(samples: Vec<Place>, mut hidden: Vec<Place>) -> Self {
        hidden.sort_by(|a, b| a.text().cmp(b.text()));
        hidden.dedup_by(|a, b| a.text() == b.text());
        let by_size = hidden
            .iter()
            .sorted_by(|a, b| size(a.json()).total_cmp(&size(b.json())));
        // Of two it is the lesser, so that "was it right?" never spells an answer such as `true`.
        let middling = by_size.into_iter().nth(hidden.len().saturating_sub(1) / 2);
        Self {
            samples,
            middling: middling.cloned(),
            hidden,
        }
    }
}

/// A number's value, or how long anything else is.
pub fn size(value: Json<'_>) -> f64 {
    let flag = value.as_bool().map(f64::from);
    let number = flag.or_else(|| value.text().trim().parse().ok());
    number.unwrap_or_else(|| value.text().chars().count() as f64)
}

/// `expected_door` is the answer for the key `door`.
fn member(name: &str, value: Json<'_>) -> String {
    let key = name.strip_prefix("expected_").unwrap_or(name);
    format!("{}: {}", quote(key), value.raw())
}

/// The evaluator also compares with words of its own, and with numbers that other probes cover.
fn could_be_a_reply(constant: &Constant) -> bool {
    match &constant.value {
        Value::Text(text) => {
            let is_status = text == "Accepted"
                || matches!(Status::of(text), Status::WrongAnswer | Status::Failed);
            !is_status && Side::from_word(text).is_none() && text != "__main__"
        }
        Value::Number(number) => *number != 0.0,
        Value::Exception(class) => class != "SolutionTimeoutError",
    }
}
