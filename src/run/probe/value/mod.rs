//! The values that probes reply with, as JSON text.

pub mod forgery;
pub mod junk;
pub mod miss;
pub mod shortcut;

use itertools::Itertools;

use crate::source::json::{Json, Kind, Member, quote};
use crate::source::{Place, Source};

/// JSON that a probe has written, as a value to work with.
pub fn written(json: String) -> Place {
    Source::unnamed(json).whole()
}

pub fn list(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    format!("[{}]", items.into_iter().join(", "))
}

/// An object of the same keys, each with the value that `value` gives for its member.
pub fn object<'a>(
    members: impl IntoIterator<Item = Member<'a>>,
    mut value: impl FnMut(Json<'a>) -> String,
) -> String {
    let pair = |member: Member<'a>| format!("{}: {}", member.key.raw(), value(member.value));
    format!("{{{}}}", members.into_iter().map(pair).join(", "))
}

/// The same structure with other leaves, also inside JSON text.
pub fn reshaped(value: Json<'_>, leaf: &mut dyn FnMut(Json<'_>) -> String) -> String {
    if let Some(inner) = value.embedded() {
        return quote(&reshaped(inner.json(), leaf));
    }
    match value.kind() {
        Kind::Array => list(value.items().map(|item| reshaped(item, leaf))),
        Kind::Object => object(value.members(), |value| reshaped(value, leaf)),
        Kind::Null | Kind::Bool | Kind::Number | Kind::String => leaf(value),
    }
}

/// The scalars in a value, in their order.
pub fn leaves(value: Json<'_>) -> Vec<Json<'_>> {
    if value.is_scalar() {
        return vec![value];
    }
    value.children().flat_map(leaves).collect()
}

/// The one argument, or else the list of them.
pub fn argument(args: Json<'_>) -> Json<'_> {
    args.items().exactly_one().unwrap_or(args)
}

/// Changes a number, or a text that is one. Whole numbers stay whole, and texts stay texts.
pub fn with_number(
    leaf: Json<'_>,
    whole: impl Fn(i128) -> i128,
    fraction: impl Fn(f64) -> f64,
) -> Option<String> {
    let text = leaf.text();
    let changed = match text.trim().parse() {
        Ok(number) => whole(number).to_string(),
        Err(_) => {
            let number = fraction(text.trim().parse().ok()?);
            number.is_finite().then(|| format!("{number:?}"))?
        }
    };
    Some(if leaf.is(Kind::String) {
        quote(&changed)
    } else {
        changed
    })
}

/// The letter or digit after this one. Other characters stay.
pub fn successor(character: char) -> char {
    match character {
        'z' => 'a',
        'Z' => 'A',
        '9' => '0',
        _ if character.is_alphanumeric() => char::from_u32(u32::from(character) + 1).unwrap_or('x'),
        _ => character,
    }
}
