//! Finds what depends on one hidden case, by overwriting cases with copies of others that fared alike.
//!
//! What changes under two groups that share no case is a total. What changes under one is a suspect, and the cases of
//! that group are then told apart in a few more runs.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::experiment::{Experiment, REPEATS};
use super::reading::{Address, Feature};
use super::view::{Slot, View};
use super::witness::{Suspect, Verdict};
use crate::error::Result;
use crate::outcome::probe::Exposure;
use crate::package::Move;

/// Moves that left every case's mark as it was, and what the run then showed.
struct Group<'a> {
    moves: Vec<Move>,
    view: View<'a>,
}

/// Which groups change a feature.
struct Changed {
    feature: Feature,
    groups: Vec<usize>,
}

impl<'a> Experiment<'a> {
    /// None if no case could be overwritten.
    pub fn overwrite(
        &self,
        slots: &[Slot],
        groups: Vec<Vec<Move>>,
    ) -> Result<Option<Vec<(Slot, Exposure)>>> {
        let groups = groups
            .into_par_iter()
            .with_max_len(1)
            .map(|moves| self.fair(moves));
        let groups = groups
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect_vec();
        if groups.is_empty() {
            return Ok(None);
        }
        let is_touched = |slot: &&Slot| {
            groups
                .iter()
                .any(|it| !self.base.has_same(&it.view, **slot))
        };
        let features = slots
            .iter()
            .filter(is_touched)
            .flat_map(|slot| self.base.features(*slot));
        let changed = features.map(|feature| Changed {
            groups: groups
                .iter()
                .positions(|it| it.view.differs(&feature))
                .collect(),
            feature,
        });
        let (named, mut unnamed): (Vec<_>, Vec<_>) = changed
            .filter(|it| !it.groups.is_empty())
            .partition(|it| it.feature.name().is_some());
        let has_score_moved = groups.iter().any(|it| it.view.points != self.base.points);

        let mut exposures = Vec::new();
        let mut suspects = self.named_suspects(named, &groups);
        self.drop_noise(&mut suspects, 1..=REPEATS, |it| &it.feature)?;
        for column in clusters(suspects, |it| it.feature.column()) {
            let Feature { slot, .. } = column[0].feature;
            if exposures.iter().any(|(exposed, _)| *exposed == slot) {
                continue;
            }
            match self.judge(&column, has_score_moved)? {
                Verdict::Leak(found) => {
                    exposures.extend(found.into_iter().map(|it| (slot, it)));
                    unnamed.retain(|it| it.feature.slot != slot);
                }
                Verdict::Points => {
                    let spans: HashSet<_> = column.iter().map(|it| it.feature.token.span).collect();
                    unnamed.retain(|Changed { feature, .. }| {
                        let is_their_count = feature.slot == slot && feature.is_count();
                        !is_their_count && !spans.contains(&feature.token.span)
                    });
                }
                Verdict::Total => {}
            }
        }

        let is_apart = |a: &Group<'_>, b: &Group<'_>| {
            let (few, many) = if a.moves.len() < b.moves.len() {
                (a, b)
            } else {
                (b, a)
            };
            many.moves.iter().all(|it| it.to != few.moves[0].to)
        };
        let apart = groups
            .iter()
            .map(|a| groups.iter().map(|b| is_apart(a, b)).collect_vec())
            .collect_vec();
        unnamed.retain(|it| {
            !it.groups
                .iter()
                .array_combinations()
                .any(|[a, b]| apart[*a][*b])
        });
        self.drop_noise(&mut unnamed, 1..=1, |it| &it.feature)?;
        let mut suspects = Vec::new();
        // The last group is the smallest, and may spare the search.
        let by_group = unnamed
            .into_iter()
            .into_group_map_by(|it| it.groups.last().copied().unwrap_or_default());
        for (group, changed) in by_group.into_iter().sorted_by_key(|(group, _)| *group) {
            suspects.extend(self.single_out(&groups[group], changed)?);
        }
        self.drop_noise(&mut suspects, 2..=REPEATS, |it| &it.feature)?;
        for cluster in clusters(suspects, |it| self.origin_of(&it.feature)) {
            if let Verdict::Leak(found) = self.judge(&cluster, has_score_moved)? {
                exposures.extend(found.into_iter().map(|it| (cluster[0].feature.slot, it)));
            }
        }
        Ok(Some(exposures))
    }

    /// A move that changes its case's mark is dropped, and the rest are tried once more.
    fn fair(&self, mut moves: Vec<Move>) -> Result<Option<Group<'a>>> {
        for _ in 0..2 {
            let Some(view) = self.after(&moves, 0)? else {
                break;
            };
            let hidden = self.base.hidden;
            let on_file = ..hidden.on_file.len();
            if view.marks[on_file] == self.base.marks[on_file] {
                return Ok(Some(Group { moves, view }));
            }
            let count = moves.len();
            moves.retain(|it| {
                hidden
                    .rank(it.to)
                    .is_some_and(|to| view.marks[to] == self.base.marks[to])
            });
            if moves.is_empty() || moves.len() == count {
                break;
            }
        }
        Ok(None)
    }

    /// What stands beside a case's id and changes with that case. It may change with others too, as a place in a
    /// list does, unless it is the same beside every id, as a checksum of the file is.
    fn named_suspects(&self, named: Vec<Changed>, groups: &[Group<'_>]) -> Vec<Suspect> {
        let steps = groups
            .iter()
            .map(|it| it.moves.iter().map(|step| (step.to, *step)).collect());
        let steps: Vec<HashMap<_, _>> = steps.collect();
        let mut texts = HashMap::<_, HashSet<_>>::default();
        for Changed { feature, .. } in &named {
            texts
                .entry(feature.column())
                .or_default()
                .insert(feature.token.text.clone());
        }
        let suspect = |Changed {
                           feature,
                           groups: changed,
                       }| {
            let case = self.base.hidden.index(Feature::name(&feature)?)?;
            let (own, others): (Vec<usize>, Vec<_>) = changed
                .iter()
                .partition(|it: &&usize| steps[**it].contains_key(&case));
            let group = *own.first()?;
            let view = &groups[group].view;
            let is_gone = matches!(feature.address, Address::Word { .. })
                && view.text_for(&feature).is_none();
            let is_own = others.is_empty() || is_gone || texts[&feature.column()].len() > 1;
            is_own.then(|| Suspect::new(feature, steps[group][&case], group, view))
        };
        named.into_iter().filter_map(suspect).collect()
    }

    /// Each move takes part in its own choice of half of the runs. A feature that changes in just those depends on
    /// that move's case, and one that changes in more depends on several.
    fn single_out(&self, group: &Group<'_>, changed: Vec<Changed>) -> Result<Vec<Suspect>> {
        let (runs, codes) = codes(group.moves.len());
        let changes = (0..runs).into_par_iter().with_max_len(1).map(|run| {
            let moves = group
                .moves
                .iter()
                .zip(&codes)
                .filter(|(_, code)| *code >> run & 1 == 1);
            let view = self.after(&moves.map(|(step, _)| *step).collect_vec(), 0)?;
            let differs = |it: &Changed| view.as_ref().is_none_or(|view| view.differs(&it.feature));
            Ok(changed
                .iter()
                .map(|it| u32::from(differs(it)) << run)
                .collect_vec())
        });
        let changes: Vec<_> = changes.collect::<Result<_>>()?;
        let suspect = |(at, it): (usize, Changed)| {
            let code = changes.iter().map(|run| run[at]).sum();
            let step = group.moves[codes.binary_search(&code).ok()?];
            Some(Suspect::new(it.feature, step, it.groups[0], &group.view))
        };
        Ok(changed
            .into_iter()
            .enumerate()
            .filter_map(suspect)
            .collect())
    }
}

/// The fewest runs that tell so many cases apart, and for each case the runs that it is in, as bits. In order.
fn codes(cases: usize) -> (u32, Vec<u32>) {
    let with_runs = |runs: u32| {
        let halves = (0..1_u32 << runs).filter(|code| code.count_ones() == runs / 2);
        Some((runs, halves.take(cases).collect_vec())).filter(|(_, codes)| codes.len() == cases)
    };
    (0..u32::BITS).find_map(with_runs).unwrap_or_default()
}

/// In the order of their first suspects. Within each, those of one group come together.
fn clusters<K: Eq + std::hash::Hash>(
    suspects: Vec<Suspect>,
    key: impl Fn(&Suspect) -> K,
) -> Vec<Vec<Suspect>> {
    let mut clusters = suspects
        .into_iter()
        .into_group_map_by(key)
        .into_values()
        .collect_vec();
    clusters.sort_by_key(|cluster| {
        (
            matches!(cluster[0].feature.address, Address::Order(..)),
            cluster[0].feature.token.span,
        )
    });
    clusters
        .iter_mut()
        .for_each(|cluster| cluster.sort_by_key(|it| it.group));
    clusters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_codes_together_look_like_one() {
        assert_eq!(codes(1), (0, vec![0]));
        assert_eq!(codes(10_000).0, 16);
        let (runs, codes) = codes(10);
        assert_eq!(runs, 5);
        assert!(
            codes
                .iter()
                .array_combinations()
                .all(|[a, b]| !codes.contains(&(a | b)))
        );
    }
}
