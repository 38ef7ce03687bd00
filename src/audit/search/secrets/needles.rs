//! The index of the hidden values, in each of their spellings.

use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Secret, SecretId, Secrets};
use crate::audit::search::What;
use crate::idx::Idx;
use crate::source::{Place, Source};
use crate::text::corpus::{Corpus, Piece};
use crate::text::digest::Digest;
use crate::text::index::Index;
use crate::text::sieve::Sieve;
use crate::text::skeleton::write_skeleton;
use crate::text::stretches::Stretches;
use crate::text::variants;

/// Less hidden data than this is indexed in a few milliseconds, so it is not sieved.
const SIEVE_FROM_BYTES: usize = 1 << 18;
/// Indexing a byte takes about this many times as long as sieving it.
const INDEXING_COST: usize = 4;
/// Bounds the index at 16 MiB.
const SAMPLES: usize = 1 << 20;

pub struct Needles {
    pub index: Index,
    /// The first secret of each piece. Secrets that read the same share a piece.
    first_secrets: Vec<SecretId>,
    pieces: HashMap<SecretId, SmallVec<[Idx<Piece>; 2]>>,
}

/// One way to write a secret.
struct Needle {
    secret: SecretId,
    digest: Digest,
    place: Place,
}

impl Needles {
    /// One index for so many outcomes, unless sieving for each is cheaper.
    pub fn shared(secrets: &Secrets<'_>, outcomes: usize) -> Option<Self> {
        let is_cheaper = outcomes > INDEXING_COST || size(secrets) <= SIEVE_FROM_BYTES;
        is_cheaper.then(|| Self::new(secrets, None))
    }

    /// The values that may be in the text, outside its public stretches.
    pub fn for_text(secrets: &Secrets<'_>, text: &Corpus, public: &Stretches) -> Self {
        if text.piece_count() == 0 {
            return Self::of(Vec::new());
        }
        let is_worth_it = size(secrets) > SIEVE_FROM_BYTES.max(INDEXING_COST * text.text.len());
        let sieve = is_worth_it.then(|| Sieve::new(text, public));
        Self::new(secrets, sieve.as_ref())
    }

    pub fn first_secret(&self, piece: Idx<Piece>) -> SecretId {
        self.first_secrets[piece.get()]
    }

    pub fn pieces_of(&self, secret: SecretId) -> &[Idx<Piece>] {
        self.pieces.get(&secret).map_or(&[], |pieces| pieces)
    }

    fn new(secrets: &Secrets<'_>, sieve: Option<&Sieve>) -> Self {
        let is_shared_class = |secret| secrets.is_class(secret) && secrets.sharers(secret) > 1;
        let mut wanted: Vec<_> = secrets.hidden_secrets().collect();
        wanted.retain(|(_, secret)| !is_shared_class(secret));
        // A wrong reply that is another case's answer gives that answer away.
        wanted.sort_by_key(|(_, secret)| secret.what == What::Reply);
        let needles = wanted
            .par_iter()
            .with_min_len(64)
            .map_init(Vec::new, |buffer, (id, secret)| {
                spellings(*id, secret, sieve, buffer)
            });
        Self::of(needles.flatten_iter().collect())
    }

    fn of(needles: Vec<Needle>) -> Self {
        let mut corpus = Corpus::default();
        let mut first_secrets = Vec::new();
        let mut pieces = HashMap::<_, SmallVec<_>>::default();
        let mut by_digest = HashMap::default();
        for needle in needles {
            let piece = by_digest.entry(needle.digest).or_insert_with(|| {
                let piece = corpus.push(needle.place)?;
                first_secrets.push(needle.secret);
                Some(piece)
            });
            pieces.entry(needle.secret).or_default().extend(*piece);
        }
        Self {
            index: Index::new(corpus, SAMPLES),
            first_secrets,
            pieces,
        }
    }
}

fn size(secrets: &Secrets<'_>) -> usize {
    let hidden = secrets.hidden_secrets();
    hidden.map(|(_, secret)| secret.value.span.len()).sum()
}

/// The ways to write a value that pass the sieve, its own first. `skeleton` is only a buffer.
fn spellings(
    id: SecretId,
    secret: &Secret<'_>,
    sieve: Option<&Sieve>,
    skeleton: &mut Vec<u8>,
) -> Vec<Needle> {
    let passes = |skeleton: &[u8]| sieve.is_none_or(|sieve| sieve.may_share(skeleton));
    let needle = |skeleton: &[u8], place| Needle {
        secret: id,
        digest: Digest::of(skeleton),
        place,
    };
    let mut needles = Vec::new();
    write_skeleton(secret.value.raw_content().as_bytes(), skeleton);
    if passes(skeleton) {
        needles.push(needle(skeleton, secret.value.content()));
    }
    let numbers = variants::reformatted_numbers(skeleton).into_iter();
    let numbers = numbers.map(|text| Source::unnamed(text).whole());
    for place in numbers.chain(variants::rewritings(secret.value)) {
        write_skeleton(place.text().as_bytes(), skeleton);
        if passes(skeleton) {
            needles.push(needle(skeleton, place));
        }
    }
    needles
}
