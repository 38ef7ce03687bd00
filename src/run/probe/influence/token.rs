//! Splits output into the words, numbers and signs by which two runs are compared.

use crate::source::json::{Json, Kind, unescaped_pieces};
use crate::source::{Place, Span};

/// Sums of floats differ by less than this share with the order of their terms, even in float32.
const FLOAT_NOISE: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub span: Span,
}

impl Token {
    pub fn number(&self) -> Option<f64> {
        self.text.parse().ok().filter(|it: &f64| it.is_finite())
    }

    pub fn is_sign(&self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }

    /// Whether the two are signs with nothing between them.
    pub fn is_joined_to(&self, next: &Self) -> bool {
        self.is_sign() && next.is_sign() && self.span.end == next.span.start
    }

    /// Whether the two are equal but for the last digits of a float.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_float = || self.text.contains(['.', 'e']) || other.text.contains(['.', 'e']);
        let is_close = |(a, b): (f64, f64)| (a - b).abs() <= FLOAT_NOISE * a.abs().max(FLOAT_NOISE);
        self.text == other.text
            || (is_float() && self.number().zip(other.number()).is_some_and(is_close))
    }

    /// Its characters, each as a token in its place.
    pub fn letters(&self) -> impl Iterator<Item = Self> {
        let width = self.span.len() / self.text.chars().count().max(1);
        self.text
            .chars()
            .zip(0..)
            .map(move |(letter, position)| Self {
                text: letter.into(),
                span: Span::new(0, width).shifted(self.span.start + position * width),
            })
    }
}

pub fn tokens(text: &Place) -> Vec<Token> {
    split(characters(text.text(), text.span.start).collect())
}

/// The tokens of what a scalar says, each with the span of its escaped form.
pub fn tokens_of_scalar(value: Json<'_>) -> Vec<Token> {
    if !value.is(Kind::String) {
        return tokens(&value.place());
    }
    let mut all = Vec::new();
    for (span, text) in unescaped_pieces(value.raw_content()) {
        let span = span.shifted(value.content_span().start);
        if span.len() == text.len() {
            all.extend(characters(&text, span.start));
        } else {
            all.extend(text.chars().map(|character| (character, span)));
        }
    }
    split(all)
}

fn characters(text: &str, start: usize) -> impl Iterator<Item = (char, Span)> {
    text.char_indices().map(move |(at, character)| {
        let span = Span::new(at, at + character.len_utf8());
        (character, span.shifted(start))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    /// Part of a name or a number, such as `case-1` or `-0.5`.
    Narrow,
    /// A letter of another script. Ids are set among these without spaces.
    Wide,
    Sign,
    Space,
}

fn split(characters: Vec<(char, Span)>) -> Vec<Token> {
    let at = |position: usize| characters.get(position).map_or(' ', |(found, _)| *found);
    let mut tokens = Vec::<Token>::new();
    let mut last = Class::Space;
    for (position, &(character, span)) in characters.iter().enumerate() {
        let class = classify(last, character, at(position + 1));
        match (class, tokens.last_mut()) {
            (Class::Space, _) => {}
            // A bar is one token, however long.
            (_, Some(token))
                if class == last && (class != Class::Sign || token.text.ends_with(character)) =>
            {
                token.text.push(character);
                token.span.end = span.end;
            }
            _ => tokens.push(Token {
                text: character.into(),
                span,
            }),
        }
        last = class;
    }
    tokens
}

fn classify(last: Class, character: char, next: char) -> Class {
    match character {
        '.' | '-' if last == Class::Narrow && next.is_ascii_alphanumeric() => Class::Narrow,
        '-' | '+' if next.is_ascii_digit() => Class::Narrow,
        '_' => Class::Narrow,
        _ if character.is_ascii_alphanumeric() => Class::Narrow,
        _ if character.is_alphanumeric() => Class::Wide,
        _ if character.is_whitespace() => Class::Space,
        _ => Class::Sign,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn of(text: &str) -> Vec<Token> {
        tokens(&Source::unnamed(text).whole())
    }

    #[test]
    fn ids_and_numbers_stay_whole() {
        let texts: Vec<_> = of("用例t-1差(-0.5).").into_iter().map(|t| t.text).collect();
        assert_eq!(texts, ["用例", "t-1", "差", "(", "-0.5", ")", "."]);
        assert_eq!(of("[### ]")[1].text, "###");
    }

    #[test]
    fn an_escaped_word_keeps_its_place() {
        let string = Source::unnamed(r#""a\n\u8fd8\u5dee 3""#).whole();
        let word = &tokens_of_scalar(string.json())[1];
        assert_eq!(word.text, "还差");
        assert_eq!(string.source.slice(word.span), r"\u8fd8\u5dee");
    }

    #[test]
    fn only_the_last_digits_of_floats_are_noise() {
        let are_alike = |a, b| of(a)[0].is_like(&of(b)[0]);
        assert!(are_alike("0.30000000000000004", "0.3"));
        assert!(!are_alike("0.3001", "0.3"));
        assert!(!are_alike("100000001", "100000002"));
    }
}
