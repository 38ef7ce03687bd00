//! The stretches of text that are about one hidden case: in its entry, beside its id or beside its call.

use super::Hunt;
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tie {
    InEntry,
    AfterId,
    BeforeId,
    AfterCall,
    BeforeCall,
}

pub struct Window {
    pub span: Span,
    pub tie: Tie,
    pub subject: usize,
    /// A visible case with the same id.
    pub namesake: Option<usize>,
    /// Up to here the text is surely about the case: it is in its entry, or on the line of its id.
    pub sure_until: usize,
}

pub fn find(hunt: &Hunt<'_>) -> Vec<Window> {
    let (haystack, mut windows) = (hunt.haystack, Vec::new());
    let mut add = |subject: Option<usize>, namesake, tie, span: Span, sure_until| {
        let subject = subject.filter(|subject| hunt.cast.is_hidden(*subject) && !span.is_empty());
        windows.extend(subject.map(|subject| Window { span, tie, subject, namesake, sure_until }));
    };
    for (piece, setting) in haystack.pieces() {
        let mentions = haystack.mentions_in(piece);
        add(setting.entry_of, None, Tie::InEntry, piece, piece.end);
        let first_named = mentions.first().map_or(piece.end, |first| haystack.line_at(first.span.start).start);
        add(setting.after_call, None, Tie::AfterCall, Span::new(piece.start, first_named), 0);
        if mentions.is_empty() {
            add(setting.before_call, None, Tie::BeforeCall, haystack.line_at(piece.end - 1), 0);
        }
        for (index, mention) in mentions.iter().enumerate() {
            let line = haystack.line_at(mention.span.start);
            let previous = index.checked_sub(1).map_or(0, |previous| mentions[previous].span.end);
            let next = mentions.get(index + 1).map_or(piece.end, |next| next.span.start);
            add(mention.hidden, mention.visible, Tie::AfterId, Span::new(mention.span.end, next), line.end);
            // What stands between two ids on one line more likely belongs to the first.
            let sure_until = if previous > line.start { 0 } else { line.end };
            let before = Span::new(previous.max(line.start), mention.span.start);
            add(mention.hidden, mention.visible, Tie::BeforeId, before, sure_until);
        }
    }
    windows
}
