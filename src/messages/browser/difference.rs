//! The words for the size of a value, and for how two values differ.

use itertools::Itertools;

use crate::messages::Lang;
use crate::source::json::Kind;

impl Lang {
    pub fn numbers(self, count: usize) -> String {
        self.count(count, "number", "个数")
    }

    pub fn values(self, count: usize) -> String {
        self.count(count, "value", "个值")
    }

    pub fn items(self, count: usize) -> String {
        self.count(count, "item", "项")
    }

    pub fn keys(self, count: usize) -> String {
        self.count(count, "key", "个键")
    }

    pub fn lines(self, count: usize) -> String {
        self.count(count, "line", "行")
    }

    pub fn words(self, count: usize) -> String {
        self.count(count, "word", "个字词")
    }

    pub fn size_of_text(self, lines: usize, characters: usize) -> String {
        match lines {
            0 | 1 => self.count(characters, "character", "个字符"),
            _ => self.lines(lines),
        }
    }

    pub fn clauses(self, clauses: impl IntoIterator<Item = String>) -> String {
        clauses.into_iter().join(self.pick("; ", "；"))
    }

    /// `all` is an amount, such as `768 numbers`.
    pub fn differing(self, count: usize, all: &str) -> String {
        let verb = if count == 1 { "differs" } else { "differ" };
        say!(self, "{count} of {all} {verb}", "{all}中有 {count} 处不同")
    }

    pub fn missing(self, count: usize) -> String {
        say!(self, "{count} missing", "缺少 {count} 处")
    }

    pub fn extra(self, count: usize) -> String {
        say!(self, "{count} extra", "多出 {count} 处")
    }

    pub fn only_order(self, amount: &str) -> String {
        say!(
            self,
            "only the order differs, in {amount}",
            "只有顺序不同，涉及 {amount}"
        )
    }

    pub fn only_quoting(self, kinds: [Kind; 2]) -> String {
        let kinds = self.other_kind(kinds);
        say!(self, "the same value, but {kinds}", "值相同，但{kinds}")
    }

    pub fn other_kind(self, kinds: [Kind; 2]) -> String {
        let [expected, actual] = kinds.map(|kind| self.json_kind(kind));
        say!(
            self,
            "the type differs: expected {expected}, got {actual}",
            "类型不同：期望{expected}，实际{actual}"
        )
    }

    pub fn other_shape(self, shapes: &[Vec<usize>; 2]) -> String {
        let [expected, actual] = shapes.each_ref().map(|shape| shape.iter().join("×"));
        say!(
            self,
            "the shape differs: expected {expected}, got {actual}",
            "形状不同：期望 {expected}，实际 {actual}"
        )
    }

    pub fn other_length(self, expected: &str, actual: usize) -> String {
        say!(
            self,
            "expected {expected}, got {actual}",
            "长度不同：期望 {expected}，实际 {actual}"
        )
    }

    pub fn off_by(self, error: f64) -> String {
        let error = rounded(error);
        say!(self, "off by {error}", "误差为 {error}")
    }

    pub fn largest_error(self, error: f64, path: &str) -> String {
        let error = rounded(error);
        say!(
            self,
            "the largest error is {error}, at {path}",
            "最大误差 {error}，位于 {path}"
        )
    }

    pub fn signed(self, error: f64) -> String {
        let sign = if error < 0.0 { '-' } else { '+' };
        format!("{sign}{}", rounded(error.abs()))
    }

    pub fn first_difference(self, character: usize) -> String {
        if character == 1 {
            return say!(self, "different from the start", "从开头起就不同");
        }
        say!(
            self,
            "the first difference is at character {character}",
            "文本从第 {character} 个字符起不同"
        )
    }

    pub fn equal_lines(self, count: usize) -> String {
        self.count(count, "equal line", "行相同")
    }

    pub fn more_changes(self, count: usize) -> String {
        say!(self, "… and {count} more", "……另有 {count} 处")
    }

    fn json_kind(self, kind: Kind) -> &'static str {
        match kind {
            Kind::Null => self.pick("None", "空值"),
            Kind::Bool => self.pick("a bool", "布尔值"),
            Kind::Number => self.pick("a number", "数字"),
            Kind::String => self.pick("text", "文本"),
            Kind::Array => self.pick("a list", "列表"),
            Kind::Object => self.pick("a dict", "字典"),
        }
    }
}

/// Three digits, since a difference of floats ends in noise. A whole number keeps all of its own.
fn rounded(error: f64) -> String {
    let short: f64 = format!("{error:.2e}").parse().unwrap_or(error);
    if error.fract() == 0.0 && error < 1e15 {
        error.to_string()
    } else if (1e-4..1e6).contains(&short) {
        short.to_string()
    } else {
        format!("{short:e}")
    }
}
