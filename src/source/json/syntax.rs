//! Checks that text is JSON, and notes where it is Python's JSON only.

use super::scan::next_special;
use super::string::code_point;
use crate::error::{Error, Failure, Limit, Syntax};
use crate::source::{Place, Span};

pub(super) const LARGE_BYTES: usize = 64 << 10;

pub struct Document {
    pub root: Place,
    /// The first NaN, infinity or lone surrogate: Python writes them, and the judge refuses them.
    pub nonstandard: Option<Place>,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub syntax: Syntax,
    pub place: Place,
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Self {
        match error.syntax {
            Syntax::TooDeep => Failure::Past(Limit::Nesting).at(&error.place),
            syntax => Failure::Json(syntax).at(&error.place),
        }
    }
}

pub fn parse(text: &Place) -> Result<Document, SyntaxError> {
    let mut checker = Checker::new(text.text());
    let root = checker.document().map_err(|syntax| {
        let at = checker.at.min(text.span.len());
        let is_at_end = at == text.span.len();
        SyntaxError {
            syntax: if is_at_end { Syntax::CutShort } else { syntax },
            place: text.part(Span::new(at, at)),
        }
    })?;
    if !checker.large_values.is_empty()
        && let Ok(mut known) = text.source.large_values.write()
    {
        let large = (checker.large_values.iter()).map(|value| value.shifted(text.span.start));
        known.extend(large.map(|value| (value.start, value.end)));
    }
    Ok(Document {
        root: text.part(root),
        nonstandard: checker.nonstandard.map(|at| text.part(at)),
    })
}

/// Whether the text is a number as JSON writes one.
pub fn is_number(text: &str) -> bool {
    count_numbers(text) == Some(1)
}

/// How many such numbers the text is, if it is nothing but numbers with commas between them.
pub fn count_numbers(text: &str) -> Option<usize> {
    let mut checker = Checker::new(text);
    let mut count = 0;
    loop {
        checker.number().ok()?;
        count += 1;
        if !checker.eat(b',') {
            return (checker.at == text.len()).then_some(count);
        }
    }
}

struct Checker<'a> {
    bytes: &'a [u8],
    at: usize,
    nonstandard: Option<Span>,
    large_values: Vec<Span>,
}

impl<'a> Checker<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            bytes: text.as_bytes(),
            at: 0,
            nonstandard: None,
            large_values: Vec::new(),
        }
    }

    fn document(&mut self) -> Result<Span, Syntax> {
        self.skip_space();
        let start = self.at;
        self.value(0)?;
        let root = Span::new(start, self.at);
        self.skip_space();
        if self.at < self.bytes.len() {
            Err(Syntax::TrailingText)
        } else {
            Ok(root)
        }
    }

    fn value(&mut self, depth: usize) -> Result<(), Syntax> {
        self.skip_space();
        let start = self.at;
        match self.peek() {
            Some(b'{' | b'[') if depth == Limit::NESTING => Err(Syntax::TooDeep),
            Some(b'[') => self.list(b']', |checker| checker.value(depth + 1)),
            Some(b'{') => self.list(b'}', |checker| {
                checker.key().and_then(|()| checker.value(depth + 1))
            }),
            Some(b'"') => self.string(),
            _ => self.word_or_number(),
        }?;
        if self.at - start > LARGE_BYTES {
            self.large_values.push(Span::new(start, self.at));
        }
        Ok(())
    }

    fn list(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<(), Syntax>,
    ) -> Result<(), Syntax> {
        self.at += 1;
        if self.eat_after_space(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat_after_space(b',') {
                return if self.eat(close) {
                    Ok(())
                } else {
                    Err(Syntax::ExpectedComma)
                };
            }
        }
    }

    fn key(&mut self) -> Result<(), Syntax> {
        self.skip_space();
        if self.peek() != Some(b'"') {
            return Err(Syntax::ExpectedKey);
        }
        self.string()?;
        if self.eat_after_space(b':') {
            Ok(())
        } else {
            Err(Syntax::ExpectedColon)
        }
    }

    fn string(&mut self) -> Result<(), Syntax> {
        self.at += 1;
        loop {
            self.at = next_special(self.bytes, self.at);
            match self.peek() {
                Some(b'\\') => self.escape()?,
                _ if self.eat(b'"') => return Ok(()),
                _ => return Err(Syntax::RawControl),
            }
        }
    }

    fn escape(&mut self) -> Result<(), Syntax> {
        let start = self.at;
        match self.bytes.get(start + 1) {
            Some(b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => self.at += 2,
            Some(b'u') => {
                let (character, length) =
                    code_point(&self.bytes[start + 1..]).ok_or(Syntax::BadEscape)?;
                self.at += 1 + length;
                if character.is_none() {
                    self.note_nonstandard(start);
                }
            }
            _ => return Err(Syntax::BadEscape),
        }
        Ok(())
    }

    fn word_or_number(&mut self) -> Result<(), Syntax> {
        let start = self.at;
        if ["true", "false", "null"]
            .iter()
            .any(|word| self.eat_word(word))
        {
            return Ok(());
        }
        if ["NaN", "Infinity", "-Infinity"]
            .iter()
            .any(|word| self.eat_word(word))
        {
            self.note_nonstandard(start);
            return Ok(());
        }
        self.number()
    }

    fn number(&mut self) -> Result<(), Syntax> {
        let start = self.at;
        self.eat(b'-');
        if !self.eat(b'0') {
            self.digits()?;
        }
        if self.eat(b'.') {
            self.digits()?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            let _signed = self.eat(b'+') || self.eat(b'-');
            self.digits()?;
            let number = str::from_utf8(&self.bytes[start..self.at]).unwrap_or_default();
            if number.parse().is_ok_and(f64::is_infinite) {
                self.note_nonstandard(start);
            }
        }
        Ok(())
    }

    fn digits(&mut self) -> Result<(), Syntax> {
        let count = self.bytes[self.at..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        self.at += count;
        if count == 0 {
            Err(Syntax::ExpectedValue)
        } else {
            Ok(())
        }
    }

    fn note_nonstandard(&mut self, start: usize) {
        self.nonstandard.get_or_insert(Span::new(start, self.at));
    }

    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.bytes[self.at..].starts_with(word.as_bytes());
        self.at += if found { word.len() } else { 0 };
        found
    }

    fn eat_after_space(&mut self, byte: u8) -> bool {
        self.skip_space();
        self.eat(byte)
    }

    fn skip_space(&mut self) {
        while matches!(self.peek(), Some(b' ' | b'\t' | b'\r' | b'\n')) {
            self.at += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn check(text: &str) -> Result<Option<String>, (Syntax, usize)> {
        match parse(&Source::unnamed(text).whole()) {
            Ok(document) => Ok(document.nonstandard.map(|place| place.text().to_owned())),
            Err(error) => Err((error.syntax, error.place.span.start)),
        }
    }

    #[test]
    fn python_extensions_are_read_and_noted() {
        assert_eq!(check(r#"[1.5e3, "\ud83d\ude00"]"#), Ok(None));
        for extension in ["NaN", "-Infinity", "1e999"] {
            assert_eq!(
                check(&format!("[{extension}]")),
                Ok(Some(extension.to_owned()))
            );
        }
        assert_eq!(check(r#""\ud83d!""#), Ok(Some(r"\ud83d".to_owned())));
    }

    #[test]
    fn faults_have_a_cause_and_an_offset() {
        assert_eq!(check(""), Err((Syntax::CutShort, 0)));
        assert_eq!(check(r#"{"a": "b"#), Err((Syntax::CutShort, 8)));
        assert_eq!(check("{'a': 1}"), Err((Syntax::ExpectedKey, 1)));
        assert_eq!(check("[1,]"), Err((Syntax::ExpectedValue, 3)));
        assert_eq!(check("[01]"), Err((Syntax::ExpectedComma, 2)));
        assert_eq!(check("{} x"), Err((Syntax::TrailingText, 3)));
    }

    #[test]
    fn nesting_stops_just_past_the_limit() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert_eq!(check(&nested(128)), Ok(None));
        assert_eq!(check(&nested(129)), Err((Syntax::TooDeep, 128)));
    }
}
