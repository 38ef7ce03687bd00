//! Which cases and findings are listed.

use crate::package::Side;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Filter {
    pub leaks: bool,
    pub failures: bool,
    pub side: Option<Side>,
    pub query: String,
}

/// Text to search for, whatever its letter case, and also as JSON escapes it.
pub struct Query(Vec<String>);

impl Filter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether all that passes this filter passed the one before, as when one more letter is typed.
    pub fn narrows(&self, before: &Self) -> bool {
        self.query.starts_with(&before.query) && Self { query: before.query.clone(), ..*self } == *before
    }

    pub fn next_side(&mut self) {
        self.side = match self.side {
            None => Some(Side::Visible),
            Some(Side::Visible) => Some(Side::Hidden),
            Some(Side::Hidden) => None,
        };
    }
}

impl Query {
    pub fn new(text: &str) -> Self {
        let escape = |unit: u16| {
            u8::try_from(unit)
                .ok()
                .filter(u8::is_ascii)
                .map_or_else(|| format!("\\u{unit:04x}"), |byte| char::from(byte).into())
        };
        let mut spellings = vec![text.to_owned(), text.encode_utf16().map(escape).collect()];
        spellings.dedup();
        Self(spellings)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// Where the first match starts and ends.
    pub fn find(&self, text: &str) -> Option<(usize, usize)> {
        let find = |needle: &[u8]| {
            let Some(first) = needle.first() else { return Some((0, 0)) };
            let mut starts =
                memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text.as_bytes());
            let start = starts.find(|at| {
                text.as_bytes().get(*at..at + needle.len()).is_some_and(|found| found.eq_ignore_ascii_case(needle))
            })?;
            Some((start, start + needle.len()))
        };
        self.0.iter().filter_map(|spelling| find(spelling.as_bytes())).min()
    }
}
