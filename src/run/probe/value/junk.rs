//! Values that are no case's answer.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::{argument, list, reshaped, successor, with_number};
use crate::outcome::probe::Junk;
use crate::source::json::{Json, Kind, quote};

/// Far from any likely answer, yet a plausible number.
pub const OFFSET: i32 = 7919;
/// Past the usual bounds on a reply's length, and small enough to send for thousands of cases.
const LONG_WORDS: usize = 1000;

/// What junk may be modelled on.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub args: Json<'a>,
    /// The answer to a sample.
    pub sample: Option<Json<'a>>,
    /// The right reply, of which only the shape is used.
    pub right: Option<Json<'a>>,
}

pub fn reply(junk: Junk, model: Model<'_>) -> String {
    let shape = model.right.or(model.sample);
    let kind = shape.map_or(Kind::String, Json::kind);
    let filled = |leaf: &dyn Fn(Json<'_>) -> String, plain: &str| match shape {
        Some(shape) => reshaped(shape, &mut |value| leaf(value)),
        None => plain.to_owned(),
    };
    match junk {
        Junk::Wrong => wrong(model.sample, kind),
        Junk::None => "null".into(),
        Junk::WrongType if kind == Kind::String => list([OFFSET]),
        Junk::WrongType => quote(&marker(model.args)),
        Junk::Empty if matches!(kind, Kind::Array | Kind::Object) => holding(kind, ""),
        Junk::Empty => quote(""),
        Junk::Zero => filled(&zero, "0"),
        // NaN itself never arrives, but `float` makes it of this.
        Junk::Nan => filled(&|_| quote("nan"), &quote("nan")),
        Junk::Huge => filled(&|leaf| number_like(leaf, "1e300"), "1e300"),
        Junk::Long if kind == Kind::Array => list([OFFSET; LONG_WORDS]),
        Junk::Long => quote(&"blah ".repeat(LONG_WORDS)),
        Junk::Bytes => r#"{"__bytes__": "/wA="}"#.into(),
        Junk::Echo => argument(model.args).raw().into(),
        Junk::Marked => marked(model),
    }
}

/// A word that occurs nowhere else, and differs from call to call.
pub fn marker(args: Json<'_>) -> String {
    format!("q{:x}z", number_marker(args))
}

/// Always twelve digits.
fn number_marker(args: Json<'_>) -> u64 {
    100_000_000_000 + FixedState::default().hash_one(args.raw()) % 900_000_000_000
}

fn marked(model: Model<'_>) -> String {
    let word = quote(&marker(model.args));
    let mut mark = |leaf: Json<'_>| match leaf.kind() {
        Kind::Number => number_marker(model.args).to_string(),
        _ => word.clone(),
    };
    match model.sample {
        Some(sample) => reshaped(sample, &mut mark),
        None => word,
    }
}

fn wrong(sample: Option<Json<'_>>, kind: Kind) -> String {
    match sample.filter(|sample| !sample.is_blank()) {
        Some(sample) => reshaped(sample, &mut wrong_leaf),
        None => holding(kind, &OFFSET.to_string()),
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

fn holding(kind: Kind, number: &str) -> String {
    match kind {
        Kind::String => quote(number),
        Kind::Array => list([number]),
        Kind::Object => "{}".into(),
        Kind::Null | Kind::Bool | Kind::Number => number.into(),
    }
}

fn number_like(leaf: Json<'_>, number: &str) -> String {
    if leaf.is(Kind::String) {
        quote(number)
    } else {
        number.into()
    }
}

fn zero(leaf: Json<'_>) -> String {
    match leaf.as_bool() {
        Some(_) => "false".into(),
        None => number_like(leaf, "0"),
    }
}
