//! `package/sample-differs`: the statement gives another answer than the data for the same input.
//!
//! A sample is a case's input, and the value that follows it. That value is taken for the answer if the words
//! between say so, or if the same words lead to the right answer in another sample.

mod pieces;
mod value;

use std::sync::LazyLock;

use foldhash::HashMap;
use itertools::Itertools;
use regex::Regex;

use pieces::Piece;
use value::{Likeness, Words};

use crate::audit::{Fact, Observation, Subject};
use crate::idx::{Idx, Indexed};
use crate::package::{Case, Package, Side};
use crate::source::json::Json;
use crate::source::{Derived, Place};

/// Samples are among a package's first cases, or its visible ones.
const MOST_CASES: usize = 1000;
/// An input may be written as this many values, one for each argument.
const MOST_PARTS: usize = 6;

static WORDING: LazyLock<Option<Wording>> = LazyLock::new(|| {
    let filler = "(the|an?|it|its|is|are|be|should|must|will|then|so|and|sample|example|expected|correct\
                  |function|value|of|call|code|text|json|python|[的时则应当该为是就会值]|样例|示例|期望|预期|函数|正确|对应)*";
    let ask = "(outputs?|answer|results?|returns?|prints?|expected|输出|返回|答案|结果)";
    let give = "(gives?|becomes?|yields?|produces?|equals?|得到|变[为成])";
    Some(Wording {
        names_answer: Regex::new(&format!("^{filler}{ask}{filler}$")).ok()?,
        gives: Regex::new(&format!("^({filler}{give}{filler}|(should|must)be)$")).ok()?,
        equals: Regex::new("^[` ]*(=|is|[是为])[` ]*$").ok()?,
        names_input: Regex::new("(inputs?|for|given|输入|对于|给定|例如|样例)(is|[为是])?$")
            .ok()?,
        any_order: Regex::new(
            "(?i)any order|order (does not|doesn't) matter|任意顺序|顺序(不限|任意|无关)",
        )
        .ok()?,
    })
});

/// What leads to a value. `names_answer`, `gives` and `names_input` are matched against its letters alone.
struct Wording {
    names_answer: Regex,
    gives: Regex,
    /// Only after a call does this lead to an answer.
    equals: Regex,
    names_input: Regex,
    any_order: Regex,
}

#[derive(Default)]
pub struct Compared {
    pub samples: usize,
    pub differing: Vec<Observation>,
}

struct Sample<'a> {
    case: Idx<Case>,
    answer: Json<'a>,
    stated: &'a Piece,
    likeness: Likeness,
    is_called_answer: bool,
}

pub fn check(package: &Package) -> Compared {
    let sequences = sequences(package);
    let (Some(wording), Some(_)) = (&*WORDING, sequences.iter().find(|it| it.len() > 1)) else {
        return Compared::default();
    };
    let mut statement = package.statement.iter();
    let reader = Reader {
        is_any_order: statement.any(|text| wording.any_order.is_match(text.text())),
        by_input: by_input(&package.cases),
        wording,
    };
    let samples: Vec<_> = sequences.iter().flat_map(|it| reader.samples(it)).collect();
    let agreeing = || samples.iter().filter(|it| it.likeness == Likeness::Same);
    let is_confirmed = |sample: &&Sample<'_>| {
        let lead = letters(&sample.stated.lead);
        let is_telling = !lead.is_empty() || sample.stated.stands_apart;
        sample.is_called_answer
            || (is_telling && agreeing().any(|other| letters(&other.stated.lead) == lead))
    };
    let differing = samples
        .iter()
        .filter(|it| it.likeness == Likeness::Different);
    let differing = differing
        .filter(is_confirmed)
        .filter(|sample| reader.is_comparable(sample, agreeing().next().is_some()))
        .unique_by(|sample| {
            (
                sample.stated.place.source.identity(),
                sample.stated.place.span,
            )
        })
        .map(|sample| {
            let seen = Fact::SampleDiffers.at(sample.stated.place.clone());
            seen.about(Subject::of_case(&package.cases, sample.case))
        });
    let differing: Vec<_> = differing.collect();
    let alike = samples
        .iter()
        .filter(|it| it.likeness != Likeness::Different);
    let cases = alike
        .map(|it| it.case)
        .chain(differing.iter().filter_map(|it| it.subject.case));
    Compared {
        samples: cases.unique().count(),
        differing,
    }
}

/// Those of the statement, and of the manifest's description and samples.
fn sequences(package: &Package) -> Vec<Vec<Piece>> {
    let manifest = package.manifest.file.iter().flat_map(|file| &file.object);
    let is_manifests = |text: &&Place| manifest.clone().any(|object| object.contains(text));
    let own = package.statement.iter().filter(|text| !is_manifests(text));
    let of_key = |key| manifest.clone().filter_map(move |it| it.json().get(key));
    let unquoted = |value: Json<'_>| match value.as_str() {
        Some(_) => Derived::unquoted(value).whole(),
        None => value.place(),
    };
    let texts = own.cloned().chain(of_key("description").map(unquoted));
    let listed = of_key("samples").flat_map(Json::items).map(|sample| {
        let members = sample.members().sorted_by_key(|it| {
            let is_answer = |all: &Wording| all.names_answer.is_match(&letters(&it.name()));
            (it.name() != "input", !WORDING.iter().any(is_answer))
        });
        let pieces = members.map(|member| Piece {
            place: unquoted(member.value),
            lead: member.name().into_owned(),
            stands_apart: true,
        });
        pieces.collect()
    });
    texts
        .flat_map(|it| pieces::sequences(&it))
        .chain(listed)
        .collect()
}

fn by_input(cases: &[Case]) -> HashMap<Words, Vec<(Idx<Case>, Json<'_>)>> {
    let is_small = cases.len() <= MOST_CASES;
    let wanted = cases
        .indexed()
        .filter(|(_, case)| is_small || case.side == Side::Visible);
    let mut by_input = HashMap::<_, Vec<_>>::default();
    for (index, case) in wanted.take(MOST_CASES) {
        if let (Some(answer), Some(_)) = (case.answer(), case.inputs().next()) {
            let words = case
                .inputs()
                .flat_map(|it| value::words(it.value))
                .collect();
            by_input
                .entry(words)
                .or_default()
                .push((index, answer.value));
        }
    }
    by_input
}

struct Reader<'a> {
    by_input: HashMap<Words, Vec<(Idx<Case>, Json<'a>)>>,
    wording: &'a Wording,
    is_any_order: bool,
}

impl<'a> Reader<'a> {
    fn samples(&self, mut pieces: &'a [Piece]) -> Vec<Sample<'a>> {
        let mut samples = Vec::new();
        while !pieces.is_empty() {
            let longest_first = (1..pieces.len().min(MOST_PARTS + 1)).rev();
            let mut splits = longest_first.map(|parts| pieces.split_at(parts));
            let found = splits.find_map(|(input, rest)| Some((self.sample(input, rest)?, rest)));
            pieces = match found {
                Some((sample, rest))
                    if sample.is_called_answer || sample.likeness == Likeness::Same =>
                {
                    samples.push(sample);
                    &rest[1..]
                }
                other => {
                    samples.extend(other.map(|(sample, _)| sample));
                    &pieces[1..]
                }
            };
        }
        samples
    }

    /// `rest` is what follows the input, and is never empty.
    fn sample(&self, input: &'a [Piece], rest: &'a [Piece]) -> Option<Sample<'a>> {
        let names_answer =
            |piece: &Piece| self.wording.names_answer.is_match(&letters(&piece.lead));
        if input
            .iter()
            .any(|it| names_answer(it) || is_arrow(&it.lead))
        {
            return None;
        }
        let stated = rest.first().filter(|it| !runs_on(it))?;
        let readings = input.iter().map(|it| value::readings(it.place.text()));
        let [plain, literal] =
            readings.reduce(|[a, b], [c, d]| [[a, c].concat(), [b, d].concat()])?;
        let cases = self
            .by_input
            .get(&plain)
            .or_else(|| self.by_input.get(&literal))?;
        let compared = cases.iter().map(|(case, answer)| {
            let compare = |it: &Piece| value::compare(it.place.text(), *answer, self.is_any_order);
            // A step of the working may come first.
            let is_later = |next: &Piece| names_answer(next) && compare(next) == Likeness::Same;
            let likeness = match compare(stated) {
                Likeness::Different
                    if rest.get(1).is_some_and(is_later) && !names_answer(stated) =>
                {
                    Likeness::Compatible
                }
                likeness => likeness,
            };
            (*case, *answer, likeness)
        });
        let (case, answer, likeness) = compared.min_by_key(|(.., likeness)| *likeness as u8)?;

        // In "if n is under 2, return 0", the 2 is no input.
        let is_introduced = input[0].stands_apart
            || plain.len() > 1
            || !value::is_numeric(&plain)
            || self.wording.names_input.is_match(&letters(&input[0].lead));
        let is_doctest = input[0].lead.contains(">>>")
            && stated.lead.contains('\n')
            && stated.lead.trim().is_empty();
        Some(Sample {
            case,
            answer,
            stated,
            likeness,
            is_called_answer: is_doctest
                || is_arrow(&stated.lead)
                || (input[0].place.text().ends_with(')')
                    && self.wording.equals.is_match(&stated.lead))
                || self.wording.gives.is_match(&letters(&stated.lead))
                || (is_introduced && names_answer(stated)),
        })
    }

    /// The data may hold its answers in another form than the statement shows, such as a label's number.
    fn is_comparable(&self, sample: &Sample<'_>, does_another_agree: bool) -> bool {
        let [_, stated] = value::readings(sample.stated.place.text().trim_end_matches(['.', '。']));
        let answer = value::words(sample.answer);
        match [&stated, &answer].map(value::is_numeric) {
            _ if stated.is_empty() || answer.is_empty() => does_another_agree,
            [true, true] => does_another_agree || stated.len() == answer.len(),
            [false, false] => {
                let mut answers = self.by_input.values().flatten();
                let [a, b] = [&stated, &answer].map(|words| words.iter().sorted().join(" "));
                let is_truth = |text: &String| text == "true" || text == "false";
                does_another_agree
                    || (is_truth(&a) && is_truth(&b))
                    || answers.any(|(_, other)| value::words(*other) == stated)
                    || similar::TextDiff::from_chars(&a, &b).ratio() > 0.5
            }
            _ => false,
        }
    }
}

/// Whether a piece is only the start of a value, as the 2 in `2 + 3` is.
fn runs_on(piece: &Piece) -> bool {
    let after = piece.place.text_after();
    let operators = [" + ", " - ", " * ", " / ", "/", "^", "%"];
    after.starts_with(|it: char| it.is_ascii_alphanumeric())
        || operators.iter().any(|operator| after.starts_with(operator))
}

fn is_arrow(lead: &str) -> bool {
    let arrow = lead.trim_matches(|it: char| it.is_whitespace() || "`#*$".contains(it));
    matches!(arrow, "→" | "⇒" | "➞" | "->" | "-->" | "=>" | "==>" | "==")
}

fn letters(text: &str) -> String {
    text.replace(|it: char| !it.is_alphabetic(), "")
        .to_lowercase()
}
