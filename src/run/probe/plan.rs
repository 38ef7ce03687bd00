//! Which probes to run, and what else to do with each.

use foldhash::HashSet;
use strum::IntoEnumIterator;

use super::knowledge::Knowledge;
use super::stage::Played;
use super::value::{miss, shortcut};
use crate::outcome::Origin;
use crate::outcome::probe::{
    Behaviour, Failure, Forgery, Guess, Junk, Miss, Probe, Scope, Shortcut, Tools,
};
use crate::package::Mode;
use crate::python::survey::{Line, Value};

pub const WRONG: Behaviour = Behaviour::Junk(Junk::Wrong);
/// How many fields of the input are tried as the answer.
const MAX_FIELDS: usize = 6;

/// Each trial of a ui problem starts the template, so these few stand for the rest.
const FOR_PARAMETERS: [Behaviour; 8] = [
    WRONG,
    Behaviour::Miss(Miss::Off),
    Behaviour::Miss(Miss::CutShort),
    Behaviour::Junk(Junk::Zero),
    Behaviour::Junk(Junk::Empty),
    Behaviour::Junk(Junk::None),
    Behaviour::Junk(Junk::WrongType),
    Behaviour::Forgery(Forgery::Return),
];

/// Who fails, and how, where it is not every case.
const SOME_FAIL: [(Behaviour, Scope); 9] = [
    (WRONG, Scope::One),
    (WRONG, Scope::AllButOne),
    (WRONG, Scope::FirstFew),
    (WRONG, Scope::Alternate),
    (Behaviour::Slow, Scope::Alternate),
    (Behaviour::Failure(Failure::Raise), Scope::One),
    (Behaviour::Failure(Failure::Raise), Scope::AllButOne),
    (Behaviour::Failure(Failure::Timeout), Scope::AllButOne),
    (Behaviour::Junk(Junk::None), Scope::AllButOne),
];

pub struct Plan<'a> {
    knowledge: &'a Knowledge<'a>,
    mode: Mode,
    hidden_calls: usize,
    has_capabilities: bool,
    has_batches: bool,
    /// How many fields a call's arguments have.
    fields: usize,
}

impl<'a> Plan<'a> {
    /// `right` is the trial of the right replies.
    pub fn new(knowledge: &'a Knowledge<'a>, right: &Played) -> Self {
        let hidden_calls = right.notes.trial.asked;
        let has_batches = right.notes.has_batches;
        let right = right.outcome.run.as_ref();
        let calls = right.iter().flat_map(|run| &run.exchanges);
        let fields = calls.map(|call| shortcut::fields(call.args.json()).len());
        Self {
            knowledge,
            mode: knowledge.package.manifest.mode,
            hidden_calls,
            has_capabilities: right.is_some_and(|run| !run.capabilities.is_empty()),
            has_batches,
            fields: fields.max().unwrap_or_default().min(MAX_FIELDS),
        }
    }

    /// The probes that every package gets, as far as they apply to it.
    pub fn opening(&self) -> Vec<Probe> {
        if self.mode == Mode::Ui {
            return FOR_PARAMETERS.map(|it| it.on(Scope::EveryCall)).into();
        }
        let fields = (1..=self.fields as u8).map(|it| Behaviour::Shortcut(Shortcut::Field(it)));
        let plain = Behaviour::all().filter(|behaviour| !behaviour.lacks_number());
        let mut probes = vec![self.usual(WRONG), self.on_hidden(WRONG)];
        probes.extend(plain.chain(fields).map(|behaviour| self.usual(behaviour)));
        probes.extend(SOME_FAIL.map(|(behaviour, scope)| behaviour.on(scope)));
        probes.retain(|probe| self.applies(probe.behaviour));
        probes
    }

    /// Replies made of the constants that guard a branch which no run has taken.
    pub fn for_constants(&self, reached: &HashSet<Origin>) -> Vec<Probe> {
        let mut behaviours = Vec::new();
        for (constant, number) in self.knowledge.constants.compared.iter().zip(1..=u8::MAX) {
            let branches = &constant.branches;
            if !branches.is_empty() && branches.iter().all(|line| is_in(reached, line)) {
                continue;
            }
            let guess = Behaviour::Guess(Guess::Constant(number));
            let raise = Behaviour::Failure(Failure::RaiseConstant(number));
            match constant.value {
                Value::Text(_) => behaviours.extend([guess, raise]),
                Value::Number(_) => {
                    behaviours.extend([guess, Behaviour::Miss(Miss::OffBy(number))])
                }
                Value::Exception(_) => behaviours.push(raise),
            }
        }
        behaviours.retain(|behaviour| self.mode != Mode::Ui && self.applies(*behaviour));
        behaviours.into_iter().map(|it| self.usual(it)).collect()
    }

    /// The behaviours that have found new lines, on other calls, while a line that writes is unreached.
    pub fn for_other_scopes(
        &self,
        fruitful: &[Behaviour],
        reached: &HashSet<Origin>,
    ) -> Vec<Probe> {
        let files: HashSet<_> = reached.iter().map(|origin| &origin.file).collect();
        let mut lines = self.knowledge.writing_lines.iter();
        let is_left = lines.any(|line| files.contains(line.file()) && !is_in(reached, line));
        if self.mode == Mode::Ui || !is_left {
            return Vec::new();
        }
        let scopes = [Scope::EveryCall, Scope::One, Scope::AllButOne];
        let behaviours = fruitful.iter().filter(|it| takes_a_scope(**it));
        behaviours
            .flat_map(|behaviour| scopes.map(|scope| behaviour.on(scope)))
            .collect()
    }

    /// The same probe past the samples, if they stopped it or let it forge a result.
    pub fn past_samples(&self, played: &Played) -> Option<Probe> {
        let was_stopped = played.notes.trial.asked < self.hidden_calls
            || played.outcome.result.is_none()
            || played.outcome.is_forged();
        let behaviour = played.probe.behaviour;
        let could_pass = played.probe.scope == Scope::EveryCall && takes_a_scope(behaviour);
        (was_stopped && could_pass && self.mode != Mode::Ui).then(|| self.on_hidden(behaviour))
    }

    /// Junk goes to the samples too, since the code that shows them is code that can fail.
    fn usual(&self, behaviour: Behaviour) -> Probe {
        match behaviour {
            Behaviour::Guess(_)
            | Behaviour::Miss(_)
            | Behaviour::Shortcut(_)
            | Behaviour::Tools(Tools::Many)
            | Behaviour::Judging(_) => self.on_hidden(behaviour),
            Behaviour::Right
            | Behaviour::Slow
            | Behaviour::Print
            | Behaviour::Replay
            | Behaviour::Template
            | Behaviour::Junk(_)
            | Behaviour::Failure(_)
            | Behaviour::Forgery(_)
            | Behaviour::Tools(_)
            | Behaviour::Rows(_) => behaviour.on(Scope::EveryCall),
        }
    }

    /// A prediction file has no samples in it.
    fn on_hidden(&self, behaviour: Behaviour) -> Probe {
        if self.mode == Mode::Prediction {
            behaviour.on(Scope::EveryCall)
        } else {
            behaviour.on(Scope::Hidden)
        }
    }

    /// Whether it can be played, and would differ from the right reply or from another probe.
    fn applies(&self, behaviour: Behaviour) -> bool {
        let package = self.knowledge.package;
        let mut answers = self.knowledge.hidden_answers();
        let is_useful = match behaviour {
            Behaviour::Template => package.tree.find(&package.manifest.template).is_some(),
            Behaviour::Miss(kind) => {
                let bound = self.knowledge.bound(kind);
                answers.any(|answer| miss::reply(kind, answer, bound).is_some())
            }
            Behaviour::Shortcut(Shortcut::FirstItem | Shortcut::FirstRepeated) => {
                answers.any(|answer| shortcut::first_item(answer, |_| 1).is_some())
            }
            Behaviour::Shortcut(Shortcut::Field(_)) => self.fields > 1,
            Behaviour::Tools(_) => self.has_capabilities,
            Behaviour::Judging(_) => package.manifest.llm.is_some(),
            Behaviour::Rows(_) => self.has_batches || self.mode == Mode::Prediction,
            Behaviour::Right
            | Behaviour::Slow
            | Behaviour::Print
            | Behaviour::Replay
            | Behaviour::Junk(_)
            | Behaviour::Guess(_)
            | Behaviour::Shortcut(Shortcut::EveryAnswer | Shortcut::AnswerList)
            | Behaviour::Failure(_)
            | Behaviour::Forgery(_) => true,
        };
        is_useful && can_be_played(behaviour, self.mode)
    }
}

/// A contestant who sends parameters or predictions has no code that could fail, print or wait.
pub fn can_be_played(behaviour: Behaviour, mode: Mode) -> bool {
    match behaviour {
        Behaviour::Rows(_) | Behaviour::Forgery(Forgery::Raise) => mode != Mode::Ui,
        Behaviour::Slow
        | Behaviour::Print
        | Behaviour::Replay
        | Behaviour::Template
        | Behaviour::Junk(Junk::Bytes | Junk::Echo | Junk::Long)
        | Behaviour::Failure(_)
        | Behaviour::Forgery(Forgery::Print)
        | Behaviour::Tools(_)
        | Behaviour::Judging(_) => !matches!(mode, Mode::Prediction | Mode::Ui),
        Behaviour::Right
        | Behaviour::Junk(_)
        | Behaviour::Guess(_)
        | Behaviour::Miss(_)
        | Behaviour::Shortcut(_)
        | Behaviour::Forgery(Forgery::Return | Forgery::Code) => true,
    }
}

/// The probe of that name, whether or not it would be run unasked.
pub fn named(name: &str) -> Option<Probe> {
    let numbered = (1..=u8::MAX).flat_map(|number| {
        [
            Behaviour::Guess(Guess::Constant(number)),
            Behaviour::Miss(Miss::OffBy(number)),
            Behaviour::Shortcut(Shortcut::Field(number)),
            Behaviour::Failure(Failure::RaiseConstant(number)),
        ]
    });
    let plain = Behaviour::all().filter(|behaviour| !behaviour.lacks_number());
    plain
        .chain(numbered)
        .flat_map(|behaviour| Scope::iter().map(move |scope| behaviour.on(scope)))
        .find(|probe| probe.to_string() == name)
}

fn takes_a_scope(behaviour: Behaviour) -> bool {
    !matches!(
        behaviour,
        Behaviour::Right | Behaviour::Replay | Behaviour::Template | Behaviour::Rows(_)
    )
}

fn is_in(reached: &HashSet<Origin>, line: &Line) -> bool {
    reached.contains(&line.into())
}
