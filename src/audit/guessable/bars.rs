//! Every bar that a shortcut must clear, with its reason.

use std::ops::RangeInclusive;

/// One answer is too common at this share: a line of code then passes for a fair solution.
pub const CONSTANT_PERCENT: usize = 70;
/// A smaller set is a handful of chosen cases, which nobody balances.
pub const CONSTANT_CASES: usize = 10;

/// Luck must do as well in at most 1 of 100 sound packages. That is a bound, and a loose one.
/// A stricter bar would pass 20 rows that are sorted by answer.
pub const LUCK_BITS: f64 = 6.65;

/// A shortcut's lead is how much of the way it goes from chance to every answer. In a large set a
/// slight lead is beyond luck, and still wins no contest.
pub const LEAD: f64 = 0.4;
/// An input with an ordinary name may be the task, and is meant to say much about the answer. It
/// is a fault only if it leaves next to nothing to solve.
pub const LEAD_OF_INPUT: f64 = 0.8;

/// With no public rows to learn from, a contestant can try out this many values or runs for each
/// class, as when three subtasks are each sorted.
pub const GROUPS_PER_CLASS: usize = 3;
/// A value that is right this often wherever it is on both sides names what its rows are about.
pub const SURE_SHARE: f64 = 0.95;
/// A longer value is a text, and a copy of one is another rule's.
pub const LONGEST_NAME: usize = 40;

/// A dozen cases that are written by hand often take the classes in turn, or one after another.
pub const ORDERED_CASES: usize = 16;
/// Dealing rows in turn repeats after one round of the classes, which is tried whatever its
/// length. Shorter rounds cover patterns such as A, A, B, and the id's last digit.
pub const LONGEST_ROUND: usize = 10;

/// Shortcuts are first tried on cases drawn by lot, and only those that lead there are tried in
/// full. Any lead above shows in the fewest, and in the most even among hundreds of categories.
const SCREENED_CASES: RangeInclusive<usize> = 500..=2000;
/// The sample is held in memory, so a table as wide as an image gets a smaller one.
const SCREENED_VALUES: usize = 400_000;
/// A sample may fall short of the whole, so this share of the lead is enough there.
pub const SCREENED_SHARE: f64 = 0.5;
/// Lists longer than this are the task's data, so only their first items and the last are tried.
pub const LIST_ITEMS: usize = 4;
/// More options than this are a list to search, and no multiple choice.
pub const MOST_OPTIONS: usize = 10;

/// How many cases to screen, if each has so many values.
pub fn screened_cases(width: usize) -> usize {
    (SCREENED_VALUES / width.max(1)).clamp(*SCREENED_CASES.start(), *SCREENED_CASES.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_very_wide_table_is_screened_on_fewer_cases() {
        let widths = [0, 200, 400, 100_000];
        assert_eq!(widths.map(screened_cases), [2000, 2000, 1000, 500]);
    }
}
