//! Finds what may be values in a statement's Markdown, each with the words that lead to it.

use std::sync::LazyLock;

use regex::Regex;

use crate::source::{Place, Span};

/// A bracket that is open for longer holds no sample that a reader could follow.
const LONGEST_LITERAL: usize = 4000;

static PATTERNS: LazyLock<Option<Patterns>> = LazyLock::new(|| {
    let name = "(?i:(sample|example|expected|样例|示例|期望|预期) ?)?\
                (?i:input|output|answer|result|returns?|输入|输出|答案|结果|返回值?)(样例|示例)?";
    let number = r"-?[0-9]+(\.[0-9]+)?(e-?[0-9]+)?";
    let literal = format!(
        r#"`[^`\n]+`|"([^"\\\n]|\\.)*"|'([^'\\\n]|\\.)*'|“[^”\n]*”|[\[({{]|{number}( {number})*|[A-Za-z_][A-Za-z0-9_']*"#
    );
    Some(Patterns {
        label: Regex::new(&format!(r"^[-#*> ]*{name}[0-9#* ]*([:：][* ]*|$)")).ok()?,
        holds_answer: Regex::new("→|⇒|➞|->|=>|==|(?i:output|answer)[:：]|输出|答案").ok()?,
        pointing: Regex::new(r#"^(?:[-*] |.*[:：] ?)?([^-`"'“(\[{0-9:：]+?) ?(→|⇒|➞|->)"#).ok()?,
        literal: Regex::new(&literal).ok()?,
    })
});

struct Patterns {
    /// The start of a line such as `Input: 3 4`, or a whole one such as `## 样例输出 1`.
    label: Regex,
    holds_answer: Regex,
    pointing: Regex,
    literal: Regex,
}

pub struct Piece {
    pub place: Place,
    /// The text since the piece before. In a table, the column's heading.
    pub lead: String,
    /// It is a block, a cell or a labelled line, and no part of a sentence.
    pub stands_apart: bool,
}

/// Pieces that follow one another: those of the running text, of each table row and inside each block.
pub fn sequences(text: &Place) -> Vec<Vec<Piece>> {
    let Some(patterns) = &*PATTERNS else {
        return Vec::new();
    };
    let mut reader = Reader {
        text,
        patterns,
        sequences: Vec::new(),
    };
    let mut start = 0;
    let lines = text.text().split_inclusive('\n').map(|line| {
        start += line.len();
        reader.trimmed(Span::new(start - line.len(), start))
    });
    let lines: Vec<_> = lines.collect();
    reader.read(&lines, 0);
    reader.sequences
}

struct Reader<'a> {
    text: &'a Place,
    patterns: &'a Patterns,
    sequences: Vec<Vec<Piece>>,
}

impl<'a> Reader<'a> {
    /// `from` is where the lead of the first piece starts.
    fn read(&mut self, mut lines: &[Span], from: usize) {
        let mut found = Vec::new();
        while let [line, rest @ ..] = lines {
            let taken = if is_fence(self.at(*line)) {
                let block = self.leading(rest, |line| !is_fence(line));
                self.read(block, line.end);
                found.extend(whole(block).map(|span| (span, true)));
                block.len() + 1
            } else if rest.first().is_some_and(|next| is_rule(self.at(*next))) {
                let rows = self.leading(&rest[1..], |line| line.contains('|'));
                rows.iter().for_each(|row| self.read_row(*line, *row));
                rows.len() + 1
            } else if let Some((value, taken)) = self.labelled(*line, rest) {
                found.push((value, true));
                taken
            } else {
                // The 1 in `Output 1` is no value.
                let label = self.patterns.label.find(self.at(*line));
                let start = line.range().start + label.map_or(0, |label| label.end());
                let line = Span::new(start, line.range().end);
                found.extend(self.pointing(line).map(|span| (span, false)));
                found.extend(self.literals(line).into_iter().map(|span| (span, false)));
                0
            };
            lines = rest.get(taken..).unwrap_or_default();
        }
        let mut end = from;
        let pieces = found.into_iter().map(|(span, stands_apart)| {
            let lead = Span::new(std::mem::replace(&mut end, span.end), span.start);
            self.piece(span, lead, stands_apart)
        });
        let pieces = pieces.collect();
        self.sequences.push(pieces);
    }

    fn read_row(&mut self, headings: Span, row: Span) {
        let cells = self.cells(row).zip(self.cells(headings));
        let pieces = cells.map(|(cell, heading)| self.piece(cell, heading, true));
        let pieces = pieces.collect();
        self.sequences.push(pieces);
    }

    /// The value after a label, on its line or in the paragraph below, and how many more lines that takes.
    fn labelled(&self, line: Span, below: &[Span]) -> Option<(Span, usize)> {
        let is_plain = |text: &str| {
            !text.contains(['`', '|'])
                && !is_fence(text)
                && !self.patterns.holds_answer.is_match(text)
        };
        let label = self.patterns.label.find(self.at(line))?;
        let value = Span::new(line.start + label.end(), line.end);
        if !value.is_empty() {
            return is_plain(self.at(value)).then_some((value, 0));
        }
        let blank = self.leading(below, str::is_empty).len();
        let paragraph = self.leading(&below[blank..], |text| {
            !text.is_empty() && is_plain(text) && !self.patterns.label.is_match(text)
        });
        Some((whole(paragraph)?, blank + paragraph.len()))
    }

    /// The bare words at the start of a line such as `a cat -> pets`.
    fn pointing(&self, line: Span) -> Option<Span> {
        let words = self.patterns.pointing.captures(self.at(line))?.get(1)?;
        Some(Span::new(words.start(), words.end()).shifted(line.start))
    }

    fn literals(&self, line: Span) -> Vec<Span> {
        let text = self.at(line);
        let (mut found, mut from) = (Vec::new(), 0);
        while let Some(start) = self.patterns.literal.find_at(text, from) {
            let (mut span, word) = (Span::new(start.start(), start.end()), start.as_str());
            from = span.end;
            if word.starts_with('`') {
                span = Span::new(span.start + 1, span.end - 1);
                if self.patterns.holds_answer.is_match(word) {
                    found.extend(self.literals(span.shifted(line.start)));
                    continue;
                }
            } else if word.starts_with(['[', '(', '{']) {
                let Some(length) = self.bracketed(&text[span.start..], &text[..span.start]) else {
                    // A long run of open brackets is passed once, and not once for each.
                    from = text.len() - text[from..].trim_start_matches(['[', '(', '{', ' ']).len();
                    continue;
                };
                (span.end, from) = (span.start + length, span.start + length);
            } else if word.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_') {
                let is_pointed_at = ["→", "⇒", "➞", "->"]
                    .iter()
                    .any(|arrow| text[..span.start].trim_end().ends_with(arrow));
                let is_constant =
                    matches!(&*word.to_lowercase(), "true" | "false" | "none" | "null");
                let after = text[span.end..].trim_start_matches([' ', '-']);
                let is_whole = !after.starts_with(char::is_alphanumeric);
                if !(is_constant || (is_pointed_at && is_whole)) {
                    continue;
                }
            }
            found.push(span.shifted(line.start));
        }
        found
    }

    /// The length of the list or the call's arguments that the text starts with. An aside is none.
    fn bracketed(&self, text: &str, before: &str) -> Option<usize> {
        let is_call = before.ends_with(|it: char| it.is_ascii_alphanumeric() || it == '_');
        let (mut depth, mut quote) = (0, None);
        for (at, mark) in text.char_indices().take(LONGEST_LITERAL) {
            match (quote, mark) {
                (Some(open), _) => quote = quote.filter(|_| mark != open),
                (None, '"' | '\'') => quote = Some(mark),
                (None, '[' | '(' | '{') => depth += 1,
                (None, ']' | ')' | '}') if depth == 1 => return Some(at + 1),
                (None, ']' | ')' | '}') => depth -= 1,
                (None, '`' | '→') => return None,
                (None, _)
                    if at == 1 && text.starts_with('(') && !is_call && mark.is_alphabetic() =>
                {
                    return None;
                }
                (None, _) => {}
            }
        }
        None
    }

    fn cells(&self, row: Span) -> impl Iterator<Item = Span> {
        let mut start = row.start;
        let cells = self.at(row).split('|').map(move |cell| {
            start += cell.len() + 1;
            Span::new(start - cell.len() - 1, start - 1)
        });
        cells
            .filter(|cell| !cell.is_empty())
            .map(|cell| self.trimmed(cell))
    }

    fn leading<'l>(&self, lines: &'l [Span], is_in: impl Fn(&str) -> bool) -> &'l [Span] {
        &lines[..lines
            .iter()
            .take_while(|line| is_in(self.at(**line)))
            .count()]
    }

    fn piece(&self, span: Span, lead: Span, stands_apart: bool) -> Piece {
        Piece {
            place: self.text.part(span),
            lead: self.at(lead).to_owned(),
            stands_apart,
        }
    }

    fn trimmed(&self, span: Span) -> Span {
        let start = span.end - self.at(span).trim_start().len();
        Span::new(start, start + self.at(span).trim().len())
    }

    fn at(&self, span: Span) -> &'a str {
        self.text.text().get(span.range()).unwrap_or_default()
    }
}

fn whole(lines: &[Span]) -> Option<Span> {
    Some(lines.first()?.join(*lines.last()?))
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

/// The line under a table's headings.
fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|it| "|-: ".contains(it))
}
