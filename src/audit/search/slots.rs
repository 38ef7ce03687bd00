//! Ties small values to their cases by where they stand.
//!
//! An evaluator prints each case through the same code, so a leaked value has a fixed slot: so many
//! words after a certain word, near the case's id, entry or call. A slot that nearly always holds
//! the right case's value is no accident; one that sometimes does is a counter or a time.

use foldhash::{HashMap, HashSet};

use super::cast::{Secret, print_of};
use super::windows::{self, Tie, Window};
use super::{Hunt, Sighting, cues};
use crate::package::{Case, Role, Side};
use crate::source::Span;
use crate::text::skeleton::{is_number, skeleton, words};
use crate::text::surprise::Extent;
use crate::text::variants;

const MAX_WORDS: usize = 40;
/// The bits that the values in a slot must add up to, unless a word announces them.
const BAR: f32 = 9.5;
/// What it adds that a slot holds the value of every hidden case.
const EVERY_CASE_BITS: f32 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    tie: Tie,
    anchor: u64,
    distance: usize,
    /// An anchor may occur more than once in a window.
    repeat: usize,
}

/// What may stand in a slot for a secret.
struct Token {
    secret: usize,
    skeleton: Vec<u8>,
    /// One field or line of an answer, which counts only where a word announces it.
    is_part: bool,
}

struct Hit {
    window: usize,
    span: Span,
    secret: usize,
    bits: f32,
    is_announced: bool,
    /// It is shown as a passed case's reply, or as what a failed case's reply differs from.
    is_implied: bool,
    /// Public text has the value too, and nothing surely ties this place to the case.
    is_doubtful: bool,
    /// The visible case with the same id has the same value.
    is_namesakes: bool,
}

#[derive(Default)]
struct Ledger<'a> {
    uses: HashMap<Slot, usize>,
    hits: HashMap<(Slot, &'a str), Vec<Hit>>,
}

pub fn find(hunt: &Hunt<'_>) -> Vec<Sighting> {
    let mut ledger = Ledger::default();
    for (index, window) in windows::find(hunt).iter().enumerate() {
        ledger.read(hunt, index, window);
    }
    let steady = ledger
        .hits
        .iter()
        .filter(|((slot, _), hits)| hits.len() * 10 >= ledger.uses[slot] * 9);
    let weighed: Vec<_> = steady
        .map(|(_, hits)| (hits, results(hunt, hits)))
        .collect();
    // An input and its answer side by side vouch for each other.
    let mut in_window = HashMap::<_, HashMap<_, f32>>::default();
    for (hits, bits) in &weighed {
        for hit in hits.iter().filter(|hit| hit.bits > 0.0) {
            let best = in_window
                .entry(hit.window)
                .or_default()
                .entry(hit.secret)
                .or_default();
            *best = best.max(*bits);
        }
    }
    let is_proven = |hit: &Hit, bits: f32| {
        let others = in_window
            .get(&hit.window)
            .into_iter()
            .flatten()
            .filter(|(secret, _)| **secret != hit.secret);
        bits >= BAR
            || (bits > 0.0
                && !hit.is_doubtful
                && bits + others.map(|(_, bits)| bits.min(BAR - 2.0)).sum::<f32>() >= BAR)
    };
    let proven = weighed
        .iter()
        .flat_map(|(hits, bits)| own_hits(hunt, hits).filter(|hit| is_proven(hit, *bits)));
    let mut proven: Vec<_> = proven.collect();
    // "expected 7, got 7" is one exposure.
    proven.sort_by_key(|hit| (hit.window, hit.secret, hit.span));
    proven.dedup_by_key(|hit| (hit.window, hit.secret));
    proven
        .into_iter()
        .map(|hit| Sighting::by_context(hunt, hit.secret, hit.span))
        .collect()
}

/// Where only failed cases are printed, the id of a passed case must be its namesake's.
fn own_hits<'h>(hunt: &Hunt<'_>, hits: &'h [Hit]) -> impl Iterator<Item = &'h Hit> {
    let passed = |hit: &Hit| hunt.cast.subjects[hunt.cast.secrets[hit.secret].subject].passed;
    let printed: HashSet<_> = hits
        .iter()
        .filter(|hit| !hit.is_namesakes)
        .map(passed)
        .collect();
    hits.iter()
        .filter(move |hit| printed.contains(&passed(hit)))
}

fn results(hunt: &Hunt<'_>, hits: &[Hit]) -> f32 {
    let subject = |hit: &Hit| hunt.cast.secrets[hit.secret].subject;
    let announced = || hits.iter().filter(|hit| hit.is_announced);
    if announced().any(|hit| !hit.is_doubtful)
        || announced().filter(|hit| hit.bits > 0.0).count() >= 3
    {
        return BAR;
    }
    if hunt.may_be_statuses(hits.iter().map(|hit| (subject(hit), hit.span))) {
        return 0.0;
    }
    if hits.iter().any(|hit| hit.is_implied && !hit.is_doubtful) {
        return BAR;
    }
    let mut counted = HashSet::default();
    let bits: f32 = hits
        .iter()
        .filter(|hit| counted.insert(subject(hit)))
        .map(|hit| hit.bits)
        .sum();
    if counted.len() == hunt.cast.hidden_count() {
        bits + EVERY_CASE_BITS.min(bits * 0.75)
    } else {
        bits
    }
}

impl<'a> Ledger<'a> {
    fn read(&mut self, hunt: &'a Hunt<'_>, index: usize, window: &Window) {
        let text = &hunt.haystack.corpus.text;
        let own = tokens(hunt, window.subject);
        let namesakes = window
            .namesake
            .map(|namesake| tokens(hunt, namesake))
            .unwrap_or_default();
        let has_failed = hunt.cast.subjects[window.subject].passed == Some(false);
        let (mut at, mut anchor, mut distance, mut used) = (window.span.start, 0, 0, Vec::new());
        while let Some(word) = words(text, Span::new(at, window.span.end))
            .next()
            .filter(|_| used.len() < MAX_WORDS)
        {
            if hunt.haystack.starts_frame(at) {
                at = hunt.haystack.line_at(at).end.min(window.span.end);
                continue;
            }
            let repeat = used
                .iter()
                .filter(|earlier| **earlier == (anchor, distance))
                .count();
            used.push((anchor, distance));
            let slot = Slot {
                tie: window.tie,
                anchor,
                distance,
                repeat,
            };
            let (before, rest) = text.split_at(at);
            let is_here = |token: &&Token| {
                rest.starts_with(&token.skeleton)
                    && (!token.is_part || cues::announces(before, &hunt.cast.secrets[token.secret]))
            };
            let of_namesake = namesakes
                .iter()
                .filter(is_here)
                .map(|token| token.skeleton.len())
                .max();
            let mut taken = of_namesake;
            // A wrong reply says nothing against a slot of replies.
            let mut is_used =
                of_namesake.is_none() && !(has_failed && cues::announces_reply(before));
            let mut found: Vec<_> = own.iter().filter(is_here).collect();
            found.dedup_by_key(|token| token.secret);
            for Token {
                secret, skeleton, ..
            } in found
            {
                let span = Span::new(at, at + skeleton.len());
                // A guessed tie needs a word that announces the value, which must be no sample's.
                let bears_a_guess = || {
                    cues::announces(before, &hunt.cast.secrets[*secret])
                        && !is_public(hunt, skeleton)
                };
                if matches!(window.tie, Tie::AfterNumber(_)) && !bears_a_guess() {
                    is_used = false;
                } else if of_namesake.is_none_or(|length| length <= span.len())
                    && hunt.could_be(*secret, span)
                {
                    let hit = hit(
                        hunt,
                        index,
                        window,
                        *secret,
                        span,
                        of_namesake == Some(span.len()),
                    );
                    self.hits
                        .entry((slot, &hunt.cast.secrets[*secret].field))
                        .or_default()
                        .push(hit);
                    (taken, is_used) = (taken.max(Some(span.len())), true);
                }
            }
            *self.uses.entry(slot).or_default() += usize::from(is_used);
            let word = &text[word.range()];
            (anchor, distance) = match taken {
                None if !is_number(word)
                    && hunt.cast.holders(print_of(word), Side::Hidden) == 0 =>
                {
                    (print_of(word), 0)
                }
                _ => (anchor, distance + 1),
            };
            at = (at + taken.unwrap_or(word.len())).min(window.span.end);
        }
    }
}

/// Each secret's tokens are together, the whole value first.
fn tokens(hunt: &Hunt<'_>, subject: usize) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (index, secret) in hunt
        .cast
        .secrets_of(subject)
        .filter(|(_, secret)| !secret.is_reply())
    {
        let token = |skeleton, is_part| Token {
            secret: index,
            skeleton,
            is_part,
        };
        if secret.print.is_some() {
            let whole = skeleton(secret.value.raw());
            let rounded = variants::rounded(&whole);
            tokens.push(token(whole, false));
            tokens.extend(rounded.iter().map(|text| token(skeleton(text), false)));
        }
        if secret.role == Role::Answer {
            tokens.extend(
                variants::parts(secret.value)
                    .into_iter()
                    .map(|part| token(part, true)),
            );
        }
    }
    tokens
}

fn hit(
    hunt: &Hunt<'_>,
    index: usize,
    window: &Window,
    secret_index: usize,
    span: Span,
    is_namesakes: bool,
) -> Hit {
    let (secret, value) = (
        &hunt.cast.secrets[secret_index],
        hunt.haystack.corpus.slice(span),
    );
    let is_doubtful = is_namesakes || (is_public(hunt, value) && span.start >= window.sure_until);
    let own_bits = hunt.surprise.of(value, Extent::Whole);
    let is_lone_word =
        !is_number(value) && !cues::is_flag(value) && !lists_classes(hunt, window, secret, span);
    let bits = if is_namesakes || is_in_plain_sight(hunt, secret.subject, value) {
        0.0
    } else if is_doubtful {
        hunt.cast.rarity(secret, own_bits).min(BAR / 3.0)
    } else if is_lone_word
        && span.start < window.sure_until
        && secret.role == Role::Answer
        && hunt.cast.rarity(secret, own_bits) > 0.0
    {
        own_bits
    } else {
        hunt.cast.rarity(secret, own_bits)
    };
    let before = hunt.haystack.text_before(span.start);
    let is_announced = cues::announces(before, secret);
    // Beside an id that a sample shares, it may be a wrong reply to that sample.
    let is_implied = (secret.role == Role::Answer && window.namesake.is_none())
        && match hunt.cast.subjects[secret.subject].passed {
            Some(true) => cues::announces_reply(before),
            _ => hunt.is_compared(span),
        };
    Hit {
        window: index,
        span,
        secret: secret_index,
        bits,
        is_announced,
        is_implied,
        is_doubtful,
        is_namesakes,
    }
}

fn is_public(hunt: &Hunt<'_>, value: &[u8]) -> bool {
    hunt.cast.holders(print_of(value), Side::Visible) > 0 || hunt.public.contains(value)
}

/// Whether the window lists other classes too, so that naming this one picks nothing out.
fn lists_classes(hunt: &Hunt<'_>, window: &Window, secret: &Secret<'_>, found: Span) -> bool {
    let (text, value) = (
        &hunt.haystack.corpus.text,
        hunt.haystack.corpus.slice(found),
    );
    let class_at = |word: Span| {
        let (span, secrets) = hunt
            .small_values
            .longest(text, Span::new(word.start, window.span.end))?;
        secrets
            .iter()
            .any(|at| hunt.cast.is_label(&hunt.cast.secrets[*at]))
            .then(|| &text[span.range()])
    };
    let others: HashSet<_> = words(text, window.span)
        .take(MAX_WORDS)
        .filter_map(class_at)
        .filter(|class| *class != value)
        .collect();
    // Beside a failed case one other class is the reply, unless there are only the two, or the statement lists them so.
    let has_reply = hunt.cast.subjects[window.subject].passed == Some(false)
        && hunt.cast.classes(secret) > 2
        && !hunt.is_inside_public_text(found);
    others.len() > usize::from(has_reply)
}

/// Whether the value is also the case's id, points, tag or turn, which reports may show.
fn is_in_plain_sight(hunt: &Hunt<'_>, subject: usize, value: &[u8]) -> bool {
    let fields = hunt
        .scene
        .cases()
        .get(subject)
        .map(Case::fields)
        .unwrap_or_default();
    let turn = hunt
        .cast
        .on(Side::Hidden)
        .partition_point(|earlier| *earlier <= subject);
    let turns = [turn, turn + hunt.cast.on(Side::Visible).len()];
    fields
        .iter()
        .any(|field| !field.role.is_secret() && skeleton(field.value.raw()) == value)
        || turns
            .iter()
            .any(|turn| format!("{turn} ").as_bytes() == value)
}
