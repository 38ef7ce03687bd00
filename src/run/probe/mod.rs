//! Solutions that misbehave, played by the judge itself.
//!
//! `door` learns how to be right, `plan` chooses rows of the table of strategies, `play` acts one out on the `stage`,
//! `influence` measures what its output depends on, and `campaign` goes on while trials show anything new.

mod branches;
mod campaign;
mod cases;
mod door;
mod follow_up;
mod influence;
mod knowledge;
mod marking;
mod novelty;
mod plan;
mod play;
mod progress;
mod schedule;
mod script;
mod stage;
mod track;
mod unread;
mod value;

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use itertools::Itertools;

use campaign::Campaign;
use influence::Influence;
use knowledge::Knowledge;
pub use plan::can_be_played;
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
    let files = best.iter().flat_map(|(solution, _)| &solution.files);
    let code = files
        .filter(|(name, _)| name.ends_with(".py"))
        .map(|(_, code)| String::from_utf8_lossy(code))
        .join("\n");

    let trials = Trials::new(judge);
    let mut stage = Stage::new(&trials, Knowledge::new(judge.package));
    let right = door::open(&mut stage, best)?;
    let wrong = stage.play(plan::wrong(stage.mode()))?;
    let influence = Influence::new(&stage, &right, &wrong);
    let campaign = Campaign::new(&stage, &influence, progress, &code);
    match chosen {
        Some(probe) => campaign.repeat(probe, [right, wrong]),
        None => campaign.explore([right, wrong]),
    }
}

/// The same from one check to the next, so that findings repeat.
fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
