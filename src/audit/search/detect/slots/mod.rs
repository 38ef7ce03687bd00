//! Ties small values to their cases by where they stand.
//!
//! An evaluator prints each case through the same code, so a leaked value has a fixed slot in the
//! block of text about its case. A slot that nearly always holds the right case's value is no
//! accident; one that sometimes does is a counter or a time.

mod hit;
mod ledger;

use foldhash::HashSet;
use itertools::Itertools;

use hit::{Cue, Hit};
use ledger::{Account, Ledger};

use super::{Context, Sighting};
use crate::audit::search::passages::blocks;
use crate::audit::search::weights::{self, Bits, Tally};
use crate::audit::search::{Detector, cues};
use crate::package::Side;
use crate::source::Span;

/// A weak cue counts once it comes this often, with the samples: then one line of code wrote it.
const PATTERN: usize = 3;
/// A table's heading may have a ruled line and the name of the index under it.
const HEADING_LINES: usize = 3;

pub fn find(context: &Context<'_>, _earlier: &[Sighting]) -> Vec<Sighting> {
    let blocks = blocks(context.haystack, context.secrets, context.known);
    let ledger = Ledger::new(context, &blocks);
    let mut proven = Vec::new();
    for account in ledger.accounts() {
        if let Some(bits) = weigh(context, &account).filter(|bits| *bits >= weights::TIED_BAR) {
            proven.extend(exposures(context, &account).map(|hit| (hit, bits)));
        }
    }
    // "expected 7, got 7" is one exposure.
    proven.sort_by_key(|(hit, bits)| (hit.block, hit.secret, hit.span, -(*bits as i64)));
    proven.dedup_by_key(|(hit, _)| (hit.block, hit.secret));
    let sighting =
        |(hit, bits): (&Hit, _)| context.tied(Detector::Slot, hit.secret, hit.span, bits);
    proven.into_iter().filter_map(sighting).collect()
}

/// What it tells that the slot holds these values. None if it doesn't hold them steadily.
fn weigh(context: &Context<'_>, account: &Account<'_>) -> Option<Bits> {
    let owner = |hit: &&Hit| context.secrets[hit.secret].owner;
    let hidden = || account.hidden.iter().copied().unique_by(owner);
    let tally = Tally {
        hits: account.hidden.len(),
        misses: account.misses,
        bits: hidden().map(|hit| hit.bits).sum(),
    };
    let mut bits = tally.net()?;
    let cue = account.hidden.iter().map(|hit| hit.cue).max()?;
    let values = account.all().map(|hit| (hit.secret, hit.span));
    let is_pattern = account.hidden.len() > 1 && account.all().count() >= PATTERN;
    let is_table = account.hidden.len() >= PATTERN;
    bits += match cue {
        Cue::Announced => weights::ANNOUNCED,
        Cue::InError => weights::SUGGESTED,
        Cue::Doubtful if is_pattern && tally.bits > 0.0 => weights::ANNOUNCED,
        Cue::None if is_table && is_under_heading(context, account) => weights::SUGGESTED,
        _ if context.may_be_statuses(values) => return None,
        Cue::Reply => weights::ANNOUNCED,
        Cue::None if is_table && is_bare(context, account) => weights::SUGGESTED,
        Cue::None | Cue::Doubtful => 0.0,
    };
    let of_samples: Bits = account.samples.iter().map(|hit| hit.bits).sum();
    bits += weights::samples_agree(of_samples, tally.bits);
    if hidden().count() == context.secrets.on(Side::Hidden).len() {
        bits += tally.bits.min(weights::EVERY_CASE);
    }
    if account.tie.is_guessed() {
        bits -= weights::GUESSED_TIE;
    }
    Some(bits)
}

/// Whether each hit's line has nothing but an id and the value.
fn is_bare(context: &Context<'_>, account: &Account<'_>) -> bool {
    let haystack = context.haystack;
    account.all().all(|hit| {
        let line = haystack.line_at(hit.span.start);
        let before = Span::new(line.start, hit.span.start);
        let id = haystack.mentions_in(before).first();
        hit.span.end == line.end && id.is_some_and(|id| id.span == before)
    })
}

/// Whether the hits are rows of a table that names their column.
fn is_under_heading(context: &Context<'_>, account: &Account<'_>) -> bool {
    let haystack = context.haystack;
    let rows = account.all().map(|hit| haystack.line_at(hit.span.start));
    let Some((first, last)) = rows.minmax().into_option() else {
        return false;
    };
    let is_letter = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphabetic();
    let above = Span::new(haystack.piece_at(first.start).start, first.start);
    let mut above = haystack.lines_in(above).rev().take(HEADING_LINES);
    let heading = above.find(|line| context.text(*line).iter().any(is_letter));
    // pandas names a series below its rows.
    let below = Span::new(last.end, haystack.piece_at(last.start).end);
    let mut captions = heading.into_iter().chain(haystack.lines_in(below).next());
    let secret = &context.secrets[account.hidden[0].secret];
    let names_column = |line: Span| {
        haystack.mentions_in(line).is_empty()
            && cues::heads(context.text(line), context.secrets.column(secret))
    };
    first != last && captions.any(names_column)
}

/// Where only failed cases are printed, the id of a passed case must be its namesake's.
fn exposures<'a>(context: &Context<'_>, account: &Account<'a>) -> impl Iterator<Item = &'a Hit> {
    let passed = |hit: &Hit| context.passed(context.secrets[hit.secret].owner);
    let sure = account.hidden.iter().filter(|hit| !hit.is_namesakes);
    let printed: HashSet<_> = sure.map(|hit| passed(hit)).collect();
    let mut hits = account.hidden.clone();
    hits.retain(|hit| printed.contains(&passed(hit)));
    hits.into_iter()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::audit::search::Detector;
    use crate::audit::search::testing::Cases;

    fn digits() -> Cases {
        Cases::answering(Detector::Slot, json!([7, 4, 7, 0, 9, 4, 0, 9])).marked("--------")
    }

    fn bits() -> Cases {
        Cases::answering(Detector::Slot, json!([1, 0, 0, 1, 1, 0, 1, 0])).marked("--------")
    }

    #[test]
    fn an_answer_is_found_in_the_block_that_its_id_opens() {
        for report in [
            "____ test_case[h5] ____\nt.py:5: in test_case\n    assert a == b\nE   assert 3 == 9",
            "diff for h5\n--- \n+++ \n@@ -1 +1 @@\n-9\n+3",
            "h5: Arrays are not equal\n\nMismatched: 1 / 1\n ACTUAL: array(3)\n DESIRED: array(9)",
        ] {
            digits().assert_finds(report, "h5");
        }
        digits().assert_quiet("h5 failed\nretrying 9 times\n- 9\n- 3");
    }

    #[test]
    fn a_block_ends_where_the_samples_start() {
        let visible = json!([["one plus eight", 9]]);
        let cases = Cases::new(Detector::Slot, visible, json!([["a", 4], ["b", 9]]));
        cases.assert_finds("h2 failed\nexpected: 9", "h2");
        cases.assert_quiet("h2 failed\ninput: one plus eight\nexpected: 9");
        cases.assert_quiet("h2 failed\nfirst sample\nexpected: 9");
        cases.assert_quiet("failed: h1 h2\nexpected: 9");
    }

    #[test]
    fn an_answer_may_stand_above_its_id_if_it_always_does() {
        bits().assert_finds(
            "- expected: 1\n  id: h1\n- expected: 0\n  id: h3\n- expected: 1\n  id: h7",
            "h1 h3 h7",
        );
        bits().assert_quiet("expected: 1\nh1 failed");
    }

    #[test]
    fn yes_or_no_needs_a_few_rows_and_a_reason() {
        let rows = |row: fn(&str, u8) -> String| {
            [("h2", 0), ("h4", 1), ("h7", 1)]
                .map(|(id, bit)| row(id, bit))
                .join("\n")
        };
        let table = rows(|id, bit| format!("{id} 12 {bit}"));
        bits().assert_finds(&format!("id ms label\n{table}"), "h2 h4 h7");
        bits().assert_quiet(&format!("id ms retries\n{table}"));
        bits().assert_finds(
            &rows(|id, bit| format!("{id}: KeyError: '{bit}'")),
            "h2 h4 h7",
        );
        bits().assert_quiet("h1: KeyError: '1'");
    }

    #[test]
    fn a_slot_that_is_often_wrong_is_a_counter() {
        digits().assert_finds(
            "h1 at 7\nh2 at 4\nh3 at 7\nh4 at 0\nh5 at 9",
            "h1 h2 h3 h4 h5",
        );
        digits().assert_quiet("h1 at 7\nh2 at 4\nh3 at 7\nh4 at 0\nh5 at 9\nh6 at 2\nh7 at 2");
    }

    #[test]
    fn the_samples_bear_out_a_slot_but_never_decide_it() {
        let visible = json!([["a", 3], ["b", 8]]);
        let cases = Cases::new(
            Detector::Slot,
            visible,
            json!([["c", 7], ["d", 5], ["e", 6]]),
        );
        cases.assert_finds("v1 at 3\nv2 at 8\nh1 at 7\nh2 at 5", "h1 h2");
        cases.assert_quiet("h1 at 7\nh2 at 5");
        cases.assert_quiet("v1 at 3\nv2 at 8\nh1 at 7");
    }

    #[test]
    fn an_id_inside_base64_opens_no_block() {
        digits().assert_finds("cases/h5/input expected=9", "h5");
        digits().assert_quiet("Qk3mTx/h5+VbRewL expected=9");
    }
}
