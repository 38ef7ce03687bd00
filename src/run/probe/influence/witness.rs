//! Tries suspects one case at a time, until one has a witness: two runs that differ in that case alone.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::experiment::{Experiment, REPEATS};
use super::reading::{Address, Feature};
use super::view::View;
use crate::error::Result;
use crate::outcome::probe::{Difference, Exposure, Proof};
use crate::package::{Mode, Move};
use crate::run::probe::cases::Rank;
use crate::run::probe::stage::Variation;

/// How many suspects of a cluster are tried. A word then agrees with the score by chance once in 32 times.
const TRIED: usize = 6;
/// The least and the greatest of all cases are totals, so a list that follows no order of the cases needs a third.
const MIN_LISTED: usize = 3;
/// The score shows one case's points among this many. Among more, several cases are changed at once.
const CASES_THAT_SHOW: usize = 100;

/// A feature that seems to depend on one case.
pub struct Suspect {
    pub feature: Feature,
    pub step: Move,
    pub group: usize,
    has_risen: bool,
}

pub enum Verdict {
    Leak(Vec<Exposure>),
    Points,
    Total,
}

/// What one case's own runs show of a feature.
enum Shown<'a> {
    Nothing,
    /// It stays with its case when two cases trade places, as in a sorted list or a maximum.
    Unplaced(View<'a>),
    Placed(View<'a>),
}

impl Suspect {
    pub fn new(feature: Feature, step: Move, group: usize, view: &View<'_>) -> Self {
        let has_risen = view.rise(&feature).is_none_or(|rise| rise > 0.0);
        Self {
            feature,
            step,
            group,
            has_risen,
        }
    }
}

impl<'a> Experiment<'a> {
    pub fn judge(&self, cluster: &[Suspect], has_score_moved: bool) -> Result<Verdict> {
        if has_score_moved && self.are_points(cluster)? {
            return Ok(Verdict::Points);
        }
        let mut missing = self
            .may_be_list(cluster)
            .then(|| MIN_LISTED.min(self.base.hidden.len()));
        let suspects = cluster
            .iter()
            .filter(|it| missing.is_some() || !it.feature.is_count());
        for suspect in suspects
            .unique_by(|it| it.step.to)
            .take(TRIED)
            .collect_vec()
        {
            let witness = match (self.try_alone(suspect)?, &mut missing) {
                (Shown::Placed(view), _) | (Shown::Unplaced(view), Some(1)) => view,
                (Shown::Unplaced(_), Some(missing)) => {
                    *missing -= 1;
                    continue;
                }
                _ => continue,
            };
            let repeats = (1..REPEATS)
                .into_par_iter()
                .map(|round| self.after(&[suspect.step], round));
            let repeats: Vec<_> = repeats.collect::<Result<_>>()?;
            if repeats.iter().all(|it| {
                it.as_ref()
                    .is_some_and(|view| view.differs(&suspect.feature))
            }) {
                return Ok(Verdict::Leak(self.exposures(cluster, suspect, &witness)));
            }
        }
        Ok(Verdict::Total)
    }

    fn try_alone(&self, suspect: &Suspect) -> Result<Shown<'a>> {
        let Suspect { feature, step, .. } = suspect;
        let Some(alone) = self
            .after(&[*step], 0)?
            .filter(|view| view.differs(feature))
        else {
            return Ok(Shown::Nothing);
        };
        if self.is_own_prediction(suspect, &alone)? {
            return Ok(Shown::Nothing);
        }
        if self.base.hidden.rank(step.from).is_none() {
            // There is no second hidden case, and so no total.
            return Ok(Shown::Placed(alone));
        }
        let back = Move {
            to: step.from,
            from: step.to,
        };
        let is_named = feature.name().is_some();
        if !is_named
            && !self
                .after(&[back], 0)?
                .is_some_and(|view| self.is_only_copied(feature, &view))
        {
            return Ok(Shown::Nothing);
        }
        let traded = self
            .after(&[*step, back], 0)?
            .filter(|view| view.differs(feature));
        // A table of totals may list its classes as they first occur, so a new order alone shows nothing there.
        let is_among_calls =
            feature.turn().is_some() && feature.text.calls < self.base.subjects.len();
        let is_placed = traded.is_some_and(|view| {
            let readings = self
                .base
                .reading(feature.slot)
                .zip(view.reading(feature.slot));
            is_named || is_among_calls || readings.is_none_or(|(a, b)| !a.has_same_tokens(b))
        });
        Ok(if is_placed {
            Shown::Placed(alone)
        } else {
            Shown::Unplaced(alone)
        })
    }

    /// A second copy of a case changes every total that counts it. In a list, it adds an item or takes one's place.
    fn is_only_copied(&self, feature: &Feature, view: &View<'_>) -> bool {
        let readings = self
            .base
            .reading(feature.slot)
            .zip(view.reading(feature.slot));
        match (feature.address, readings) {
            (Address::Count(count), Some((own, other))) => {
                let now = other.count(&feature.token);
                now > count || (now == count && other.length() < own.length())
            }
            _ => !view.differs(feature),
        }
    }

    /// A contestant learns nothing from what their own file alone decides.
    fn is_own_prediction(&self, suspect: &Suspect, alone: &View<'_>) -> Result<bool> {
        if self.influence.stage.mode() != Mode::Prediction
            || self.played.notes.trial.constant.is_some()
        {
            return Ok(false);
        }
        let feature = &suspect.feature;
        let variation = Variation {
            moves: &[suspect.step],
            keeps_files: true,
            ..self.plain()
        };
        let text = |view: &View<'_>| view.instead_of(feature).map(|it| it.text.clone());
        Ok(self
            .view(&variation)?
            .is_some_and(|view| view.differs(feature) && text(&view) == text(alone)))
    }

    /// Whether more cases show than the extremes of each tag and the names of rare classes would account for.
    fn may_be_list(&self, cluster: &[Suspect]) -> bool {
        let donors = &self.influence.donors;
        let is_telling = |Suspect { feature, .. }: &&Suspect| {
            let is_repeated = self
                .base
                .reading(feature.slot)
                .is_some_and(|it| it.count(&feature.token) > 1);
            is_repeated
                || (feature.token.number().is_some()
                    && !donors.classes.contains(&feature.token.text))
        };
        let ranks = |suspects: &mut dyn Iterator<Item = &Suspect>| -> HashSet<Rank> {
            suspects
                .filter_map(|it| self.base.hidden.rank(it.step.to))
                .collect()
        };
        let telling = ranks(&mut cluster.iter().filter(is_telling));
        let tags = telling
            .iter()
            .map(|rank| donors.tags[*rank])
            .unique()
            .count();
        let all = ranks(&mut cluster.iter()).len();
        telling.len() > (MIN_LISTED - 1) * tags.max(1) || all * 2 > self.base.hidden.on_file.len()
    }

    /// Points go up and down with the score, one case at a time.
    fn are_points(&self, cluster: &[Suspect]) -> Result<bool> {
        let at_once = self.base.hidden.on_file.len().div_ceil(CASES_THAT_SHOW);
        let suspects = cluster
            .iter()
            .filter(|it| !it.feature.is_count() && (at_once == 1 || it.has_risen));
        let suspects = suspects.unique_by(|it| it.step.to).collect_vec();
        // Whether the score rises with each kind of change. Numbers have no say in that.
        let mut rises = HashMap::from_iter([(None, true)]);
        let mut has_agreed = false;
        for chunk in suspects.chunks(at_once).take(TRIED) {
            let Some(view) = self.after(&chunk.iter().map(|it| it.step).collect_vec(), 0)? else {
                return Ok(false);
            };
            let feature = &chunk[0].feature;
            if !view.differs(feature) {
                continue;
            }
            let (kind, has_risen) = self.direction(feature, &view);
            let is_with_score = has_risen == (view.points > self.base.points);
            if view.points == self.base.points
                || *rises.entry(kind).or_insert(is_with_score) != is_with_score
            {
                return Ok(false);
            }
            has_agreed = true;
        }
        Ok(has_agreed)
    }

    /// Which two words took each other's place, if words did, and whether the feature went up.
    fn direction(&self, feature: &Feature, view: &View<'_>) -> (Option<[String; 2]>, bool) {
        let is_for_every_failure = self.influence.names_failures(feature.slot);
        let old = feature.token.text.clone();
        match (
            feature.address,
            view.rise(feature),
            view.instead_of(feature),
        ) {
            (Address::Order(..), rise, _) if is_for_every_failure => {
                (Some(Default::default()), rise > Some(0.0))
            }
            (_, Some(rise), _) => (None, rise > 0.0),
            // A case that drops out of a list of the worst has lost no points.
            (_, None, None) if !is_for_every_failure => (None, false),
            (_, None, new) => {
                let new = new.map(|it| it.text.clone()).unwrap_or_default();
                let old = if feature.token.number().is_some() || new.is_empty() {
                    "?".into()
                } else {
                    old
                };
                let has_risen = new > old;
                (
                    Some(if has_risen { [old, new] } else { [new, old] }),
                    has_risen,
                )
            }
        }
    }

    /// A case whose donor happened to show the same is exposed too, if its text is in the same column.
    fn exposures(&self, cluster: &[Suspect], witness: &Suspect, view: &View<'_>) -> Vec<Exposure> {
        let base = self.base;
        let hidden = base.hidden;
        let feature = &witness.feature;
        let proof = Proof::Overwritten {
            case: hidden.cases[witness.step.to].id.clone(),
            donor: hidden.cases[witness.step.from].id.clone(),
        };
        let difference = Difference {
            is_order: matches!(feature.address, Address::Order(..)),
            ..self.difference(feature, view, proof)
        };
        let sure = cluster
            .iter()
            .filter_map(|it| Some((hidden.rank(it.step.to)?, it.feature.clone())));
        let sure = sure.collect_vec();
        let owner = |it: &Feature| it.name().or(it.turn());
        // A line that is written before its call comes in the turn of the case before.
        let leads = sure
            .iter()
            .filter(|(_, it)| it.column() == feature.column());
        let lead = leads
            .map(|(rank, it)| rank.checked_sub(owner(it)?))
            .all_equal_value()
            .ok()
            .flatten();
        let marks: HashSet<_> = sure.iter().map(|(rank, _)| base.marks[*rank]).collect();
        let column = base
            .features(feature.slot)
            .filter(|it| it.column() == feature.column());
        let column = column.filter_map(|it| Some((owner(&it)? + lead?, it)));
        let column =
            column.filter(|(rank, _)| base.marks.get(*rank).is_some_and(|it| marks.contains(it)));
        let all = sure
            .iter()
            .cloned()
            .chain(column)
            .unique_by(|(rank, _)| *rank);
        all.sorted_by_key(|(rank, _)| *rank)
            .map(|(rank, it)| self.exposure(&it, rank, &difference))
            .collect()
    }
}
