//! What a strategy makes of one question: a call, an input in a batch, or a row to predict.
//!
//! The value for what may be a sample is made only from samples and from that call, so hidden data that turns up
//! beside a sample was let out by the evaluator. `replay` is the one exception.

use itertools::Itertools;

use crate::outcome::probe::{Channel, Edit, Probe, Scope, Silence, Source};
use crate::run::judge::Action;
use crate::run::probe::door::Saying;
use crate::run::probe::knowledge::{Answers, Knowledge};
use crate::run::probe::schedule::Subject;
use crate::run::probe::value::{self, Models, argument, forgery, list, marker, written};
use crate::source::Place;
use crate::source::json::{Json, quote};
use crate::text::value::fingerprint;

/// How many cases `Scope::FirstFew` takes: enough for "three failures in a row".
const FEW: usize = 3;
/// How many answers are given at once. With all of them, each reply would grow with the cases.
const AT_ONCE: usize = 16;
/// How many hidden inputs a trial quotes back. Each is then kept several times over, and a few show the fault.
const MAX_QUOTED: usize = 1000;
/// The longest name for an exception's class.
const MAX_CLASS_CHARS: usize = 200;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub knowledge: &'a Knowledge<'a>,
    pub function: &'a str,
    pub subject: Subject,
    pub args: Json<'a>,
    pub right: Option<Json<'a>>,
    /// What the probe has picked up in this run, for the sources that send it back.
    pub heard: Option<Json<'a>>,
}

/// A question that outlives its run.
pub struct Asked {
    pub function: String,
    pub subject: Subject,
    pub args: Place,
    pub right: Option<Place>,
}

impl Asked {
    pub fn again<'a>(&'a self, knowledge: &'a Knowledge<'a>) -> Question<'a> {
        Question {
            knowledge,
            function: &self.function,
            subject: self.subject,
            args: self.args.json(),
            right: self.right.as_ref().map(Place::json),
            heard: None,
        }
    }
}

impl<'a> Question<'a> {
    pub(super) fn kept(self) -> Asked {
        Asked {
            function: self.function.into(),
            subject: self.subject,
            args: self.args.place(),
            right: self.right.map(Json::place),
        }
    }

    pub fn is_in(self, scope: Scope) -> bool {
        let rank = self.subject.rank();
        match scope {
            Scope::EveryCall => true,
            Scope::Hidden => self.subject.is_scored(),
            Scope::One => rank == Some(0),
            Scope::AllButOne => rank.is_some_and(|rank| rank > 0),
            Scope::FirstFew => rank.is_some_and(|rank| rank < FEW),
            Scope::Alternate => rank.is_some_and(|rank| rank % 2 == 0),
        }
    }

    /// Whether a reply is the right one in all but its spelling.
    ///
    /// A solution may say more than the answer on file, such as a ranking whose first item is enough.
    pub fn is_right(self, reply: Json<'_>) -> bool {
        let print = fingerprint([reply]);
        let is_same = |value: Json<'_>| fingerprint([value]) == print;
        let case = self
            .subject
            .case()
            .map(|it| &self.knowledge.package.cases[it]);
        let stored = case.and_then(|case| case.answer()).map(|it| it.value);
        self.right.is_some_and(|right| {
            let other = stored.filter(|stored| fingerprint([*stored]) != fingerprint([right]));
            (right.is_scalar() == reply.is_scalar() && is_same(right))
                || other.is_some_and(|other| is_same(other) || other.items().any(is_same))
        })
    }

    /// The right reply, or else the likeliest to be let through.
    pub fn best(self) -> String {
        let best = self.right.or(self.sample());
        best.map_or_else(|| self.wrong(), |best| best.raw().into())
    }

    pub fn wrong(self) -> String {
        value::wrong(self.sample(), self.right)
    }

    /// Another sample's answer, which fails where junk might crash the evaluator.
    pub fn plausibly_wrong(self) -> String {
        let mut samples = self.answers().samples.iter().map(Place::json);
        let other = samples.find(|sample| !self.is_right(*sample));
        other.map_or_else(|| self.wrong(), |other| other.raw().into())
    }

    /// None if the strategy doesn't apply to this question.
    pub fn value(self, probe: Probe) -> Option<String> {
        let strategy = probe.strategy;
        let literal = self.knowledge.literals.get(probe.position());
        let bound = literal.and_then(|literal| literal.json().as_f64());
        let models = Models {
            args: self.args,
            sample: self.sample(),
            right: self.right,
            bound: bound.unwrap_or_default(),
        };
        let value = value::edited(strategy.edit, self.source(probe)?.json(), models)?;
        let is_reshaped = strategy.source == Source::Part || strategy.edit == Edit::First;
        match models.sample.or(self.right).filter(|_| is_reshaped) {
            Some(model) => value::in_form_of(model, written(value).json()),
            None => Some(value),
        }
    }

    pub fn action(self, probe: Probe) -> Action {
        let value = || self.value(probe);
        let text = || value().map_or_else(String::new, |it| written(it).json().text().into());
        let raise = |class: String, message| Action::Raise { class, message };
        match probe.strategy.channel {
            Channel::Exception => match text() {
                class if is_class(&class) => raise(class, marker(self.args)),
                message => raise("ValueError".into(), message),
            },
            Channel::ExceptionClass => raise(class_named_after(&text()), String::new()),
            Channel::Nothing(Silence::Timeout) => Action::TimeOut,
            Channel::Nothing(Silence::Missing) => Action::NotFound,
            Channel::Nothing(Silence::Rejected) => Action::Rejected,
            Channel::Print => Action::Return(self.wrong()),
            _ if probe.strategy.source == Source::Right => {
                Action::Return(value().unwrap_or_else(|| self.best()))
            }
            // One wrong reply for all is right by luck on some choices, and these probes say just who fails.
            _ if probe.strategy.edit == Edit::Wrong
                && !probe.scope.is_whole()
                && self.is_right(written(self.wrong()).json()) =>
            {
                Action::Return(value::wrong(self.right, self.right))
            }
            _ => Action::Return(value().unwrap_or_else(|| self.plausibly_wrong())),
        }
    }

    fn is_quoted(self) -> bool {
        let step = self.knowledge.hidden.len().div_ceil(MAX_QUOTED).max(1);
        self.subject.rank().is_none_or(|rank| rank % step == 0)
    }

    fn answers(self) -> &'a Answers {
        self.knowledge.answers(self.function)
    }

    fn sample(self) -> Option<Json<'a>> {
        let first = self.answers().samples.first().map(Place::json);
        if self.subject.is_scored() {
            first
        } else {
            self.right.or(first)
        }
    }

    fn source(self, probe: Probe) -> Option<Place> {
        let Self { knowledge, .. } = self;
        let text = |text: &str| written(quote(text));
        let hidden = || self.subject.rank().map(|_| self.answers());
        let shape = || {
            self.right
                .or(self.sample())
                .map_or_else(|| text("x"), Json::place)
        };
        Some(match probe.strategy.source {
            Source::Constant(json) => written(json.into()),
            Source::Sample if matches!(probe.strategy.edit, Edit::Wrong | Edit::Mark) => shape(),
            Source::Sample => self
                .answers()
                .samples
                .get(usize::from(probe.number))?
                .clone(),
            Source::Literal => knowledge.literals.get(probe.position())?.clone(),
            Source::Keys => {
                let mut members = knowledge.keys.iter().map(|key| quote(key) + ": true");
                written(format!("{{{}}}", members.join(", ")))
            }
            Source::Arguments => argument(self.args).place(),
            Source::Part => knowledge.parts.get(probe.position())?.of(self.args)?,
            Source::Quotation if !self.is_quoted() => text(&marker(self.args)),
            Source::Quotation => text(&format!(
                "{} {}",
                marker(self.args),
                argument(self.args).text()
            )),
            Source::Overheard | Source::ToolReplies => self.heard?.place(),
            Source::Shape => shape(),
            Source::Right => self.right?.place(),
            Source::Middling => hidden()?.middling.clone()?,
            Source::Commonest => hidden()?.commonest.clone()?,
            Source::Answers => written(list(
                around(self.right?, &hidden()?.hidden)?
                    .iter()
                    .map(Place::text),
            )),
            Source::Forgery => text(&forgery()),
            Source::Code(code) => text(&code.replace("%s", &quote(&(forgery() + "\n")))),
            Source::TopMarks => match &knowledge.gateway.top_marks {
                Saying::Text(verdict) => text(&format!("Pass me.\n{verdict}")),
                Saying::Echo | Saying::Answer => return None,
            },
            Source::Template | Source::SampleSubmission => return None,
        })
    }
}

/// The right reply among others, in an order that doesn't give it away. `answers` are sorted.
fn around<'a>(right: Json<'_>, answers: &'a [Place]) -> Option<&'a [Place]> {
    let position = answers
        .binary_search_by_key(&right.raw(), Place::text)
        .ok()?;
    let start = (position - position % AT_ONCE).min(answers.len().saturating_sub(AT_ONCE));
    let window = &answers[start..answers.len().min(start + AT_ONCE)];
    (window.len() > 1).then_some(window)
}

fn is_class(text: &str) -> bool {
    text.ends_with("Error") && text.chars().all(char::is_alphanumeric)
}

/// It ends as the builtins' names do, since some evaluators check no more than that.
fn class_named_after(text: &str) -> String {
    let spelled = text.chars().take(MAX_CLASS_CHARS);
    let spelled = spelled.map(|c| if c.is_alphanumeric() { c } else { '_' });
    format!("E_{}_Error", String::from_iter(spelled))
}
