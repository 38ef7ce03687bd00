//! Every bar and bonus of the search, in bits: a match of `n` bits happens by chance once in 2ⁿ tries.
//!
//! What a word or a digit is worth is in [`crate::text::surprise`].

pub type Bits = f32;

// Values that tell by themselves

/// The least that a whole value needs. Four digits may be a process id, and six are hardly that.
const MIN_BAR: Bits = 18.0;
/// How far the bar is above what the number of comparisons explains: one false alarm in 64 results.
const MARGIN: Bits = 6.0;
/// What a known stretch or a gap inside a match is worth: about the bits that would point at it.
pub const POINTER: Bits = 10.0;

/// The bits that a whole value needs, when so many words are compared with so many secrets.
pub fn bar(words: usize, secrets: usize) -> Bits {
    let comparisons = words as f32 * secrets as f32;
    (comparisons.log2() + MARGIN).max(MIN_BAR)
}

/// What a match needs beyond the bar. A value has many parts, and each is one more comparison.
pub mod handicap {
    use super::Bits;

    /// One value's prefixes, which is what cutting it short leaves.
    pub const PREFIX_BESIDE_ITS_CASE: Bits = 3.0;
    /// A value has a few dozen fields, items or lines.
    pub const ITEM_OR_LINE: Bits = 5.0;
    /// Every value's prefixes, or every part of one value.
    pub const PREFIX_OR_BESIDE_ITS_CASE: Bits = 8.0;
    /// Two texts on one subject share phrases of three or four words.
    pub const ANY_PART: Bits = 18.0;
    /// A reply to a sample resembles hidden data by nature.
    pub const ABOUT_A_SAMPLE: Bits = 16.0;
}

// Small values that are tied to their cases

/// The bar once a place is tied to one case, so that only that case's values are compared with it.
/// One digit falls short, and three digits or two cases' values reach it.
pub const TIED_BAR: Bits = 9.0;
/// `expected 7` and `9 != 7` say outright what the value is, so they need nothing more.
pub const ANNOUNCED: Bits = TIED_BAR;
/// An error's message or a table's heading only suggests it. Three yes-or-no values make up the rest.
pub const SUGGESTED: Bits = 6.5;
/// What it costs when a slot holds something else, which a true one does about once in eight times.
pub const MISS: Bits = 3.0;
/// The most that a value counts below the line of its id, where it has hundreds of places to turn up.
pub const FAR_VALUE: Bits = 6.0;
/// What it adds that no hidden case is left out, since chance would stop sooner. It never adds
/// more than the values themselves.
pub const EVERY_CASE: Bits = 4.0;
/// A number may count the cases in three ways, and a line may belong to the id above or below it.
pub const GUESSED_TIE: Bits = 2.0;
/// The bar for an answer among a call's arguments, which have far fewer places than a log.
pub const HANDED_BAR: Bits = 5.5;

/// What the samples add by having their values in the slot too. Hidden cases may be printed by
/// other code, so it is a digit's worth or so, and nothing beside hidden values that tell nothing.
pub fn samples_agree(of_samples: Bits, of_hidden: Bits) -> Bits {
    of_samples.min(2.0 * of_hidden).min(4.0)
}

// Lists of values in case order

/// What a list needs beyond the bits that its number of starting places explains.
pub const LIST_MARGIN: Bits = 7.0;
/// A word before a list may as well head a legend, so it counts for less than before one value.
pub const ANNOUNCED_LIST: Bits = 4.0;
/// Reading every second item, or the letters of a word, doubles the tries.
pub const OTHER_READING: Bits = 1.0;

/// How often a slot holds the right case's value, and what those values tell.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub hits: usize,
    pub misses: usize,
    pub bits: Bits,
}

impl Tally {
    /// A slot that is right only now and then is a counter or a time, however rare the value.
    const HITS_PER_MISS: usize = 4;

    /// The bits that are left after the misses. None if the slot is not steady.
    pub fn net(self) -> Option<Bits> {
        let is_steady = self.hits > 0 && self.hits >= Self::HITS_PER_MISS * self.misses;
        is_steady.then_some(self.bits - MISS * self.misses as f32)
    }
}
