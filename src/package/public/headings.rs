//! Names the columns of a public table that has no header, after a table that has one.

use itertools::Itertools;

use crate::package::hint::Hint;
use crate::package::table::Naming;
use crate::package::{Column, Table, Value};

/// Enough rows to tell a column of numbers from one of words.
const ROWS_COMPARED: usize = 20;

/// Columns, each with whether it holds numbers.
type Heading = Vec<(Column, bool)>;

pub(super) fn share<'a>(public: Vec<&mut Table>, test_data: impl Iterator<Item = &'a Table>) {
    let (mut bare, named): (Vec<_>, Vec<_>) = public.into_iter().partition(|it| is_bare(it));
    if bare.is_empty() {
        return;
    }
    let names = |heading: &Heading| heading.iter().map(|(it, _)| it.name.clone()).collect_vec();
    let of_data = test_data.filter(|table| !is_bare(table)).map(heading);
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
