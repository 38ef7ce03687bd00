//! What the values of a column are like.

use foldhash::HashMap;
use itertools::Itertools;

use crate::package::hint::{Hint, is_phrase, is_serial};
use crate::package::{Cell, Column, Row, Table};
use crate::text::value::{Number, plain};

/// Enough rows to tell labels from measurements, and few enough to cost nothing in a wide table.
const ROWS: usize = 100;
/// Bounds the sample of a table with many thousands of columns.
const CELLS: usize = 1 << 18;
/// A word or a number, in bytes: a label or a feature, and no sentence.
const SHORT: usize = 16;

/// The filled cells of one column, from rows all through its tables.
pub(super) struct Sample<'a> {
    pub column: &'a Column,
    /// The column is at one position in every row, as in a CSV file.
    pub is_in_grid: bool,
    /// How many rows were looked at.
    rows: usize,
    cells: Vec<Cell<'a>>,
}

impl<'a> Sample<'a> {
    /// In the order of the first table's columns.
    pub fn of_each_column(tables: impl IntoIterator<Item = &'a Table>) -> Vec<Self> {
        let tables: Vec<_> = tables.into_iter().collect();
        let Some(first) = tables.first() else {
            return Vec::new();
        };
        let rows: usize = tables.iter().map(|table| table.len()).sum();
        let step = rows.div_ceil(ROWS).max(1);
        let empty = |column| Self {
            column,
            is_in_grid: first.is_grid(),
            rows: rows.div_ceil(step),
            cells: Vec::new(),
        };
        let mut samples: Vec<_> = first.columns().iter().map(empty).collect();
        let names = first.columns().iter().map(|column| column.name.as_str());
        let positions: HashMap<_, _> = names.zip(0_usize..).collect();
        let cells = (tables.iter().flat_map(|table| table.rows()))
            .step_by(step)
            .flat_map(Row::cells)
            .take(CELLS);
        for cell in cells.filter(|cell| !cell.is_blank()) {
            if let Some(position) = positions.get(cell.name()) {
                samples[*position].cells.push(cell);
            }
        }
        samples
    }

    pub fn name(&self) -> &'a str {
        &self.column.name
    }

    pub fn hint(&self) -> Hint {
        self.column.hint
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn is_mostly_filled(&self) -> bool {
        self.cells.len() * 2 > self.rows
    }

    pub fn is_scalar(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_scalar())
    }

    pub fn is_numeric(&self) -> bool {
        self.is_mostly(|text| Number::parse(text).is_some())
    }

    pub fn is_short(&self) -> bool {
        self.is_scalar() && (self.mean_length() <= SHORT || self.is_numeric())
    }

    pub fn is_feature(&self) -> bool {
        !self.hint().is_input() && self.is_short()
    }

    pub fn holds_phrases(&self) -> bool {
        self.is_scalar() && self.is_mostly(is_phrase)
    }

    pub fn holds_questions(&self) -> bool {
        self.is_mostly(|text| text.trim_end().ends_with(['?', '？']))
    }

    pub fn holds_serials(&self) -> bool {
        self.is_mostly(|text| is_serial(text.trim()))
    }

    /// Whether the values are whole numbers that rise evenly, as the numbers of rows do.
    pub fn is_count(&self) -> bool {
        let number = |cell: &Cell<'_>| plain(&cell.text()).parse::<i64>().ok();
        let step =
            |(last, next)| i64::checked_sub(number(next)?, number(last)?).filter(|step| *step > 0);
        let steps = self
            .cells
            .iter()
            .tuple_windows()
            .map(step)
            .all_equal_value();
        steps.is_ok_and(|step| step.is_some())
    }

    /// Whether the values are a word and a count, as `q1` and `q2` are. Bare numbers may be data.
    pub fn is_numbering(&self) -> bool {
        let word = |cell: &Cell<'_>| {
            let text = cell.text();
            let word = text.trim_end_matches(|c: char| c.is_ascii_digit());
            (word.contains(char::is_alphabetic) && is_serial(&text)).then(|| word.to_owned())
        };
        let words = self.cells.iter().map(word).all_equal_value();
        self.cells.len() > 1 && words.is_ok_and(|word| word.is_some())
    }

    pub fn distinct(&self) -> usize {
        self.cells.iter().map(|cell| cell.text()).unique().count()
    }

    pub fn is_mostly_distinct(&self) -> bool {
        self.distinct() * 2 > self.cells.len()
    }

    /// Whether no value repeats within its file.
    pub fn is_unique(&self) -> bool {
        let in_file = |cell: &Cell<'a>| (cell.place().source.identity(), cell.text());
        !self.is_empty() && self.cells.iter().map(in_file).all_unique()
    }

    pub fn repeats(&self, other: &Self) -> bool {
        let texts = |sample: &Self| sample.cells.iter().map(|cell| cell.text()).collect_vec();
        texts(self) == texts(other)
    }

    pub fn mean_length(&self) -> usize {
        let total: usize = self.cells.iter().map(|cell| cell.text().len()).sum();
        total / self.cells.len().max(1)
    }

    fn is_mostly(&self, is_so: impl Fn(&str) -> bool) -> bool {
        let count = self.cells.iter().filter(|cell| is_so(&cell.text())).count();
        count * 2 > self.cells.len()
    }
}
