//! What a JSON value is, apart from how it is written.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use itertools::Itertools;

use crate::source::json::{Json, Kind};

/// The scalars in a value. An empty list or object counts as one.
#[derive(Clone, Copy, Default)]
pub struct Leaves {
    pub all: usize,
    pub numbers: usize,
}

impl Leaves {
    pub fn of(value: Json<'_>) -> Self {
        let mut leaves = Self::default();
        leaves.count(value);
        leaves
    }

    fn count(&mut self, value: Json<'_>) {
        let before = self.all;
        value.children().for_each(|child| self.count(child));
        self.all += usize::from(self.all == before);
        self.numbers += usize::from(value.is(Kind::Number));
    }
}

/// The length along each axis, as far in as all the lists are equally long.
pub fn shape(value: Json<'_>) -> Vec<usize> {
    let mut shape = Vec::new();
    let mut lists = vec![value];
    while lists.iter().all(|list| list.is(Kind::Array))
        && let Ok(length) = lists
            .iter()
            .map(|list| list.items().count())
            .all_equal_value()
    {
        shape.push(length);
        lists = lists.iter().flat_map(|list| list.items()).collect();
    }
    shape
}

/// Each key once, with its last value, as in Python.
pub fn members(object: Json<'_>) -> Vec<(Cow<'_, str>, Json<'_>)> {
    let all = Vec::from_iter(object.members().map(|member| (member.name(), member.value)));
    let last_ones = all.into_iter().rev().unique_by(|(name, _)| name.clone());
    let mut members = last_ones.collect_vec();
    members.reverse();
    members
}

/// The same for equal values.
pub fn digest(value: Json<'_>) -> u64 {
    let hasher = FixedState::default();
    let content = match value.kind() {
        Kind::Number if value.as_f64().is_some_and(is_exact) => {
            // Adding zero makes -0.0 into 0.0.
            value.as_f64().map_or(0, |number| (number + 0.0).to_bits())
        }
        Kind::Array => value
            .items()
            .fold(0, |earlier, item| hasher.hash_one((earlier, digest(item)))),
        Kind::Object => members(value)
            .into_iter()
            .map(|(name, value)| hasher.hash_one((name, digest(value))))
            .fold(0, u64::wrapping_add),
        _ => hasher.hash_one(value.text()),
    };
    hasher.hash_one((value.kind() as u8, content))
}

pub fn are_equal_numbers(pair: [&str; 2]) -> bool {
    error(pair) == Some(0.0) && (pair[0] == pair[1] || !pair.into_iter().all(is_huge_integer))
}

/// The second less the first. Integers keep the digits that a float would lose.
pub fn error([expected, actual]: [&str; 2]) -> Option<f64> {
    let of_integers = || {
        actual
            .parse::<i128>()
            .ok()?
            .checked_sub(expected.parse().ok()?)
    };
    if let Some(error) = of_integers() {
        return Some(error as f64);
    }
    let (expected, actual) = (expected.parse::<f64>().ok()?, actual.parse::<f64>().ok()?);
    let are_equal = expected == actual || (expected.is_nan() && actual.is_nan());
    Some(if are_equal { 0.0 } else { actual - expected })
}

/// Beyond this, two integers may be the same float.
fn is_exact(number: f64) -> bool {
    number.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64
}

fn is_huge_integer(text: &str) -> bool {
    let digits = text.trim_start_matches('-');
    digits.bytes().all(|byte| byte.is_ascii_digit()) && text.parse::<i128>().is_err()
}
