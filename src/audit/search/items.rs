//! The places in the text that hold some hidden case's small value. Most are there by chance.

use super::Hunt;
use super::cast::print_of;
use crate::source::Span;
use crate::text::skeleton::{is_number, words};

/// Stands for any number or id in the place of an anchor, since those vary from item to item.
const ANY_NUMBER: u64 = 1;

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub span: Span,
    pub print: u64,
    pub secrets: &'a [usize],
    /// The word before it, or before the list that it is in.
    pub anchor: u64,
    /// How many words come before it on its line.
    pub position: usize,
}

/// Which value is taken where several start at one word.
#[derive(Clone, Copy)]
pub enum Reading {
    Longest,
    Shortest,
}

pub fn find<'a>(hunt: &'a Hunt<'_>, reading: Reading) -> Vec<Item<'a>> {
    let (text, mut items) = (&hunt.haystack.corpus.text, Vec::new());
    for (piece, _) in hunt.haystack.pieces() {
        let (mut anchor, mut position) = (0, 0);
        let (mut taken_until, mut line_end) = (piece.start, piece.start);
        for word in words(text, piece) {
            position += 1;
            if word.start >= line_end {
                (position, line_end) = (0, hunt.haystack.line_at(word.start).end);
            }
            if word.start < taken_until {
                continue;
            }
            let rest = Span::new(word.start, piece.end);
            let value = match reading {
                Reading::Longest => hunt.small_values.longest(text, rest),
                Reading::Shortest => hunt.small_values.shortest(text, rest),
            };
            let varies =
                || is_number(&text[word.range()]) || !hunt.haystack.mentions_in(word).is_empty();
            match value {
                Some((span, secrets)) => {
                    items.push(Item {
                        span,
                        print: print_of(&text[span.range()]),
                        secrets,
                        anchor,
                        position,
                    });
                    taken_until = span.end;
                }
                None if varies() => anchor = ANY_NUMBER,
                None => anchor = print_of(&text[word.range()]),
            }
        }
    }
    items
}
