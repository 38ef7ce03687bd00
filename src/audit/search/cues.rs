//! Words beside a value that say what it is. Everything here reads skeletons.

use std::sync::LazyLock;

use super::What;
use super::secrets::Column;
use crate::source::Span;
use crate::text::skeleton::{skeleton, words};

struct Phrases(Vec<Vec<u8>>);

macro_rules! phrases {
    ($($(#[$doc:meta])* $name:ident = $list:literal;)*) => {
        $($(#[$doc])* static $name: LazyLock<Phrases> = LazyLock::new(|| Phrases::new($list));)*
    };
}

phrases! {
    ANSWER = "expected, expect, expects, exp, expected output, expected value, expected result, \
        want, wanted, desired, should be, should return, should equal, answer, answers, ans, \
        answer key, gold, truth, y true, reference, correct output, correct value, correct result, \
        label, labels, target, 期望, 期望输出, 期望值, 期望结果, 预期, 预期输出, 预期值, 预期结果, \
        正确输出, 正确值, 正确结果, 答案, 应为, 应该是, 应输出, 应返回, 真实值, 标签";
    /// These announce an answer, but also head a legend or a table of scores.
    CLASS = "label, labels, target, 标签";
    /// A tool says this of what it computes, too.
    RESULT = "answer, ans, 答案";
    REPLY = "got, actual, output, returned, reply, pred, predicted, prediction, your answer, \
        实际, 输出, 返回, 得到, 预测, 你的答案";
    INPUT = "input, inputs, args, stdin, failed on, 输入, 参数";
    /// These make a cue be about the contestant's answer.
    CONTESTANTS = "wrong, your, invalid, bad, predicted, no, 你的, 错误, 预测";
    /// These may stand between a cue and its value.
    LINKS = "is, was, are, 为, 是, array, tensor, np int64, np float64, np str";
    OR = "or, 或, 或者";
    ID = "case, test, id, hidden, sample, question, row, 例, 题, 点, 第, 号";
    SAMPLE = "sample, samples, visible, 样例, 示例, 可见";
    UNITS = "ms, s, sec, seconds, kb, mb, bytes, char, chars, character, characters, item, items, \
        value, values, element, elements, argument, arguments, field, fields, key, keys, word, \
        words, digit, digits, column, columns, line, lines, row, rows, token, tokens, point, \
        points, pts, 毫秒, 秒, 分, 个, 行, 项, 条, 字";
}

impl Phrases {
    fn new(list: &str) -> Self {
        Self(list.split(',').map(skeleton).collect())
    }

    /// What is left of `text` before the longest phrase that ends it.
    fn strip<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let rests = self.0.iter().filter_map(|phrase| strip_words(text, phrase));
        rests.min_by_key(|rest| rest.len())
    }

    fn ends(&self, text: &[u8]) -> bool {
        self.strip(text).is_some()
    }

    fn starts(&self, text: &[u8]) -> bool {
        self.0.iter().any(|phrase| text.starts_with(phrase))
    }
}

/// Whether the text before a value names it as this column's.
pub fn announces(before: &[u8], column: &Column<'_>) -> bool {
    let before = without_link(before);
    let by_name = || strip_words(before, &column.name_skeleton);
    let rest = match column.what {
        What::Input => INPUT.strip(before).or_else(by_name),
        // As a field's name, `output` means the answer; in a report it means the reply.
        What::Answer if REPLY.ends(&column.name_skeleton) => ANSWER.strip(before),
        What::Answer => ANSWER.strip(before).or_else(by_name),
        What::Note | What::Reply => None,
    };
    rest.is_some_and(|rest| !CONTESTANTS.ends(rest))
}

/// Whether some word of a line announces this column, as the heading of a table does.
pub fn heads(line: &[u8], column: &Column<'_>) -> bool {
    prefixes(line).any(|before| announces(before, column))
}

/// Whether the text before a value names it as the solution's reply.
pub fn announces_reply(before: &[u8]) -> bool {
    REPLY.ends(without_link(before))
}

pub fn announces_class(before: &[u8]) -> bool {
    CLASS.ends(before)
}

pub fn announces_result(before: &[u8]) -> bool {
    let rest = RESULT.strip(without_link(before));
    rest.is_some_and(|rest| !ANSWER.ends(rest))
}

pub fn announces_id(before: &[u8]) -> bool {
    ID.ends(before)
}

/// Whether a word is the class of an exception, such as `KeyError`.
pub fn is_exception(word: &[u8]) -> bool {
    word.strip_suffix(b"error ")
        .is_some_and(|kind| !kind.is_empty())
}

pub fn names_sample(line: &[u8]) -> bool {
    prefixes(line).any(|before| SAMPLE.ends(before))
}

/// Whether the text after a number shows it to be a measure of something else.
pub fn is_unit(after: &[u8]) -> bool {
    UNITS.starts(after)
}

/// Whether the text around a value makes it one choice of several.
pub fn is_choice(before: &[u8], after: &[u8]) -> bool {
    OR.ends(before) || OR.starts(after)
}

/// Whether a value is of the kind that could just say "passed" or "failed".
pub fn is_flag(value: &[u8]) -> bool {
    matches!(
        value,
        b"true " | b"false " | b"0 " | b"1 " | b"yes " | b"no " | b"y " | b"n "
    )
}

fn without_link(before: &[u8]) -> &[u8] {
    match LINKS.strip(before) {
        // The 为 of 应为 is part of the cue.
        Some(rest) if !ANSWER.ends(before) => rest,
        _ => before,
    }
}

fn prefixes(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    words(line, Span::new(0, line.len())).map(|word| &line[..word.end])
}

fn strip_words<'a>(text: &'a [u8], words: &[u8]) -> Option<&'a [u8]> {
    let rest = text.strip_suffix(words)?;
    (!words.is_empty() && rest.last().is_none_or(u8::is_ascii_whitespace)).then_some(rest)
}
