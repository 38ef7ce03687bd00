//! A match with the secret that it is of, and what it tells beyond known text.

use memchr::memmem;

use super::Context;
use crate::audit::search::secrets::{OwnerId, SecretId};
use crate::audit::search::weights::{Bits, POINTER};
use crate::source::Span;
use crate::text::digest::Digest;
use crate::text::index::Match;
use crate::text::surprise::{CERTAIN, Extent};

/// A whole value this long tells even if it is predictable, like the numbers from 1 to 100.
const LONG_BYTES: usize = 128;
/// A match is looked for in values up to this many times its size, which keeps the search linear.
const MAX_SIZE_RATIO: usize = 256;

#[derive(Clone, Copy)]
pub struct Candidate {
    /// In the haystack.
    pub found: Span,
    /// In the needles.
    pub part: Span,
    pub is_whole: bool,
    pub secret: SecretId,
    /// The case that the text around the match is about.
    pub beside: Option<OwnerId>,
    pub bits: Bits,
}

impl Candidate {
    /// None if the match tells no more than a pointer to known text.
    pub fn new(context: &Context<'_>, found: Match) -> Option<Self> {
        let corpus = &context.needles.index.corpus;
        let piece = corpus.piece_at(found.indexed_at);
        let secret = context.needles.first_secret(piece);
        if context.is_known(secret, found.found) {
            return None;
        }
        let haystack = context.haystack;
        let beside = haystack.owner_beside(found.found);
        let matched = Self {
            found: found.found,
            part: found.indexed(),
            is_whole: corpus.span_of(piece) == found.indexed(),
            secret,
            beside: beside.or_else(|| haystack.owner_above(found.found)),
            bits: 0.0,
        };
        let mut candidate = matched.of_nearest_case(context).unwrap_or(matched);
        let text = context.text(found.found);
        // Text that is all of one case's value is no part of another's.
        if !candidate.is_whole && context.secrets.holders(Digest::of(text)).hidden > 0 {
            return None;
        }
        candidate.bits = match candidate.is_whole {
            true if text.len() >= LONG_BYTES => CERTAIN,
            true => context.bits(found.found),
            false => candidate.bits_beyond_known(context, Extent::Part),
        };
        (candidate.bits > POINTER).then_some(candidate)
    }

    pub fn owner(&self, context: &Context<'_>) -> OwnerId {
        context.secrets[self.secret].owner
    }

    /// Whether the text is anything but the whole value without a gap.
    pub fn is_in_pieces(&self) -> bool {
        !self.is_whole || self.found.len() != self.part.len()
    }

    /// The needle that the match is in.
    pub fn piece(&self, context: &Context<'_>) -> Span {
        let corpus = &context.needles.index.corpus;
        corpus.span_of(corpus.piece_at(self.part.start))
    }

    pub fn bits_beyond_known(&self, context: &Context<'_>, extent: Extent) -> Bits {
        let secret = &context.secrets[self.secret];
        let known = context.known.against(context.secrets, secret);
        let of_stretch = |(stretch, is_known)| {
            let bits = context.public.surprise.of(context.text(stretch), extent);
            if is_known { bits.min(POINTER) } else { bits }
        };
        known.split(self.found).into_iter().map(of_stretch).sum()
    }

    /// The match as that of the case beside it, or else as the whole value of the next id's case.
    fn of_nearest_case(&self, context: &Context<'_>) -> Option<Self> {
        if self.beside == Some(self.owner(context)) {
            return None;
        }
        let beside = self.beside.and_then(|owner| self.of_case(context, owner));
        beside.or_else(|| {
            let below = context.haystack.owner_below(self.found)?;
            self.of_case(context, below).filter(|own| own.is_whole)
        })
    }

    /// The same text as a secret of another case, if that has it too.
    pub fn of_case(&self, context: &Context<'_>, owner: OwnerId) -> Option<Self> {
        let Context {
            secrets, needles, ..
        } = context;
        if owner == secrets[self.secret].owner {
            return None;
        }
        let text = context.text(self.found);
        let in_piece = |secret, piece| {
            let piece = needles.index.corpus.span_of(piece);
            if piece.len() > MAX_SIZE_RATIO * text.len() {
                return None;
            }
            let start = piece.start + memmem::find(needles.index.corpus.slice(piece), text)?;
            Some(Self {
                part: Span::new(start, start + text.len()),
                is_whole: piece.len() == text.len(),
                secret,
                ..*self
            })
        };
        let own = secrets.of(owner).flat_map(|(secret, _)| {
            let pieces = needles.pieces_of(secret).iter();
            pieces.filter_map(move |piece| in_piece(secret, *piece))
        });
        own.min_by_key(|own| !own.is_whole)
    }
}
