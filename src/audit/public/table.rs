//! The public rows of a package.

use std::sync::Arc;

use crate::idx::Idx;
use crate::package::Record;
use crate::package::{self, Case, Package, Side};

/// Owns its rows, so that a bank can keep them.
pub enum Table {
    Visible(Vec<Case>),
    File(Arc<package::Table>),
}

impl Table {
    /// Each table that has rows.
    pub fn all_of(package: &Package) -> Vec<Self> {
        let visible = Self::Visible(package.cases_on(Side::Visible).cloned().collect());
        let files = package.public.iter().flat_map(|file| &file.tables);
        let tables = [visible].into_iter().chain(files.cloned().map(Self::File));
        tables
            .filter(|table| table.records().next().is_some())
            .collect()
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let count = match self {
            Self::Visible(cases) => cases.len(),
            Self::File(table) => table.len(),
        };
        (0..count).map(move |row| match self {
            Self::Visible(cases) => Record::Case(&cases[row]),
            Self::File(table) => Record::Row(table.row(Idx::new(row))),
        })
    }
}
