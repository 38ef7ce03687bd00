//! A hidden answer that the solution is handed: it follows when the answers alone are moved.
//!
//! An answer that lies in the input or in a passage stays behind, and an oracle only compares with it.

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use itertools::Itertools;

use super::Original;
use crate::audit::search::Evidence;
use crate::audit::{Fact, Observation, Subject};
use crate::idx::Idx;
use crate::outcome::probe::{Twin, Variation};
use crate::package::Case;
use crate::source::json::{Json, Kind};
use crate::source::{Place, Span};
use crate::text::Form;

/// A shorter answer may turn up by chance, so it must be handed over for most cases.
const TELLING_CHARS: usize = 4;
/// A list this long may be the options of a question.
const MIN_OPTIONS: usize = 3;

/// The answers that moved, as their words.
struct Answers {
    /// For each case, its own and the one that it was given.
    moved: HashMap<Idx<Case>, (String, String)>,
    /// The cases that have each of the finder's patterns.
    owners: Vec<Vec<Idx<Case>>>,
    finder: AhoCorasick,
}

/// A part of what the solution was given.
#[derive(Clone, Copy)]
struct Parts<'a> {
    own: Json<'a>,
    /// Its position, if it is one of a list of options.
    option: Option<usize>,
}

struct Hit<'a> {
    call: usize,
    case: Idx<Case>,
    parts: Parts<'a>,
}

pub(super) fn check(original: Original<'_>) -> Vec<Observation> {
    let twin = original.run.trial.twin(Variation::Answers);
    let answers = twin.and_then(|twin| Answers::new(&original.package.cases, twin));
    let (Some(other), Some(answers)) = (twin.and_then(|it| it.outcome.run.as_ref()), answers)
    else {
        return Vec::new();
    };
    let subjects = &original.run.trial.subjects;
    let calls = original.run.exchanges.iter().zip(&other.exchanges);
    let mut hits = Vec::new();
    let mut affected = Vec::new();
    for (call, ((own, other), subject)) in calls.zip(subjects).enumerate() {
        let handed = own.handed().zip(other.handed());
        for (own, other) in handed.filter(|(own, other)| own.text() != other.text()) {
            affected.extend(*subject);
            let is_arguments = own.span == original.run.exchanges[call].args.span;
            let mut found = Vec::new();
            answers.find(
                own.json(),
                other.json(),
                None,
                *subject,
                is_arguments,
                &mut found,
            );
            hits.extend(
                found
                    .into_iter()
                    .map(|(case, parts)| Hit { call, case, parts }),
            );
        }
    }
    if !hits.iter().filter_map(|hit| hit.parts.option).all_equal() {
        hits.retain(|hit| hit.parts.option.is_none());
    }
    let is_own = |hit: &&Hit<'_>| subjects[hit.call] == Some(hit.case);
    let own = hits
        .iter()
        .filter(is_own)
        .map(|hit| hit.case)
        .unique()
        .count();
    let is_habit = own > 1 && own * 4 >= affected.iter().unique().count() * 3;
    let is_long = |hit: &Hit<'_>| answers.moved[&hit.case].0.trim().len() >= TELLING_CHARS;
    let sure = hits
        .iter()
        .filter(|hit| is_long(hit) || (is_habit && is_own(hit)));
    let once = sure.unique_by(|hit| hit.case);
    once.filter_map(|hit| observation(original, hit)).collect()
}

impl Answers {
    fn new(cases: &[Case], twin: &Twin) -> Option<Self> {
        let answer = |case: Idx<Case>| Some(words(cases[case].answer()?.value));
        let moved = twin.moves.iter().filter_map(|step| {
            let (own, given) = answer(step.to).zip(answer(step.from))?;
            (own != given && !own.trim().is_empty()).then_some((step.to, (own, given)))
        });
        let moved = moved.collect_vec();
        let owners = moved.iter().map(|(case, (own, _))| (own, *case));
        let (patterns, owners): (Vec<_>, _) = owners.into_group_map().into_iter().sorted().unzip();
        Some(Self {
            finder: AhoCorasick::new(patterns).ok()?,
            owners,
            moved: moved.into_iter().collect(),
        })
    }

    /// Looks in the smallest parts that differ, and then in the whole.
    fn find<'a>(
        &self,
        own: Json<'a>,
        other: Json<'a>,
        option: Option<usize>,
        subject: Option<Idx<Case>>,
        is_arguments: bool,
        found: &mut Vec<(Idx<Case>, Parts<'a>)>,
    ) {
        if own.raw() == other.raw() {
            return;
        }
        let known = found.len();
        let has_options = !is_arguments
            && own.is(Kind::Array)
            && own.items().count() >= MIN_OPTIONS
            && own.items().all(Json::is_scalar);
        for (position, (own, other)) in own.children().zip(other.children()).enumerate() {
            let option = has_options.then_some(position);
            self.find(own, other, option, subject, false, found);
        }
        if found.len() == known {
            let parts = Parts { own, option };
            let cases = self.replaced(&words(own), &words(other), subject);
            found.extend(cases.into_iter().map(|case| (case, parts)));
        }
    }

    /// The cases whose own answer has given way to the one that they were given.
    fn replaced(&self, own: &str, other: &str, subject: Option<Idx<Case>>) -> Vec<Idx<Case>> {
        let has_followed = |case: &Idx<Case>| {
            self.moved.get(case).is_some_and(|(old, new)| {
                own.matches(old).count() > other.matches(old).count()
                    && other.matches(new).count() > own.matches(new).count()
            })
        };
        if let Some(case) = subject.filter(has_followed) {
            return vec![case];
        }
        let patterns = self.finder.find_overlapping_iter(own);
        let patterns = patterns.map(|found| found.pattern().as_usize()).unique();
        let owner = |pattern: usize| self.owners[pattern].iter().copied().find(has_followed);
        patterns.filter_map(owner).collect()
    }
}

/// The values in it, with a space on each side of each word, number and Chinese character.
fn words(value: Json<'_>) -> String {
    if !value.is_scalar() {
        return value.children().map(words).collect();
    }
    let mut words = String::new();
    let text = value.text().to_lowercase();
    for piece in text.split(|c: char| !c.is_alphanumeric()) {
        for (is_ascii, run) in &piece.chars().chunk_by(char::is_ascii) {
            if is_ascii {
                words += &format!(" {} ", String::from_iter(run));
            } else {
                words.extend(run.flat_map(|character| [' ', character, ' ']));
            }
        }
    }
    words
}

fn observation(original: Original<'_>, hit: &Hit<'_>) -> Option<Observation> {
    let answer = original.package.cases[hit.case].answer()?;
    let place = in_output(original, hit).unwrap_or_else(|| hit.parts.own.content());
    let seen = Fact::HiddenValue(Evidence::of_swap())
        .at(place)
        .about(Subject::of_case(&original.package.cases, hit.case))
        .on_field(&answer.name);
    Some(seen.exposing(Some(Form::Verbatim), [answer.value.content()]))
}

/// The part in the frames that follow its call, unless the output has lost them.
fn in_output(original: Original<'_>, hit: &Hit<'_>) -> Option<Place> {
    let frames = &original.outcome.log.as_ref()?.calls;
    let lost = original.run.exchanges.len().saturating_sub(frames.len());
    let from = frames.get(hit.call.checked_sub(lost)?)?.args.span.start;
    let part = hit.parts.own.raw();
    let start = from + original.output.text().get(from..)?.find(part)?;
    Some(
        original
            .output
            .with_span(Span::new(start, start + part.len())),
    )
}
