//! What a contestant sees of a run, sorted by where it stands and which hidden case it is beside.
//!
//! Frames, the solution's prints, the samples' entries and the hidden entries' marks are left out.

use std::ops::Range;

use foldhash::HashMap;

use super::token::{Token, tokens, tokens_of_scalar};
use super::{HiddenCases, Mark};
use crate::idx::Idx;
use crate::outcome::{Log, Origin, Outcome, PartKind, Run};
use crate::package::{Case, Side};
use crate::source::Span;
use crate::source::json::{Json, Kind};

#[derive(Default)]
pub struct Shown {
    /// In the order that they start in.
    pub passages: Vec<Passage>,
    index: HashMap<(Slot, Option<Idx<Case>>), Idx<Passage>>,
}

/// All that one slot says beside one case, or beside none.
pub struct Passage {
    pub slot: Slot,
    pub case: Option<Idx<Case>>,
    pub tokens: Vec<Token>,
    /// The positions of each line or value that it is made of.
    pub texts: Vec<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// The lines of log that one line of code wrote.
    Log(Option<Origin>),
    /// The values under one path of the result, whatever their positions in lists.
    Result(String),
    /// The ids in a slot, in their order.
    Order(Box<Slot>),
}

impl Shown {
    pub fn of(outcome: &Outcome, hidden: &HiddenCases<'_>) -> Self {
        let entries = outcome.entries().iter();
        let samples = entries.filter(|entry| entry.side == Some(Side::Visible));
        let listed = hidden.listed(outcome).into_iter();
        let mut reader = Reader {
            hidden,
            entries: samples
                .map(|entry| (entry.place.span, None))
                .chain(listed.map(|(case, entry)| (entry.place.span, Some(case))))
                .collect(),
            shown: Self::default(),
        };
        if let (Some(log), Some(run)) = (&outcome.log, &outcome.run) {
            reader.read_log(log, run);
        }
        let result = outcome.result.iter();
        for member in result.flat_map(|result| result.root.json().members()) {
            if member.name() != "score" {
                reader.read_value(member.value, &member.name(), None);
            }
        }
        reader.shown
    }

    pub fn find(&self, slot: &Slot, case: Option<Idx<Case>>) -> Option<&Passage> {
        let index = self.index.get(&(slot.clone(), case))?;
        Some(&self.passages[*index])
    }

    fn add(&mut self, slot: &Slot, case: Option<Idx<Case>>, tokens: &[Token]) {
        if tokens.is_empty() {
            return;
        }
        let next = Idx::new(self.passages.len());
        let index = *self.index.entry((slot.clone(), case)).or_insert(next);
        if index == next {
            self.passages.push(Passage {
                slot: slot.clone(),
                case,
                tokens: Vec::new(),
                texts: Vec::new(),
            });
        }
        let passage = &mut self.passages[index];
        let start = passage.tokens.len();
        passage.tokens.extend_from_slice(tokens);
        passage.texts.push(start..passage.tokens.len());
    }

    fn add_id(&mut self, slot: &Slot, id: &Token) {
        let order = Slot::Order(slot.clone().into());
        self.add(&order, None, std::slice::from_ref(id));
    }
}

struct Reader<'a> {
    hidden: &'a HiddenCases<'a>,
    /// The hidden case of each entry, or none for a sample.
    entries: HashMap<Span, Option<Idx<Case>>>,
    shown: Shown,
}

impl Reader<'_> {
    fn read_log(&mut self, log: &Log, run: &Run) {
        let prints = run.solution_prints();
        let is_printed = |line: Span| {
            let next = prints.partition_point(|printed| printed.end <= line.start);
            prints.get(next).is_some_and(|span| span.overlaps(line))
        };
        for part in log.parts.iter().filter(|part| part.kind == PartKind::Text) {
            let mut start = part.span.start;
            for text in log.source.slice(part.span).split_inclusive('\n') {
                let line = Span::new(start, start + text.len());
                start = line.end;
                if !is_printed(line) {
                    let slot = Slot::Log(run.origin_of(line).cloned());
                    self.read_text(&slot, &tokens(&log.source.place(line)), None);
                }
            }
        }
    }

    fn read_value(&mut self, value: Json<'_>, path: &str, case: Option<Idx<Case>>) {
        match (self.entries.get(&value.span), value.kind()) {
            (Some(None), _) => {}
            (Some(&Some(case)), _) => self.read_entry(value, path, case),
            (None, Kind::Array) => {
                for item in value.items() {
                    let own = case.or_else(|| self.case_of_record(item, path));
                    self.read_value(item, path, own);
                }
            }
            (None, Kind::Object) => self.read_members(value, path, case),
            (None, _) => {
                self.read_text(&Slot::Result(path.into()), &tokens_of_scalar(value), case);
            }
        }
    }

    fn read_entry(&mut self, entry: Json<'_>, path: &str, case: Idx<Case>) {
        let id = Token {
            text: self.hidden.cases[case].id.clone(),
            span: entry.span,
        };
        self.shown.add_id(&Slot::Result(path.into()), &id);
        for member in entry.members() {
            let name = member.name();
            if !Mark::KEYS.contains(&&*name) {
                self.read_value(member.value, &format!("{path}/{name}"), Some(case));
            }
        }
    }

    fn read_members(&mut self, object: Json<'_>, path: &str, case: Option<Idx<Case>>) {
        for member in object.members() {
            let name = member.name();
            match self.hidden.named(&name) {
                Some(named) if case.is_none() => {
                    let slot = Slot::Result(path.into());
                    self.read_text(&slot, &tokens_of_scalar(member.key), None);
                    self.read_value(member.value, &format!("{path}/*"), Some(named));
                }
                _ => self.read_value(member.value, &format!("{path}/{name}"), case),
            }
        }
    }

    /// The case that an item of a list is about, if it is a record with an id in it.
    fn case_of_record(&mut self, record: Json<'_>, path: &str) -> Option<Idx<Case>> {
        let fields = record.children().filter(|field| field.is_scalar());
        let tokens: Vec<_> = fields.flat_map(tokens_of_scalar).collect();
        let [(position, case)] = self.ids_in(&tokens)[..] else {
            return None;
        };
        self.shown
            .add_id(&Slot::Result(path.into()), &tokens[position]);
        Some(case)
    }

    /// A text with one id is about that case. With more, each has what follows it.
    fn read_text(&mut self, slot: &Slot, tokens: &[Token], case: Option<Idx<Case>>) {
        let ids = self.ids_in(tokens);
        if case.is_some() {
            return self.shown.add(slot, case, tokens);
        }
        if ids.is_empty() {
            let counts = [self.hidden.all.len(), self.hidden.cases.len()];
            let spread = tokens.iter().flat_map(|token| token.spread(counts));
            return self.shown.add(slot, None, &Vec::from_iter(spread));
        }
        let mut start = if ids.len() == 1 { 0 } else { ids[0].0 };
        self.shown.add(slot, None, &tokens[..start]);
        for (number, &(position, case)) in ids.iter().enumerate() {
            let end = ids.get(number + 1).map_or(tokens.len(), |(next, _)| *next);
            self.shown.add(slot, Some(case), &tokens[start..end]);
            self.shown.add_id(slot, &tokens[position]);
            start = end;
        }
    }

    /// Where ids are numbers, only the first number of a text is taken for one.
    fn ids_in(&self, tokens: &[Token]) -> Vec<(usize, Idx<Case>)> {
        let first_number = tokens.iter().position(|token| token.number().is_some());
        let candidates = tokens.iter().enumerate().filter(|(position, token)| {
            token.number().is_none() || (Some(*position) == first_number && tokens.len() > 1)
        });
        candidates
            .filter_map(|(position, token)| Some((position, self.hidden.named(&token.text)?)))
            .collect()
    }
}
