//! Reduces text to what stays the same however a program writes a value down.
//!
//! A skeleton is words, each followed by one space. Quotes, brackets, spacing, letter case, Unicode
//! form and escapes of any depth are gone, so `[(1, True)]`, `[[1.0,true]]` and `"[[1, true]]"` are
//! equal. Outside the Latin alphabet, each character is a word.

use super::character::{character_at, folded};
use super::number::{significant_length, without_exponent};
use crate::source::Span;

/// Fewer symbols in a row than this are punctuation; more are data, such as a grid.
const SYMBOL_RUN: usize = 4;
/// Emoji are words, unlike the other signs outside ASCII.
const FIRST_EMOJI: char = '\u{1f000}';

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
    #[inline(always)]
    pub fn read_word(&mut self, text: &[u8], out: &mut Vec<u8>) -> Option<Span> {
        self.usual_word(text, out)
            .or_else(|| self.any_word(text, out))
    }

    /// Reads a Chinese character, or a short word with a space after it, with no branch for each letter.
    #[inline(always)]
    fn usual_word(&mut self, text: &[u8], out: &mut Vec<u8>) -> Option<Span> {
        let block: &[u8; 16] = text.get(self.at..)?.first_chunk()?;
        let start = self.at;
        let length = if let [0xE4..=0xE9, second, third, next, ..] = *block {
            out.extend_from_slice(&[block[0], second, third, b' ']);
            self.at += 3 + usize::from(next == b' ');
            3
        } else {
            let length = leading_lower_case_or_digits(*block);
            if length == 0 || block.get(length) != Some(&b' ') {
                return None;
            }
            let kept = out.len() + length + 1;
            out.extend_from_slice(block);
            out.truncate(kept);
            self.at += length + 1;
            length
        };
        Some(Span::new(start, start + length))
    }

    fn any_word(&mut self, text: &[u8], out: &mut Vec<u8>) -> Option<Span> {
        loop {
            let start = self.at;
            let byte = *text.get(start)?;
            self.at += 1;
            let is_word = match byte {
                b' ' => match self.usual_word(text, out) {
                    None => false,
                    word => return word,
                },
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => self.latin_word(text, start, out),
                // The main block of Chinese characters needs no decoding.
                0xE4..=0xE9 if start + 3 <= text.len() => {
                    self.at = start + 3;
                    out.extend_from_slice(&text[start..self.at]);
                    true
                }
                b'-' if is_sign(text, start) && self.word_end != Some(start) => {
                    self.latin_word(text, start, out)
                }
                b'\\' | b'\x1b' | 0x80.. => self.character(text, start, out),
                _ => self.symbol(text, start, out),
            };
            if is_word {
                out.push(b' ');
                return Some(Span::new(start, self.at));
            }
        }
    }

    /// Reads a word of letters and digits, or a number.
    fn latin_word(&mut self, text: &[u8], start: usize, out: &mut Vec<u8>) -> bool {
        let first = out.len();
        let mut has_point = false;
        self.at = start;
        if text[start] == b'-' {
            out.push(b'-');
            self.at += 1;
        }
        loop {
            let rest = text[self.at..].iter();
            let run = rest.take_while(|byte| byte.is_ascii_alphanumeric());
            let before = out.len();
            out.extend(run.map(u8::to_ascii_lowercase));
            self.at += out.len() - before;
            let follows_digit = out.last().is_some_and(u8::is_ascii_digit);
            match text[self.at..] {
                [b'.', b'0'..=b'9', ..] if follows_digit => {
                    out.push(b'.');
                    self.at += 1;
                    has_point = true;
                }
                [b'+' | b'-', b'0'..=b'1', b'0'..=b'9', ..] => {
                    has_point |= self.exponent(text, first, out);
                    break;
                }
                [b'\\' | 0x80..0xE4 | 0xEA.., ..] if self.latin_character(text, out) => {}
                _ => break,
            }
        }
        self.word_end = Some(self.at);
        if &text[start..self.at] == b"None" {
            out[first..].copy_from_slice(b"null");
        } else if has_point && let Some(length) = significant_length(&out[first..]) {
            out.truncate(first + length);
        }
        true
    }

    /// Takes in the sign and two digits that follow, if they are the exponent of the word at `first`.
    fn exponent(&mut self, text: &[u8], first: usize, out: &mut Vec<u8>) -> bool {
        let end = self.at + "+01".len();
        if text.get(end).is_some_and(u8::is_ascii_alphanumeric) {
            return false;
        }
        let Some(plain) = without_exponent(&out[first..], &text[self.at..end]) else {
            return false;
        };
        out.truncate(first);
        out.extend_from_slice(plain.as_bytes());
        self.at = end;
        true
    }

    /// Takes in the next character, if it belongs to a Latin word as `é`, `Ａ` or an accent does.
    fn latin_character(&mut self, text: &[u8], out: &mut Vec<u8>) -> bool {
        let (character, length) = character_at(&text[self.at..]);
        let is_latin = folded(character).all(|part| part.is_ascii_alphanumeric());
        if is_latin {
            out.extend(folded(character).map(|part| part as u8));
            self.at += length;
        }
        is_latin
    }

    /// Reads a character that is escaped or outside ASCII.
    fn character(&mut self, text: &[u8], start: usize, out: &mut Vec<u8>) -> bool {
        let (character, length) = character_at(&text[start..]);
        self.at = start + length;
        if character == '\x1b' {
            self.at += colour_code_length(&text[self.at..]).unwrap_or_default();
        }
        // The commonest signs of Chinese are told without a search of Unicode's tables.
        let is_sign = matches!(character, '，' | '。' | '、' | '：' | '；' | '？' | '！');
        if is_sign || (!character.is_alphanumeric() && character < FIRST_EMOJI) {
            return false;
        }
        let before = out.len();
        for part in folded(character).filter(|part| !part.is_ascii() || part.is_alphanumeric()) {
            if out.len() > before {
                out.push(b' ');
            }
            out.extend_from_slice(part.encode_utf8(&mut [0; 4]).as_bytes());
        }
        if out.len() > before && folded(character).all(|part| part.is_ascii_alphanumeric()) {
            out.truncate(before);
            return self.latin_word(text, start, out);
        }
        out.len() > before
    }

    fn symbol(&mut self, text: &[u8], start: usize, out: &mut Vec<u8>) -> bool {
        if start >= self.symbols_end {
            let length = (start..text.len())
                .take_while(|at| is_symbol(text, *at))
                .count();
            let run = &text[start..start + length];
            let is_only =
                |run: &[u8], brackets: &[u8]| run.iter().all(|byte| brackets.contains(byte));
            // An empty list or map is a value like any other.
            if let [b'[', b']', rest @ ..] | [b'{', b'}', rest @ ..] = run
                && (length < SYMBOL_RUN || is_only(rest, b"]}"))
            {
                out.extend_from_slice(&run[..2]);
                self.at = start + 2;
                return true;
            }
            if length < SYMBOL_RUN {
                return false;
            }
            if is_only(run, b"[{") || is_only(run, b"]}") {
                self.at = start + length;
                return false;
            }
            self.symbols_end = start + length;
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
    let words = skeleton[within.range()].split_inclusive(|byte| *byte == b' ');
    words.scan(within.start, |start, word| {
        let span = Span::new(*start, *start + word.len());
        *start = span.end;
        Some(span)
    })
}

/// Whether a word is one of a run of symbols, such as a ruled line.
pub fn is_symbol_word(word: &[u8]) -> bool {
    matches!(word, [symbol, b' '] if symbol.is_ascii_punctuation())
}

/// Tests all the bytes at once: adding an offset sets the top bit of those that reach a bound.
#[inline]
fn leading_lower_case_or_digits(block: [u8; 16]) -> usize {
    const ONES: u128 = u128::MAX / 0xFF;
    let bytes = u128::from_le_bytes(block);
    let reach = |bound: u8| (bytes & (ONES * 0x7F)) + ONES * u128::from(0x80 - bound);
    let within = |low: u8, high: u8| reach(low) & !reach(high + 1) & !bytes;
    let is_plain = within(b'a', b'z') | within(b'0', b'9');
    (!is_plain & (ONES * 0x80)).trailing_zeros() as usize / 8
}

/// The rest of a terminal's colour code, such as `[1;31m`, whose `m` would join the next word.
fn colour_code_length(after_escape: &[u8]) -> Option<usize> {
    let code = after_escape.strip_prefix(b"[")?;
    let is_parameter = |byte: &&u8| matches!(byte, b'0'..=b'9' | b';');
    let parameters = code.iter().take_while(is_parameter).count();
    (code.get(parameters) == Some(&b'm')).then_some(parameters + 2)
}

fn is_sign(text: &[u8], at: usize) -> bool {
    matches!(text[at..], [b'-', b'0'..=b'9', ..])
}

fn is_symbol(text: &[u8], at: usize) -> bool {
    text[at].is_ascii_punctuation() && !b"\"',:\\".contains(&text[at]) && !is_sign(text, at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> String {
        String::from_utf8(skeleton(text)).unwrap()
    }

    #[test]
    fn python_and_json_spellings_agree() {
        for spelling in [
            r#"{"A": [[1.0, -2.5], true, null]}"#,
            "{'a':((1,-2.5),True,None)}",
        ] {
            assert_eq!(of(spelling), "a 1 -2.5 true null ");
        }
    }

    #[test]
    fn numbers_lose_their_padding_noise_and_exponent() {
        assert_eq!(
            of("10.00 -2.50 0.30000000000000004 100 1.2.10"),
            "10 -2.5 0.3 100 1.2.10 "
        );
        assert_eq!(
            of("5.080e+01 -1e-05 1e-12 case-01"),
            "50.8 -0.00001 1e 12 case 01 "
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
    fn unicode_forms_agree() {
        for spelling in [
            "Été ﬁn 42 が",
            "e\u{301}te\u{301}\u{a0}fin\u{3000}42 か\u{3099}",
            r"\u00c9t\xe9 ｆｉ\u00adｎ ４２が",
        ] {
            assert_eq!(of(spelling), "ete fin 42 か ", "{spelling}");
        }
        assert_eq!(of("한 Ж"), of("\u{1112}\u{1161}\u{11ab} ж"));
    }

    #[test]
    fn colours_are_not_words() {
        assert_eq!(of("\x1b[1;31mwant\x1b[0m\x1b[32m-7\x1b[m"), "want -7 ");
        assert_eq!(of(r"\u001b[2mwant \x1b[32m7"), "want 7 ");
    }

    #[test]
    fn symbols_count_only_in_runs() {
        assert_eq!(of("no-12 ... #..#, [{[[1]]}]"), "no 12 # . . # 1 ");
        assert_eq!(of("-[] {'a': [1, {}]} f()"), "[] a 1 {} f ");
    }
}
