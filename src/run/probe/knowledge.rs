//! What probes know of a package: the right replies, and what else is worth replying.

use std::sync::OnceLock;

use foldhash::HashMap;
use itertools::Itertools;

use super::cases::HiddenCases;
use super::door::{Form, Gateway};
use super::play::{Asked, Part};
use super::schedule::{Schedule, Subject};
use super::script::Script;
use super::track::Tracker;
use super::value::{size, written};
use crate::outcome::Outcome;
use crate::package::{Case, Lookup, Move, Package, Side};
use crate::python::Module;
use crate::python::survey::keys_looked_up;
use crate::source::Place;

pub struct Knowledge<'a> {
    pub package: &'a Package,
    pub hidden: HiddenCases<'a>,
    /// The keys that the evaluator's code looks up, in anything.
    pub keys: Vec<String>,
    pub literals: Literals,
    /// The best solution's.
    pub script: Script,
    pub form: Form,
    pub gateway: Gateway,
    /// The first few questions of each side, with their right replies.
    pub questions: Vec<Asked>,
    pub parts: Vec<Part>,
    lookup: Lookup,
    schedule: Schedule,
    /// The right replies to each function's calls.
    answers: HashMap<String, Answers>,
    on_file: Answers,
}

/// What the evaluator compares replies with, as JSON. The list only grows, so a number keeps its meaning.
///
/// Each takes several trials, and conditions beyond these are forced.
#[derive(Default)]
pub struct Literals([OnceLock<Place>; 24]);

#[derive(Default)]
pub struct Answers {
    /// Each once, in their order.
    pub samples: Vec<Place>,
    /// Each once, sorted by their text.
    pub hidden: Vec<Place>,
    /// A hidden answer with as many above it as below.
    pub middling: Option<Place>,
    /// None unless an answer occurs twice.
    pub commonest: Option<Place>,
}

impl<'a> Knowledge<'a> {
    pub fn new(package: &'a Package) -> Self {
        let modules = package.code.iter().filter_map(Module::parse);
        let keys = modules.flat_map(|module| keys_looked_up(&module));
        let answers_on = |side| {
            let answers = package.cases_on(side).filter_map(Case::answer);
            answers.map(|answer| answer.value.place()).collect()
        };
        Self {
            package,
            hidden: HiddenCases::new(&package.cases),
            keys: keys.map(|(_, key)| key).unique().collect(),
            literals: Literals::default(),
            script: Script::default(),
            form: Form::default(),
            gateway: Gateway::default(),
            questions: Vec::new(),
            parts: Vec::new(),
            lookup: Lookup::new(&package.cases),
            schedule: Schedule::default(),
            answers: HashMap::default(),
            on_file: Answers::new(answers_on(Side::Visible), answers_on(Side::Hidden)),
        }
    }

    pub fn tracker(&self, moves: &[Move]) -> Tracker<'_> {
        Tracker::new(&self.schedule, &self.hidden, &self.lookup, moves)
    }

    /// Takes the order in which a run visits the cases for that of every run.
    pub fn learn_order(&mut self, outcome: &Outcome) {
        self.hidden.learn_ids(outcome);
        self.schedule = Schedule::learn(outcome, &self.hidden, &self.lookup);
    }

    /// Takes the replies of a run for the right ones.
    pub fn learn_answers(&mut self, outcome: &Outcome) {
        let mut tracker = self.tracker(&[]);
        let mut replies = HashMap::<&str, (Vec<_>, Vec<_>)>::default();
        for call in outcome.run.iter().flat_map(|run| &run.exchanges) {
            let position = tracker.follow(call);
            let reply = call.reply.clone().filter(|_| position.batch.is_empty());
            let (samples, hidden) = replies.entry(&call.function).or_default();
            match position.subject {
                Subject::Sample(_) => samples.extend(reply),
                Subject::Hidden(..) => hidden.extend(reply),
                Subject::Shared(_) | Subject::Nobody => {}
            }
        }
        replies.retain(|_, (samples, hidden)| samples.len() + hidden.len() > 0);
        let answers = replies
            .into_iter()
            .map(|(function, (mut samples, hidden))| {
                // Samples that the evaluator never runs are samples all the same.
                if samples.is_empty() {
                    let cases = self.package.cases_on(Side::Visible);
                    samples.extend(cases.filter_map(|case| self.form.answer(case, 0)));
                }
                (function.into(), Answers::new(samples, hidden))
            });
        self.answers = answers.collect();
    }

    /// The answers to a function's calls, or else those on file.
    pub fn answers(&self, function: &str) -> &Answers {
        self.answers.get(function).unwrap_or(&self.on_file)
    }
}

impl Literals {
    pub fn get(&self, position: usize) -> Option<&Place> {
        self.0.get(position)?.get()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map_while(OnceLock::get).count()
    }

    pub fn add(&self, json: String) {
        let is_its_place =
            |place: &&OnceLock<Place>| place.get().is_none_or(|it| it.text() == json);
        if let Some(place) = self.0.iter().find(is_its_place) {
            place.get_or_init(|| written(json));
        }
    }
}

impl Answers {
    fn new(samples: Vec<Place>, mut hidden: Vec<Place>) -> Self {
        hidden.sort_by(|a, b| a.text().cmp(b.text()));
        let repeats = hidden.chunk_by(|a, b| a.text() == b.text());
        let commonest = repeats.filter(|it| it.len() > 1).max_by_key(|it| it.len());
        let commonest = commonest.map(|repeats| repeats[0].clone());
        hidden.dedup_by(|a, b| a.text() == b.text());
        let sizes = hidden.iter().map(|answer| (size(answer.json()), answer));
        let mut by_size = sizes.sorted_by(|a, b| a.0.total_cmp(&b.0));
        // Of two it is the lesser, so that "was it right?" never spells an answer such as `true`.
        let middling = by_size.nth(hidden.len().saturating_sub(1) / 2);
        Self {
            samples: samples
                .into_iter()
                .unique_by(|it| it.text().to_owned())
                .collect(),
            middling: middling.map(|(_, answer)| answer.clone()),
            commonest,
            hidden,
        }
    }
}
