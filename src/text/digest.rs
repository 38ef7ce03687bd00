//! A hash that stands for a skeleton.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

/// Equal for equal skeletons, in every run of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(u64);

impl Digest {
    #[inline]
    pub fn of(skeleton: &[u8]) -> Self {
        Self(FixedState::default().hash_one(skeleton))
    }
}
