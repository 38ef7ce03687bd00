//! What has changed since the last load.

use std::sync::Arc;

use foldhash::HashSet;

use crate::audit::{Cause, CauseId, Rule, Severity};
use crate::idx::{Idx, Indexed};
use crate::load::Snapshot;

#[derive(Default)]
pub struct History {
    /// Those of the last finished load.
    known: Option<HashSet<CauseId>>,
    /// What that load did to those of the one before.
    pub changes: Option<Changes>,
    /// The last two finished loads, the newer first.
    snapshots: [Option<Arc<Snapshot>>; 2],
}

#[derive(Clone, Copy)]
pub struct Changes {
    pub new: usize,
    pub fixed: usize,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.known.is_none()
    }

    /// The worst leak that the last finished load did not have.
    pub fn new_leak(&self, snapshot: &Snapshot) -> Option<Idx<Cause>> {
        let is_known = |id| self.known.as_ref().is_some_and(|known| known.contains(id));
        let mut causes = snapshot.causes.indexed();
        let (at, _) = causes.find(|(_, cause)| cause.is_open_leak() && !is_known(&cause.id))?;
        Some(at)
    }

    /// The last finished load before this one.
    pub fn before(&self, snapshot: &Arc<Snapshot>) -> Option<Arc<Snapshot>> {
        let mut finished = self.snapshots.iter().flatten();
        finished.find(|own| !Arc::ptr_eq(own, snapshot)).cloned()
    }

    /// Nothing counts as fixed until every run has ended.
    pub fn record(&mut self, snapshot: &Arc<Snapshot>) {
        if !snapshot.is_finished() {
            return;
        }
        let faults = snapshot.causes.iter().filter(|cause| is_fault(cause));
        let current: HashSet<_> = faults.map(|cause| cause.id).collect();
        self.changes = self.known.as_ref().map(|known| Changes {
            new: current.difference(known).count(),
            fixed: known.difference(&current).count(),
        });
        self.known = Some(current);
        self.snapshots = [Some(snapshot.clone()), self.snapshots[0].take()];
    }
}

/// Mutants are tried only when asked for, so what they showed is not fixed by a save that tries none.
fn is_fault(cause: &Cause) -> bool {
    !cause.accepted && cause.rule != Rule::WeakTests && cause.severity() != Severity::Note
}
