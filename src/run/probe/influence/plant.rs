//! Proves the search on the evaluator at hand: the harness writes a leak, and the search has to find it.

use itertools::Itertools;

use super::Influence;
use super::experiment::Experiment;
use super::view::View;
use crate::error::Result;
use crate::outcome::probe::Method;
use crate::run::judge::{Conditions, Plant};
use crate::run::probe::cases::Rank;
use crate::run::probe::hash;
use crate::run::probe::stage::{Played, Variation};

/// The word that `output.py` starts a planted line with.
const WORD: &str = "planted";
/// Only the last few cases are overwritten: the end of the output is what is kept, and each case costs trials.
const CASES: usize = 2;
/// A file's leak lists this many, which is enough to compare.
const LISTED: usize = 32;

impl Influence<'_> {
    /// How the leak was found, if it was. `played` is a trial that has a result.
    pub fn find_planted(&self, played: &Played) -> Result<Option<Method>> {
        let hidden = &self.stage.knowledge.hidden;
        let calls = played
            .run()
            .map_or(&[][..], |run| &run.exchanges)
            .iter()
            .zip(&played.notes.subjects);
        let mut args = calls
            .rev()
            .filter_map(|(call, subject)| Some((subject.rank()?, call.args.text())));
        let last = args.next();
        let other =
            args.find(|(rank, args)| last.is_some_and(|last| last.0 != *rank && last.1 != *args));
        // Where the calls are all alike, or there are none, the leak is written when the cases are read.
        let (plant, ranks) = match (last.zip(other), hidden.case(0)) {
            (Some((last, other)), _) => (Plant::Calls {}, vec![other.0, last.0]),
            (None, Some(case)) => {
                let tree = &self.stage.knowledge.package.tree;
                let names = played.run().into_iter().flat_map(|run| &run.opened);
                let name = names
                    .into_iter()
                    .find(|it| tree.file_name(it) == case.record.source.file);
                let ranks = (0..hidden.on_file.len()).tail(CASES).collect();
                (
                    Plant::File(name.cloned().unwrap_or_default(), String::new()),
                    ranks,
                )
            }
            (None, None) => return Ok(None),
        };
        let mut variation = Variation {
            conditions: Conditions {
                plant: Some(plant),
                ..Conditions::watched()
            },
            ..Variation::default()
        };
        self.follow_plant(&mut variation);
        let Some(planted) = self.stage.vary(played.probe, &variation)? else {
            return Ok(None);
        };
        let Some(base) = View::of(&planted, hidden) else {
            return Ok(None);
        };
        let is_planted = |slot: &_| {
            base.texts(*slot)
                .iter()
                .any(|it| base.output.slice(it.span).starts_with(WORD))
        };
        let slots = base.slots.iter().copied().filter(is_planted).collect_vec();
        let conditions = Conditions {
            is_watched: false,
            ..variation.conditions
        };
        let experiment = Experiment {
            influence: self,
            played: &planted,
            base: &base,
            conditions,
        };
        let ranks: Vec<Rank> = ranks
            .into_iter()
            .filter(|it| *it < hidden.on_file.len())
            .collect();
        // Threads leave the lines in no order, and it takes more than two cases to tell a list from totals.
        for ranks in [&ranks, &self.donors.by_answer].into_iter().dedup() {
            let (method, found) = experiment.run(&slots, ranks, &[])?;
            if !found.is_empty() {
                return Ok(Some(method));
            }
        }
        Ok(None)
    }

    /// A file's leak is made of the cases as the variation leaves them.
    pub(super) fn follow_plant(&self, variation: &mut Variation<'_>) {
        let hidden = &self.stage.knowledge.hidden;
        let Some(Plant::File(_, text)) = &mut variation.conditions.plant else {
            return;
        };
        let moves = if variation.keeps_files {
            &[]
        } else {
            variation.moves
        };
        let mut lines = hidden.on_file.iter().tail(LISTED).map(|case| {
            let contents = moves
                .iter()
                .find(|it| it.to == *case)
                .map_or(*case, |it| it.from);
            let checksum = hash(hidden.cases[contents].record.text()) % 997;
            format!("{} {checksum}", hidden.cases[*case].id)
        });
        *text = lines.join("\n");
    }
}
