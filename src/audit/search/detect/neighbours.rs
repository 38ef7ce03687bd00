//! Finds values that nearly tell by themselves, with the help of what stands next to them: a word
//! that announces them, or other values of the same case.

use foldhash::HashSet;

use super::context::Occurrence;
use super::{Context, Sighting};
use crate::audit::search::Detector;
use crate::audit::search::secrets::{OwnerId, SecretId};
use crate::audit::search::weights::{self, Bits};
use crate::source::Span;

/// How far apart the values of one case may stand, in bytes of skeleton: a few words of a message.
const REACH: usize = 48;

pub fn find(context: &Context<'_>, earlier: &[Sighting]) -> Vec<Sighting> {
    let seen: HashSet<_> = earlier.iter().map(|sighting| sighting.secret).collect();
    let mut sightings = Vec::new();
    for seed in &context.occurrences {
        let secret = &context.secrets[seed.secret];
        let is_one_character = seed.span.len() <= "7 ".len();
        if seed.holders.hidden > 1 || is_one_character || context.secrets.is_class(secret) {
            continue;
        }
        // A value that tells by itself and is not among the sightings was explained by another.
        if context.bits(seed.span) >= context.bar && !seen.contains(&seed.secret) {
            continue;
        }
        let group = group(context, seed, secret.owner);
        let bits = weigh(context, &group, secret.owner);
        let could_be = |(secret, span): &(SecretId, Span)| context.could_be(*secret, *span);
        if bits >= context.bar
            && !context.is_known(seed.secret, seed.span)
            && !context.is_about_a_sample(seed.span)
            && group.iter().all(could_be)
        {
            let sighting = |(secret, span)| context.tied(Detector::Neighbours, secret, span, bits);
            sightings.extend(group.into_iter().filter_map(sighting));
        }
    }
    sightings
}

/// The seed, and the other values of its case that follow it closely on its line.
fn group(context: &Context<'_>, seed: &Occurrence, owner: OwnerId) -> Vec<(SecretId, Span)> {
    let line = context.haystack.line_at(seed.span.start);
    let near = Span::new(seed.span.end, line.end.min(seed.span.end + REACH));
    let others = context
        .secrets
        .of(owner)
        .filter(|(id, _)| *id != seed.secret);
    let near = context.occurrences_in(near);
    let mut group = vec![(seed.secret, seed.span)];
    for (id, secret) in others {
        // Each value found leaves room for one more that is not the case's, such as the reply.
        let mut tried = near.iter().take(2 * group.len() + 1);
        let is_free = |span| group.iter().all(|(_, taken)| *taken != span);
        let found = tried.find(|one| Some(one.digest) == secret.digest && is_free(one.span));
        group.extend(found.map(|one| (id, one.span)));
    }
    group
}

fn weigh(context: &Context<'_>, group: &[(SecretId, Span)], owner: OwnerId) -> Bits {
    let mut bits = 0.0;
    for &(secret, span) in group {
        bits += context
            .secrets
            .rarity(&context.secrets[secret], context.bits(span));
        if context.is_announced(secret, span.start) {
            bits += weights::ANNOUNCED;
        }
    }
    // One value beside its id is for the slots to judge, which know how often it is not there.
    if let [(_, first), _, ..] = group
        && context.haystack.owner_beside(*first) == Some(owner)
    {
        bits += context.bar - weights::TIED_BAR;
    }
    bits
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::audit::search::Detector;
    use crate::audit::search::testing::Cases;

    fn sums() -> Cases {
        let hidden = json!([["5 2", 7], ["25 17", 42], ["4000 821", 4821]]);
        Cases::new(Detector::Neighbours, json!([]), hidden)
    }

    #[test]
    fn a_word_or_another_value_makes_up_what_a_value_lacks() {
        sums().assert_finds("the answer is 4821", "h3");
        sums().assert_finds("add(25, 17) gave 40, not 42", "h2");
        sums().assert_quiet("pid 4821\n25 17\n42");
    }

    #[test]
    fn two_values_need_less_beside_their_id() {
        sums().assert_finds("h1 5 2 -> 7", "h1");
        sums().assert_quiet("5 2 -> 7");
    }
}
