//! The values that probes reply with, as JSON text.

mod edit;
mod junk;
mod miss;
mod pattern;

use itertools::Itertools;

pub use edit::{Models, edited, in_form_of};
pub use junk::{OFFSET, forgery, marker, wrong};
pub use miss::shifted;
pub use pattern::{MARKS, matching};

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

/// A number's value, or how long anything else is.
pub fn size(value: Json<'_>) -> f64 {
    let flag = value.as_bool().map(f64::from);
    let number = flag.or_else(|| value.text().trim().parse().ok());
    number.unwrap_or_else(|| value.text().chars().count() as f64)
}

/// A list's items, or a text's lines, words or characters, the largest that it has two of. Then what joins them.
pub fn split(value: Json<'_>) -> Option<(Vec<String>, Option<&'static str>)> {
    let Some(text) = value.as_str() else {
        let items = value.items().map(|item| item.raw().into());
        return value.is(Kind::Array).then(|| (items.collect(), None));
    };
    let separator = ["\n", " "].into_iter().find(|it| text.trim().contains(it));
    let separator = separator.unwrap_or_default();
    let parts = text.trim().split(separator).filter(|part| !part.is_empty());
    Some((parts.map_into().collect(), Some(separator)))
}

/// What was [`split`], as JSON.
pub fn joined(parts: &[String], separator: Option<&str>) -> String {
    separator.map_or_else(|| list(parts), |it| quote(&parts.join(it)))
}
