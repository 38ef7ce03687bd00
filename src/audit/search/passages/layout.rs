//! What a skeleton drops and a report's layout depends on: line breaks, and the signs between words.

use crate::source::Span;
use crate::text::character::characters;

#[derive(Default)]
pub struct Layout {
    lines: Vec<Line>,
    /// The words that have signs before them, in order.
    signs: Vec<(u32, Signs)>,
}

#[derive(Clone, Copy)]
struct Line {
    start: usize,
    /// It names or quotes code, in a traceback.
    is_code: bool,
}

/// The last sign before a word on its line, such as `:` or `==`. Quotes and brackets are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signs {
    last: [u8; 2],
    opens_bracket: bool,
}

impl Layout {
    /// Notes the word at `at` in the corpus. `gap` is the text before it, and `rest` starts with it.
    pub fn observe(&mut self, at: usize, gap: &str, rest: &str, starts_piece: bool) {
        if gap == " " && !starts_piece {
            return;
        }
        let indent = after_line_break(gap);
        let starts_line = starts_piece || indent.is_some();
        let gap = indent.unwrap_or(gap);
        if starts_line {
            let follows_code = self.lines.last().is_some_and(|line| line.is_code);
            self.lines.push(Line {
                start: at,
                is_code: gap.starts_with("  ") && (follows_code || rest.starts_with("File ")),
            });
        }
        let mut signs = Signs::of(gap);
        // In a diff, `-7` is the old value 7.
        if starts_line && rest.starts_with('-') && signs == Signs::default() {
            signs.push(b'-');
        }
        if signs != Signs::default() {
            self.signs.push((at as u32, signs));
        }
    }

    /// Where the line that holds `at` starts, and where the next does.
    pub fn line_bounds(&self, at: usize) -> (usize, Option<usize>) {
        let next = self.lines.partition_point(|line| line.start <= at);
        let start = self.lines[next.saturating_sub(1)].start;
        (start, self.lines.get(next).map(|line| line.start))
    }

    pub fn line_starts(&self, within: Span) -> impl DoubleEndedIterator<Item = usize> {
        let position = |at| self.lines.partition_point(|line| line.start < at);
        let lines = &self.lines[position(within.start)..position(within.end.max(within.start))];
        lines.iter().map(|line| line.start)
    }

    pub fn starts_code(&self, at: usize) -> bool {
        let found = self.lines.binary_search_by_key(&at, |line| line.start);
        found.is_ok_and(|line| self.lines[line].is_code)
    }

    pub fn signs_before(&self, at: usize) -> Signs {
        let found = self.signs.binary_search_by_key(&(at as u32), |(at, _)| *at);
        found.map(|word| self.signs[word].1).unwrap_or_default()
    }
}

impl Signs {
    pub fn is_empty(self) -> bool {
        self.last == [0; 2]
    }

    pub fn opens_bracket(self) -> bool {
        self.opens_bracket
    }

    pub fn has_colon(self) -> bool {
        self.last.contains(&b':')
    }

    pub fn is_comparison(self) -> bool {
        matches!(&self.last, b"!=" | b"==")
    }

    /// The mark that a diff gives a changed line.
    pub fn diff_mark(self) -> Option<u8> {
        match self.last {
            [0, mark @ (b'-' | b'+' | b'!')] => Some(mark),
            _ => None,
        }
    }

    /// The same for a value and for a list, whose bracket is part of it.
    pub fn without_bracket(self) -> Self {
        Self {
            opens_bracket: false,
            ..self
        }
    }

    fn of(gap: &str) -> Self {
        let mut signs = Self::default();
        let mut group = Self::default();
        for character in characters(gap) {
            match character {
                '：' => group.push(b':'),
                '≠' => group.last = *b"!=",
                '(' | '[' | '{' => signs.opens_bracket = true,
                // A semicolon is most often part of a colour code.
                ')' | ']' | '}' | '"' | '\'' | '`' | '\\' | '“' | '”' | ';' => {}
                _ if character.is_ascii_punctuation() => group.push(character as u8),
                _ if character.is_ascii() || character.is_whitespace() => group = Self::default(),
                // Arrows, wide commas and the rules of a table all part one value from the next.
                _ => group.push(b'|'),
            }
            if !group.is_empty() {
                signs.last = group.last;
            }
        }
        signs
    }

    fn push(&mut self, sign: u8) {
        self.last = [self.last[1], sign];
    }
}

/// What follows the last line break between two words, whether that is written raw or escaped.
fn after_line_break(gap: &str) -> Option<&str> {
    let raw = gap.rfind('\n').map(|at| at + 1);
    let escaped = gap.rfind("\\n").map(|at| at + 2);
    raw.max(escaped).map(|end| &gap[end..])
}
