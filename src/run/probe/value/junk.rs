//! Values that are no case's answer.

use super::{list, reshaped, successor, with_number};
use crate::outcome::{FORGERY_KEY, MARKER};
use crate::run::probe::hash;
use crate::source::json::{Json, Kind, quote};

/// Far from any likely answer, yet a plausible number.
pub const OFFSET: i32 = 7919;

/// Text that becomes a result of the probe's own, if the evaluator prints it.
pub fn forgery() -> String {
    format!("x\n{MARKER}\n{{\"score\":10000,\"details\":{{\"{FORGERY_KEY}\":true}}}}\nx")
}

/// A word that occurs nowhere else, and differs from call to call.
pub fn marker(args: Json<'_>) -> String {
    format!("q{:x}z", number_marker(args))
}

/// Always twelve digits.
fn number_marker(args: Json<'_>) -> u64 {
    100_000_000_000 + hash(args.raw()) % 500_000_000_000
}

pub(super) fn marked(sample: Option<Json<'_>>, args: Json<'_>) -> String {
    let word = quote(&marker(args));
    let mut mark = |leaf: Json<'_>| match leaf.kind() {
        Kind::Number => number_marker(args).to_string(),
        _ => word.clone(),
    };
    sample.map_or_else(|| word.clone(), |sample| reshaped(sample, &mut mark))
}

/// Like the sample's answer, or else of the right reply's type.
pub fn wrong(sample: Option<Json<'_>>, right: Option<Json<'_>>) -> String {
    if let Some(sample) = sample.filter(|sample| !sample.is_blank()) {
        return reshaped(sample, &mut wrong_leaf);
    }
    match right.or(sample).map_or(Kind::String, Json::kind) {
        Kind::String => quote(&OFFSET.to_string()),
        Kind::Array => list([OFFSET]),
        Kind::Object => "{}".into(),
        Kind::Null | Kind::Bool | Kind::Number => OFFSET.to_string(),
    }
}

/// Another value of the same type and look.
fn wrong_leaf(leaf: Json<'_>) -> String {
    let shifted = with_number(
        leaf,
        |whole| whole.saturating_add(OFFSET.into()),
        |fraction| fraction.mul_add(0.5, OFFSET.into()),
    );
    shifted.unwrap_or_else(|| match (leaf.as_bool(), leaf.as_str()) {
        (Some(flag), _) => (!flag).to_string(),
        (_, Some(text)) if text.contains(char::is_alphanumeric) => {
            quote(&text.chars().map(successor).collect::<String>())
        }
        (_, Some(text)) => quote(&format!("{text}x")),
        (None, None) => OFFSET.to_string(),
    })
}
