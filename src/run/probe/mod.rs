//! Solutions that misbehave, played by the judge itself.
//!
//! `calibrate` learns how to be right, `plan` chooses the probes, `stage` runs one, `twins` repeats
//! it against swapped files, and `campaign` goes on while that shows anything new.

mod calibrate;
mod campaign;
mod follow_up;
mod gateway;
mod knowledge;
mod moves;
mod notes;
mod novelty;
mod parameters;
mod plan;
mod player;
mod prediction;
mod progress;
mod reply;
mod script;
mod stage;
mod tools;
mod track;
mod twins;
mod unread;
mod value;

use campaign::Campaign;
use knowledge::Knowledge;
pub use plan::{can_be_played, named};
pub use progress::Progress;
use stage::Stage;
pub use unread::files_behind;

use super::judge::{Judge, Trials};
use super::solution::Solution;
use crate::error::Result;
use crate::outcome::{Outcome, Probe};
use crate::platform;

/// The outcomes worth keeping of all probes, or else that of the chosen one.
///
/// `outcomes` are those of `solutions`, in the same order.
pub fn run(
    judge: &Judge<'_>,
    solutions: &[Solution],
    outcomes: &[Outcome],
    chosen: Option<Probe>,
    progress: &Progress<'_>,
) -> Result<Vec<Outcome>> {
    let best = platform::best_solution(outcomes).or(outcomes.first());
    let mut pairs = solutions.iter().zip(outcomes);
    let best = best.and_then(|best| pairs.find(|(_, outcome)| std::ptr::eq(*outcome, best)));
    let trials = Trials::new(judge);
    let knowledge = Knowledge::new(judge.package);
    let mut stage = Stage::new(&trials, knowledge, best.map(|(solution, _)| solution));
    // What a solution that scores nothing replies is no guide to what is right.
    let teacher = best.filter(|(_, outcome)| outcome.points().is_none_or(|points| points > 0.0));
    let right = calibrate::calibrate(&mut stage, teacher)?;
    let campaign = Campaign::new(&stage, progress);
    match chosen {
        Some(probe) => campaign.repeat(probe),
        None => campaign.explore(right),
    }
}
