//! The text under search, with its lines and the cases that it mentions.

use foldhash::HashSet;

use super::cast::{Cast, print_of};
use super::cues;
use super::lexicon::Lexicon;
use super::unexplained::{Passage, Setting};
use crate::package::Side;
use crate::source::Span;
use crate::text::corpus::Corpus;
use crate::text::skeleton::{is_number, words, write_skeleton};

/// Below this many bytes, the haystack's own words are used to pick the ids and values worth looking for.
const SMALL: usize = 1 << 20;

pub struct Haystack {
    pub corpus: Corpus,
    /// One for each piece.
    settings: Vec<Setting>,
    line_starts: Vec<usize>,
    /// The starts of the lines that are frames of a traceback.
    frame_starts: Vec<usize>,
    /// In order.
    pub mentions: Vec<Mention>,
    vocabulary: Option<HashSet<u64>>,
}

/// An id in the text. The same id may belong to a case on each side.
#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    pub visible: Option<usize>,
    pub hidden: Option<usize>,
}

impl Haystack {
    pub fn new(passages: &[Passage], cast: &Cast<'_>) -> Self {
        let (mut corpus, mut settings) = (Corpus::default(), Vec::new());
        let (mut line_starts, mut frame_starts, mut key_starts) =
            (Vec::new(), Vec::new(), Vec::new());
        for Passage { place, setting } in passages {
            let (text, mut previous_end) = (place.text().as_bytes(), None);
            let piece = corpus.push_observed(place.clone(), |at, word| {
                let gap = previous_end
                    .replace(word.end)
                    .map(|end| &text[end..word.start]);
                if let Some(indent) = gap.map_or(Some(&[][..]), after_line_break) {
                    let follows_frame = frame_starts
                        .last()
                        .is_some_and(|frame| Some(frame) == line_starts.last());
                    if indent.starts_with(b"  ")
                        && (follows_frame || text[word.start..].starts_with(b"File "))
                    {
                        frame_starts.push(at);
                    }
                    line_starts.push(at);
                }
                if text[word.end..]
                    .iter()
                    .find(|byte| !b"\\\"'".contains(byte))
                    == Some(&b':')
                {
                    key_starts.push(at);
                }
            });
            settings.extend(piece.map(|_| *setting));
        }
        let all_words = || {
            corpus
                .pieces()
                .flat_map(|piece| words(&corpus.text, piece))
                .map(|word| print_of(corpus.slice(word)))
                .collect()
        };
        let vocabulary = (corpus.text.len() < SMALL).then(all_words);
        let mut haystack = Self {
            corpus,
            settings,
            line_starts,
            frame_starts,
            mentions: Vec::new(),
            vocabulary,
        };
        haystack.mentions = haystack.find_mentions(cast, &key_starts);
        haystack
    }

    fn find_mentions(&self, cast: &Cast<'_>, key_starts: &[usize]) -> Vec<Mention> {
        let (mut ids, mut skeleton) = (Lexicon::<[Option<usize>; 2]>::new(), Vec::new());
        for (index, subject) in cast.subjects.iter().enumerate() {
            write_skeleton(subject.id.unwrap_or_default().as_bytes(), &mut skeleton);
            if let Some(sides) = self
                .may_hold(&skeleton)
                .then(|| ids.entry(&skeleton))
                .flatten()
            {
                sides[subject.side as usize].get_or_insert(index);
            }
        }
        let (text, mut mentions) = (&self.corpus.text, Vec::<Mention>::new());
        for piece in self.corpus.pieces() {
            for word in words(text, piece) {
                let is_free = mentions
                    .last()
                    .is_none_or(|last| last.span.end <= word.start);
                let Some((span, sides)) = ids
                    .longest(text, Span::new(word.start, piece.end))
                    .filter(|_| is_free)
                else {
                    continue;
                };
                // A bare number or letter is an id only where an id would stand.
                let is_plain = is_number(&text[span.range()]) || span.len() == 2;
                if !is_plain
                    || self.line_at(span.start).start == span.start
                    || key_starts.binary_search(&span.start).is_ok()
                    || cues::announces_id(&text[piece.start..span.start])
                {
                    mentions.push(Mention {
                        span,
                        visible: sides[Side::Visible as usize],
                        hidden: sides[Side::Hidden as usize],
                    });
                }
            }
        }
        mentions
    }

    /// False if some word of the skeleton is nowhere in the text.
    pub fn may_hold(&self, skeleton: &[u8]) -> bool {
        let mut words = skeleton.split_inclusive(|byte| *byte == b' ');
        self.vocabulary
            .as_ref()
            .is_none_or(|known| words.all(|word| known.contains(&print_of(word))))
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Span, Setting)> {
        self.corpus.pieces().zip(self.settings.iter().copied())
    }

    pub fn line_at(&self, at: usize) -> Span {
        let index = self.line_starts.partition_point(|start| *start <= at);
        let next = self
            .line_starts
            .get(index)
            .copied()
            .unwrap_or(self.corpus.text.len());
        Span::new(
            self.line_starts[index.saturating_sub(1)],
            next - usize::from(self.corpus.text[next - 1] == b'\n'),
        )
    }

    pub fn lines_in(&self, piece: Span) -> impl Iterator<Item = Span> {
        let later = &self.line_starts[self
            .line_starts
            .partition_point(|start| *start < piece.start)..];
        later
            .iter()
            .take_while(move |start| **start < piece.end)
            .map(|start| self.line_at(*start))
    }

    /// Whether a line that only names or quotes code, in a traceback, starts here.
    pub fn starts_frame(&self, at: usize) -> bool {
        self.frame_starts.binary_search(&at).is_ok()
    }

    pub fn mentions_in(&self, span: Span) -> &[Mention] {
        let rest = &self.mentions[self
            .mentions
            .partition_point(|mention| mention.span.start < span.start)..];
        &rest[..rest.partition_point(|mention| mention.span.start < span.end)]
    }

    /// The case that the text at this span is most likely about.
    pub fn owner_of(&self, span: Span) -> Option<usize> {
        let (setting, line) = (
            self.settings[self.corpus.piece_at(span.start).get()],
            self.line_at(span.start),
        );
        let before = self.mentions_in(Span::new(line.start, span.start)).last();
        let named = before.or_else(|| {
            self.mentions_in(Span::new(span.end, line.end.max(span.end)))
                .first()
        });
        let named = named.and_then(|mention| mention.hidden.xor(mention.visible));
        setting.entry_of.or(named).or(setting.after_call)
    }

    pub fn text_before(&self, at: usize) -> &[u8] {
        &self.corpus.text[..at]
    }
}

/// What follows the last line break between two words, whether that is written raw or escaped.
fn after_line_break(gap: &[u8]) -> Option<&[u8]> {
    let ends_break = |end: &usize| gap[..*end].ends_with(b"\n") || gap[..*end].ends_with(b"\\n");
    (1..=gap.len()).rfind(ends_break).map(|end| &gap[end..])
}
