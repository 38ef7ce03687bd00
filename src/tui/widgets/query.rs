//! What the user searches for.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

/// Text to search for, whatever its letter case, and also as JSON escapes it.
/// Each thread needs its own clone to search at full speed.
#[derive(Clone, Default)]
pub struct Query(Option<Regex>);

impl Query {
    /// The empty text is in everything, as is one too long to compile.
    pub fn new(text: &str) -> Self {
        if text.is_empty() {
            return Self(None);
        }
        let escaped: String = text.encode_utf16().map(json_escape).collect();
        let pattern = format!("{}|{}", regex::escape(text), regex::escape(&escaped));
        let regex = RegexBuilder::new(&pattern).case_insensitive(true).build();
        Self(regex.ok())
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.as_ref().is_none_or(|regex| regex.is_match(text))
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        Some(self.0.as_ref()?.find(text)?.range())
    }
}

fn json_escape(unit: u16) -> String {
    match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_is_plain_text_in_any_case_and_as_json_escapes_it() {
        assert_eq!(Query::new("é.(").find("éx( É.("), Some(5..9));
        assert!(Query::new("熊猫").is_in(r"\u718A\u732b"));
        assert!(Query::new("").is_in(""));
    }
}
