//! The rows that one side has more than once. They show how often rows agree with no copying.

use foldhash::HashMap;
use itertools::Itertools;

use super::RowIdx;
use super::cells::Row;
use crate::text::digest::Digest;

pub struct Repeats(HashMap<Digest, Repeat>);

pub struct Repeat {
    pub count: usize,
    pub first: RowIdx,
}

impl Repeats {
    pub fn of(rows: &[(Digest, RowIdx)]) -> Self {
        let groups = rows
            .iter()
            .copied()
            .sorted_unstable()
            .dedup_by_with_count(|a, b| a.0 == b.0);
        let mut repeats = HashMap::default();
        for (count, (digest, first)) in groups.filter(|(count, _)| *count > 1) {
            repeats.insert(digest, Repeat { count, first });
        }
        Self(repeats)
    }

    pub fn all(&self) -> impl Iterator<Item = &Repeat> {
        self.0.values()
    }

    pub fn others_like(&self, row: &Row<'_>) -> usize {
        let repeat = self.0.get(&row.digest());
        repeat.map_or(0, |repeat| repeat.count - 1)
    }
}
