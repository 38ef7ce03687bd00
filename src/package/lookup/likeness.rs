//! Finds the case whose input an evaluator reworked, such as by wrapping it in a prompt.
//!
//! Each case is filed under its rarest words and runs of words, so a call is compared with few cases.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;

use super::Input;
use crate::idx::{Idx, Indexed};
use crate::source::json::Json;
use crate::text::number::is_number;
use crate::text::postings::{Key, Postings};
use crate::text::skeleton::Cursor;
use crate::text::value::for_each_text;

/// A run of this many words tells inputs apart even if all are made of the same few words.
const RUN_WORDS: usize = 8;
/// How many features a case is filed under, so that it is found though some were lost.
const FILINGS: usize = 4;

pub struct Likeness {
    /// One for each input.
    features: Vec<Features>,
    by_run: Filed,
    by_word: Filed,
}

type Filed = Postings<Idx<Input>>;

/// Both lists are sorted, and have no repeats.
struct Features {
    words: Vec<Key>,
    runs: Vec<Key>,
    has_letters: bool,
}

impl Likeness {
    pub fn new(inputs: &[Input]) -> Self {
        let features: Vec<_> = inputs
            .iter()
            .map(|input| Features::new(input.values(), RUN_WORDS))
            .collect();
        Self {
            by_run: file(&features, |features| &features.runs),
            by_word: file(&features, |features| &features.words),
            features,
        }
    }

    /// The input that leaves least unexplained, among those that the arguments nearly hold.
    pub fn closest<'a>(&self, inputs: &'a [Input], args: Json<'_>) -> Option<&'a Input> {
        let given = Features::new([args], 1);
        let best_on = |filed_under: &Filed, keys: &[Key]| {
            let filed = keys.iter().flat_map(|key| filed_under.get(*key));
            let ranked = filed.unique().filter_map(|input| {
                let fit = self.features[input.get()].fit(&given)?;
                Some((fit, Reverse(inputs[input].side), Reverse(input)))
            });
            ranked.max().map(|(.., Reverse(input))| &inputs[input])
        };
        best_on(&self.by_run, &given.runs).or_else(|| best_on(&self.by_word, &given.words))
    }
}

impl Features {
    /// A run starts at every `step`th word.
    fn new<'a>(values: impl IntoIterator<Item = Json<'a>>, step: usize) -> Self {
        let mut text = Vec::new();
        let mut bounds = vec![0];
        for value in values {
            for_each_text(value, &mut |scalar| {
                let mut cursor = Cursor::default();
                while cursor.read_word(scalar.as_bytes(), &mut text).is_some() {
                    bounds.push(text.len());
                }
            });
        }
        let stretches = |words: usize, step: usize| {
            let windows = bounds.windows(words + 1).step_by(step);
            let text = &text;
            windows.map(move |window| &text[window[0]..window[words]])
        };
        let keys = |words, step| {
            let all = stretches(words, step).map(Key::of);
            all.sorted_unstable().dedup().collect()
        };
        Self {
            words: keys(1, 1),
            runs: keys(RUN_WORDS, step),
            has_letters: !stretches(1, 1).all(is_number),
        }
    }

    /// How well the arguments bear out this input, if they hold most of it or are half of it.
    fn fit(&self, given: &Self) -> Option<isize> {
        let words = shared(&self.words, &given.words);
        let is_held = 4 * words >= 3 * self.words.len();
        let is_cut = words == given.words.len() && 2 * words >= self.words.len();
        // One number is in too many calls to say which case they are about.
        let is_distinct = words > 1 || (is_held && self.has_letters);
        let found = words + shared(&self.runs, &given.runs);
        let missed = self.words.len() + self.runs.len() - found;
        ((is_held || is_cut) && is_distinct).then_some(found as isize - missed as isize)
    }
}

fn shared(own: &[Key], given: &[Key]) -> usize {
    let is_given = |key: &&Key| given.binary_search(key).is_ok();
    own.iter().filter(is_given).count()
}

fn file(features: &[Features], keys_of: fn(&Features) -> &[Key]) -> Filed {
    let mut frequency = HashMap::<Key, usize>::default();
    for key in features.iter().flat_map(keys_of) {
        *frequency.entry(*key).or_default() += 1;
    }
    let mut filed = Vec::new();
    for (input, features) in features.indexed() {
        let counted = keys_of(features).iter().map(|key| (frequency[key], *key));
        let rarest: Vec<_> = counted.k_smallest(FILINGS).collect();
        // A template that all cases share is no use beside anything rarer.
        let most = rarest.first().map_or(0, |(count, _)| count * FILINGS);
        let rarest = rarest.into_iter().filter(|(count, _)| *count <= most);
        filed.extend(rarest.map(|(_, key)| (key, Idx::new(input.get()))));
    }
    Postings::new(filed)
}
