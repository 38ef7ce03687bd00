//! Which hidden case each row of a public table is about.

use std::borrow::Cow;

use foldhash::HashMap;
use itertools::Itertools;

use crate::audit::public::hidden::{Hidden, Secret};
use crate::audit::public::{bars, spread};
use crate::package::Record;
use crate::package::Role;
use crate::text::value::id_key;

pub type Pair<'a> = (Record<'a>, &'a Secret<'a>);

/// The hidden cases, by id and in order.
pub struct HiddenIds<'a> {
    cases: &'a [Secret<'a>],
    by_id: HashMap<&'a str, &'a Secret<'a>>,
}

pub struct Pairs<'a> {
    /// Never empty.
    pub pairs: Vec<Pair<'a>>,
    /// The column that names the rows.
    pub id_column: Option<Cow<'a, str>>,
    /// Some rows are about no hidden case.
    pub has_other_rows: bool,
}

impl<'a> HiddenIds<'a> {
    pub fn of(hidden: &'a Hidden<'a>) -> Self {
        let cases = &hidden.cases;
        let by_id = cases.iter().map(|secret| (id_key(&secret.case.id), secret));
        Self {
            cases,
            by_id: by_id.collect(),
        }
    }

    /// By id, or else by position if there is a row for each case.
    pub fn pair(&self, rows: &[Record<'a>]) -> Option<Pairs<'a>> {
        let id_column = self.id_column(rows);
        let mut pairs = Vec::new();
        let is_as_long = rows.len() == self.cases.len();
        // Cases are numbered from 1, and the table may count from 0.
        let goes_by_order = is_as_long && self.cases.iter().all(|it| it.case.numbered);
        if let Some(name) = id_column.as_ref().filter(|_| !goes_by_order) {
            let pair = |row: &Record<'a>| Some((*row, self.case_of(*row, name)?));
            pairs.extend(rows.iter().filter_map(pair));
        }
        if pairs.is_empty() && is_as_long {
            pairs.extend(rows.iter().copied().zip(self.cases));
        }
        if has_other_inputs(*pairs.first()?) {
            return None;
        }
        Some(Pairs {
            has_other_rows: pairs.len() < rows.len(),
            pairs,
            id_column,
        })
    }

    /// The table's own ids, or else a column that is mostly hidden ids.
    fn id_column(&self, rows: &[Record<'a>]) -> Option<Cow<'a, str>> {
        let mut first_row = rows.first()?.values().into_iter();
        if let Some(own) = first_row.find(|named| named.role == Role::Id) {
            return Some(own.name);
        }
        let sample = spread(rows, bars::SCREENED_ROWS).collect_vec();
        let mut cases_named = Vec::new();
        for named in sample.iter().flat_map(|row| row.values()) {
            if let Some(secret) = self.by_id.get(id_key(&named.value.text())) {
                cases_named.push((named.name, secret.index));
            }
        }
        let counts = cases_named.into_iter().unique().counts_by(|(name, _)| name);
        let (count, name) = counts
            .into_iter()
            .map(|(name, count)| (count, name))
            .max()?;
        (2 * count > sample.len()).then_some(name)
    }

    fn case_of(&self, row: Record<'_>, id_column: &str) -> Option<&'a Secret<'a>> {
        let id = row.id().or_else(|| {
            let mut values = row.values().into_iter();
            Some(values.find(|named| named.name == id_column)?.value.text())
        })?;
        self.by_id.get(id_key(&id)).copied()
    }
}

/// Ids may repeat between files, as when both count from 1.
fn has_other_inputs((row, secret): Pair<'_>) -> bool {
    let shown = row.columns().into_iter();
    let shown: HashMap<_, _> = shown.map(|named| (named.name, named.value)).collect();
    let mut same = 0;
    let mut different = 0;
    for own in secret.record().columns() {
        match shown.get(&own.name) {
            Some(_) if own.role != Role::Input => {}
            Some(other) if other.is_same(own.value) => same += 1,
            Some(_) => different += 1,
            None => {}
        }
    }
    different > 0 && different >= same
}
