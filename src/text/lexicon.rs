//! Recognises short skeletons, such as ids, in running text.

use foldhash::HashMap;

use super::digest::Digest;
use super::skeleton::words;
use crate::source::Span;

/// A longer entry is not recognised, which bounds the work at each word of the text.
const MAX_WORDS: usize = 24;

#[derive(Default)]
pub struct Lexicon<T> {
    entries: HashMap<Digest, T>,
    /// The first word of each entry of several words, with the most words that such an entry has.
    phrases: HashMap<Digest, usize>,
}

impl<T: Default> Lexicon<T> {
    pub fn entry(&mut self, skeleton: &[u8]) -> &mut T {
        let mut words = skeleton.split_inclusive(|byte| *byte == b' ');
        let first = words.next().unwrap_or_default();
        if let count @ 2..=MAX_WORDS = 1 + words.count() {
            let most = self.phrases.entry(Digest::of(first)).or_default();
            *most = count.max(*most);
        }
        self.entries.entry(Digest::of(skeleton)).or_default()
    }

    pub fn get_mut(&mut self, digest: Digest) -> Option<&mut T> {
        self.entries.get_mut(&digest)
    }

    pub fn get(&self, digest: Digest) -> Option<&T> {
        self.entries.get(&digest)
    }

    /// The entries that start where `within` does, shortest first.
    pub fn matches(&self, text: &[u8], within: Span) -> impl Iterator<Item = (Span, &T)> {
        let first = words(text, within).next().unwrap_or_default();
        let most = self.phrases.get(&Digest::of(&text[first.range()]));
        words(text, within)
            .take(most.copied().unwrap_or(1))
            .map(move |word| Span::new(within.start, word.end))
            .filter_map(|span| Some((span, self.get(Digest::of(&text[span.range()]))?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_that_starts_at_a_word_is_found() {
        let mut lexicon = Lexicon::<u8>::default();
        for (skeleton, value) in [("new ", 1), ("new york ", 2), ("york ", 3)] {
            *lexicon.entry(skeleton.as_bytes()) = value;
        }
        let text = b"new york city ";
        let found = lexicon.matches(text, Span::new(0, text.len()));
        assert_eq!(found.map(|(_, value)| *value).collect::<Vec<_>>(), [1, 2]);
    }
}
