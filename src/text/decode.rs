//! Rewrites text with its base64, hex and percent-encoded runs decoded in place.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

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

pub struct Decoded {
    pub text: Place,
    original: Place,
    swaps: Vec<Swap>,
}

struct Swap {
    decoded: Span,
    encoded: Span,
    form: Form,
}

impl Decoded {
    /// None if nothing in the place decodes to text.
    pub fn new(original: &Place) -> Option<Self> {
        let source = original.text();
        let (mut text, mut swaps, mut copied, mut at) = (String::new(), Vec::new(), 0, 0);
        while at < source.len() {
            let (length, run) = run_at(source.as_bytes(), at);
            if let Some((encoded, form, bytes)) = run {
                text.push_str(&source[copied..encoded.start]);
                text.push_str(glue(form));
                let start = text.len();
                for chunk in bytes.utf8_chunks() {
                    text.push_str(chunk.valid());
                    text.extend(chunk.invalid().iter().map(|_| ' '));
                }
                swaps.push(Swap {
                    decoded: Span::new(start, text.len()),
                    encoded,
                    form,
                });
                copied = encoded.end;
            }
            at += length;
        }
        (!swaps.is_empty()).then(|| {
            text.push_str(&source[copied..]);
            Self {
                text: Source::unnamed(text).whole(),
                original: original.clone(),
                swaps,
            }
        })
    }

    /// Where a span of the decoded text was written, and how. None if it touches no encoded run.
    pub fn original(&self, span: Span) -> Option<(Place, Form)> {
        let rest = &self.swaps[self
            .swaps
            .partition_point(|swap| swap.decoded.end <= span.start)..];
        let touched = &rest[..rest.partition_point(|swap| swap.decoded.start < span.end)];
        let (first, last) = (touched.first()?, touched.last()?);
        let start = match span.start.checked_sub(first.decoded.start) {
            Some(inside) => first.encoded.start + first.encoded_len(inside, false),
            None => (first.encoded.start + glue(first.form).len())
                .saturating_sub(first.decoded.start - span.start),
        };
        let end = match span.end.checked_sub(last.decoded.end) {
            Some(beyond) => last.encoded.end + beyond,
            None => last.encoded.start + last.encoded_len(span.end - last.decoded.start, true),
        };
        let text = self.original.text();
        Some((
            self.original.part(Span::new(
                text.floor_char_boundary(start),
                text.floor_char_boundary(end),
            )),
            first.form,
        ))
    }
}

impl Swap {
    fn encoded_len(&self, bytes: usize, round_up: bool) -> usize {
        match self.form {
            Form::Base64 if round_up => (bytes * 4).div_ceil(3),
            Form::Base64 => bytes * 4 / 3,
            Form::Hex => bytes * 2,
            _ => bytes * 3,
        }
    }
}

/// Parts a decoded run from a prefix such as `0x`. Percent-encoding may start in the middle of a word.
fn glue(form: Form) -> &'static str {
    if form == Form::Percent { "" } else { " " }
}

/// How many bytes to move on by, and the encoded run among them, if any.
fn run_at(text: &[u8], at: usize) -> (usize, Option<(Span, Form, Vec<u8>)>) {
    let rest = &text[at..];
    if rest[0] == b'%' {
        let bytes: Vec<_> = rest
            .chunks_exact(3)
            .map_while(|escape| hex_byte(escape.strip_prefix(b"%")?))
            .collect();
        let length = 3 * bytes.len();
        return (
            length.max(1),
            (length > 0).then(|| (Span::new(at, at + length), Form::Percent, bytes)),
        );
    }
    if matches!(rest, [b'\\', b'n' | b'r' | b't', ..]) {
        return (2, None);
    }
    let length = rest
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte))
        .count();
    let padding = rest[length..]
        .iter()
        .take(2)
        .take_while(|byte| **byte == b'=')
        .count();
    let is_padded = padding > 0 && length > 0 && (length + padding).is_multiple_of(4);
    if length < MIN_RUN && !is_padded {
        return (length.max(1), None);
    }
    let run = &rest[..length];
    let digits = run
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_hexdigit())
        .count();
    let as_hex = (0..2)
        .filter(|_| digits >= MIN_RUN)
        .map(|skip| (length - digits + skip, Form::Hex));
    // A prefix such as `token-` shifts the groups of four, so each alignment is tried.
    let as_base64 = (0..4)
        .filter(|skip| *skip == 0 || length >= 2 * MIN_RUN)
        .map(|skip| (skip, Form::Base64));
    let tried = as_hex.chain(as_base64).map(|(skip, form)| {
        (
            legibility(&decode(&run[skip..length.min(skip + PREVIEW)], form)),
            skip,
            form,
        )
    });
    let best = tried
        .filter(|(legibility, ..)| *legibility >= if length < 3 * MIN_RUN { 100 } else { 70 })
        .reduce(|a, b| if b.0 > a.0 { b } else { a });
    let end = at + length + if is_padded { padding } else { 0 };
    (
        end - at,
        best.map(|(_, skip, form)| (Span::new(at + skip, end), form, decode(&run[skip..], form))),
    )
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
    fn words_and_digests_are_left_alone() {
        let text =
            "WrongAnswer 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08 100%";
        assert!(Decoded::new(&Source::unnamed(text).whole()).is_none());
    }
}
