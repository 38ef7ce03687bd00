//! Counts runs for the progress bar, and passes their outcomes on.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::outcome::Outcome;
use crate::run::Control;

pub struct Progress<'a> {
    control: &'a Control,
    on_outcome: &'a (dyn Fn(&Outcome) + Sync),
    done: AtomicUsize,
    total: AtomicUsize,
}

impl<'a> Progress<'a> {
    pub fn new(control: &'a Control, on_outcome: &'a (dyn Fn(&Outcome) + Sync)) -> Self {
        Self {
            control,
            on_outcome,
            done: AtomicUsize::new(0),
            total: AtomicUsize::new(0),
        }
    }

    /// Some more runs are about to be made.
    pub fn planned(&self, count: usize) {
        self.total.fetch_add(count, Ordering::Relaxed);
    }

    pub fn finished_one(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if let Some(tell) = &self.control.on_progress {
            tell(done, self.total.load(Ordering::Relaxed));
        }
    }

    pub fn kept(&self, outcome: &Outcome) {
        (self.on_outcome)(outcome);
    }
}
