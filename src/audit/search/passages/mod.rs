//! Where to look: the text of an outcome, less what the protocol, the judge or a sample explains.

mod blocks;
mod haystack;
mod layout;
mod log;
mod mentions;
mod result;

pub use blocks::{Block, Tie, blocks};
pub use haystack::Haystack;
pub use layout::Signs;
pub use log::hidden_frames;

use super::secrets::{OwnerId, Secrets};
use crate::audit::calls::MatchedCall;
use crate::audit::scene::Scene;
use crate::idx::Idx;
use crate::source::{Place, Span};

pub struct Passage {
    pub place: Place,
    pub setting: Setting,
}

/// What is around a passage.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub kind: Kind,
    /// The case of the entry that this is in, or of the call before it.
    pub owner: Option<OwnerId>,
    /// The case of the call after it.
    pub next_owner: Option<OwnerId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Log,
    Entry,
    /// The rest of the result.
    Details,
    /// A frame that answers a tool's use by the solution, during this call.
    ToolReply(Option<Idx<MatchedCall>>),
}

pub fn pick(scene: Scene<'_>, secrets: &Secrets<'_>) -> Vec<Passage> {
    let mut passages = result::passages(scene, secrets);
    passages.extend(log::passages(scene, secrets));
    passages
}

/// What is left of a span around holes, which are in order.
fn around(span: Span, holes: impl IntoIterator<Item = Span>) -> impl Iterator<Item = Span> {
    let holes = holes.into_iter().chain([Span::new(span.end, span.end)]);
    let gaps = holes.scan(span.start, move |at, hole| {
        let gap = Span::new(*at, hole.start.min(span.end));
        *at = hole.end.max(*at);
        Some(gap)
    });
    gaps.filter(|gap| !gap.is_empty())
}
