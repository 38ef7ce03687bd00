//! Follows a run from call to call, to tell which case each is about.

use itertools::Itertools;

use super::value::leaves;
use crate::idx::Idx;
use crate::outcome::Exchange;
use crate::package::{Case, Lookup, Matched};
use crate::source::Place;
use crate::source::json::{Json, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Visible(Idx<Case>),
    Hidden(Idx<Case>),
    /// An input that both sides have. It is scored, but only the sample's data may go into a reply.
    Shared(Idx<Case>),
    /// The hidden case of that number among those that are in no file.
    Generated(usize),
    /// Nothing has been asked yet.
    Nobody,
}

#[derive(Clone)]
pub struct Position {
    pub subject: Subject,
    /// How many calls with arguments the case has had before.
    pub turn: usize,
    /// Each input with its case, if the call takes a list of them.
    pub batch: Vec<(Place, Subject)>,
}

pub struct Tracker<'a> {
    cases: &'a [Case],
    lookup: &'a Lookup,
    subject: Subject,
    /// The function that the present case began with.
    opener: String,
    turns: usize,
    generated: usize,
}

impl Subject {
    fn of(matched: Matched) -> Option<Self> {
        match (matched.visible, matched.hidden) {
            (Some(visible), Some(_)) => Some(Self::Shared(visible)),
            (Some(visible), None) => Some(Self::Visible(visible)),
            (None, hidden) => hidden.map(Self::Hidden),
        }
    }

    pub fn case(self) -> Option<Idx<Case>> {
        match self {
            Self::Visible(case) | Self::Hidden(case) | Self::Shared(case) => Some(case),
            Self::Generated(_) | Self::Nobody => None,
        }
    }

    pub fn hidden_case(self) -> Option<Idx<Case>> {
        self.case().filter(|case| self == Self::Hidden(*case))
    }

    pub fn is_scored(self) -> bool {
        !matches!(self, Self::Visible(_) | Self::Nobody)
    }
}

impl<'a> Tracker<'a> {
    pub fn new(cases: &'a [Case], lookup: &'a Lookup) -> Self {
        Self {
            cases,
            lookup,
            subject: Subject::Nobody,
            opener: String::new(),
            turns: 0,
            generated: 0,
        }
    }

    pub fn follow(&mut self, call: &Exchange) -> Position {
        let args = call.args.json();
        let batch = self.batch(args);
        if args.is_blank() {
            return self.position(batch);
        }
        let mut subjects = batch.iter().map(|(_, subject)| *subject);
        let of_batch = subjects.clone().find(|subject| subject.is_scored());
        let subject = of_batch.or(subjects.next());
        let subject = subject.unwrap_or_else(|| self.subject_of(call));
        if subject != self.subject {
            self.subject = subject;
            self.opener.clone_from(&call.function);
            self.turns = 0;
        }
        let position = self.position(batch);
        self.turns += 1;
        position
    }

    fn position(&self, batch: Vec<(Place, Subject)>) -> Position {
        Position {
            subject: self.subject,
            turn: self.turns,
            batch,
        }
    }

    /// A call that fits no one case goes on with the present one, unless it starts as that did.
    fn subject_of(&mut self, call: &Exchange) -> Subject {
        let args = call.args.json();
        let is_later_step = self.subject != Subject::Nobody && call.function != self.opener;
        match Subject::of(self.lookup.find(args)) {
            None | Some(Subject::Shared(_)) if self.is_next_turn(args) => self.subject,
            Some(subject) => subject,
            None if is_later_step => self.subject,
            None => {
                self.generated += 1;
                Subject::Generated(self.generated - 1)
            }
        }
    }

    /// Whether the arguments end with a text from the present case's inputs.
    fn is_next_turn(&self, args: Json<'_>) -> bool {
        let last = leaves(args).into_iter().rev().find_map(Json::as_str);
        let (Some(case), Some(last)) = (self.subject.case(), last) else {
            return false;
        };
        let lists = self.cases[case].inputs().map(|field| field.value);
        let mut turns = lists.filter(|value| value.is(Kind::Array)).flat_map(leaves);
        turns.any(|turn| turn.text() == last)
    }

    /// The last argument, if it lists the inputs of several cases and no other argument is one.
    fn batch(&self, args: Json<'_>) -> Vec<(Place, Subject)> {
        let find = |value| Subject::of(self.lookup.find(value));
        let Some(last) = args.items().last() else {
            return Vec::new();
        };
        let matched = last.items().map(|item| Some((item.place(), find(item)?)));
        let batch: Vec<_> = matched.collect::<Option<_>>().unwrap_or_default();
        let mut scalars = args.items().filter(|argument| argument.is_scalar());
        let has_several = !batch.iter().map(|(_, subject)| subject).all_equal();
        if has_several && !scalars.any(|argument| find(argument).is_some()) {
            batch
        } else {
            Vec::new()
        }
    }
}
