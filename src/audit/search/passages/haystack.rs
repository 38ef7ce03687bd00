//! The passages as one corpus, with their layout and the cases that they mention.

use rayon::prelude::*;

use super::layout::Layout;
use super::mentions::{self, Mention};
use super::{Kind, Passage, Setting};
use crate::audit::search::secrets::{OwnerId, Secrets};
use crate::source::{Place, Span};
use crate::text::Form;
use crate::text::corpus::Corpus;
use crate::text::decode::Decoded;

#[derive(Default)]
pub struct Haystack {
    pub corpus: Corpus,
    pub layout: Layout,
    pub word_count: usize,
    /// One for each piece.
    settings: Vec<Setting>,
    /// A passage comes again with its encoded runs decoded, and without the names in a wide row.
    /// These are the last pieces.
    decodings: Vec<Decoded>,
    /// In order.
    mentions: Vec<Mention>,
}

impl Haystack {
    pub fn new(passages: Vec<Passage>, secrets: &Secrets<'_>) -> Self {
        let decode = |passage: &Passage| {
            let mut readings = Vec::from_iter(Decoded::new(&passage.place));
            if !secrets.feature_names.is_empty() {
                readings.extend(Decoded::without_names(
                    &passage.place,
                    &secrets.feature_names,
                ));
            }
            let setting = passage.setting;
            readings.into_iter().map(move |reading| (reading, setting))
        };
        let mut haystack = Self::default();
        let ((), decoded) = rayon::join(
            || {
                for passage in &passages {
                    haystack.push(&passage.place, passage.setting);
                }
            },
            || {
                let all = passages.par_iter().with_min_len(64);
                all.flat_map_iter(decode).collect::<Vec<_>>()
            },
        );
        for (decoded, setting) in decoded {
            if haystack.push(&decoded.text, setting) {
                haystack.decodings.push(decoded);
            }
        }
        haystack.mentions = mentions::find(&haystack, secrets);
        haystack
    }

    /// Whether the place had any words.
    fn push(&mut self, place: &Place, setting: Setting) -> bool {
        let text = place.text();
        let mut previous_end = None;
        let piece = self.corpus.push_observed(place.clone(), |at, word| {
            let gap = text.get(previous_end.unwrap_or_default()..word.start);
            let rest = text.get(word.start..).unwrap_or_default();
            self.layout
                .observe(at, gap.unwrap_or_default(), rest, previous_end.is_none());
            self.word_count += 1;
            previous_end = Some(word.end);
        });
        self.settings.extend(piece.map(|_| setting));
        piece.is_some()
    }

    pub fn text(&self) -> &[u8] {
        &self.corpus.text
    }

    pub fn text_before(&self, at: usize) -> &[u8] {
        &self.corpus.text[..at]
    }

    /// The word that ends at `at`. None at the start of a piece.
    pub fn word_before(&self, at: usize) -> Option<Span> {
        let before = self.text_before(at).strip_suffix(b" ")?;
        let letters = before
            .iter()
            .rev()
            .take_while(|byte| !byte.is_ascii_whitespace());
        Some(Span::new(before.len() - letters.count(), at))
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Span, Setting)> {
        self.corpus.pieces().zip(self.settings.iter().copied())
    }

    pub fn piece_at(&self, at: usize) -> Span {
        self.corpus.span_of(self.corpus.piece_at(at))
    }

    pub fn setting_at(&self, at: usize) -> Setting {
        self.settings[self.corpus.piece_at(at).get()]
    }

    pub fn is_decoded(&self, at: usize) -> bool {
        self.decoding_at(at).is_some()
    }

    /// Where a place in the piece at `at` is in the outcome, and in what form. None in a decoded
    /// piece if the place was not encoded, since the plain piece has it too.
    pub fn written(&self, at: usize, place: Place, form: Form) -> Option<(Place, Form)> {
        match self.decoding_at(at) {
            Some(decoded) => decoded.original(place.span),
            None => Some((place, form)),
        }
    }

    fn decoding_at(&self, at: usize) -> Option<&Decoded> {
        let plain = self.settings.len() - self.decodings.len();
        let position = self.corpus.piece_at(at).get().checked_sub(plain)?;
        self.decodings.get(position)
    }

    pub fn line_at(&self, at: usize) -> Span {
        let (start, next) = self.layout.line_bounds(at);
        let next = next.unwrap_or(self.text().len());
        let ends_piece = self.text()[next - 1] != b' ';
        Span::new(start, next - usize::from(ends_piece))
    }

    /// The lines that start inside a span.
    pub fn lines_in(&self, span: Span) -> impl DoubleEndedIterator<Item = Span> {
        let starts = self.layout.line_starts(span);
        starts.map(|start| self.line_at(start))
    }

    pub fn mentions_in(&self, span: Span) -> &[Mention] {
        let position = |at| self.mentions.partition_point(|id| id.span.start < at);
        &self.mentions[position(span.start)..position(span.end.max(span.start))]
    }

    /// The case that the text is surely about: by its entry, an id on its line, or the call before.
    pub fn owner_beside(&self, span: Span) -> Option<OwnerId> {
        let setting = self.setting_at(span.start);
        if setting.kind == Kind::Entry && setting.owner.is_some() {
            return setting.owner;
        }
        let line = self.line_at(span.start);
        let before = self.mentions_in(Span::new(line.start, span.start)).last();
        let after = self.mentions_in(Span::new(span.end, line.end)).first();
        let named = before.or(after).and_then(Mention::owner);
        named.or(setting.owner)
    }

    /// The case whose id came last before the text, on any line.
    pub fn owner_above(&self, span: Span) -> Option<OwnerId> {
        let above = Span::new(self.piece_at(span.start).start, span.start);
        self.mentions_in(above).last()?.owner()
    }

    /// The case whose id comes first after the text, on any line.
    pub fn owner_below(&self, span: Span) -> Option<OwnerId> {
        let below = Span::new(span.end, self.piece_at(span.start).end);
        self.mentions_in(below).first()?.owner()
    }
}
