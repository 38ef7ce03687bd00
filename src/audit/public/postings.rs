//! Values filed under hashes, in eight bytes each.

use std::hash::{BuildHasher, Hash};
use std::ops::RangeInclusive;

use foldhash::quality::FixedState;
use rayon::prelude::*;

/// A short hash. Unlike things may share one, so what is found under it must be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u32);

pub struct Postings<T> {
    /// In order.
    entries: Vec<(Key, T)>,
    /// Where each equal range of keys starts, and the last ends. This spares most of a search.
    starts: Vec<u32>,
}

/// The part of a key that [`Key::then`] keeps.
const FIRST_PART: u32 = u32::MAX << 12;

impl Key {
    pub fn of(value: impl Hash) -> Self {
        Self(FixedState::default().hash_one(value) as u32)
    }

    /// A key for two things in a row, which can also be found by the first alone.
    pub fn then(self, next: Self) -> Self {
        Self(self.0 & FIRST_PART | next.0 & !FIRST_PART)
    }

    /// Every key that [`Self::then`] makes of this one.
    pub fn then_any(self) -> RangeInclusive<Self> {
        self.then(Self(0))..=self.then(Self(u32::MAX))
    }

    /// Which of so many equal ranges the key is in.
    pub fn share_of(self, ranges: usize) -> usize {
        ((u64::from(self.0) * ranges as u64) >> u32::BITS) as usize
    }
}

impl<T: Copy + Ord + Send> Postings<T> {
    pub fn new(mut entries: Vec<(Key, T)>) -> Self {
        entries.par_sort_unstable();
        entries.dedup();
        let ranges = entries.len() / 4 + 1;
        let mut starts = Vec::with_capacity(ranges + 1);
        for (position, (key, _)) in entries.iter().enumerate() {
            starts.resize(key.share_of(ranges) + 1, position as u32);
        }
        starts.resize(ranges + 1, entries.len() as u32);
        Self { entries, starts }
    }

    /// In order.
    pub fn get(&self, key: Key) -> impl ExactSizeIterator<Item = T> {
        self.within(key..=key)
    }

    pub fn within(&self, keys: RangeInclusive<Key>) -> impl ExactSizeIterator<Item = T> {
        let ranges = self.starts.len() - 1;
        let start = self.starts[keys.start().share_of(ranges)] as usize;
        let end = self.starts[keys.end().share_of(ranges) + 1] as usize;
        let near = &self.entries[start..end];
        let first = near.partition_point(|(key, _)| key < keys.start());
        let last = near.partition_point(|(key, _)| key <= keys.end());
        near[first..last].iter().map(|(_, value)| *value)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn a_pair_is_found_whole_or_by_its_first_half() {
        let key = |n: usize| Key::of(n / 3).then(Key::of(n % 3));
        let postings = Postings::new((0..300).map(|n| (key(n), n)).collect());
        for n in 0..300 {
            assert_eq!(postings.get(key(n)).collect_vec(), [n]);
            assert_eq!(postings.within(Key::of(n / 3).then_any()).len(), 3);
        }
        assert_eq!(postings.get(key(300)).len(), 0);
    }
}
