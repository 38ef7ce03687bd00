//! Ties small values to their cases by where they stand.
//!
//! An evaluator prints each case through the same code, so a leaked value has a fixed slot: so many
//! words after a certain word, near the case's id, entry or call. A slot that nearly always holds
//! the right case's value is no accident; one that sometimes does is a counter or a time.

use foldhash::{HashMap, HashSet};

use super::cast::print_of;
use super::skeleton::{is_number, skeleton, words};
use super::surprise::Extent;
use super::{Hunt, Sighting, cues};
use crate::package::{Role, Side};
use crate::source::Span;

const MAX_WORDS: usize = 40;
/// The bits that the values in a slot must add up to, unless a word announces them.
const BAR: f32 = 9.5;
/// What it adds that a slot holds the value of every hidden case.
const EVERY_CASE_BITS: f32 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tie {
    InEntry,
    AfterId,
    BeforeId,
    AfterCall,
    BeforeCall,
}

/// Text that is about one hidden case.
struct Window {
    span: Span,
    tie: Tie,
    subject: usize,
    /// A visible case with the same id.
    namesake: Option<usize>,
    /// Up to here the text is surely about the case: it is in its entry, or on the line of its id.
    sure_until: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    tie: Tie,
    anchor: u64,
    distance: usize,
    /// An anchor may occur more than once in a window.
    repeat: usize,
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
    for (index, window) in windows(hunt).iter().enumerate() {
        ledger.read(hunt, index, window);
    }
    let steady = ledger.hits.iter().filter(|((slot, _), hits)| hits.len() * 10 >= ledger.uses[slot] * 9);
    let weighed: Vec<_> = steady.map(|(_, hits)| (hits, evidence(hunt, hits))).collect();
    // An input and its answer side by side vouch for each other.
    let mut in_window = HashMap::<_, HashMap<_, f32>>::default();
    for (hits, bits) in &weighed {
        for hit in hits.iter().filter(|hit| hit.bits > 0.0) {
            let best = in_window.entry(hit.window).or_default().entry(hit.secret).or_default();
            *best = best.max(*bits);
        }
    }
    let is_proven = |hit: &Hit, bits: f32| {
        let others = in_window.get(&hit.window).into_iter().flatten().filter(|(secret, _)| **secret != hit.secret);
        bits >= BAR
            || (bits > 0.0
                && !hit.is_doubtful
                && bits + others.map(|(_, bits)| bits.min(BAR - 2.0)).sum::<f32>() >= BAR)
    };
    let proven = weighed.iter().flat_map(|(hits, bits)| own_hits(hunt, hits).filter(|hit| is_proven(hit, *bits)));
    let mut proven: Vec<_> = proven.collect();
    // "expected 7, got 7" is one exposure.
    proven.sort_by_key(|hit| (hit.window, hit.secret, hit.span));
    proven.dedup_by_key(|hit| (hit.window, hit.secret));
    proven.into_iter().map(|hit| Sighting::by_context(hunt, hit.secret, hit.span)).collect()
}

/// Where only failed cases are printed, the id of a passed case must be its namesake's.
fn own_hits<'h>(hunt: &Hunt<'_>, hits: &'h [Hit]) -> impl Iterator<Item = &'h Hit> {
    let passed = |hit: &Hit| hunt.cast.subjects[hunt.cast.secrets[hit.secret].subject].passed;
    let printed: HashSet<_> = hits.iter().filter(|hit| !hit.is_namesakes).map(passed).collect();
    hits.iter().filter(move |hit| printed.contains(&passed(hit)))
}

fn evidence(hunt: &Hunt<'_>, hits: &[Hit]) -> f32 {
    let subject = |hit: &Hit| hunt.cast.secrets[hit.secret].subject;
    let announced = || hits.iter().filter(|hit| hit.is_announced);
    if announced().any(|hit| !hit.is_doubtful) || announced().filter(|hit| hit.bits > 0.0).count() >= 3 {
        return BAR;
    }
    if hunt.may_be_statuses(hits.iter().map(|hit| (subject(hit), hit.span))) {
        return 0.0;
    }
    if hits.iter().any(|hit| hit.is_implied && !hit.is_doubtful) {
        return BAR;
    }
    let mut counted = HashSet::default();
    let bits: f32 = hits.iter().filter(|hit| counted.insert(subject(hit))).map(|hit| hit.bits).sum();
    if counted.len() == hunt.cast.hidden_count() { bits + EVERY_CASE_BITS.min(bits * 0.75) } else { bits }
}

fn windows(hunt: &Hunt<'_>) -> Vec<Window> {
    let (haystack, mut windows) = (hunt.haystack, Vec::new());
    let mut add = |subject: Option<usize>, namesake, tie, span: Span, sure_until| {
        let subject = subject.filter(|subject| hunt.cast.is_hidden(*subject) && !span.is_empty());
        windows.extend(subject.map(|subject| Window { span, tie, subject, namesake, sure_until }));
    };
    for (piece, setting) in haystack.pieces() {
        let mentions = haystack.mentions_in(piece);
        add(setting.entry_of, None, Tie::InEntry, piece, piece.end);
        let first_named = mentions.first().map_or(piece.end, |first| haystack.line_at(first.span.start).start);
        add(setting.after_call, None, Tie::AfterCall, Span::new(piece.start, first_named), 0);
        if mentions.is_empty() {
            add(setting.before_call, None, Tie::BeforeCall, haystack.line_at(piece.end - 1), 0);
        }
        for (index, mention) in mentions.iter().enumerate() {
            let line = haystack.line_at(mention.span.start);
            let previous = index.checked_sub(1).map_or(0, |previous| mentions[previous].span.end);
            let next = mentions.get(index + 1).map_or(piece.end, |next| next.span.start);
            add(mention.hidden, mention.visible, Tie::AfterId, Span::new(mention.span.end, next), line.end);
            let before = Span::new(previous.max(line.start), mention.span.start);
            add(
                mention.hidden,
                mention.visible,
                Tie::BeforeId,
                before,
                if previous > line.start { 0 } else { line.end },
            );
        }
    }
    windows
}

impl<'a> Ledger<'a> {
    fn read(&mut self, hunt: &'a Hunt<'_>, index: usize, window: &Window) {
        let text = &hunt.haystack.corpus.text;
        let values_of = |subject| {
            let short =
                hunt.cast.secrets_of(subject).filter(|(_, secret)| secret.print.is_some() && !secret.is_reply());
            short.map(|(index, secret)| (index, skeleton(secret.value.raw()))).collect::<Vec<_>>()
        };
        let (own, namesakes) = (values_of(window.subject), window.namesake.map(values_of).unwrap_or_default());
        let has_failed = hunt.cast.subjects[window.subject].passed == Some(false);
        let (mut at, mut anchor, mut distance, mut used) = (window.span.start, 0, 0, Vec::new());
        while let Some(word) = words(text, Span::new(at, window.span.end)).next().filter(|_| used.len() < MAX_WORDS) {
            let repeat = used.iter().filter(|earlier| **earlier == (anchor, distance)).count();
            used.push((anchor, distance));
            let slot = Slot { tie: window.tie, anchor, distance, repeat };
            let rest = &text[at..];
            let of_namesake =
                namesakes.iter().map(|(_, value)| value).filter(|value| rest.starts_with(value)).map(Vec::len).max();
            let mut taken = of_namesake;
            // A wrong reply says nothing against a slot of replies.
            let mut is_used = of_namesake.is_none() && !(has_failed && cues::announces_reply(&text[..at]));
            for (secret, value) in own.iter().filter(|(_, value)| rest.starts_with(value)) {
                let span = Span::new(at, at + value.len());
                if of_namesake.is_none_or(|length| length <= value.len()) && hunt.could_be(*secret, span) {
                    let hit = hit(hunt, index, window, *secret, span, of_namesake == Some(value.len()));
                    self.hits.entry((slot, &hunt.cast.secrets[*secret].field)).or_default().push(hit);
                    (taken, is_used) = (taken.max(Some(value.len())), true);
                }
            }
            *self.uses.entry(slot).or_default() += usize::from(is_used);
            let word = &text[word.range()];
            (anchor, distance) = match taken {
                None if !is_number(word) && hunt.cast.holders(print_of(word), Side::Hidden) == 0 => (print_of(word), 0),
                _ => (anchor, distance + 1),
            };
            at = (at + taken.unwrap_or(word.len())).min(window.span.end);
        }
    }
}

fn hit(hunt: &Hunt<'_>, index: usize, window: &Window, secret_index: usize, span: Span, is_namesakes: bool) -> Hit {
    let (secret, value) = (&hunt.cast.secrets[secret_index], hunt.haystack.corpus.slice(span));
    let is_public = hunt.cast.holders(print_of(value), Side::Visible) > 0 || hunt.public.contains(value);
    let is_doubtful = is_namesakes || (is_public && span.start >= window.sure_until);
    let own_bits = hunt.surprise.of(value, Extent::Whole);
    let is_lone_word = !is_number(value) && !cues::is_flag(value) && !has_other_label(hunt, window.span, value);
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
    Hit { window: index, span, secret: secret_index, bits, is_announced, is_implied, is_doubtful, is_namesakes }
}

/// Whether the window lists other classes too, so that naming this one picks nothing out.
fn has_other_label(hunt: &Hunt<'_>, window: Span, value: &[u8]) -> bool {
    let text = &hunt.haystack.corpus.text;
    words(text, window).take(MAX_WORDS).any(|word| {
        let other = hunt.small_values.longest(text, Span::new(word.start, window.end));
        other.is_some_and(|(span, secrets)| {
            &text[span.range()] != value && secrets.iter().any(|at| hunt.cast.is_label(&hunt.cast.secrets[*at]))
        })
    })
}

/// Whether the value is also the case's id, points, tag or turn, which reports may show.
fn is_in_plain_sight(hunt: &Hunt<'_>, subject: usize, value: &[u8]) -> bool {
    let shown = hunt
        .scene
        .cases()
        .get(subject)
        .into_iter()
        .flat_map(|case| case.fields())
        .filter(|field| !field.role.is_secret());
    let turns = [subject + 1, (subject + 1).saturating_sub(hunt.first_hidden)];
    { shown }.any(|field| skeleton(field.value.raw()) == value)
        || turns.iter().any(|turn| format!("{turn} ").as_bytes() == value)
}
