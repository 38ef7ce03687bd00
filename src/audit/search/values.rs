//! Finds hidden values, whole or in part, that are telling by themselves.

use foldhash::HashSet;
use memchr::memmem;
use rayon::prelude::*;

use super::cast::Provenance;
use super::needles::Needles;
use super::{Hunt, Sighting};
use crate::source::{Place, Span};
use crate::text::cover::Cover;
use crate::text::index::Match;
use crate::text::spelling;
use crate::text::surprise::{CERTAIN, Extent};

/// What it costs to point at a stretch of public text instead of spelling it out.
const POINTER_BITS: f32 = 10.0;
/// A whole value this long is telling even if it is predictable, like the numbers from 1 to 100.
const LONG_BYTES: usize = 128;
/// Parts of one value this close together are one exposure.
const MAX_GAP: usize = 96;

/// The bits that a match needs beyond the bar for a whole value, by what else speaks for it.
mod handicap {
    pub const PREFIX_BESIDE_ITS_CASE: f32 = 3.0;
    pub const ITEM_OR_LINE: f32 = 5.0;
    pub const PREFIX_OR_BESIDE_ITS_CASE: f32 = 8.0;
    pub const ANY_PART: f32 = 18.0;
    /// Replies to samples resemble hidden data by nature.
    pub const ABOUT_A_SAMPLE: f32 = 16.0;
}

#[derive(Clone, Copy)]
struct Candidate {
    found: Span,
    /// The part of the needles' corpus that was found.
    part: Span,
    secret: usize,
    owner: Option<usize>,
    bits: f32,
}

pub fn find(hunt: &Hunt<'_>, needles: &Needles) -> Vec<Sighting> {
    let matches = needles.index.scan(&hunt.haystack.corpus);
    let mut candidates: Vec<_> = matches
        .par_iter()
        .with_min_len(64)
        .filter_map(|found| weigh(hunt, needles, *found))
        .collect();
    candidates.sort_by_key(|candidate| (candidate.secret, candidate.found));
    candidates.dedup_by(|next, chain| {
        let corpus = &hunt.haystack.corpus;
        let goes_on = next.secret == chain.secret
            && next.found.start <= chain.found.end + MAX_GAP
            && next.part.start > chain.part.start
            && corpus.piece_at(next.found.start) == corpus.piece_at(chain.found.start)
            && needles.index.corpus.piece_at(next.part.start)
                == needles.index.corpus.piece_at(chain.part.start)
            && next.part.end > chain.part.end;
        if goes_on {
            chain.bits = (chain.bits + next.bits - POINTER_BITS)
                .max(chain.bits)
                .max(next.bits);
            (chain.found, chain.part) = (chain.found.join(next.found), chain.part.join(next.part));
        }
        goes_on
    });
    let stock_phrases = stock_phrases(hunt, &candidates);
    let judged = |candidate: Candidate| {
        let is_stock = stock_phrases.contains(hunt.haystack.corpus.slice(candidate.found));
        judge(hunt, needles, candidate, is_stock)
    };
    candidates
        .into_par_iter()
        .with_min_len(64)
        .filter_map(judged)
        .collect()
}

/// Matches that stand beside other cases too, so that standing beside their own says nothing.
fn stock_phrases<'a>(hunt: &Hunt<'a>, candidates: &[Candidate]) -> HashSet<&'a [u8]> {
    let is_astray = |candidate: &&Candidate| {
        candidate
            .owner
            .is_some_and(|at| at != hunt.cast.secrets[candidate.secret].subject)
    };
    candidates
        .iter()
        .filter(is_astray)
        .map(|candidate| hunt.haystack.corpus.slice(candidate.found))
        .collect()
}

/// Names the secret that a match is of, and counts what it tells beyond known text.
fn weigh(hunt: &Hunt<'_>, needles: &Needles, found: Match) -> Option<Candidate> {
    let (corpus, text) = (
        &needles.index.corpus,
        hunt.haystack.corpus.slice(found.found),
    );
    if hunt.public_cover.contains(found.found) || hunt.public.contains(text) {
        return None;
    }
    let owner = hunt.haystack.owner_of(found.found);
    let matched = (
        needles.secret_of[corpus.piece_at(found.indexed_at).get()],
        found.indexed(),
    );
    let is_whole = |part: Span| corpus.span_of(corpus.piece_at(part.start)) == part;
    let owners = owner
        .filter(|owner| *owner != hunt.cast.secrets[matched.0].subject)
        .into_iter()
        .flat_map(|owner| hunt.cast.secrets_of(owner));
    let mut also_owners = owners.filter_map(|(secret, _)| {
        let piece = Some(corpus.span_of(*needles.piece_of.get(&secret)?))
            .filter(|piece| piece.len() <= 64 * text.len())?;
        let at = piece.start + memmem::find(corpus.slice(piece), text)?;
        Some((secret, Span::new(at, at + text.len())))
            .filter(|(_, part)| is_whole(*part) || !is_whole(matched.1))
    });
    let (secret, part) = also_owners.next().unwrap_or(matched);

    let echoed = match hunt.cast.secrets[secret].provenance {
        Provenance::Package => None,
        Provenance::Call => Some(&hunt.visible_calls_cover),
        Provenance::Reply => Some(&hunt.visible_replies_cover),
    };
    let bits = if echoed.is_some_and(|cover| cover.contains(found.found)) {
        0.0
    } else if !is_whole(part) {
        let beyond = |cover| bits_beyond(hunt, cover, found.found, Extent::Part);
        echoed
            .map_or(CERTAIN, beyond)
            .min(beyond(&hunt.public_cover))
    } else if text.len() >= LONG_BYTES {
        CERTAIN
    } else {
        hunt.surprise.of(text, Extent::Whole)
    };
    (bits > POINTER_BITS).then_some(Candidate {
        found: found.found,
        part,
        secret,
        owner,
        bits,
    })
}

fn bits_beyond(hunt: &Hunt<'_>, cover: &Cover, span: Span, extent: Extent) -> f32 {
    let of_stretch = |(stretch, is_known): (Span, bool)| {
        let bits = hunt
            .surprise
            .of(hunt.haystack.corpus.slice(stretch), extent);
        if is_known {
            bits.min(POINTER_BITS)
        } else {
            bits
        }
    };
    cover.split(span).into_iter().map(of_stretch).sum()
}

fn judge(
    hunt: &Hunt<'_>,
    needles: &Needles,
    Candidate {
        found,
        part,
        secret,
        owner,
        bits,
    }: Candidate,
    is_stock_phrase: bool,
) -> Option<Sighting> {
    let corpus = &needles.index.corpus;
    let (piece, value) = (corpus.piece_at(part.start), hunt.cast.secrets[secret].value);
    let is_whole =
        corpus.span_of(piece) == part && hunt.haystack.corpus.slice(found) == corpus.slice(part);
    let about_a_sample = owner.is_some_and(|owner| !hunt.cast.is_hidden(owner));
    let bar = hunt.bar
        + if about_a_sample {
            handicap::ABOUT_A_SAMPLE
        } else {
            0.0
        };
    let (is_prefix, is_beside_its_case) = (
        corpus.span_of(piece).start == part.start,
        owner == Some(hunt.cast.secrets[secret].subject),
    );
    let for_a_part = match (is_prefix, is_beside_its_case) {
        (true, true) if !is_stock_phrase => handicap::PREFIX_BESIDE_ITS_CASE,
        (true, _) | (_, true) => handicap::PREFIX_OR_BESIDE_ITS_CASE,
        (false, false) => handicap::ANY_PART,
    };
    let is_item = |source: &Place| {
        let is_key = source
            .text_after()
            .trim_start_matches('\\')
            .starts_with("\":");
        !is_key && spelling::is_delimited(source, corpus.place_of(piece).span)
    };
    let is_telling_item = || {
        let bits = if found.len() == part.len() {
            bits.max(bits_beyond(hunt, &hunt.public_cover, found, Extent::Whole))
        } else {
            bits
        };
        bits >= bar + handicap::ITEM_OR_LINE && is_item(&corpus.source_of(part))
    };
    let is_telling = if is_whole {
        bits >= bar
    } else {
        bits >= bar + for_a_part || is_telling_item()
    };
    is_telling.then(|| {
        // The piece may be a rewriting of this secret, or another case's copy of it.
        let own = Some(corpus.source_of(part)).filter(|own| value.place().contains(own));
        Sighting::by_content(hunt, secret, found, own, is_whole)
    })
}
