//! The ways that a column may spell the answers.

use foldhash::HashMap;
use itertools::Itertools;

use super::Entry;
use crate::audit::public::hidden::{Answer, Hidden};
use crate::audit::public::{Coding, bars};
use crate::text::digest::Digest;
use crate::text::value::Number;

/// What a column is there for, as far as names tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It has the answer's name.
    Answer,
    /// Contestants are meant to predict from it. However well it does, it is the task, unless it
    /// is the answer value for value.
    Feature,
    Unknown,
}

pub struct Decoded<'a> {
    pub coding: Coding,
    /// The entries whose answer it gives.
    pub exposed: Vec<Entry<'a>>,
    pub bits: f32,
}

/// The coding that tells the most, if any gives nearly all the answers of the rows that have one.
pub fn decode<'a>(
    hidden: &Hidden<'_>,
    entries: &[Entry<'a>],
    purpose: Purpose,
) -> Option<Decoded<'a>> {
    if entries.len() > 1 && entries.iter().map(code).all_equal() {
        return None;
    }
    let in_full = plain(hidden, entries).or_else(|| renamed(hidden, entries, purpose));
    if in_full.is_some() || purpose == Purpose::Feature {
        return in_full;
    }
    ranked(hidden, entries).or_else(|| {
        let marked = without_placeholder(hidden, entries)?;
        plain(hidden, &marked).or_else(|| renamed(hidden, &marked, purpose))
    })
}

/// The entries without the commonest value, if that says little of their answers. It then fills
/// the rows that were left out, or is the 0 of a column that marks one class with a 1.
fn without_placeholder<'a>(hidden: &Hidden<'_>, entries: &[Entry<'a>]) -> Option<Vec<Entry<'a>>> {
    let (_, placeholder) = commonest(entries.iter().map(code))?;
    let (filled, marked): (Vec<Entry<'_>>, _) =
        entries.iter().partition(|it| code(it) == placeholder);
    let (count, class) = commonest(filled.iter().map(|entry| entry.answer.class))?;
    let answer = filled.iter().find(|it| it.answer.class == class)?.answer;
    let by_chance = hidden.cases_with(answer) as f32 / hidden.cases.len() as f32;
    let gain = count as f32 / filled.len() as f32 - by_chance;
    (gain <= bars::PLACEHOLDER_LEAD * (1.0 - by_chance)).then_some(marked)
}

fn commonest(values: impl Iterator<Item = Digest>) -> Option<(usize, Digest)> {
    values.sorted_unstable().dedup_with_count().max()
}

fn code(entry: &Entry<'_>) -> Digest {
    Digest::of(&entry.shown.normal_form())
}

fn plain<'a>(hidden: &Hidden<'_>, entries: &[Entry<'a>]) -> Option<Decoded<'a>> {
    let is_right = |entry: &Entry<'_>| match numbers(entry) {
        Some((shown, answer)) if !hidden.has_labels() => shown.agrees_with(answer),
        _ => entry.answer.value().is_same(entry.shown),
    };
    let guesses = guesses(entries, is_right);
    let bits = hidden.agreement(&guesses, Hidden::answer_bits)?;
    Some(decoded(Coding::Plain, entries, &guesses, bits))
}

fn renamed<'a>(
    hidden: &Hidden<'_>,
    entries: &[Entry<'a>],
    purpose: Purpose,
) -> Option<Decoded<'a>> {
    let counts = entries.iter().counts_by(|it| (code(it), it.answer.class));
    // The commonest class of each code comes last, and stays.
    let by_count = counts
        .into_iter()
        .sorted_by_key(|(pair, count)| (*count, *pair));
    let meanings: HashMap<_, _> = by_count.map(|(pair, _)| pair).collect();
    let is_one_to_one = meanings.values().all_unique();
    if 2 * meanings.len() > entries.len() || (purpose == Purpose::Feature && !is_one_to_one) {
        return None;
    }
    let is_right = |entry: &Entry<'_>| meanings.get(&code(entry)) == Some(&entry.answer.class);
    let guesses = guesses(entries, is_right);
    let learnt = meanings.len() as f32 * (hidden.class_count() as f32).log2();
    let bits = hidden.agreement(&guesses, Hidden::class_bits)? - learnt;
    Some(decoded(Coding::Renamed, entries, &guesses, bits))
}

fn ranked<'a>(hidden: &Hidden<'_>, entries: &[Entry<'a>]) -> Option<Decoded<'a>> {
    let shown = entries.iter().map(|it| Some(it.shown.number()?.value));
    let shown: Vec<_> = shown.collect::<Option<_>>()?;
    // A column that counts the rows shows only that they are sorted, which is another rule's.
    if shown.is_sorted() {
        return None;
    }
    let (amounts, learnt) = amounts(entries, &shown);
    let blocks = [1.0, -1.0].into_iter().find_map(|direction| {
        let points = shown.iter().zip(&amounts);
        rising_blocks(points.map(|(x, y)| (*x, direction * y)).collect())
    })?;
    if blocks.len() < hidden.class_count().min(bars::RANKS) {
        return None;
    }
    // The ways to deal the rows into the blocks, of which one is right in each direction.
    let ways = orders_bits(entries.len()) - blocks.into_iter().map(orders_bits).sum::<f32>();
    Some(Decoded {
        coding: Coding::Ranked,
        exposed: entries.to_vec(),
        bits: ways - learnt - 1.0,
    })
}

/// The answers as numbers, and the bits that it took to choose them. Answers that are words get
/// the number that is shown beside the first of their kind.
fn amounts(entries: &[Entry<'_>], shown: &[f64]) -> (Vec<f64>, f32) {
    let own = entries
        .iter()
        .map(|it| Some(it.answer.value().number()?.value));
    if let Some(own) = own.collect() {
        return (own, 0.0);
    }
    let mut firsts = HashMap::default();
    let first_of =
        |(entry, shown): (&Entry<'_>, &f64)| *firsts.entry(entry.answer.class).or_insert(*shown);
    let amounts = entries.iter().zip(shown).map(first_of).collect();
    (amounts, orders_bits(firsts.len()))
}

/// If `y` never falls as `x` rises, the sizes of the blocks between the places where both rise.
fn rising_blocks(mut points: Vec<(f64, f64)>) -> Option<Vec<usize>> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let blocks = points.chunk_by(|a, b| a.0 == b.0 || a.1 == b.1);
    let is_rising = points.is_sorted_by_key(|(_, y)| *y);
    is_rising.then(|| blocks.map(<[_]>::len).collect())
}

/// The bits of one order of so many things.
fn orders_bits(count: usize) -> f32 {
    (2..=count)
        .map(|factor| (factor as f64).log2())
        .sum::<f64>() as f32
}

fn numbers(entry: &Entry<'_>) -> Option<(Number, Number)> {
    entry.shown.number().zip(entry.answer.value().number())
}

fn guesses<'a>(
    entries: &[Entry<'a>],
    is_right: impl Fn(&Entry<'a>) -> bool,
) -> Vec<(Answer<'a>, bool)> {
    entries.iter().map(|it| (it.answer, is_right(it))).collect()
}

fn decoded<'a>(
    coding: Coding,
    entries: &[Entry<'a>],
    guesses: &[(Answer<'_>, bool)],
    bits: f32,
) -> Decoded<'a> {
    let right = entries.iter().zip(guesses).filter(|(_, guess)| guess.1);
    Decoded {
        coding,
        exposed: right.map(|(entry, _)| *entry).collect(),
        bits,
    }
}
