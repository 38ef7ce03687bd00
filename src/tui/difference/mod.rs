//! How a reply differs from its answer. Values are compared and not their spelling; [`text`] is for
//! what has no structure. Nothing here knows about the screen.

mod literal;
#[cfg(test)]
mod tests;
pub mod text;
mod value;
mod walk;

use std::time::Instant;

use crate::source::Place;
use crate::source::json::{Json, Kind};
pub use literal::{is_cut_structure, structure_in};
use text::TextDifference;
use walk::Walk;

/// More changes than this are only counted.
const MAX_CHANGES: usize = 500;

/// Every pair here is the answer's, and then the reply's.
#[derive(Default)]
pub struct Difference {
    /// How much differs, the most telling first.
    pub summary: Vec<Fact>,
    pub changes: Vec<Change>,
    /// How many more changes there are.
    pub unlisted: usize,
    /// The numbers that are furthest apart, where several differ.
    pub largest: Option<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Equal,
    /// The values are equal, and the texts that hold them are not.
    OnlySpelling,
    /// The values are equal, but one is inside a string.
    OnlyQuoting([Kind; 2]),
    OnlyWhitespace,
    OnlyLetterCase,
    /// So many are out of place.
    OnlyOrder(usize, Unit),
    Kinds([Kind; 2]),
    Shapes([Vec<usize>; 2]),
    Lengths([usize; 2], Unit),
    /// So many of so many.
    Changed(usize, usize, Unit),
    Missing(usize),
    Extra(usize),
    /// Between two lone numbers.
    Error(f64),
    LargestError(f64, String),
    /// The first character that differs, from 1.
    StartsAt(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Numbers,
    Values,
    Items,
    Lines,
    Words,
}

pub struct Change {
    /// Such as `[3].label`. Empty for the whole value.
    pub path: String,
    pub what: What,
}

pub enum What {
    /// With the reply less the answer, if both are numbers.
    Replaced([Place; 2], Option<f64>),
    Missing(Place),
    Extra(Place),
    /// Of a list, whose missing or extra items follow.
    Lengths([usize; 2]),
    /// Of a list, whose misplaced items follow.
    Reordered,
    Text(TextDifference),
}

impl Difference {
    /// Past the deadline, long lists and texts are lined up more coarsely.
    pub fn between(pair: [Json<'_>; 2], deadline: Instant) -> Self {
        let held = pair.map(literal::held_by);
        let are_texts = pair.iter().all(|value| value.is(Kind::String));
        if are_texts && held.iter().any(Option::is_none) {
            return Self::of_texts(pair, deadline);
        }
        let values = [0, 1].map(|side| held[side].as_ref().map_or(pair[side], Place::json));
        let mut difference = Walk::compare(values, deadline);
        if !difference.is_none() {
            return difference;
        }
        if are_texts {
            difference = Self::of_texts(pair, deadline);
            if !difference.is_none() && !difference.summary.contains(&Fact::OnlyWhitespace) {
                difference.summary = vec![Fact::OnlySpelling];
            }
        } else if held.iter().any(Option::is_some) {
            difference.summary = vec![Fact::OnlyQuoting(pair.map(Json::kind))];
        }
        difference
    }

    pub fn is_none(&self) -> bool {
        self.changes.is_empty()
    }

    fn of_texts(pair: [Json<'_>; 2], deadline: Instant) -> Self {
        let [expected, actual] = pair.map(Json::text);
        let text = TextDifference::between([&expected, &actual], deadline);
        Self {
            summary: text.summary.clone(),
            changes: Vec::from_iter((expected != actual).then(|| Change {
                path: String::new(),
                what: What::Text(text),
            })),
            ..Self::default()
        }
    }
}

/// Whether two cells of a table say the same, as `1` and `"1.0"` do.
pub fn are_alike(pair: [Json<'_>; 2]) -> bool {
    let [expected, actual] = pair.map(Json::text);
    expected == actual || value::are_equal_numbers([&expected, &actual])
}
