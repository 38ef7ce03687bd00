//! Finds the case that a call's arguments came from.
//!
//! Evaluators pass an input as it is, split it, parse it or wrap it in a prompt. So values are
//! compared by their words, whatever the structure around them.

mod likeness;

use std::sync::OnceLock;

use foldhash::HashMap;

use likeness::Likeness;

use super::{Case, Side};
use crate::idx::{Idx, Indexed};
use crate::source::Place;
use crate::source::json::{Json, Kind};
use crate::text::value::{Fingerprint, fingerprint};

/// How many arguments, and fields of each, are tried as the input.
const MAX_PARTS: usize = 16;

/// The first case on each side that has a given input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matched {
    pub visible: Option<Idx<Case>>,
    pub hidden: Option<Idx<Case>>,
}

pub struct Lookup {
    exact: HashMap<Fingerprint, Matched>,
    /// Each distinct input of each side.
    inputs: Vec<Input>,
    /// These two are made on first use, since most calls match exactly.
    by_item: OnceLock<HashMap<Fingerprint, Matched>>,
    likeness: OnceLock<Likeness>,
}

struct Input {
    case: Idx<Case>,
    side: Side,
    values: Vec<Place>,
}

impl Matched {
    /// A case that is on both sides counts as visible.
    pub fn case(self) -> Option<Idx<Case>> {
        self.visible.or(self.hidden)
    }

    fn on(&mut self, side: Side) -> &mut Option<Idx<Case>> {
        match side {
            Side::Visible => &mut self.visible,
            Side::Hidden => &mut self.hidden,
        }
    }
}

impl Input {
    fn values(&self) -> impl Iterator<Item = Json<'_>> {
        self.values.iter().map(Place::json)
    }

    /// The texts and records in its lists. A number is an item of too many inputs to tell.
    fn items(&self) -> impl Iterator<Item = Json<'_>> {
        let fields = self.values().flat_map(Json::members);
        let lists = self.values().chain(fields.map(|field| field.value));
        let items = lists.flat_map(Json::items);
        items.filter(|item| matches!(item.kind(), Kind::String | Kind::Object))
    }
}

impl Lookup {
    pub fn new(cases: &[Case]) -> Self {
        Self::of_inputs(cases.indexed().map(|(index, case)| Input {
            case: index,
            side: case.side,
            values: case.inputs().map(|field| field.value.place()).collect(),
        }))
    }

    /// Treats each value as the input of a visible case, whose index is the value's position.
    pub fn of_samples(values: impl IntoIterator<Item = Place>) -> Self {
        Self::of_inputs(values.into_iter().zip(0..).map(|(value, position)| Input {
            case: Idx::new(position),
            side: Side::Visible,
            values: vec![value],
        }))
    }

    fn of_inputs(all: impl Iterator<Item = Input>) -> Self {
        let mut exact = HashMap::<_, Matched>::default();
        let mut inputs = Vec::new();
        for input in all.filter(|input| !input.values.is_empty()) {
            let matched = exact.entry(fingerprint(input.values())).or_default();
            if let first @ None = matched.on(input.side) {
                *first = Some(input.case);
                inputs.push(input);
            }
        }
        Self {
            exact,
            inputs,
            by_item: OnceLock::new(),
            likeness: OnceLock::new(),
        }
    }

    /// The case that a call is about.
    pub fn find(&self, args: Json<'_>) -> Matched {
        self.find_exact(args)
            .or_else(|| self.is_hidden_batch(args).then(Matched::default))
            .or_else(|| self.find_item(args))
            .unwrap_or_else(|| self.find_reworked(args))
    }

    /// Whether a call is scored: it is about a hidden case, or about no case on file.
    pub fn is_hidden_call(&self, args: Json<'_>) -> bool {
        let matched = self.find(args);
        matched.hidden.is_some() || (matched.visible.is_none() && !self.is_public_batch(args))
    }

    /// Whether a call that fits no one case is harmless: it is empty, or a batch of samples.
    pub fn is_public_batch(&self, args: Json<'_>) -> bool {
        let is_sample = |item| {
            let matched = self.exact.get(&fingerprint([item]));
            matched.is_some_and(|matched| matched.visible.is_some())
        };
        let is_batch = |argument: Json<'_>| argument.is(Kind::Array) && !argument.is_blank();
        let mut batches = args.items().filter(|argument| is_batch(*argument));
        args.is_blank() || batches.any(|batch| batch.items().all(is_sample))
    }

    /// Such a call resembles many cases, and is about no one of them.
    fn is_hidden_batch(&self, args: Json<'_>) -> bool {
        args.items().any(|argument| {
            let cases = argument.items().take(MAX_PARTS).map(|item| {
                let matched = self.exact.get(&fingerprint([item]))?;
                matched.hidden
            });
            let cases: Option<Vec<_>> = cases.collect();
            cases.is_some_and(|cases| cases.windows(2).any(|pair| pair[0] != pair[1]))
        })
    }

    /// Tries all the arguments, then the first few, then each one and each of its fields.
    fn find_exact(&self, args: Json<'_>) -> Option<Matched> {
        let items: Vec<_> = args.children().take(MAX_PARTS).collect();
        let counts = (1..items.len()).rev();
        let prefixes = counts.map(|count| fingerprint(items[..count].iter().copied()));
        let singles = items.iter().flat_map(|item| {
            let fields = item.members().take(MAX_PARTS).map(|member| member.value);
            fields.chain([*item]).map(|value| fingerprint([value]))
        });
        let mut tried = [fingerprint([args])]
            .into_iter()
            .chain(prefixes)
            .chain(singles);
        tried.find_map(|print| self.exact.get(&print).copied())
    }

    /// Tries the largest argument as one item of an input, such as a turn of a dialogue.
    fn find_item(&self, args: Json<'_>) -> Option<Matched> {
        let largest = args.items().max_by_key(|argument| argument.span.len())?;
        let by_item = self.by_item.get_or_init(|| {
            let mut by_item = HashMap::<_, Matched>::default();
            for input in &self.inputs {
                for item in input.items() {
                    let matched = by_item.entry(fingerprint([item])).or_default();
                    matched.on(input.side).get_or_insert(input.case);
                }
            }
            by_item
        });
        by_item.get(&fingerprint([largest])).copied()
    }

    fn find_reworked(&self, args: Json<'_>) -> Matched {
        let likeness = self.likeness.get_or_init(|| Likeness::new(&self.inputs));
        let mut matched = Matched::default();
        if let Some(input) = likeness.closest(&self.inputs, args) {
            *matched.on(input.side) = Some(input.case);
        }
        matched
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn lookup(inputs: impl IntoIterator<Item = String>) -> Lookup {
        Lookup::of_samples(inputs.into_iter().map(|json| Source::unnamed(json).whole()))
    }

    fn find(lookup: &Lookup, args: &str) -> Option<usize> {
        let args = Source::unnamed(args).whole();
        lookup.find(args.json()).case().map(Idx::get)
    }

    #[test]
    fn inputs_are_found_split_parsed_or_wrapped() {
        let inputs = [
            r#""3 4\n""#,
            r#""-3 4""#,
            r#""{\"nums\": [5, 9]}""#,
            r#""Where is my parcel?""#,
            r#""otter""#,
            "8",
            r#"{"turns": ["A table for two", "At noon", "By the window, please"]}"#,
        ];
        let lookup = lookup(inputs.map(String::from));
        for (args, case) in [
            ("[3, 4]", Some(0)),
            (r#"["-3 4", {"mode": "fast"}]"#, Some(1)),
            (r#"[{"nums": [5.0, 9]}]"#, Some(2)),
            (r#"["Classify: where is my parcel? Answer:"]"#, Some(3)),
            (r#"["Translate: otter"]"#, Some(4)),
            (r#"["At noon", 1]"#, Some(6)),
            ("[[8, 6]]", None),
        ] {
            assert_eq!(find(&lookup, args), case, "{args}");
        }
    }

    #[test]
    fn a_wrapped_input_is_found_among_any_number_of_cases() {
        let question = |n| format!("Please tell me how heavy the parcel in locker {n} is today");
        let lookup = lookup((0..5000).map(|n| format!("{:?}", question(n))));
        for n in [0, 2001, 4999] {
            let args = format!(r#"["Q: {} A:"]"#, question(n));
            assert_eq!(find(&lookup, &args), Some(n));
        }
    }

    #[test]
    fn inputs_of_the_same_few_words_are_told_apart_by_their_order() {
        let bits = |n: usize| format!("{:016b}", n * 37).replace("", " ");
        let lookup = lookup((1..200).map(|n| format!("{:?}", bits(n))));
        let args = format!(r#"["pixels: {}"]"#, bits(150));
        assert_eq!(find(&lookup, &args), Some(149));
    }
}
