//! An objective paper's answers and explanations in its statement.
//!
//! A paper has too few questions, and a letter tells too little, for chance to be ruled out. So this
//! goes by the words that give an answer.

use itertools::Itertools;

use super::Concordance;
use super::nearby::Spot;
use crate::audit::public::bits::bits_of;
use crate::audit::public::hidden::{Hidden, Secret, Sighting};
use crate::audit::public::{Way, bars};
use crate::package::{Role, Value};
use crate::text::Form;
use crate::text::skeleton::skeleton;

const CUES: &str = "答案,答案是,答案为,选,answer,answer is,key";
/// A line with one of these shows how to answer.
const EXAMPLES: [&str; 4] = ["例", "如", "example", "e.g."];
/// Room for 的正确 or "the correct" before a cue, in bytes of skeleton.
const BEFORE_CUE: usize = 12;
/// So many letters in the right order are no accident.
const LISTED_LETTERS: usize = 5;
const TRUE: [&str; 4] = ["true", "对", "正确", "T"];
const FALSE: [&str; 4] = ["false", "错", "错误", "F"];
/// Fewer right answers than this may be the statement's examples of how to answer.
const KEYED_QUESTIONS: usize = 3;

pub fn find(hidden: &Hidden<'_>, prose: &Concordance) -> Vec<Sighting> {
    let questions = hidden.cases.iter().zip(1..);
    let keys = questions.filter_map(|(it, number)| Some((it, key(it, number, prose)?)));
    let keys = keys.collect_vec();
    let varies = !keys
        .iter()
        .map(|(it, _)| it.answer.map(|it| it.class))
        .all_equal();
    let is_key = varies && keys.len() >= KEYED_QUESTIONS.max(hidden.cases.len() / 2);
    let keys = keys
        .into_iter()
        .filter(|(_, (_, is_sure))| is_key || *is_sure);
    let keys = keys.map(|(it, (spot, _))| sighting(it, spot, Way::BesideId, Form::Context));
    let explanations = hidden
        .cases
        .iter()
        .filter_map(|it| explanation(it, hidden, prose));
    keys.chain(listed(hidden, prose))
        .chain(explanations)
        .collect()
}

/// The letters of the first questions in a row, as `BADCC` or in a row of a table.
fn listed(hidden: &Hidden<'_>, prose: &Concordance) -> Vec<Sighting> {
    let letters = hidden.cases.iter().map_while(|question| {
        let letter = question.answer?.value().normal_form();
        matches!(letter[..], [b'a'..=b'z', b' ']).then_some(letter)
    });
    let letters = letters.collect_vec();
    // They may be in groups of five.
    let Some(first) = letters.get(..LISTED_LETTERS).filter(|it| !it.is_sorted()) else {
        return Vec::new();
    };
    let joined = |letters: &[Vec<u8>]| letters.iter().map(|it| it[0]).chain([b' ']).collect();
    let spellings = [
        (letters.concat(), letters.len()),
        (joined(&letters), letters.len()),
        (joined(first), first.len()),
    ];
    let found = spellings
        .into_iter()
        .find_map(|(words, count)| Some((*prose.occurrences(&words).first()?, count)));
    let questions = found
        .into_iter()
        .flat_map(|(spot, count)| hidden.cases[..count].iter().map(move |it| (it, spot)));
    questions
        .map(|(it, spot)| sighting(it, spot, Way::Listed, Form::Context))
        .collect()
}

/// The answer after the question's key, number or text, and whether that can be nothing else.
fn key<'a>(
    question: &Secret<'_>,
    number: usize,
    prose: &'a Concordance,
) -> Option<(Spot<'a>, bool)> {
    let answer = question.answer?.value();
    let letters = answer.items().map(Value::text).join("");
    let spellings = match answer.items().next().unwrap_or(answer).written().as_ref() {
        "true" => TRUE.map(skeleton).to_vec(),
        "false" => FALSE.map(skeleton).to_vec(),
        _ => vec![answer.normal_form(), skeleton(&letters)],
    };
    let after = |spot: Spot<'a>, words: &[u8]| spot.starting(spot.span.end, words);
    let answer_after = |spot: Spot<'a>| spellings.iter().find_map(|it| after(spot, it));
    let cued = |spot: Spot<'a>, room: usize| {
        let starts = spot.span.end..=spot.span.end + room;
        let mut cues = starts.cartesian_product(CUES.split(',').map(skeleton).collect_vec());
        cues.find_map(|(at, cue)| answer_after(spot.starting(at, &cue)?))
    };

    let names = [
        question.case.id.clone(),
        format!("第{number}题"),
        number.to_string(),
    ];
    let named = names
        .iter()
        .flat_map(|name| prose.occurrences(&skeleton(name)));
    let by_name = named.filter_map(|spot| match cued(spot, BEFORE_CUE) {
        Some(answer) => Some((answer, !is_example(answer))),
        None => answer_after(spot).map(|answer| (answer, is_in_comment(answer))),
    });

    // The options may stand between a question and its answer.
    let asked = question.case.inputs().map(|field| Value::Json(field.value));
    let (prompts, options): (Vec<_>, Vec<_>) = asked.partition(|input| input.is_scalar());
    let texts = options
        .iter()
        .flat_map(|list| list.items())
        .flat_map(Value::members);
    let room: usize = texts.map(|(_, text)| text.normal_form().len()).sum();
    let quoted = prompts
        .iter()
        .flat_map(|it| prose.occurrences(&it.normal_form()));
    let by_text = quoted.filter_map(|spot| cued(spot, room + BEFORE_CUE));
    (by_text.map(|spot| (spot, true)).chain(by_name)).max_by_key(|(_, is_sure)| *is_sure)
}

/// An explanation that only repeats a question or an option tells nothing new.
fn explanation(
    question: &Secret<'_>,
    hidden: &Hidden<'_>,
    prose: &Concordance,
) -> Option<Sighting> {
    let note = question.case.secrets().find(|it| it.role == Role::Note)?;
    let words = skeleton(note.value.raw_content());
    let spot = *prose.occurrences(&words).first()?;
    let mut asked = hidden.cases.iter().flat_map(|it| it.case.inputs());
    let is_asked = asked.any(|input| input.value.raw().contains(note.value.raw_content()));
    (bits_of(&words) >= bars::TELLING_BITS && !is_asked)
        .then(|| sighting(question, spot, Way::Explanation, Form::Verbatim))
}

fn is_example(spot: Spot<'_>) -> bool {
    let line = spot
        .place()
        .text_before()
        .rsplit('\n')
        .next()
        .map(str::to_lowercase);
    line.is_some_and(|line| EXAMPLES.iter().any(|word| line.contains(word)))
}

/// The page doesn't show a comment, but contestants get its source.
fn is_in_comment(spot: Spot<'_>) -> bool {
    let place = spot.place();
    place.text_before().rfind("<!--") > place.text_before().rfind("-->")
}

fn sighting(question: &Secret<'_>, spot: Spot<'_>, way: Way, form: Form) -> Sighting {
    Sighting {
        case: question.index,
        place: spot.place(),
        form,
        way,
        bits: 0.0,
    }
}
