//! Text made from other text, which remembers where each part came from.
//!
//! CSV, YAML and the other formats are rewritten as JSON, so the rest of the program knows one
//! kind of value, and findings still point into the setter's own file.

use std::sync::Arc;

use super::json::{self, Json};
use super::{Basis, FileName, Place, Source, Span};

pub(super) struct Segment {
    span: Span,
    from: Place,
}

pub struct Derived {
    file: FileName,
    text: String,
    segments: Vec<Segment>,
}

impl Derived {
    pub fn new(file: FileName) -> Self {
        Self {
            file,
            text: String::new(),
            segments: Vec::new(),
        }
    }

    /// The text that a JSON string stands for.
    pub fn unquoted(string: Json<'_>) -> Arc<Source> {
        let content = string.content();
        let mut derived = Self::new(content.source.file.clone());
        for (span, text) in json::unescaped_pieces(content.text()) {
            derived.push_from(&text, Some(content.part(span)));
        }
        derived.finish()
    }

    pub fn offset(&self) -> usize {
        self.text.len()
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn push_from(&mut self, text: &str, from: Option<Place>) {
        let start = self.offset();
        self.push(text);
        self.segments.extend(from.map(|from| Segment {
            span: Span::new(start, self.text.len()),
            from,
        }));
    }

    /// Appends `text` as a JSON string.
    pub fn push_string(&mut self, text: &str, from: Option<Place>) {
        let quoted = json::quote(text);
        self.push("\"");
        self.push_from(&quoted[1..quoted.len() - 1], from);
        self.push("\"");
    }

    /// Appends a line with one JSON object. `write` appends the value of each field.
    pub fn push_record<'a, T>(
        &mut self,
        fields: impl IntoIterator<Item = (&'a str, T)>,
        mut write: impl FnMut(&mut Self, T),
    ) -> Span {
        let start = self.offset();
        self.push("{");
        for (index, (name, value)) in fields.into_iter().enumerate() {
            self.push(if index == 0 { "" } else { ", " });
            self.push(&json::quote(name));
            self.push(": ");
            write(self, value);
        }
        self.push("}\n");
        Span::new(start, self.offset() - 1)
    }

    pub fn finish(self) -> Arc<Source> {
        Source::with_basis(self.file, self.text, Basis::Derived(self.segments))
    }
}

/// Maps a span back: byte for byte where a segment kept its length, else to the whole segment.
pub(super) fn original(segments: &[Segment], span: Span) -> Option<Place> {
    let rest = &segments[segments.partition_point(|segment| segment.span.end <= span.start)..];
    let touched = &rest[..rest.partition_point(|segment| segment.span.start < span.end)];
    let first = rest.first().or(segments.last())?;
    let last = touched
        .last()
        .filter(|last| last.from.is_in(&first.from.source))
        .unwrap_or(first);
    let map = |segment: &Segment, offset: usize| {
        let inside = offset.clamp(segment.span.start, segment.span.end) - segment.span.start;
        (segment.span.len() == segment.from.span.len()).then_some(segment.from.span.start + inside)
    };
    let start = map(first, span.start).unwrap_or(first.from.span.start);
    let end = map(last, span.end).unwrap_or(last.from.span.end);
    Some(first.from.with_span(Span::new(start, end.max(start))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_in_an_unquoted_string_maps_back_through_escapes() {
        let outer = Source::unnamed(r#""\u4e2d\nsecret\n""#).whole();
        let inner = Derived::unquoted(outer.json());
        assert_eq!(inner.text(), "中\nsecret\n");
        let location = inner.place(Span::new(4, 10)).location();
        assert_eq!(
            (location.start.unwrap().column, location.end.unwrap().column),
            (10, 16)
        );
    }
}
