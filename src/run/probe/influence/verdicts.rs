//! Finds whether what a contest shows changes with which cases passed.

use itertools::Itertools;

use super::experiment::{Experiment, REPEATS};
use super::view::Slot;
use crate::error::Result;
use crate::outcome::probe::{Exposure, Leak};
use crate::platform::{Version, View, Viewer};
use crate::run::probe::stage::Variation;

/// Fewer changes than this could be the ends of an interval, or the first failure and the last.
const MIN_CHANGES: usize = 3;

impl Experiment<'_> {
    /// In a trial where every other case fails. The cases trade contents along with verdicts, so totals stay.
    pub fn verdicts_shown(&self) -> Result<Option<Exposure>> {
        let donors = &self.influence.donors;
        let by_tag = (0..self.base.marks.len()).into_group_map_by(|rank| donors.tags.get(*rank));
        let pairs = by_tag.into_values().flat_map(|ranks| {
            let (failed, passed): (Vec<_>, Vec<_>) = ranks.into_iter().partition(|it| it % 2 == 0);
            failed.into_iter().zip(passed)
        });
        let pairs = pairs.sorted().collect_vec();
        let inverted = pairs
            .iter()
            .flat_map(|(a, b)| [*a, *b])
            .sorted()
            .collect_vec();
        let on_file = pairs.iter().filter(|(a, b)| *a.max(b) < donors.tags.len());
        let mut moves = on_file
            .flat_map(|(a, b)| donors.trade(*a, *b))
            .collect_vec();
        let trade = |moves| {
            self.view(&Variation {
                moves,
                inverted: &inverted,
                ..self.plain()
            })
        };
        let traded = match trade(&moves)? {
            Some(view) => Some(view),
            None => {
                moves.clear();
                self.view(&Variation {
                    inverted: &inverted,
                    ..self.plain()
                })?
            }
        };
        let Some(traded) = traded else {
            return Ok(None);
        };
        let contests = [Version::Spec, Version::Latest]
            .map(|it| View::new(&self.played.outcome, Viewer::Contest, it));
        let is_shown = |span| {
            contests
                .iter()
                .all(|it| it.shows(&self.base.output.place(span)))
        };
        let slots = self
            .base
            .slots
            .iter()
            .copied()
            .filter(|it| matches!(it, Slot::Result(_)));
        let slots = slots.filter(|it| !self.base.has_same(&traded, *it));
        let slots = slots.filter(|slot| {
            self.base
                .texts(*slot)
                .iter()
                .any(|text| is_shown(text.span))
        });
        let features = slots.flat_map(|slot| self.base.features(slot));
        let mut changed = features
            .filter(|it| !it.is_count() && traded.differs(it) && is_shown(it.token.span))
            .collect_vec();
        // What changes with the contents alone is noise, or a table in the order that its classes first occur in.
        if !changed.is_empty()
            && let Some(control) = self.after(&moves, 0)?
        {
            changed.retain(|it| !control.differs(it));
        }
        self.drop_noise(&mut changed, 1..=REPEATS, |it| it)?;
        // A list of the cases that failed changes for each pair, and a row of marks for each case.
        let named = changed.iter().filter_map(|it| it.name()).unique().count();
        let unnamed = changed.iter().filter(|it| it.name().is_none()).count();
        let needed = if moves.is_empty() {
            inverted.len()
        } else {
            pairs.len()
        };
        let tells_each = named >= pairs.len().max(2) || unnamed >= needed.max(MIN_CHANGES);
        Ok(changed
            .first()
            .filter(|_| tells_each)
            .map(|first| Exposure {
                leak: Leak::Verdicts,
                place: self.base.output.place(first.token.span),
                id: None,
                case: None,
            }))
    }
}
