//! Finds the separator of a CSV file, where its table starts, and whether it has a header.

use std::cmp::Reverse;

use super::delimited::Lines;
use crate::package::Column;
use crate::package::hint::{Hint, is_phrase, is_serial, is_wordy};
use crate::source::Span;
use crate::text::value::Number;

/// In the order of preference. Text has commas of its own, but seldom tabs.
const SEPARATORS: [u8; 4] = [b'\t', b',', b';', b'|'];
/// Room for a title and notes, and enough rows under them to see a table.
const PREVIEW_ROWS: usize = 24;
/// Votes for a header. A familiar name outweighs one cell that looks like data, but not a sentence
/// above other sentences.
const SIGN: isize = 1;
const STRONG_SIGN: isize = 2;

pub(super) struct Header<'a> {
    pub separator: u8,
    pub columns: Vec<Column>,
    /// Spreadsheets pad a header with empty cells, which rows need not have.
    pub least_width: usize,
    /// Empty if there is no header.
    pub headings: Vec<&'a str>,
    pub body_start: usize,
}

struct Line<'a> {
    span: Span,
    cells: Vec<&'a str>,
}

/// How much a line looks like the first of a table. Earlier fields outweigh later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StartRank {
    familiar_names: usize,
    opens_columns: bool,
    lines_as_wide: usize,
    line: Reverse<usize>,
}

impl<'a> Header<'a> {
    pub fn find(text: &'a str, start: usize) -> Self {
        let previews = SEPARATORS.map(|separator| (separator, preview(text, start, separator)));
        let starts = previews.iter().rev().flat_map(|(separator, lines)| {
            (0..lines.len()).map(move |start| (*separator, &lines[..], start))
        });
        match starts.max_by_key(|(_, lines, start)| rank(lines, *start)) {
            Some((separator, lines, start)) => {
                Self::new(separator, &lines[start], &lines[start + 1..])
            }
            None => Self {
                separator: SEPARATORS[0],
                columns: Vec::new(),
                least_width: 0,
                headings: Vec::new(),
                body_start: text.len(),
            },
        }
    }

    fn new(separator: u8, first: &Line<'a>, below: &[Line<'_>]) -> Self {
        let positions = 0..first.cells.len();
        let votes = positions
            .clone()
            .map(|position| vote(first, below, position));
        // In doubt it is data, which is searched for and never quoted.
        let is_header = votes.sum::<isize>() > 0;
        let last_filled = first.cells.iter().rposition(|cell| !cell.is_empty());
        Self {
            separator,
            least_width: last_filled.map_or(0, |last| last + 1),
            columns: if is_header {
                Column::headed(first.cells.iter().copied())
            } else {
                positions.map(Column::numbered).collect()
            },
            headings: if is_header {
                first.cells.clone()
            } else {
                Vec::new()
            },
            body_start: if is_header {
                first.span.end
            } else {
                first.span.start
            },
        }
    }
}

impl Line<'_> {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

fn preview(text: &str, start: usize, separator: u8) -> Vec<Line<'_>> {
    let mut lines = Lines::new(text, start, separator.into());
    let next = || {
        let span = lines.advance()?;
        let cells = lines.texts().collect();
        Some(Line { span, cells })
    };
    std::iter::from_fn(next).take(PREVIEW_ROWS).collect()
}

fn rank(lines: &[Line<'_>], start: usize) -> StartRank {
    let line = &lines[start];
    let rest = &lines[start..];
    let is_as_wide = |other: &&Line<'_>| other.cells.len() == line.cells.len();
    let lines_as_wide = rest.iter().filter(is_as_wide).count();
    let is_familiar = |cell: &&&str| !is_number(cell) && Hint::of(cell).is_familiar();
    let familiar = line.cells.iter().filter(is_familiar).take(2).count();
    // One familiar word may be a value, unless only a title is above it.
    let follows_title = lines[..start]
        .iter()
        .all(|above| above.filled() < line.filled());
    StartRank {
        familiar_names: if follows_title || familiar > 1 {
            familiar
        } else {
            0
        },
        opens_columns: line.filled() > 1 && lines_as_wide * 2 >= rest.len(),
        lines_as_wide,
        line: Reverse(start),
    }
}

/// Positive if the first line's cell looks like a heading for those below, negative if like one of them.
fn vote(first: &Line<'_>, below: &[Line<'_>], position: usize) -> isize {
    let cell = first.cells[position];
    let values: Vec<_> = (below.iter())
        .filter(|line| line.cells != first.cells)
        .filter_map(|line| line.cells.get(position).copied())
        .filter(|value| !value.is_empty())
        .collect();
    let are_mostly = |is_so: fn(&str) -> bool| {
        values.iter().filter(|value| is_so(value)).count() * 2 > values.len()
    };
    // pandas numbers the columns that have no names, after a column for the index.
    let is_position = cell.parse().is_ok_and(|n: usize| n.abs_diff(position) <= 1);
    if cell.is_empty() || is_position {
        return 0;
    }
    if is_number(cell) || values.contains(&cell) {
        return -SIGN;
    }
    match Hint::of(cell) {
        Hint::Id => 2 * STRONG_SIGN,
        Hint::Unknown if is_wordy(cell) && are_mostly(is_wordy) => -STRONG_SIGN - SIGN,
        Hint::Unknown if is_phrase(cell) => -SIGN,
        Hint::Unknown if are_mostly(is_number) => SIGN,
        Hint::Unknown if cell.contains(' ') || is_serial(cell) => 0,
        Hint::Unknown if are_mostly(is_phrase) || are_mostly(is_serial) => SIGN,
        Hint::Unknown => 0,
        _ => STRONG_SIGN,
    }
}

pub(super) fn is_number(text: &str) -> bool {
    Number::parse(text).is_some()
}
