//! Rules out most of a large hidden set before it is indexed.
//!
//! An honest result leaves little text unexplained. So a Bloom filter holds windows of that text,
//! and each hidden value is only streamed past it.

use super::corpus::Corpus;
use super::cover::Cover;
use crate::source::Span;

const WINDOW: usize = 16;
const MAX_WORDS: usize = 1 << 22;

pub struct Sieve(Vec<u64>);

impl Sieve {
    /// Holds every window of the corpora that is not wholly public.
    pub fn new(corpora: &[(&Corpus, &Cover)]) -> Self {
        let size: usize = corpora.iter().map(|(corpus, _)| corpus.text.len()).sum();
        let mut sieve = Self(vec![0; (2 * size).next_power_of_two().clamp(1 << 12, MAX_WORDS)]);
        for (corpus, public) in corpora {
            for (at, window) in corpus.text.windows(WINDOW).enumerate() {
                if !public.contains(Span::new(at, at + WINDOW)) {
                    let (word, bits) = sieve.slot(window);
                    sieve.0[word] |= bits;
                }
            }
        }
        sieve
    }

    /// False if the corpora hold neither `skeleton` nor a stretch of it a little longer than a window.
    pub fn may_share(&self, skeleton: &[u8]) -> bool {
        let is_held = |window| {
            let (word, bits) = self.slot(window);
            self.0[word] & bits == bits
        };
        skeleton.len() < WINDOW || skeleton.windows(WINDOW).step_by(WINDOW / 4).any(is_held)
    }

    fn slot(&self, window: &[u8]) -> (usize, u64) {
        let half = |half: Option<&[u8; 8]>| half.map_or(0, |bytes| u64::from_le_bytes(*bytes));
        let mixed = u128::from(half(window.first_chunk()) ^ 0x9E37_79B9_7F4A_7C15)
            * u128::from(half(window.last_chunk()) ^ 0xD1B5_4A32_D192_ED03);
        let hash = (mixed >> 64) as u64 ^ mixed as u64;
        ((hash >> 24) as usize & (self.0.len() - 1), 1 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63))
    }
}
