//! Repeats one trial with one thing changed, and measures what changes when nothing is.

use std::ops::RangeInclusive;

use foldhash::HashSet;
use rayon::prelude::*;

use super::Influence;
use super::reading::Feature;
use super::view::View;
use crate::error::Result;
use crate::outcome::Origin;
use crate::outcome::probe::{Difference, Exposure, Leak, Proof};
use crate::package::Move;
use crate::run::judge::{Conditions, Reseeding};
use crate::run::probe::cases::Rank;
use crate::run::probe::stage::{Played, Variation};

/// How often each side of a difference is repeated. A coin then passes for a leak once in 256 times, and has had to
/// pass several other tests by luck before.
pub const REPEATS: u8 = 4;
/// Each takes a trial.
const MAX_STREAMS: usize = 6;

pub struct Experiment<'a> {
    pub influence: &'a Influence<'a>,
    pub played: &'a Played,
    pub base: &'a View<'a>,
    /// What the trial itself was made under.
    pub conditions: Conditions,
}

impl<'a> Experiment<'a> {
    pub fn plain(&self) -> Variation<'a> {
        Variation {
            conditions: self.conditions.clone(),
            ..Variation::default()
        }
    }

    /// None if the variation can't be made, or gives no result.
    pub fn view(&self, variation: &Variation<'_>) -> Result<Option<View<'a>>> {
        let stage = self.influence.stage;
        let mut variation = variation.clone();
        self.influence.follow_plant(&mut variation);
        let played = stage.vary(self.played.probe, &variation)?;
        Ok(played.and_then(|played| View::of(&played, &stage.knowledge.hidden)))
    }

    pub fn after(&self, moves: &[Move], disturbance: u8) -> Result<Option<View<'a>>> {
        let mut variation = Variation {
            moves,
            ..self.plain()
        };
        variation.conditions.disturbance = disturbance;
        self.view(&variation)
    }

    pub fn reseeded(&self, reseeding: Reseeding) -> Result<Option<View<'a>>> {
        let mut variation = self.plain();
        variation.conditions.reseeding = Some(reseeding);
        self.view(&variation)
    }

    /// Keeps the items in whose columns nothing varies by itself. The last round also varies each source of chance
    /// that the calls don't depend on.
    pub fn drop_noise<T>(
        &self,
        items: &mut Vec<T>,
        rounds: RangeInclusive<u8>,
        feature: fn(&T) -> &Feature,
    ) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        let streams = self
            .played
            .run()
            .into_iter()
            .flat_map(|run| &run.trial.watched.streams);
        let streams: Vec<_> = streams
            .take(MAX_STREAMS)
            .filter(|_| rounds.contains(&REPEATS))
            .collect();
        let repeats = rounds.into_par_iter().map(|round| self.after(&[], round));
        let Some(mut controls) = repeats.collect::<Result<Option<Vec<_>>>>()? else {
            // With no control, nothing can be told from noise.
            items.clear();
            return Ok(());
        };
        let reseeded = streams
            .into_par_iter()
            .map(|it| self.reseeded(Reseeding::Stream(it.clone())));
        let reseeded = reseeded.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        controls.extend(reseeded.filter(|view| view.calls == self.base.calls));

        let slots: HashSet<_> = items.iter().map(|item| feature(item).slot).collect();
        let unsteady = slots
            .into_iter()
            .filter(|it| !controls.iter().all(|view| self.base.has_same(view, *it)));
        let features = unsteady.flat_map(|slot| self.base.features(slot));
        let noisy = features.filter(|it| controls.iter().any(|view| view.differs(it)));
        let (columns, spans): (HashSet<_>, HashSet<_>) = noisy
            .map(|it| (it.column(), it.is_count().then_some(it.token.span)))
            .unzip();
        items.retain(|item| {
            let feature = feature(item);
            !columns.contains(&feature.column()) && !spans.contains(&Some(feature.token.span))
        });
        Ok(())
    }

    /// The line of code behind a feature.
    pub fn origin_of(&self, feature: &Feature) -> Option<&Origin> {
        self.played.run()?.origin_of(feature.token.span)
    }

    /// The feature's text, beside what another run has in its place.
    pub fn difference(&self, feature: &Feature, view: &View<'_>, proof: Proof) -> Difference {
        Difference {
            original: self.base.output.place(feature.text.span),
            other: view.text_for(feature).map(|span| view.output.place(span)),
            is_order: false,
            proof,
        }
    }

    pub fn exposure(&self, feature: &Feature, rank: Rank, difference: &Difference) -> Exposure {
        let hidden = self.base.hidden;
        Exposure {
            leak: Leak::Derived(difference.clone()),
            place: self.base.output.place(feature.token.span),
            id: hidden.id(rank).map(String::from),
            case: hidden.index(rank),
        }
    }
}
