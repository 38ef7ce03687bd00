//! Finds the ids of cases in the text.

use super::Haystack;
use crate::audit::search::cues;
use crate::audit::search::secrets::{Namesakes, OwnerId, Secrets};
use crate::source::Span;
use crate::text::decode::is_inside_encoded_run;
use crate::text::number::is_number;
use crate::text::skeleton::words;

/// An id longer than this doesn't turn up in encoded data by chance, in bytes of skeleton.
const CHANCE_ID_BYTES: usize = 6;

/// An id in the text. The same id may belong to a case on each side.
#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    pub owners: Namesakes,
}

impl Mention {
    /// None if the id is that of two cases.
    pub fn owner(&self) -> Option<OwnerId> {
        self.owners.hidden.xor(self.owners.visible)
    }
}

pub(super) fn find(haystack: &Haystack, secrets: &Secrets<'_>) -> Vec<Mention> {
    let text = haystack.text();
    let mut mentions = Vec::new();
    for piece in haystack.corpus.pieces() {
        let mut taken_until = piece.start;
        for word in words(text, piece) {
            let ids = secrets.ids.matches(text, Span::new(word.start, piece.end));
            if word.start >= taken_until
                && let Some((span, &owners)) = ids.last()
                && stands_as_id(haystack, span)
            {
                mentions.push(Mention { span, owners });
                taken_until = span.end;
            }
        }
    }
    mentions
}

/// Whether an id is a bare number or letter, which text is full of.
pub(super) fn is_plain(id: &[u8]) -> bool {
    is_number(id) || id.len() == "a ".len()
}

fn stands_as_id(haystack: &Haystack, span: Span) -> bool {
    if is_plain(haystack.corpus.slice(span)) {
        let starts_line = haystack.line_at(span.start).start == span.start;
        let is_key = haystack.layout.signs_before(span.end).has_colon();
        return starts_line || is_key || cues::announces_id(haystack.text_before(span.start));
    }
    // Only `+` and `/` part the words of base64, so most ids need no closer look.
    let has_signs = |at| !haystack.layout.signs_before(at).is_empty();
    let may_be_encoded =
        span.len() <= CHANCE_ID_BYTES && [span.start, span.end].iter().any(|at| has_signs(*at));
    !(may_be_encoded && is_inside_encoded_run(&haystack.corpus.source_of(span)))
}
