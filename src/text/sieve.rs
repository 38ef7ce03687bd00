//! Rules out most of a large set of values before it is indexed.
//!
//! An honest result leaves little text to search. So a filter holds every window of that text, and
//! each value is only streamed past it.

use super::bloom::{Bloom, WINDOW};
use super::corpus::Corpus;
use super::stretches::Stretches;
use crate::source::Span;

/// How far apart the windows of a value are tried.
const STEP: usize = 8;
/// The filter is roomy, since one false hit among a value's many windows lets it through.
const ROOM: usize = 8;

pub struct Sieve(Bloom);

impl Sieve {
    /// Holds the windows of the corpus, except those inside one of the stretches.
    pub fn new(corpus: &Corpus, except: &Stretches) -> Self {
        let windows = || {
            let ends = corpus
                .pieces()
                .flat_map(|piece| piece.start + WINDOW..=piece.end);
            ends.map(|end| Span::new(end - WINDOW, end))
                .filter(|window| !except.contains(*window))
        };
        let mut filter = Bloom::new(ROOM * windows().count());
        for window in windows() {
            filter.insert(Bloom::key(corpus.slice(window), WINDOW));
        }
        Self(filter)
    }

    /// False if the corpus holds neither `skeleton` nor a part as long as a window and a step.
    pub fn may_share(&self, skeleton: &[u8]) -> bool {
        let Some(last) = skeleton.len().checked_sub(WINDOW) else {
            return true;
        };
        let mut starts = (0..last).step_by(STEP).chain([last]);
        starts.any(|at| self.0.may_hold(Bloom::key(&skeleton[at..], WINDOW)))
    }
}
