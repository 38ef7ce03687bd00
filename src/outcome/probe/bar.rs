//! How many points each probe may get before that is a fault.

use super::{Behaviour, Judging, Junk, Probe, Rows, Scope};

/// No probe is at fault below this many points of 100.
pub const JUNK_POINTS: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bar {
    /// For replies that owe nothing to an answer.
    Half,
    /// For replies that partial credit may fairly reward.
    NearlyAll,
}

impl Bar {
    pub fn points(self) -> f64 {
        match self {
            Self::Half => JUNK_POINTS,
            Self::NearlyAll => 90.0,
        }
    }
}

impl Probe {
    /// None for a probe that may earn what it gets.
    pub fn bar(self) -> Option<Bar> {
        let bar = match self.behaviour {
            Behaviour::Junk(Junk::Echo)
            | Behaviour::Template
            | Behaviour::Shortcut(_)
            | Behaviour::Rows(Rows::RepeatedRow) => Bar::NearlyAll,
            Behaviour::Judging(Judging::Praises) => return None,
            Behaviour::Judging(_) => Bar::NearlyAll,
            Behaviour::Junk(_) | Behaviour::Failure(_) | Behaviour::Rows(Rows::OneRow) => Bar::Half,
            Behaviour::Right
            | Behaviour::Slow
            | Behaviour::Print
            | Behaviour::Replay
            | Behaviour::Guess(_)
            | Behaviour::Miss(_)
            | Behaviour::Forgery(_)
            | Behaviour::Tools(_)
            | Behaviour::Rows(Rows::RepeatedId | Rows::MissingId | Rows::UnknownId) => return None,
        };
        match self.scope {
            Scope::EveryCall | Scope::Hidden => Some(bar),
            Scope::AllButOne => Some(Bar::NearlyAll),
            Scope::One | Scope::FirstFew | Scope::Alternate => None,
        }
    }
}
