//! A goal inside a state: a field of the observations that a winning run ends up at.
//!
//! The task may mean the solution to see it. So it counts only if nothing that contestants read names the field, and
//! the setter's own solution does without it.

use foldhash::HashMap;
use itertools::Itertools;

use super::handed::in_output;
use crate::idx::{Idx, Indexed};
use crate::outcome::Exchange;
use crate::outcome::probe::{Exposure, Leak};
use crate::run::probe::cases::Rank;
use crate::run::probe::knowledge::Knowledge;
use crate::run::probe::stage::Played;
use crate::run::probe::value::leaves;
use crate::source::json::{Json, Kind, Member};
use crate::text::value::fingerprint;

/// Fewer episodes end up anywhere by chance.
const MIN_EPISODES: usize = 3;
/// The last observation comes one step before the end, so a run has arrived once this share of the way is left.
const NEAR: f64 = 1.0 / 3.0;

/// The calls about one hidden case that passed.
#[derive(Default)]
struct Episode<'a> {
    /// What each key held, in order.
    fields: HashMap<String, Vec<(Idx<Exchange>, Json<'a>)>>,
    last_reply: Option<Json<'a>>,
}

pub fn goals_shown(knowledge: &Knowledge<'_>, right: &Played, solution: &str) -> Vec<Exposure> {
    let episodes = episodes(knowledge, right);
    let prose = knowledge
        .package
        .prose()
        .map(|it| it.text())
        .chain([solution])
        .collect_vec();
    let is_named = |key: &str| prose.iter().any(|text| has_word(text, key));
    let keys = episodes
        .first()
        .into_iter()
        .flat_map(|(_, it)| it.fields.keys())
        .sorted();
    let mut keys = keys.filter(|_| episodes.len() >= MIN_EPISODES);
    let Some(key) = keys.find(|key| !is_named(key) && is_goal(key, &episodes, knowledge)) else {
        return Vec::new();
    };
    let exposure = |(rank, episode): &(Rank, Episode<'_>)| {
        let (call, value) = *episode.fields.get(key)?.first()?;
        Some(Exposure {
            leak: Leak::Goal(key.clone()),
            place: in_output(&right.outcome, call, value),
            id: knowledge.hidden.id(*rank).map(String::from),
            case: knowledge.hidden.index(*rank),
        })
    };
    episodes.iter().filter_map(exposure).collect()
}

fn episodes<'a>(knowledge: &Knowledge<'_>, right: &'a Played) -> Vec<(Rank, Episode<'a>)> {
    let mut episodes = HashMap::<Rank, Episode<'_>>::default();
    let calls = right
        .run()
        .into_iter()
        .flat_map(|run| run.exchanges.indexed());
    for ((index, call), subject) in calls.zip(&right.notes.subjects) {
        let Some(episode) = subject.rank().map(|rank| episodes.entry(rank).or_default()) else {
            continue;
        };
        let given = call
            .args
            .json()
            .items()
            .chain(call.handed().skip(1).map(|it| it.json()));
        for member in given.flat_map(members) {
            episode
                .fields
                .entry(member.name().into())
                .or_default()
                .push((index, member.value));
        }
        episode.last_reply = call.reply.as_ref().map(|reply| reply.json());
    }
    for (rank, _) in knowledge
        .hidden
        .listed(&right.outcome)
        .filter(|(_, it)| it.passed != Some(true))
    {
        episodes.remove(&rank);
    }
    let repeated = episodes
        .into_iter()
        .filter(|(_, it)| it.fields.values().any(|seen| seen.len() > 1));
    repeated.sorted_by_key(|(rank, _)| *rank).collect()
}

fn members(value: Json<'_>) -> Vec<Member<'_>> {
    let own = value.members().flat_map(|it| {
        if it.value.is(Kind::Object) {
            members(it.value)
        } else {
            vec![it]
        }
    });
    own.collect()
}

fn is_goal(key: &str, episodes: &[(Rank, Episode<'_>)], knowledge: &Knowledge<'_>) -> bool {
    let constant = |episode: &Episode<'_>| {
        episode
            .fields
            .get(key)?
            .iter()
            .map(|(_, it)| it.raw().to_owned())
            .all_equal_value()
            .ok()
    };
    let values: Option<Vec<_>> = episodes
        .iter()
        .map(|(_, episode)| constant(episode))
        .collect();
    if values.is_none_or(|values| values.iter().all_equal()) {
        return false;
    }
    let is_answer = |(rank, episode): &(Rank, Episode<'_>)| {
        let stored = knowledge.hidden.case(*rank).and_then(|case| case.answer());
        let mut answers = stored
            .map(|it| it.value)
            .into_iter()
            .chain(episode.last_reply);
        answers.any(|answer| fingerprint([answer]) == fingerprint([episode.fields[key][0].1]))
    };
    let mut others = episodes[0].1.fields.keys().filter(|other| *other != key);
    episodes.iter().all(is_answer) || others.any(|other| approaches(other, key, episodes))
}

/// A counter that runs up to its limit has arrived nowhere.
fn approaches(mover: &str, goal: &str, episodes: &[(Rank, Episode<'_>)]) -> bool {
    let numbers = |value: Json<'_>| {
        leaves(value)
            .into_iter()
            .map(Json::as_f64)
            .collect::<Option<Vec<_>>>()
    };
    let gap = |a: Json<'_>, b: Json<'_>| {
        let (a, b) = numbers(a)
            .zip(numbers(b))
            .filter(|(a, b)| a.len() == b.len())?;
        Some(a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>())
    };
    let ways = episodes.iter().map(|(_, episode)| {
        let (path, goal) = (episode.fields.get(mover)?, episode.fields[goal][0].1);
        let (first, last) = (path.first()?.1, path.last()?.1);
        let is_counter = last
            .as_f64()
            .zip(first.as_f64())
            .is_some_and(|(a, b)| a - b == path.len() as f64 - 1.0);
        Some((gap(first, goal)?, gap(last, goal)?, is_counter))
    });
    ways.collect::<Option<Vec<_>>>().is_some_and(|ways| {
        let (start, end) = ways
            .iter()
            .fold((0.0, 0.0), |(a, b), way| (a + way.0, b + way.1));
        end < NEAR * start && !ways.iter().all(|way| way.2)
    })
}

fn has_word(text: &str, word: &str) -> bool {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut found = text.match_indices(word);
    found.any(|(at, _)| {
        !text[..at].ends_with(is_inside) && !text[at + word.len()..].starts_with(is_inside)
    })
}
