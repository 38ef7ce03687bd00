//! The escapes in JSON strings.

use std::borrow::Cow;

use super::scan::next_special;
use crate::source::Span;

pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// What stands between the quotes of a JSON string.
pub fn escape(text: &str) -> Cow<'_, str> {
    if next_special(text.as_bytes(), 0) == text.len() {
        return text.into();
    }
    let quoted = quote(text);
    quoted[1..quoted.len() - 1].to_owned().into()
}

pub fn unescape(content: &str) -> Cow<'_, str> {
    // Most strings are short keys, for which `memchr` is slow to start.
    let has_escape = match content.as_bytes() {
        short if short.len() < 16 => short.iter().fold(false, |has, byte| has | (*byte == b'\\')),
        long => memchr::memchr(b'\\', long).is_some(),
    };
    if has_escape {
        unescaped_pieces(content)
            .map(|(_, text)| text)
            .collect::<String>()
            .into()
    } else {
        content.into()
    }
}

/// Splits a string's content into plain runs and single escapes, each with the text it stands for.
pub fn unescaped_pieces(content: &str) -> impl Iterator<Item = (Span, Cow<'_, str>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = content.get(start..).filter(|rest| !rest.is_empty())?;
        let (length, text) = match rest.as_bytes() {
            [b'\\', escape @ ..] => {
                let (character, length) = escaped(escape);
                (1 + length, character.to_string().into())
            }
            _ => {
                let plain = rest.split('\\').next()?;
                (plain.len(), plain.into())
            }
        };
        start += length;
        Some((Span::new(start - length, start), text))
    })
}

fn escaped(escape: &[u8]) -> (char, usize) {
    if let Some((character, length)) = code_point(escape) {
        return (character.unwrap_or(char::REPLACEMENT_CHARACTER), length);
    }
    match escape.first() {
        Some(b'n') => ('\n', 1),
        Some(b't') => ('\t', 1),
        Some(b'r') => ('\r', 1),
        Some(b'b') => ('\x08', 1),
        Some(b'f') => ('\x0c', 1),
        Some(&byte @ (b'"' | b'/' | b'\\')) => (byte.into(), 1),
        _ => ('\\', 0),
    }
}

/// Reads `uXXXX`, with the second half of a surrogate pair, and says how many bytes that took.
/// A lone surrogate is no character.
pub fn code_point(escape: &[u8]) -> Option<(Option<char>, usize)> {
    let unit = |bytes: &[u8]| {
        let digits = bytes.strip_prefix(b"u")?.get(..4)?;
        digits.iter().try_fold(0, |unit, &digit| {
            Some(unit << 4 | char::from(digit).to_digit(16)? as u16)
        })
    };
    let first = unit(escape)?;
    if let Some(character) = char::from_u32(first.into()) {
        return Some((Some(character), 5));
    }
    // JSON inside a JSON string doubles the backslash between the halves.
    let backslashes = escape[5..]
        .iter()
        .take_while(|&&byte| byte == b'\\')
        .count();
    let second = unit(&escape[5 + backslashes..]).filter(|_| backslashes > 0);
    match second.and_then(|second| char::decode_utf16([first, second]).next()?.ok()) {
        Some(character) => Some((Some(character), 10 + backslashes)),
        None => Some((None, 5)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_surrogate_pairs_are_decoded() {
        assert_eq!(
            unescape(r#"a\n\"\\n\u4e2d\ud83d\ude00\ud83d"#),
            "a\n\"\\n中😀\u{fffd}"
        );
    }
}
