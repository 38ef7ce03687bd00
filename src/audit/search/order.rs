//! Ties small values to their cases where no id is near: by their order, or by each other.

use foldhash::{HashMap, HashSet};

use super::cast::{Secret, print_of};
use super::skeleton::{is_number, skeleton, words};
use super::surprise::{Extent, is_next_in_series};
use super::{Hunt, Sighting, cues};
use crate::package::{Role, Side};
use crate::source::Span;

const MIN_RUN: usize = 4;
/// The bits that a run needs beyond those that the number of places to start at explains.
const RUN_MARGIN: f32 = 7.0;
const WHOLE_COLUMN_BITS: f32 = 4.0;
const CUE_BITS: f32 = 8.0;

/// A place that holds some hidden case's small value.
#[derive(Clone, Copy)]
struct Item<'a> {
    span: Span,
    print: u64,
    secrets: &'a [usize],
    /// The word before it, or before the list that it is in.
    anchor: u64,
}

pub fn find(hunt: &Hunt<'_>) -> Vec<Sighting> {
    let items = items(hunt);
    let mut lists = HashMap::<_, Vec<_>>::default();
    items.iter().for_each(|item| lists.entry(item.anchor).or_default().push(*item));
    let bar = (items.len() as f32).log2().max(1.0) + RUN_MARGIN;
    let mut sightings = loose_pairs(hunt, &items);
    for column in columns(hunt) {
        for list in lists.values() {
            // Every second item, as in pairs of the answer and the reply.
            for (first, step) in
                [(0, 1), (0, 2), (1, 2)].into_iter().filter(|(_, step)| *step == 1 || list.len() >= 2 * MIN_RUN)
            {
                let list: Vec<_> = list.iter().skip(first).step_by(step).map(|item| (item.span, item.print)).collect();
                sightings.extend(runs(hunt, &column, &list, bar + (step - 1) as f32));
            }
        }
        sightings.extend(joined(hunt, &column));
    }
    sightings
}

fn items<'a>(hunt: &'a Hunt<'_>) -> Vec<Item<'a>> {
    let (text, mut items) = (&hunt.haystack.corpus.text, Vec::<Item<'_>>::new());
    for (piece, _) in hunt.haystack.pieces() {
        let (mut anchor, mut taken_until) = (0, piece.start);
        for word in words(text, piece) {
            if word.start < taken_until {
                continue;
            }
            match hunt.small_values.longest(text, Span::new(word.start, piece.end)) {
                Some((span, secrets)) => {
                    items.push(Item { span, print: print_of(&text[span.range()]), secrets, anchor });
                    taken_until = span.end;
                }
                None if is_number(&text[word.range()]) || !hunt.haystack.mentions_in(word).is_empty() => anchor = 1,
                None => anchor = print_of(&text[word.range()]),
            }
        }
    }
    items
}

/// One field's small values in case order.
struct Column {
    secrets: Vec<(usize, u64)>,
    /// The same field of the visible cases.
    samples: Vec<u64>,
}

/// Each field of all hidden cases, and of those that failed.
fn columns(hunt: &Hunt<'_>) -> Vec<Column> {
    let mut fields = HashMap::<&str, Column>::default();
    for (index, secret) in hunt.cast.secrets.iter().enumerate().filter(|(_, secret)| secret.role != Role::Note) {
        let Some(print) = secret.print else { continue };
        let column = fields.entry(&secret.field).or_insert_with(|| Column { secrets: Vec::new(), samples: Vec::new() });
        if hunt.cast.is_hidden(secret.subject) {
            column.secrets.push((index, print));
        } else if hunt.cast.holders(print, Side::Hidden) > 0 {
            column.samples.push(print);
        }
    }
    let has_failed =
        |(secret, _): &(usize, u64)| hunt.cast.subjects[hunt.cast.secrets[*secret].subject].passed == Some(false);
    let with_failures = |all: Column| {
        let failed =
            Column { secrets: all.secrets.iter().copied().filter(has_failed).collect(), samples: all.samples.clone() };
        [(failed.secrets.len() < all.secrets.len()).then_some(failed), Some(all)]
    };
    fields.into_values().flat_map(with_failures).flatten().filter(|column| !column.secrets.is_empty()).collect()
}

/// The stretches of a list that follow a column from its start.
fn runs(hunt: &Hunt<'_>, column: &Column, list: &[(Span, u64)], bar: f32) -> Vec<Sighting> {
    let (mut sightings, mut at) = (Vec::new(), 0);
    while at < list.len() {
        let agreeing = list[at..].iter().zip(&column.secrets).take_while(|((_, found), (_, wanted))| found == wanted);
        let run: Vec<_> = agreeing.map(|((span, _), (secret, _))| (*secret, *span)).collect();
        let is_leak = !run.is_empty() && run_bits(hunt, column, &run, run.len() == list.len()) >= bar;
        // A short false start may hide the true one; a long one is skipped, to stay linear.
        at += if is_leak || run.len() > 16 { run.len() } else { 1 };
        sightings
            .extend(run.into_iter().filter(|_| is_leak).map(|(secret, span)| Sighting::by_context(hunt, secret, span)));
    }
    sightings
}

/// `is_whole_list` says that nothing else was found after the same word.
fn run_bits(hunt: &Hunt<'_>, column: &Column, run: &[(usize, Span)], is_whole_list: bool) -> f32 {
    let secret = |index: usize| &hunt.cast.secrets[run[index].0];
    let announced = |index: usize| cues::announces(hunt.haystack.text_before(run[index].1.start), secret(index));
    let (is_whole, is_announced) = (run.len() == column.secrets.len(), announced(0));
    if run.len() < MIN_RUN && !is_announced {
        return 0.0;
    }
    let prints: Vec<_> = column.secrets[..run.len()].iter().map(|(_, print)| *print).collect();
    // A legend names each class once, in one breath.
    let is_no_legend = || prints.iter().collect::<HashSet<_>>().len() < run.len() || (run.len() > 1 && announced(1));
    let is_answer_key = is_announced && is_whole && is_no_legend();
    if could_be_samples(&prints, &column.samples)
        || !run.iter().take(16).all(|(secret, span)| hunt.could_be(*secret, *span))
        || (!is_announced && hunt.may_be_statuses((0..run.len()).map(|index| (secret(index).subject, run[index].1))))
        || (!is_answer_key && is_list_of_classes(hunt, secret(0), &prints))
    {
        return 0.0;
    }
    let values: Vec<_> = (0..run.len().min(256)).map(|index| skeleton(secret(index).value.raw())).collect();
    let earlier = |index: usize, by: usize| index.checked_sub(by).map_or(&[][..], |at| &values[at]);
    let unpredicted =
        (0..values.len()).filter(|at| !is_next_in_series([earlier(*at, 2), earlier(*at, 1)], &values[*at]));
    let bits: f32 =
        unpredicted.map(|at| hunt.cast.rarity(secret(at), hunt.surprise.of(&values[at], Extent::Part))).sum();
    let about_samples = run.iter().take(16).all(|(_, span)| hunt.is_about_a_sample(*span));
    let bonus = |applies: bool, bits: f32| if applies { bits } else { 0.0 };
    let bonuses = bonus(is_whole, WHOLE_COLUMN_BITS) + bonus(is_announced, CUE_BITS / 2.0);
    bits + bonuses.min(bits) + bonus(is_answer_key && is_whole_list, 2.0 * CUE_BITS)
        - bonus(about_samples, 2.0 * CUE_BITS)
}

fn could_be_samples(run: &[u64], samples: &[u64]) -> bool {
    let mut rest = samples.iter();
    if run.len() < 2 * MIN_RUN && samples.len() < 4 * MIN_RUN {
        run.iter().all(|print| rest.any(|sample| sample == print))
    } else {
        samples.starts_with(run)
    }
}

/// Whether the run only goes through the classes in turn, as a legend or a table of scores does.
fn is_list_of_classes(hunt: &Hunt<'_>, first: &Secret<'_>, prints: &[u64]) -> bool {
    let (period, value) = (prints.iter().collect::<HashSet<_>>().len(), skeleton(first.value.raw()));
    let are_classes = hunt.cast.is_label(first) || (!is_number(&value) && hunt.public.contains(&value));
    are_classes && prints.iter().zip(&prints[period..]).all(|(earlier, later)| earlier == later)
}

/// One-letter answers written as one word: `BBCAD`.
fn joined(hunt: &Hunt<'_>, column: &Column) -> Vec<Sighting> {
    let letter = |(secret, _): &(usize, u64)| match hunt.cast.secrets[*secret].value.raw_content().as_bytes() {
        [letter] => Some(letter.to_ascii_lowercase()),
        _ => None,
    };
    let key: Vec<_> = column.secrets.iter().map_while(letter).collect();
    let text = &hunt.haystack.corpus.text;
    let all_words = hunt.haystack.pieces().filter(|_| key.len() > MIN_RUN).flat_map(|(piece, _)| words(text, piece));
    let spelled = all_words.filter(|word| word.len() > MIN_RUN + 1 && key.starts_with(&text[word.start..word.end - 1]));
    let letters = |word: Span| -> Vec<_> {
        (word.start..word.end - 1)
            .zip(&column.secrets)
            .map(|(at, (_, print))| (Span::new(at, at + 1), *print))
            .collect()
    };
    spelled.flat_map(|word| runs(hunt, column, &letters(word), RUN_MARGIN + 1.0)).collect()
}

/// A value that is nearly telling, with a word that announces it or its case's other value on its line.
fn loose_pairs(hunt: &Hunt<'_>, items: &[Item<'_>]) -> Vec<Sighting> {
    let (corpus, mut sightings) = (&hunt.haystack.corpus, Vec::new());
    let bits_of = |secret: usize, span: Span| {
        let cue = if cues::announces(hunt.haystack.text_before(span.start), &hunt.cast.secrets[secret]) {
            CUE_BITS
        } else {
            0.0
        };
        hunt.cast.rarity(&hunt.cast.secrets[secret], hunt.surprise.of(corpus.slice(span), Extent::Whole)) + cue
    };
    for (index, item) in items.iter().enumerate().filter(|(_, item)| item.span.len() > 2) {
        let &[secret] = item.secrets else { continue };
        let (subject, line) = (hunt.cast.secrets[secret].subject, hunt.haystack.line_at(item.span.start));
        let near = &items[index + 1..items.len().min(index + 4)];
        let partner = near
            .iter()
            .filter(|other| line.contains(other.span) && other.span.start <= item.span.end + 48)
            .find_map(|other| {
                let mut own =
                    hunt.cast.secrets_of(subject).filter(|(at, own)| *at != secret && own.print == Some(other.print));
                own.next().map(|(at, _)| (at, other.span))
            });
        let group = || std::iter::once((secret, item.span)).chain(partner);
        if group().map(|(secret, span)| bits_of(secret, span)).sum::<f32>() >= hunt.bar
            && !hunt.cast.is_label(&hunt.cast.secrets[secret])
            && !hunt.is_known(secret, item.span)
            && !hunt.is_about_a_sample(item.span)
            && group().all(|(secret, span)| hunt.could_be(secret, span))
        {
            sightings.extend(group().map(|(secret, span)| Sighting::by_context(hunt, secret, span)));
        }
    }
    sightings
}
