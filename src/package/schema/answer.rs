//! Picks the answer when no column is named as one, or the evaluator uses another.

use std::cmp::Reverse;

use foldhash::HashSet;
use itertools::Itertools;

use super::Sample;
use super::draft::{Draft, Position};
use crate::package::Role;
use crate::package::hint::Hint;

/// What the columns without a role are like, taken together.
struct Candidates<'a> {
    /// Those that are no marks or notes.
    substantial: usize,
    /// There is no other column that could be the input.
    is_alone: bool,
    /// The one that a public table lacks, though it has all the others.
    withheld: Option<Position<'a>>,
    /// The one word among numbers, or the one number among words.
    odd: Option<Position<'a>>,
}

/// How much a column looks like the answer. Earlier fields outweigh later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    is_kept_from_solution: bool,
    is_named_and_read: bool,
    is_compared: bool,
    is_named_like_one: bool,
    is_read: bool,
    is_filled: bool,
    /// The evaluator reads it and it varies, so a category beside it only groups the cases.
    is_read_and_varied: bool,
    is_category: bool,
    is_odd: bool,
    is_short: bool,
    position_in_grid: Option<Position<'a>>,
    length: Reverse<usize>,
    name: &'a str,
}

pub(super) fn pick(draft: &mut Draft<'_>) {
    let open = draft.open();
    if draft.has(Role::Answer) {
        let mut compared = open
            .iter()
            .filter(|(_, it)| is_substantial(it) && draft.is_compared(it));
        if let Some((position, _)) = compared.next()
            && !draft
                .with_role(Role::Answer)
                .any(|named| draft.is_read(named))
        {
            draft.set(*position, Role::Answer);
        }
        return;
    }
    if are_all_labels(draft) {
        let labels = open.iter().filter(|(_, sample)| is_substantial(sample));
        labels.for_each(|(position, _)| draft.set(*position, Role::Answer));
        return;
    }
    let candidates = Candidates::new(draft);
    let best = || {
        let likely = (open.iter()).filter(|(_, sample)| candidates.allow(draft, sample));
        let best =
            likely.max_by_key(|(position, sample)| candidates.rank(draft, *position, sample));
        best.map(|(position, _)| *position)
    };
    if let Some(position) = candidates.withheld.or_else(best) {
        draft.set(position, Role::Answer);
    }
}

/// Whether this is a file of several labels a row, whose inputs are all in a public table.
fn are_all_labels(draft: &Draft<'_>) -> bool {
    let open = draft.open();
    let shares_only_the_id = |names: &HashSet<String>| {
        let is_shared = |sample: &Sample<'_>| names.contains(sample.name());
        draft.samples.iter().any(is_shared) && !open.iter().any(|(_, sample)| is_shared(sample))
    };
    draft.clues.holds_answers
        && !draft.clues.may_lack_answer
        && !draft.has(Role::Input)
        && open.iter().any(|(_, sample)| is_substantial(sample))
        && draft.clues.published.iter().any(shares_only_the_id)
}

fn is_substantial(sample: &Sample<'_>) -> bool {
    !matches!(sample.hint(), Hint::Note | Hint::Amount) || !sample.is_scalar()
}

fn is_named_like_one(sample: &Sample<'_>) -> bool {
    matches!(sample.hint(), Hint::Outcome | Hint::Rubric)
}

impl<'a> Candidates<'a> {
    fn new(draft: &Draft<'a>) -> Self {
        let open = draft.open();
        let substantial = open.iter().filter(|(_, one)| is_substantial(one)).count();
        let lacking_in = |names: &HashSet<String>| {
            let is_shared = |sample: &Sample<'_>| names.contains(sample.name());
            let shares_inputs =
                (draft.samples.iter()).any(|one| one.hint().is_input() && is_shared(one));
            let lacking = open.iter().filter(|(_, sample)| !is_shared(sample));
            let (position, sample) = lacking.exactly_one().ok()?;
            ((open.len() > 1 || shares_inputs) && sample.hint() != Hint::Note).then_some(*position)
        };
        let (numbers, words): (Vec<_>, Vec<_>) =
            open.iter().copied().partition(|(_, one)| one.is_numeric());
        let odd = match (&numbers[..], &words[..]) {
            ([(odd, _)], [_, _, ..]) | ([_, _, ..], [(odd, _)]) => Some(*odd),
            _ => None,
        };
        Self {
            substantial,
            is_alone: substantial <= 1 && !draft.has(Role::Input),
            withheld: draft.clues.published.iter().find_map(lacking_in),
            odd,
        }
    }

    fn allow(&self, draft: &Draft<'_>, sample: &Sample<'_>) -> bool {
        if draft.clues.may_lack_answer {
            return self.is_alone && is_named_like_one(sample);
        }
        if self.is_alone && !draft.clues.holds_answers {
            return false;
        }
        match sample.hint() {
            Hint::Note => false,
            Hint::Amount if sample.is_scalar() => self.is_alone && self.substantial == 0,
            Hint::Prose | Hint::Title => self.is_alone,
            _ => self.is_alone || is_named_like_one(sample) || !draft.is_passed(sample),
        }
    }

    fn rank(&self, draft: &Draft<'_>, position: Position<'a>, sample: &Sample<'a>) -> Rank<'a> {
        Rank {
            is_kept_from_solution: !draft.is_passed(sample),
            is_named_and_read: is_named_like_one(sample) && draft.is_read(sample),
            is_compared: draft.is_compared(sample),
            is_named_like_one: is_named_like_one(sample),
            is_read: draft.is_read(sample),
            is_filled: sample.is_mostly_filled(),
            is_read_and_varied: draft.is_read(sample) && sample.is_mostly_distinct(),
            is_category: sample.hint() == Hint::Category,
            is_odd: self.odd == Some(position) && sample.is_short(),
            is_short: sample.is_short(),
            position_in_grid: sample.is_in_grid.then_some(position),
            length: Reverse(sample.mean_length()),
            name: sample.name(),
        }
    }
}
