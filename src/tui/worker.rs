//! A thread that does one job at a time, where a new job cancels the one before it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use super::Event;
use crate::run::Control;

type Job = Box<dyn FnOnce() + Send>;

pub struct Worker {
    jobs: Sender<Job>,
    /// That of the newest job.
    reporter: Reporter,
}

/// A job's way back to the screen.
#[derive(Clone)]
pub struct Reporter {
    deliver: Arc<dyn Fn(Report) + Send + Sync>,
    cancelled: Arc<AtomicBool>,
}

pub struct Report {
    event: Event,
    cancelled: Arc<AtomicBool>,
}

impl Worker {
    pub fn new(deliver: impl Fn(Report) + Send + Sync + 'static) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(move || {
            while let Ok(job) = queue.recv() {
                let newest = queue.try_iter().last().unwrap_or(job);
                newest();
            }
        });
        let reporter = Reporter {
            deliver: Arc::new(deliver),
            cancelled: Arc::default(),
        };
        Self { jobs, reporter }
    }

    pub fn submit(&mut self, job: impl FnOnce(&Reporter) + Send + 'static) {
        self.cancel();
        self.reporter.cancelled = Arc::default();
        let reporter = self.reporter.clone();
        // The thread ends only when this sender is dropped.
        let _ = self.jobs.send(Box::new(move || job(&reporter)));
    }

    pub fn cancel(&self) {
        self.reporter.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Reporter {
    pub fn send(&self, event: Event) {
        let cancelled = self.cancelled.clone();
        (self.deliver)(Report { event, cancelled });
    }

    /// It stops the work once the job has been replaced.
    pub fn control(&self) -> Control {
        Control {
            cancelled: self.cancelled.clone(),
            ..Control::default()
        }
    }
}

impl Report {
    /// None if the job has been replaced since, so that nothing of it shows late.
    pub fn event(self) -> Option<Event> {
        let is_cancelled = self.cancelled.load(Ordering::Relaxed);
        (!is_cancelled).then_some(self.event)
    }
}
