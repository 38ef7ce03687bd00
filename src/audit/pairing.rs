//! Pairs the entries of a result with the cases of the package.

use foldhash::{HashMap, HashMapExt};

use crate::idx::Idx;
use crate::outcome::Entry;
use crate::package::{Case, Side};

pub struct Pairing {
    cases: Vec<Option<Idx<Case>>>,
    entries: Vec<Option<Idx<Entry>>>,
}

impl Pairing {
    pub fn case_of(&self, entry: Idx<Entry>) -> Option<Idx<Case>> {
        self.cases[entry.get()]
    }

    /// The first entry that is about the case.
    pub fn entry_of(&self, case: Idx<Case>) -> Option<Idx<Entry>> {
        self.entries[case.get()]
    }
}

/// The package's cases by side and id.
pub(super) struct Roster<'a> {
    first: HashMap<(Side, &'a str), usize>,
    /// For each case, the next one on its side with its id.
    namesake: Vec<Option<usize>>,
}

impl<'a> Roster<'a> {
    pub fn new(cases: &'a [Case]) -> Self {
        let (mut first, mut namesake) =
            (HashMap::with_capacity(cases.len()), vec![None; cases.len()]);
        for (index, case) in cases.iter().enumerate().rev() {
            namesake[index] = first.insert((case.side, case.id.as_str()), index);
        }
        Self { first, namesake }
    }

    /// The cases whose id an earlier case on their side has.
    pub fn duplicates(&self) -> impl Iterator<Item = Idx<Case>> {
        self.namesake.iter().flatten().copied().map(Idx::new)
    }

    /// By side and id first, then the leftovers by id alone; an entry that repeats shares a case.
    pub fn pair(&self, entries: &[Entry]) -> Pairing {
        let mut pairing = Pairing {
            cases: vec![None; entries.len()],
            entries: vec![None; self.namesake.len()],
        };
        // The case that the first of each id has passed its turn to.
        let mut next_free: Vec<_> = (0..self.namesake.len()).map(Some).collect();
        let first = |entry: &Entry, side| self.first.get(&(side, entry.id.as_deref()?)).copied();
        for any_side in [false, true] {
            for (index, entry) in entries.iter().enumerate() {
                let sides = Side::BOTH
                    .into_iter()
                    .filter(|side| any_side || entry.side == Some(*side));
                let mut free = sides
                    .filter_map(|side| first(entry, side))
                    .filter_map(|at| Some((at, next_free[at]?)));
                if pairing.cases[index].is_none()
                    && let Some((first, record)) = free.next()
                {
                    next_free[first] = self.namesake[record];
                    pairing.cases[index] = Some(Idx::new(record));
                    pairing.entries[record] = Some(Idx::new(index));
                }
            }
        }
        for (record, entry) in pairing.cases.iter_mut().zip(entries) {
            *record = record.or_else(|| first(entry, entry.side?).map(Idx::new));
        }
        pairing
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::Outcome;
    use crate::source::Source;

    fn pair(entries: &str) -> Vec<Option<usize>> {
        let case = |side, id: &str| Case::lone(side, id, Source::unnamed("1").whole());
        let cases = [
            case(Side::Hidden, "1"),
            case(Side::Hidden, "2"),
            case(Side::Visible, "1"),
        ];
        let outcomes =
            Outcome::read(&Source::unnamed(format!(r#"{{"cases": [{entries}]}}"#))).unwrap();
        Roster::new(&cases)
            .pair(outcomes[0].entries())
            .cases
            .into_iter()
            .map(|case| case.map(Idx::get))
            .collect()
    }

    #[test]
    fn the_side_decides_between_cases_with_one_id() {
        assert_eq!(
            pair(r#"{"id": 1, "hidden": true}, {"id": "1", "hidden": false}"#),
            [Some(0), Some(2)]
        );
    }

    #[test]
    fn leftovers_pair_by_id_alone() {
        let entries =
            r#"{"id": 1, "hidden": false}, {"id": 1, "hidden": false}, {"id": 2}, {"id": 3}"#;
        assert_eq!(pair(entries), [Some(2), Some(0), Some(1), None]);
    }
}
