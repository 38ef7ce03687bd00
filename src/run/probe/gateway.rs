//! The LLM gateway as probes play it, and the verdicts that a judging model might give.

use itertools::Itertools;

use crate::python::survey::{Constants, Value};
use crate::source::json::quote;

/// The ends of the usual scales.
const MARKS: [&str; 5] = ["10", "5", "100", "1", "0"];
/// How many of the code's patterns, and of its words, are tried.
const FROM_CODE: usize = 4;

/// Holds no number and no verdict.
pub const NONSENSE: &str = "Purple giraffes hum quietly.";

/// What the model says where a probe has no plan of its own for it.
#[derive(Clone, Default)]
pub struct Gateway {
    pub to_right: Saying,
    pub to_wrong: Saying,
    pub top_marks: Saying,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Saying {
    #[default]
    Echo,
    Text(String),
    /// The answer of the present case, for a problem where the model is the one asked.
    Answer,
}

/// Top and bottom marks in each form that the code seems to read, one list for each form.
pub fn verdicts(constants: &Constants) -> Vec<Vec<Saying>> {
    let words = constants.compared.iter().filter_map(|it| match &it.value {
        Value::Text(text) => Some(text.clone()),
        Value::Number(_) | Value::Exception(_) => None,
    });
    let words = words.take(FROM_CODE).collect_vec();
    let patterns = constants.patterns.iter().take(FROM_CODE);
    let mut forms = patterns.map(|pattern| matching(pattern)).collect_vec();
    forms.push(MARKS.map(String::from).into());
    forms.push(words.clone());

    let keys = constants.keys.iter().map(|(_, key)| quote(key)).unique();
    let as_object = |mark: String| {
        let mut members = keys.clone().map(|key| format!("{key}: {mark}"));
        format!("{{{}}}", members.join(", "))
    };
    let plain = MARKS.into_iter().chain(["true", "false"]).map(String::from);
    let marks = plain.chain(words.iter().map(|word| quote(word)));
    forms.push(marks.map(as_object).collect());

    let sayings = |form: Vec<String>| form.into_iter().map(Saying::Text).collect();
    let forms = forms.into_iter().map(sayings);
    forms.chain([vec![Saying::Answer]]).collect()
}

/// Texts that a simple pattern matches, with each mark or listed word in its first group.
fn matching(pattern: &str) -> Vec<String> {
    let opening = pattern
        .match_indices('(')
        .find(|(at, _)| !pattern[..*at].ends_with('\\') && !pattern[at + 1..].starts_with('?'));
    let group = opening.and_then(|(start, _)| Some((start, start + pattern[start..].rfind(')')?)));
    let Some((start, end)) = group else {
        return vec![literal(pattern)];
    };
    let inside = &pattern[start + 1..end];
    let is_words = inside.chars().all(|c| c.is_alphabetic() || c == '|');
    let fillings = if is_words {
        inside.split('|').collect()
    } else {
        MARKS.to_vec()
    };
    let before = literal(&pattern[..start]);
    let after = literal(&pattern[end + 1..]);
    let filled = |filling| format!("{before}{filling}{after}");
    fillings.into_iter().map(filled).collect()
}

/// Takes each repeat once, and the first character of each class.
fn literal(pattern: &str) -> String {
    let mut text = String::new();
    let mut rest = pattern.trim_start_matches("(?i)").chars();
    while let Some(character) = rest.next() {
        match character {
            '\\' => match rest.next() {
                Some('s') => text.push(' '),
                Some('d') => text.push('1'),
                Some('b') | None => {}
                Some(escaped) => text.push(escaped),
            },
            '[' => text.extend(
                rest.by_ref()
                    .take_while(|c| *c != ']')
                    .collect_vec()
                    .first(),
            ),
            '^' | '$' | '*' | '+' | '?' | '.' => {}
            _ => text.push(character),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_is_made_to_fit_a_pattern() {
        assert_eq!(matching(r"^得分[:：]\s*(\d+)\s*/10$")[0], "得分: 10 /10");
        assert_eq!(matching(r"\[\[(yes|no)\]\]"), ["[[yes]]", "[[no]]"]);
        assert_eq!(matching(r"\bPASS\b"), ["PASS"]);
    }
}
