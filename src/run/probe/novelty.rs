//! Tells whether a trial did anything that the earlier ones didn't.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::hash;
use super::influence::{Slot, View};
use crate::outcome::{Origin, Outcome};
use crate::platform;

#[derive(Default)]
pub struct Seen {
    lines: HashSet<Origin>,
    /// Hashes of the features of runs that a reply's own text doesn't decide.
    traits: HashSet<u64>,
    /// Slots that are known to leak have no more to show.
    pub exposed: HashSet<Slot>,
}

impl Seen {
    /// Says whether the run reached a new line.
    pub fn add_lines(&mut self, outcome: &Outcome) -> bool {
        let known = self.lines.len();
        self.lines
            .extend(outcome.run.iter().flat_map(|run| &run.lines).cloned());
        self.lines.len() > known
    }

    /// Says whether the run ended in a new way.
    pub fn add_ending(&mut self, outcome: &Outcome) -> bool {
        let end = outcome
            .run
            .as_ref()
            .map(|run| (run.ending, &run.crash_site));
        let results = outcome.log.as_ref().map(|log| log.results.len());
        // Storage drops what is too large, so the result's order of magnitude counts.
        let size = outcome
            .result
            .as_ref()
            .and_then(|it| it.root.span.len().checked_ilog2());
        let statuses = outcome
            .entries()
            .iter()
            .map(|entry| hash(entry.status()))
            .dedup();
        let traits = [
            hash((end, results, platform::points(outcome).is_some())),
            hash(size),
        ];
        let known = self.traits.len();
        self.traits.extend(traits.into_iter().chain(statuses));
        self.traits.len() > known
    }

    /// The slots that say something new: other words, or numbers that were zero or the same for all cases before.
    ///
    /// Where one case fails, a total over the failures is about that case, so `is_whole` is false and only words count.
    pub fn add_output(&mut self, view: &View<'_>, is_whole: bool) -> Vec<Slot> {
        let known = self.exposed.clone();
        let is_new = |slot: &Slot| {
            let before = self.traits.len();
            self.traits.insert(hash(slot));
            for (words, numbers) in patterns(view, *slot) {
                self.traits.insert(hash((slot, words)));
                self.traits
                    .extend(is_whole.then(|| hash((slot, words, numbers))));
            }
            self.traits.len() > before
        };
        view.slots
            .iter()
            .copied()
            .filter(|it| !known.contains(it))
            .filter(is_new)
            .collect()
    }
}

/// For each wording in a slot, which of its numbers are zero and which differ from text to text.
///
/// Texts about the samples quote the reply, so they would be new in every trial.
fn patterns(view: &View<'_>, slot: Slot) -> impl Iterator<Item = (u64, [u64; 2])> {
    let texts = view.texts(slot).iter().filter(|text| !text.is_of_sample);
    let mut patterns = HashMap::default();
    for text in texts.unique_by(|text| view.output.slice(text.span)) {
        let tokens = view.tokens(slot, text).into_iter();
        let tokens =
            tokens.filter(|it| it.number().is_some() || view.hidden.named(&it.text).is_none());
        let (numbers, words): (Vec<_>, Vec<_>) =
            tokens.partition(|it| it.text.contains(|c: char| c.is_ascii_digit()));
        let words = hash((
            words.iter().map(|it| &it.text).unique().collect_vec(),
            numbers.is_empty(),
        ));
        let (first, [zeros, varied]) = patterns.entry(words).or_insert((numbers.clone(), [0, 0]));
        for (at, number) in numbers.iter().enumerate().take(u64::BITS as usize) {
            *zeros |= u64::from(number.number() == Some(0.0)) << at;
            *varied |= u64::from(first.get(at).is_none_or(|it| it.text != number.text)) << at;
        }
    }
    patterns
        .into_iter()
        .map(|(words, (_, numbers))| (words, numbers))
}
