//! Finds hidden values, whole or in part, that tell by themselves.

mod attribute;
mod candidate;
mod gaps;

use foldhash::HashSet;
use rayon::prelude::*;

use candidate::Candidate;

use super::{Context, Sighting};
use crate::audit::search::Detector;
use crate::audit::search::weights::{Bits, handicap};
use crate::text::surprise::Extent;
use crate::text::{Form, spelling};

pub fn find(context: &Context<'_>, _earlier: &[Sighting]) -> Vec<Sighting> {
    let matches = context.needles.index.scan(&context.haystack.corpus);
    let weighed = matches.par_iter().with_min_len(64);
    let weighed = weighed.filter_map(|found| Candidate::new(context, *found));
    let candidates = gaps::bridge(context, weighed.collect());

    let stock = stock_phrases(context, &candidates);
    let judged = |candidate: Candidate| {
        let is_stock = stock.contains(context.text(candidate.found));
        let bits = telling_bits(context, &candidate, is_stock)?;
        Some(Candidate { bits, ..candidate })
    };
    let candidates = candidates.into_par_iter().with_min_len(64);
    let mut telling: Vec<_> = candidates.filter_map(judged).collect();
    telling.sort_by_key(|candidate| candidate.found);
    attribute::drop_legends(context, &mut telling);
    attribute::follow_neighbours(context, &mut telling);
    attribute::drop_lookalikes(context, &mut telling);
    let telling = telling.par_iter().with_min_len(64);
    telling
        .filter_map(|candidate| sighting(context, candidate))
        .collect()
}

/// Matches that stand beside other cases too, so that standing beside their own says nothing.
fn stock_phrases<'a>(context: &Context<'a>, candidates: &[Candidate]) -> HashSet<&'a [u8]> {
    let is_astray = |candidate: &&Candidate| {
        let own = candidate.owner(context);
        candidate.beside.is_some_and(|owner| owner != own)
    };
    let astray = candidates.iter().filter(is_astray);
    astray.map(|stray| context.text(stray.found)).collect()
}

/// What the match tells, if that clears its bar.
fn telling_bits(
    context: &Context<'_>,
    candidate: &Candidate,
    is_stock_phrase: bool,
) -> Option<Bits> {
    let mut bar = context.bar;
    if context.is_about_a_sample(candidate.found) {
        bar += handicap::ABOUT_A_SAMPLE;
    }
    let is_prefix = candidate.piece(context).start == candidate.part.start;
    let is_beside_its_case = candidate.beside == Some(candidate.owner(context));
    let handicap = match (is_prefix, is_beside_its_case) {
        _ if candidate.is_whole => 0.0,
        (true, true) if !is_stock_phrase => handicap::PREFIX_BESIDE_ITS_CASE,
        (true, _) | (_, true) => handicap::PREFIX_OR_BESIDE_ITS_CASE,
        (false, false) => handicap::ANY_PART,
    };
    if candidate.bits >= bar + handicap {
        return Some(candidate.bits);
    }
    // An item starts where nothing leads up to it, so its words count as those of a whole value.
    let mut bits = candidate.bits;
    if candidate.found.len() == candidate.part.len() {
        bits = bits.max(candidate.bits_beyond_known(context, Extent::Whole));
    }
    (bits >= bar + handicap::ITEM_OR_LINE && is_item(context, candidate)).then_some(bits)
}

/// Whether the match is a whole field, item or line of its secret, with something new in it.
fn is_item(context: &Context<'_>, candidate: &Candidate) -> bool {
    let corpus = &context.needles.index.corpus;
    let item = corpus.source_of(candidate.part);
    let whole = corpus.place_of(corpus.piece_at(candidate.part.start));
    let is_key = item
        .text_after()
        .trim_start_matches('\\')
        .starts_with("\":");
    // A word before a colon names something, as a logger's name does.
    let is_one_word = !context
        .text(candidate.found)
        .trim_ascii_end()
        .contains(&b' ');
    let is_name = is_one_word
        && context
            .haystack
            .layout
            .signs_before(candidate.found.end)
            .has_colon();
    let stretches = context.known.public.split(candidate.found);
    let is_new = stretches.iter().any(|(_, is_known)| !is_known);
    is_new && !is_key && !is_name && spelling::is_delimited(&item, whole.span)
}

fn sighting(context: &Context<'_>, candidate: &Candidate) -> Option<Sighting> {
    let value = context.secrets[candidate.secret].value;
    let mut place = context.haystack.corpus.source_of(candidate.found);
    let mut part = context.needles.index.corpus.source_of(candidate.part);
    if value.place().contains(&part) {
        spelling::widen(&mut place, &mut part, value);
    } else {
        // The needle is a rewriting of this secret, or another case's copy of it.
        part = value.content();
    }
    let form = if candidate.is_whole {
        spelling::form(&place, value)
    } else {
        Form::Partial
    };
    let (place, form) = context
        .haystack
        .written(candidate.found.start, place, form)?;
    Some(Sighting {
        secret: candidate.secret,
        detector: Detector::Content,
        bits: candidate.bits,
        place,
        found: Some(candidate.found),
        has_gaps: candidate.found.len() > candidate.part.len(),
        part,
        form,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::audit::search::Detector;
    use crate::audit::search::testing::Cases;

    #[test]
    fn a_row_is_found_without_its_keys_but_a_samples_is_public_in_any_order() {
        let bird =
            |site: &str, wing: f64, mass: u32| json!({"wing": wing, "site": site, "mass": mass});
        let cases = Cases::new(
            Detector::Content,
            json!([[bird("Skomer", 14.8, 381), "puffin"]]),
            json!([
                [bird("Skomer", 17.3, 942), "auk"],
                [bird("Lundy", 14.8, 381), "puffin"]
            ]),
        );
        cases.assert_finds("0  942  Skomer  17.3", "h1");
        cases.assert_quiet("0  381  Skomer  14.8\n{'wing': 14.8, 'site': 'Skomer', 'mass': 381}");
    }

    #[test]
    fn a_long_answer_among_classes_is_a_leak_but_a_legend_is_not() {
        let long = "two lanterns and 4417 walnuts";
        let answers = json!([
            long,
            "unsolvable",
            "unsolvable",
            "unsolvable",
            "overflowing",
            "unsolvable"
        ]);
        let cases = Cases::answering(Detector::Content, answers);
        cases.assert_finds(&format!("first mismatch: {long}"), "h1");
        cases.assert_quiet("classes: overflowing, unsolvable");
    }

    #[test]
    fn a_shared_answer_is_that_of_the_case_whose_id_or_input_is_there() {
        let shared = "take the night ferry to Visby";
        let cases = Cases::answering(Detector::Content, json!([shared, "walk", shared]));
        cases.assert_finds(&format!("h3 failed\n  it was: {shared}"), "h3");
        cases.assert_finds(&format!("- gold: {shared}\n  id: h3"), "h3");

        let question = "How do I reach Gotland before sunrise?";
        let hidden = json!([["What now?", shared], [question, shared]]);
        let cases = Cases::new(Detector::Content, json!([]), hidden);
        cases.assert_finds(&format!("{question}\n{shared}"), "h2");
    }

    #[test]
    fn a_cell_that_a_table_wraps_is_whole() {
        let cases = Cases::new(
            Detector::Content,
            json!([["I cannot recall ordering", "dispute"]]),
            json!([["I cannot recall ordering this lamp", "refund"]]),
        );
        cases.assert_finds(
            "| I cannot recall | 17 ms |\n| ordering this | late |\n| lamp | |",
            "h1",
        );
        cases.assert_quiet("| I cannot recall | 17 ms |\n| ordering | late |");
    }

    #[test]
    fn a_piece_that_two_cases_share_is_that_of_the_one_whose_rest_is_there() {
        let story = "A heron stood in the mill pond while the miller slept";
        let question = "Which sacks of barley were carried downstream before the church bell rang";
        let hidden = json!([[story, 1], [format!("{story} 1234567 {question}"), 2]]);
        let cases = Cases::new(Detector::Content, json!([]), hidden);
        let gap = "and so on ".repeat(20);
        cases.assert_finds(&format!("{story} {gap} {question}"), "h2");
    }

    #[test]
    fn one_word_of_a_record_is_a_leak_unless_it_names_something() {
        let hidden = json!([[{"tool": "thermocouple-8841", "step": 1}, 1], [{"tool": "x"}, 2]]);
        let cases = Cases::new(Detector::Content, json!([]), hidden);
        cases.assert_finds("unknown tool 'thermocouple-8841'", "h1");
        cases.assert_quiet("DEBUG:thermocouple:started");
    }
}
