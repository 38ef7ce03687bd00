//! Joins hidden labels to the public table that has their inputs.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::iter::repeat;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::{Itertools, izip};

use super::PublicFile;
use crate::package::formats::Storage;
use crate::package::names::Name;
use crate::package::table::Naming;
use crate::package::{Cell, Column, Role, Row, RowIdx, Table};

/// Enough rows to tell a table about the same cases from one that only counts from 1 too.
const ROWS_COMPARED: usize = 100;

pub struct Join {
    pub table: Arc<Table>,
    /// The name of its [`PublicFile`].
    pub file: String,
    pub storage: Storage,
    /// For each hidden row.
    rows: Vec<Option<RowIdx>>,
    /// For each public column, whether the hidden table has it too.
    is_shared: Vec<bool>,
}

/// How much a table looks like the test set. Earlier fields outweigh later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_named_test: bool,
    has_no_answer: bool,
    is_as_long: bool,
}

impl Join {
    /// Finds the partner of a hidden table, and marks the inputs that it makes public.
    pub fn best(hidden: &mut Table, public: &[PublicFile]) -> Option<Self> {
        let files =
            (public.iter()).filter(|file| !Name::new(&file.name).file().contains("submission"));
        let (join, agreeing) = files
            .flat_map(|file| izip!(repeat(file), &file.tables, &file.storage))
            .filter(|(_, table, _)| table.file() != hidden.file())
            .filter(|(_, table, _)| table.column(Role::Input).is_some())
            .sorted_by_key(|(_, table, _)| Reverse(rank(hidden, table)))
            .filter_map(|(file, table, storage)| Self::new(hidden, &file.name, table, storage))
            .find_map(|join| {
                let agreeing = join.agreeing_columns(hidden);
                join.fits(hidden, &agreeing).then_some((join, agreeing))
            })?;
        hidden.update_columns(|column| {
            column.is_public = column.role == Role::Input && agreeing.contains(&column.name);
        });
        Some(join)
    }

    pub fn row(&self, hidden: RowIdx) -> Option<Row<'_>> {
        Some(self.table.row(self.rows[hidden.get()]?))
    }

    pub fn added_inputs(&self, hidden: RowIdx) -> impl Iterator<Item = Cell<'_>> {
        (self.row(hidden).into_iter().flat_map(Row::cells))
            .filter(|cell| cell.role() == Role::Input && !self.is_shared[cell.column.get()])
    }

    /// None unless most of the hidden rows have a partner.
    fn new(hidden: &Table, file: &str, table: &Arc<Table>, storage: &Storage) -> Option<Self> {
        let rows = partners(hidden, table)?;
        if rows.iter().flatten().count() * 2 <= rows.len() {
            return None;
        }
        let names = own_names(hidden);
        let is_shared = |column: &Column| names.contains(column.name.as_str());
        Some(Self {
            table: Arc::clone(table),
            file: file.to_owned(),
            storage: storage.clone(),
            rows,
            is_shared: table.columns().iter().map(is_shared).collect(),
        })
    }

    /// The names of the columns whose values are mostly the same in both tables.
    fn agreeing_columns(&self, hidden: &Table) -> HashSet<String> {
        let mut balance = HashMap::<_, isize>::default();
        let pairs = (hidden.rows()).filter_map(|row| Some((row, self.row(row.index())?)));
        for (own, public) in pairs.take(ROWS_COMPARED) {
            let public: HashMap<_, _> = public.cells().map(|cell| (cell.name(), cell)).collect();
            for cell in own.cells() {
                let is_same = (public.get(cell.name())).is_some_and(|other| agree(cell, *other));
                *balance.entry(cell.name()).or_default() += if is_same { 1 } else { -1 };
            }
        }
        let agreeing = balance.into_iter().filter(|(_, balance)| *balance > 0);
        agreeing.map(|(name, _)| name.to_owned()).collect()
    }

    /// Shared ids are not enough: a training set may count from 1 just as the test set does.
    fn fits(&self, hidden: &Table, agreeing: &HashSet<String>) -> bool {
        let public_names = own_names(&self.table);
        let inputs = hidden.with_role(Role::Input);
        let mut shared = inputs
            .map(|column| &hidden.columns()[column].name)
            .filter(|name| public_names.contains(name.as_str()))
            .peekable();
        if shared.peek().is_some() {
            return shared.all(|name| agreeing.contains(name));
        }
        let rank = rank(hidden, &self.table);
        if hidden.column(Role::Input).is_some() {
            return rank.is_named_test && rank.is_as_long;
        }
        let has_ids = self.table.column(Role::Id).is_some();
        let answer = hidden
            .column(Role::Answer)
            .map(|answer| &hidden.columns()[answer].name);
        let has_same_answers = answer.is_some_and(|name| agreeing.contains(name));
        rank.is_named_test
            || (rank.has_no_answer && has_ids)
            || (rank.is_as_long && has_same_answers)
    }
}

fn rank(hidden: &Table, table: &Table) -> Rank {
    let name = Name::new(&table.file().short());
    Rank {
        is_named_test: name.suggests_tests() && !name.is_support(),
        has_no_answer: table.column(Role::Answer).is_none() && !name.is_support(),
        is_as_long: table.len() == hidden.len(),
    }
}

/// For each hidden row, the public row with its id. Tables without ids go by the order of rows.
fn partners(hidden: &Table, public: &Table) -> Option<Vec<Option<RowIdx>>> {
    if hidden.column(Role::Id).is_none() || public.column(Role::Id).is_none() {
        let in_order = public.rows().map(|row| Some(row.index()));
        return (public.len() == hidden.len()).then(|| in_order.collect());
    }
    let mut by_id = HashMap::<Cow<'_, str>, _>::default();
    let partner = |(row, alongside): (Row<'_>, Option<Row<'_>>)| {
        let id = row.id()?;
        // The two files are mostly in one order, and then need no index.
        if let Some(alongside) = alongside.filter(|other| other.id().as_ref() == Some(&id)) {
            return Some(alongside.index());
        }
        if by_id.is_empty() {
            by_id.extend(
                public
                    .rows()
                    .map(|row| (row.id().unwrap_or_default(), row.index())),
            );
        }
        by_id.get(&*id).copied()
    };
    let alongside = public.rows().map(Some).chain(repeat(None));
    Some(hidden.rows().zip(alongside).map(partner).collect())
}

fn own_names(table: &Table) -> HashSet<&str> {
    (table.columns().iter())
        .filter(|column| column.naming == Naming::Own)
        .map(|column| column.name.as_str())
        .collect()
}

fn agree(a: Cell<'_>, b: Cell<'_>) -> bool {
    let number = |cell: Cell<'_>| cell.text().trim().parse::<f64>().ok();
    a.text().trim() == b.text().trim() || (number(a).is_some() && number(a) == number(b))
}
