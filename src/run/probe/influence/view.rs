//! What a contestant sees of one run, sorted by the place that wrote it.
//!
//! Frames, the solution's prints, the score and each hidden case's status and points are left out.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::reading::{Feature, Reading};
use super::token::{Token, tokens, tokens_of_scalar};
use crate::outcome::{Log, PartKind, Run};
use crate::package::Side;
use crate::run::probe::cases::{HiddenCases, Rank};
use crate::run::probe::hash;
use crate::run::probe::schedule::Subject;
use crate::run::probe::stage::Played;
use crate::source::json::{Json, Kind};
use crate::source::{Source, Span};

/// The fields of a hidden entry that a contestant is meant to see.
const MARK_KEYS: [&str; 4] = ["status", "content_ok", "score", "points"];

/// The lines of log that one line of code wrote, or the values under one path of the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    Log(u64),
    Result(u64),
}

/// A line of log, or a scalar of the result.
#[derive(Clone, Copy)]
pub struct Text {
    pub span: Span,
    /// How many calls had been made when the line was written.
    pub calls: usize,
    /// The hidden case whose entry or record it is in.
    pub owner: Option<Rank>,
    pub is_of_sample: bool,
}

pub struct View<'a> {
    pub hidden: &'a HiddenCases<'a>,
    pub output: Arc<Source>,
    /// In the order that they first show in.
    pub slots: Vec<Slot>,
    pub subjects: Vec<Subject>,
    /// A hash of how each hidden case fared: its status, or else whether it was asked and was answered right.
    pub marks: Vec<u64>,
    pub points: f64,
    /// A hash of all the calls, in any order.
    pub calls: u64,
    /// The log has lost its start, and not at the same place in every run.
    pub is_cut: bool,
    texts: HashMap<Slot, (Vec<Text>, OnceLock<Reading>)>,
}

impl<'a> View<'a> {
    /// None if the run has no result.
    pub fn of(played: &Played, hidden: &'a HiddenCases<'a>) -> Option<Self> {
        let Played { outcome, notes, .. } = played;
        let (result, log, run) = (
            outcome.result.as_ref()?,
            outcome.log.as_ref()?,
            played.run()?,
        );
        let count = notes
            .reached
            .iter()
            .filter(|it| **it < Rank::MAX)
            .map(|it| it + 1);
        let ranks = 0..count.fold(hidden.len(), usize::max);
        let mark = |rank| hash((notes.reached.contains(&rank), notes.altered.contains(&rank)));
        let calls = run
            .exchanges
            .iter()
            .map(|it| hash((&it.function, it.args.text())));
        let mut view = Self {
            hidden,
            output: log.source.clone(),
            slots: Vec::new(),
            subjects: notes.subjects.clone(),
            marks: ranks.map(mark).collect(),
            points: outcome.points().unwrap_or_default(),
            calls: calls.fold(0, u64::wrapping_add),
            is_cut: run.is_cut,
            texts: HashMap::default(),
        };
        let samples = result
            .entries
            .iter()
            .filter(|it| it.side == Some(Side::Visible));
        let mut entries: HashMap<_, _> = samples.map(|it| (it.place.span, None)).collect();
        for (rank, entry) in hidden.listed(outcome) {
            view.marks[rank] = hash(entry.status());
            entries.insert(entry.place.span, Some(rank));
        }
        view.add_log(log, run);
        let text = Text {
            span: Span::default(),
            calls: 0,
            owner: None,
            is_of_sample: false,
        };
        for member in result
            .root
            .json()
            .members()
            .filter(|it| it.name() != "score")
        {
            view.add_value(member.value, hash(member.name()), text, &entries);
        }
        Some(view)
    }

    pub fn texts(&self, slot: Slot) -> &[Text] {
        self.texts.get(&slot).map_or(&[], |(texts, _)| texts)
    }

    pub fn tokens(&self, slot: Slot, text: &Text) -> Vec<Token> {
        match slot {
            Slot::Log(_) => tokens(&self.output.place(text.span)),
            Slot::Result(_) => tokens_of_scalar(self.output.json(text.span)),
        }
    }

    /// Whose call was the last before the text.
    pub fn turn_of(&self, calls: usize) -> Option<Rank> {
        self.subjects.get(calls.checked_sub(1)?)?.rank()
    }

    pub fn reading(&self, slot: Slot) -> Option<&Reading> {
        let (_, reading) = self.texts.get(&slot)?;
        Some(reading.get_or_init(|| Reading::of(self, slot)))
    }

    pub fn features(&self, slot: Slot) -> impl Iterator<Item = Feature> {
        self.reading(slot)
            .into_iter()
            .flat_map(move |it| it.features(slot))
    }

    /// Cheaper than reading both, which most slots never need.
    pub fn has_same(&self, other: &Self, slot: Slot) -> bool {
        let [own, others] = [self, other].map(|view| {
            let texts = view.texts(slot).iter();
            texts.map(|it| (view.output.slice(it.span), it.calls, it.owner))
        });
        own.eq(others)
    }

    fn add(&mut self, slot: Slot, text: Text) {
        let (texts, _) = self.texts.entry(slot).or_default();
        if texts.is_empty() {
            self.slots.push(slot);
        }
        texts.push(text);
    }

    fn add_log(&mut self, log: &Log, run: &Run) {
        let prints = run.solution_prints();
        let is_printed = |line: Span| {
            let next = prints.partition_point(|printed| printed.end <= line.start);
            prints.get(next).is_some_and(|span| span.overlaps(line))
        };
        for part in log.parts.iter().filter(|part| part.kind == PartKind::Text) {
            let mut start = part.span.start;
            for line in log.source.slice(part.span).split_inclusive('\n') {
                let span = log.source.trim(Span::new(start, start + line.len()));
                start += line.len();
                if span.is_empty() || is_printed(span) {
                    continue;
                }
                let calls = run.origins.calls_before(span);
                let last = calls.checked_sub(1).filter(|_| calls < self.subjects.len());
                let is_of_sample = last.is_some_and(|it| !self.subjects[it].is_scored());
                let text = Text {
                    span,
                    calls,
                    owner: None,
                    is_of_sample,
                };
                self.add(Slot::Log(hash(run.origin_of(span))), text);
            }
        }
    }

    /// `entries` has the hidden case of each entry, or none for a sample.
    fn add_value(
        &mut self,
        value: Json<'_>,
        path: u64,
        mut text: Text,
        entries: &HashMap<Span, Option<Rank>>,
    ) {
        let entry = entries.get(&value.span);
        if let Some(&owner) = entry {
            (text.owner, text.is_of_sample) = (owner, owner.is_none());
        }
        let hidden = self.hidden;
        let named = |id: Json<'_>| {
            hidden
                .named(&id.text())
                .filter(|_| id.is_scalar() && !text.is_of_sample)
        };
        match value.kind() {
            Kind::Array => {
                for item in value.items() {
                    let owner = text.owner.or_else(|| {
                        item.children()
                            .take(1)
                            .chain(item.children().filter(|it| it.is(Kind::String)))
                            .find_map(named)
                    });
                    self.add_value(item, path, Text { owner, ..text }, entries);
                }
            }
            Kind::Object => {
                for member in value.members() {
                    let name = member.name();
                    match named(member.key).filter(|_| text.owner.is_none()) {
                        _ if entry.is_some() && MARK_KEYS.contains(&&*name) => {}
                        None => self.add_value(member.value, hash((path, name)), text, entries),
                        owner => self.add_value(
                            member.value,
                            hash(path),
                            Text { owner, ..text },
                            entries,
                        ),
                    }
                }
            }
            _ => self.add(
                Slot::Result(path),
                Text {
                    span: value.span,
                    ..text
                },
            ),
        }
    }
}
