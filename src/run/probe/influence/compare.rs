//! Finds what depends on one hidden case where the cases can't be rewritten: what is written about cases that fared
//! alike, repeats from run to run and differs between them. That is, unless it is their id, place, tag or points.

use std::mem::{self, discriminant};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::donors::tags_of;
use super::experiment::{Experiment, REPEATS};
use super::reading::{Address, Anchor, Feature};
use super::token::Token;
use super::view::{Slot, View};
use crate::error::Result;
use crate::outcome::probe::{Difference, Exposure, Proof};
use crate::run::judge::Reseeding;
use crate::run::probe::cases::Rank;

/// Fewer values than this rise or fall all the way by chance, and a list has so few by chance.
const MIN_TELLING: usize = 5;
/// What one case may be marked out of.
const SCALES: [f64; 4] = [1.0, 5.0, 10.0, 100.0];
/// Printed points are rounded, so they add up to the score only this closely.
const ROUNDING: f64 = 0.015;

/// What one place in the output says about each of several cases.
struct Series {
    items: Vec<(Rank, Feature)>,
    /// Nothing but the number of its items ties it to the cases.
    is_list: bool,
}

/// What the items of a list with no ids are.
#[derive(PartialEq, Eq, Hash)]
enum List {
    Letters,
    Numbers,
    /// Those in this place of each text.
    Words(usize),
}

impl Series {
    /// Whether it is a word for each band of those points, such as "close" and "far".
    fn grades(&self, points: &Self) -> bool {
        let points = points.items.iter();
        let points: HashMap<_, _> = points
            .map(|(rank, it)| (rank, size_of(&it.token)))
            .collect();
        let graded = self.items.iter().map(|(rank, it)| {
            let is_word = it.token.number().is_none();
            Some((*points.get(rank)?, &it.token.text)).filter(|_| is_word)
        });
        graded
            .collect::<Option<Vec<_>>>()
            .is_some_and(|mut graded| {
                graded.sort_by(|a, b| a.0.total_cmp(&b.0));
                let bands = graded.iter().map(|(_, word)| word).dedup().collect_vec();
                let is_split = graded
                    .iter()
                    .tuple_windows()
                    .any(|(a, b)| a.0 == b.0 && a.1 != b.1);
                !is_split && bands.iter().all_unique() && bands.len() * 2 <= graded.len()
            })
    }
}

impl Experiment<'_> {
    pub fn compare(&self, slots: &[Slot], ranks: &[Rank]) -> Result<Vec<(Slot, Exposure)>> {
        let all = self.series(slots, ranks).into_iter();
        let (points, mut all): (Vec<_>, Vec<_>) = all.partition(|it| self.adds_up_to_score(it));
        all.retain(|series| !self.is_ids(series) && !self.is_score_so_far(series));
        all.retain(|series| !points.iter().any(|it| series.grades(it)));
        all.retain(|series| {
            self.alike(series, ranks)
                .any(|tokens| !tokens.iter().map(text_of).all_equal())
        });
        let is_generated = ranks
            .iter()
            .all(|rank| self.base.hidden.index(*rank).is_none());
        let reseeded = match is_generated && !all.is_empty() {
            true => self
                .reseeded(Reseeding::Everything {})?
                .filter(|view| view.calls != self.base.calls && view.marks == self.base.marks),
            false => None,
        };
        let witness = |series: &Series| match &reseeded {
            Some(view) => self.under_other_seeds(series, view),
            None => self.between_cases(series, ranks),
        };
        let found = all
            .iter()
            .filter_map(|series| Some((series, witness(series)?)));
        let found =
            found.flat_map(|(series, it)| series.items.iter().map(move |item| (item, it.clone())));
        let mut found = found.collect_vec();
        self.drop_noise(&mut found, 1..=REPEATS, |((_, feature), _)| feature)?;
        let found = found
            .iter()
            .unique_by(|((rank, feature), _)| (*rank, self.origin_of(feature)));
        Ok(found
            .map(|((rank, it), difference)| (it.slot, self.exposure(it, *rank, difference)))
            .collect())
    }

    fn series(&self, slots: &[Slot], ranks: &[Rank]) -> Vec<Series> {
        let base = self.base;
        let wanted: HashSet<_> = ranks.iter().collect();
        let mut columns = HashMap::<_, Vec<_>>::default();
        let mut lists = HashMap::<_, Vec<_>>::default();
        let mut additions = Vec::new();
        for &slot in slots {
            let mut numbers = Vec::new();
            let last = base.texts(slot).last().map(|text| text.calls);
            let is_before_calls = last.is_some_and(|calls| calls + 1 == base.subjects.len());
            let is_named = base
                .reading(slot)
                .is_some_and(|it| it.names() * 2 >= ranks.len());
            // Words and signs are counted apart, so that a bar that comes and goes shifts no word.
            let mut counts = [0, 0];
            for feature in base.features(slot).filter(|it| !it.text.is_of_sample) {
                let Address::Word {
                    row: (anchor, nth),
                    word,
                    ..
                } = feature.address
                else {
                    continue;
                };
                if word == 0 {
                    counts = [0, 0];
                }
                let is_sign = feature.token.is_sign();
                counts[usize::from(is_sign)] += 1;
                let place = (is_sign, counts[usize::from(is_sign)]);
                let calls = feature.text.calls + usize::from(is_before_calls);
                let turn = feature
                    .turn()
                    .and(base.turn_of(calls))
                    .filter(|_| !is_named);
                if matches!(anchor, Anchor::Turn(_)) && feature.token.number().is_some() {
                    numbers.push((turn.filter(|it| wanted.contains(it)), feature.clone()));
                }
                if let Some(rank) = feature.name().or(turn).filter(|it| wanted.contains(it)) {
                    let column = (slot, discriminant(&anchor), nth, place);
                    columns
                        .entry(column)
                        .or_default()
                        .push((rank, feature.clone()));
                }
                let is_outside_calls = feature.text.calls % base.subjects.len().max(1) == 0;
                if !is_named && feature.name().is_none() && is_outside_calls {
                    let is_number = feature.token.number().is_some();
                    let kinds = match anchor {
                        Anchor::Letters => [Some(List::Letters), None],
                        _ => [is_number.then_some(List::Numbers), Some(List::Words(word))],
                    };
                    for kind in kinds.into_iter().flatten() {
                        let list = lists.entry((self.origin_of(&feature), kind));
                        list.or_default().push(feature.clone());
                    }
                }
            }
            additions.push(added_to_list(&numbers));
        }
        // A digest may happen to have as many characters as there are cases.
        lists.retain(|(_, kind), items| {
            *kind != List::Letters
                || items
                    .iter()
                    .map(|it| it.token.number().is_some())
                    .all_equal()
        });
        additions.retain(|items| items.len() > 1);
        let columns = columns.into_values().chain(additions).map(|items| Series {
            items,
            is_list: false,
        });
        let lists = lists
            .into_values()
            .filter(|it| it.len() == ranks.len() && it.len() >= MIN_TELLING);
        let lists = lists.map(|it| Series {
            items: ranks.iter().copied().zip(it).collect(),
            is_list: true,
        });
        let all = columns.chain(lists);
        all.sorted_by_key(|it| {
            (
                it.items[0].1.token.span,
                it.is_list,
                it.items[0].1.name().is_none(),
            )
        })
        .collect()
    }

    /// For each mark, what the series has for the cases with that mark. Only a line that names its case tells by
    /// being absent: others may be a report of progress.
    fn alike<'s>(
        &self,
        series: &'s Series,
        ranks: &[Rank],
    ) -> impl Iterator<Item = Vec<Option<&'s Token>>> {
        let tokens: HashMap<_, _> = series
            .items
            .iter()
            .map(|(rank, it)| (*rank, &it.token))
            .collect();
        let is_named = series.items[0]
            .1
            .name()
            .is_some_and(|_| series.items[0].1.token.number().is_none());
        let groups = ranks
            .iter()
            .into_group_map_by(|rank| self.base.marks[**rank]);
        groups.into_values().filter_map(move |ranks| {
            let row = ranks.iter().map(|rank| tokens.get(rank).copied());
            let row = row.filter(|it| is_named || it.is_some()).collect_vec();
            (row.len() * 2 >= ranks.len()).then_some(row)
        })
    }

    fn is_ids(&self, series: &Series) -> bool {
        let mut texts = series.items.iter().map(|(_, it)| &it.token.text);
        texts.clone().all(|it| self.base.hidden.named(it).is_some()) && texts.all_unique()
    }

    /// Ids, places, tags and weights are the same whatever the seed.
    fn under_other_seeds(&self, series: &Series, view: &View<'_>) -> Option<Difference> {
        let (_, feature) = series.items.iter().find(|(_, it)| view.differs(it))?;
        Some(self.difference(feature, view, Proof::Reseeded))
    }

    fn between_cases(&self, series: &Series, ranks: &[Rank]) -> Option<Difference> {
        let items = || series.items.iter();
        let is_tag_on_file = |(rank, it): &(Rank, Feature)| {
            let tags = self
                .base
                .hidden
                .case(*rank)
                .map(tags_of)
                .unwrap_or_default();
            tags.iter()
                .any(|(_, tag)| tag.split_whitespace().contains(&&*it.token.text))
        };
        // A tag that is in no file is a word that many cases share, whatever their replies.
        let is_word = |(_, it): &(Rank, Feature)| {
            it.token.number().is_none() && !self.influence.differs_when_right(it)
        };
        let is_shared =
            items().map(|(_, it)| &it.token.text).unique().count() * 2 <= series.items.len();
        let in_order = items()
            .sorted_by_key(|(rank, _)| *rank)
            .map(|(_, it)| Some(&it.token))
            .collect_vec();
        let is_constant = in_order.iter().map(text_of).all_equal();
        if items().all(is_tag_on_file)
            || (is_shared && items().all(is_word))
            || (!is_constant && is_regular(&in_order, series.is_list))
        {
            return None;
        }
        self.alike(series, ranks)
            .find(|tokens| !is_regular(tokens, series.is_list))?;
        let (_, first) = &series.items[0];
        let other = items().find(|(_, it)| it.token.text != first.token.text);
        Some(Difference {
            original: self.base.output.place(first.text.span),
            other: other.map(|(_, it)| self.base.output.place(it.text.span)),
            is_order: false,
            proof: Proof::Compared,
        })
    }

    /// Whether the series is each case's points, or the weights that they are out of.
    fn adds_up_to_score(&self, series: &Series) -> bool {
        let Some(sum) = series
            .items
            .iter()
            .map(|(_, it)| it.token.number())
            .sum::<Option<f64>>()
        else {
            return false;
        };
        let cases = self.base.marks.len() as f64;
        // Cases that are not mentioned have passed.
        let passed = cases - series.items.len() as f64;
        let totals = SCALES
            .map(|scale| 100.0 * (sum / scale + passed) / cases)
            .into_iter()
            .chain([sum]);
        is_near(sum, 100.0)
            || totals
                .into_iter()
                .any(|total| is_near(total, self.base.points))
    }

    /// Whether it is a running mean or sum of the points. A sum may be printed before its last case is added.
    fn is_score_so_far(&self, series: &Series) -> bool {
        let in_order = series.items.iter().sorted_by_key(|(rank, _)| *rank);
        let numbers: Option<Vec<_>> = in_order.map(|(_, it)| it.token.number()).collect();
        let Some(numbers @ [.., last]) = numbers.as_deref().filter(|_| !series.is_list) else {
            return false;
        };
        let cases = self.base.marks.len() as f64;
        SCALES.into_iter().chain([100.0 / cases]).any(|scale| {
            let mean = self.base.points / 100.0 * scale;
            let is_whole_sum = is_near(*last, mean * cases);
            let lacks_a_case = *last > 0.0 && (0.0..=scale).contains(&(mean * cases - last));
            let is_mean = is_near(*last, mean) && numbers.iter().all(|it| *it <= scale);
            is_mean || (numbers.is_sorted() && (is_whole_sum || lacks_a_case))
        })
    }
}

/// Where a list is printed in every turn, the one number that each turn adds, wherever that is sorted to.
fn added_to_list(numbers: &[(Option<Rank>, Feature)]) -> Vec<(Rank, Feature)> {
    let texts = numbers.chunk_by(|a, b| a.1.text.span == b.1.text.span);
    let grown = texts
        .tuple_windows()
        .filter(|(a, b)| a.len() + 1 == b.len());
    let added = grown.filter_map(|(before, after)| {
        let mut left = before.iter().counts_by(|(_, it)| &it.token.text);
        let new = after.iter().filter(|(_, it)| {
            let count = left.entry(&it.token.text).or_default();
            mem::replace(count, count.saturating_sub(1)) == 0
        });
        let (rank, feature) = new.exactly_one().ok()?;
        Some(((*rank)?, feature.clone()))
    });
    added.collect()
}

fn is_near(total: f64, points: f64) -> bool {
    points > 0.0 && (total - points).abs() <= ROUNDING * points
}

fn text_of<'t>(token: &Option<&'t Token>) -> Option<&'t str> {
    token.map(|token| &*token.text)
}

/// Whether the values go by their place: in blocks, in a cycle, or only up or only down, as counters and bars do.
/// A list may have been sorted, so there the steps must be even.
fn is_regular(tokens: &[Option<&Token>], is_list: bool) -> bool {
    let texts = tokens.iter().map(text_of).collect_vec();
    let distinct = texts.iter().unique().count();
    let is_bar = tokens.iter().flatten().all(|it| it.is_sign());
    let is_in_blocks =
        (is_bar || distinct * 2 <= texts.len().max(2)) && texts.iter().dedup().count() == distinct;
    let is_cycle =
        distinct * 2 <= texts.len() && texts.iter().zip(&texts[distinct..]).all(|(a, b)| a == b);
    let sizes = tokens.iter().map(|token| token.map_or(0.0, size_of));
    let steps = sizes.tuple_windows().map(|(a, b)| b - a).collect_vec();
    let is_one_way = steps.iter().all(|it| *it >= 0.0) || steps.iter().all(|it| *it <= 0.0);
    let is_even = steps
        .iter()
        .tuple_windows()
        .all(|(a, b)| (a - b).abs() <= 1.0);
    let is_moving = steps.iter().any(|it| *it != 0.0);
    (is_in_blocks && !is_list)
        || distinct == 1
        || is_cycle
        || (is_moving && is_one_way && (is_even || (!is_list && texts.len() >= MIN_TELLING)))
}

/// The number in a token such as `case-12`, or else its length.
fn size_of(token: &Token) -> f64 {
    let digits = || {
        token
            .text
            .matches(|c: char| c.is_ascii_digit())
            .join("")
            .parse()
            .ok()
    };
    token
        .number()
        .or_else(digits)
        .unwrap_or(token.text.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::super::token::tokens;
    use super::*;
    use crate::source::Source;

    fn goes_by_place(text: &str, is_list: bool) -> bool {
        let tokens = tokens(&Source::unnamed(text).whole());
        is_regular(&tokens.iter().map(Some).collect_vec(), is_list)
    }

    #[test]
    fn counters_blocks_and_cycles_go_by_place_and_values_do_not() {
        for text in [
            "1 2 3",
            "t-9 t-10 t-11",
            "2 5 6 11 40",
            "big big small small",
            "a b c a b c a",
        ] {
            assert!(goes_by_place(text, false), "{text}");
        }
        for text in ["7 3 9 4 8", "2 5 60", "hi lo lo hi lo hi"] {
            assert!(!goes_by_place(text, false), "{text}");
        }
        assert!(!goes_by_place("2 5 6 11 40", true));
    }
}
