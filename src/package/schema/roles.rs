//! Picks the id, then the answer, then tells inputs from what is said about them.

use std::cmp::Reverse;

use super::{Clues, Sample};
use crate::package::Role;
use crate::package::hint::{Hint, precedence};
use crate::package::table::Naming;

/// Marks and weights take a few values. A `weight` with more is a measurement.
const MOST_MARKS: usize = 10;

struct Schema<'a> {
    samples: &'a [Sample<'a>],
    clues: Clues<'a>,
    /// One for each sample, once it is settled.
    roles: Vec<Option<Role>>,
}

/// How much a column looks like the answer. Earlier fields outweigh later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AnswerRank<'a> {
    is_withheld: bool,
    is_kept_from_solution: bool,
    is_named_like_one: bool,
    is_category: bool,
    /// It is the one word among numbers, or the one number among words.
    stands_out: bool,
    is_short: bool,
    position_in_grid: Option<usize>,
    length: Reverse<usize>,
    name: &'a str,
}

pub(super) fn assign(samples: &[Sample<'_>], clues: Clues<'_>) -> Vec<Role> {
    let mut schema = Schema {
        roles: samples.iter().map(|one| by_name(one, clues)).collect(),
        samples,
        clues,
    };
    schema.pick_id();
    schema.pick_answer();
    schema.pick_inputs();
    let roles = schema.roles.into_iter();
    roles.map(|role| role.unwrap_or(Role::Note)).collect()
}

/// The role of a column whose name leaves no doubt.
fn by_name(sample: &Sample<'_>, clues: Clues<'_>) -> Option<Role> {
    if let Some(role) = clues.test_data.and_then(|roles| roles.get(sample.name())) {
        return Some(*role);
    }
    match sample.hint() {
        Hint::Metadata => Some(Role::Metadata),
        Hint::WholeInput | Hint::Input => Some(Role::Input),
        Hint::Answer => Some(Role::Answer),
        _ if sample.is_empty() && sample.column.naming == Naming::Position => Some(Role::Metadata),
        _ => None,
    }
}

impl<'a> Schema<'a> {
    /// The columns that have no role yet, with their positions.
    fn open(&self) -> impl Iterator<Item = (usize, &'a Sample<'a>)> {
        let samples = self.samples.iter().enumerate();
        samples.filter(|(position, _)| self.roles[*position].is_none())
    }

    fn has(&self, role: Role) -> bool {
        self.roles.contains(&Some(role))
    }

    fn is_passed(&self, sample: &Sample<'_>) -> bool {
        let passed = self.clues.passed;
        passed.is_some_and(|passed| passed.contains(sample.name()))
    }

    fn pick_id(&mut self) {
        let best = self
            .open()
            .filter(|(position, sample)| self.may_be_id(*position, sample))
            .min_by_key(|(_, sample)| {
                let is_key = sample.column.naming == Naming::Key;
                (sample.hint() != Hint::Id, is_key, precedence(sample.name()))
            });
        if let Some((position, sample)) = best
            && !self.has(Role::Id)
        {
            self.roles[position] = Some(self.role_of_id(sample));
        }
        // Beside a plain `id`, a `task_id` only groups cases.
        for (role, sample) in self.roles.iter_mut().zip(self.samples) {
            let is_index = sample.hint() == Hint::MaybeId && sample.column.naming != Naming::Own;
            if sample.hint() == Hint::Id || is_index {
                role.get_or_insert(Role::Metadata);
            }
        }
    }

    fn may_be_id(&self, position: usize, sample: &Sample<'_>) -> bool {
        let tells_rows_apart = || self.samples.len() > 1 && sample.is_unique();
        let is_in_labels = self.clues.holds_answers;
        match sample.hint() {
            Hint::Id => true,
            Hint::Title => self.has(Role::Input) && !self.is_passed(sample),
            Hint::MaybeId => {
                (sample.is_in_grid || is_in_labels) && tells_rows_apart() && !self.is_passed(sample)
            }
            Hint::Unknown if position == 0 && sample.is_in_grid => {
                // Nothing but the values says so, and a bare number may as well be an input.
                let is_likely = if self.samples.len() == 2 {
                    is_in_labels
                } else {
                    !sample.is_numeric()
                };
                is_likely && sample.holds_serials() && tells_rows_apart() && !self.is_passed(sample)
            }
            _ => false,
        }
    }

    /// An id that is the question itself is as secret as the question.
    fn role_of_id(&self, id: &Sample<'a>) -> Role {
        let mut others = self
            .samples
            .iter()
            .filter(|other| other.name() != id.name());
        let may_be_input =
            |(_, other): (usize, &Sample<'_>)| other.name() != id.name() && !other.is_short();
        if !id.holds_phrases() {
            Role::Id
        } else if others.any(|other| other.repeats(id)) {
            Role::Note
        } else if self.has(Role::Input) || self.open().any(may_be_input) {
            Role::Id
        } else {
            Role::Input
        }
    }

    fn pick_answer(&mut self) {
        if self.has(Role::Answer) {
            return;
        }
        let is_substance = |(_, sample): &(usize, &Sample<'_>)| {
            !matches!(sample.hint(), Hint::Note | Hint::Amount) || !sample.is_scalar()
        };
        let substance = self.open().filter(is_substance).count();
        let is_alone = substance <= 1 && !self.has(Role::Input);
        let best = self
            .open()
            .filter(|(_, sample)| self.may_be_answer(sample, is_alone, substance == 0))
            .max_by_key(|(position, sample)| self.rank(*position, sample));
        if let Some((position, _)) = best {
            self.roles[position] = Some(Role::Answer);
        }
    }

    fn may_be_answer(&self, sample: &Sample<'_>, is_alone: bool, is_last_resort: bool) -> bool {
        let is_named_like_one = matches!(sample.hint(), Hint::Outcome | Hint::Rubric);
        if self.clues.test_data.is_some() {
            return is_alone && is_named_like_one;
        }
        if is_alone && !self.clues.holds_answers {
            return false;
        }
        match sample.hint() {
            Hint::Note => false,
            Hint::Amount if sample.is_scalar() => {
                (is_alone && is_last_resort) || self.is_withheld(sample)
            }
            Hint::Prose | Hint::Title if !is_alone => false,
            _ => is_named_like_one || is_alone || !self.is_passed(sample),
        }
    }

    fn rank(&self, position: usize, sample: &Sample<'a>) -> AnswerRank<'a> {
        // Each test stops at the first column that disagrees, which keeps a wide table linear.
        let others = || self.open().filter(|(other, _)| *other != position);
        let is_numeric = sample.is_numeric();
        AnswerRank {
            is_withheld: self.is_withheld(sample),
            is_kept_from_solution: !self.is_passed(sample),
            is_named_like_one: matches!(sample.hint(), Hint::Outcome | Hint::Rubric),
            is_category: sample.hint() == Hint::Category,
            stands_out: others().nth(1).is_some()
                && sample.is_short()
                && others().all(|(_, other)| other.is_numeric() != is_numeric),
            is_short: sample.is_short(),
            position_in_grid: sample.is_in_grid.then_some(position),
            length: Reverse(sample.mean_length()),
            name: sample.name(),
        }
    }

    /// Whether a public table has every open column but this one.
    fn is_withheld(&self, sample: &Sample<'_>) -> bool {
        self.clues.published.iter().any(|names| {
            let is_as_expected = |(_, other): (usize, &Sample<'_>)| {
                names.contains(other.name()) == (other.name() != sample.name())
            };
            self.open().nth(1).is_some() && self.open().all(is_as_expected)
        })
    }

    fn pick_inputs(&mut self) {
        let rest: Vec<_> = self.open().collect();
        if rest.is_empty() {
            return;
        }
        let context = self.context();
        for (position, sample) in &rest {
            self.roles[*position] = Some(self.role_of_rest(sample, &context));
        }
        if self.has(Role::Input) || self.clues.holds_answers {
            return;
        }
        // Whatever it is called, something must be asked.
        let longest = rest
            .into_iter()
            .filter(|(_, sample)| sample.hint() != Hint::Amount)
            .max_by_key(|(_, sample)| (sample.mean_length(), sample.name()));
        if let Some((position, _)) = longest {
            self.roles[position] = Some(Role::Input);
        }
    }

    fn context(&self) -> Context {
        let is_known_input = |sample: &Sample<'_>| match sample.hint() {
            Hint::WholeInput => true,
            Hint::Input => self.is_passed(sample),
            _ => false,
        };
        let is_test_data = self.clues.test_data.is_none();
        Context {
            has_named_input: self.has(Role::Input),
            has_unnamed: self.open().any(|(_, one)| one.hint() == Hint::Unknown),
            rest_are_notes: is_test_data && self.samples.iter().any(is_known_input),
        }
    }

    fn role_of_rest(&self, sample: &Sample<'_>, context: &Context) -> Role {
        match sample.hint() {
            Hint::Amount if sample.is_scalar() => {
                if context.has_unnamed && sample.distinct() > MOST_MARKS {
                    Role::Input
                } else {
                    Role::Metadata
                }
            }
            _ if self.is_passed(sample) => Role::Input,
            Hint::Category if sample.is_scalar() => Role::Metadata,
            Hint::Note | Hint::Rubric => Role::Note,
            Hint::Title | Hint::Prose if context.has_named_input => Role::Note,
            _ if context.rest_are_notes => Role::Note,
            _ => Role::Input,
        }
    }
}

/// What holds for all the columns that are neither id nor answer.
struct Context {
    has_named_input: bool,
    has_unnamed: bool,
    /// The inputs are known to be those that are named or passed, and no others.
    rest_are_notes: bool,
}
