//! Settles which case a match is of, by the matches around it.

use foldhash::{HashMap, HashSet};

use super::Context;
use super::candidate::Candidate;
use crate::audit::search::secrets::OwnerId;
use crate::source::Span;
use crate::text::digest::Digest;
use crate::text::skeleton::words;

/// How many matches on each side of a part are tried as the value that it belongs to.
const NEIGHBOURS: usize = 4;
/// Two texts share a stretch if they share a run of this many words.
const RUN_WORDS: usize = 2;

/// A class that only one case has is a leak by itself, but not in a list of the classes.
pub fn drop_legends(context: &Context<'_>, candidates: &mut Vec<Candidate>) {
    let secrets = context.secrets;
    let mut listed = HashMap::<_, HashSet<_>>::default();
    for occurrence in &context.occurrences {
        let secret = &secrets[occurrence.secret];
        if secrets.is_class(secret) {
            let classes = listed.entry(secret.column).or_default();
            classes.insert(occurrence.digest);
        }
    }
    candidates.retain(|candidate| {
        let secret = &secrets[candidate.secret];
        let listed = listed.get(&secret.column).map_or(0, HashSet::len);
        let is_lone = candidate.is_whole && 2 * listed <= secrets.column(secret).class_count();
        is_lone || !secrets.is_class(secret)
    });
}

/// Gives a value that cases share to the one whose other values stand next to it.
pub fn follow_neighbours(context: &Context<'_>, candidates: &mut [Candidate]) {
    for position in 0..candidates.len() {
        let candidate = candidates[position];
        let own = candidate.owner(context);
        let sides = [position.checked_sub(1), Some(position + 1)];
        let neighbours = sides.map(|side| candidates.get(side?).map(|other| other.owner(context)));
        if candidate.beside == Some(own) || neighbours.contains(&Some(own)) {
            continue;
        }
        let owners = neighbours.into_iter().flatten();
        let mut shared = owners.filter_map(|owner| candidate.of_case(context, owner));
        if let Some(theirs) = shared.find(|theirs| theirs.is_whole) {
            candidates[position] = theirs;
        }
    }
}

/// When a value is printed in pieces, some piece may fit another case as well, or by a word better.
pub fn drop_lookalikes(context: &Context<'_>, candidates: &mut Vec<Candidate>) {
    let mut rivals = Rivals::new(context, candidates);
    let mut kept = Vec::new();
    for (position, candidate) in candidates.iter().enumerate() {
        let near = candidates[position.saturating_sub(NEIGHBOURS)..].iter();
        let mut pieces = near
            .take(2 * NEIGHBOURS + 1)
            .filter(|other| other.is_in_pieces());
        let is_beside_its_case = candidate.beside == Some(candidate.owner(context));
        if is_beside_its_case
            || !pieces.any(|other| rivals.explains(other.owner(context), candidate))
        {
            kept.push(*candidate);
        }
    }
    *candidates = kept;
}

struct Rivals<'a> {
    context: &'a Context<'a>,
    /// How much of each case was found, in bytes.
    support: HashMap<OwnerId, usize>,
    runs: HashMap<OwnerId, HashSet<Digest>>,
}

impl<'a> Rivals<'a> {
    fn new(context: &'a Context<'a>, candidates: &[Candidate]) -> Self {
        let mut support = HashMap::default();
        for candidate in candidates {
            *support.entry(candidate.owner(context)).or_default() += candidate.part.len();
        }
        Self {
            context,
            support,
            runs: HashMap::default(),
        }
    }

    /// Whether a case of which more was found has all of the match, or much more and most of it.
    fn explains(&mut self, rival: OwnerId, candidate: &Candidate) -> bool {
        let context = self.context;
        let own = self.support[&candidate.owner(context)];
        let support = self.support[&rival];
        if support <= own {
            return false;
        }
        let known = self
            .runs
            .entry(rival)
            .or_insert_with(|| runs_of(context, rival));
        let runs = runs(context.text(candidate.found));
        let shared = runs.iter().filter(|run| known.contains(run)).count();
        let is_most = 4 * shared > 3 * runs.len();
        is_most && (shared == runs.len() || support > 2 * own)
    }
}

fn runs_of(context: &Context<'_>, owner: OwnerId) -> HashSet<Digest> {
    let corpus = &context.needles.index.corpus;
    let secrets = context.secrets.of(owner);
    let pieces = secrets.flat_map(|(secret, _)| context.needles.pieces_of(secret));
    pieces
        .flat_map(|piece| runs(corpus.slice(corpus.span_of(*piece))))
        .collect()
}

fn runs(text: &[u8]) -> Vec<Digest> {
    let words: Vec<_> = words(text, Span::new(0, text.len())).collect();
    let runs = words.windows(RUN_WORDS);
    runs.map(|run| Digest::of(&text[run[0].start..run[RUN_WORDS - 1].end]))
        .collect()
}
