//! Pairs the entries of a result with the cases of the package.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use crate::idx::{Idx, Indexed};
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

    fn link(&mut self, entry: Idx<Entry>, case: Option<Idx<Case>>) {
        self.cases[entry.get()] = case;
        if let Some(case) = case {
            self.entries[case.get()].get_or_insert(entry);
        }
    }
}

/// The package's cases by side and id.
pub(super) struct Roster<'a> {
    first: HashMap<(Side, &'a str), Idx<Case>>,
    /// For each case, the next one on its side with its id.
    namesakes: Vec<Option<Idx<Case>>>,
    aliases: HashMap<(Side, Cow<'a, str>), Idx<Case>>,
}

impl<'a> Roster<'a> {
    pub fn new(cases: &'a [Case]) -> Self {
        let mut first = HashMap::with_capacity(cases.len());
        let mut namesakes = vec![None; cases.len()];
        let mut aliases = HashMap::new();
        for (index, case) in cases.indexed().rev() {
            namesakes[index.get()] = first.insert((case.side, case.id.as_str()), index);
            aliases.extend(case.aliases().map(|alias| ((case.side, alias), index)));
        }
        Self {
            first,
            namesakes,
            aliases,
        }
    }

    /// The cases whose id an earlier case on their side has.
    pub fn duplicates(&self) -> impl Iterator<Item = Idx<Case>> {
        self.namesakes.iter().flatten().copied()
    }

    /// By side and id first, then the leftovers by id alone; an entry that repeats shares a case.
    pub fn pair(&self, entries: &[Entry]) -> Pairing {
        let mut pairing = Pairing {
            cases: vec![None; entries.len()],
            entries: vec![None; self.namesakes.len()],
        };
        // For the first case with each id, the one whose turn it is.
        let mut turns: Vec<_> = (0..self.namesakes.len()).map(Idx::new).map(Some).collect();
        let mut take = |entry: &Entry, side: Side| {
            let turn = &mut turns[self.first_called(entry, side)?.get()];
            let case = (*turn)?;
            *turn = self.namesakes[case.get()];
            Some(case)
        };
        for (index, entry) in entries.indexed() {
            pairing.link(index, entry.side.and_then(|side| take(entry, side)));
        }
        for (index, entry) in entries.indexed() {
            if pairing.case_of(index).is_none() {
                let case = Side::BOTH.into_iter().find_map(|side| take(entry, side));
                pairing.link(
                    index,
                    case.or_else(|| self.first_called(entry, entry.side?)),
                );
            }
        }
        pairing
    }

    fn first_called(&self, entry: &Entry, side: Side) -> Option<Idx<Case>> {
        let id = entry.id.as_deref()?;
        let first = self.first.get(&(side, id));
        first
            .or_else(|| self.aliases.get(&(side, id.into())))
            .copied()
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
