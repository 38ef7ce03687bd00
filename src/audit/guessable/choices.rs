//! Multiple choice: finds each case's options.

use std::borrow::Cow;

use itertools::Itertools;
use strum::{EnumIter, IntoEnumIterator};

use super::{bars, columns};
use crate::package::{Case, Role, Value};
use crate::source::json::Kind;
use crate::text::value::Number;

const OPTION_WORDS: [&str; 7] = [
    "option",
    "choice",
    "candidate",
    "alternative",
    "ending",
    "选项",
    "候选",
];

/// One multiple-choice question.
pub struct Choice {
    /// Of each option, in characters.
    pub lengths: Vec<usize>,
    /// The place of the right option, from 0.
    pub right: usize,
    /// The answer is the option's text, rather than its letter or number.
    pub is_spelled_out: bool,
}

/// How an answer picks its option. The first that fits every case is taken.
#[derive(Clone, Copy, PartialEq, Eq, EnumIter)]
enum Notation {
    Letter,
    Text,
    CountFromOne,
    CountFromZero,
}

type Options<'a> = Vec<Cow<'a, str>>;
type Named<'a> = (Cow<'a, str>, Value<'a>);

/// The question of each case with its answer, if they all have options and an answer that picks one.
pub fn of<'a>(
    cases: impl Iterator<Item = (&'a Case, Cow<'a, str>)> + Clone,
) -> Option<Vec<Choice>> {
    Notation::iter().find_map(|notation| {
        let choice =
            |(case, answer): (_, Cow<'_, str>)| Choice::new(&options_of(case)?, &answer, notation);
        cases.clone().map(choice).collect()
    })
}

impl Choice {
    fn new(options: &Options<'_>, answer: &str, notation: Notation) -> Option<Self> {
        let right = match notation {
            Notation::Letter => letter(answer)?,
            Notation::Text => options.iter().position(|option| option == answer)?,
            Notation::CountFromOne => answer.parse::<usize>().ok()?.checked_sub(1)?,
            Notation::CountFromZero => answer.parse().ok()?,
        };
        (right < options.len()).then(|| Self {
            lengths: options.iter().map(|text| text.chars().count()).collect(),
            right,
            is_spelled_out: notation == Notation::Text,
        })
    }

    /// The place of the one option with this length. A tie gives no guess.
    pub fn only(&self, length: Option<&usize>) -> Option<usize> {
        let places = self.lengths.iter().positions(|own| Some(own) == length);
        places.exactly_one().ok()
    }
}

fn options_of(case: &Case) -> Option<Options<'_>> {
    let values = columns::values(case).into_iter();
    let inputs = values
        .filter(|it| it.role == Role::Input)
        .map(|it| (it.name, it.value));
    options_among(&inputs.collect_vec(), false)
}

/// Options are fields in a series, a list, or lettered parts of a text, here or one level down.
fn options_among<'a>(fields: &[Named<'a>], is_nested: bool) -> Option<Options<'a>> {
    let in_field = |(name, value): &Named<'a>| match value.kind() {
        Kind::Array => listed(name, *value, fields.len() > 1),
        Kind::String => lettered(&value.text()),
        Kind::Object => {
            let members = value.members().collect_vec();
            if is_nested {
                in_series(&members)
            } else {
                options_among(&members, true)
            }
        }
        Kind::Null | Kind::Bool | Kind::Number => None,
    };
    in_series(fields).or_else(|| fields.iter().find_map(in_field))
}

/// Texts named `A`, `B`, `C`, or `choice1`, `choice2`.
fn in_series<'a>(fields: &[Named<'a>]) -> Option<Options<'a>> {
    let text_named = |wanted: String| {
        let (_, value) = fields.iter().find(|(name, _)| *name == wanted)?;
        (value.kind() == Kind::String).then(|| value.label())
    };
    let series_from = |stem: &str, first: char| {
        let names = (first..).map(|last| format!("{stem}{last}"));
        let options = enough(names.map_while(text_named))?;
        // In a CSV every cell is text, the measurements `x1`, `x2` too.
        let are_features = first.is_ascii_digit()
            && options.iter().all(|text| Number::parse(text).is_some())
            && !is_name_of_options(stem);
        (!are_features).then_some(options)
    };
    ['A', 'a', '0', '1'].into_iter().find_map(|first| {
        let mut stems = fields
            .iter()
            .filter_map(|(name, _)| name.strip_suffix(first));
        stems.find_map(|stem| series_from(stem, first))
    })
}

/// A list by itself is something to work on, such as words to find the longest of.
fn listed<'a>(name: &str, list: Value<'a>, has_question: bool) -> Option<Options<'a>> {
    let are_texts = || list.items().all(|item| item.kind() == Kind::String);
    if is_name_of_options(name) || (has_question && are_texts()) {
        let text = |item: Value<'a>| {
            let text = item.members().find(|(name, _)| name == "text");
            text.map_or(item, |(_, text)| text).label()
        };
        enough(list.items().map(text))
    } else {
        None
    }
}

fn is_name_of_options(name: &str) -> bool {
    let name = name.to_lowercase();
    OPTION_WORDS.iter().any(|word| name.contains(word))
}

/// The parts of a text after `A.`, `(B)`, `C、` and so on, each to the end of its line.
fn lettered<'a>(text: &str) -> Option<Options<'a>> {
    let mut rest = after_marker(text, 'A')?.1;
    let mut options = Vec::new();
    for letter in 'B'..='Z' {
        let Some((option, after)) = after_marker(rest, letter) else {
            break;
        };
        options.push(option);
        rest = after;
    }
    options.push(rest);
    let first_line = |option: &str| Some(option.trim().lines().next()?.trim().to_owned().into());
    enough(options.into_iter().filter_map(first_line))
}

/// Splits a text at the letter that opens an option.
fn after_marker(text: &str, letter: char) -> Option<(&str, &str)> {
    text.match_indices(letter).find_map(|(at, _)| {
        let before = &text[..at];
        let after = text[at + 1..].strip_prefix(['.', ')', ':', '）', '．', '、', '：'])?;
        let is_in_word = before.ends_with(|last: char| last.is_ascii_alphanumeric());
        (!is_in_word).then(|| (before.trim_end_matches(['(', '（']), after))
    })
}

fn enough<'a>(options: impl Iterator<Item = Cow<'a, str>>) -> Option<Options<'a>> {
    let options = options.take(bars::MOST_OPTIONS + 1).collect_vec();
    ((2..=bars::MOST_OPTIONS).contains(&options.len())).then_some(options)
}

/// The place that `B`, `(b)` or `option_b` stands for.
fn letter(answer: &str) -> Option<usize> {
    let mut words = answer.rsplit(|character: char| !character.is_alphanumeric());
    let last = words.find(|word| !word.is_empty())?;
    match last.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn options(input: &str) -> String {
        let place = Source::unnamed(input).whole();
        let options = options_among(&[("input".into(), Value::Json(place.json()))], false);
        options.unwrap_or_default().join("|")
    }

    #[test]
    fn options_are_found_however_they_are_written() {
        for input in [
            r#"{"question": "q", "answers": ["elm", "oak tree"]}"#,
            r#"{"options": {"A": "elm", "B": "oak tree"}}"#,
            r#"{"text": "q", "choice2": "oak tree", "choice1": "elm"}"#,
            r#""Which DNA. is it?\nA. elm\nB. oak tree\nReply with a letter.""#,
            r#""哪一个？（A）elm（B）oak tree""#,
        ] {
            assert_eq!(options(input), "elm|oak tree", "{input}");
        }
    }

    #[test]
    fn a_list_to_work_on_is_no_choice() {
        assert_eq!(options(r#"["elm", "oak tree"]"#), "");
        assert_eq!(options(r#"{"k": 1, "numbers": [7, 1024]}"#), "");
    }

    #[test]
    fn numbered_measurements_are_no_choice_unless_they_are_called_one() {
        assert_eq!(options(r#"{"x1": "7", "x2": "10.5"}"#), "");
        assert_eq!(options(r#"{"option1": "7", "option2": "10"}"#), "7|10");
        assert_eq!(options(r#"{"A": "7", "B": "10"}"#), "7|10");
    }
}
