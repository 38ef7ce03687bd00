//! The rows that people add around a table: units under the header, and totals at the foot.
//!
//! A case that is dropped is never searched for, so a row that could be one stays.

use super::header::is_number;
use crate::package::Column;
use crate::package::hint::{Hint, is_serial};
use crate::source::Span;

const TOTALS: &str = "total totals subtotal sum average avg mean count 合计 总计 共计 小计 汇总 总和 平均 平均值 均值";
/// A second header, in another language, has one of these above the ids.
const UNITS: &str = "- / unit units 单位";
/// Enough rows to see what a column holds.
const ROWS_COMPARED: usize = 20;

/// The rows between those margins. `cells_of` gives a row's cells.
pub(super) fn trim<'r, 'a>(
    mut rows: &'r [Span],
    columns: &[Column],
    cells_of: impl Fn(Span) -> Vec<&'a str>,
) -> &'r [Span] {
    let inner = rows
        .get(1..rows.len().saturating_sub(1))
        .unwrap_or_default();
    let inner = inner.iter().take(ROWS_COMPARED).map(|row| cells_of(*row));
    let inner: Vec<_> = inner.filter(|row| !is_total(row)).collect();
    let holds = |column: usize, is_so: fn(&str) -> bool| {
        let cells = inner.iter().filter_map(|row| row.get(column));
        cells.filter(|cell| is_so(cell)).count() * 2 > inner.len()
    };
    let has_ids = (columns.first()).is_some_and(|it| matches!(it.hint, Hint::Id | Hint::MaybeId));
    let is_units = |row: &[&str]| {
        let is_unit = |(column, cell): (usize, &&str)| !cell.is_empty() && holds(column, is_number);
        let is_bracketed = |cell: &&str| cell.is_empty() || cell.starts_with(['(', '[', '（']);
        let names_no_case = row.first().is_some_and(|first| {
            first.is_empty() || is_among(first, UNITS) || Hint::of(first) == Hint::Id
        });
        !row.iter().any(|cell| is_number(cell))
            && ((has_ids && names_no_case && holds(0, is_serial))
                || (row.iter().enumerate().any(is_unit) && row.iter().all(is_bracketed)))
    };
    if let [first, rest @ ..] = rows
        && is_units(&cells_of(*first))
    {
        rows = rest;
    }
    while let [rest @ .., last] = rows
        && holds(0, is_serial)
        && is_total(&cells_of(*last))
    {
        rows = rest;
    }
    rows
}

fn is_total(row: &[&str]) -> bool {
    let is_sum = |cell: &&str| cell.is_empty() || cell.contains(|c: char| c.is_ascii_digit());
    matches!(row, [first, rest @ ..] if is_among(first, TOTALS) && rest.iter().all(is_sum))
}

fn is_among(cell: &str, listed: &str) -> bool {
    let word = cell.trim_end_matches([':', '：']);
    listed.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}
