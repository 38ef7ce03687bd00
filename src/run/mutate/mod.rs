//! Tests the tests with small mistakes in the best solution.
//!
//! `search` has the harness find the mutants that survive, and inputs that show them. The real evaluator then
//! has the last word, with and without the `row` for each input.

mod row;
mod search;

use rayon::prelude::*;

use row::Row;
use search::{Found, Mutant, NewCase};

use super::judge::{Judge, Trials};
use super::solution::Solution;
use crate::error::Result;
use crate::outcome::mutation::{MissingCase, Mistake, Mutation, Unfit};
use crate::outcome::{Outcome, Run};
use crate::package::{Lookup, Mode};
use crate::platform;
use crate::source::{FileName, Source};

/// Each takes two more runs to confirm, and a setter needs no more to see what is missing.
const MOST_CASES: usize = 6;
const MOST_MISTAKES_A_CASE: usize = 3;

/// `outcomes` start with those of `solutions`.
pub fn run(judge: &Judge<'_>, solutions: &[Solution], outcomes: &[Outcome]) -> Result<Mutation> {
    if !matches!(judge.package.manifest.mode, Mode::Code | Mode::Artifact) {
        return Ok(Mutation::Unfit(Unfit::NoCode));
    }
    let best = platform::best_solution(outcomes).and_then(|best| {
        let solution = solutions
            .iter()
            .find(|it| Some(&it.name) == best.name.as_ref())?;
        Some((solution, best.run.as_ref()?, platform::points(best)?))
    });
    let Some((solution, run, points)) = best else {
        return Ok(Mutation::Unfit(Unfit::NoSolution));
    };
    if run
        .exchanges
        .iter()
        .any(|call| !call.capabilities.is_empty())
    {
        return Ok(Mutation::Unfit(Unfit::Tools));
    }
    let lookup = Lookup::new(&judge.package.cases);
    let (mutants, survivors, cases) = match search::run(judge, solution, run, &lookup)? {
        Some(Found::Done {
            mutants,
            survivors,
            cases,
        }) => (mutants, survivors, cases),
        Some(Found::Unfit(why)) => return Ok(Mutation::Unfit(why)),
        None => return Ok(Mutation::Unfinished),
    };
    let referee = Referee {
        judge,
        trials: Trials::new(judge),
        lookup,
        solution,
        run,
        points,
    };
    let wanted = cases
        .par_iter()
        .take(MOST_CASES)
        .enumerate()
        .with_max_len(1);
    let confirmed = wanted.map(|(earlier, case)| referee.confirm(case, earlier));
    let missing = confirmed
        .filter_map(Result::transpose)
        .collect::<Result<_>>()?;
    Ok(Mutation::Tried {
        solution: solution.name.clone(),
        mutants,
        survivors,
        cases: missing,
    })
}

struct Referee<'a> {
    judge: &'a Judge<'a>,
    trials: Trials<'a>,
    lookup: Lookup,
    solution: &'a Solution,
    run: &'a Run,
    points: f64,
}

impl Referee<'_> {
    /// Keeps the mutants that really get the solution's score, and that the new case would cost points.
    fn confirm(&self, case: &NewCase, earlier: usize) -> Result<Option<MissingCase>> {
        let package = self.judge.package;
        let row = Row::of(case, earlier, package, self.run, &self.lookup);
        let added = row.as_ref().map(|row| row.added(package)).transpose()?;
        let added = Vec::from_iter(added.flatten());
        let with_row = self.points_with(&added)?;
        let mut mistakes = Vec::new();
        let mut largest_loss = 0.0_f64;
        for mutant in case.mutants.iter().take(MOST_MISTAKES_A_CASE) {
            let mutated = self.mutated(mutant);
            let points = |changes| {
                self.trials
                    .submit(&mutated, changes)
                    .map(|it| platform::points(&it))
            };
            if points(&[])? != Some(self.points) {
                continue;
            }
            if let Some(full) = with_row {
                let loss = full - points(&added)?.unwrap_or_default();
                if loss <= 0.0 {
                    continue;
                }
                largest_loss = largest_loss.max(loss);
            }
            mistakes.extend(self.mistake(mutant));
        }
        let is_only_answer = match with_row {
            // A case that is lost whole costs at least half the average, whatever the weights.
            Some(_) => largest_loss * 2.0 * (package.cases.len() + 1) as f64 > self.points,
            None => row.is_some() && !case.mutants.iter().any(|it| it.only_reorders),
        };
        Ok((!mistakes.is_empty()).then(|| MissingCase {
            mistakes,
            points: self.points,
            text: row.map_or_else(|| case.to_string(), |row| row.text),
            is_doubtful: !is_only_answer || self.points < 100.0,
        }))
    }

    /// The solution's score with a row added, if the evaluator takes the row and the solution's answer to it.
    fn points_with(&self, added: &[(String, Vec<u8>)]) -> Result<Option<f64>> {
        if added.is_empty() {
            return Ok(None);
        }
        let outcome = self.trials.submit(self.solution, added)?;
        let mut runs = outcome.run.iter();
        let is_called = runs.any(|run| run.exchanges.len() > self.run.exchanges.len());
        Ok(platform::points(&outcome).filter(|points| is_called && *points >= self.points))
    }

    fn mutated(&self, mutant: &Mutant) -> Solution {
        let mut files = self.solution.files.clone();
        for (_, content) in files.iter_mut().filter(|it| it.0 == self.solution.entry()) {
            *content = mutant.source.clone().into_bytes();
        }
        Solution {
            files,
            ..Solution::default()
        }
    }

    fn mistake(&self, mutant: &Mutant) -> Option<Mistake> {
        let entry = self.solution.entry();
        let (_, content) = self.solution.files.iter().find(|it| it.0 == entry)?;
        let file = self.solution.entry_file.clone();
        let file = file.unwrap_or_else(|| FileName::from(entry));
        let source = Source::new(file, encoding_rs::UTF_8.decode(content).0);
        let line = source.lines().nth(mutant.line.checked_sub(1)?)?;
        Some(Mistake {
            kind: mutant.kind,
            line: source.place(source.trim(line)),
            before: mutant.before.clone(),
            after: mutant.after.clone(),
        })
    }
}
