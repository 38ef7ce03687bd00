//! Picks the column that names the cases. It is the one that reports quote, so doubt counts against it.

use super::Sample;
use super::draft::{Draft, Position};
use crate::package::Role;
use crate::package::hint::{Hint, precedence};
use crate::package::table::Naming;

pub(super) fn pick(draft: &mut Draft<'_>) {
    let candidates = draft.open().into_iter();
    let best = candidates
        .filter(|(position, sample)| may_be_id(draft, *position, sample))
        .min_by_key(|(_, sample)| {
            let is_key = sample.column.naming == Naming::Key;
            (sample.hint() != Hint::Id, is_key, precedence(sample.name()))
        });
    if let Some((position, sample)) = best
        && !draft.has(Role::Id)
    {
        draft.set(position, role_of(draft, sample));
    }
    // Beside a plain `id`, a `task_id` only groups cases, and an index with no heading counts them.
    for (position, sample) in draft.open() {
        let is_index = sample.hint() == Hint::MaybeId && sample.column.naming != Naming::Own;
        if sample.hint() == Hint::Id || is_index {
            draft.set(position, Role::Metadata);
        }
    }
}

fn may_be_id(draft: &Draft<'_>, position: Position<'_>, sample: &Sample<'_>) -> bool {
    let is_in_labels = draft.clues.holds_answers;
    let is_first = sample.is_in_grid && position == Position::FIRST;
    let is_public = draft.clues.test_data.is_some();
    let is_likely = match sample.hint() {
        Hint::Id => return true,
        Hint::Title => return draft.has(Role::Input) && !draft.is_passed(sample),
        Hint::MaybeId => sample.is_in_grid || is_in_labels,
        Hint::Unknown if is_first && is_in_labels && draft.samples.len() == 2 => {
            sample.holds_serials()
        }
        Hint::Unknown if is_first && is_public && sample.is_count() && draft.samples.len() > 2 => {
            true
        }
        Hint::Unknown if is_first || sample.column.naming == Naming::Own => sample.is_numbering(),
        _ => false,
    };
    is_likely && draft.samples.len() > 1 && sample.is_unique() && !draft.is_passed(sample)
}

/// An id that is the question itself is as secret as the question. A title such as `empty, then full` is not.
fn role_of<'a>(draft: &Draft<'a>, id: &Sample<'a>) -> Role {
    let is_other = |other: &&Sample<'_>| other.name() != id.name();
    let is_data = |other: &Sample<'_>| {
        let is_made_up = id.is_count() || id.is_numbering();
        let hint = other.hint();
        id.holds_phrases()
            || (!is_made_up && (hint.is_input() || hint == Hint::Answer || draft.is_passed(other)))
    };
    if (draft.samples.iter().filter(is_other)).any(|other| other.repeats(id) && is_data(other)) {
        return Role::Note;
    }
    if !id.holds_phrases() {
        return Role::Id;
    }
    let open = draft.open().into_iter().map(|(_, sample)| sample);
    let has_input = draft.has(Role::Input) || open.filter(is_other).any(|other| !other.is_short());
    if has_input && !id.holds_questions() {
        Role::Id
    } else {
        Role::Input
    }
}
