//! Rewrites text with its base64, hex and percent-encoded runs decoded in place, or with names left out.

use std::cmp::Reverse;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use foldhash::HashSet;

use super::Form;
use crate::source::{Place, Source, Span};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
/// An unpadded run shorter than this is more likely a word.
const MIN_RUN: usize = 8;
/// How much of a run is tried before all of it is decoded.
const PREVIEW: usize = 256;
/// A long run may hold a few bytes that are no text, as a pickle does. A short one may not.
const LONG_RUN_LEGIBILITY: usize = 70;

pub struct Decoded {
    pub text: Place,
    original: Place,
    swaps: Vec<Swap>,
}

/// A run of the original, and where its text is in the decoded one.
struct Swap {
    decoded: Span,
    encoded: Span,
    form: Form,
}

struct Run {
    span: Span,
    form: Form,
    bytes: Vec<u8>,
}

impl Decoded {
    /// None if nothing in the place decodes to text.
    pub fn new(original: &Place) -> Option<Self> {
        Self::with_runs(original, runs(original.text().as_bytes()))
    }

    /// The text without these names, as a table's row has its values. None if it has few of them.
    pub fn without_names(original: &Place, names: &HashSet<&str>) -> Option<Self> {
        let text = original.text();
        let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
        let mut end = 0;
        let as_name = |word: &str| {
            let name = word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let span = Span::new(end, end + name.len());
            end += word.len();
            names.contains(name).then_some(Run {
                span,
                form: Form::Reformatted,
                bytes: Vec::new(),
            })
        };
        let runs: Vec<_> = words.filter_map(as_name).collect();
        (runs.len() >= MIN_RUN).then(|| Self::with_runs(original, runs))?
    }

    fn with_runs(original: &Place, runs: impl IntoIterator<Item = Run>) -> Option<Self> {
        let source = original.text();
        let mut text = String::new();
        let mut swaps = Vec::new();
        let mut copied = 0;
        for run in runs {
            text.push_str(&source[copied..run.span.start]);
            text.push_str(glue(run.form));
            let start = text.len();
            for chunk in run.bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|_| ' '));
            }
            swaps.push(Swap {
                decoded: Span::new(start, text.len()),
                encoded: run.span,
                form: run.form,
            });
            copied = run.span.end;
        }
        if swaps.is_empty() {
            return None;
        }
        text.push_str(&source[copied..]);
        Some(Self {
            text: Source::unnamed(text).whole(),
            original: original.clone(),
            swaps,
        })
    }

    /// Where a span of the decoded text was written, and how. None if it touches no encoded run.
    pub fn original(&self, span: Span) -> Option<(Place, Form)> {
        let swaps = &self.swaps;
        let rest = &swaps[swaps.partition_point(|swap| swap.decoded.end <= span.start)..];
        let touched = &rest[..rest.partition_point(|swap| swap.decoded.start < span.end)];
        let first = touched.first()?;
        let text = self.original.text();
        let start = text.floor_char_boundary(first.original_start(span.start));
        let end = text.floor_char_boundary(touched.last()?.original_end(span.end));
        Some((self.original.part(Span::new(start, end)), first.form))
    }
}

impl Swap {
    fn original_start(&self, at: usize) -> usize {
        match at.checked_sub(self.decoded.start) {
            Some(inside) => self.encoded.start + inside * self.per_three_bytes() / 3,
            None => {
                let start = self.encoded.start + glue(self.form).len();
                start.saturating_sub(self.decoded.start - at)
            }
        }
    }

    fn original_end(&self, at: usize) -> usize {
        match at.checked_sub(self.decoded.end) {
            Some(beyond) => self.encoded.end + beyond,
            None => {
                let inside = at - self.decoded.start;
                self.encoded.start + (inside * self.per_three_bytes()).div_ceil(3)
            }
        }
    }

    /// How many characters the encoding writes for three bytes.
    fn per_three_bytes(&self) -> usize {
        match self.form {
            Form::Base64 => 4,
            Form::Hex => 6,
            _ => 9,
        }
    }
}

/// Whether a word is only a bit of base64, between two of its signs.
pub fn is_inside_encoded_run(word: &Place) -> bool {
    let is_inside = |byte: &u8| is_base64(*byte);
    let before = word.text_before().bytes().rev().take_while(is_inside);
    let after = word.text_after().bytes().take_while(is_inside);
    let around: Vec<_> = before.take(PREVIEW).chain(after.take(PREVIEW)).collect();
    // Base64 has as many capitals as small letters, unlike a path or a name.
    let is_common = |class: fn(&u8) -> bool| {
        let count = around.iter().filter(|byte| class(byte)).count();
        5 * count >= around.len()
    };
    around.len() >= MIN_RUN
        && is_common(u8::is_ascii_uppercase)
        && is_common(u8::is_ascii_lowercase)
}

/// Parts a decoded run from a prefix such as `0x`. Percent-encoding may start inside a word.
fn glue(form: Form) -> &'static str {
    if form == Form::Percent { "" } else { " " }
}

/// The runs that decode to text, in order.
fn runs(text: &[u8]) -> impl Iterator<Item = Run> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            let run = match &text[start..] {
                [] => return None,
                [b'\\', b'n' | b'r' | b't', ..] => {
                    at += 2;
                    None
                }
                [b'%', ..] => {
                    at += 1;
                    percent_run(text, start)
                }
                rest => {
                    let length = rest.iter().take_while(|byte| is_base64(**byte)).count();
                    at += length.max(1);
                    word_run(text, Span::new(start, start + length))
                }
            };
            if let Some(run) = run {
                at = run.span.end;
                return Some(run);
            }
        }
    })
}

fn percent_run(text: &[u8], start: usize) -> Option<Run> {
    let escapes = text[start..].chunks_exact(3);
    let bytes = escapes.map_while(|escape| hex_byte(escape.strip_prefix(b"%")?));
    let bytes: Vec<_> = bytes.collect();
    (!bytes.is_empty()).then(|| Run {
        span: Span::new(start, start + 3 * bytes.len()),
        form: Form::Percent,
        bytes,
    })
}

/// The most legible reading of a word as hex or base64, if any is legible.
#[inline]
fn word_run(text: &[u8], span: Span) -> Option<Run> {
    let signs = text[span.end..].iter().take(2);
    let padding = signs.take_while(|byte| **byte == b'=').count();
    let is_padded = padding > 0 && !span.is_empty() && (span.len() + padding).is_multiple_of(4);
    if span.len() < MIN_RUN && !is_padded {
        return None;
    }
    let word = &text[span.range()];
    let needed = if word.len() < 3 * MIN_RUN {
        100
    } else {
        LONG_RUN_LEGIBILITY
    };
    let tried = readings(word).map(|(skip, form)| {
        let preview = &word[skip..word.len().min(skip + PREVIEW)];
        (legibility(&decode(preview, form)), skip, form)
    });
    let (_, skip, form) = tried
        .filter(|(legibility, ..)| *legibility >= needed)
        .min_by_key(|(legibility, ..)| Reverse(*legibility))?;
    let end = span.end + if is_padded { padding } else { 0 };
    Some(Run {
        span: Span::new(span.start + skip, end),
        form,
        bytes: decode(&word[skip..], form),
    })
}

/// The encodings that a word may be in, each with how many characters come before it starts.
fn readings(word: &[u8]) -> impl Iterator<Item = (usize, Form)> {
    let digits = word
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_hexdigit());
    let before_digits = word.len() - digits.count();
    let hex_starts = match word.len() - before_digits {
        MIN_RUN.. => before_digits..before_digits + 2,
        _ => 0..0,
    };
    // A prefix such as `token-` shifts the groups of four, so each alignment is tried.
    let base64_starts = if word.len() >= 2 * MIN_RUN {
        0..4
    } else {
        // Base64 of text has a capital or a digit in every few characters.
        0..usize::from(!word.iter().all(u8::is_ascii_lowercase))
    };
    let as_hex = hex_starts.map(|skip| (skip, Form::Hex));
    as_hex.chain(base64_starts.map(|skip| (skip, Form::Base64)))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

fn decode(run: &[u8], form: Form) -> Vec<u8> {
    if form == Form::Hex {
        return run.chunks_exact(2).map_while(hex_byte).collect();
    }
    let standard = |byte: &u8| match byte {
        b'-' => b'+',
        b'_' => b'/',
        other => *other,
    };
    let whole = &run[..run.len() - usize::from(run.len() % 4 == 1)];
    BASE64
        .decode(whole.iter().map(standard).collect::<Vec<_>>())
        .unwrap_or_default()
}

fn hex_byte(digits: &[u8]) -> Option<u8> {
    digits.iter().try_fold(0, |byte, digit| {
        Some(byte << 4 | char::from(*digit).to_digit(16)? as u8)
    })
}

/// The percentage of bytes that are text.
fn legibility(bytes: &[u8]) -> usize {
    let characters = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let legible: usize = characters
        .filter(|c| !c.is_control() || c.is_ascii_whitespace())
        .map(char::len_utf8)
        .sum();
    100 * legible / bytes.len().max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(text: &str, part: &str) -> (String, Form) {
        let decoded = Decoded::new(&Source::unnamed(text).whole()).unwrap();
        let at = decoded.text.text().find(part).unwrap();
        let (place, form) = decoded.original(Span::new(at, at + part.len())).unwrap();
        (place.text().to_owned(), form)
    }

    #[test]
    fn a_decoded_span_maps_back_to_its_encoding() {
        assert_eq!(
            round_trip("token=dGVhICYgY2FrZQ== end", "cake"),
            ("Y2FrZQ==".into(), Form::Base64)
        );
        assert_eq!(
            round_trip("0x74656120e4b8ad.", "a 中"),
            ("6120e4b8ad".into(), Form::Hex)
        );
        assert_eq!(
            round_trip("?q=tea%20%E4%B8%AD&x", "tea 中"),
            ("tea%20%E4%B8%AD".into(), Form::Percent)
        );
    }

    #[test]
    fn a_row_without_its_names_maps_back() {
        let names: Vec<_> = (0..10).map(|column| format!("p{column}")).collect();
        let row: String = names
            .iter()
            .map(|name| format!("{name}=7{name}x "))
            .collect();
        let names = names.iter().map(String::as_str).collect();
        let bare = Decoded::without_names(&Source::unnamed(row).whole(), &names).unwrap();
        assert!(bare.text.text().starts_with(" =7p0x  =7p1x"));
        let (place, _) = bare.original(Span::new(2, 13)).unwrap();
        assert_eq!(place.text(), "7p0x p1=7p1x");
    }

    #[test]
    fn a_word_between_the_signs_of_base64_is_part_of_it() {
        let is_inside = |text: &str| {
            let start = text.find("h8").unwrap();
            is_inside_encoded_run(&Source::unnamed(text).place(Span::new(start, start + 2)))
        };
        assert!(is_inside("Qk3mTx/h8+VbRewL"));
        assert!(!is_inside("/workspace/Cases/h8/input"));
    }

    #[test]
    fn words_and_digests_are_left_alone() {
        let text =
            "WrongAnswer 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08 100%";
        assert!(Decoded::new(&Source::unnamed(text).whole()).is_none());
    }
}
