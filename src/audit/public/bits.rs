//! How much a public text tells.

use std::sync::LazyLock;

use crate::text::surprise::{Extent, Surprise};

/// How unlikely the words of a skeleton are in any text.
pub fn bits_of(skeleton: &[u8]) -> f32 {
    // The evaluator's wording is no commoner than any other in what the setter publishes.
    static SURPRISE: LazyLock<Surprise> = LazyLock::new(|| Surprise::new(&[]));
    SURPRISE.of(skeleton, Extent::Part)
}
