//! Keys that a row shares with its close copies and with few other rows, so that no row is
//! compared with all.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::cells::Row;
use crate::audit::public::bars;
use crate::text::postings::Key;

/// A text is filed under each pair of this many of its words: those with the least hashes. A copy
/// keeps a pair unless its added words push out all but one.
const CHOSEN_WORDS: usize = 5;
/// A word in more than one row of this many is a template's, or tells as little.
const ROWS_PER_COMMON_WORD: usize = 8;
/// So many columns tell any number of rows apart. Each more is a chance to round another way.
const GRID_COLUMNS: usize = 8;
/// On average. The middle of a grid is fuller, and must stay within the rows that a key holds.
const ROWS_PER_SQUARE: f64 = 4.0;
/// The finest grid has steps of a billionth, and the coarsest of a billion.
const GRID_DIGITS: i32 = 9;
/// The part of a step within which a number is halfway, for the error of binary fractions.
const NUDGE: f64 = 1e-6;

pub type Keys = SmallVec<[Key; 16]>;

/// What a sample of both sides says about how to file rows.
pub struct Filing {
    common_words: HashSet<Key>,
    /// Cells that hold measurements, each with the step that it is rounded to.
    grid: Vec<(usize, f64)>,
}

/// One bit for each word. A text that has all the words of another has all its bits.
#[derive(Clone, Copy)]
pub struct WordSet(u128);

impl Filing {
    pub fn new(sample: &[Row<'_>], public_rows: usize) -> Self {
        // All the rows of a small table fit under one key, so a template does no harm there.
        let is_small = public_rows <= bars::ROWS_PER_KEY;
        Self {
            common_words: common_words(if is_small { &[] } else { sample }),
            grid: grid(sample, public_rows),
        }
    }

    /// The most exact come first.
    pub fn keys(&self, row: &Row<'_>) -> Keys {
        let mut keys: Keys = smallvec![Key::of(row.digest()), Key::of(&row.skeleton)];
        keys.extend(self.grid_keys(row));
        let words = self.chosen_words(row);
        keys.extend(words.iter().array_combinations::<2>().map(Key::of));
        keys
    }

    /// A number halfway between two steps may have been rounded from either side, and gets both.
    fn grid_keys(&self, row: &Row<'_>) -> Keys {
        if self.grid.is_empty() {
            return Keys::new();
        }
        let mut keys: Keys = smallvec![Key::of(())];
        for (cell, step) in &self.grid {
            let Some(number) = row.cells.get(*cell).and_then(|cell| cell.number) else {
                continue;
            };
            let [below, above] =
                [-NUDGE, NUDGE].map(|by| (number.value / step + by).round() as i64);
            for known in 0..keys.len() {
                let key = keys[known];
                keys[known] = Key::of((key, below));
                if above != below {
                    keys.push(Key::of((key, above)));
                }
            }
        }
        keys
    }

    fn chosen_words(&self, row: &Row<'_>) -> Keys {
        let mut least = Keys::new();
        for word in text_words(row) {
            if least.get(CHOSEN_WORDS - 1).is_none_or(|last| word < *last)
                && !self.common_words.contains(&word)
                && let Err(place) = least.binary_search(&word)
            {
                least.insert(place, word);
                least.truncate(CHOSEN_WORDS);
            }
        }
        least
    }
}

impl WordSet {
    pub fn of(row: &Row<'_>) -> Self {
        let bits = text_words(row).map(|word| 1 << word.share_of(u128::BITS as usize));
        Self(bits.fold(0, |set, bit: u128| set | bit))
    }

    pub fn may_nest_with(self, other: Self) -> bool {
        let shared = self.0 & other.0;
        shared == self.0 || shared == other.0
    }
}

fn common_words(sample: &[Row<'_>]) -> HashSet<Key> {
    let mut counts = HashMap::<Key, usize>::default();
    for word in sample
        .iter()
        .flat_map(|row| text_words(row).sorted_unstable().dedup())
    {
        *counts.entry(word).or_default() += 1;
    }
    let most = bars::ROWS_PER_KEY.max(sample.len() / ROWS_PER_COMMON_WORD);
    counts.retain(|_, count| *count > most);
    counts.into_keys().collect()
}

fn text_words<'a>(row: &'a Row<'_>) -> impl Iterator<Item = Key> + 'a {
    let texts = row.cells.iter().filter(|cell| cell.number.is_none());
    texts.flat_map(|cell| row.words_of(cell)).copied()
}

/// The most varied columns of numbers, each rounded as coarsely as still tells the rows apart.
/// There is none if no number has a fraction to round.
fn grid(sample: &[Row<'_>], public_rows: usize) -> Vec<(usize, f64)> {
    let columns = numbers_by_cell(sample);
    if columns.iter().flatten().all(|value| value.fract() == 0.0) {
        return Vec::new();
    }
    let chosen = columns
        .iter()
        .enumerate()
        .filter(|(_, values)| 2 * values.len() > sample.len())
        .map(|(cell, values)| (values.iter().dedup().count(), cell))
        .k_largest(GRID_COLUMNS)
        .collect_vec();
    let squares = public_rows as f64 / ROWS_PER_SQUARE;
    let steps_each = squares.powf(1.0 / chosen.len() as f64);
    let with_step = |(variety, cell): (usize, usize)| {
        let steps = steps_each.min(variety as f64 / 4.0);
        Some((cell, coarsest_step(&columns[cell], steps)?))
    };
    chosen.into_iter().filter_map(with_step).collect()
}

/// The largest power of ten that cuts sorted values into so many steps. Only the middle half
/// counts, since a few wild values tell nothing about the rest.
fn coarsest_step(values: &[f64], steps: f64) -> Option<f64> {
    let middle = &values[values.len() / 4..values.len() - values.len() / 4];
    let steps_of = |step: f64| middle.iter().map(|it| (it / step).round()).dedup().count();
    let mut powers = (-GRID_DIGITS..=GRID_DIGITS).map(|digits| 10_f64.powi(-digits));
    powers.find(|step| steps_of(*step) as f64 >= steps)
}

/// For each place in a row, the numbers that are there, in order.
pub fn numbers_by_cell(sample: &[Row<'_>]) -> Vec<Vec<f64>> {
    let width = sample.iter().map(|row| row.cells.len()).max();
    let mut columns = vec![Vec::new(); width.unwrap_or_default()];
    for row in sample {
        for (column, cell) in columns.iter_mut().zip(&row.cells) {
            column.extend(cell.number.map(|number| number.value));
        }
    }
    for column in &mut columns {
        column.sort_unstable_by(f64::total_cmp);
    }
    columns
}
