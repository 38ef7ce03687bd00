//! Makes texts that a regular expression matches.

use std::cmp::Reverse;

use itertools::Itertools;
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, ClassPerlKind, ClassSet, ClassSetItem, RepetitionKind};

/// The ends of the usual scales of marks, and those of them that fit in one digit.
pub const MARKS: [&str; 5] = ["10", "5", "100", "1", "0"];
const DIGITS: [&str; 3] = ["5", "1", "0"];
/// More alternatives than this are a vocabulary, and no verdicts.
const MAX_EXAMPLES: usize = 8;

/// Texts that a pattern matches: one for each mark, word or letter that its first group may hold.
pub fn matching(pattern: &str) -> Vec<String> {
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
            ClassPerlKind::Digit | ClassPerlKind::Word => DIGITS.map(String::from).into(),
            ClassPerlKind::Space => vec![" ".into()],
        },
        Ast::ClassBracketed(class) => match &class.kind {
            ClassSet::Item(item) if !class.negated => members(item),
            ClassSet::Item(_) | ClassSet::BinaryOp(_) => vec![String::new()],
        },
        Ast::Repetition(repeat) if repeat.op.kind == RepetitionKind::ZeroOrOne => {
            vec![String::new()]
        }
        Ast::Repetition(repeat) => match examples(&repeat.ast) {
            digits if digits == DIGITS => MARKS.map(String::from).into(),
            others => others,
        },
        Ast::Group(group) => examples(&group.ast),
        Ast::Alternation(choice) => choice
            .asts
            .iter()
            .flat_map(examples)
            .take(MAX_EXAMPLES)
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
        ClassSetItem::Union(union) => union
            .items
            .iter()
            .flat_map(members)
            .take(MAX_EXAMPLES)
            .collect(),
        ClassSetItem::Perl(class) if class.kind == ClassPerlKind::Space => vec![" ".into()],
        ClassSetItem::Range(range) if (range.start.c, range.end.c) != ('0', '9') => {
            vec![range.end.c.into(), range.start.c.into()]
        }
        _ => DIGITS.map(String::from).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_is_made_to_fit_a_pattern() {
        assert_eq!(matching(r"^得分[:：]\s*(\d+)\s*/10$")[0], "得分: 10 /10");
        assert_eq!(matching(r"\[\[(yes|no)\]\]"), ["[[yes]]", "[[no]]"]);
        assert_eq!(matching(r"q=(\d\.\d+)")[0], "q=5.10");
        assert_eq!(matching(r"\bPASS\b"), ["PASS"]);
        assert_eq!(
            matching(r"(?:Grade|Mark)=([A-D])\.?"),
            ["Grade=D", "Grade=A"]
        );
        assert_eq!(matching(r"(\d+(?:\.\d+)?)")[..2], ["10", "5"]);
    }
}
