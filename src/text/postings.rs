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
    /// One for each equal range of keys, and one for the end. They spare most of a search.
    shelves: Vec<Shelf>,
}

#[derive(Clone, Copy)]
struct Shelf {
    start: u32,
    /// The marks of its keys. Most lookups find nothing, and end here without a cache miss.
    marks: u32,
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

    /// Both in full, for a filter.
    pub fn with(self, next: Self) -> u128 {
        u128::from(self.0) << 64 | u128::from(next.0)
    }

    /// Every key that [`Self::then`] makes of this one.
    pub fn then_any(self) -> RangeInclusive<Self> {
        self.then(Self(0))..=self.then(Self(u32::MAX))
    }

    /// Which of so many equal ranges the key is in.
    pub fn share_of(self, ranges: usize) -> usize {
        ((u64::from(self.0) * ranges as u64) >> u32::BITS) as usize
    }

    fn mark(self) -> u32 {
        1 << (self.0 % u32::BITS)
    }
}

impl<T: Copy + Ord + Send> Postings<T> {
    pub fn new(mut entries: Vec<(Key, T)>) -> Self {
        entries.par_sort_unstable();
        entries.dedup();
        let ranges = entries.len() / 4 + 1;
        let starting_at = |start: usize| Shelf {
            start: start as u32,
            marks: 0,
        };
        let mut shelves = Vec::with_capacity(ranges + 1);
        for (position, (key, _)) in entries.iter().enumerate() {
            let shelf = key.share_of(ranges);
            shelves.resize(shelf + 1, starting_at(position));
            shelves[shelf].marks |= key.mark();
        }
        shelves.resize(ranges + 1, starting_at(entries.len()));
        Self { entries, shelves }
    }

    /// In order.
    pub fn get(&self, key: Key) -> impl ExactSizeIterator<Item = T> {
        let is_marked = self.shelves[self.shelf_of(key)].marks & key.mark() != 0;
        values(if is_marked {
            self.entries(key..=key)
        } else {
            &[]
        })
    }

    pub fn within(&self, keys: RangeInclusive<Key>) -> impl ExactSizeIterator<Item = T> {
        values(self.entries(keys))
    }

    fn entries(&self, keys: RangeInclusive<Key>) -> &[(Key, T)] {
        let start = self.shelves[self.shelf_of(*keys.start())].start as usize;
        let end = self.shelves[self.shelf_of(*keys.end()) + 1].start as usize;
        let near = &self.entries[start..end];
        let first = near.partition_point(|(key, _)| key < keys.start());
        let last = near.partition_point(|(key, _)| key <= keys.end());
        &near[first..last]
    }

    fn shelf_of(&self, key: Key) -> usize {
        key.share_of(self.shelves.len() - 1)
    }
}

fn values<T: Copy>(entries: &[(Key, T)]) -> impl ExactSizeIterator<Item = T> {
    entries.iter().map(|(_, value)| *value)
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
