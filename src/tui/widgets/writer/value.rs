//! Writes a value as an outline, in which each part has a path and can be folded.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Writer, with_letters_read};
use crate::messages::Label;
use crate::source::json::{self, Json, Kind, Pointer, Step};
use crate::source::{Place, Span};
use crate::tui::difference::structure_in;
use crate::tui::widgets::theme::Tone;

/// A structure this short is shown whole on its line.
const INLINE_BYTES: usize = 48;
/// So is a list of scalars up to this, which takes a few rows.
const LONG_LIST_BYTES: usize = 192;
/// A value with more lines, items or members than this starts folded, and so does one nested deeper.
const FEW: usize = 12;
const OPEN_DEPTH: usize = 2;
/// So does a text that would take about as many rows.
const LONG_TEXT_BYTES: usize = 2000;
/// More items than this are gathered in ranges, so that no unfolding writes more lines.
const RANGE: usize = 100;
/// Past this many lines, not even a leak or a match unfolds anything.
const MAX_LINES: usize = 2000;
/// More than the widest row holds.
const PREVIEW_BYTES: usize = 600;
const INDENT: usize = 2;

#[derive(Clone, Copy)]
struct Child<'a> {
    position: usize,
    key: Option<Json<'a>>,
    value: Json<'a>,
}

impl Writer {
    /// Goes on with the line, and puts the value's parts below it.
    pub fn value(&mut self, path: &str, value: Json<'_>) {
        self.outline(path, value, 0);
    }

    /// The same, but on one row until it is unfolded.
    pub fn folded_value(&mut self, path: &str, value: Json<'_>) {
        self.outline(path, value, OPEN_DEPTH);
    }

    /// The parts of a value that the line stands for.
    pub fn parts_of(&mut self, path: &str, value: Json<'_>) {
        self.children(path, &children_of(value), 1);
    }

    /// A short value as it is written.
    pub fn spelling(&mut self, place: &Place, tone: Tone) {
        self.write(&on_one_line(place.text()), tone);
    }

    /// The start of a value as it is written, for a row that is clipped.
    pub fn preview(&mut self, place: &Place) {
        self.clip();
        self.source(place, PREVIEW_BYTES, on_one_line);
    }

    /// `depth` is 0 for a field, whose text is shown without quotes.
    fn outline(&mut self, path: &str, value: Json<'_>, depth: usize) {
        let place = value.place();
        self.anchor(place.clone());
        match value.kind() {
            Kind::String if !value.is_blank() => return self.string(path, value, depth),
            Kind::Array | Kind::Object if !is_inline(value) => {
                return self.structure(path, value, depth);
            }
            Kind::Array | Kind::Object if self.is_open(path, false) => {
                return self.structure(path, value, depth);
            }
            _ => self.part(path, (!value.is_scalar()).then_some(false)),
        }
        self.source(&place, PREVIEW_BYTES, on_one_line);
        self.badge_if_leaked(&place);
    }

    fn string(&mut self, path: &str, value: Json<'_>, depth: usize) {
        let content = value.content();
        let text = value.text();
        let lines = text.lines().count();
        let spells_structure = text.len() > LONG_LIST_BYTES && text.starts_with(['[', '{']);
        // A leak can be marked only in the text itself.
        if spells_structure
            && !self.has_leak(&content)
            && let Some(structure) = structure_in(value)
        {
            self.write(&format!("{} ", self.lang.label(Label::AsText)), Tone::Faint);
            return self.structure(path, structure.json(), depth);
        }
        let is_long = match depth {
            0..OPEN_DEPTH => spells_structure || lines > FEW || text.len() > LONG_TEXT_BYTES,
            _ => lines > 1 || text.len() > LONG_LIST_BYTES,
        };
        if is_long {
            let is_open = self.fold(path, self.hides_something(&content));
            let size = self.lang.size_of_text(lines, text.chars().count());
            self.write(&size, Tone::Faint);
            if !is_open {
                return self.folded(&content);
            }
            self.line(self.indent + INDENT);
            self.write(&" ".repeat(self.indent + INDENT), Tone::Plain);
        }
        self.part(path, is_long.then_some(true));
        if depth == 0 || is_long || lines > 1 {
            self.source(&content, Self::MAX_VALUE_BYTES, json::unescape);
            self.mark_final_newline();
        } else {
            self.source(&value.place(), Self::MAX_VALUE_BYTES, with_letters_read);
        }
        self.badge_if_leaked(&content);
    }

    fn structure(&mut self, path: &str, value: Json<'_>, depth: usize) {
        let place = value.place();
        let is_number = |child: Json<'_>| usize::from(child.is(Kind::Number));
        let (count, numbers) = value.children().fold((0, 0), |(count, numbers), child| {
            (count + 1, numbers + is_number(child))
        });
        let is_vector = value.is(Kind::Array) && numbers == count;
        let is_small = depth < OPEN_DEPTH && count <= FEW && !is_vector;
        let is_open = self.fold(path, is_small || self.hides_something(&place));
        let size = match value.kind() {
            Kind::Object => self.lang.keys(count),
            _ if is_vector => self.lang.numbers(count),
            _ => self.lang.items(count),
        };
        self.write(&size, Tone::Faint);
        if !is_open {
            return self.folded(&place);
        }
        self.children(path, &children_of(value), depth + 1);
    }

    fn children(&mut self, path: &str, children: &[Child<'_>], depth: usize) {
        let mut range = 1;
        while children.len() > range * RANGE {
            range *= RANGE;
        }
        self.indent += INDENT;
        for part in children.chunks(range) {
            match part {
                [child] => self.child(path, *child, depth),
                [first, .., last] => {
                    let label = format!("[{}:{}]", first.position, last.position + 1);
                    let span = first.extent().span.join(last.value.span);
                    let place = first.extent().with_span(span);
                    self.entry(&label, Tone::Faint);
                    self.anchor(place.clone());
                    if self.fold(&format!("{path}{label}"), self.hides_something(&place)) {
                        self.children(path, part, depth);
                    } else {
                        self.folded(&place);
                    }
                }
                [] => {}
            }
        }
        self.indent -= INDENT;
    }

    fn child(&mut self, path: &str, child: Child<'_>, depth: usize) {
        let (step, tone) = match child.key {
            Some(key) if self.has_leak(&key.place()) => (Step::Key(key.text().into()), Tone::Leak),
            Some(key) => (Step::Key(key.text().into()), Tone::Name),
            None => (Step::Index(child.position), Tone::Faint),
        };
        let label = Pointer(vec![step]).dotted();
        self.entry(&label, tone);
        let dot = if child.key.is_some() { "." } else { "" };
        self.outline(&format!("{path}{dot}{label}"), child.value, depth);
    }

    /// The badge comes first, or it would be clipped.
    fn folded(&mut self, place: &Place) {
        self.badge_if_leaked(place);
        self.write("  ", Tone::Plain);
        self.preview(place);
    }

    /// Whether folding would hide where a leak starts or ends, or what is searched for.
    fn hides_something(&self, place: &Place) -> bool {
        let is_found = || self.query.find(place.text()).is_some();
        let has_edge = || self.leaks_in(place).any(|leak| !leak.contains(place));
        self.breaks.len() < MAX_LINES && (has_edge() || is_found())
    }

    fn badge_if_leaked(&mut self, place: &Place) {
        if self.has_leak(place) {
            self.badge();
        }
    }
}

impl Child<'_> {
    fn extent(self) -> Place {
        let start = self.key.unwrap_or(self.value);
        let span = Span::new(start.span.start, self.value.span.end);
        start.place().with_span(span)
    }
}

fn children_of(value: Json<'_>) -> Vec<Child<'_>> {
    let items = value.items().map(|item| (None, item));
    let members = value.members().map(|own| (Some(own.key), own.value));
    let child = |(position, (key, value))| Child {
        position,
        key,
        value,
    };
    items.chain(members).enumerate().map(child).collect()
}

fn is_inline(value: Json<'_>) -> bool {
    let is_flat = || value.is(Kind::Array) && value.items().all(Json::is_scalar);
    let bytes = value.span.len();
    bytes <= INLINE_BYTES || (bytes <= LONG_LIST_BYTES && is_flat())
}

/// JSON that a file has laid out over lines.
fn on_one_line(raw: &str) -> Cow<'_, str> {
    let text = with_letters_read(raw);
    let lines = text.lines().enumerate();
    let mut lines = lines.map(|(at, line)| if at > 0 { line.trim_start() } else { line });
    lines.join(" ").into()
}
