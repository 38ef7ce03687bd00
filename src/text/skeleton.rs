//! Reduces text to what stays the same however a program writes a value down.
//!
//! A skeleton is words, each followed by one space. Quotes, brackets, spacing, letter case and
//! escapes of any depth are gone, so `[(1, True)]`, `[[1.0,true]]` and `"[[1, true]]"` are equal.

use crate::source::Span;
use crate::source::json::code_point;

/// Fewer symbols in a row than this are punctuation; more are data, such as a grid.
const SYMBOL_RUN: usize = 4;
/// The places of a float that count.
const KEPT_PLACES: usize = 9;
/// A decimal with more places than this is no float, and all of them count.
const MAX_FLOAT_PLACES: usize = 20;

/// A position in text from which reading can go on.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    at: usize,
    /// A `-` right after a word is a hyphen, not a sign.
    word_end: Option<usize>,
    symbols_end: usize,
}

impl Cursor {
    /// Appends the next word of `text` to `out`, and says where in `text` it was.
    #[inline]
    pub fn read_word(&mut self, text: &[u8], out: &mut Vec<u8>) -> Option<Span> {
        loop {
            if let Some(word) = self.plain_word(text, out) {
                return Some(word);
            }
            let (start, byte) = (self.at, *text.get(self.at)?);
            self.at += 1;
            let is_word = match byte {
                b' ' => false,
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => self.ascii_word(text, start, out),
                // The main block of Chinese characters needs no decoding.
                0xE4..=0xE9 if start + 3 <= text.len() => {
                    out.extend_from_slice(&text[start..start + 3]);
                    self.at = start + 3;
                    true
                }
                b'-' if is_sign(text, start) && self.word_end != Some(start) => {
                    self.ascii_word(text, start, out)
                }
                b'\\' | b'\x1b' | 0x80.. => {
                    let (character, length) = character_at(&text[start..]);
                    self.at = start + length;
                    if character == '\x1b' {
                        self.at += colour_code_length(&text[self.at..]).unwrap_or_default();
                    }
                    let is_word = !character.is_ascii() && !is_wide_punctuation(character);
                    if is_word {
                        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                    }
                    is_word
                }
                _ => self.symbol(text, start, out),
            };
            if is_word {
                out.push(b' ');
                return Some(Span::new(start, self.at));
            }
        }
    }

    /// Reads the usual word, which is short and has a space after it, without a branch for each letter.
    #[inline]
    fn plain_word(&mut self, text: &[u8], out: &mut Vec<u8>) -> Option<Span> {
        const ONES: u128 = u128::MAX / 0xFF;
        let bytes = u128::from_le_bytes(*text.get(self.at..)?.first_chunk()?);
        let within = |bytes: u128, low: u8, high: u8| {
            let ascii = bytes & (ONES * 0x7F);
            (ascii + ONES * u128::from(0x80 - low))
                & !(ascii + ONES * u128::from(0x7F - high))
                & !bytes
        };
        let is_plain = within(bytes, b'a', b'z') | within(bytes, b'0', b'9');
        let length = (!is_plain & (ONES * 0x80)).trailing_zeros() as usize / 8;
        let word = Span::new(self.at, self.at + length);
        (length > 0 && length < 16 && text[word.end] == b' ').then(|| {
            let kept = out.len() + length + 1;
            out.extend_from_slice(&bytes.to_le_bytes());
            out.truncate(kept);
            self.at = word.end + 1;
            word
        })
    }

    fn ascii_word(&mut self, text: &[u8], start: usize, out: &mut Vec<u8>) -> bool {
        let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
        let (mut end, mut has_point) = (start + 1, false);
        loop {
            end += text[end..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count();
            if !(text.get(end) == Some(&b'.') && is_digit(end - 1) && is_digit(end + 1)) {
                break;
            }
            (end, has_point) = (end + 1, true);
        }
        (self.at, self.word_end) = (end, Some(end));
        let word = match &text[start..end] {
            b"None" => b"null",
            word if has_point => plain_decimal(word).unwrap_or(word),
            word => word,
        };
        // Digits, `-` and `.` already have the bit that makes a letter lower case.
        out.extend(word.iter().map(|byte| byte | 0x20));
        true
    }

    fn symbol(&mut self, text: &[u8], start: usize, out: &mut Vec<u8>) -> bool {
        if start >= self.symbols_end {
            let is_symbol = |at: &usize| {
                text[*at].is_ascii_punctuation()
                    && !b"\"',:\\".contains(&text[*at])
                    && !is_sign(text, *at)
            };
            let run = &text[start..start + (start..text.len()).take_while(is_symbol).count()];
            let only = |brackets: &[u8]| run.iter().all(|byte| brackets.contains(byte));
            if run.len() < SYMBOL_RUN || only(b"[{") || only(b"]}") {
                self.at = self.at.max(start + run.len());
                return false;
            }
            self.symbols_end = start + run.len();
        }
        out.push(text[start]);
        true
    }
}

pub fn skeleton(text: &str) -> Vec<u8> {
    let mut out = Vec::new();
    write_skeleton(text.as_bytes(), &mut out);
    out
}

/// Replaces the content of `out`.
pub fn write_skeleton(text: &[u8], out: &mut Vec<u8>) {
    out.clear();
    let mut cursor = Cursor::default();
    while cursor.read_word(text, out).is_some() {}
}

/// The words in part of a skeleton, each with its space.
pub fn words(skeleton: &[u8], within: Span) -> impl Iterator<Item = Span> {
    let ends = skeleton[within.range()].split_inclusive(|byte| *byte == b' ');
    ends.scan(within.start, |start, word| {
        Some(Span::new(
            std::mem::replace(start, *start + word.len()),
            *start,
        ))
    })
}

pub fn is_number(word: &[u8]) -> bool {
    word.trim_ascii_end()
        .iter()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
        && word.iter().any(u8::is_ascii_digit)
}

/// How many digits follow the point, if the word is a number that has one.
pub fn decimal_places(word: &[u8]) -> Option<usize> {
    let places = word
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let whole = word[..word.len() - places].strip_suffix(b".")?;
    (is_number(whole) && !whole.contains(&b'.')).then_some(places)
}

/// Without the padding of a format, and without the last digits of a float, which vary with how it was computed.
fn plain_decimal(word: &[u8]) -> Option<&[u8]> {
    let places = decimal_places(word)?;
    let noise = if places <= MAX_FLOAT_PLACES {
        places.saturating_sub(KEPT_PLACES)
    } else {
        0
    };
    let zeros = word
        .iter()
        .rev()
        .skip(noise)
        .take_while(|digit| **digit == b'0')
        .count();
    let kept = &word[..word.len() - noise - zeros];
    Some(kept.strip_suffix(b".").unwrap_or(kept))
}

/// The first character of text that is not empty, through any escapes, and the bytes that it takes.
pub fn character_at(text: &[u8]) -> (char, usize) {
    let backslashes = text.iter().take_while(|byte| **byte == b'\\').count();
    let rest = &text[backslashes..];
    let hex = |digits: Option<&[u8]>| u32::from_str_radix(str::from_utf8(digits?).ok()?, 16).ok();
    let escaped = match rest.first() {
        _ if backslashes == 0 => {
            return first_character(text).unwrap_or((char::REPLACEMENT_CHARACTER, 1));
        }
        Some(b'n') => Some(('\n', 1)),
        Some(b'r') => Some(('\r', 1)),
        Some(b't') => Some(('\t', 1)),
        Some(&quote @ (b'"' | b'\'' | b'/')) => Some((quote.into(), 1)),
        Some(b'u') => {
            code_point(rest).map(|(character, length)| (character.unwrap_or(' '), length))
        }
        Some(b'U') => hex(rest.get(1..9))
            .and_then(char::from_u32)
            .map(|character| (character, 9)),
        Some(b'x') => {
            // The `repr` of bytes writes each byte of a character so; that of text, Latin-1 controls.
            let step = backslashes + 3;
            let escapes = text
                .chunks_exact(step)
                .take(4)
                .take_while(|escape| escape[..step - 2] == text[..step - 2]);
            let bytes: Vec<_> = escapes
                .map_while(|escape| Some(hex(escape.get(step - 2..))? as u8))
                .collect();
            let character =
                first_character(&bytes).or(bytes.first().map(|byte| (char::from(*byte), 1)));
            character.map(|(character, count)| (character, count * step - backslashes))
        }
        _ => None,
    };
    escaped.map_or(('\\', backslashes), |(character, length)| {
        (character, backslashes + length)
    })
}

fn first_character(bytes: &[u8]) -> Option<(char, usize)> {
    let character = bytes[..bytes.len().min(4)]
        .utf8_chunks()
        .next()?
        .valid()
        .chars()
        .next()?;
    Some((character, character.len_utf8()))
}

/// The rest of a terminal's colour code, such as `[1;31m`, whose `m` would otherwise join the next word.
fn colour_code_length(after_escape: &[u8]) -> Option<usize> {
    let code = after_escape.strip_prefix(b"[")?;
    let parameters = code
        .iter()
        .take_while(|byte| matches!(byte, b'0'..=b'9' | b';'))
        .count();
    (code.get(parameters) == Some(&b'm')).then_some(parameters + 2)
}

fn is_sign(text: &[u8], at: usize) -> bool {
    text[at] == b'-' && text.get(at + 1).is_some_and(u8::is_ascii_digit)
}

/// Emoji are words, and the other signs outside ASCII are not.
fn is_wide_punctuation(character: char) -> bool {
    character < '\u{1f000}' && !character.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> String {
        String::from_utf8(skeleton(text)).unwrap()
    }

    #[test]
    fn python_and_json_spellings_agree() {
        assert_eq!(
            of(r#"{"A": [[1.0, -2.5], true, null]}"#),
            "a 1 -2.5 true null "
        );
        assert_eq!(of("{'a':((1,-2.5),True,None)}"), "a 1 -2.5 true null ");
        assert_eq!(
            of("10.00 -2.50 0.30000000000000004 100 1.2.10"),
            "10 -2.5 0.3 100 1.2.10 "
        );
    }

    #[test]
    fn escapes_of_any_depth_are_read() {
        for spelling in [
            "中\n-1😀",
            r"\u4e2d\n-1\ud83d\ude00",
            r"\\u4e2d\\n-1\\ud83d\\ude00",
            r"\xe4\xb8\xad\n-1\U0001f600",
        ] {
            assert_eq!(of(spelling), "中 -1 😀 ", "{spelling}");
        }
    }

    #[test]
    fn colours_are_not_words() {
        assert_eq!(of("\x1b[1;31mwant\x1b[0m\x1b[32m-7\x1b[m"), "want -7 ");
        assert_eq!(of(r"\u001b[2mwant \x1b[32m7"), "want 7 ");
    }

    #[test]
    fn symbols_count_only_in_runs() {
        assert_eq!(of("no-12 ... #..#, [{[[1]]}]"), "no 12 # . . # 1 ");
    }
}
