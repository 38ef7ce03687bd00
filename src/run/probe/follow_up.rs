//! What is done with each probe's trial once it has run.

use super::plan::WRONG;
use crate::outcome::probe::{
    Behaviour, Failure, Guess, Judging, Junk, Miss, Probe, Scope, Shortcut,
};

const MIDDLING: Behaviour = Behaviour::Guess(Guess::Middling);

pub struct FollowUp {
    /// Worth keeping though it shows nothing new, since hidden data may ride on its replies.
    pub is_kept: bool,
    pub swap: Swapping,
    pub moves_answers: bool,
    pub trades_verdicts: bool,
    pub fails_samples: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Swapping {
    Always,
    IfNew,
    /// What changes is the probe's own doing.
    Never,
}

impl FollowUp {
    pub fn of(probe: Probe) -> Self {
        let behaviour = probe.behaviour;
        let is_whole = matches!(probe.scope, Scope::EveryCall | Scope::Hidden);
        let is_baseline = behaviour == Behaviour::Right || probe == WRONG.on(Scope::Hidden);
        let is_revealing = matches!(behaviour, MIDDLING | Behaviour::Miss(Miss::Off));
        let carries = matches!(
            behaviour,
            Behaviour::Print
                | Behaviour::Replay
                | Behaviour::Junk(Junk::Wrong | Junk::Echo | Junk::Marked)
                | Behaviour::Failure(Failure::Raise | Failure::RaiseInput)
                | Behaviour::Judging(Judging::Echoes)
        );
        let is_unswappable = matches!(
            behaviour,
            Behaviour::Print
                | Behaviour::Replay
                | Behaviour::Shortcut(Shortcut::EveryAnswer | Shortcut::AnswerList)
                | Behaviour::Judging(Judging::Echoes | Judging::Injected)
                | Behaviour::Rows(_)
        );
        let is_blind = matches!(behaviour, MIDDLING | WRONG | Behaviour::Tools(_));
        let trades_verdicts = probe.scope == Scope::Alternate;
        let swap = if is_unswappable || trades_verdicts {
            Swapping::Never
        } else if is_baseline || is_revealing {
            Swapping::Always
        } else {
            Swapping::IfNew
        };
        Self {
            is_kept: is_baseline || (carries && is_whole),
            swap,
            moves_answers: is_blind && is_whole && probe != WRONG.on(Scope::EveryCall),
            trades_verdicts,
            fails_samples: is_baseline,
        }
    }
}
