//! Shortcuts through where a case stands: its row, its id, or a field that numbers it.

use itertools::Itertools;

use super::answers::{Class, Scale};
use super::attempt::{Attempts, Guesses};
use super::bars;
use super::picture::Picture;
use super::shortcut::{Key, Shortcut};
use crate::idx::Idx;
use crate::package::{Mode, Package};
use crate::source::Place;

pub fn try_rows_and_ids(package: &Package, attempts: &mut Attempts<'_>) {
    let answers = attempts.answers;
    // An OI solution is started afresh for each test, and is not told which.
    if answers.len() < bars::ORDERED_CASES || package.manifest.mode == Mode::Oi {
        return;
    }
    let is_shuffled = package.usage.shuffles();
    if !is_shuffled {
        let numbers = (0..answers.len() as u64).collect_vec();
        try_remainders(attempts, &Key::Row, &numbers, None);
        try_runs(attempts, Key::Row, &answers.classes, None);
    }
    let Some(ids) = answers.ids() else {
        return;
    };
    // Ids that count the rows say nothing new, and trying them would only raise the bar.
    if is_shuffled || !count_up(&ids) {
        try_serials(attempts, &Key::Id, &ids, None);
    }
}

/// Tries values that tell the cases apart, such as ids or time stamps.
pub fn try_serials(attempts: &mut Attempts<'_>, key: &Key, values: &[&str], place: Option<&Place>) {
    let numbers = values.iter().map(|value| last_number(value));
    if let Some(numbers) = numbers.collect::<Option<Vec<_>>>() {
        try_remainders(attempts, key, &numbers, place);
    }
    // By length first, so that 9 comes before 10.
    let in_order = values
        .iter()
        .zip(&attempts.answers.classes)
        .sorted_by_key(|(value, _)| (value.len(), **value))
        .map(|(_, class)| *class);
    try_runs(attempts, key.clone(), &in_order.collect_vec(), place);
}

fn try_remainders(attempts: &mut Attempts<'_>, key: &Key, numbers: &[u64], place: Option<&Place>) {
    let answers = attempts.answers;
    if answers.scale == Scale::Quarters {
        return;
    }
    let rounds = (2..=bars::LONGEST_ROUND).chain([answers.labels.len()]);
    let sample = answers.sample(numbers);
    let sample_classes = answers.sample(&answers.classes);
    for round in rounds.unique() {
        // A round must come twice for anything to be learnt.
        if round < 2 || 2 * round > answers.len() {
            continue;
        }
        let remainder = |number: &u64| Idx::new((number % round as u64) as usize);
        let on_sample = Guesses::by_group(sample.iter().map(remainder), &sample_classes);
        if !on_sample.is_promising(bars::LEAD) {
            attempts.add_screened(1);
            continue;
        }
        let guesses = Guesses::by_group(numbers.iter().map(remainder), &answers.classes);
        let picture = || {
            if *key == Key::Row {
                return Picture::strip(answers, &answers.classes);
            }
            let names = (0..round).map(|rest| rest.to_string()).collect_vec();
            Picture::table(
                answers,
                &numbers.iter().map(remainder).collect_vec(),
                &names,
            )
        };
        let shortcut = Shortcut::Remainder(key.clone(), round);
        attempts.add(shortcut, &guesses, bars::LEAD, place.cloned(), picture);
    }
}

fn try_runs(attempts: &mut Attempts<'_>, key: Key, in_order: &[Idx<Class>], place: Option<&Place>) {
    let answers = attempts.answers;
    let previous = [None].into_iter().chain(in_order.iter().copied().map(Some));
    let guesses = Guesses::fixed(previous, in_order);
    let shortcut = match answers.scale {
        // Many short runs, such as each patient's rows, give nothing to start from.
        Scale::Values | Scale::Options if !answers.can_try(answers.len() - guesses.hits) => return,
        Scale::Values | Scale::Options => Shortcut::Neighbour(key),
        Scale::Quarters if guesses.hits + answers.labels.len() == answers.len() => {
            Shortcut::Sorted(key)
        }
        // A quantity that drifts from row to row is what a forecast is about.
        Scale::Quarters => return,
    };
    let picture = || Picture::overview(answers, in_order);
    attempts.add(shortcut, &guesses, bars::LEAD, place.cloned(), picture);
}

fn count_up(ids: &[&str]) -> bool {
    let step = |(last, next): (&&str, &&str)| last_number(next)?.checked_sub(last_number(last)?);
    ids.iter().tuple_windows().all(|pair| step(pair) == Some(1))
}

fn last_number(text: &str) -> Option<u64> {
    let mut numbers = text.rsplit(|character: char| !character.is_ascii_digit());
    numbers.find(|digits| !digits.is_empty())?.parse().ok()
}
