//! Rules out most long hidden texts from a look at two short stretches of each.
//!
//! A copy has at most a few added words, so it keeps the pairs of words in one of the stretches.

use itertools::Itertools;
use smallvec::SmallVec;

use super::cells::Row;
use crate::package::Value;
use crate::source::Span;
use crate::text::bloom::Bloom;
use crate::text::postings::Key;
use crate::text::skeleton::{skeleton, words};

/// About a dozen words.
const STRETCH_BYTES: usize = 80;
/// A shorter text is read whole in little more time.
const LONG_BYTES: usize = 4 * STRETCH_BYTES;
/// Cutting a stretch out may spoil two pairs at its start and one at its end.
const SPOILT_PAIRS: usize = 3;

/// The pairs of words that the public rows have.
pub struct Glance(Bloom);

impl Glance {
    /// From the words of each row.
    pub fn new(rows: &[Box<[Key]>]) -> Self {
        // Half of the pairs must be known, so a crowded filter will do, and it stays in the cache.
        let mut filter = Bloom::new(rows.iter().map(|words| words.len()).sum::<usize>() / 4);
        for (word, next) in rows.iter().flat_map(|words| words.iter().tuple_windows()) {
            filter.insert(word.with(*next));
        }
        Self(filter)
    }

    /// Whether rows like these are long enough for a glance to save time.
    pub fn suits(sample: &[Row<'_>]) -> bool {
        let has_long_text =
            |row: &&Row<'_>| row.cells.iter().any(|it| it.skeleton.len() >= LONG_BYTES);
        2 * sample.iter().filter(has_long_text).count() > sample.len()
    }

    pub fn may_hold(&self, input: Value<'_>) -> bool {
        let text = input.written();
        if !input.is_scalar() || text.len() < LONG_BYTES {
            return true;
        }
        [text.len(), text.len() / 2].into_iter().any(|end| {
            let [start, end] = [end - STRETCH_BYTES, end].map(|at| text.floor_char_boundary(at));
            let stretch = skeleton(&text[start..end]);
            let words = words(&stretch, Span::new(0, stretch.len()));
            // With the keys at hand, the lookups wait for memory side by side.
            let keys = words.map(|word| Key::of(&stretch[word.range()]));
            let keys: SmallVec<[Key; 32]> = keys.collect();
            let pairs = keys.windows(2).map(|pair| pair[0].with(pair[1]));
            let all = pairs.len();
            2 * pairs.filter(|pair| self.0.may_hold(*pair)).count() + SPOILT_PAIRS >= all
        })
    }
}
