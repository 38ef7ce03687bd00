//! Reads the value that a string spells out: as JSON, as Python or numpy prints one, or as rows of numbers.

use itertools::Itertools;

use crate::source::json::{self, Json, Kind};
use crate::source::{Place, Source};

/// As deep as the judge lets JSON nest.
pub const MAX_DEPTH: usize = 128;

/// Writes Python's spelling of a value as JSON.
struct Translator<'a> {
    rest: &'a str,
    json: String,
}

/// None for any other string, and for what is no string.
pub fn held_by(string: Json<'_>) -> Option<Place> {
    let text = string.as_str()?;
    let text = text.trim();
    let parse = |json: String| Some(json::parse(&Source::unnamed(json).whole()).ok()?.root);
    parse(text.to_owned())
        .or_else(|| parse(Translator::translate(text)?))
        .or_else(|| parse(rows_of_numbers(text)?))
        .filter(|value| !value.json().is(Kind::String))
}

pub fn structure_in(string: Json<'_>) -> Option<Place> {
    held_by(string).filter(|value| !value.json().is_scalar())
}

/// Whether a string starts to spell a structure and never ends it, as when an evaluator keeps only its start.
pub fn is_cut_structure(string: Json<'_>) -> bool {
    string.is(Kind::String)
        && string.raw_content().starts_with(['[', '{'])
        && held_by(string).is_none()
}

/// One row or one column is a vector.
fn rows_of_numbers(text: &str) -> Option<String> {
    let numbers = |text: &str| format!("[{}]", text.split_whitespace().join(", "));
    let count = text
        .split_whitespace()
        .try_fold(0, |count, word| json::is_number(word).then_some(count + 1))?;
    match text.lines().count() {
        0 => None,
        rows if rows == 1 || rows == count => Some(numbers(text)),
        _ => Some(format!("[{}]", text.lines().map(numbers).join(", "))),
    }
}

impl<'a> Translator<'a> {
    fn translate(text: &'a str) -> Option<String> {
        let mut translator = Self {
            rest: text,
            json: String::new(),
        };
        translator.value(0)?;
        translator.rest.is_empty().then_some(translator.json)
    }

    fn value(&mut self, depth: usize) -> Option<()> {
        self.rest = self.rest.trim_start();
        match self.rest.chars().next().filter(|_| depth < MAX_DEPTH)? {
            '[' => self.items(']', depth),
            '(' => self.items(')', depth),
            '{' => self.items('}', depth),
            quote @ ('\'' | '"') => self.string(quote),
            _ => self.word(depth),
        }
    }

    /// Tuples and sets become lists. Commas may be left out, as numpy does.
    fn items(&mut self, closing: char, depth: usize) -> Option<()> {
        self.rest = &self.rest[1..];
        let opening = self.json.len();
        self.json.push('[');
        let mut is_dictionary = closing == '}';
        while !self.take(closing) {
            if self.json.len() > opening + 1 {
                self.json += ", ";
            }
            let start = self.json.len();
            self.value(depth + 1)?;
            is_dictionary = closing == '}' && self.take(':');
            if is_dictionary {
                self.make_key(start);
                self.value(depth + 1)?;
            }
            self.take(',');
        }
        if is_dictionary {
            self.json.replace_range(opening..=opening, "{");
        }
        self.json.push(if is_dictionary { '}' } else { ']' });
        Some(())
    }

    fn make_key(&mut self, start: usize) {
        if !self.json[start..].starts_with('"') {
            let key = self.json.split_off(start);
            self.json += &json::quote(&key);
        }
        self.json += ": ";
    }

    fn string(&mut self, quote: char) -> Option<()> {
        let mut characters = self.rest[1..].chars();
        let mut text = String::new();
        loop {
            match characters.next()? {
                end if end == quote => break,
                '\\' => text.push(escaped(&mut characters)?),
                character => text.push(character),
            }
        }
        self.rest = characters.as_str();
        self.json += &json::quote(&text);
        Some(())
    }

    fn word(&mut self, depth: usize) -> Option<()> {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "+-._".contains(letter);
        let after = self.rest.trim_start_matches(is_in_word);
        let word = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        if after.starts_with('(') {
            return self.wrapped(word, depth);
        }
        match word {
            "True" | "False" => self.json += &word.to_lowercase(),
            "None" => self.json += "null",
            _ if json::is_number(word) => self.json += word,
            // Such as `1.` and `nan`, but not `007`.
            _ if word.contains('.') || word.ends_with("nan") || word.ends_with("inf") => {
                self.json += &json::float(word.parse().ok()?);
            }
            _ => return None,
        }
        Some(())
    }

    /// The value in `array([1, 2], dtype=int8)` or `np.float64(0.5)`.
    fn wrapped(&mut self, name: &str, depth: usize) -> Option<()> {
        (matches!(name, "array" | "tensor") || name.starts_with("np.")).then_some(())?;
        self.take('(');
        self.value(depth + 1)?;
        (_, self.rest) = self.rest.split_once(')')?;
        Some(())
    }

    fn take(&mut self, mark: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }
}

/// What follows a backslash in a string that `repr` wrote.
fn escaped(characters: &mut std::str::Chars<'_>) -> Option<char> {
    let digits = match characters.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        other => return Some(other),
    };
    let code = String::from_iter(characters.take(digits));
    char::from_u32(u32::from_str_radix(&code, 16).ok()?)
}
