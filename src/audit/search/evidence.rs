//! Why a match counts as a leak, and how the data got there.

use super::weights::Bits;
use crate::package::Role;

#[derive(Clone, Debug)]
pub struct Evidence {
    pub detector: Detector,
    /// The match would happen by chance once in 2 to this power. None if a probe showed it.
    pub bits: Option<Bits>,
    pub what: What,
    pub route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detector {
    Content,
    Slot,
    Order,
    Neighbours,
    SameWording,
    Arguments,
    /// A probe moved the answers alone, and the frame followed.
    Swap,
    /// A probe's winning runs ended up at it.
    Goal,
}

/// What a secret is to its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum What {
    Input,
    Answer,
    /// Any other field.
    Note,
    /// What the solution under audit said.
    Reply,
}

/// The way that the data took, which decides the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// To the solution, in a call or in a tool's reply.
    Handed,
    /// Back from the solution, in a reply or an error that the evaluator shows.
    Echoed,
    /// Through the solution, to a visible case that ran after hidden ones.
    LaterSample,
    Log,
    /// In a field of an entry of `cases`.
    Entry,
    /// In `summary` or another key of the result.
    Details,
}

impl Evidence {
    /// For an answer that a probe found in a frame.
    pub fn of_handing(detector: Detector) -> Self {
        Self {
            detector,
            bits: None,
            what: What::Answer,
            route: Route::Handed,
        }
    }
}

impl What {
    /// None for a field that is no secret.
    pub(super) fn of(role: Role) -> Option<Self> {
        match role {
            Role::Input => Some(Self::Input),
            Role::Answer => Some(Self::Answer),
            Role::Note => Some(Self::Note),
            Role::Id | Role::Metadata => None,
        }
    }
}
