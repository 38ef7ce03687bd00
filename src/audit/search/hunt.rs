//! What every kind of search through one haystack needs to know, and what it reports.

use foldhash::HashMap;

use super::cast::{Cast, Provenance};
use super::cues;
use super::haystack::Haystack;
use super::lexicon::Lexicon;
use crate::audit::scene::Scene;
use crate::source::{Place, Span};
use crate::text::Form;
use crate::text::cover::Cover;
use crate::text::index::Index;
use crate::text::skeleton::{is_number, write_skeleton};
use crate::text::spelling;
use crate::text::surprise::Surprise;

/// The fewest bits that make a match a leak, however little text there is.
const MIN_BAR: f32 = 18.0;
/// The bar is this far above the bits that the number of comparisons explains.
const MARGIN: f32 = 6.0;

pub struct Hunt<'a> {
    pub scene: Scene<'a>,
    pub cast: &'a Cast<'a>,
    pub haystack: &'a Haystack,
    pub surprise: &'a Surprise,
    pub public: &'a Index,
    pub public_cover: Cover,
    /// Generated inputs share their wording with the visible calls, and replies with the replies to those.
    pub visible_calls_cover: Cover,
    pub visible_replies_cover: Cover,
    /// The first few hidden secrets that have each short value.
    pub small_values: Lexicon<Vec<usize>>,
    /// The bits that a whole value needs.
    pub bar: f32,
}

/// What a contestant has seen, besides public text.
pub struct Echoes {
    pub calls: Index,
    pub replies: Index,
}

/// A secret, seen in the text.
pub struct Sighting {
    pub secret: usize,
    pub place: Place,
    /// The part of the secret that is there.
    pub part: Place,
    pub form: Form,
}

impl<'a> Hunt<'a> {
    pub fn new(
        scene: Scene<'a>,
        cast: &'a Cast<'a>,
        haystack: &'a Haystack,
        (public, surprise): (&'a Index, &'a Surprise),
        echoes: &Echoes,
    ) -> Self {
        let (mut small_values, mut skeleton) = (Lexicon::<Vec<usize>>::new(), Vec::new());
        let mut listed = HashMap::<_, usize>::default();
        for (index, secret) in cast
            .hidden_secrets()
            .filter(|(_, secret)| secret.print.is_some() && !secret.is_reply())
        {
            let times = listed.entry(secret.print).or_default();
            *times += 1;
            if *times <= 2 {
                write_skeleton(secret.value.raw().as_bytes(), &mut skeleton);
                if haystack.may_hold(&skeleton)
                    && let Some(holders) = small_values.entry(&skeleton)
                {
                    holders.push(index);
                }
            }
        }
        // A word of skeleton takes about four bytes.
        let comparisons = (haystack.corpus.text.len() / 4 * cast.hidden_secrets().count()) as f32;
        Self {
            scene,
            cast,
            haystack,
            surprise,
            public,
            public_cover: Cover::new(&haystack.corpus, public),
            visible_calls_cover: Cover::new(&haystack.corpus, &echoes.calls),
            visible_replies_cover: Cover::new(&haystack.corpus, &echoes.replies),
            small_values,
            bar: (comparisons.log2() + MARGIN).max(MIN_BAR),
        }
    }

    /// Whether a contestant could have the text at this span from elsewhere.
    pub fn is_known(&self, secret: usize, span: Span) -> bool {
        let is_echo = match self.cast.secrets[secret].provenance {
            Provenance::Package => false,
            Provenance::Call => self.visible_calls_cover.contains(span),
            Provenance::Reply => self.visible_replies_cover.contains(span),
        };
        is_echo
            || self.public_cover.contains(span)
            || self.public.contains(self.haystack.corpus.slice(span))
    }

    /// Whether public text goes on as the text around this span does.
    pub fn is_inside_public_text(&self, span: Span) -> bool {
        let is_covered = |start, end| self.public_cover.contains(Span::new(start, end));
        is_covered(span.start, span.end + 1)
            || span
                .start
                .checked_sub(1)
                .is_some_and(|start| is_covered(start, span.end))
    }

    pub fn is_about_a_sample(&self, span: Span) -> bool {
        self.haystack
            .owner_of(span)
            .is_some_and(|owner| !self.cast.is_hidden(owner))
    }

    /// False where equal skeletons mislead: `3 ms` is no answer `3`, nor is `3 or 4`, and the article `a` is no `A`.
    pub fn could_be(&self, secret: usize, span: Span) -> bool {
        let (corpus, line) = (&self.haystack.corpus, self.haystack.line_at(span.start));
        let before = corpus.slice(Span::new(line.start, span.start));
        let after = corpus.slice(Span::new(span.end, line.end.max(span.end)));
        match corpus.slice(span) {
            _ if cues::is_choice(before, after) => false,
            [letter, b' '] if letter.is_ascii_alphabetic() => self.cast.secrets[secret]
                .value
                .raw()
                .contains(corpus.source_of(span).text()),
            value => !(is_number(value) && cues::is_unit(after)),
        }
    }

    /// Whether the value is one side of an inequality, as in a failed assertion.
    pub fn is_compared(&self, span: Span) -> bool {
        let place = self.haystack.corpus.source_of(span);
        let wrapping = [' ', '\'', '"', '\\'];
        let before = place.text_before().trim_end_matches(wrapping);
        let after = place.text_after().trim_start_matches(wrapping);
        ["!=", "≠"]
            .iter()
            .any(|sign| before.ends_with(sign) || after.starts_with(sign))
    }

    /// Whether these values could merely say which cases passed, as they do when a solution always answers yes.
    pub fn may_be_statuses(&self, values: impl IntoIterator<Item = (usize, Span)>) -> bool {
        let mut word_for = HashMap::default();
        values.into_iter().all(|(subject, span)| {
            let value = self.haystack.corpus.slice(span);
            let passed = self.cast.subjects[subject].passed;
            cues::is_flag(value)
                && passed.is_some()
                && *word_for.entry(passed).or_insert(value) == value
        })
    }
}

impl Sighting {
    /// `part` is where the match is in the secret's own text, if it was made from that.
    pub fn by_content(
        hunt: &Hunt<'_>,
        secret: usize,
        found: Span,
        part: Option<Place>,
        is_whole: bool,
    ) -> Self {
        let value = hunt.cast.secrets[secret].value;
        let mut place = hunt.haystack.corpus.source_of(found);
        let part = match part {
            Some(mut part) => {
                spelling::widen(&mut place, &mut part, value);
                part
            }
            None => value.content(),
        };
        let form = if is_whole {
            spelling::form(&place, value)
        } else {
            Form::Partial
        };
        Self {
            secret,
            place,
            part,
            form,
        }
    }

    pub fn by_context(hunt: &Hunt<'_>, secret: usize, found: Span) -> Self {
        let part = hunt.cast.secrets[secret].value.content();
        Self {
            secret,
            place: hunt.haystack.corpus.source_of(found),
            part,
            form: Form::Context,
        }
    }
}
