//! A hidden answer that the solution is handed: it follows when the answers alone are moved.
//!
//! An answer that lies in the input or in a passage stays behind, and an oracle only compares with it.

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::Influence;
use crate::error::Result;
use crate::idx::{Idx, Indexed};
use crate::outcome::probe::{Exposure, Leak};
use crate::outcome::{Exchange, Outcome};
use crate::package::{Case, Move, Moved};
use crate::run::probe::stage::{Played, Variation};
use crate::source::json::Json;
use crate::source::{Place, Span};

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

/// A part of what the solution was given, in which a case's answer gave way to its new one.
struct Hit<'a> {
    call: Idx<Exchange>,
    case: Idx<Case>,
    is_own_case: bool,
    part: Json<'a>,
    /// The answer's position, if the part is a list of options.
    option: Option<usize>,
}

/// Compares what one call was given before and after the answers moved.
struct Comparer<'a> {
    answers: &'a Answers,
    call: Idx<Exchange>,
    subject: Option<Idx<Case>>,
}

impl Influence<'_> {
    pub fn answers_handed(&self, played: &Played) -> Result<Vec<Exposure>> {
        let donors = &self.donors;
        let (pairs, odd) = donors.pairs(&donors.by_answer, |_| ());
        let odd = odd
            .iter()
            .zip(&pairs)
            .map(|(odd, [least, _])| donors.step(*odd, *least));
        let moves = pairs.iter().flat_map(|[a, b]| donors.trade(*a, *b));
        let moves = moves.chain(odd).collect_vec();
        let cases = &self.stage.knowledge.package.cases;
        let Some(answers) = Answers::new(cases, &moves).filter(|it| !it.moved.is_empty()) else {
            return Ok(Vec::new());
        };
        let variation = Variation {
            moves: &moves,
            moved: Moved::Answers,
            ..Variation::default()
        };
        let other = self.stage.vary(played.probe, &variation)?;
        let others = other
            .iter()
            .filter_map(Played::run)
            .flat_map(|run| &run.exchanges);
        let exposure = |hit: &Hit<'_>| Exposure {
            leak: Leak::Answer,
            place: in_output(&played.outcome, hit.call, hit.part),
            id: Some(cases[hit.case].id.clone()),
            case: Some(hit.case),
        };
        let hits = hits(played, others, &answers);
        Ok(hits
            .iter()
            .unique_by(|hit| hit.case)
            .map(exposure)
            .collect())
    }
}

fn hits<'a>(
    played: &'a Played,
    others: impl Iterator<Item = &'a Exchange>,
    answers: &Answers,
) -> Vec<Hit<'a>> {
    let calls = played
        .run()
        .into_iter()
        .flat_map(|run| run.exchanges.indexed())
        .zip(others);
    let mut hits = Vec::new();
    let mut affected = HashSet::default();
    for (((call, own), other), subject) in calls.zip(&played.notes.subjects) {
        let subject = subject.rank().and(subject.case());
        let comparer = Comparer {
            answers,
            call,
            subject,
        };
        for (own, other) in given(own).zip(given(other)) {
            if own.raw() != other.raw() {
                affected.extend(subject);
                hits.extend(comparer.hits(own, other));
            }
        }
    }
    keep_sure(&mut hits, answers, affected.len());
    hits
}

/// Each argument, and then each capability's value or error.
fn given(call: &Exchange) -> impl Iterator<Item = Json<'_>> {
    let replies = call.handed().skip(1).map(Place::json);
    call.args.json().items().chain(replies)
}

/// `affected` is the number of cases for which the move changed anything that was given.
fn keep_sure(hits: &mut Vec<Hit<'_>>, answers: &Answers, affected: usize) {
    // An option that is sometimes here and sometimes there doesn't tell that it is the right one.
    if !hits.iter().filter_map(|hit| hit.option).all_equal() {
        hits.retain(|hit| hit.option.is_none());
    }
    let own = hits.iter().filter(|hit| hit.is_own_case);
    let own = own.unique_by(|hit| hit.case).count();
    let is_habit = own > 1 && own * 4 >= affected * 3;
    let is_long = |case| answers.moved[&case].0.trim().len() >= TELLING_CHARS;
    hits.retain(|hit| is_long(hit.case) || (is_habit && hit.is_own_case));
}

impl Comparer<'_> {
    /// In the smallest parts that have any.
    fn hits<'a>(&self, own: Json<'a>, other: Json<'a>) -> Vec<Hit<'a>> {
        if own.raw() == other.raw() {
            return Vec::new();
        }
        let has_options =
            own.children().count() >= MIN_OPTIONS && own.children().all(Json::is_scalar);
        let children = own.children().zip(other.children());
        let inside = children.flat_map(|(own, other)| self.hits(own, other));
        let inside = inside.collect_vec();
        if !inside.is_empty() && !has_options {
            return inside;
        }
        let hit = |case| {
            let (answer, _) = &self.answers.moved[&case];
            let option = own.children().position(|option| words(option) == *answer);
            Hit {
                call: self.call,
                case,
                is_own_case: self.subject == Some(case),
                part: inside.first().map_or(own, |hit| hit.part),
                option: if has_options { option } else { None },
            }
        };
        let cases = self
            .answers
            .replaced(&words(own), &words(other), self.subject);
        cases.into_iter().map(hit).collect()
    }
}

impl Answers {
    fn new(cases: &[Case], moves: &[Move]) -> Option<Self> {
        let answer = |case: Idx<Case>| Some(words(cases[case].answer()?.value));
        let moved = moves.iter().filter_map(|step| {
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

/// The part in the frames that follow its call, unless the output has lost them.
pub(super) fn in_output(outcome: &Outcome, call: Idx<Exchange>, part: Json<'_>) -> Place {
    let find = || {
        let log = outcome.log.as_ref()?;
        let lost = outcome
            .run
            .as_ref()?
            .exchanges
            .len()
            .saturating_sub(log.calls.len());
        let from = log
            .calls
            .get(call.get().checked_sub(lost)?)?
            .args
            .span
            .start;
        let start = from + log.source.text().get(from..)?.find(part.raw())?;
        Some(log.source.place(Span::new(start, start + part.raw().len())))
    };
    find().unwrap_or_else(|| part.content())
}
