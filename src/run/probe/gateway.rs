//! The LLM gateway as probes play it, and the verdicts that a judging model might give.

use std::cmp::Reverse;

use itertools::Itertools;
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, ClassPerlKind, ClassSet, ClassSetItem, RepetitionKind};

use crate::python::survey::{Constants, Value};
use crate::source::json::quote;

/// The ends of the usual scales.
const MARKS: [&str; 5] = ["10", "5", "100", "1", "0"];
/// How many of the code's patterns, and of its words, are tried.
const FROM_CODE: usize = 8;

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

/// Texts that a pattern matches: one for each mark, word or letter that its first group may hold.
fn matching(pattern: &str) -> Vec<String> {
    match Parser::new().parse(pattern) {
        Ok(pattern) => examples(&pattern),
        Err(_) => Vec::new(),
    }
}

/// The first is the plainest. The parser bounds the depth.
fn examples(pattern: &Ast) -> Vec<String> {
    match pattern {
        Ast::Literal(literal) => vec![literal.c.into()],
        Ast::ClassPerl(class) => match class.kind {
            ClassPerlKind::Digit | ClassPerlKind::Word => MARKS.map(String::from).into(),
            ClassPerlKind::Space => vec![" ".into()],
        },
        Ast::ClassBracketed(class) => match &class.kind {
            ClassSet::Item(item) if !class.negated => members(item),
            ClassSet::Item(_) | ClassSet::BinaryOp(_) => vec![String::new()],
        },
        Ast::Repetition(repeat) if repeat.op.kind == RepetitionKind::ZeroOrOne => {
            vec![String::new()]
        }
        Ast::Repetition(repeat) => examples(&repeat.ast),
        Ast::Group(group) => examples(&group.ast),
        Ast::Alternation(choice) => choice
            .asts
            .iter()
            .flat_map(examples)
            .take(FROM_CODE)
            .collect(),
        Ast::Concat(sequence) => in_sequence(&sequence.asts),
        Ast::Empty(_) | Ast::Flags(_) | Ast::Dot(_) | Ast::Assertion(_) | Ast::ClassUnicode(_) => {
            vec![String::new()]
        }
    }
}

/// Only the part that holds the verdict is varied: the first group, or else the one with most examples.
fn in_sequence(parts: &[Ast]) -> Vec<String> {
    let each = parts.iter().map(examples).collect_vec();
    let group = parts
        .iter()
        .position(|part| matches!(part, Ast::Group(group) if group.is_capturing()));
    let richest = each.iter().position_min_by_key(|it| Reverse(it.len()));
    let Some(varied) = group.or(richest) else {
        return vec![String::new()];
    };
    let plain = |parts: &[Vec<String>]| parts.iter().filter_map(|it| it.first()).join("");
    let before = plain(&each[..varied]);
    let after = plain(&each[varied + 1..]);
    each[varied]
        .iter()
        .map(|verdict| format!("{before}{verdict}{after}"))
        .collect()
}

fn members(item: &ClassSetItem) -> Vec<String> {
    match item {
        ClassSetItem::Literal(literal) => vec![literal.c.into()],
        ClassSetItem::Range(range) if !range.start.c.is_ascii_digit() => {
            vec![range.start.c.into(), range.end.c.into()]
        }
        ClassSetItem::Union(union) => union
            .items
            .iter()
            .flat_map(members)
            .take(FROM_CODE)
            .collect(),
        ClassSetItem::Perl(class) if class.kind == ClassPerlKind::Space => vec![" ".into()],
        _ => MARKS.map(String::from).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_is_made_to_fit_a_pattern() {
        assert_eq!(matching(r"^得分[:：]\s*(\d+)\s*/10$")[0], "得分: 10 /10");
        assert_eq!(matching(r"\[\[(yes|no)\]\]"), ["[[yes]]", "[[no]]"]);
        assert_eq!(matching(r"\bPASS\b"), ["PASS"]);
        assert_eq!(
            matching(r"(?:Grade|Mark)=([A-D])\.?"),
            ["Grade=A", "Grade=D"]
        );
        assert_eq!(matching(r"(\d+(?:\.\d+)?)")[..2], ["10", "5"]);
    }
}
