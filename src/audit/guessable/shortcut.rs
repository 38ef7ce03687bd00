//! The ways to guess an answer.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Constant,
    /// The answer is always the option in the same place.
    SameOption,
    /// The key's number, divided by this, leaves a remainder that tells the answer.
    Remainder(Key, usize),
    /// In the order of the key, an answer is the same as the one before.
    Neighbour(Key),
    /// In the order of the key, numeric answers only rise or only fall.
    Sorted(Key),
    LongestOption,
    ShortestOption,
    Category(Key),
    /// The answer of the public rows that have the same value, as a patient's other visits do.
    Lookup(Key),
    Filled(Key),
    Repeats(Key),
}

/// What a shortcut looks at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Row,
    Id,
    /// Its path, such as `input.meta.source`, with `*` for a name that may be data.
    Field(String),
}

/// The shortcuts that one edit takes away. Only the best of them is reported.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Remedy {
    Balance,
    Shuffle,
    RewriteOptions,
    DropField,
}

impl Shortcut {
    pub fn key(&self) -> Option<&Key> {
        match self {
            Self::Constant | Self::SameOption | Self::LongestOption | Self::ShortestOption => None,
            Self::Remainder(key, _)
            | Self::Neighbour(key)
            | Self::Sorted(key)
            | Self::Category(key)
            | Self::Lookup(key)
            | Self::Filled(key)
            | Self::Repeats(key) => Some(key),
        }
    }

    pub(super) fn remedy(&self) -> Remedy {
        match self.key() {
            Some(Key::Row | Key::Id) => Remedy::Shuffle,
            Some(Key::Field(_)) => Remedy::DropField,
            None if matches!(self, Self::Constant | Self::SameOption) => Remedy::Balance,
            None => Remedy::RewriteOptions,
        }
    }
}
