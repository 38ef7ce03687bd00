//! Finds files that feed hidden calls, though they were not read as test data.

use std::cmp::Reverse;

use foldhash::HashSet;
use itertools::Itertools;

use super::cases::HiddenCases;
use super::schedule::{Schedule, Subject};
use super::track::Tracker;
use crate::outcome::Run;
use crate::package::{Lookup, Package};
use crate::source::FileName;
use crate::source::json::{Json, Kind, unescape};

/// This many calls are enough to tell.
const SAMPLED_CALLS: usize = 16;
/// A shorter value could be in any file. A lone word could come from a vocabulary.
const MIN_CHARS: usize = 8;

pub fn files_behind(package: &Package, run: &Run) -> Vec<FileName> {
    let read: HashSet<_> = package
        .cases
        .iter()
        .map(|it| &it.record.source.file)
        .collect();
    let is_unread =
        |name: &&String| !name.ends_with(".py") && !read.contains(&package.tree.file_name(name));
    let opened = run.opened.iter().filter(is_unread).collect_vec();
    if opened.is_empty() {
        return Vec::new();
    }
    let needles = inputs_on_no_file(package, run);
    let supplies = |name: &&String| {
        let file = package.tree.find(name);
        let bytes = file.and_then(|file| package.tree.bytes(file).ok());
        let words = words(&unescape(&String::from_utf8_lossy(
            &bytes.unwrap_or_default(),
        )));
        let found = needles.iter().filter(|needle| words.contains(*needle));
        found.count() * 2 > needles.len()
    };
    if needles.len() < 2 {
        return Vec::new();
    }
    let suppliers = opened.into_iter().filter(supplies);
    suppliers.map(|name| package.tree.file_name(name)).collect()
}

/// For calls that fit no case, the longest value that no other call has. A prompt is in them all.
fn inputs_on_no_file(package: &Package, run: &Run) -> Vec<String> {
    let lookup = Lookup::new(&package.cases);
    let (schedule, hidden) = (Schedule::default(), HiddenCases::new(&package.cases));
    let mut tracker = Tracker::new(&schedule, &hidden, &lookup, &[]);
    let calls = run.exchanges.iter().filter(|call| {
        let position = tracker.follow(call);
        matches!(position.subject, Subject::Hidden(_, None)) && position.turn == 0
    });
    let calls = calls.take(SAMPLED_CALLS);
    let values = calls.map(|call| parts(call.args.json())).collect_vec();
    let counts = values.iter().flat_map(|it| it.iter().unique()).counts();
    let longest_own = |values: &Vec<String>| {
        let own = values.iter().filter(|value| counts[value] == 1);
        own.min_by_key(|value| Reverse(value.len())).cloned()
    };
    let needles = values.iter().filter_map(longest_own);
    needles.filter(|it| is_telling(it)).collect()
}

fn is_telling(words: &str) -> bool {
    let words = words.trim();
    words.len() >= MIN_CHARS && !words.chars().all(|c| c.is_ascii_alphabetic())
}

/// Each scalar, and each list of nothing else but numbers, as its words.
fn parts(value: Json<'_>) -> Vec<String> {
    let is_numbers = value.is(Kind::Array) && value.items().all(|item| item.is(Kind::Number));
    if value.is_scalar() || is_numbers {
        return vec![words(&value.text())];
    }
    value.children().flat_map(parts).collect()
}

/// With a space on each side of each, whatever stood between them.
fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric());
    format!(" {} ", words.filter(|word| !word.is_empty()).join(" "))
}
