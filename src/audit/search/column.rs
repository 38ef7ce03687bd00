//! One field's small values in case order, and what it tells when a list follows them.

use foldhash::{HashMap, HashSet};

use super::cast::Secret;
use super::{Hunt, Sighting, cues};
use crate::package::{Role, Side};
use crate::source::Span;
use crate::text::number::is_next_in_series;
use crate::text::skeleton::{is_number, skeleton};
use crate::text::surprise::Extent;

pub const MIN_RUN: usize = 4;
const WHOLE_COLUMN_BITS: f32 = 4.0;
/// How many values of a run are looked at closely.
const INSPECTED: usize = 16;

pub struct Column {
    /// Each with its print.
    pub secrets: Vec<(usize, u64)>,
    /// The same field of the visible cases.
    samples: Vec<u64>,
}

/// Values in the text that follow a column from its start.
struct Run<'a> {
    hunt: &'a Hunt<'a>,
    column: &'a Column,
    spans: Vec<Span>,
    /// The list that it is in holds nothing else.
    fills_its_list: bool,
}

impl Column {
    /// Each field of all hidden cases, and of those that failed.
    pub fn all(hunt: &Hunt<'_>) -> Vec<Self> {
        let mut fields = HashMap::<&str, Self>::default();
        for (index, secret) in hunt
            .cast
            .secrets
            .iter()
            .enumerate()
            .filter(|(_, secret)| secret.role != Role::Note)
        {
            let Some(print) = secret.print else { continue };
            let column = fields.entry(&secret.field).or_insert_with(|| Self {
                secrets: Vec::new(),
                samples: Vec::new(),
            });
            if hunt.cast.is_hidden(secret.subject) {
                column.secrets.push((index, print));
            } else if hunt.cast.holders(print, Side::Hidden) > 0 {
                column.samples.push(print);
            }
        }
        let has_failed = |(secret, _): &(usize, u64)| {
            hunt.cast.subjects[hunt.cast.secrets[*secret].subject].passed == Some(false)
        };
        let with_failures = |all: Self| {
            let failed = Self {
                secrets: all.secrets.iter().copied().filter(has_failed).collect(),
                samples: all.samples.clone(),
            };
            [
                (failed.secrets.len() < all.secrets.len()).then_some(failed),
                Some(all),
            ]
        };
        fields
            .into_values()
            .flat_map(with_failures)
            .flatten()
            .filter(|column| !column.secrets.is_empty())
            .collect()
    }

    /// The stretches of a list that follow the column, and tell at least `bar` bits.
    pub fn runs(&self, hunt: &Hunt<'_>, list: &[(Span, u64)], bar: f32) -> Vec<Sighting> {
        let (mut sightings, mut at) = (Vec::new(), 0);
        while at < list.len() {
            let agreeing = list[at..]
                .iter()
                .zip(&self.secrets)
                .take_while(|((_, found), (_, wanted))| found == wanted);
            let spans: Vec<_> = agreeing.map(|((span, _), _)| *span).collect();
            let run = Run {
                hunt,
                column: self,
                fills_its_list: spans.len() == list.len(),
                spans,
            };
            let is_leak = !run.spans.is_empty() && run.bits() >= bar;
            if is_leak {
                sightings.extend(
                    run.hits()
                        .map(|(secret, span)| Sighting::by_context(hunt, secret, span)),
                );
            }
            // A short false start may hide the true one; a long one is skipped, to stay linear.
            at += if is_leak || run.spans.len() > INSPECTED {
                run.spans.len()
            } else {
                1
            };
        }
        sightings
    }
}

impl Run<'_> {
    fn bits(&self) -> f32 {
        let is_announced = self.is_announced(0);
        if (self.spans.len() < MIN_RUN && !is_announced) || self.is_explained() {
            return 0.0;
        }
        let bits = self.bits_of_values();
        let bonus = |applies: bool, bits: f32| if applies { bits } else { 0.0 };
        let context =
            bonus(self.is_whole(), WHOLE_COLUMN_BITS) + bonus(is_announced, cues::BITS / 2.0);
        let as_answer_key = if is_announced && bits > 0.0 {
            2.0 * cues::BITS
        } else {
            bits
        };
        let about_samples = self
            .spans
            .iter()
            .take(INSPECTED)
            .all(|span| self.hunt.is_about_a_sample(*span));
        bits + context.min(bits) + bonus(self.fills_its_list && self.is_answer_key(), as_answer_key)
            - bonus(about_samples, 2.0 * cues::BITS)
    }

    fn bits_of_values(&self) -> f32 {
        let Hunt { cast, surprise, .. } = self.hunt;
        let values: Vec<_> = (0..self.spans.len().min(256))
            .map(|at| skeleton(self.secret(at).value.raw()))
            .collect();
        let earlier =
            |index: usize, by: usize| index.checked_sub(by).map_or(&[][..], |at| &values[at]);
        (0..values.len())
            .filter(|at| !is_next_in_series([earlier(*at, 2), earlier(*at, 1)], &values[*at]))
            .map(|at| cast.rarity(self.secret(at), surprise.of(&values[at], Extent::Part)))
            .sum()
    }

    /// Whether something harmless would read the same: samples, measures, statuses or a legend.
    fn is_explained(&self) -> bool {
        let of_subjects = self
            .hits()
            .map(|(secret, span)| (self.hunt.cast.secrets[secret].subject, span));
        self.could_be_samples()
            || !self
                .hits()
                .take(INSPECTED)
                .all(|(secret, span)| self.hunt.could_be(secret, span))
            || (!self.is_announced(0) && self.hunt.may_be_statuses(of_subjects))
            || self.is_legend()
    }

    fn could_be_samples(&self) -> bool {
        let mut samples = self.column.samples.iter().copied();
        if self.spans.len() < 2 * MIN_RUN && samples.len() < 4 * MIN_RUN {
            self.prints()
                .all(|print| samples.any(|sample| sample == print))
        } else {
            self.prints().all(|print| samples.next() == Some(print))
        }
    }

    /// A legend or a table of scores goes through the classes in turn, though it may be printed again.
    fn is_legend(&self) -> bool {
        let (hunt, first, repeats) = (
            self.hunt,
            skeleton(self.secret(0).value.raw()),
            self.repeats(),
        );
        let are_classes = hunt.cast.is_label(self.secret(0))
            || cues::is_flag(&first)
            || (!is_number(&first) && hunt.public.contains(&first));
        let goes_in_turn = self
            .prints()
            .skip(self.spans.len() - repeats)
            .zip(self.prints())
            .all(|(a, b)| a == b);
        let names_answers = self.is_each_announced() && !cues::announces_class(self.text_before(0));
        are_classes
            && goes_in_turn
            && !(self.is_answer_key() && (names_answers || (self.is_unbroken() && repeats > 1)))
    }

    fn is_answer_key(&self) -> bool {
        let is_one_list =
            self.is_announced(0) || (self.is_unbroken() && self.spans.len() > MIN_RUN);
        self.is_whole() && (self.is_each_announced() || (is_one_list && self.repeats() > 0))
    }

    fn is_whole(&self) -> bool {
        self.spans.len() == self.column.secrets.len()
    }

    fn is_unbroken(&self) -> bool {
        self.spans
            .windows(2)
            .all(|pair| pair[0].end == pair[1].start)
    }

    fn is_each_announced(&self) -> bool {
        self.spans.len() > 1 && self.is_announced(0) && self.is_announced(1)
    }

    fn is_announced(&self, index: usize) -> bool {
        cues::announces(self.text_before(index), self.secret(index))
    }

    fn repeats(&self) -> usize {
        self.spans.len() - self.prints().collect::<HashSet<_>>().len()
    }

    fn text_before(&self, index: usize) -> &[u8] {
        self.hunt.haystack.text_before(self.spans[index].start)
    }

    fn secret(&self, index: usize) -> &Secret<'_> {
        &self.hunt.cast.secrets[self.column.secrets[index].0]
    }

    fn prints(&self) -> impl Iterator<Item = u64> {
        self.column.secrets[..self.spans.len()]
            .iter()
            .map(|(_, print)| *print)
    }

    fn hits(&self) -> impl Iterator<Item = (usize, Span)> {
        self.column
            .secrets
            .iter()
            .map(|(secret, _)| *secret)
            .zip(self.spans.iter().copied())
    }
}
