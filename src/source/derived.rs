//! Text made from other text, which remembers where each part came from.
//!
//! Test data in other formats is rewritten as JSON, so the rest of the program knows one kind of
//! value, and findings still point into the setter's own file.

use std::sync::Arc;

use super::json::{self, Json};
use super::{Basis, FileName, PackedSpan, Place, Source, Span};
use crate::idx::Idx;

pub struct Derived {
    file: FileName,
    text: String,
    map: SourceMap,
}

/// Where the parts of derived text came from. It is empty if the file has no lines.
#[derive(Default)]
pub(super) struct SourceMap {
    originals: Vec<Arc<Source>>,
    segments: Vec<Segment>,
}

struct Segment {
    span: PackedSpan,
    original: Idx<Arc<Source>>,
    from: PackedSpan,
}

impl Derived {
    pub fn new(file: FileName) -> Self {
        Self {
            file,
            text: String::new(),
            map: SourceMap::default(),
        }
    }

    pub fn of(original: &Arc<Source>) -> Self {
        let mut derived = Self::new(original.file.clone());
        derived.draw_on(original);
        derived
    }

    /// Text that stands for a file with no lines of its own.
    pub fn standing_for(file: FileName, text: String) -> Arc<Source> {
        Self {
            text,
            ..Self::new(file)
        }
        .finish()
    }

    /// The text that a JSON string stands for.
    pub fn unquoted(string: Json<'_>) -> Arc<Source> {
        let content = string.content();
        let mut derived = Self::of(&content.source);
        for (span, text) in json::unescaped_pieces(content.text()) {
            derived.push_from(&text, span.shifted(content.span.start));
        }
        derived.finish()
    }

    /// Makes `original` the text that later parts come from.
    pub fn draw_on(&mut self, original: &Arc<Source>) {
        self.map.originals.push(Arc::clone(original));
    }

    pub fn offset(&self) -> usize {
        self.text.len()
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Appends `text`, which stands for the span `from` of the original.
    pub fn push_from(&mut self, text: &str, from: Span) {
        let start = self.offset();
        self.push(text);
        self.map.add(Span::new(start, self.text.len()), from);
    }

    /// The same, as a JSON string.
    pub fn push_string(&mut self, text: &str, from: Span) {
        self.push("\"");
        self.push_from(&json::escape(text), from);
        self.push("\"");
    }

    /// Appends a JSON object. `write` appends the value of each member.
    pub fn push_object<'a, T>(
        &mut self,
        members: impl IntoIterator<Item = (&'a str, T)>,
        mut write: impl FnMut(&mut Self, T),
    ) -> Span {
        let start = self.offset();
        self.push("{");
        for (index, (name, value)) in members.into_iter().enumerate() {
            self.push(if index == 0 { "\"" } else { ", \"" });
            self.push(&json::escape(name));
            self.push("\": ");
            write(self, value);
        }
        self.push("}");
        Span::new(start, self.offset())
    }

    pub fn finish(self) -> Arc<Source> {
        Source::with_basis(self.file, self.text, Basis::Derived(self.map))
    }
}

impl SourceMap {
    /// Parts that lie as far apart as they did share a segment, so a row of numbers takes only one.
    fn add(&mut self, span: Span, from: Span) {
        let Some(latest) = self.originals.len().checked_sub(1) else {
            return;
        };
        let next = Segment {
            span: span.into(),
            original: Idx::new(latest),
            from: from.into(),
        };
        match self.segments.last_mut() {
            Some(last) if last.is_continued_by(&next) => {
                last.span = last.span.get().join(span).into();
                last.from = last.from.get().join(from).into();
            }
            _ => self.segments.push(next),
        }
    }

    /// Maps a span back: byte for byte where a segment kept its length, else to the whole segment.
    pub(super) fn original(&self, span: Span) -> Option<Place> {
        let ends_before = |segment: &Segment| segment.span.get().end <= span.start;
        let rest = &self.segments[self.segments.partition_point(ends_before)..];
        let touched = &rest[..rest.partition_point(|segment| segment.span.get().start < span.end)];
        let first = rest.first().or(self.segments.last())?;
        let last = touched
            .last()
            .filter(|last| last.original == first.original)
            .unwrap_or(first);
        let start = first.map(span.start).unwrap_or(first.from.get().start);
        let end = last.map(span.end).unwrap_or(last.from.get().end);
        Some(self.originals[first.original].place(Span::new(start, end.max(start))))
    }
}

impl Segment {
    fn kept_its_length(&self) -> bool {
        self.span.get().len() == self.from.get().len()
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        let gap = next.span.get().start - self.span.get().end;
        self.original == next.original
            && self.kept_its_length()
            && next.kept_its_length()
            && self.from.get().end + gap == next.from.get().start
    }

    fn map(&self, offset: usize) -> Option<usize> {
        let span = self.span.get();
        let inside = offset.clamp(span.start, span.end) - span.start;
        self.kept_its_length()
            .then_some(self.from.get().start + inside)
    }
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
        assert_eq!(location.start.unwrap().column, 10);
        assert_eq!(location.end.unwrap().column, 16);
    }

    #[test]
    fn evenly_spaced_parts_share_a_segment() {
        let mut derived = Derived::of(&Source::unnamed("x;10;20"));
        derived.push_from("10", Span::new(2, 4));
        derived.push(",");
        derived.push_from("20", Span::new(5, 7));
        assert_eq!(derived.map.segments.len(), 1);
        assert_eq!(derived.map.original(Span::new(3, 5)).unwrap().text(), "20");
    }
}
