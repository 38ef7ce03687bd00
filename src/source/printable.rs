//! Keeps users' text from acting on a terminal.

use std::borrow::Cow;

/// The symbol to draw for a character that would move the cursor, reorder text or not show.
pub fn symbol(character: char) -> Option<char> {
    match character {
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)),
        '\x7f' => Some('␡'),
        '\u{2028}' | '\u{2029}' => Some('␤'),
        '\u{80}'..='\u{9f}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => {
            Some('�')
        }
        '\u{2066}'..='\u{2069}' | '\u{feff}' => Some('�'),
        _ => None,
    }
}

/// `text` as one harmless line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|character| symbol(character).is_none()) {
        return text.into();
    }
    text.chars()
        .map(|character| symbol(character).unwrap_or(character))
        .collect()
}

/// JSON with the same meaning, in which the controls that JSON allows in strings are escaped too.
pub fn printable_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character >= '\x7f' && symbol(character).is_some() {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_symbols() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}汉"), "a␛[2J␊�汉");
        assert_eq!(printable_json("{\n\"\u{9b}\"}"), "{\n\"\\u009b\"}");
    }
}
