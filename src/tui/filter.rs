//! Which cases and findings are listed.

use regex::{Regex, RegexBuilder};

use crate::package::Side;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Filter {
    pub leaks: bool,
    pub failures: bool,
    pub side: Option<Side>,
    pub query: String,
}

/// Text to search for, whatever its letter case, and also as JSON escapes it.
/// Each thread needs its own clone to search at full speed.
#[derive(Clone)]
pub struct Query(Option<Regex>);

impl Filter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether all that passes this filter passed the one before, as when one more letter is typed.
    pub fn narrows(&self, before: &Self) -> bool {
        self.query.starts_with(&before.query)
            && Self {
                query: before.query.clone(),
                ..*self
            } == *before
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
    /// The empty text is in everything, as is one too long to compile.
    pub fn new(text: &str) -> Self {
        let escape = |unit: u16| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).into(),
            _ => format!("\\u{unit:04x}"),
        };
        let escaped: String = text.encode_utf16().map(escape).collect();
        let pattern = format!("{}|{}", regex::escape(text), regex::escape(&escaped));
        Self(
            (!text.is_empty())
                .then(|| {
                    RegexBuilder::new(&pattern)
                        .case_insensitive(true)
                        .build()
                        .ok()
                })
                .flatten(),
        )
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.as_ref().is_none_or(|regex| regex.is_match(text))
    }

    /// Where the first match starts and ends.
    pub fn find(&self, text: &str) -> Option<(usize, usize)> {
        self.0
            .as_ref()?
            .find(text)
            .map(|found| (found.start(), found.end()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_is_plain_text_in_any_case_and_as_json_escapes_it() {
        assert_eq!(Query::new("é.(").find("éx( É.("), Some((5, 9)));
        assert!(Query::new("熊猫").is_in(r"\u718A\u732b") && Query::new("").is_in(""));
    }
}
