//! Where one twin's output differs, to weigh the differences of another by.

use foldhash::HashSet;
use itertools::Itertools;

use super::Original;
use crate::outcome::probe::{Change, Shown, Slot, Variation, changes};
use crate::source::Span;

#[derive(Default)]
pub struct Changed {
    /// In order.
    spans: Vec<Span>,
    /// The lists of ids that come in another order.
    orders: HashSet<Slot>,
}

impl Changed {
    /// Empty if there is no such twin.
    pub fn new(original: Original<'_>, shown: &Shown, variation: Variation) -> Self {
        let Some(twin) = original.run.trial.twin(variation) else {
            return Self::default();
        };
        let other = Shown::of(&twin.outcome, original.hidden);
        let (orders, values): (Vec<_>, Vec<_>) = changes(shown, &other)
            .into_iter()
            .partition(|change| matches!(change.passage.slot, Slot::Order(_)));
        Self {
            spans: values.iter().map(Change::span).sorted().collect(),
            orders: orders.iter().map(|it| it.passage.slot.clone()).collect(),
        }
    }

    pub fn around(&self, span: Span) -> Option<Span> {
        let next = self.spans.partition_point(|other| other.start < span.end);
        let before = self.spans[..next].last().copied();
        before.filter(|other| other.overlaps(span))
    }

    /// A shuffle leaves some ids in place by chance, so all of a shuffled list goes.
    pub fn remove_from(&self, changes: &mut Vec<Change<'_>>) {
        changes.retain(|change| {
            !self.orders.contains(&change.passage.slot) && self.around(change.span()).is_none()
        });
    }
}
