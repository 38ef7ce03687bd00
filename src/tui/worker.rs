//! A thread that does one job at a time, where a new job cancels the one before it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

type Job = Box<dyn FnOnce() + Send>;

/// Whether a job has been replaced. What it sends is checked against this on arrival, so none of it shows late.
pub type Cancelled = Arc<AtomicBool>;

pub struct Worker {
    jobs: Sender<Job>,
    cancelled: Cancelled,
}

impl Worker {
    pub fn new() -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(move || {
            while let Ok(job) = queue.recv() {
                let newest = queue.try_iter().last().unwrap_or(job);
                newest();
            }
        });
        Self {
            jobs,
            cancelled: Cancelled::default(),
        }
    }

    pub fn submit(&mut self, job: impl FnOnce(Cancelled) + Send + 'static) {
        self.cancel();
        self.cancelled = Cancelled::default();
        let cancelled = self.cancelled.clone();
        // The thread ends only when this sender is dropped.
        let _ = self.jobs.send(Box::new(move || job(cancelled)));
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
    }
}
