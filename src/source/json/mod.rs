//! JSON as Python reads it, navigated in place.
//!
//! Evaluators write NaN, lone surrogates, repeated keys and integers of any size, and a finding
//! must point at each of them. So text is checked once by [`parse`], and a [`Json`] is only a span
//! that finds its children when asked.

mod pointer;
mod pretty;
mod scan;
mod string;
mod syntax;

use std::borrow::Cow;
use std::sync::Arc;

pub use pointer::{Pointer, Step, pointers};
pub use pretty::{Token, pretty, pretty_tokens};
use scan::{end_of_string, end_of_value};
pub use string::{code_point, escape, quote, unescape, unescaped_pieces};
pub use syntax::{Document, SyntaxError, count_numbers, is_number, parse};

pub use crate::error::Syntax;

use super::{Place, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

#[derive(Clone, Copy)]
pub struct Json<'a> {
    source: &'a Arc<Source>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub key: Json<'a>,
    pub value: Json<'a>,
}

impl Source {
    /// The value at a span that [`parse`] gave, or that was written as JSON.
    pub fn json(self: &Arc<Self>, span: Span) -> Json<'_> {
        Json { source: self, span }
    }

    fn next_large_value(&self, from: usize) -> Option<Span> {
        let known = self.large_values.read().ok()?;
        let (start, end) = known.range(from..).next()?;
        Some(Span::new(*start, *end))
    }
}

impl Place {
    pub fn json(&self) -> Json<'_> {
        self.source.json(self.span)
    }
}

impl<'a> Json<'a> {
    pub fn raw(self) -> &'a str {
        self.source.slice(self.span)
    }

    pub fn place(self) -> Place {
        self.source.place(self.span)
    }

    /// The place of the value, less the quotes of a string.
    pub fn content(self) -> Place {
        self.source.place(self.content_span())
    }

    pub fn content_span(self) -> Span {
        match self.kind() {
            Kind::String => Span::new(self.span.start + 1, self.span.end - 1),
            _ => self.span,
        }
    }

    /// The value as it is written, less the quotes of a string.
    pub fn raw_content(self) -> &'a str {
        self.source.slice(self.content_span())
    }

    pub fn kind(self) -> Kind {
        match self.source.text().as_bytes().get(self.span.start) {
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::Array,
            Some(b'"') => Kind::String,
            Some(b't' | b'f') => Kind::Bool,
            Some(b'n') | None => Kind::Null,
            Some(_) => Kind::Number,
        }
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn is_scalar(self) -> bool {
        !matches!(self.kind(), Kind::Array | Kind::Object)
    }

    /// Null, `""`, `[]` or `{}`.
    pub fn is_blank(self) -> bool {
        match self.kind() {
            Kind::Null => true,
            Kind::Bool | Kind::Number => false,
            Kind::String => self.raw_content().is_empty(),
            Kind::Array | Kind::Object => self.sequence().next().is_none(),
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        self.is(Kind::Bool).then(|| self.raw() == "true")
    }

    pub fn as_f64(self) -> Option<f64> {
        self.raw().parse().ok()
    }

    pub fn as_str(self) -> Option<Cow<'a, str>> {
        self.is(Kind::String).then(|| self.text())
    }

    /// What a string says, or any other value as it is written.
    pub fn text(self) -> Cow<'a, str> {
        if self.is(Kind::String) {
            unescape(self.raw_content())
        } else {
            self.raw().into()
        }
    }

    /// The items of an array; none for other values.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        let is_array = self.is(Kind::Array);
        self.sequence().take_while(move |_| is_array)
    }

    /// The members of an object, repeated keys included; none for other values.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        let is_object = self.is(Kind::Object);
        let mut values = self.sequence().take_while(move |_| is_object);
        std::iter::from_fn(move || {
            Some(Member {
                key: values.next()?,
                value: values.next()?,
            })
        })
    }

    /// The items of an array or the values of an object.
    pub fn children(self) -> impl Iterator<Item = Json<'a>> {
        self.items()
            .chain(self.members().map(|member| member.value))
    }

    /// The last member of that name counts, as in Python and in the judge.
    pub fn member(self, name: &str) -> Option<Member<'a>> {
        self.members().filter(|member| member.name() == name).last()
    }

    pub fn get(self, name: &str) -> Option<Self> {
        self.member(name).map(|member| member.value)
    }

    /// Several members in one pass, which matters when a sibling is large.
    pub fn pick<const N: usize>(self, names: [&str; N]) -> [Option<Self>; N] {
        let mut found = [None; N];
        for member in self.members() {
            let name = member.name();
            if let Some(index) = names.iter().position(|wanted| *wanted == name) {
                found[index] = Some(member.value);
            }
        }
        found
    }

    /// The structure that a string holds as JSON text.
    pub fn embedded(self) -> Option<Place> {
        let holds_json =
            self.is(Kind::String) && self.raw_content().trim_start().starts_with(['{', '[']);
        holds_json
            .then(|| parse(&Source::unnamed(self.text()).whole()).ok())?
            .map(|document| document.root)
    }

    /// Everything between the brackets; in an object, keys and values by turns.
    fn sequence(self) -> impl Iterator<Item = Json<'a>> {
        let bytes = self.source.text().as_bytes();
        let mut large = (self.span.len() > syntax::LARGE_BYTES).then(Span::default);
        let mut at = if self.is_scalar() {
            self.span.end
        } else {
            self.span.start + 1
        };
        std::iter::from_fn(move || {
            let is_filler = |byte: &u8| matches!(byte, b',' | b':' | b' ' | b'\t' | b'\r' | b'\n');
            let start = at
                + bytes
                    .get(at..self.span.end - 1)?
                    .iter()
                    .position(|byte| !is_filler(byte))?;
            if large.is_some_and(|passed| passed.start < start) {
                large = self.source.next_large_value(start);
            }
            at = match large {
                Some(value) if value.start == start => value.end,
                _ => end_of_value(bytes, start),
            };
            Some(Json {
                source: self.source,
                span: Span::new(start, at),
            })
        })
    }
}

impl<'a> Member<'a> {
    /// The member whose [`place`](Self::place) has this span.
    pub fn at(source: &'a Arc<Source>, span: Span) -> Self {
        let key_end = end_of_string(source.text().as_bytes(), span.start + 1);
        let rest = source.slice(Span::new(key_end, span.end));
        let value = rest.trim_start_matches([':', ' ', '\t', '\r', '\n']);
        Self {
            key: source.json(Span::new(span.start, key_end)),
            value: source.json(Span::new(span.end - value.len(), span.end)),
        }
    }

    pub fn name(self) -> Cow<'a, str> {
        self.key.text()
    }

    /// From the key to the end of the value.
    pub fn place(self) -> Place {
        self.key.source.place(self.key.span.join(self.value.span))
    }
}

/// A float as Python's `json` writes it.
pub fn float(number: f64) -> String {
    format!("{number:?}").replace("inf", "Infinity")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(text: &str) -> Place {
        parse(&Source::unnamed(text).whole()).unwrap().root
    }

    #[test]
    fn values_keep_their_spelling() {
        let root = document(
            r#" {"a": [1, {"b": "x\"]"}], "big": 12345678901234567890123, "n": -Infinity} "#,
        );
        let items: Vec<_> = root
            .json()
            .get("a")
            .unwrap()
            .items()
            .map(Json::raw)
            .collect();
        assert_eq!(items, ["1", r#"{"b": "x\"]"}"#]);
        assert_eq!(
            root.json().get("big").unwrap().text(),
            "12345678901234567890123"
        );
        assert_eq!(
            root.json().get("n").unwrap().as_f64(),
            Some(f64::NEG_INFINITY)
        );
    }

    #[test]
    fn the_last_of_a_repeated_key_counts() {
        let root = document(r#"{"a": 1, "\u0061": 2}"#);
        assert_eq!(root.json().get("a").unwrap().raw(), "2");
        assert_eq!(root.json().members().count(), 2);
    }
}
