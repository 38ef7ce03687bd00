//! Writes labelled values for a pager, with leaks marked or masked.

mod value;

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_width::UnicodeWidthStr;

use super::cells::widest;
use super::pager::{Break, Pager, Part, Text};
use super::query::Query;
use super::theme::{LEAK, MASK, Tone};
use crate::messages::Lang;
use crate::source::json::{self, Json};
use crate::source::printable::printable;
use crate::source::{Place, Source, Span};

const MAX_LABEL_CELLS: usize = 16;
/// How many characters an excerpt shows on each side.
const CONTEXT: usize = 32;

/// Whether each part is open, by its path, where the user has chosen.
pub type Folds = HashMap<String, bool>;

#[derive(Default)]
pub struct Writer {
    /// Where entries start.
    pub indent: usize,
    lang: Lang,
    folds: Folds,
    query: Query,
    parts: Vec<Part>,
    stops: Vec<usize>,
    masked: bool,
    text: String,
    tones: Vec<(Span, Tone)>,
    anchors: Vec<(usize, Place)>,
    breaks: Vec<Break>,
    /// The column where values start.
    column: usize,
    /// Sorted by their source and start.
    leaks: Vec<Place>,
}

impl Writer {
    /// The rest of a longer text can be copied, or read in the Output view.
    pub const MAX_VALUE_BYTES: usize = 256 << 10;

    pub fn new(lang: Lang, masked: bool, leaks: impl IntoIterator<Item = Place>) -> Self {
        let mut leaks = Vec::from_iter(leaks);
        leaks.sort_by_key(|leak| (leak.source.identity(), leak.span));
        leaks.dedup_by(|inner, outer| outer.contains(inner));
        Self {
            lang,
            masked,
            leaks,
            ..Self::default()
        }
    }

    /// What is searched for is unfolded too.
    pub fn unfolding(self, folds: Folds, query: Query) -> Self {
        Self {
            folds,
            query,
            ..self
        }
    }

    pub fn is_masked(&self) -> bool {
        self.masked
    }

    /// Makes values start in one column, after the widest of these labels.
    pub fn align<S: AsRef<str>>(&mut self, labels: impl IntoIterator<Item = S>) {
        self.column = widest(labels).min(MAX_LABEL_CELLS) + 2;
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn finish(self) -> Pager {
        let text = Text {
            source: Source::unnamed(self.text),
            breaks: self.breaks,
            folds: Vec::new(),
        };
        let mut pager = Pager::new(text, self.tones, self.anchors);
        pager.parts = self.parts;
        pager.stops = self.stops;
        pager
    }

    /// Starts a line, whose wrapped rows are indented by `hang`.
    pub fn line(&mut self, hang: usize) {
        if !self.breaks.is_empty() {
            self.text.push('\n');
        }
        self.breaks.push(Break {
            at: self.text.len(),
            hang,
            ..Break::default()
        });
    }

    /// Goes on in a row of its own, as if the line had wrapped.
    pub fn continue_below(&mut self) {
        let hang = self.breaks.last().map_or(0, |line| line.hang);
        self.breaks.push(Break {
            at: self.text.len(),
            indent: hang,
            hang,
            is_clipped: false,
        });
    }

    pub fn line_width(&self) -> usize {
        self.text[self.line_start()..].width()
    }

    /// Says what the text is about from here on.
    pub fn anchor(&mut self, place: Place) {
        self.anchors.push((self.line_start(), place));
    }

    /// Gives the line one row, however long it is.
    pub fn clip(&mut self) {
        if let Some(line) = self.breaks.last_mut() {
            line.is_clipped = true;
        }
    }

    /// Makes the line one to step to.
    pub fn stop(&mut self) {
        self.stops.push(self.line_start());
    }

    /// Says which part of a value the line shows, and whether it is open, if it folds.
    pub fn part(&mut self, path: &str, is_open: Option<bool>) {
        self.parts.push(Part {
            start: self.line_start(),
            path: path.to_owned(),
            is_open,
        });
    }

    pub fn is_open(&self, path: &str, at_first: bool) -> bool {
        self.folds.get(path).copied().unwrap_or(at_first)
    }

    /// Makes the line a part that folds, writes its arrow, and says whether it is open.
    pub fn fold(&mut self, path: &str, is_open_at_first: bool) -> bool {
        let is_open = self.is_open(path, is_open_at_first);
        self.part(path, Some(is_open));
        self.write(if is_open { "▾ " } else { "▸ " }, Tone::Name);
        is_open
    }

    /// Later lines of `text` are indented as wrapped rows are.
    pub fn write(&mut self, text: &str, tone: Tone) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.text += &self.line_break();
            }
            let start = self.text.len();
            self.text += line;
            if tone != Tone::Plain && !line.is_empty() {
                self.tones.push((Span::new(start, self.text.len()), tone));
            }
        }
    }

    /// Starts a line with a label, and goes to the column of values.
    pub fn label(&mut self, label: &str, tone: Tone) {
        let label = printable(label);
        self.line(self.column);
        self.write(&label, tone);
        self.text += &" ".repeat(self.column.saturating_sub(label.width()).max(1));
    }

    /// Starts an indented line with a label that is in no column.
    pub fn entry(&mut self, label: &str, tone: Tone) {
        let label = printable(label);
        let gap = label.width().min(2);
        self.line(self.indent + label.width().min(MAX_LABEL_CELLS) + gap);
        self.text += &" ".repeat(self.indent);
        self.write(&label, tone);
        self.text += &" ".repeat(gap);
    }

    /// A line with a faint label and a plain text.
    pub fn note(&mut self, label: &str, text: &str) {
        self.label(label, Tone::Faint);
        self.write(text, Tone::Plain);
    }

    pub fn remark(&mut self, text: &str, tone: Tone) {
        self.line(0);
        self.write(&printable(text), tone);
    }

    pub fn badge(&mut self) {
        self.write(" ", Tone::Plain);
        self.write(LEAK, Tone::Alarm);
    }

    /// A line with a name and its value. `extent` holds both; `is_secret` says whether masking applies.
    pub fn field(&mut self, name: &str, value: Json<'_>, extent: &Place, is_secret: bool) {
        let key = extent.with_span(Span::new(extent.span.start, value.span.start));
        let is_leak = self.has_leak(extent);
        match (is_leak && self.has_leak(&key), self.masked) {
            (true, true) => self.label(MASK, Tone::Leak),
            (true, false) => self.label(name, Tone::Leak),
            (false, _) => self.label(name, Tone::Name),
        }
        let is_masked = self.masked && (is_secret || is_leak);
        if is_masked {
            self.anchor(value.place());
            self.write(MASK, Tone::Faint);
        } else {
            self.value(name, value);
        }
        // A value that is shown has badges of its own.
        if is_leak && (is_masked || !self.has_leak(&value.place())) {
            self.badge();
        }
    }

    /// A place in this tone, with a little of its line on each side.
    pub fn excerpt(&mut self, place: &Place, tone: Tone) {
        if self.masked {
            return self.write(MASK, Tone::Faint);
        }
        let place = place.part(Span::new(
            0,
            place.text().trim_end_matches(['\r', '\n']).len(),
        ));
        let before = place.text_before();
        let before = &before[before.len() - context_length(before.chars().rev())..];
        let after = place.text_after();
        let after = &after[..context_length(after.chars())];
        let text = &place.text()[..place.text().floor_char_boundary(Self::MAX_VALUE_BYTES)];
        for (part, tone) in [(before, Tone::Plain), (text, tone), (after, Tone::Plain)] {
            self.write(&with_letters_read(part), tone);
        }
    }

    pub fn has_leak(&self, place: &Place) -> bool {
        self.leaks_in(place).next().is_some()
    }

    fn line_start(&self) -> usize {
        self.breaks.last().map_or(0, |line| line.at)
    }

    fn line_break(&self) -> String {
        let hang = self.breaks.last().map_or(0, |line| line.hang);
        format!("\n{:hang$}", "")
    }

    /// Most inputs end in one, and an empty row would part them from their badge.
    fn mark_final_newline(&mut self) {
        if let Some(kept) = self.text.strip_suffix(&self.line_break()).map(str::len) {
            self.text.truncate(kept);
            self.write("␊", Tone::Faint);
        }
    }

    /// Source text with the leaks in it marked. `read` deals with its escapes.
    fn source(&mut self, place: &Place, most: usize, read: fn(&str) -> Cow<'_, str>) {
        let kept = place.text().floor_char_boundary(most);
        let shown = place.part(Span::new(0, kept));
        let leaks: Vec<_> = self.leaks_in(&shown).map(|leak| leak.span).collect();
        let slice = |start, end| read(place.source.slice(Span::new(start, end)));
        let mut at = shown.span.start;
        for leak in leaks {
            let start = leak.start.max(at);
            let end = leak.end.clamp(start, shown.span.end.max(start));
            self.write(&slice(at, start), Tone::Plain);
            self.write(&slice(start, end), Tone::Leak);
            at = end;
        }
        self.write(&slice(at, shown.span.end), Tone::Plain);
        if kept < place.span.len() {
            self.write(" …", Tone::Faint);
        }
    }

    fn leaks_in<'a>(&'a self, place: &'a Place) -> impl Iterator<Item = &'a Place> {
        let start = (place.source.identity(), place.span.start);
        let is_before = |leak: &Place| (leak.source.identity(), leak.span.end) <= start;
        let later = &self.leaks[self.leaks.partition_point(is_before)..];
        later.iter().take_while(|leak| leak.overlaps(place))
    }
}

fn context_length(characters: impl Iterator<Item = char>) -> usize {
    let on_line = characters.take_while(|character| !matches!(character, '\n' | '\r' | '"'));
    on_line.take(CONTEXT).map(char::len_utf8).sum()
}

/// Reads `\uXXXX`, which nobody can, and leaves other escapes as they are written.
fn with_letters_read(raw: &str) -> Cow<'_, str> {
    let pieces = json::unescaped_pieces(raw).map(|(span, read)| {
        let written = &raw[span.range()];
        if written.starts_with("\\u") {
            read
        } else {
            written.into()
        }
    });
    pieces.collect::<String>().into()
}
