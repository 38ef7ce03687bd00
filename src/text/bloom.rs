//! A Bloom filter of short stretches of text, at one memory access a lookup.

/// The longest stretch that a key holds.
pub const WINDOW: usize = 16;
const MAX_WORDS: usize = 1 << 22;

pub struct Bloom(Vec<u64>);

impl Bloom {
    /// About one lookup in a thousand is a false hit, with this many keys.
    pub fn new(keys: usize) -> Self {
        Self(vec![0; (keys / 2).next_power_of_two().min(MAX_WORDS)])
    }

    /// The first `length` bytes of `text`, padded if it is shorter.
    #[inline]
    pub fn key(text: &[u8], length: usize) -> u128 {
        let padded = || {
            text.iter()
                .rfold(0, |key, byte| key << 8 | u128::from(*byte))
        };
        text.first_chunk()
            .map_or_else(padded, |bytes| u128::from_le_bytes(*bytes))
            & u128::MAX >> (8 * (WINDOW - length))
    }

    pub fn insert(&mut self, key: u128) {
        let (word, bits) = self.slot(key);
        self.0[word] |= bits;
    }

    #[inline]
    pub fn may_hold(&self, key: u128) -> bool {
        let (word, bits) = self.slot(key);
        self.0[word] & bits == bits
    }

    #[inline]
    fn slot(&self, key: u128) -> (usize, u64) {
        let mixed = u128::from(key as u64 ^ 0x9E37_79B9_7F4A_7C15)
            * u128::from((key >> 64) as u64 ^ 0xD1B5_4A32_D192_ED03);
        let hash = (mixed >> 64) as u64 ^ mixed as u64;
        (
            (hash >> 24) as usize & (self.0.len() - 1),
            1 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63),
        )
    }
}
