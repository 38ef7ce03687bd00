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
        // Roomy, since one false hit among a value's many windows lets it through.
        let mut windows = Bloom::new(8 * corpora.iter().map(|(corpus, _)| corpus.text.len()).sum::<usize>());
        for (corpus, public) in corpora {
            for (at, window) in corpus.text.windows(WINDOW).enumerate() {
                if !public.contains(Span::new(at, at + WINDOW)) {
                    windows.insert(Bloom::key(window, WINDOW));
                }
            }
        }
        Self(windows)
    }

    /// False if the corpora hold neither `skeleton` nor a stretch of it as long as a window and a step.
    pub fn may_share(&self, skeleton: &[u8]) -> bool {
        let Some(last) = skeleton.len().checked_sub(WINDOW) else { return true };
        (0..last).step_by(STEP).chain([last]).any(|at| self.0.may_hold(Bloom::key(&skeleton[at..], WINDOW)))
    }
}
