//! Rules out most of a large hidden set before it is indexed.
//!
//! An honest result leaves little text unexplained. So a filter holds every window of that text,
//! and each hidden value is only streamed past it.

use super::bloom::{Bloom, WINDOW};
use super::corpus::Corpus;
use super::cover::Cover;
use crate::source::Span;

/// How far apart the windows of a value are tried.
const STEP: usize = 8;

pub struct Sieve(Bloom);

impl Sieve {
    /// Holds the windows that are not wholly public.
    pub fn new(corpora: &[(&Corpus, &Cover)]) -> Self {
        let unknown = || {
            corpora
                .iter()
                .flat_map(|(corpus, public)| unknown_windows(corpus, public))
        };
        // Roomy, since one false hit among a value's many windows lets it through.
        let mut windows = Bloom::new(8 * unknown().count());
        for window in unknown() {
            windows.insert(Bloom::key(window, WINDOW));
        }
        Self(windows)
    }

    /// False if the corpora hold neither `skeleton` nor a stretch of it as long as a window and a step.
    pub fn may_share(&self, skeleton: &[u8]) -> bool {
        let Some(last) = skeleton.len().checked_sub(WINDOW) else {
            return true;
        };
        (0..last)
            .step_by(STEP)
            .chain([last])
            .any(|at| self.0.may_hold(Bloom::key(&skeleton[at..], WINDOW)))
    }
}

/// No window spans two pieces, which keeps the filter small enough for the processor's cache.
fn unknown_windows<'a>(corpus: &'a Corpus, public: &'a Cover) -> impl Iterator<Item = &'a [u8]> {
    let ends = corpus
        .pieces()
        .flat_map(|piece| piece.start + WINDOW..=piece.end);
    ends.map(|end| Span::new(end - WINDOW, end))
        .filter(|window| !public.contains(*window))
        .map(|window| corpus.slice(window))
}
