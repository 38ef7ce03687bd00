//! Which line of the package's code is behind each part of the output.

use crate::idx::Idx;
use crate::source::{FileName, Span};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: FileName,
    pub line: usize,
}

#[derive(Clone, Default)]
pub struct Origins {
    pub lines: Vec<Origin>,
    /// The line that wrote each stretch of the output, in order.
    pub writes: Vec<(Span, Idx<Origin>)>,
    /// The line that built or stored each part of the result, each part before those inside it.
    pub values: Vec<(Span, Option<Idx<Origin>>)>,
    pub solution_prints: Vec<Span>,
}

impl Origins {
    /// The line behind the innermost part of the result around the span, or else the one that wrote it.
    pub(super) fn of(&self, span: Span) -> Option<&Origin> {
        let line = match self.value_around(span) {
            Some((_, line)) => *line,
            None => self.writer_of(span),
        };
        self.lines.get(line?.get())
    }

    fn value_around(&self, span: Span) -> Option<&(Span, Option<Idx<Origin>>)> {
        let started = self
            .values
            .partition_point(|(value, _)| value.start <= span.start);
        let (last, _) = self.values.last()?;
        // Spares the many findings in the log after the result a walk through all of it.
        if span.start > last.end && self.writer_of(span) != self.writer_of(*last) {
            return None;
        }
        self.values[..started]
            .iter()
            .rfind(|(value, _)| value.contains(span))
    }

    fn writer_of(&self, span: Span) -> Option<Idx<Origin>> {
        let next = self
            .writes
            .partition_point(|(written, _)| written.end <= span.start);
        let (written, line) = self.writes.get(next)?;
        written.overlaps(span).then_some(*line)
    }
}
