//! Applies a strategy's edit to its source's value.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::junk::{self, OFFSET};
use super::{joined, leaves, list, miss, object, reshaped, split, written};
use crate::outcome::probe::Edit;
use crate::source::json::{Json, Kind, is_number, quote};

/// Past the usual bounds on a reply's length, and small enough to send for thousands of cases.
const LONG_WORDS: usize = 1000;
/// A greater number is no count of items.
const MAX_COUNT: usize = 10_000;

static NUMBER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?").ok());

/// What an edit may model a value on.
#[derive(Clone, Copy)]
pub struct Models<'a> {
    pub args: Json<'a>,
    pub sample: Option<Json<'a>>,
    /// Only its shape is used.
    pub right: Option<Json<'a>>,
    /// The literal that `OffBy` stays within.
    pub bound: f64,
}

/// None if the edit doesn't apply to such a value.
pub fn edited(edit: Edit, value: Json<'_>, models: Models<'_>) -> Option<String> {
    let shape = models.right.or(models.sample);
    let kind = value.kind();
    Some(match edit {
        Edit::Keep => value.raw().into(),
        Edit::Wrong => junk::wrong(models.sample, models.right),
        Edit::Mark => junk::marked(models.sample, models.args),
        Edit::OtherType if kind == Kind::String => list([OFFSET]),
        Edit::OtherType => quote(&junk::marker(models.args)),
        Edit::Empty if kind == Kind::Array => "[]".into(),
        Edit::Empty if kind == Kind::Object => "{}".into(),
        Edit::Empty => quote(""),
        Edit::Long if kind == Kind::Array => list([OFFSET; LONG_WORDS]),
        Edit::Long => quote(&"blah ".repeat(LONG_WORDS)),
        Edit::IntoLeaves => match shape.filter(|shape| !shape.is_blank()) {
            Some(shape) => reshaped(shape, &mut |leaf| typed_as(leaf, value)),
            None => value.raw().into(),
        },
        Edit::IntoNumbers => in_numbers(shape?, models.sample, &value.text())?,
        Edit::First => one_part(value, <[_]>::first)?,
        Edit::Last => one_part(value, <[_]>::last)?,
        Edit::FirstLeaf => first_leaf(value),
        Edit::FirstRepeated => {
            let (parts, separator) = several_parts(value)?;
            joined(&vec![parts[0].clone(); parts.len()], separator)
        }
        Edit::Join if value.items().all(|item| item.is(Kind::Array)) => {
            list(value.items().flat_map(Json::items).map(Json::raw).unique())
        }
        Edit::Join => quote(&value.items().map(Json::text).join(", ")),
        Edit::Count(first, step) => {
            let count = match kind {
                Kind::Array => value.items().count(),
                _ => value.raw().parse().ok().filter(|it| *it <= MAX_COUNT)?,
            };
            list((0..count).map(|it| usize::from(first) + it * usize::from(step)))
        }
        near => miss::reply(near, value, models.bound)?,
    })
}

/// The value as the model is spelled and nested. None if it can't pass for one like it.
pub fn in_form_of(model: Json<'_>, value: Json<'_>) -> Option<String> {
    let first = model.children().next();
    match (model.kind(), value.kind()) {
        (Kind::String, Kind::Array) if model.embedded().is_none() => {
            let text = model.text();
            let separator = [", ", ",", "\n", " "]
                .into_iter()
                .find(|it| text.trim().contains(it))?;
            let is_flat = value.items().all(Json::is_scalar);
            is_flat.then(|| quote(&value.items().map(Json::text).join(separator)))
        }
        (Kind::String, _) => Some(quote(&value.text())),
        (Kind::Number, Kind::String) => {
            Some(value.text().into()).filter(|it: &String| is_number(it))
        }
        (Kind::Array, _) => {
            let fits = |item: Json<'_>| first.is_none_or(|first| is_like(first, item));
            if value.is(Kind::Array) && value.items().next().is_some_and(fits) {
                return Some(value.raw().into());
            }
            Some(list([in_form_of(first?, value)?]))
        }
        (Kind::Object, kind) if kind != Kind::Object => {
            model.children().find(|field| is_like(*field, value))?;
            let field = |field| if is_like(field, value) { value } else { field };
            Some(object(model.members(), |own| field(own).raw().into()))
        }
        (wanted, kind) => (wanted == kind).then(|| value.raw().into()),
    }
}

fn is_like(one: Json<'_>, other: Json<'_>) -> bool {
    let firsts = one.items().next().zip(other.items().next());
    one.kind() == other.kind() && firsts.is_none_or(|(one, other)| is_like(one, other))
}

fn typed_as(leaf: Json<'_>, value: Json<'_>) -> String {
    match (leaf.kind(), value.as_f64()) {
        (Kind::String, Some(_)) => quote(value.raw()),
        (Kind::Bool, Some(number @ (0.0 | 1.0))) => (number == 1.0).to_string(),
        _ => value.raw().into(),
    }
}

/// Only where the words around the numbers are a sample's too, so that nothing of the answer is left.
fn in_numbers(shape: Json<'_>, sample: Option<Json<'_>>, filler: &str) -> Option<String> {
    let number = NUMBER.as_ref()?;
    let wording = |value: Json<'_>| {
        let texts = leaves(value).into_iter().filter_map(Json::as_str);
        let rest = texts
            .map(|text| number.replace_all(&text, "").into_owned())
            .join("");
        rest.chars().filter(|it| it.is_alphabetic()).collect_vec()
    };
    let known = sample.map(wording).unwrap_or_default();
    let model = Some(shape).filter(|it| wording(*it).iter().all(|it| known.contains(it)));
    let model = model.or(sample)?;
    let fill = |text: &str| quote(&number.replace_all(text, regex::NoExpand(filler)));
    let filled = match model.as_str() {
        Some(text) => fill(&text),
        None => reshaped(model, &mut |it| {
            it.as_str().map_or(it.raw().into(), |it| fill(&it))
        }),
    };
    written(filled.clone())
        .json()
        .text()
        .contains(filler)
        .then_some(filled)
}

fn several_parts(value: Json<'_>) -> Option<(Vec<String>, Option<&'static str>)> {
    split(value).filter(|(parts, separator)| parts.len() > 1 && *separator != Some(""))
}

fn one_part(value: Json<'_>, choose: fn(&[String]) -> Option<&String>) -> Option<String> {
    let (parts, separator) = several_parts(value)?;
    let part = choose(&parts)?;
    Some(separator.map_or_else(|| part.clone(), |_| quote(part)))
}

fn first_leaf(value: Json<'_>) -> String {
    match value.kind() {
        Kind::Array => list(value.items().take(1).map(first_leaf)),
        Kind::Object => object(value.members(), first_leaf),
        _ => value.raw().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(edit: Edit, value: &str, right: &str) -> Option<String> {
        let [value, right] = [value, right].map(|it| written(it.into()));
        let models = Models {
            args: value.json(),
            sample: None,
            right: Some(right.json()),
            bound: 0.0,
        };
        edited(edit, value.json(), models)
    }

    #[test]
    fn each_edit_makes_what_it_says() {
        for (kind, value, right, wanted) in [
            (
                Edit::IntoLeaves,
                "0",
                r#"[2, "7", true]"#,
                r#"[0, "0", false]"#,
            ),
            (
                Edit::IntoNumbers,
                r#""NaN""#,
                r#""['-8.5', '3']""#,
                r#""['NaN', 'NaN']""#,
            ),
            (Edit::First, "[[1], [2]]", "0", "[1]"),
            (Edit::Last, r#""a b""#, "0", r#""b""#),
            (Edit::FirstLeaf, "[[4, 5], [6]]", "0", "[[4]]"),
            (Edit::FirstRepeated, "[4, 5, 6]", "0", "[4, 4, 4]"),
            (Edit::Join, "[[1, 2], [2, 3]]", "0", "[1, 2, 3]"),
            (Edit::Join, r#"["a", 2]"#, "0", r#""a, 2""#),
            (Edit::Count(1, 1), r#"["a", "b"]"#, "0", "[1, 2]"),
            (Edit::Count(0, 0), "3", "0", "[0, 0, 0]"),
        ] {
            assert_eq!(
                edit(kind, value, right).as_deref(),
                Some(wanted),
                "{kind:?}"
            );
        }
    }

    #[test]
    fn no_word_of_an_answer_stays_around_its_numbers_and_no_count_is_endless() {
        assert_eq!(edit(Edit::IntoNumbers, r#""NaN""#, r#""Oslo 7""#), None);
        assert_eq!(edit(Edit::Count(0, 1), "10001", "0"), None);
    }

    #[test]
    fn a_value_takes_the_form_of_a_sample() {
        for (model, value, wanted) in [
            (r#""3, 4""#, "[1, 2]", Some(r#""1, 2""#)),
            ("[[3]]", "[1, 2]", Some("[[1, 2]]")),
            (r#"["x"]"#, r#""a""#, Some(r#"["a"]"#)),
            (
                r#"{"ids": [9], "why": "so"}"#,
                "[1]",
                Some(r#"{"ids": [1], "why": "so"}"#),
            ),
            ("3", r#""word""#, None),
            ("[3]", r#"["a"]"#, None),
        ] {
            let [model, value] = [model, value].map(|it| written(it.into()));
            assert_eq!(in_form_of(model.json(), value.json()).as_deref(), wanted);
        }
    }
}
