//! Where the outputs of two runs differ.

use std::ops::Range;

use super::{Passage, Shown, Token};
use crate::source::Span;

/// A stretch of one passage that the other run has otherwise, or lacks.
pub struct Change<'a> {
    pub passage: &'a Passage,
    /// Positions in the passage. Empty where the other run has more to say.
    pub range: Range<usize>,
    /// The line or value that the stretch is in, in this run and in the other.
    pub text: &'a [Token],
    pub other: &'a [Token],
    /// What the other run has in place of the stretch.
    pub instead: &'a [Token],
    start_of_text: usize,
}

impl<'a> Change<'a> {
    pub fn tokens(&self) -> &'a [Token] {
        &self.passage.tokens[self.range.clone()]
    }

    /// The stretch, or else the token before the gap, as far as the end of its line or value.
    pub fn span(&self) -> Span {
        let Passage { tokens, texts, .. } = self.passage;
        let end = self.range.end.max(self.start_of_text + 1);
        let first = self.range.start.min(end - 1);
        let text = &texts[texts.partition_point(|text| text.end <= first)];
        tokens[first].span.join(tokens[end.min(text.end) - 1].span)
    }
}

/// What `other` has otherwise than `shown`, in the order of the passages.
pub fn changes<'a>(shown: &'a Shown, other: &'a Shown) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    for passage in &shown.passages {
        let partner = other.find(&passage.slot, passage.case);
        let other = partner.map_or(&[][..], |partner| &partner.tokens);
        match partner.filter(|partner| partner.texts.len() == passage.texts.len()) {
            Some(partner) => {
                for (own, theirs) in passage.texts.iter().zip(&partner.texts) {
                    changes.extend(in_text(passage, own.clone(), &other[theirs.clone()]));
                }
            }
            None => changes.extend(in_text(passage, 0..passage.tokens.len(), other)),
        }
    }
    changes
}

/// Token by token if the texts are as long, and otherwise the one stretch between their equal ends.
fn in_text<'a>(passage: &'a Passage, text: Range<usize>, other: &'a [Token]) -> Vec<Change<'a>> {
    let own = &passage.tokens[text.clone()];
    let change = |start: usize, end: usize, instead| Change {
        passage,
        range: text.start + start..text.start + end,
        text: own,
        other,
        instead,
        start_of_text: text.start,
    };
    if own.len() == other.len() {
        let unlike = (0..own.len()).filter(|&at| !own[at].is_like(&other[at]));
        return unlike
            .map(|at| change(at, at + 1, &other[at..=at]))
            .collect();
    }
    let are_alike = |(a, b): &(&Token, &Token)| a.is_like(b);
    let head = own.iter().zip(other).take_while(are_alike).count();
    let backwards = own[head..].iter().rev().zip(other[head..].iter().rev());
    let tail = backwards.take_while(are_alike).count();
    let instead = &other[head..other.len() - tail];
    vec![change(head, own.len() - tail, instead)]
}
