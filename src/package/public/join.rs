//! Joins hidden labels to the public table that has their inputs, and public inputs to their labels.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::iter::repeat;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::{Itertools, izip};

use super::PublicFile;
use crate::idx::Idx;
use crate::package::formats::{Format, Storage};
use crate::package::names::Name;
use crate::package::table::Naming;
use crate::package::{Case, Cell, Column, Flaw, Role, Row, RowIdx, Side, Table, Unread, Value};
use crate::text::value::{id_key, part_of};

/// A row of one of the joined tables.
type Partner = (Idx<Arc<Table>>, RowIdx);

/// Enough rows to tell a table about the same cases from one that only counts from 1 too.
const ROWS_COMPARED: usize = 100;
/// With more than one hidden answer in this many left over, the tables were not made for each other.
const ROWS_PER_UNJOINED: usize = 20;

pub struct Join {
    /// One table, or the shards of one. Never empty.
    tables: Vec<Arc<Table>>,
    /// The name of the first one's [`PublicFile`].
    pub file: String,
    pub storage: Storage,
    /// For each hidden row.
    rows: Vec<Option<Partner>>,
    /// For each public column, whether the hidden table has it too.
    is_shared: Vec<bool>,
}

/// A public table, and where it is kept.
type Kept<'a> = (&'a PublicFile, &'a Arc<Table>, &'a Storage);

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
        let tables = with_inputs(public).filter(|(_, table, _)| table.file() != hidden.file());
        let tables = tables.collect_vec();
        let of_test = tables
            .iter()
            .copied()
            .filter(|(_, table, _)| is_named_test(table));
        let shards = of_test.into_group_map_by(|(_, table, _)| names(table).collect_vec());
        let shards = shards.into_values().filter(|shards| shards.len() > 1);
        let shards = shards.sorted_by_key(|shards| &shards[0].0.name);
        let (join, agreeing) = (shards.chain(tables.iter().map(|table| vec![*table])))
            .filter(|tables| 2 * length(tables) > hidden.len())
            .map(|tables| (rank(hidden, &tables), tables))
            .sorted_by_key(|(rank, _)| Reverse(*rank))
            .find_map(|(rank, tables)| {
                let join = Self::new(hidden, &tables)?;
                let agreeing = join.agreeing_columns(hidden);
                join.fits(hidden, rank, &agreeing)
                    .then_some((join, agreeing))
            })?;
        hidden.update_columns(|column| {
            column.is_public = column.role == Role::Input && agreeing.contains(&column.name);
        });
        Some(join)
    }

    pub fn row(&self, hidden: RowIdx) -> Option<Row<'_>> {
        let (table, row) = self.rows[hidden.get()]?;
        Some(self.tables[table].row(row))
    }

    pub fn added_inputs(&self, hidden: RowIdx) -> impl Iterator<Item = Cell<'_>> {
        (self.row(hidden).into_iter().flat_map(Row::cells))
            .filter(|cell| cell.role() == Role::Input && !self.is_shared[cell.column.get()])
    }

    /// None unless most of the hidden rows have a partner.
    fn new(hidden: &Table, kept: &[Kept<'_>]) -> Option<Self> {
        let (file, first, storage) = kept.first()?;
        let rows = partners(hidden, &kept.iter().map(|it| &**it.1).collect_vec())?;
        let names = own_names(hidden);
        let is_shared = |column: &Column| names.contains(column.name.as_str());
        Some(Self {
            tables: kept.iter().map(|(_, table, _)| Arc::clone(table)).collect(),
            file: file.name.clone(),
            storage: (*storage).clone(),
            rows,
            is_shared: first.columns().iter().map(is_shared).collect(),
        })
    }

    /// The names of the columns whose values are mostly the same in both tables.
    fn agreeing_columns(&self, hidden: &Table) -> HashSet<String> {
        let mut balance = HashMap::<_, isize>::default();
        let pairs = (hidden.rows()).filter_map(|row| Some((row, self.row(row.index())?)));
        for (own, public) in pairs.take(ROWS_COMPARED) {
            let public: HashMap<_, _> = public.cells().map(|cell| (cell.name(), cell)).collect();
            for cell in own.cells() {
                let other = public.get(cell.name());
                let is_same = other.is_some_and(|other| Value::from(cell).is_same((*other).into()));
                *balance.entry(cell.name()).or_default() += if is_same { 1 } else { -1 };
            }
        }
        let agreeing = balance.into_iter().filter(|(_, balance)| *balance > 0);
        agreeing.map(|(name, _)| name.to_owned()).collect()
    }

    /// Shared ids are not enough: a training set may count from 1 just as the test set does.
    fn fits(&self, hidden: &Table, rank: Rank, agreeing: &HashSet<String>) -> bool {
        let public_names = own_names(&self.tables[0]);
        let inputs = hidden.with_role(Role::Input);
        let mut shared = inputs
            .map(|column| &hidden.columns()[column].name)
            .filter(|name| public_names.contains(name.as_str()))
            .peekable();
        if shared.peek().is_some() {
            return shared.all(|name| agreeing.contains(name));
        }
        if hidden.column(Role::Input).is_some() {
            return rank.is_named_test && rank.is_as_long;
        }
        let has_ids = self.tables[0].column(Role::Id).is_some();
        let answer = hidden
            .column(Role::Answer)
            .map(|answer| &hidden.columns()[answer].name);
        let has_same_answers = answer.is_some_and(|name| agreeing.contains(name));
        rank.is_named_test
            || (rank.has_no_answer && has_ids)
            || (rank.is_as_long && has_same_answers)
    }
}

/// The public test table, if hidden answers are left without the inputs that it should give them.
pub fn unjoined(cases: &[Case], public: &[PublicFile]) -> Option<Flaw> {
    let hidden = cases.iter().filter(|case| case.side == Side::Hidden);
    let lacks_inputs = |case: &&Case| {
        case.row().table().column(Role::Input).is_none()
            && case.twins.is_empty()
            && case.public_row().is_none()
    };
    if hidden.clone().filter(lacks_inputs).count() * ROWS_PER_UNJOINED <= hidden.count() {
        return None;
    }
    let is_test_set = |name: Name| {
        matches!(name.split(), Some("test" | "testing")) || name.path().contains("测试")
    };
    let tables = with_inputs(public).map(|(_, table, _)| table);
    let tables = tables.filter(|table| is_test_set(table.name()) && is_for_all_cases(table));
    // A failed export leaves a table with no rows.
    let is_empty = |file: &&PublicFile| {
        let name = Name::new(&file.text.source.file.short());
        let is_table = Format::of_table(name.extension()) == Some(Format::Delimited);
        is_table && file.tables.is_empty() && is_test_set(name)
    };
    let empty = public
        .iter()
        .filter(is_empty)
        .map(|it| &it.text.source.file);
    let file = tables.map(|table| table.file()).chain(empty).next()?;
    Some(Flaw::unread(Unread::Unjoined, file.clone()))
}

/// Whether a table is for all the cases, unlike `test/17.csv`, which is the input of one.
fn is_for_all_cases(table: &Table) -> bool {
    let file = Name::new(&table.file().short());
    !table.title.is_empty()
        || !file.stem().contains(char::is_numeric)
        || file.stem().contains("-of-")
}

/// Ties a table of inputs to its table of labels, as `X_train.npy` to `y_train.npy`.
pub fn add_labels(tables: Vec<&mut Table>) {
    let has = |table: &Table, role| table.column(role).is_some();
    let split = |table: &Table| table.name().split().map(str::to_owned);
    let (labels, others): (Vec<_>, Vec<_>) =
        tables.into_iter().partition(|it| !has(it, Role::Input));
    let labels = labels.into_iter().filter(|it| has(it, Role::Answer));
    let labels: HashMap<_, _> = labels
        .filter_map(|it| Some((split(it)?, Arc::new(it.clone()))))
        .collect();
    for table in others
        .into_iter()
        .filter(|it| !labels.is_empty() && !has(it, Role::Answer))
    {
        if let Some(labels) = split(table).and_then(|split| labels.get(&split))
            && let Some(rows) = partners(table, &[labels])
        {
            let rows = rows.into_iter().map(|partner| Some(partner?.1));
            table.labels = Some((Arc::clone(labels), rows.collect()));
        }
    }
}

fn with_inputs(public: &[PublicFile]) -> impl Iterator<Item = Kept<'_>> {
    let files = public
        .iter()
        .filter(|file| !file.tables.is_empty() && !Name::new(&file.name).is_submission());
    let tables = files.flat_map(|file| izip!(repeat(file), &file.tables, &file.storage));
    tables.filter(|(_, table, _)| table.column(Role::Input).is_some())
}

fn is_named_test(table: &Table) -> bool {
    let name = table.name();
    name.suggests_tests() && !name.is_support()
}

fn length(tables: &[Kept<'_>]) -> usize {
    tables.iter().map(|(_, table, _)| table.len()).sum()
}

fn rank(hidden: &Table, tables: &[Kept<'_>]) -> Rank {
    let first = tables[0].1;
    Rank {
        is_named_test: is_named_test(first),
        has_no_answer: first.column(Role::Answer).is_none() && !first.name().is_support(),
        is_as_long: length(tables) == hidden.len(),
    }
}

/// For each row, the other row with its id. Tables without ids go by the order of rows. None unless
/// most rows have a partner.
fn partners(own: &Table, others: &[&Table]) -> Option<Vec<Option<Partner>>> {
    let rows = || {
        (others.iter().zip(0..))
            .flat_map(|(table, at)| table.rows().map(move |row| (Idx::new(at), row)))
    };
    let place = |(table, row): (_, Row<'_>)| (table, row.index());
    if own.column(Role::Id).is_none() || others.first()?.column(Role::Id).is_none() {
        return (rows().count() == own.len()).then(|| rows().map(place).map(Some).collect());
    }
    let mut by_id = HashMap::default();
    let partner = |(row, alongside): (Row<'_>, Option<(_, Row<'_>)>)| {
        let id = key(row)?;
        // The two files are mostly in one order, and then need no index.
        if let Some(alongside) = alongside.filter(|(_, other)| key(*other).as_ref() == Some(&id)) {
            return Some(place(alongside));
        }
        if by_id.is_empty() {
            by_id.extend(rows().map(|other| (key(other.1).unwrap_or_default(), place(other))));
        }
        by_id.get(&*id).copied()
    };
    let alongside = rows().map(Some).chain(repeat(None));
    let partners = own.rows().zip(alongside).map(partner).collect_vec();
    (2 * partners.iter().flatten().count() > partners.len()).then_some(partners)
}

fn key(row: Row<'_>) -> Option<Cow<'_, str>> {
    Some(part_of(row.id()?, id_key))
}

fn names(table: &Table) -> impl Iterator<Item = &str> {
    table.columns().iter().map(|column| column.name.as_str())
}

fn own_names(table: &Table) -> HashSet<&str> {
    (table.columns().iter())
        .filter(|column| column.naming == Naming::Own)
        .map(|column| column.name.as_str())
        .collect()
}
