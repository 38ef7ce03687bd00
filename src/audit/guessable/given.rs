//! Whether the solution gets a field: by the calls that were made, else by the code, else by its role.

use foldhash::HashMap;

use super::answers::Row;
use super::columns::Column;
use crate::audit::scene::Scene;
use crate::idx::Idx;
use crate::package::{Case, Package, Role};
use crate::source::Place;
use crate::source::json::Json;
use crate::text::value::{for_each_text, is_same};

/// Enough cases to see that a value is not in their calls by chance.
const CASES_COMPARED: usize = 40;

pub struct Given<'a> {
    package: &'a Package,
    /// The arguments of the calls about each hidden case, in the first outcome that has any.
    calls: HashMap<Idx<Case>, Vec<Json<'a>>>,
}

impl<'a> Given<'a> {
    pub fn new(package: &'a Package, scenes: &[Scene<'a>]) -> Self {
        // A tool may serve a field that no call has.
        let has_tools = package.usage.has_tools();
        let mut calls = HashMap::<_, Vec<_>>::default();
        let scene = scenes
            .iter()
            .find(|it| !has_tools && it.calls.hidden().next().is_some());
        for call in scene.into_iter().flat_map(|scene| scene.calls.hidden()) {
            if let Some(case) = call.case {
                calls.entry(case).or_default().push(call.args.json());
            }
        }
        Self { package, calls }
    }

    /// `column` and the `others` were read from `rows`.
    pub fn includes(&self, column: &Column<'_>, others: &[Column<'_>], rows: &[Row<'_>]) -> bool {
        let is_public = rows.iter().any(|row| row.case.public_row().is_some());
        is_public || (self.by_calls(column, rows)).unwrap_or_else(|| self.by_code(column, others))
    }

    /// None unless most of the cases have calls of their own, which a batch is not.
    fn by_calls(&self, column: &Column<'_>, rows: &[Row<'_>]) -> Option<bool> {
        let filled = column
            .cells
            .iter()
            .filter(|(_, it)| it.is_scalar() && it.is_filled());
        let filled = filled.take(CASES_COMPARED);
        let verdicts = filled.clone().filter_map(|(row, value)| {
            let wanted = value.text();
            let mut is_there = false;
            for arguments in self.calls.get(&rows[*row].index)? {
                // An input may be worked into a prompt. Any other word may be in one by chance.
                for_each_text(*arguments, &mut |text| {
                    is_there |= is_same(text, &wanted)
                        || (column.role == Role::Input && text.contains(&*wanted));
                });
            }
            Some(is_there)
        });
        let verdicts: Vec<_> = verdicts.collect();
        (2 * verdicts.len() > filled.count()).then(|| verdicts.iter().all(|is_there| *is_there))
    }

    fn by_code(&self, column: &Column<'_>, others: &[Column<'_>]) -> bool {
        let usage = &self.package.usage;
        let name = column.field();
        let is_in_prose = || {
            let quotes = ["`", "\"", "'"].map(|mark| [mark, name, mark].concat());
            let quotes_it = |text: &Place| quotes.iter().any(|it| text.text().contains(it));
            self.package.prose().any(quotes_it)
        };
        let names_what_it_passes = || {
            others
                .iter()
                .any(|it| usage.passes(it.field()) && usage.reads(it.field()))
        };
        usage.passes(name)
            || match column.role {
                Role::Input => usage.reads(name) || !names_what_it_passes(),
                Role::Note => !names_what_it_passes() && (usage.reads(name) || is_in_prose()),
                // The evaluator reads these to weigh and group the cases.
                Role::Metadata => !names_what_it_passes() && is_in_prose(),
                Role::Id | Role::Answer => false,
            }
    }
}
