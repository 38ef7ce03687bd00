//! What may change when cases trade contents, and still tell nothing that is meant to be secret.

use foldhash::HashSet;
use itertools::Itertools;

use super::Original;
use super::totals::Totals;
use crate::outcome::Status;
use crate::outcome::probe::{Change, Shown, Slot, Token, Twin, tokens};
use crate::source::Place;

/// Code that has none of these doesn't measure memory, whatever it calls a number.
const MEMORY_METERS: [&str; 4] = ["ru_maxrss", "tracemalloc", "psutil", "/proc/self"];
const MEMORY_WORDS: [&str; 9] = [
    "mem", "rss", "peak", "kb", "kib", "mb", "mib", "内存", "峰值",
];
/// How many tokens from a number its name or unit may be.
const NAME_REACH: usize = 3;
/// Verdicts in a log, beside those that the result page knows.
const VERDICTS: [&str; 16] = [
    "wrong",
    "wa",
    "fail",
    "failed",
    "incorrect",
    "✓",
    "✔",
    "✗",
    "✘",
    "√",
    "×",
    "正确",
    "错误",
    "通过",
    "未通过",
    "miss",
];
/// What one case may be marked out of.
const SCALES: [f64; 8] = [1.0, 2.0, 3.0, 4.0, 5.0, 10.0, 20.0, 100.0];
/// Printed points are rounded, so they add up to the score only this closely.
const ROUNDING: f64 = 0.015;

pub struct Harmless<'a> {
    original: Original<'a>,
    twin: &'a Twin,
    swapped: &'a Shown,
    measures_memory: bool,

    /// The words and numbers of the probe's prediction file.
    submitted: HashSet<String>,
}

impl<'a> Harmless<'a> {
    pub fn new(original: Original<'a>, twin: &'a Twin, swapped: &'a Shown) -> Self {
        let measures = |code: &Place| MEMORY_METERS.iter().any(|it| code.text().contains(it));
        let submitted = original.run.trial.submitted.iter().flat_map(tokens);
        Self {
            original,
            twin,
            swapped,
            measures_memory: original.package.code.iter().any(measures),

            submitted: submitted.map(|token| token.spelling()).collect(),
        }
    }

    /// Whether the swap changed a status or points that only the log or the summary shows.
    pub fn has_changed_marks(&self, shown: &Shown, changes: &[Change<'_>]) -> bool {
        let is_listed = !self
            .original
            .hidden
            .listed(self.original.outcome)
            .is_empty();
        let is_verdict = |change: &Change<'_>| {
            let mut sides = [change.tokens(), change.instead].into_iter();
            sides.all(|side| side.iter().any(is_verdict))
        };
        let numbers = changes.iter().filter_map(|change| {
            let before = &change.passage.tokens[..change.range.start];
            change.tokens().first()?.number()?;
            let ordinal = change.passage.case.map(|_| numbers(before).count());
            Some((&change.passage.slot, ordinal))
        });
        (!is_listed && changes.iter().any(is_verdict))
            || numbers
                .unique()
                .any(|(slot, ordinal)| self.are_points(shown, slot, ordinal))
    }

    pub fn remove_from(&self, changes: &mut Vec<Change<'_>>) {
        let totals = Totals::new(self.original, self.twin);
        let passages = changes.iter().map(|change| change.passage);
        let passages = passages.filter(|passage| passage.case.is_none());
        let passages = passages.unique_by(|passage| &passage.slot);
        let tables = passages.filter(|passage| totals.is_reordered(passage, self.swapped));
        let tables: HashSet<_> = tables.map(|passage| passage.slot.clone()).collect();
        changes.retain(|change| {
            let is_total = change.passage.case.is_none() && tables.contains(&change.passage.slot);
            !(is_total
                || is_rounding(change)
                || self.is_cut_off(change)
                || self.is_memory(change)
                || self.is_submitted(change))
        });
    }

    /// Whether the slot has a number for each case, the one at `ordinal`, and they make the score.
    fn are_points(&self, shown: &Shown, slot: &Slot, ordinal: Option<usize>) -> bool {
        let Original {
            hidden, outcome, ..
        } = self.original;
        let values = match ordinal {
            Some(ordinal) => {
                let passages = hidden
                    .all
                    .iter()
                    .filter_map(|it| shown.find(slot, Some(*it)));
                let nth = passages.filter_map(|it| numbers(&it.tokens).nth(ordinal));
                nth.collect_vec()
            }
            None => Vec::from_iter(
                shown
                    .find(slot, None)
                    .iter()
                    .flat_map(|it| numbers(&it.tokens)),
            ),
        };
        let count = hidden.all.len() as f64;
        // Cases that are not mentioned have passed.
        let passed = (count - values.len() as f64).max(0.0);
        let sum: f64 = values.iter().sum();
        let fits = |scale: &&f64| values.iter().all(|value| (0.0..=**scale).contains(value));
        let scales = SCALES.iter().filter(fits);
        let means = scales.map(|scale| 100.0 * (sum / scale + passed) / count);
        let points = outcome.points().unwrap_or_default();
        let mut totals = means.chain([sum]);
        points > 0.0 && totals.any(|total| (total - points).abs() <= ROUNDING * points)
    }

    /// A long stream is kept from its end, and not from the same place in both runs.
    fn is_cut_off(&self, change: &Change<'_>) -> bool {
        let is_cut = self.original.run.is_cut || self.twin.outcome.run.iter().any(|run| run.is_cut);
        let is_paired = change.passage.case.is_some() && change.text.len() == change.other.len();
        is_cut && !is_paired && !matches!(change.passage.slot, Slot::Result(_))
    }

    fn is_memory(&self, change: &Change<'_>) -> bool {
        let tokens = &change.passage.tokens;
        let start = change.range.start.saturating_sub(NAME_REACH);
        let near = tokens
            .iter()
            .take(change.range.end + NAME_REACH)
            .skip(start);
        let mut names = near.map(|token| token.text.to_lowercase()).collect_vec();
        if let Slot::Result(path) = &change.passage.slot {
            names.push(path.to_lowercase());
        }
        let is_named = |name: &String| MEMORY_WORDS.iter().any(|word| name.contains(word));
        self.measures_memory && names.iter().any(is_named)
    }

    /// A contestant learns nothing from seeing their own file again.
    fn is_submitted(&self, change: &Change<'_>) -> bool {
        let is_own = |token: &Token| self.submitted.contains(&token.spelling());
        let is_about_ids = change.other.is_empty() || matches!(change.passage.slot, Slot::Order(_));
        let mut values = change.tokens().iter().chain(change.instead);
        !is_about_ids && !self.submitted.is_empty() && values.all(is_own)
    }
}

fn is_verdict(token: &Token) -> bool {
    Status::of(&token.text) != Status::Unknown || VERDICTS.contains(&&*token.text.to_lowercase())
}

/// A rounded sum of floats may tip over by its last digit.
fn is_rounding(change: &Change<'_>) -> bool {
    let (None, [own], [other]) = (change.passage.case, change.tokens(), change.instead) else {
        return false;
    };
    let decimals = |token: &Token| token.text.split_once('.').map_or(0, |(_, it)| it.len());
    let decimals = decimals(own).max(decimals(other));
    let gap = own.number().zip(other.number()).map(|(a, b)| (a - b).abs());
    decimals > 1 && gap.is_some_and(|gap| gap < 1.5 * 0.1_f64.powi(decimals as i32))
}

fn numbers(tokens: &[Token]) -> impl Iterator<Item = f64> {
    tokens.iter().filter_map(Token::number)
}
