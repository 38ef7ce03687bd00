//! Runs of one package make the same calls and repeat their replies, so one copy of each text does for all.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::outcome::Exchange;
use crate::source::Place;

/// The arguments of each call in the longest run so far.
#[derive(Default)]
pub struct KnownArguments(Mutex<Arc<[Place]>>);

impl KnownArguments {
    pub fn all(&self) -> Arc<[Place]> {
        self.lock().clone()
    }

    pub fn learn(&self, calls: &[Exchange]) {
        let mut known = self.lock();
        if calls.len() > known.len() {
            *known = calls.iter().map(|call| call.args.clone()).collect();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Arc<[Place]>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The copy that is already held, if it reads the same.
pub fn shared(text: Place, held: Option<&Place>) -> Place {
    held.filter(|held| held.text() == text.text())
        .cloned()
        .unwrap_or(text)
}
