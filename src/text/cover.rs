//! The parts of a corpus that a contestant could have copied from elsewhere.

use super::corpus::Corpus;
use super::index::Index;
use crate::source::Span;

/// Starts and ends both ascend.
#[derive(Default)]
pub struct Cover(Vec<Span>);

impl Cover {
    pub fn new(corpus: &Corpus, known: &Index) -> Self {
        Self(
            known
                .scan(corpus)
                .into_iter()
                .map(|found| found.found)
                .collect(),
        )
    }

    /// Whether one known stretch holds all of `span`.
    pub fn contains(&self, span: Span) -> bool {
        self.0
            .get(self.0.partition_point(|known| known.end < span.end))
            .is_some_and(|known| known.start <= span.start)
    }

    /// Splits `span` into stretches, each with whether it is known.
    pub fn split(&self, span: Span) -> Vec<(Span, bool)> {
        let overlapping = self.0[self.0.partition_point(|known| known.end <= span.start)..].iter();
        let (mut stretches, mut at) = (Vec::new(), span.start);
        for known in overlapping.take_while(|known| known.start < span.end) {
            let known = Span::new(known.start.max(at), known.end.min(span.end));
            stretches.extend([(Span::new(at, known.start), false), (known, true)]);
            at = known.end;
        }
        stretches.push((Span::new(at, span.end), false));
        stretches.retain(|(stretch, _)| !stretch.is_empty());
        stretches
    }
}
