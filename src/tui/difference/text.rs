//! Two texts by lines, and within a changed line by words.

use std::ops::Range;
use std::time::Instant;

use itertools::{EitherOrBoth, Itertools};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};
use unicode_segmentation::UnicodeSegmentation;

use super::{Fact, MAX_CHANGES, Unit};

/// In a word with more bytes than this, such as a digest or a gene, only what differs is marked.
const LONGEST_WORD: usize = 20;

pub struct TextDifference {
    pub summary: Vec<Fact>,
    pub stretches: Vec<Stretch>,
    /// How many more lines have changed.
    pub unlisted: usize,
    /// Neither text has a second line.
    pub is_one_line: bool,
}

pub enum Stretch {
    /// Lines with their line feeds, and the number of the first in the answer.
    Equal(usize, String),
    /// The answer's line, the reply's line, or the one and then the other.
    Changed(EitherOrBoth<Line>),
}

pub struct Line {
    /// From 1.
    pub number: usize,
    /// With its line feed.
    pub text: String,
    /// In order, and apart. One is empty where the other line has something more.
    pub marks: Vec<Range<usize>>,
}

impl TextDifference {
    pub fn between(pair: [&str; 2], deadline: Instant) -> Self {
        let [old, new] = pair.map(|text| text.split_inclusive('\n').collect_vec());
        let mut difference = Self {
            summary: Vec::new(),
            stretches: Vec::new(),
            unlisted: 0,
            is_one_line: old.len().max(new.len()) <= 1,
        };
        let runs = if difference.is_one_line && pair[0] != pair[1] {
            let lines = marked([(1, pair[0]), (1, pair[1])], deadline);
            difference.stretches.push(Stretch::Changed(lines));
            Vec::new()
        } else {
            line_up(&old, &new, deadline)
        };
        for run in &runs {
            difference.add(run, [&old, &new], deadline);
        }
        difference.summary = match lone_cause(pair, [&old, &new]) {
            Some(cause) => vec![cause],
            None if difference.is_one_line => summary_of_line(pair, deadline),
            None => summary_of_lines(&runs, [old.len(), new.len()]),
        };
        difference
    }

    fn add(&mut self, run: &DiffOp, [old, new]: [&[&str]; 2], deadline: Instant) {
        if run.tag() == DiffTag::Equal {
            if self.unlisted == 0 {
                let text = old[run.old_range()].concat();
                let first = run.old_range().start + 1;
                self.stretches.push(Stretch::Equal(first, text));
            }
            return;
        }
        for places in run.old_range().zip_longest(run.new_range()) {
            if self.stretches.len() >= MAX_CHANGES {
                self.unlisted += 1;
                continue;
            }
            let lines = match places.map_any(|at| (at + 1, old[at]), |at| (at + 1, new[at])) {
                EitherOrBoth::Both(old, new) => marked([old, new], deadline),
                lone => lone.map_any(Line::unpaired, Line::unpaired),
            };
            self.stretches.push(Stretch::Changed(lines));
        }
    }
}

impl Line {
    fn plain((number, text): (usize, &str)) -> Self {
        Self {
            number,
            text: text.to_owned(),
            marks: Vec::new(),
        }
    }

    /// A blank line is marked, or there would be nothing to see.
    fn unpaired((number, text): (usize, &str)) -> Self {
        Self {
            marks: Vec::from_iter(text.trim().is_empty().then_some(0..text.len())),
            ..Self::plain((number, text))
        }
    }
}

fn line_up(old: &[&str], new: &[&str], deadline: Instant) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}

/// Two numbered lines, with the words marked that they don't share.
fn marked(pair: [(usize, &str); 2], deadline: Instant) -> EitherOrBoth<Line> {
    let [mut old, mut new] = pair.map(Line::plain);
    let [old_words, new_words] = pair.map(|(_, text)| text.split_word_bounds().collect_vec());
    let bytes = |words: &[&str]| words.iter().map(|word| word.len()).sum::<usize>();
    let (mut old_at, mut new_at) = (0, 0);
    for run in line_up(&old_words, &new_words, deadline) {
        let old_part = old_at..old_at + bytes(&old_words[run.old_range()]);
        let new_part = new_at..new_at + bytes(&new_words[run.new_range()]);
        (old_at, new_at) = (old_part.end, new_part.end);
        if run.tag() != DiffTag::Equal {
            let (head, tail) =
                shared_ends([&old.text[old_part.clone()], &new.text[new_part.clone()]]);
            old.marks.push(old_part.start + head..old_part.end - tail);
            new.marks.push(new_part.start + head..new_part.end - tail);
        }
    }
    EitherOrBoth::Both(old, new)
}

/// How many bytes at each end of two changed stretches are left unmarked. Short words are marked whole.
fn shared_ends([old, new]: [&str; 2]) -> (usize, usize) {
    if old.len().max(new.len()) <= LONGEST_WORD {
        return (0, 0);
    }
    let head = shared_bytes(old.chars(), new.chars());
    let tail = shared_bytes(old[head..].chars().rev(), new[head..].chars().rev());
    (head, tail)
}

fn shared_bytes(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
    let shared = old.zip(new).take_while(|(old, new)| old == new);
    shared.map(|(character, _)| character.len_utf8()).sum()
}

fn lone_cause([expected, actual]: [&str; 2], [old, new]: [&[&str]; 2]) -> Option<Fact> {
    let ink = |text: &str| text.replace(char::is_whitespace, "");
    if expected == actual {
        Some(Fact::Equal)
    } else if ink(expected) == ink(actual) {
        Some(Fact::OnlyWhitespace)
    } else if expected.to_lowercase() == actual.to_lowercase() {
        Some(Fact::OnlyLetterCase)
    } else if old.len() == new.len() && expected.lines().sorted().eq(actual.lines().sorted()) {
        let moved = expected.lines().zip(actual.lines()).filter(|(a, b)| a != b);
        Some(Fact::OnlyOrder(moved.count(), Unit::Lines))
    } else {
        None
    }
}

fn summary_of_line(pair: [&str; 2], deadline: Instant) -> Vec<Fact> {
    let [old, new] = pair.map(|text| text.unicode_words().collect_vec());
    let shared = pair[0]
        .chars()
        .zip(pair[1].chars())
        .take_while(|(a, b)| a == b);
    let start = Fact::StartsAt(shared.count() + 1);
    if old.len().min(new.len()) < 2 {
        return vec![start];
    }
    let mut facts = counts(&line_up(&old, &new, deadline), old.len(), Unit::Words);
    facts.push(start);
    facts
}

fn summary_of_lines(runs: &[DiffOp], lengths: [usize; 2]) -> Vec<Fact> {
    let of_lengths = (lengths[0] != lengths[1]).then_some(Fact::Lengths(lengths, Unit::Lines));
    let counts = counts(runs, lengths[0], Unit::Lines);
    of_lengths.into_iter().chain(counts).collect()
}

fn counts(runs: &[DiffOp], total: usize, unit: Unit) -> Vec<Fact> {
    let (mut changed, mut missing, mut extra) = (0, 0, 0);
    for run in runs.iter().filter(|run| run.tag() != DiffTag::Equal) {
        let (old, new) = (run.old_range().len(), run.new_range().len());
        changed += old.min(new);
        missing += old.saturating_sub(new);
        extra += new.saturating_sub(old);
    }
    let facts = [
        (changed > 0).then_some(Fact::Changed(changed, total, unit)),
        (missing > 0).then_some(Fact::Missing(missing)),
        (extra > 0).then_some(Fact::Extra(extra)),
    ];
    facts.into_iter().flatten().collect()
}
