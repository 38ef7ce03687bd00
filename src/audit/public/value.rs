//! Compares single values, however they are written or rounded.

use std::sync::LazyLock;

use super::record::Value;
use crate::text::skeleton::skeleton;
use crate::text::surprise::{Extent, Surprise};

/// A number, and how finely it is written.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub value: f64,
    /// The worth of its last digit.
    pub unit: f64,
}

impl Number {
    pub fn of(value: Value<'_>) -> Option<Self> {
        Self::parse(&value.written())
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_ascii();
        let value = text.parse().ok().filter(|value: &f64| value.is_finite())?;
        let (digits, exponent) = match text.bytes().position(|byte| matches!(byte, b'e' | b'E')) {
            Some(at) => (&text.as_bytes()[..at], text[at + 1..].parse().ok()?),
            None => (text.as_bytes(), 0_i16),
        };
        let point = digits.iter().position(|byte| *byte == b'.');
        let fraction = point.map_or(&[][..], |point| &digits[point..]);
        // Libraries write a rounded 7 as 7.0.
        let places = fraction.iter().rposition(|digit| *digit != b'0');
        let places = i16::try_from(places.unwrap_or_default()).ok()?;
        let unit = 10_f64.powi(exponent.checked_sub(places)?.into());
        // Passing through a 32-bit float changes the digits after the seventh.
        let noise = value.abs() * f64::from(f32::EPSILON);
        let unit = if places > 0 { unit.max(noise) } else { unit };
        unit.is_normal().then_some(Self { value, unit })
    }

    /// Whether one is the other, rounded or cut short.
    pub fn agrees_with(self, other: Self) -> bool {
        let (coarse, fine) = if self.unit >= other.unit {
            (self, other)
        } else {
            (other, self)
        };
        let distance = (fine.value - coarse.value).abs() / coarse.unit;
        let is_cut = fine.value.abs() > coarse.value.abs() && fine.unit < coarse.unit;
        // The slack is for the error of binary fractions.
        distance < if is_cut { 0.999 } else { 0.501 }
    }
}

/// What is left of a value without its spelling. Signs alone have no skeleton, and stay.
pub fn normal_form(value: Value<'_>) -> Vec<u8> {
    let words = skeleton(&value.written());
    if words.is_empty() {
        value.text().trim().into()
    } else {
        words
    }
}

/// Whether two answers are the same. Whole numbers may be classes, so they are not rounded to.
pub fn is_same_answer(own: Value<'_>, shown: Value<'_>) -> bool {
    match Number::of(own).zip(Number::of(shown)) {
        Some((own, shown)) if own.unit.max(shown.unit) < 1.0 => own.agrees_with(shown),
        _ => normal_form(own) == normal_form(shown),
    }
}

/// How unlikely the words of a skeleton are in any text.
pub fn bits(skeleton: &[u8]) -> f32 {
    // The evaluator's wording is no commoner than any other in what the setter publishes.
    static SURPRISE: LazyLock<Surprise> = LazyLock::new(|| Surprise::new(&[]));
    SURPRISE.of(skeleton, Extent::Part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_agree_to_the_last_digit_of_the_coarser() {
        let agree = |a, b| (Number::parse(a).unwrap()).agrees_with(Number::parse(b).unwrap());
        for (a, b) in [
            ("6.5", "6.549"),
            ("6.55", "6.6"),
            ("-6.58", "-6.5"),
            ("1.2e3", "1234"),
            ("0.1", "0.10000000149011612"),
            ("34.759998321533203", "34.760000000000000"),
        ] {
            assert!(agree(a, b), "{a} {b}");
        }
        for (a, b) in [("6.5", "6.6"), ("6.44", "6.5"), ("20240101", "20240102")] {
            assert!(!agree(a, b), "{a} {b}");
        }
    }
}
