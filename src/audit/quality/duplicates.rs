//! `package/duplicate-case`: hidden cases that are one case.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashMapExt, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use crate::audit::{Fact, Observation, Subject};
use crate::idx::Idx;
use crate::package::{Case, Mode, Package, Role, Side};
use crate::source::json::{Json, Kind};

/// Inputs repeat for want of others if chance would repeat one in more packages than this.
const CHANCE: f64 = 0.05;
/// Words are far fewer than their letters allow. This is about what a letter of English adds.
const BITS_A_BYTE: f64 = 1.5;
/// An input of fewer bits than this may be one of a short list, such as the days of the week.
const NAME_BITS: f64 = 32.0;
/// Enough to show the range of the numbers, and the template.
const SAMPLED_INPUTS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Duplicate {
    /// The id of the first case with the same input.
    pub first: String,
    pub answers_differ: bool,
}

pub fn applies_to(package: &Package) -> bool {
    package.manifest.mode == Mode::Code && package.cases_on(Side::Hidden).nth(1).is_some()
}

pub fn check(package: &Package) -> Vec<Observation> {
    if !applies_to(package) {
        return Vec::new();
    }
    let cases = &package.cases;
    let hidden = cases.par_iter().enumerate();
    let hidden = hidden.filter(|(_, case)| case.side == Side::Hidden);
    let inputs: Vec<_> = hidden
        .filter_map(|(at, case)| Some((Idx::<Case>::new(at), input_of(case)?)))
        .collect();
    let mut firsts = HashMap::with_capacity(inputs.len());
    let repeats: Vec<_> = (inputs.iter())
        .map(|(at, input)| (*firsts.entry(*input).or_insert(*at), *at))
        .filter(|(first, at)| first != at)
        .collect();
    if repeats.is_empty() {
        return Vec::new();
    }

    let count = inputs.len() as f64;
    let mut enough_bits = (count * (count - 1.0) / 2.0 / CHANCE).log2();
    if repeats.len() * 2 >= inputs.len() {
        enough_bits = enough_bits.max(NAME_BITS);
    }
    let variety = Variety::of(firsts.values().sorted().map(|at| &cases[*at]));
    let observe = |(first, at): (Idx<Case>, Idx<Case>)| {
        let duplicate = Duplicate {
            first: cases[first].id.clone(),
            answers_differ: !have_one_answer(&cases[first], &cases[at]),
        };
        let seen = Fact::DuplicateCase(duplicate).at(cases[at].record.clone());
        seen.about(Subject::of_case(cases, at))
    };
    let unlikely = repeats.into_par_iter().filter(|(_, at)| {
        let bits = cases[*at].inputs().map(|input| variety.bits(input.value));
        bits.sum::<f64>() >= enough_bits
    });
    let seen: Vec<_> = unlikely.map(observe).collect();
    // Where most cases share an input and not its answer, the task lies in what tools serve.
    let conflicts = seen.iter().filter(|seen| match &seen.fact {
        Fact::DuplicateCase(duplicate) => duplicate.answers_differ,
        _ => false,
    });
    if conflicts.clone().nth(1).is_some() && conflicts.count() * 2 >= inputs.len() {
        return Vec::new();
    }
    seen
}

/// With the fields that the evaluator may use beside it, such as a seed or the state of a tool.
fn input_of(case: &Case) -> Option<u64> {
    let fields = case.fields();
    fields.iter().find(|field| field.role == Role::Input)?;
    let given = (fields.iter()).filter(|field| matches!(field.role, Role::Input | Role::Note));
    Some(unordered(
        given.map(|field| (&field.name, identity(field.value))),
    ))
}

fn have_one_answer(a: &Case, b: &Case) -> bool {
    let answers = a.answer().zip(b.answer());
    answers
        .map(|(a, b)| (a.value, b.value))
        .is_none_or(|(a, b)| {
            let is_one_a_float = a.raw().contains('.') != b.raw().contains('.');
            identity(a) == identity(b)
                || (is_one_a_float && a.as_f64().is_some_and(|a| Some(a) == b.as_f64()))
        })
}

/// The same however the value is spaced, escaped or ordered.
fn identity(value: Json<'_>) -> u64 {
    let hasher = FixedState::default();
    match value.kind() {
        Kind::Array => hasher.hash_one(value.items().map(identity).collect_vec()),
        Kind::Object => unordered(value.members().map(|it| (it.name(), identity(it.value)))),
        kind => hasher.hash_one((kind as u8, value.text())),
    }
}

fn unordered(items: impl Iterator<Item = impl std::hash::Hash>) -> u64 {
    let hashes = items.map(|item| FixedState::default().hash_one(item));
    hashes.fold(0, u64::wrapping_add)
}

/// How many values the inputs are drawn from.
#[derive(Default)]
struct Variety {
    low: f64,
    high: f64,
    letters: HashSet<char>,
    /// In how many inputs each word is. One that is in all of them is only their template.
    words: HashMap<String, usize>,
    inputs: usize,
}

impl Variety {
    fn of<'a>(cases: impl Iterator<Item = &'a Case>) -> Self {
        let mut variety = Self::default();
        for case in cases.take(SAMPLED_INPUTS) {
            let mut words = HashSet::default();
            case.inputs()
                .for_each(|input| variety.learn(input.value, &mut words));
            for word in words {
                *variety.words.entry(word).or_default() += 1;
            }
            variety.inputs += 1;
        }
        variety
    }

    fn learn(&mut self, value: Json<'_>, words: &mut HashSet<String>) {
        if let Some(number) = value.as_f64() {
            (self.low, self.high) = (self.low.min(number), self.high.max(number));
        }
        if let Some(text) = value.as_str() {
            self.letters.extend(text.chars());
            words.extend(words_of(&text).map(String::from));
        }
        value.children().for_each(|child| self.learn(child, words));
    }

    fn bits(&self, value: Json<'_>) -> f64 {
        match value.kind() {
            Kind::Array | Kind::Object => value.children().map(|child| self.bits(child)).sum(),
            Kind::Number => {
                let decimals = value.raw().split_once('.').map_or(0, |(_, it)| it.len());
                (self.high - self.low + 1.0).log2() + decimals as f64 * std::f64::consts::LOG2_10
            }
            Kind::String => {
                let of_alphabet = (self.letters.len().max(2) as f64).log2();
                let is_own =
                    |word: &&str| self.inputs < 3 || self.words.get(*word) != Some(&self.inputs);
                let own: usize = words_of(&value.text()).filter(is_own).map(str::len).sum();
                own as f64 * of_alphabet.min(BITS_A_BYTE)
            }
            Kind::Bool | Kind::Null => 1.0,
        }
    }
}

/// Chinese has no spaces, so each of its characters counts as one.
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|it: char| it.is_whitespace() || !it.is_ascii())
}
