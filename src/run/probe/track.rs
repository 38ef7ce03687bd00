//! Follows a run from call to call, to tell which case each is about.

use foldhash::HashMap;
use itertools::Itertools;

use super::cases::HiddenCases;
use super::hash;
use super::schedule::{Key, Schedule, Subject, key};
use super::value::leaves;
use crate::outcome::Exchange;
use crate::package::{Lookup, Matched, Move};
use crate::source::Place;
use crate::source::json::{Json, Kind};

#[derive(Clone)]
pub struct Position {
    pub subject: Subject,
    /// How many calls with arguments the visit has had before.
    pub turn: usize,
    /// A hash of this call, and one of all the visit's calls up to it.
    pub call: u64,
    pub history: u64,
    /// Each input with its case, if the call takes a list of them.
    pub batch: Vec<(Place, Subject)>,
}

pub struct Tracker<'a> {
    hidden: &'a HiddenCases<'a>,
    lookup: &'a Lookup,
    opener: Option<&'a str>,
    /// The subjects that are still to come, the next one last.
    turns: HashMap<Key, Vec<Subject>>,
    /// What the arguments of each visit so far matched, and whose it was.
    pub visits: Vec<(Matched, Subject)>,
    strangers: usize,
    subject: Subject,
    /// The function and the hash of the call that the visit began with.
    start: (String, u64),
    turn: usize,
    history: u64,
}

impl<'a> Tracker<'a> {
    pub fn new(
        schedule: &'a Schedule,
        hidden: &'a HiddenCases<'a>,
        lookup: &'a Lookup,
        moves: &[Move],
    ) -> Self {
        let mut turns = schedule.turns(moves);
        turns.values_mut().for_each(|subjects| subjects.reverse());
        let ranks = turns.values().flatten().filter_map(|it| it.rank());
        Self {
            hidden,
            lookup,
            opener: schedule.opener.as_deref(),
            strangers: ranks
                .map(|it| it + 1)
                .fold(hidden.on_file.len(), usize::max),
            turns,
            visits: Vec::new(),
            subject: Subject::Nobody,
            start: Default::default(),
            turn: 0,
            history: 0,
        }
    }

    pub fn follow(&mut self, call: &Exchange) -> Position {
        let args = call.args.json();
        let own = hash((&call.function, args.raw()));
        let batch = self.batch(args).into_iter();
        let batch = batch.map(|(input, matched)| (input, self.visit(matched)));
        let batch = batch.collect_vec();
        let mut subjects = batch.iter().map(|(_, subject)| *subject);
        let of_batch = subjects
            .clone()
            .find(|it| it.is_scored())
            .or(subjects.next());
        if let Some(subject) =
            of_batch.or_else(|| self.opened_by(call, own).map(|it| self.visit(it)))
        {
            self.subject = subject;
            self.start = (call.function.clone(), own);
            (self.turn, self.history) = (0, 0);
        }
        let turn = self.turn;
        self.turn += usize::from(!args.is_blank());
        self.history = hash((self.history, own));
        Position {
            subject: self.subject,
            turn,
            call: own,
            history: self.history,
            batch,
        }
    }

    fn visit(&mut self, matched: Matched) -> Subject {
        let scheduled = self.turns.get_mut(&key(matched)).and_then(Vec::pop);
        let subject = scheduled.unwrap_or_else(|| match (matched.visible, matched.hidden) {
            (Some(sample), Some(_)) => Subject::Shared(sample),
            (Some(sample), None) => Subject::Sample(Some(sample)),
            (None, case) => match case.and_then(|case| self.hidden.rank(case)) {
                Some(rank) => Subject::Hidden(rank, case),
                None => {
                    self.strangers += 1;
                    Subject::Hidden(self.strangers - 1, None)
                }
            },
        });
        self.visits.push((matched, subject));
        subject
    }

    /// What the arguments match, if the call starts a visit. One that fits no case goes on with the present
    /// visit, unless it starts as that did.
    fn opened_by(&self, call: &Exchange, own: u64) -> Option<Matched> {
        let args = call.args.json();
        let find = || self.lookup.find(args);
        if let Some(opener) = self.opener {
            let matched = || {
                if args.is_blank() {
                    Matched::default()
                } else {
                    find()
                }
            };
            return (call.function == opener).then(matched);
        }
        let matched = (!args.is_blank()).then(find)?;
        let Some(&(present, _)) = self.visits.last().filter(|_| own != self.start.1) else {
            return Some(matched);
        };
        let is_new = match (matched.visible, matched.hidden) {
            (None, None) => call.function == self.start.0 && !self.is_next_turn(args),
            (Some(_), Some(_)) => matched != present && !self.is_next_turn(args),
            _ => matched != present,
        };
        is_new.then_some(matched)
    }

    /// Whether the arguments end with a text from the present case's inputs.
    fn is_next_turn(&self, args: Json<'_>) -> bool {
        let last = leaves(args).into_iter().rev().find_map(Json::as_str);
        let (Some(case), Some(last)) = (self.subject.case(), last) else {
            return false;
        };
        let lists = self.hidden.cases[case].inputs().map(|field| field.value);
        let mut turns = lists.filter(|value| value.is(Kind::Array)).flat_map(leaves);
        turns.any(|turn| turn.text() == last)
    }

    /// The last argument, if it lists the inputs of several cases and no other argument is one.
    fn batch(&self, args: Json<'_>) -> Vec<(Place, Matched)> {
        let find = |value| Some(self.lookup.find(value)).filter(|it| it.case().is_some());
        let inputs = args.items().last().into_iter().flat_map(Json::items);
        let matched = inputs.map(|input| Some((input.place(), find(input)?)));
        let batch: Vec<_> = matched.collect::<Option<_>>().unwrap_or_default();
        let mut scalars = args.items().filter(|argument| argument.is_scalar());
        let has_several = !batch.iter().map(|(_, matched)| matched).all_equal();
        if has_several && !scalars.any(|argument| find(argument).is_some()) {
            batch
        } else {
            Vec::new()
        }
    }
}
