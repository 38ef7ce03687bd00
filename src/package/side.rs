//! Whether contestants may see a case.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Visible,
    Hidden,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Visible, Self::Hidden];

    /// The platform's word for it, in file names, keys and `visibility`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Visible => "visible",
            Self::Hidden => "hidden",
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|side| side.word() == word)
    }

    pub fn hidden_if(hidden: bool) -> Self {
        if hidden { Self::Hidden } else { Self::Visible }
    }
}
