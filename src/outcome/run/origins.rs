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
    /// The parts of the result, each before those inside it.
    pub parts: Vec<ResultPart>,
    pub solution_prints: Vec<Span>,
    /// In a trial: positions in the output, each with the number of calls before the text from there on.
    pub calls: Vec<(usize, usize)>,
}

/// A member or a value of the result, or a piece of its text that was built by itself.
#[derive(Clone)]
pub struct ResultPart {
    pub span: Span,
    /// The line that built it, or else the one that stored it.
    pub line: Option<Idx<Origin>>,
    pub is_piece: bool,
    pub outer: Option<Idx<ResultPart>>,
}

impl Origins {
    /// The line behind the innermost part of the result around the span, or else the one that wrote it.
    pub fn of(&self, span: Span) -> Option<&Origin> {
        let line = match self.part_around(span) {
            Some(part) => part.line,
            None => self.writer_of(span),
        };
        Some(&self.lines[line?])
    }

    pub fn calls_before(&self, span: Span) -> usize {
        let later = self.calls.partition_point(|(at, _)| *at <= span.start);
        self.calls[..later].last().map_or(0, |(_, count)| *count)
    }

    fn part_around(&self, span: Span) -> Option<&ResultPart> {
        let started = self
            .parts
            .partition_point(|part| part.span.start <= span.start);
        let outwards = std::iter::successors(self.parts[..started].last(), |part| {
            Some(&self.parts[part.outer?])
        });
        // A piece that is nothing but the span is the data itself. The line to fix is the one that used it.
        let is_data = |part: &&ResultPart| part.is_piece && part.span == span;
        outwards
            .filter(|part| !is_data(part))
            .find(|part| part.span.contains(span))
    }

    fn writer_of(&self, span: Span) -> Option<Idx<Origin>> {
        let next = self
            .writes
            .partition_point(|(written, _)| written.end <= span.start);
        let (written, line) = self.writes.get(next)?;
        written.overlaps(span).then_some(*line)
    }
}

impl ResultPart {
    /// Adds a part that starts no earlier than the last, inside the innermost that is still open there.
    pub fn push(parts: &mut Vec<Self>, span: Span, line: Option<Idx<Origin>>, is_piece: bool) {
        let last = parts.len().checked_sub(1).map(Idx::<Self>::new);
        let mut outwards = std::iter::successors(last, |part| parts[*part].outer);
        let outer = outwards.find(|part| parts[*part].span.end > span.start);
        parts.push(Self {
            span,
            line,
            is_piece,
            outer,
        });
    }
}
