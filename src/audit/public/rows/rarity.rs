//! How unlikely it is that another row agrees with a given one, going by a sample of both sides.

use foldhash::HashMap;
use itertools::Itertools;

use super::cells::{Cell, Row};
use super::keys::numbers_by_cell;

use crate::audit::public::bits::bits_of;
use crate::text::postings::Key;

/// The row and its match are in the sample, and are no evidence of how common they are.
const OWN_ROWS: usize = 2;
/// How many numbers on each side of one show how thickly they lie there.
const NEIGHBOURS: usize = 3;

pub struct Rarity {
    rows: usize,
    numbers: Vec<Vec<f64>>,
    /// How many rows have a word in a cell, and how many have it after a given word.
    counts: HashMap<Gram, usize>,
    pub median_length: f32,
    /// The sample has most of the rows that its columns' values can make.
    pub is_crowded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Gram {
    cell: usize,
    before: Option<Key>,
    word: Key,
}

impl Rarity {
    pub fn new(sample: &[Row<'_>]) -> Self {
        let mut counts = HashMap::default();
        for gram in sample.iter().flat_map(|row| grams(row).unique()) {
            *counts.entry(gram).or_default() += 1;
        }
        let lengths = sample.iter().map(Row::length);
        let median_length = lengths.sorted_by(f32::total_cmp).nth(sample.len() / 2);
        Self {
            rows: sample.len(),
            numbers: numbers_by_cell(sample),
            counts,
            median_length: median_length.unwrap_or_default(),
            is_crowded: is_crowded(sample),
        }
    }

    /// The bits of what a row and its match have in common.
    pub fn bits(&self, own: &Row<'_>, shown: &Row<'_>) -> f32 {
        let is_aligned = own.cells.len() == shown.cells.len();
        let shown = if is_aligned { shown } else { own };
        let mut bits = 0.0;
        for (place, (cell, other)) in own.cells.iter().zip(&shown.cells).enumerate() {
            bits += match cell.number.zip(other.number) {
                Some((number, other)) => {
                    self.of_number(place, number.value, number.unit.max(other.unit))
                }
                None if cell.words.len() <= other.words.len() => self.of_text(place, own, cell),
                None => self.of_text(place, shown, other),
            };
        }
        bits
    }

    fn of_number(&self, cell: usize, value: f64, unit: f64) -> f32 {
        let column = self.numbers.get(cell).map_or(&[][..], Vec::as_slice);
        let start = column.partition_point(|other| *other < value - unit / 2.0);
        let end = column.partition_point(|other| *other <= value + unit / 2.0);
        let around = &column[start.saturating_sub(NEIGHBOURS)..column.len().min(end + NEIGHBOURS)];
        let width = around.last().zip(around.first());
        let width = width.map_or(0.0, |(last, first)| last - first) + unit;
        let by_density = around.len().saturating_sub(OWN_ROWS).max(1) as f64 * unit / width;
        let alike = by_density.max((end - start).saturating_sub(OWN_ROWS) as f64);
        (self.rows as f64 / alike).log2().max(0.0) as f32
    }

    /// Each word costs what it does after the word before, so a template costs nothing.
    fn of_text(&self, place: usize, row: &Row<'_>, cell: &Cell<'_>) -> f32 {
        let others = |before, word| {
            let count = self.counts.get(&Gram {
                cell: place,
                before,
                word,
            });
            count.map_or(0, |count| count.saturating_sub(OWN_ROWS))
        };
        let spellings = row.skeleton_of(cell).split_inclusive(|byte| *byte == b' ');
        let mut last = None;
        let mut bits = 0.0;
        for (&word, spelling) in row.words_of(cell).iter().zip(spellings) {
            let (alike, among) = match last.replace(word) {
                Some(last) if others(Some(last), word) > 0 => {
                    (others(Some(last), word), others(None, last))
                }
                _ => (others(None, word), self.rows.saturating_sub(OWN_ROWS)),
            };
            bits += match alike {
                0 => bits_of(spelling),
                _ => (among as f32 / alike as f32).log2(),
            };
        }
        bits
    }
}

fn grams<'a>(row: &'a Row<'_>) -> impl Iterator<Item = Gram> + 'a {
    let cells = row.cells.iter().enumerate();
    let texts = cells.filter(|(_, cell)| cell.number.is_none());
    texts.flat_map(|(cell, text)| {
        let words = row.words_of(text).iter().copied();
        let pairs = words.clone().map(Some).zip(words.clone().skip(1));
        let all = words.map(|word| (None, word)).chain(pairs);
        all.map(move |(before, word)| Gram { cell, before, word })
    })
}

fn is_crowded(sample: &[Row<'_>]) -> bool {
    let Ok(width @ 2..) = sample.iter().map(|row| row.cells.len()).all_equal_value() else {
        return false;
    };
    let variety = |cell: usize| {
        let values = sample.iter().map(|row| row.cells[cell].value.written());
        values.unique().count()
    };
    let varieties = (0..width).map(variety).filter(|variety| *variety > 1);
    let varieties = varieties.collect_vec();
    let possible = varieties.iter().copied().fold(1, usize::saturating_mul);
    varieties.len() > 1 && possible <= 2 * sample.len()
}
