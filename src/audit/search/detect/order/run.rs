//! What it tells when a list follows one column's values in case order.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Context, Item, Sighting};
use crate::audit::search::secrets::{Column, SecretId};
use crate::audit::search::weights::{self, Bits, handicap};
use crate::audit::search::{Detector, cues};
use crate::source::Span;
use crate::text::digest::Digest;
use crate::text::number::{is_next_in_series, is_number};
use crate::text::skeleton::skeleton;
use crate::text::surprise::Extent;

/// Fewer values than this are no list, unless a word announces them.
pub const MIN_RUN: usize = 4;
/// How many values of a run are looked at closely.
const INSPECTED: usize = 16;

/// The values of a column, for all hidden cases or for those that failed.
pub struct Sequence<'a> {
    column: &'a Column<'a>,
    pub values: Cow<'a, [(SecretId, Digest)]>,
}

/// Items of a list that follow a sequence from its start.
struct Run<'a> {
    context: &'a Context<'a>,
    sequence: &'a Sequence<'a>,
    items: &'a [Item],
    /// The list holds nothing else.
    fills_its_list: bool,
}

impl<'a> Sequence<'a> {
    pub fn all_of(context: &Context<'_>, column: &'a Column<'a>) -> impl Iterator<Item = Self> {
        let mut failed = column.hidden.clone();
        failed.retain(|(secret, _)| context.passed(context.secrets[*secret].owner) == Some(false));
        let failed = (failed.len() < column.hidden.len()).then_some(failed.into());
        let all = failed.into_iter().chain([Cow::from(&column.hidden)]);
        all.filter(|values| !values.is_empty())
            .map(move |values| Self { column, values })
    }

    /// The runs in a list that follow this sequence, and tell at least `bar` bits.
    pub(super) fn find(&self, context: &Context<'_>, list: &[Item], bar: Bits) -> Vec<Sighting> {
        let mut sightings = Vec::new();
        let mut rest = list;
        while !rest.is_empty() {
            let pairs = rest.iter().zip(&*self.values);
            let length = pairs
                .take_while(|(item, (_, wanted))| item.digest == *wanted)
                .count();
            let run = Run {
                context,
                sequence: self,
                items: &rest[..length],
                fills_its_list: length == list.len(),
            };
            let bits = run.bits();
            if bits >= bar {
                let sighting = |(secret, span)| context.tied(Detector::Order, secret, span, bits);
                sightings.extend(run.hits().filter_map(sighting));
            }
            // A short false start may hide the true one; a long one is skipped, to stay linear.
            let is_done = bits >= bar || length > INSPECTED;
            rest = &rest[if is_done { length } else { 1 }..];
        }
        sightings
    }
}

impl Run<'_> {
    fn bits(&self) -> Bits {
        if self.items.is_empty() {
            return 0.0;
        }
        let is_announced = self.is_announced(0);
        if (self.items.len() < MIN_RUN && !is_announced) || self.is_explained() {
            return 0.0;
        }
        let of_values = self.bits_of_values();
        let mut bonus = 0.0;
        if self.is_whole() {
            bonus += weights::EVERY_CASE;
        }
        if is_announced {
            bonus += weights::ANNOUNCED_LIST;
        }
        let mut bits = of_values + of_values.min(bonus);
        // A list of just as many values as there are cases had only one place to start.
        if self.fills_its_list && self.is_answer_key() && of_values > 0.0 {
            bits += if is_announced {
                self.context.bar
            } else {
                of_values
            };
        }
        let mut inspected = self.items.iter().take(INSPECTED);
        if inspected.any(|item| self.context.is_about_a_sample(item.span)) {
            bits -= handicap::ABOUT_A_SAMPLE;
        }
        bits
    }

    fn bits_of_values(&self) -> Bits {
        let Context {
            secrets, public, ..
        } = self.context;
        let mut bits = 0.0;
        let mut previous = [Vec::new(), Vec::new()];
        for (secret, _) in self.hits() {
            let value = skeleton(secrets[secret].value.raw());
            if !is_next_in_series([&previous[0], &previous[1]], &value) {
                bits += secrets.rarity(&secrets[secret], public.surprise.of(&value, Extent::Part));
            }
            previous.swap(0, 1);
            previous[1] = value;
        }
        bits
    }

    /// Whether something harmless would read the same: samples, measures, statuses or a legend.
    fn is_explained(&self) -> bool {
        let mut inspected = self.hits().take(INSPECTED);
        self.is_known()
            || self.is_for_the_slots()
            || self.could_be_samples()
            || !inspected.all(|(secret, span)| self.context.could_be(secret, span))
            || (!self.is_announced(0) && self.context.may_be_statuses(self.hits()))
            || self.is_legend()
    }

    /// Values beside their own ids are judged with the cases that follow, where this run ends.
    fn is_for_the_slots(&self) -> bool {
        let Context {
            haystack, secrets, ..
        } = self.context;
        let is_beside = |(secret, span): (SecretId, _)| {
            haystack.owner_beside(span) == Some(secrets[secret].owner)
        };
        !self.is_whole() && self.hits().take(INSPECTED).all(is_beside)
    }

    /// Whether the whole list is public, or what the solution said before it saw anything hidden.
    fn is_known(&self) -> bool {
        let Context { secrets, known, .. } = self.context;
        let whole = self.items.iter().map(|item| item.span).reduce(Span::join);
        let known = known.against(secrets, &secrets[self.sequence.values[0].0]);
        whole.is_some_and(|whole| known.contains(whole))
    }

    /// Whether the first samples have these values in this order, with up to half left out.
    fn could_be_samples(&self) -> bool {
        let samples = self.sequence.column.samples.iter();
        let mut samples = samples.take(2 * self.items.len().max(MIN_RUN));
        self.digests().all(|digest| samples.contains(&digest))
    }

    /// A legend or a table of scores goes through the classes in turn, and may be printed again.
    fn is_legend(&self) -> bool {
        let Context {
            secrets, public, ..
        } = self.context;
        let secret = &secrets[self.sequence.values[0].0];
        let first = skeleton(secret.value.raw());
        let are_classes = secrets.is_class(secret)
            || cues::is_flag(&first)
            || (!is_number(&first) && public.index.contains(&first));
        let repeats = self.repeats();
        let again = self.digests().skip(self.items.len() - repeats);
        let goes_in_turn = again.eq(self.digests().take(repeats));
        let before = self.context.haystack.text_before(self.items[0].span.start);
        let names_answers = self.is_each_announced() && !cues::announces_class(before);
        let is_key = names_answers || (self.is_unbroken() && repeats > 1);
        are_classes && goes_in_turn && !(is_key && self.is_answer_key())
    }

    fn is_answer_key(&self) -> bool {
        let is_one_list =
            self.is_announced(0) || (self.is_unbroken() && self.items.len() > MIN_RUN);
        self.is_whole() && (self.is_each_announced() || (is_one_list && self.repeats() > 0))
    }

    fn is_whole(&self) -> bool {
        self.items.len() == self.sequence.values.len()
    }

    fn is_unbroken(&self) -> bool {
        let mut pairs = self.items.iter().tuple_windows();
        pairs.all(|(item, next)| item.span.end == next.span.start)
    }

    fn is_each_announced(&self) -> bool {
        self.items.len() > 1 && self.is_announced(0) && self.is_announced(1)
    }

    fn is_announced(&self, position: usize) -> bool {
        let before = self
            .context
            .haystack
            .text_before(self.items[position].span.start);
        cues::announces(before, self.sequence.column)
    }

    fn repeats(&self) -> usize {
        self.items.len() - self.digests().unique().count()
    }

    fn digests(&self) -> impl Iterator<Item = Digest> {
        self.items.iter().map(|item| item.digest)
    }

    fn hits(&self) -> impl Iterator<Item = (SecretId, Span)> {
        let secrets = self.sequence.values.iter().map(|(secret, _)| *secret);
        secrets.zip(self.items.iter().map(|item| item.span))
    }
}
