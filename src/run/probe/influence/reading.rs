//! Gives each token of a slot the addresses by which it is looked for in another run.
//!
//! No one address does for all output. A line may name its case, or only come in its turn, or be sorted by its value.

use std::mem::{Discriminant, discriminant};
use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;

use super::token::Token;
use super::view::{Slot, Text, View};
use crate::run::probe::cases::Rank;
use crate::run::probe::hash;
use crate::source::Span;

/// A shorter word is as long as the list of cases by chance.
const MIN_LETTERS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// Beside the id of a hidden case, or in its entry.
    Name(Rank),
    /// After a call about this hidden case, or about none.
    Turn(Option<Rank>),
    /// After so many calls.
    Calls(usize),
    /// A word with a letter for each case, such as `HLLH` or `+--+`.
    Letters,
}

/// The text of that number among those with its anchor.
pub type Row = (Anchor, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Address {
    /// It is unchanged if either row has it: a count of calls keeps its place among the calls, and not among the cases.
    Word {
        row: Row,
        or: Option<Row>,
        word: usize,
    },
    /// The place of a case among those that the slot names.
    Order(Rank, usize),
    /// How often the token occurs, wherever that is.
    Count(usize),
}

/// One thing about the output that an experiment may change.
#[derive(Clone)]
pub struct Feature {
    pub slot: Slot,
    pub address: Address,
    pub token: Token,
    pub text: Text,
}

/// The features that say the same thing about different cases.
pub type Column = (Slot, Option<Discriminant<Anchor>>, u64);

#[derive(Default)]
pub struct Reading {
    tokens: Vec<Token>,
    passages: Vec<Passage>,
    rows: HashMap<Row, usize>,
    rows_with_anchor: HashMap<Anchor, usize>,
    order: HashMap<Rank, usize>,
    counts: HashMap<String, usize>,
}

struct Passage {
    row: Row,
    or: Option<Row>,
    tokens: Range<usize>,
    text: Text,
}

impl Reading {
    pub fn of(view: &View<'_>, slot: Slot) -> Self {
        let mut reading = Self::default();
        let counts = [view.hidden.len(), view.hidden.cases.len()];
        for text in view.texts(slot) {
            let tokens = view.tokens(slot, text);
            for token in &tokens {
                *reading.counts.entry(token.text.clone()).or_default() += 1;
            }
            let names = names_in(&tokens, text, view);
            let start = reading.tokens.len();
            reading.tokens.extend(tokens);
            let end = reading.tokens.len();
            // A text with one id is about that case. With more, each has what follows it.
            let starts = names
                .iter()
                .map(|(at, _)| if names.len() == 1 { start } else { start + at });
            for ((from, to), (_, rank)) in starts.chain([end]).tuple_windows().zip(&names) {
                let place = reading.order.len();
                reading.order.entry(*rank).or_insert(place);
                reading.add(Anchor::Name(*rank), None, from..to, text);
            }
            let turn = Anchor::Turn(view.turn_of(text.calls));
            reading.add(turn, Some(Anchor::Calls(text.calls)), start..end, text);
            let words = reading.tokens[start..end].chunk_by(Token::is_joined_to);
            let rows = words.filter(|word| {
                let length = word.iter().map(|it| it.text.chars().count()).sum();
                length >= MIN_LETTERS && counts.contains(&length) && text.owner.is_none()
            });
            let rows = rows.map(|word| word.iter().flat_map(Token::letters).collect_vec());
            for letters in rows.collect_vec() {
                let from = reading.tokens.len();
                reading.tokens.extend(letters);
                reading.add(Anchor::Letters, None, from..reading.tokens.len(), text);
            }
        }
        reading
    }

    fn add(&mut self, anchor: Anchor, or: Option<Anchor>, tokens: Range<usize>, text: &Text) {
        let mut next_row = |anchor| {
            let count = self.rows_with_anchor.entry(anchor).or_default();
            self.rows.insert((anchor, *count), self.passages.len());
            *count += 1;
            (anchor, *count - 1)
        };
        let (row, or) = (next_row(anchor), or.map(&mut next_row));
        self.passages.push(Passage {
            row,
            or,
            tokens,
            text: *text,
        });
    }

    pub fn features(&self, slot: Slot) -> impl Iterator<Item = Feature> {
        let mut counted = foldhash::HashSet::default();
        self.passages.iter().flat_map(move |passage| {
            let Passage { row, or, text, .. } = *passage;
            let mut features = Vec::new();
            for (word, token) in self.tokens[passage.tokens.clone()].iter().enumerate() {
                let other = match row {
                    (Anchor::Name(rank), 0) if word == 0 => {
                        Some(Address::Order(rank, self.order[&rank]))
                    }
                    (Anchor::Turn(_), _) if counted.insert(&token.text) => {
                        Some(Address::Count(self.count(token)))
                    }
                    _ => None,
                };
                let addresses = [Address::Word { row, or, word }].into_iter().chain(other);
                features.extend(addresses.map(|address| Feature {
                    slot,
                    address,
                    token: token.clone(),
                    text,
                }));
            }
            features
        })
    }

    pub fn count(&self, token: &Token) -> usize {
        self.counts.get(&token.text).copied().unwrap_or_default()
    }

    pub fn length(&self) -> usize {
        self.counts.values().sum()
    }

    pub fn has_same_tokens(&self, other: &Self) -> bool {
        self.counts == other.counts
    }

    /// How many hidden cases it names.
    pub fn names(&self) -> usize {
        self.order.len()
    }

    fn passage(&self, row: Row) -> Option<&Passage> {
        Some(&self.passages[*self.rows.get(&row)?])
    }

    fn word(&self, row: Row, word: usize) -> Option<&Token> {
        self.tokens[self.passage(row)?.tokens.clone()].get(word)
    }
}

/// The position of each id in a text. A number may be anything, so every text is also read as if it named no case.
fn names_in(tokens: &[Token], text: &Text, view: &View<'_>) -> Vec<(usize, Rank)> {
    if text.owner.is_some() || text.is_of_sample {
        return Vec::from_iter(text.owner.map(|rank| (0, rank)));
    }
    let names = tokens.iter().enumerate();
    let mut names = names
        .filter_map(|(at, it)| Some((at, view.hidden.named(&it.text)?)))
        .collect_vec();
    let numbers = tokens.iter().filter_map(Token::number).count();
    // Among so many numbers that could be ids, the first is the likeliest to be one.
    if names.len() * 2 > numbers && numbers > names.len() && tokens[names[0].0].number().is_some() {
        names.truncate(1);
    }
    names
}

impl Feature {
    /// The case that the output itself says that it is about.
    pub fn name(&self) -> Option<Rank> {
        match self.address {
            Address::Word {
                row: (Anchor::Name(rank), _),
                ..
            }
            | Address::Order(rank, _) => Some(rank),
            Address::Word { .. } | Address::Count(_) => None,
        }
    }

    /// The hidden case in whose turn it was written.
    pub fn turn(&self) -> Option<Rank> {
        match self.address {
            Address::Word {
                row: (Anchor::Turn(rank), _),
                ..
            } => rank,
            _ => None,
        }
    }

    pub fn is_count(&self) -> bool {
        matches!(self.address, Address::Count(_))
    }

    pub fn column(&self) -> Column {
        match self.address {
            Address::Word {
                row: (anchor, nth),
                word,
                ..
            } => {
                let is_about_one = self.name().or(self.turn()).is_some();
                (
                    self.slot,
                    Some(discriminant(&anchor)),
                    hash((is_about_one, nth, word)),
                )
            }
            Address::Order(..) => (self.slot, None, 0),
            Address::Count(_) => (self.slot, None, hash(&self.token.text)),
        }
    }
}

impl View<'_> {
    /// Whether this run has another run's feature otherwise, or lacks it.
    pub fn differs(&self, feature: &Feature) -> bool {
        let may_be_lost = self.is_cut && matches!(feature.slot, Slot::Log(_));
        let Some(reading) = self.reading(feature.slot) else {
            return !may_be_lost;
        };
        match feature.address {
            Address::Word { row, or, word } => {
                let has = |row| {
                    reading
                        .word(row, word)
                        .is_some_and(|it| it.is_like(&feature.token))
                };
                !(has(row)
                    || or.is_some_and(has)
                    || (may_be_lost && reading.passage(row).is_none()))
            }
            _ if may_be_lost => false,
            Address::Order(rank, _) => {
                self.rise(feature).is_some_and(|it| it != 0.0) && reading.order.contains_key(&rank)
            }
            Address::Count(count) => reading.count(&feature.token) < count,
        }
    }

    /// What this run has in the place of another run's token.
    pub fn instead_of(&self, feature: &Feature) -> Option<&Token> {
        match feature.address {
            Address::Word { row, word, .. } => self.reading(feature.slot)?.word(row, word),
            Address::Order(..) | Address::Count(_) => None,
        }
    }

    /// By how much a number or a place in a list is greater in this run.
    pub fn rise(&self, feature: &Feature) -> Option<f64> {
        match feature.address {
            Address::Order(rank, place) => {
                Some(*self.reading(feature.slot)?.order.get(&rank)? as f64 - place as f64)
            }
            _ => Some(self.instead_of(feature)?.number()? - feature.token.number()?),
        }
    }

    /// The line or value that stands where the feature's did.
    pub fn text_for(&self, feature: &Feature) -> Option<Span> {
        let reading = self.reading(feature.slot)?;
        let passage = match feature.address {
            Address::Word { row, .. } => reading.passage(row),
            Address::Order(_, place) => reading
                .passages
                .iter()
                .filter(|it| matches!(it.row, (Anchor::Name(_), 0)))
                .nth(place),
            Address::Count(_) => reading.passage((Anchor::Calls(feature.text.calls), 0)),
        };
        Some(passage?.text.span)
    }
}
