//! Multiple choice: tries the longest option and the shortest.

use itertools::Itertools;

use super::answers::number;
use super::attempt::{Attempts, Guesses};
use super::bars;
use super::picture::Picture;
use super::shortcut::Shortcut;
use crate::idx::Idx;

pub fn try_lengths(attempts: &mut Attempts<'_>) {
    let answers = attempts.answers;
    let Some(choices) = &answers.choices else {
        return;
    };
    let truth = choices
        .iter()
        .map(|choice| Idx::new(choice.right))
        .collect_vec();
    let longest = choices
        .iter()
        .map(|choice| choice.only(choice.lengths.iter().max()));
    let shortest = choices
        .iter()
        .map(|choice| choice.only(choice.lengths.iter().min()));
    for (shortcut, picks) in [
        (Shortcut::LongestOption, longest.collect_vec()),
        (Shortcut::ShortestOption, shortest.collect_vec()),
    ] {
        let guesses = Guesses::fixed(picks.iter().map(|pick| pick.map(Idx::new)), &truth);
        let picture = || {
            let name = |pick: &Option<usize>| pick.map(|pick| format!("#{}", pick + 1));
            let (groups, names) = number(picks.iter().map(|pick| name(pick).unwrap_or_default()));
            Picture::table(answers, &groups, &names)
        };
        attempts.add(shortcut, &guesses, bars::LEAD, None, picture);
    }
}
