//! What every detector is given, and the questions that several of them ask.

use foldhash::HashMap;

use super::Sighting;
use crate::audit::scene::Scene;
use crate::audit::search::passages::Haystack;
use crate::audit::search::secrets::{Holders, Known, Needles, OwnerId, Public, SecretId, Secrets};
use crate::audit::search::weights::{self, Bits};
use crate::audit::search::{Detector, cues};
use crate::source::Span;
use crate::text::Form;
use crate::text::digest::Digest;
use crate::text::number::is_number;
use crate::text::skeleton::words;
use crate::text::surprise::Extent;

pub struct Context<'a> {
    pub scene: Scene<'a>,
    pub secrets: &'a Secrets<'a>,
    pub needles: &'a Needles,
    pub public: &'a Public<'a>,
    pub haystack: &'a Haystack,
    pub known: &'a Known,
    /// In order. Where several start at one word, this has the longest.
    pub occurrences: Vec<Occurrence>,
    /// The bits that a whole value needs by itself.
    pub bar: Bits,
}

/// A place that holds some hidden case's small value. Most are there by chance.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub span: Span,
    pub digest: Digest,
    pub holders: Holders,
    /// The first hidden secret that has the value.
    pub secret: SecretId,
}

/// Which value is taken where several start at one word.
#[derive(Clone, Copy)]
pub enum Reading {
    Longest,
    Shortest,
}

impl<'a> Context<'a> {
    pub fn new(
        scene: Scene<'a>,
        secrets: &'a Secrets<'a>,
        needles: &'a Needles,
        public: &'a Public<'a>,
        haystack: &'a Haystack,
        known: &'a Known,
    ) -> Self {
        let mut context = Self {
            scene,
            secrets,
            needles,
            public,
            haystack,
            known,
            occurrences: Vec::new(),
            bar: weights::bar(haystack.word_count, secrets.hidden_secret_count()),
        };
        context.occurrences = context.read_occurrences(Reading::Longest);
        context
    }

    pub fn read_occurrences(&self, reading: Reading) -> Vec<Occurrence> {
        let text = self.haystack.text();
        let mut found = Vec::<Occurrence>::new();
        for piece in self.haystack.corpus.pieces() {
            for word in words(text, piece) {
                if found.last().is_some_and(|last| last.span.end > word.start) {
                    continue;
                }
                let rest = Span::new(word.start, piece.end);
                let values = self.secrets.small.matches(text, rest);
                let mut hidden = values.filter_map(|(span, &holders)| {
                    Some(Occurrence {
                        span,
                        secret: holders.first_hidden?,
                        digest: Digest::of(&text[span.range()]),
                        holders,
                    })
                });
                found.extend(match reading {
                    Reading::Longest => hidden.last(),
                    Reading::Shortest => hidden.next(),
                });
            }
        }
        found
    }

    /// The occurrences that start inside a span.
    pub fn occurrences_in(&self, span: Span) -> &[Occurrence] {
        let position = |at| self.occurrences.partition_point(|one| one.span.start < at);
        &self.occurrences[position(span.start)..position(span.end.max(span.start))]
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        self.haystack.corpus.slice(span)
    }

    /// What the text would tell as a value by itself.
    pub fn bits(&self, span: Span) -> Bits {
        self.public.surprise.of(self.text(span), Extent::Whole)
    }

    /// Whether the solution passed the case. None if the result doesn't say.
    pub fn passed(&self, owner: OwnerId) -> Option<bool> {
        let entry = self.secrets.entry_of(self.scene, owner)?;
        self.scene.outcome.entries()[entry].passed
    }

    /// Whether a sample or the prose has this value.
    pub fn is_public(&self, value: &[u8]) -> bool {
        self.secrets.holders(Digest::of(value)).visible > 0 || self.public.index.contains(value)
    }

    /// Whether a contestant could have the text at this span from elsewhere.
    pub fn is_known(&self, secret: SecretId, span: Span) -> bool {
        let known = self.known.against(self.secrets, &self.secrets[secret]);
        known.contains(span) || self.public.index.contains(self.text(span))
    }

    pub fn is_about_a_sample(&self, span: Span) -> bool {
        let owner = self.haystack.owner_beside(span);
        owner.is_some_and(|owner| !self.secrets.is_hidden(owner))
    }

    /// Whether the words before `at` name what follows as this secret's field.
    pub fn is_announced(&self, secret: SecretId, at: usize) -> bool {
        let column = self.secrets.column(&self.secrets[secret]);
        cues::announces(self.haystack.text_before(at), column)
    }

    /// False where equal skeletons mislead: `3 ms` is no answer `3`, nor is `3 or 4`, and `a` is no `A`.
    pub fn could_be(&self, secret: SecretId, span: Span) -> bool {
        let line = self.haystack.line_at(span.start);
        let before = self.text(Span::new(line.start, span.start));
        let after = self.text(Span::new(span.end, line.end.max(span.end)));
        match self.text(span) {
            _ if cues::is_choice(before, after) => false,
            [letter, b' '] if letter.is_ascii_alphabetic() => {
                let written = self.haystack.corpus.source_of(span);
                self.secrets[secret].value.raw().contains(written.text())
            }
            value => !(is_number(value) && self.is_measure(span, after)),
        }
    }

    /// `3 items` is a measure, but in `3, items: 5` the word belongs to what follows.
    fn is_measure(&self, number: Span, after: &[u8]) -> bool {
        cues::is_unit(after) && self.haystack.layout.signs_before(number.end).is_empty()
    }

    /// Whether these values could merely say which cases passed, as when a solution always says yes.
    pub fn may_be_statuses(&self, values: impl IntoIterator<Item = (SecretId, Span)>) -> bool {
        let mut word_for = HashMap::default();
        values.into_iter().all(|(secret, span)| {
            let value = self.text(span);
            let passed = self.passed(self.secrets[secret].owner);
            cues::is_flag(value)
                && passed.is_some()
                && *word_for.entry(passed).or_insert(value) == value
        })
    }

    /// A sighting of a small value that its context ties to its case.
    pub fn tied(
        &self,
        detector: Detector,
        secret: SecretId,
        found: Span,
        bits: Bits,
    ) -> Option<Sighting> {
        let place = self.haystack.corpus.source_of(found);
        let (place, form) = self.haystack.written(found.start, place, Form::Context)?;
        Some(Sighting {
            secret,
            detector,
            bits,
            place,
            found: Some(found),
            has_gaps: false,
            part: self.secrets[secret].value.content(),
            form,
        })
    }
}
