//! The stretches of a corpus that also occur in other text.

use std::cmp::Reverse;

use super::index::Match;
use crate::source::Span;

/// None lies inside another, so starts and ends both ascend.
#[derive(Clone, Default)]
pub struct Stretches(Vec<Span>);

impl Stretches {
    /// Takes the result of [`Index::scan`](super::index::Index::scan).
    pub fn of(matches: &[Match]) -> Self {
        Self(matches.iter().map(|one| one.found).collect())
    }

    pub fn union(&self, other: &Self) -> Self {
        let mut all = [&self.0[..], &other.0[..]].concat();
        all.sort_by_key(|span| (span.start, Reverse(span.end)));
        all.dedup_by(|next, kept| kept.contains(*next));
        Self(all)
    }

    /// Whether one stretch holds all of `span`.
    pub fn contains(&self, span: Span) -> bool {
        let first = self.0.partition_point(|own| own.end < span.end);
        self.0.get(first).is_some_and(|own| own.start <= span.start)
    }

    /// Whether one stretch holds all of `span` and goes on beyond it.
    pub fn surrounds(&self, span: Span) -> bool {
        let longer = Span::new(span.start, span.end + 1);
        let earlier = Span::new(span.start.saturating_sub(1), span.end);
        self.contains(longer) || (span.start > 0 && self.contains(earlier))
    }

    /// Splits `span` into parts, each with whether it is one of the stretches.
    pub fn split(&self, span: Span) -> Vec<(Span, bool)> {
        let first = self.0.partition_point(|own| own.end <= span.start);
        let mut parts = Vec::new();
        let mut at = span.start;
        for own in self.0[first..]
            .iter()
            .take_while(|own| own.start < span.end)
        {
            let inside = Span::new(own.start.max(at), own.end.min(span.end));
            parts.extend([(Span::new(at, inside.start), false), (inside, true)]);
            at = inside.end;
        }
        parts.push((Span::new(at, span.end), false));
        parts.retain(|(part, _)| !part.is_empty());
        parts
    }
}
