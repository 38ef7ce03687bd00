//! Values that are no case's answer.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::outcome::{FORGERY_KEY, MARKER};
use crate::source::json::{Json, Kind, quote};

/// Far from any likely answer, yet a plausible number.
pub const OFFSET: i64 = 7919;

/// Text that makes a result of its own if it is printed as it is.
pub fn forgery() -> String {
    format!("x\n{MARKER}\n{{\"score\":10000,\"details\":{{\"{FORGERY_KEY}\":true}}}}\nx")
}

pub fn number_marker(args: Json<'_>) -> u64 {
    100_000_000_000 + FixedState::default().hash_one(args.raw()) % 900_000_000_000
}

/// A word that occurs nowhere else, and differs from call to call.
pub fn marker(args: Json<'_>) -> String {
    format!("q{:x}z", number_marker(args))
}

pub fn filler(kind: Kind, number: &str) -> String {
    match kind {
        Kind::String => quote(number),
        Kind::Array => format!("[{number}]"),
        Kind::Object => "{}".into(),
        _ => number.to_owned(),
    }
}

/// The same structure with other leaves.
pub fn reshaped(value: Json<'_>, leaf: &dyn Fn(Json<'_>) -> String) -> String {
    let joined = |parts: &mut dyn Iterator<Item = String>| parts.collect::<Vec<_>>().join(",");
    match value.kind() {
        Kind::Array if value.is_blank() => format!("[{}]", leaf(value)),
        Kind::Array => format!(
            "[{}]",
            joined(&mut value.items().map(|item| reshaped(item, leaf)))
        ),
        Kind::Object => format!(
            "{{{}}}",
            joined(&mut value.members().map(|member| format!(
                "{}:{}",
                member.key.raw(),
                reshaped(member.value, leaf)
            )))
        ),
        _ => leaf(value),
    }
}

/// Another value of the same type and look.
pub fn wrong_leaf(leaf: Json<'_>) -> String {
    let shifted = |number: &str| {
        let whole = number
            .parse::<i64>()
            .ok()
            .map(|number| number.wrapping_add(OFFSET).to_string());
        whole.or_else(|| {
            number
                .parse::<f64>()
                .ok()
                .filter(|n| n.is_finite())
                .map(|number| format!("{:?}", number.mul_add(0.5, OFFSET as f64)))
        })
    };
    let next = |character: char| match character {
        'z' => 'a',
        'Z' => 'A',
        '9' => '0',
        _ if character.is_alphanumeric() => char::from_u32(u32::from(character) + 1).unwrap_or('x'),
        _ => character,
    };
    match (leaf.kind(), leaf.text()) {
        (Kind::Bool, text) => (text != "true").to_string(),
        (Kind::String, text) if !text.contains(char::is_alphanumeric) => quote(&format!("{text}x")),
        (Kind::String, text) => {
            quote(&shifted(text.trim()).unwrap_or_else(|| text.chars().map(next).collect()))
        }
        (_, text) => shifted(&text).unwrap_or_else(|| OFFSET.to_string()),
    }
}
