//! Tells the inputs from what is said about them, among the columns that are no id or answer.

use super::Sample;
use super::draft::Draft;
use crate::package::Role;
use crate::package::hint::Hint;

/// Marks and weights take a few values. A `weight` with more is a measurement.
const MOST_MARKS: usize = 10;

/// What holds for all of those columns.
struct Context {
    has_named_input: bool,
    has_unknown_name: bool,
    /// The inputs are known to be those that are named or passed, and no others.
    are_inputs_known: bool,
}

pub(super) fn pick(draft: &mut Draft<'_>) {
    let open = draft.open();
    if open.is_empty() {
        return;
    }
    let context = Context::new(draft);
    for (position, sample) in &open {
        draft.set(*position, context.role_of(draft, sample));
    }
    if draft.has(Role::Input) || draft.clues.holds_answers {
        return;
    }
    // Whatever it is called, something must be asked.
    let longest = (open.into_iter())
        .filter(|(_, sample)| sample.hint() != Hint::Amount)
        .max_by_key(|(_, sample)| (sample.mean_length(), sample.name()));
    if let Some((position, _)) = longest {
        draft.set(position, Role::Input);
    }
}

impl Context {
    fn new(draft: &Draft<'_>) -> Self {
        let settles_it = |sample: &Sample<'_>| match sample.hint() {
            Hint::WholeInput => true,
            Hint::Input => draft.is_passed(sample),
            _ => false,
        };
        let is_test_data = draft.clues.test_data.is_none();
        let mut hints = draft.open().into_iter().map(|(_, sample)| sample.hint());
        Self {
            has_named_input: draft.has(Role::Input),
            has_unknown_name: hints.any(|hint| hint == Hint::Unknown),
            are_inputs_known: is_test_data && draft.samples.iter().any(settles_it),
        }
    }

    fn role_of(&self, draft: &Draft<'_>, sample: &Sample<'_>) -> Role {
        let is_measurement = || self.has_unknown_name && sample.distinct() > MOST_MARKS;
        match sample.hint() {
            Hint::Amount if sample.is_scalar() && !is_measurement() => Role::Metadata,
            _ if draft.is_passed(sample) => Role::Input,
            Hint::Category if sample.is_scalar() => Role::Metadata,
            Hint::Note | Hint::Rubric => Role::Note,
            Hint::Title | Hint::Prose if self.has_named_input => Role::Note,
            _ if self.are_inputs_known => Role::Note,
            _ => Role::Input,
        }
    }
}
