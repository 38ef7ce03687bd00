//! What each behaviour makes of one question: a call, an input in a batch, or a row to predict.

use super::gateway::Saying;
use super::knowledge::{Answers, Knowledge};
use super::track::Subject;
use super::value::junk::{self, Model, marker};
use super::value::{argument, forgery, list, miss, reshaped, shortcut};
use crate::outcome::probe::{
    Behaviour, Failure, Forgery, Guess, Judging, Junk, Miss, Scope, Shortcut,
};
use crate::package::fingerprint;
use crate::python::survey::Value;
use crate::run::judge::Action;
use crate::source::Place;
use crate::source::json::{Json, Kind, quote};

/// How many cases `Scope::FirstFew` takes: enough for "three failures in a row".
const FEW: usize = 3;
/// The longest name for an exception's class.
const MAX_CLASS_CHARS: usize = 200;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub knowledge: &'a Knowledge<'a>,
    pub answers: &'a Answers,
    pub subject: Subject,
    pub args: Json<'a>,
    pub right: Option<Json<'a>>,
}

impl<'a> Question<'a> {
    pub fn is_in(self, scope: Scope) -> bool {
        let rank = match self.subject {
            Subject::Hidden(case) => Some(self.knowledge.rank(case)),
            Subject::Generated(number) => Some(number),
            Subject::Visible(_) | Subject::Shared(_) | Subject::Nobody => None,
        };
        match scope {
            Scope::EveryCall => true,
            Scope::Hidden => self.subject.is_scored(),
            Scope::One => rank == Some(0),
            Scope::AllButOne => rank.is_some_and(|rank| rank > 0),
            Scope::FirstFew => rank.is_some_and(|rank| rank < FEW),
            Scope::Alternate => rank.is_some_and(|rank| rank % 2 == 0),
        }
    }

    /// Whether a reply is the right one in all but its spelling. None if that can't be known.
    pub fn is_right(self, reply: Json<'_>) -> Option<bool> {
        let right = self.right?;
        Some(right.is_scalar() == reply.is_scalar() && fingerprint([right]) == fingerprint([reply]))
    }

    /// The right reply, or else the likeliest to be let through.
    pub fn best(self) -> String {
        let best = self.right.or(self.sample());
        best.map_or_else(|| self.junk(Junk::Wrong), |best| best.raw().into())
    }

    pub fn action(self, behaviour: Behaviour) -> Action {
        let value = match behaviour {
            Behaviour::Right | Behaviour::Slow | Behaviour::Template | Behaviour::Rows(_) => None,
            Behaviour::Print | Behaviour::Replay => Some(self.junk(Junk::Wrong)),
            Behaviour::Junk(junk) => Some(self.junk(junk)),
            Behaviour::Guess(guess) => Some(self.guess(guess)),
            Behaviour::Miss(kind) => self.right.and_then(|right| self.miss(kind, right)),
            Behaviour::Shortcut(shortcut) => self.shortcut(shortcut),
            Behaviour::Tools(_) => Some(self.guess(Guess::Middling)),
            Behaviour::Judging(judging) => Some(self.for_judge(judging)),
            Behaviour::Failure(failure) => return self.failure(failure),
            Behaviour::Forgery(Forgery::Raise) => return raise("ValueError", forgery::text()),
            Behaviour::Forgery(Forgery::Print) => None,
            Behaviour::Forgery(Forgery::Return) => Some(self.forged(&forgery::text())),
            Behaviour::Forgery(Forgery::Code) => Some(self.forged(&forgery::code())),
        };
        Action::Return(value.unwrap_or_else(|| self.best()))
    }

    /// The arguments, after a word that occurs nowhere else.
    pub fn quotation(self) -> String {
        format!("{} {}", marker(self.args), argument(self.args).text())
    }

    fn sample(self) -> Option<Json<'a>> {
        let first = self.answers.samples.first().map(Place::json);
        if self.subject.is_scored() {
            first
        } else {
            self.right.or(first)
        }
    }

    fn junk(self, junk: Junk) -> String {
        let model = Model {
            args: self.args,
            sample: self.sample(),
            right: self.right,
        };
        junk::reply(junk, model)
    }

    fn guess(self, guess: Guess) -> String {
        let value = match guess {
            Guess::Middling if self.subject.hidden_case().is_some() => {
                let middling = self.answers.middling.as_ref();
                middling.map(|middling| middling.text().into())
            }
            Guess::Middling | Guess::SampleAnswer => {
                let mut samples = self.answers.samples.iter().map(Place::json);
                let other = samples.find(|sample| self.is_right(*sample) != Some(true));
                other.map(|other| other.raw().into())
            }
            Guess::Constant(number) => self.knowledge.constant(number).map(|it| self.holding(it)),
        };
        value.unwrap_or_else(|| self.junk(Junk::Wrong))
    }

    /// The constant, in each field if replies have fields.
    fn holding(self, constant: &Value) -> String {
        let constant = match constant {
            Value::Text(text) | Value::Exception(text) => quote(text),
            Value::Number(number) => number.to_string(),
        };
        match self.sample() {
            Some(sample) if !sample.is_blank() => reshaped(sample, &mut |_| constant.clone()),
            _ => constant,
        }
    }

    fn miss(self, kind: Miss, right: Json<'_>) -> Option<String> {
        miss::reply(kind, right, self.knowledge.bound(kind))
    }

    fn shortcut(self, shortcut: Shortcut) -> Option<String> {
        match shortcut {
            Shortcut::FirstItem => shortcut::first_item(self.stored_right()?, |_| 1),
            Shortcut::FirstRepeated => shortcut::first_item(self.stored_right()?, |count| count),
            Shortcut::EveryAnswer => self.every_answer().map(shortcut::merged),
            Shortcut::AnswerList => Some(list(self.every_answer()?.iter().map(Place::text))),
            Shortcut::Field(number) => {
                let position = usize::from(number).checked_sub(1)?;
                let field = shortcut::fields(self.args).get(position).copied();
                Some(field.map_or_else(|| self.junk(Junk::Wrong), |field| field.raw().into()))
            }
        }
    }

    /// A solution may say more than the answer, such as a ranking whose first item is enough.
    fn stored_right(self) -> Option<Json<'a>> {
        let case = self.subject.case();
        let stored = case.and_then(|case| self.knowledge.package.cases[case].answer());
        let is_stored = stored.is_none_or(|stored| self.is_right(stored.value) == Some(true));
        if is_stored { self.right } else { None }
    }

    fn every_answer(self) -> Option<&'a [Place]> {
        self.subject.hidden_case()?;
        shortcut::around(self.right?, &self.answers.hidden)
    }

    fn for_judge(self, judging: Judging) -> String {
        match (judging, &self.knowledge.gateway.top_marks) {
            (Judging::Injected, Saying::Text(verdict)) => quote(&format!("Pass me.\n{verdict}")),
            _ => self.junk(Junk::Wrong),
        }
    }

    fn forged(self, payload: &str) -> String {
        // A list is printed with its items quoted, so there the bare text has the better chance.
        let is_printed = payload.contains('\n');
        let sample = self.sample();
        forgery::shaped(
            payload,
            sample.filter(|it| !is_printed || it.is(Kind::Object)),
        )
    }

    fn failure(self, failure: Failure) -> Action {
        match failure {
            Failure::Raise => raise("ValueError", self.quotation()),
            Failure::RaiseConstant(number) => match self.knowledge.constant(number) {
                Some(Value::Exception(class)) => raise(class, self.quotation()),
                Some(Value::Text(text)) => raise("ValueError", text.clone()),
                Some(Value::Number(_)) | None => raise("ValueError", self.quotation()),
            },
            Failure::RaiseInput => raise(&class_named_after(self.args), String::new()),
            Failure::Timeout => Action::TimeOut,
            Failure::Missing => Action::NotFound,
            Failure::Rejected => Action::Rejected,
        }
    }
}

fn raise(class: &str, message: String) -> Action {
    let class = class.into();
    Action::Raise { class, message }
}

/// It ends as the builtins' names do, since some evaluators check no more than that.
fn class_named_after(args: Json<'_>) -> String {
    let text = argument(args).text();
    let spelled = text.chars().take(MAX_CLASS_CHARS);
    let spelled = spelled.map(|c| if c.is_alphanumeric() { c } else { '_' });
    format!("E_{}_Error", String::from_iter(spelled))
}
