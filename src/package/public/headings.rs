//! What other tables tell about a public table's columns: their names, and which has the ids.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::idx::Idx;
use crate::package::hint::Hint;
use crate::package::table::Naming;
use crate::package::{Column, Table, Value};
use crate::text::value::{id_key, part_of};

/// Enough rows to tell a column of numbers from one of words.
const ROWS_COMPARED: usize = 20;

/// Columns, each with whether it holds numbers.
type Heading = Vec<(Column, bool)>;

/// A first column under any name holds ids, if it has those of the test data and no others.
pub(super) fn mark_ids(public: Vec<&mut Table>, test_data: &[&Table]) {
    let is_id = |column: &Column| matches!(column.hint, Hint::Id | Hint::MaybeId);
    let first_cells = |table: &Table| -> HashSet<_> {
        let cells = table.rows().filter_map(|row| row.cell(Idx::FIRST));
        cells
            .map(|cell| part_of(cell.text(), id_key).into_owned())
            .collect()
    };
    let with_ids = test_data
        .iter()
        .filter(|it| it.len() > 1 && it.columns().first().is_some_and(is_id));
    let by_length: HashMap<_, _> = with_ids
        .map(|table| (table.len(), (table, OnceCell::new())))
        .collect();
    for table in public
        .into_iter()
        .filter(|it| it.is_grid() && !it.columns().iter().any(is_id))
    {
        if let Some((data, ids)) = by_length.get(&table.len())
            && *ids.get_or_init(|| first_cells(data)) == first_cells(table)
        {
            let mut hint = Some(Hint::Id);
            table.update_columns(|column| column.hint = hint.take().unwrap_or(column.hint));
        }
    }
}

/// Gives a table that has no header the names of one whose columns hold the same kinds of value.
pub(super) fn share(public: Vec<&mut Table>, test_data: &[&Table]) {
    let (mut bare, named): (Vec<_>, Vec<_>) = public.into_iter().partition(|it| is_bare(it));
    if bare.is_empty() {
        return;
    }
    let names = |heading: &Heading| heading.iter().map(|(it, _)| it.name.clone()).collect_vec();
    let of_data = test_data
        .iter()
        .copied()
        .filter(|table| !is_bare(table))
        .map(heading);
    let of_data = of_data.unique_by(names).collect_vec();
    let answer = of_data
        .iter()
        .flatten()
        .find(|(column, _)| is_answer(column));
    let known = named.iter().map(|table| heading(table)).unique_by(names);
    // A table may have the answer that another lacks, or lack the one that it has.
    let variants = known.chain(of_data.iter().cloned()).flat_map(|whole| {
        let inputs = whole
            .iter()
            .filter(|(it, _)| !is_answer(it))
            .cloned()
            .collect_vec();
        let labelled = inputs.iter().chain(answer).cloned().collect();
        [whole, inputs, labelled]
    });
    let variants = variants.collect_vec();
    for table in &mut bare {
        let own = heading(table);
        let fits = |other: &&Heading| other.iter().map(|it| it.1).eq(own.iter().map(|it| it.1));
        if let Some(fitting) = variants.iter().find(fits) {
            let mut columns = fitting.iter();
            table.update_columns(|column| {
                if let Some((named, _)) = columns.next() {
                    column.clone_from(named);
                }
            });
        }
    }
}

fn is_bare(table: &Table) -> bool {
    (table.columns().iter()).all(|column| column.naming == Naming::Position)
}

fn is_answer(column: &Column) -> bool {
    matches!(column.hint, Hint::Answer | Hint::Outcome)
}

fn heading(table: &Table) -> Heading {
    let mut balance = vec![0_isize; table.columns().len()];
    for cell in table.rows().take(ROWS_COMPARED).flat_map(|row| row.cells()) {
        let value = Value::from(cell);
        if value.is_filled() {
            balance[cell.column.get()] += if value.number().is_some() { 1 } else { -1 };
        }
    }
    let holds_numbers = balance.into_iter().map(|balance| balance > 0);
    table.columns().iter().cloned().zip(holds_numbers).collect()
}
