//! Recognises short skeletons, such as ids, in running text.

use foldhash::HashMap;

use super::cast::print_of;
use crate::source::Span;
use crate::text::skeleton::words;

const MAX_WORDS: usize = 24;

pub struct Lexicon<T> {
    entries: HashMap<u64, T>,
    /// For each first word, the most words that an entry starting with it has.
    reach: HashMap<u64, usize>,
}

impl<T: Default> Lexicon<T> {
    pub fn new() -> Self {
        Self {
            entries: HashMap::default(),
            reach: HashMap::default(),
        }
    }

    /// The entry for a skeleton, unless that is empty or long.
    pub fn entry(&mut self, skeleton: &[u8]) -> Option<&mut T> {
        let count = Some(skeleton.iter().filter(|byte| **byte == b' ').count())
            .filter(|count| *count <= MAX_WORDS)?;
        let reach = self
            .reach
            .entry(print_of(
                skeleton.split_inclusive(|byte| *byte == b' ').next()?,
            ))
            .or_default();
        *reach = count.max(*reach);
        Some(self.entries.entry(print_of(skeleton)).or_default())
    }

    pub fn longest(&self, text: &[u8], within: Span) -> Option<(Span, &T)> {
        self.matches(text, within)?.last()
    }

    pub fn shortest(&self, text: &[u8], within: Span) -> Option<(Span, &T)> {
        self.matches(text, within)?.next()
    }

    /// The entries that start where `within` does, by length.
    fn matches(&self, text: &[u8], within: Span) -> Option<impl Iterator<Item = (Span, &T)>> {
        let reach = self
            .reach
            .get(&print_of(&text[words(text, within).next()?.range()]))?;
        let prefixes = words(text, within)
            .take(*reach)
            .map(move |word| Span::new(within.start, word.end));
        Some(
            prefixes
                .filter_map(|span| Some((span, self.entries.get(&print_of(&text[span.range()]))?))),
        )
    }
}
