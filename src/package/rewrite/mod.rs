//! Writes a package's data again with the contents of cases moved about, for probes to run on.
//!
//! Nothing is written to disk, and whatever doesn't move keeps its place and its spelling.

mod database;
mod encoding;
mod splice;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::mem::discriminant;

use itertools::Itertools;

use super::formats::Storage;
use super::twins::Layout;
use super::{Case, Cell, Package, Role, Row, Tree};
use crate::idx::Idx;

/// The case `to` gets what `from` had.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Idx<Case>,
    pub from: Idx<Case>,
}

/// What moves. Ids, tags and weights never do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Moved {
    #[default]
    Contents,
    Answers,
}

/// Files by their names in the package.
type Rewritten = Vec<(String, Vec<u8>)>;

/// A row as one file stores it.
#[derive(Clone, Copy)]
struct Stored<'a> {
    file: &'a str,
    storage: &'a Storage,
    row: Row<'a>,
}

/// A move between two stored rows.
#[derive(Clone, Copy)]
struct Edit<'a> {
    to: Stored<'a>,
    from: Stored<'a>,
    moved: Moved,
}

impl Package {
    /// The files that the moves change. None if a case doesn't fit the place that it is to take.
    pub fn rewrite(&self, moves: &[Move], moved: Moved) -> Option<Rewritten> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        let edits = moves.iter().flat_map(|step| self.edits(*step, moved));
        for edit in edits.filter(|edit| edit.moving(edit.to.row).next().is_some()) {
            by_file.entry(edit.to.file).or_default().push(edit);
        }
        let files = by_file.values().map(|edits| apply(&self.tree, edits));
        Some(files.collect::<Option<Vec<_>>>()?.concat())
    }

    fn edits(&self, step: Move, moved: Moved) -> impl Iterator<Item = Edit<'_>> {
        let to = &self.cases[step.to];
        let from = &self.cases[step.from];
        let own = layouts(to).map(move |stored| {
            let alike = from
                .twins
                .iter()
                .find(|twin| Layout::of(twin) == Layout::of(stored));
            (Stored::of(stored), Stored::of(alike.unwrap_or(from)))
        });
        let public = match moved {
            Moved::Contents => self.stored_in_public(to).zip(self.stored_in_public(from)),
            Moved::Answers => None,
        };
        own.chain(public)
            .map(move |(to, from)| Edit { to, from, moved })
    }

    /// The case's public row, if it is in a file that the evaluator can read.
    fn stored_in_public<'a>(&'a self, case: &'a Case) -> Option<Stored<'a>> {
        let join = case.table.join.as_ref()?;
        let row = case.public_row()?;
        let is_own = self.tree.file_name(&join.file) == *row.table().file();
        let file = self.tree.find(&join.file)?;
        is_own.then_some(Stored {
            file: &file.name,
            storage: &join.storage,
            row,
        })
    }
}

impl<'a> Stored<'a> {
    fn of(case: &'a Case) -> Self {
        Self {
            file: &case.table.file,
            storage: &case.table.storage,
            row: case.row(),
        }
    }
}

impl<'a> Edit<'a> {
    fn moving(self, row: Row<'a>) -> impl Iterator<Item = Cell<'a>> {
        row.cells().filter(move |cell| match self.moved {
            Moved::Contents => cell.role().is_secret(),
            Moved::Answers => cell.role() == Role::Answer,
        })
    }

    /// Each cell that changes, with the one that replaces it: by name, or between formats by role.
    fn pairs(self) -> Option<Vec<(Cell<'a>, Cell<'a>)>> {
        let mut old = self.moving(self.to.row).collect_vec();
        let mut new = self.moving(self.from.row).collect_vec();
        let is_one_format = self.to.row.table().is_json() == self.from.row.table().is_json()
            && discriminant(self.to.storage) == discriminant(self.from.storage);
        let key = |cell: &Cell<'a>| {
            let name = if is_one_format { cell.name() } else { "" };
            (name, cell.role())
        };
        old.sort_by_key(key);
        new.sort_by_key(key);
        let fit = old.iter().map(key).eq(new.iter().map(key));
        fit.then(|| old.into_iter().zip(new).collect())
    }
}

fn layouts(case: &Case) -> impl Iterator<Item = &Case> {
    std::iter::once(case).chain(&case.twins)
}

/// The edits are all to one file.
fn apply(tree: &Tree, edits: &[Edit<'_>]) -> Option<Rewritten> {
    let Stored { file, storage, .. } = edits.first()?.to;
    let file = match storage {
        Storage::Verbatim => encoding::text(tree, file, &splice::apply(edits)?),
        Storage::Yaml => encoding::text(tree, file, &splice::to_yaml(&splice::apply(edits)?)),
        Storage::Database(_) => encoding::bytes(tree, file, |old| database::apply(old, edits)),
        Storage::Binary => None,
        Storage::Files(names) => {
            let pairs = edits.last()?.pairs()?.into_iter();
            let name = |cell: Cell<'_>| &names[cell.column.get()];
            return (pairs.map(|(old, new)| encoding::text(tree, name(old), &new.text())))
                .collect();
        }
    };
    Some(vec![file?])
}
