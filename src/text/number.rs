//! Words of a skeleton that are numbers.

use std::ops::RangeInclusive;

/// The places of a float that count. The rest vary with how it was computed.
const KEPT_PLACES: usize = 9;
/// A decimal with more places than this is no float, and all of them count.
const MAX_FLOAT_PLACES: usize = 20;
/// The powers of ten at which one program writes an exponent and another does not.
const PLAIN_EXPONENTS: RangeInclusive<i32> = -5..=15;

pub fn is_number(word: &[u8]) -> bool {
    let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'.');
    word.trim_ascii_end().iter().all(is_numeric) && word.iter().any(u8::is_ascii_digit)
}

pub fn integer(word: &[u8]) -> Option<i64> {
    str::from_utf8(word.trim_ascii_end()).ok()?.parse().ok()
}

/// How many digits follow the point, if the word is a number that has one.
pub fn decimal_places(word: &[u8]) -> Option<usize> {
    let digits = word.iter().rev().take_while(|byte| byte.is_ascii_digit());
    let places = digits.count();
    let whole = word[..word.len() - places].strip_suffix(b".")?;
    (is_number(whole) && !whole.contains(&b'.')).then_some(places)
}

/// Whether a number goes on from the one before by one, or by the same step as that did.
pub fn is_next_in_series([earlier, last]: [&[u8]; 2], word: &[u8]) -> bool {
    let step = |from, to| integer(to)?.checked_sub(integer(from)?);
    step(last, word).is_some_and(|now| now == 1 || step(earlier, last) == Some(now))
}

/// The length of a decimal without the padding of a format, and without a float's last digits.
pub(super) fn significant_length(word: &[u8]) -> Option<usize> {
    let noise = match decimal_places(word)? {
        places @ ..=MAX_FLOAT_PLACES => places.saturating_sub(KEPT_PLACES),
        _ => 0,
    };
    let kept = &word[..word.len() - noise];
    let zeros = kept.iter().rev().take_while(|digit| **digit == b'0');
    let kept = &kept[..kept.len() - zeros.count()];
    Some(kept.strip_suffix(b".").unwrap_or(kept).len())
}

/// Writes out a number such as `5.08e+01`, given its halves `5.08e` and `+01`.
pub(super) fn without_exponent(mantissa: &[u8], exponent: &[u8]) -> Option<String> {
    let digits = str::from_utf8(mantissa.strip_suffix(b"e")?).ok()?;
    let exponent: i32 = str::from_utf8(exponent).ok()?.parse().ok()?;
    let number: f64 = format!("{digits}e{exponent}").parse().ok()?;
    PLAIN_EXPONENTS
        .contains(&exponent)
        .then(|| number.to_string())
}
