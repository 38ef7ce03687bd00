//! When two values are the same, however each is written.
//!
//! [`is_same`] compares two cells, [`Number`] two roundings, [`id_key`] two ids, and [`fingerprint`]
//! two values of any structure.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::number::is_number;
use super::skeleton::skeleton;
use crate::source::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

/// A number, and how finely it is written.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub value: f64,
    /// The worth of its last digit.
    pub unit: f64,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_ascii();
        if let Some(text) = respelled(text) {
            return Self::parse(&text);
        }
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

/// The usual spelling of a number that a spreadsheet wrote as `3,14`, `−2`, `(0.5)` or `0.5-`.
pub fn respelled(text: &str) -> Option<String> {
    let is_decimal = |digits: &&str| digits.contains(['.', ',']);
    let in_brackets = || text.strip_prefix('(')?.strip_suffix(')');
    let negated = text
        .strip_prefix('−')
        .or_else(|| in_brackets().or(text.strip_suffix('-')).filter(is_decimal));
    let size = negated.or(text.strip_prefix('-')).unwrap_or(text);
    let (whole, rest) = size.split_at(size.bytes().take_while(u8::is_ascii_digit).count());
    let is_unusual = match rest.as_bytes() {
        [b',', _, ..] => is_digits(&rest[1..]),
        [b'.', _, ..] => negated.is_some() && is_digits(&rest[1..]),
        rest => negated.is_some() && rest.is_empty(),
    };
    let sign = if size.len() < text.len() { "-" } else { "" };
    (is_unusual && !whole.is_empty()).then(|| [sign, &size.replace(',', ".")].concat())
}

/// What is left of a text without its spelling. Signs alone have no skeleton, and stay.
pub fn normal_form(text: &str) -> Vec<u8> {
    let words = skeleton(text);
    if words.is_empty() {
        text.trim().into()
    } else {
        words
    }
}

/// Whole numbers may be classes, so they are not rounded to.
pub fn is_same(one: &str, other: &str) -> bool {
    one == other
        || match Number::parse(one).zip(Number::parse(other)) {
            Some((one, other)) if one.unit.max(other.unit) < 1.0 => one.agrees_with(other),
            // A float doesn't keep the last digits of a long integer.
            Some((one, other)) if one.value.abs() < 1e15 => one.value == other.value,
            _ => normal_form(one) == normal_form(other),
        }
}

/// Without the spaces around it, or the `.0` that a whole number gets as a float.
pub fn plain(text: &str) -> &str {
    let text = text.trim();
    match text.trim_end_matches('0').strip_suffix(['.', ',']) {
        Some(whole) if text.ends_with('0') && is_number(whole.as_bytes()) => whole,
        _ => text,
    }
}

/// Equal for one id in two tables, which may have been through a spreadsheet: `0714`, `714.0`.
pub fn id_key(id: &str) -> &str {
    match plain(id) {
        digits if digits.len() > 1 && is_digits(digits) => {
            let zeros = digits.len() - digits.trim_start_matches('0').len();
            &digits[zeros.min(digits.len() - 1)..]
        }
        id => id,
    }
}

/// A part of a text, which is copied only if the text is.
pub fn part_of<'a>(text: Cow<'a, str>, part: fn(&str) -> &str) -> Cow<'a, str> {
    match text {
        Cow::Borrowed(text) => part(text).into(),
        Cow::Owned(text) => part(&text).to_owned().into(),
    }
}

/// Equal for values that differ only in structure and spacing: `"3 4\n"`, `[3, 4]`, `"[3.0, 4]"`.
pub fn fingerprint<'a>(values: impl IntoIterator<Item = Json<'a>>) -> Fingerprint {
    let mut hasher = FixedState::default().build_hasher();
    for value in values {
        for_each_text(value, &mut |text| {
            for word in text.split_whitespace() {
                let word = match word {
                    "True" => "true",
                    "False" => "false",
                    word => word.strip_suffix(".0").map_or(word, |_| plain(word)),
                };
                hasher.write(word.as_bytes());
                hasher.write_u8(b' ');
            }
        });
    }
    Fingerprint(hasher.finish())
}

/// Visits the text of each scalar, even inside a string that holds JSON. Keys are left out.
pub fn for_each_text(value: Json<'_>, visit: &mut dyn FnMut(&str)) {
    if !value.is_scalar() {
        return value
            .children()
            .for_each(|child| for_each_text(child, visit));
    }
    match value.embedded() {
        Some(inner) if inner.text().contains(char::is_alphanumeric) => {
            for_each_text(inner.json(), visit);
        }
        _ => visit(&value.text()),
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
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

    #[test]
    fn a_spreadsheet_changes_neither_a_value_nor_an_id() {
        for (a, b) in [
            ("3,14", "3.14"),
            ("7,0", "7"),
            ("Cat ", "cat"),
            ("−2", "-2"),
            ("(0.5)", "-0.5"),
            ("0,5-", "-0.5"),
        ] {
            assert!(is_same(a, b), "{a} {b}");
        }
        for (a, b) in [("7", "7.4"), ("12345678901234567", "12345678901234568")] {
            assert!(!is_same(a, b), "{a} {b}");
        }
        let keys = ["7014.0", "7014,00", "007014", "000", "1.10", "a.0"].map(id_key);
        assert_eq!(keys, ["7014", "7014", "7014", "0", "1.10", "a.0"]);
    }
}
