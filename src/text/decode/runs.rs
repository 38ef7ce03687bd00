//! Finds the runs of base64, hex and percent-encoding that decode to text.

use std::cmp::Reverse;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::source::{Place, Span};
use crate::text::Form;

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

pub struct Run {
    pub span: Span,
    pub form: Form,
    pub bytes: Vec<u8>,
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

/// The runs that decode to text, in order.
pub fn runs(text: &[u8]) -> impl Iterator<Item = Run> {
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
