//! Single characters, read through escapes and reduced to one Unicode form.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::source::json::code_point;

/// The longest escape of one character that is looked for behind a place.
const LONGEST_ESCAPE: usize = 8;

/// The first character of text that is not empty, through any escapes, and the bytes that it takes.
pub fn character_at(text: &[u8]) -> (char, usize) {
    let backslashes = text.iter().take_while(|byte| **byte == b'\\').count();
    if backslashes == 0 {
        return first_character(text).unwrap_or((char::REPLACEMENT_CHARACTER, 1));
    }
    let escape = &text[backslashes..];
    let escaped = match escape.first() {
        Some(b'n') => Some(('\n', 1)),
        Some(b'r') => Some(('\r', 1)),
        Some(b't') => Some(('\t', 1)),
        Some(&quote @ (b'"' | b'\'' | b'/')) => Some((quote.into(), 1)),
        Some(b'u') => code_point(escape).map(|(found, length)| (found.unwrap_or(' '), length)),
        Some(b'U') => hex(escape.get(1..9))
            .and_then(char::from_u32)
            .map(|found| (found, 9)),
        Some(b'x') => escaped_bytes(text, backslashes),
        _ => None,
    };
    let (character, length) = escaped.unwrap_or(('\\', 0));
    (character, backslashes + length)
}

/// The last character of `text`, through any escapes, and the bytes that it takes.
pub fn character_before(text: &[u8]) -> Option<(char, usize)> {
    (1..=text.len().min(LONGEST_ESCAPE))
        .rev()
        .find_map(|length| {
            let (character, taken) = character_at(&text[text.len() - length..]);
            (taken == length).then_some((character, length))
        })
}

/// Every character of `text`, through any escapes.
pub fn characters(text: &str) -> impl Iterator<Item = char> {
    let mut rest = text.as_bytes();
    std::iter::from_fn(move || {
        rest.first()?;
        let (character, length) = character_at(rest);
        rest = &rest[length..];
        Some(character)
    })
}

/// What is left of a character without its width, case and accents. That may be nothing.
pub fn folded(character: char) -> impl Iterator<Item = char> {
    let is_invisible = |part| matches!(part, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}');
    character
        .nfkd()
        .filter(move |part| !is_combining_mark(*part) && !is_invisible(*part))
        .flat_map(char::to_lowercase)
}

/// The `repr` of bytes writes each byte of a character as `\xe4`; that of text, Latin-1 characters.
fn escaped_bytes(text: &[u8], backslashes: usize) -> Option<(char, usize)> {
    let step = backslashes + "xe4".len();
    let lead = &text[..=backslashes];
    let bytes: Vec<_> = text
        .chunks_exact(step)
        .take(char::MAX.len_utf8())
        .map_while(|escape| u8::try_from(hex(escape.strip_prefix(lead))?).ok())
        .collect();
    let latin = (char::from(*bytes.first()?), 1);
    let (character, count) = first_character(&bytes).unwrap_or(latin);
    Some((character, count * step - backslashes))
}

fn hex(digits: Option<&[u8]>) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits?).ok()?, 16).ok()
}

fn first_character(bytes: &[u8]) -> Option<(char, usize)> {
    let start = &bytes[..bytes.len().min(char::MAX.len_utf8())];
    let character = start.utf8_chunks().next()?.valid().chars().next()?;
    Some((character, character.len_utf8()))
}
