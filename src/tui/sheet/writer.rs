//! Writes labelled values on a sheet, with leaks marked or masked.

use std::ops::ControlFlow;

use unicode_width::UnicodeWidthStr;

use super::Sheet;
use crate::messages::{Label, Lang};
use crate::source::json::{self, Json, Kind, Token};
use crate::source::printable::printable;
use crate::source::{Place, Source, Span};
use crate::tui::theme::{LEAK, Tone};

pub const MASK: &str = "••••••";
/// The rest of a longer value can be read in the Output view.
const MAX_VALUE_BYTES: usize = 256 << 10;
const MAX_LABEL_CELLS: usize = 16;

/// How sheets are to be written.
#[derive(Clone, Copy)]
pub struct Pen {
    pub lang: Lang,
    pub masked: bool,
}

pub struct Writer {
    pub pen: Pen,
    text: String,
    tones: Vec<(Span, Tone)>,
    values: Vec<(usize, Place)>,
    hang: usize,
    /// Sorted by their source and start.
    leaks: Vec<Place>,
}

impl Writer {
    /// Values start in one column, after the widest of the labels.
    pub fn new<S: AsRef<str>>(
        pen: Pen,
        labels: impl IntoIterator<Item = S>,
        leaks: impl IntoIterator<Item = Place>,
    ) -> Self {
        let widest = labels
            .into_iter()
            .take(256)
            .map(|label| label.as_ref().width())
            .max();
        let mut leaks: Vec<_> = leaks.into_iter().collect();
        leaks.sort_by_key(|leak| (leak.source.identity(), leak.span));
        leaks.dedup_by(|inner, outer| outer.contains(inner));
        let hang = widest.map_or(0, |widest| widest.min(MAX_LABEL_CELLS) + 2);
        Self {
            pen,
            text: String::new(),
            tones: Vec::new(),
            values: Vec::new(),
            hang,
            leaks,
        }
    }

    pub fn finish(self) -> Sheet {
        Sheet {
            values: self.values,
            hang: self.hang,
            ..Sheet::new(Source::unnamed(self.text), self.tones)
        }
    }

    /// Later lines of `text` are indented to the column of values.
    pub fn write(&mut self, text: &str, tone: Tone) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.text += &self.line_break();
            }
            let span = Span::new(self.text.len(), self.text.len() + line.len());
            self.text += line;
            self.tones
                .extend((tone != Tone::Plain && !line.is_empty()).then_some((span, tone)));
        }
    }

    fn line_break(&self) -> String {
        format!("\n{:1$}", "", self.hang)
    }

    pub fn line(&mut self) {
        self.text.extend((!self.text.is_empty()).then_some('\n'));
    }

    pub fn label(&mut self, label: &str, tone: Tone) {
        let label = printable(label);
        self.line();
        self.write(&label, tone);
        self.text += &" ".repeat(self.hang.saturating_sub(label.width()).max(1));
    }

    pub fn remark(&mut self, label: Label) {
        self.line();
        self.write(self.pen.lang.label(label), Tone::Faint);
    }

    /// A line with a name and its value. `is_secret` says whether masking applies.
    pub fn field(&mut self, name: &str, value: Json<'_>, extent: &Place, is_secret: bool) {
        let is_leak = self.has_leak(extent);
        let is_name_leaked = is_leak
            && self.has_leak(&extent.with_span(Span::new(extent.span.start, value.span.start)));
        let is_masked = self.pen.masked && (is_secret || is_leak);
        self.values.push((
            self.text.len() + usize::from(!self.text.is_empty()),
            value.place(),
        ));
        self.label(
            if is_masked && is_name_leaked {
                MASK
            } else {
                name
            },
            if is_name_leaked {
                Tone::Leak
            } else {
                Tone::Name
            },
        );
        if is_masked {
            self.write(MASK, Tone::Faint)
        } else {
            self.value(value)
        }
        if is_leak {
            self.badge();
        }
    }

    pub fn badge(&mut self) {
        self.write(" ", Tone::Plain);
        self.write(LEAK, Tone::Alarm);
    }

    /// A string as its text, and anything else pretty-printed.
    fn value(&mut self, value: Json<'_>) {
        if value.is(Kind::String) && !value.is_blank() {
            self.source(&value.content(), true, Tone::Plain);
            return self.mark_final_newline();
        }
        let limit = self.text.len() + MAX_VALUE_BYTES;
        let flow = json::pretty_tokens(value, 0, &mut |token| {
            match token {
                Token::Source(part) => self.source(&part.place(), false, Tone::Plain),
                Token::Punctuation(mark) => self.write(mark, Tone::Plain),
                Token::NewLine { depth } => {
                    self.write(&format!("\n{}", "  ".repeat(depth)), Tone::Plain)
                }
            }
            if self.text.len() < limit {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        self.write(if flow.is_break() { " …" } else { "" }, Tone::Faint);
    }

    /// Most inputs end in one, and an empty row would part them from their badge.
    fn mark_final_newline(&mut self) {
        if let Some(kept) = self.text.strip_suffix(&self.line_break()).map(str::len) {
            self.text.truncate(kept);
            self.write("␊", Tone::Faint);
        }
    }

    /// Source text, with the leaks in it marked. `\uXXXX` is always read; other escapes only on request.
    pub fn source(&mut self, place: &Place, unescaped: bool, tone: Tone) {
        let kept = place.text().floor_char_boundary(MAX_VALUE_BYTES);
        let shown = place.part(Span::new(0, kept));
        let leaks: Vec<_> = self.leaks_in(&shown).map(|leak| leak.span).collect();
        let mut at = shown.span.start;
        for leak in leaks
            .into_iter()
            .chain([Span::new(shown.span.end, shown.span.end)])
        {
            let leak = Span::new(leak.start.max(at), leak.end.clamp(at, shown.span.end));
            for (span, tone) in [(Span::new(at, leak.start), tone), (leak, Tone::Leak)] {
                let raw = place.source.slice(span);
                let is_read = |piece: Span| unescaped || raw[piece.range()].starts_with("\\u");
                let pieces = json::unescaped_pieces(raw).map(|(piece, text)| {
                    if is_read(piece) {
                        text
                    } else {
                        raw[piece.range()].into()
                    }
                });
                self.write(&pieces.collect::<String>(), tone);
            }
            at = leak.end;
        }
        self.write(if kept < place.span.len() { " …" } else { "" }, Tone::Faint);
    }

    /// A leak with a little of its line on each side.
    pub fn excerpt(&mut self, leak: &Place) {
        const CONTEXT: usize = 32;
        if self.pen.masked {
            return self.write(MASK, Tone::Faint);
        }
        let (before, after) = (leak.text_before(), leak.text_after());
        let is_edge = |character: char| matches!(character, '\n' | '\r' | '"');
        let before: usize = before
            .chars()
            .rev()
            .take_while(|c| !is_edge(*c))
            .take(CONTEXT)
            .map(char::len_utf8)
            .sum();
        let after: usize = after
            .chars()
            .take_while(|c| !is_edge(*c))
            .take(CONTEXT)
            .map(char::len_utf8)
            .sum();
        self.source(
            &leak.with_span(Span::new(
                leak.span.start.saturating_sub(before),
                leak.span.end + after,
            )),
            false,
            Tone::Plain,
        );
    }

    pub fn has_leak(&self, place: &Place) -> bool {
        self.leaks_in(place).next().is_some()
    }

    fn leaks_in<'a>(&'a self, place: &'a Place) -> impl Iterator<Item = &'a Place> {
        let first = self.leaks.partition_point(|leak| {
            (leak.source.identity(), leak.span.end) <= (place.source.identity(), place.span.start)
        });
        self.leaks[first..]
            .iter()
            .take_while(|leak| leak.overlaps(place))
    }
}
