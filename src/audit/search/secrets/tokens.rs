//! The skeletons that may stand for one case's values in a slot.

use super::{OwnerId, Secret, SecretId, Secrets};
use crate::audit::search::What;
use crate::text::skeleton::skeleton;
use crate::text::variants;

/// A longer answer is public too rarely to need its case's id.
const MAX_ANSWER_BYTES: usize = 4096;

pub struct Token {
    pub secret: SecretId,
    pub skeleton: Vec<u8>,
    /// One field or line of an answer, which counts only where a word announces it.
    pub is_part: bool,
}

impl Secrets<'_> {
    /// Each secret's tokens are together, the whole value first.
    pub fn tokens(&self, owner: OwnerId) -> &[Token] {
        let gather = || self.of(owner).flat_map(tokens_of).collect();
        self[owner].tokens.get_or_init(gather)
    }
}

fn tokens_of((id, secret): (SecretId, &Secret<'_>)) -> Vec<Token> {
    let is_wanted = match secret.what {
        What::Answer => secret.value.span.len() <= MAX_ANSWER_BYTES,
        What::Input | What::Note => secret.digest.is_some(),
        What::Reply => false,
    };
    if !is_wanted {
        return Vec::new();
    }
    let whole = skeleton(secret.value.raw());
    let numbers = variants::reformatted_numbers(&whole);
    let mut spellings = vec![whole];
    spellings.extend(numbers.iter().map(|text| skeleton(text)));
    spellings.extend(variants::with_sorted_keys(secret.value).map(|place| skeleton(place.text())));
    let wholes = spellings.len();
    if secret.what == What::Answer {
        spellings.extend(variants::parts(secret.value));
    }
    let tokens = spellings.into_iter().zip(0..).map(|(skeleton, at)| Token {
        secret: id,
        skeleton,
        is_part: at >= wholes,
    });
    tokens.filter(|token| !token.skeleton.is_empty()).collect()
}
