//! Joins the parts of a value that other text interrupts, as a table that wraps its cells does.

use super::Context;
use super::candidate::Candidate;
use crate::audit::search::weights::{Bits, POINTER};
use crate::source::Span;

/// The other cells of a table's line, or what stands for the middle of a long value, in bytes.
const MAX_GAP: usize = 160;
/// A longer value has parts that tell by themselves.
const MAX_COMPLETED_BYTES: usize = 4096;
/// How many lines of a wrapped value may have been too short or too common to match.
const MAX_LINES_ABOVE: usize = 3;

/// The candidates, with those that are parts of one value made into one.
pub fn bridge(context: &Context<'_>, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by_key(|candidate| (candidate.secret, candidate.found));
    candidates.dedup_by(|next, chain| {
        let goes_on = goes_on(context, chain, next);
        if goes_on {
            let joined = chain.bits + next.bits - POINTER;
            chain.bits = joined.max(chain.bits).max(next.bits);
            chain.found = chain.found.join(next.found);
            chain.part = chain.part.join(next.part);
        }
        goes_on
    });
    for candidate in candidates.iter_mut().filter(|one| !one.is_whole) {
        *candidate = completed(context, candidate).unwrap_or(*candidate);
    }
    candidates
}

fn goes_on(context: &Context<'_>, chain: &Candidate, next: &Candidate) -> bool {
    next.secret == chain.secret
        && next.found.start <= chain.found.end + MAX_GAP
        && next.part.start > chain.part.start
        && next.part.end > chain.part.end
        && chain.piece(context).contains(next.part)
        && context
            .haystack
            .piece_at(chain.found.start)
            .contains(next.found)
}

/// The whole value, if its words go on from line to line around the match.
fn completed(context: &Context<'_>, seed: &Candidate) -> Option<Candidate> {
    let piece = seed.piece(context);
    if piece.len() > MAX_COMPLETED_BYTES {
        return None;
    }
    let haystack = context.haystack;
    let passage = haystack.piece_at(seed.found.start);
    let line = haystack.line_at(seed.found.start);
    let above = haystack
        .lines_in(Span::new(passage.start, line.start))
        .rev();
    let lead = if seed.part.start == piece.start {
        0
    } else {
        MAX_LINES_ABOVE
    };
    let mut first_lines = [line].into_iter().chain(above.take(lead));
    let value = context.needles.index.corpus.slice(piece);
    first_lines.find_map(|line| {
        let window = Span::new(
            line.start
                .max(seed.found.start.saturating_sub(lead * MAX_GAP)),
            line.end.min(seed.found.start + 1),
        );
        let lines = wrapped(context, window, passage.end, value)?;
        let found = lines.first()?.join(*lines.last()?);
        let of_lines: Bits = lines.iter().map(|line| context.bits(*line) - POINTER).sum();
        let bits = of_lines + POINTER;
        (found.contains(seed.found) && bits > seed.bits).then_some(Candidate {
            found,
            part: piece,
            is_whole: true,
            bits,
            ..*seed
        })
    })
}

/// The stretches that spell out the value: the first starts in the window, each other a line lower.
fn wrapped(context: &Context<'_>, mut window: Span, end: usize, value: &[u8]) -> Option<Vec<Span>> {
    let haystack = context.haystack;
    let mut stretches = Vec::new();
    let mut rest = value;
    while !rest.is_empty() {
        let stretch = longest_prefix(context, window, rest)?;
        stretches.push(stretch);
        rest = &rest[stretch.len()..];
        let next = haystack
            .lines_in(Span::new(stretch.end, end))
            .next()
            .unwrap_or_default();
        window = Span::new(next.start, next.end.min(next.start + MAX_GAP));
    }
    Some(stretches)
}

/// The longest run of whole words that starts in the window, and that `value` starts with.
fn longest_prefix(context: &Context<'_>, window: Span, value: &[u8]) -> Option<Span> {
    let corpus = &context.haystack.corpus;
    let run_at = |start: usize| {
        let pairs = corpus.text[start..].iter().zip(value);
        let shared = pairs.take_while(|(found, wanted)| found == wanted).count();
        let last_space = value[..shared].iter().rposition(|byte| *byte == b' ')?;
        Some(Span::new(start, start + last_space + 1))
    };
    let starts = window.range().filter(|at| corpus.starts_word(*at));
    starts.filter_map(run_at).rev().max_by_key(|run| run.len())
}
