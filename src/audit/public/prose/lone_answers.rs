//! Hidden answers in running text that tell so much that nothing need tie them to their cases.

use itertools::Itertools;
use memchr::memmem;

use super::Concordance;
use super::nearby::Spot;
use crate::audit::public::bits::bits_of;
use crate::audit::public::hidden::{Answer, Hidden, Secret, Sighting};
use crate::audit::public::{Way, bars};
use crate::package::Value;
use crate::package::{Field, Package, Side};
use crate::source::Place;
use crate::text::spelling;

struct Shown<'a> {
    secret: &'a Secret<'a>,
    answer: Answer<'a>,
    skeleton: Vec<u8>,
    spot: Spot<'a>,
}

/// What the visible cases say about answers that are public anyway.
struct Samples<'a> {
    /// Their skeletons, a line each.
    answers: Vec<u8>,
    /// The texts that have a visible answer more often than its input. Such a text is where
    /// answers are meant to be looked up, as a handbook or a list of replies is.
    catalogues: Vec<&'a Place>,
}

pub fn find(hidden: &Hidden<'_>, prose: &Concordance) -> Vec<Sighting> {
    if hidden.has_labels() {
        return Vec::new();
    }
    let unique = hidden
        .answered()
        .filter(|(_, it)| hidden.cases_with(*it) == 1);
    let shown = unique.filter_map(|(secret, answer)| Shown::find(secret, answer, prose));
    let mut shown = shown.collect_vec();
    if shown.is_empty() {
        return Vec::new();
    }
    let is_answer_sheet = shown.len() >= bars::SHEET_ANSWERS.max(hidden.cases.len() / 2);
    let samples = Samples::of(hidden.package, prose);
    shown.retain(|it| (is_answer_sheet || !it.may_be_message()) && !samples.explain(it));
    shown.iter().map(Shown::sighting).collect()
}

impl<'a> Shown<'a> {
    fn find(secret: &'a Secret<'a>, answer: Answer<'a>, prose: &'a Concordance) -> Option<Self> {
        if !prose.may_hold(&answer.value().written()) {
            return None;
        }
        let skeleton = answer.value().normal_form();
        if bits_of(&skeleton) < bars::TELLING_BITS {
            return None;
        }
        // Numbers that don't stand alone are part of another list.
        let is_numbers = skeleton.iter().all(|byte| b"0123456789.- ".contains(byte));
        let mut spots = prose.occurrences(&skeleton).into_iter();
        Some(Self {
            secret,
            answer,
            spot: spots.find(|spot| !is_numbers || spot.stands_alone())?,
            skeleton,
        })
    }

    /// A statement spells out its error messages, and one case tests each. They are short, and
    /// have no long number in them.
    fn may_be_message(&self) -> bool {
        let words = self.skeleton.split_inclusive(|byte| *byte == b' ');
        let mut numbers = words.filter(|word| word.iter().any(u8::is_ascii_digit));
        bits_of(&self.skeleton) < bars::UNMISTAKABLE_BITS
            && numbers.all(|number| bits_of(number) < bars::LABEL_BITS)
    }

    fn sighting(&self) -> Sighting {
        let place = self.spot.place();
        Sighting {
            case: self.secret.index,
            form: spelling::form(&place, self.answer.value().to_json().json()),
            place,
            way: Way::Answer,
            bits: bits_of(&self.skeleton),
        }
    }
}

impl<'a> Samples<'a> {
    fn of(package: &Package, prose: &'a Concordance) -> Self {
        let skeleton_of = |field: Field<'_>| Value::Json(field.value).normal_form();
        let texts_with = |skeleton: &[u8]| {
            let spots = prose.occurrences(skeleton).into_iter();
            spots.map(Spot::text).collect_vec()
        };
        let mut answers = Vec::new();
        let mut catalogues = Vec::new();
        for case in package.cases_on(Side::Visible).take(bars::SAMPLED_ROWS) {
            let answer = case.answer().map(skeleton_of).unwrap_or_default();
            let input = case.inputs().map(skeleton_of).min_by_key(Vec::len);
            let with_answer = texts_with(&answer);
            let with_input = texts_with(&input.unwrap_or_default());
            for text in &with_answer {
                if times(text, &catalogues) == 0
                    && times(text, &with_answer) > times(text, &with_input)
                {
                    catalogues.push(*text);
                }
            }
            answers.extend(answer);
            answers.push(b'\n');
        }
        Self {
            answers,
            catalogues,
        }
    }

    fn explain(&self, shown: &Shown<'_>) -> bool {
        times(shown.spot.text(), &self.catalogues) > 0
            || memmem::find(&self.answers, &shown.skeleton).is_some()
    }
}

fn times(text: &Place, among: &[&Place]) -> usize {
    among.iter().filter(|other| other.contains(text)).count()
}
