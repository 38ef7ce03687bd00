//! The index of the hidden values that may be in the text.

use foldhash::HashMap;
use rayon::prelude::*;

use super::cast::{Cast, print_of};
use crate::source::json::Json;
use crate::source::{Place, Source};
use crate::text::corpus::Corpus;
use crate::text::cover::Cover;
use crate::text::index::Index;
use crate::text::sieve::Sieve;
use crate::text::skeleton::write_skeleton;
use crate::text::variants;

/// Hidden data below this size is indexed without sieving.
const SIEVE_FROM_BYTES: usize = 1 << 18;
const SAMPLES: usize = 1 << 20;

pub struct Needles {
    pub index: Index,
    /// For each piece, its first secret. Secrets that are equal share a piece.
    pub secret_of: Vec<usize>,
    pub piece_of: HashMap<usize, crate::idx::Idx<crate::text::corpus::Piece>>,
}

/// One way to write a secret.
struct Needle {
    secret: usize,
    print: u64,
    place: Place,
}

impl Needles {
    pub fn new(cast: &Cast<'_>, searched: &[(&Corpus, &Cover)]) -> Self {
        let secrets: Vec<_> = cast.hidden_secrets().collect();
        let size: usize = secrets
            .iter()
            .map(|(_, secret)| secret.value.span.len())
            .sum();
        let searched_size: usize = searched.iter().map(|(corpus, _)| corpus.text.len()).sum();
        let sieve =
            (size > SIEVE_FROM_BYTES && size > 4 * searched_size).then(|| Sieve::new(searched));
        let shortlist: Vec<_> = secrets
            .par_iter()
            .with_min_len(64)
            .filter(|(_, secret)| !cast.is_label(secret))
            .map_init(Vec::new, |buffer, (index, secret)| {
                shortlisted(*index, secret.value, sieve.as_ref(), buffer)
            })
            .flatten_iter()
            .collect();

        let (mut corpus, mut secret_of) = (Corpus::default(), Vec::new());
        let (mut piece_of, mut by_print) = (HashMap::default(), HashMap::default());
        for Needle {
            secret,
            print,
            place,
        } in shortlist
        {
            let piece = by_print
                .entry(print)
                .or_insert_with(|| corpus.push(place).inspect(|_| secret_of.push(secret)));
            if let Some(piece) = *piece {
                piece_of.entry(secret).or_insert(piece);
            }
        }
        Self {
            index: Index::new(corpus, SAMPLES),
            secret_of,
            piece_of,
        }
    }
}

/// The ways to write a value that pass the sieve, its own first. `skeleton` is only a buffer.
fn shortlisted(
    secret: usize,
    value: Json<'_>,
    sieve: Option<&Sieve>,
    skeleton: &mut Vec<u8>,
) -> Vec<Needle> {
    let passing = |skeleton: &[u8]| {
        sieve
            .is_none_or(|sieve| sieve.may_share(skeleton))
            .then(|| print_of(skeleton))
    };
    write_skeleton(value.raw_content().as_bytes(), skeleton);
    let mut needles = Vec::from_iter(passing(skeleton).map(|print| Needle {
        secret,
        print,
        place: value.content(),
    }));
    let rounded = variants::rounded(skeleton)
        .into_iter()
        .map(|text| Source::unnamed(text).whole());
    for place in rounded.chain(variants::with_sorted_keys(value)) {
        write_skeleton(place.text().as_bytes(), skeleton);
        needles.extend(passing(skeleton).map(|print| Needle {
            secret,
            print,
            place,
        }));
    }
    needles
}
