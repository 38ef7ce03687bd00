//! The stretches of text that are about one hidden case: in its entry, or beside its id, call or number.

use super::{Hunt, cues};
use crate::package::Side;
use crate::source::Span;
use crate::text::skeleton::words;

/// How far into a line the number of its case may stand, after a time stamp and a log level.
const NUMBER_WITHIN_WORDS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tie {
    InEntry,
    AfterId,
    BeforeId,
    AfterCall,
    BeforeCall,
    /// After a number that may count the cases, as in `test #3`. This is a guess, and so is the way of counting.
    AfterNumber(Counting),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Counting {
    HiddenFromOne,
    HiddenFromZero,
    AllFromOne,
}

pub struct Window {
    pub span: Span,
    pub tie: Tie,
    pub subject: usize,
    /// A visible case with the same id or number.
    pub namesake: Option<usize>,
    /// Up to here the text is surely about the case: it is in its entry, or on the line of its id.
    pub sure_until: usize,
}

pub fn find(hunt: &Hunt<'_>) -> Vec<Window> {
    let (haystack, mut windows) = (hunt.haystack, Vec::new());
    let mut add = |subject: Option<usize>, namesake, tie, span: Span, sure_until| {
        let subject = subject.filter(|subject| hunt.cast.is_hidden(*subject) && !span.is_empty());
        windows.extend(subject.map(|subject| Window {
            span,
            tie,
            subject,
            namesake,
            sure_until,
        }));
    };
    for (piece, setting) in haystack.pieces() {
        let mentions = haystack.mentions_in(piece);
        add(setting.entry_of, None, Tie::InEntry, piece, piece.end);
        let first_named = mentions
            .first()
            .map_or(piece.end, |first| haystack.line_at(first.span.start).start);
        add(
            setting.after_call,
            None,
            Tie::AfterCall,
            Span::new(piece.start, first_named),
            0,
        );
        if mentions.is_empty() {
            add(
                setting.before_call,
                None,
                Tie::BeforeCall,
                haystack.line_at(piece.end - 1),
                0,
            );
        }
        for (index, mention) in mentions.iter().enumerate() {
            let line = haystack.line_at(mention.span.start);
            let previous = index
                .checked_sub(1)
                .map_or(0, |previous| mentions[previous].span.end);
            let next = mentions
                .get(index + 1)
                .map_or(piece.end, |next| next.span.start);
            add(
                mention.hidden,
                mention.visible,
                Tie::AfterId,
                Span::new(mention.span.end, next),
                line.end,
            );
            // What stands between two ids on one line more likely belongs to the first.
            let sure_until = if previous > line.start { 0 } else { line.end };
            let before = Span::new(previous.max(line.start), mention.span.start);
            add(
                mention.hidden,
                mention.visible,
                Tie::BeforeId,
                before,
                sure_until,
            );
        }
        for (number, rest) in numbered_lines(hunt, piece) {
            for (counting, index, samples) in [
                (Counting::HiddenFromOne, number.checked_sub(1), 0),
                (Counting::HiddenFromZero, Some(number), 0),
                (
                    Counting::AllFromOne,
                    number.checked_sub(1),
                    hunt.cast.on(Side::Visible).len(),
                ),
            ] {
                let nth = |side, skipped| {
                    hunt.cast
                        .on(side)
                        .get(index?.checked_sub(skipped)?)
                        .copied()
                };
                add(
                    nth(Side::Hidden, samples),
                    nth(Side::Visible, 0),
                    Tie::AfterNumber(counting),
                    rest,
                    rest.end,
                );
            }
        }
    }
    windows
}

/// On each line that names no id, the first number that is announced as a case's, and the rest of the line.
fn numbered_lines(hunt: &Hunt<'_>, piece: Span) -> impl Iterator<Item = (usize, Span)> {
    let (haystack, text) = (hunt.haystack, &hunt.haystack.corpus.text);
    haystack
        .lines_in(piece)
        .filter(|line| haystack.mentions_in(*line).is_empty())
        .filter_map(|line| {
            words(text, line)
                .take(NUMBER_WITHIN_WORDS)
                .find_map(|word| {
                    let number: u16 = str::from_utf8(text[word.range()].trim_ascii_end())
                        .ok()?
                        .parse()
                        .ok()?;
                    let is_announced = cues::announces_id(&text[line.start..word.start]);
                    is_announced.then_some((number.into(), Span::new(word.end, line.end)))
                })
        })
}
