//! Goes through two values side by side.

use std::time::Instant;

use foldhash::HashMap;
use itertools::{EitherOrBoth, Itertools};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::text::TextDifference;
use super::value::{self, Leaves};
use super::{Change, Difference, Fact, MAX_CHANGES, Unit, What, literal};
use crate::source::json::{Json, Kind, Pointer, Step};

/// Strings up to this many characters are shown whole, side by side. Longer ones are compared as text.
const SHORT_STRING: usize = 24;

pub struct Walk {
    deadline: Instant,
    path: Pointer,
    found: Difference,
    largest_error: f64,
    /// How many of each kind of change there are. Of those changed, `numbers` are numbers.
    changed: usize,
    numbers: usize,
    missing: usize,
    extra: usize,
    moved: usize,
}

impl Walk {
    pub fn compare(pair: [Json<'_>; 2], deadline: Instant) -> Difference {
        let mut walk = Self {
            deadline,
            path: Pointer::default(),
            found: Difference::default(),
            largest_error: 0.0,
            changed: 0,
            numbers: 0,
            missing: 0,
            extra: 0,
            moved: 0,
        };
        walk.values(pair);
        walk.found.summary = walk.summary(pair);
        walk.found.largest.take_if(|_| walk.numbers < 2);
        walk.found
    }

    fn summary(&self, pair: [Json<'_>; 2]) -> Vec<Fact> {
        let kinds = pair.map(Json::kind);
        if self.found.is_none() {
            return vec![Fact::Equal];
        } else if kinds[0] != kinds[1] {
            return vec![Fact::Kinds(kinds)];
        } else if self.changed + self.missing + self.extra == 0 {
            return vec![Fact::OnlyOrder(self.moved, Unit::Items)];
        } else if pair[0].is_scalar() && self.largest_error > 0.0 {
            return vec![Fact::Error(self.largest_error)];
        }
        let leaves = Leaves::of(pair[0]);
        let unit = if leaves.numbers == leaves.all {
            Unit::Numbers
        } else {
            Unit::Values
        };
        let changed = self.changed + self.moved;
        let largest = self.found.largest.as_ref();
        let facts = [
            sizes(pair),
            (changed > 0).then_some(Fact::Changed(changed, leaves.all, unit)),
            (self.missing > 0).then_some(Fact::Missing(self.missing)),
            (self.extra > 0).then_some(Fact::Extra(self.extra)),
            largest.map(|at| Fact::LargestError(self.largest_error, at.path.clone())),
        ];
        facts.into_iter().flatten().collect()
    }

    fn values(&mut self, pair: [Json<'_>; 2]) {
        match pair.map(Json::kind) {
            _ if pair[0].raw() == pair[1].raw() => {}
            [Kind::Array, Kind::Array] => self.lists(pair),
            [Kind::Object, Kind::Object] => self.objects(pair),
            [Kind::Number, Kind::Number] => self.numbers(pair),
            [Kind::String, Kind::String] => self.strings(pair),
            _ => self.replaced(pair),
        }
    }

    fn numbers(&mut self, pair: [Json<'_>; 2]) {
        let written = pair.map(Json::raw);
        if value::are_equal_numbers(written) {
            return;
        }
        let error = value::error(written).filter(|error| error.abs() > 0.0);
        let what = || What::Replaced(pair.map(Json::place), error);
        self.changed += 1;
        self.numbers += 1;
        self.note(what);
        if let Some(error) = error.filter(|error| error.abs() > self.largest_error) {
            self.largest_error = error.abs();
            self.found.largest = Some(self.here(what()));
        }
    }

    /// A string that holds a structure, as a tool call's arguments do, is gone into.
    fn strings(&mut self, pair: [Json<'_>; 2]) {
        let [expected, actual] = pair.map(Json::text);
        if expected == actual {
            return;
        }
        // Each string starts the parser's count of levels again, so the path must bound them.
        if self.path.0.len() < literal::MAX_DEPTH
            && let [Some(expected), Some(actual)] = pair.map(literal::structure_in)
        {
            return self.values([expected.json(), actual.json()]);
        }
        if expected.chars().count().max(actual.chars().count()) <= SHORT_STRING {
            return self.replaced(pair);
        }
        self.changed += 1;
        let deadline = self.deadline;
        self.note(|| What::Text(TextDifference::between([&expected, &actual], deadline)));
    }

    fn objects(&mut self, pair: [Json<'_>; 2]) {
        let [expected, actual] = pair.map(value::members);
        let mut unpaired: HashMap<_, _> = actual.iter().cloned().collect();
        for (name, value) in expected {
            let sides = match unpaired.remove(&name) {
                Some(other) => EitherOrBoth::Both(value, other),
                None => EitherOrBoth::Left(value),
            };
            self.part(Step::Key(name.into_owned()), sides);
        }
        for (name, value) in actual {
            if unpaired.contains_key(&name) {
                self.part(Step::Key(name.into_owned()), EitherOrBoth::Right(value));
            }
        }
    }

    fn lists(&mut self, pair: [Json<'_>; 2]) {
        let [expected, actual] = pair.map(|list| list.items().collect_vec());
        let [old, new] = [&expected, &actual]
            .map(|items| items.iter().copied().map(value::digest).collect_vec());
        if old.len() != new.len() {
            if !self.path.0.is_empty() {
                self.note(|| What::Lengths([old.len(), new.len()]));
            }
            return self.line_up([&expected, &actual], [&old, &new]);
        }
        let unequal = (0..old.len())
            .filter(|at| old[*at] != new[*at])
            .collect_vec();
        let sorted = |digests: &[u64]| unequal.iter().map(|at| digests[*at]).sorted().collect_vec();
        let is_reordered = !unequal.is_empty() && sorted(&old) == sorted(&new);
        if is_reordered && !self.path.0.is_empty() {
            self.note(|| What::Reordered);
        }
        for at in unequal {
            let items = [expected[at], actual[at]];
            self.path.0.push(Step::Index(at));
            if is_reordered {
                self.moved += 1;
                self.note(|| What::Replaced(items.map(Json::place), None));
            } else {
                self.values(items);
            }
            self.path.0.pop();
        }
    }

    /// So that one item too few is one change, and not one for every item after it.
    fn line_up(&mut self, [expected, actual]: [&[Json<'_>]; 2], [old, new]: [&[u64]; 2]) {
        for run in capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(self.deadline)) {
            if run.tag() == DiffTag::Equal {
                continue;
            }
            for places in run.old_range().zip_longest(run.new_range()) {
                let at = places.reduce(|in_answer, _| in_answer);
                let sides = places.map_any(|at| expected[at], |at| actual[at]);
                self.part(Step::Index(at), sides);
            }
        }
    }

    fn part(&mut self, step: Step, sides: EitherOrBoth<Json<'_>>) {
        self.path.0.push(step);
        match sides {
            EitherOrBoth::Both(expected, actual) => self.values([expected, actual]),
            EitherOrBoth::Left(expected) => {
                self.missing += 1;
                self.note(|| What::Missing(expected.place()));
            }
            EitherOrBoth::Right(actual) => {
                self.extra += 1;
                self.note(|| What::Extra(actual.place()));
            }
        }
        self.path.0.pop();
    }

    fn replaced(&mut self, pair: [Json<'_>; 2]) {
        self.changed += 1;
        self.note(|| What::Replaced(pair.map(Json::place), None));
    }

    fn note(&mut self, what: impl FnOnce() -> What) {
        if self.found.changes.len() < MAX_CHANGES {
            self.found.changes.push(self.here(what()));
        } else {
            self.found.unlisted += 1;
        }
    }

    fn here(&self, what: What) -> Change {
        let path = self.path.dotted();
        Change { path, what }
    }
}

/// The shapes of two arrays, or else the lengths of two lists, if they differ.
fn sizes(pair: [Json<'_>; 2]) -> Option<Fact> {
    let shapes = pair.map(value::shape);
    let lengths = [*shapes[0].first()?, *shapes[1].first()?];
    // A list of rows of unequal lengths has only one axis, though its items are no scalars.
    let is_whole =
        |side: usize| shapes[side].iter().product::<usize>() == Leaves::of(pair[side]).all;
    let has_axes = shapes.iter().any(|shape| shape.len() > 1);
    if shapes[0] != shapes[1] && has_axes && is_whole(0) && is_whole(1) {
        return Some(Fact::Shapes(shapes));
    }
    (lengths[0] != lengths[1]).then_some(Fact::Lengths(lengths, Unit::Items))
}
