//! The work that is done off the screen's thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::state::CaseJob;
use super::worker::Reporter;
use super::{Event, views};
use crate::error::Result;
use crate::load::{Request, Snapshot};
use crate::run::Control;
use crate::target::Bank;

/// How long may be spent on lining up two long lists or texts well.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn write_case(job: Arc<CaseJob>) -> Event {
    let texts = views::case_texts(&job, Instant::now() + PATIENCE);
    Event::CaseWritten(job, texts)
}

pub fn load(request: &Request, first: Option<String>, reporter: &Reporter) {
    let of_progress = reporter.clone();
    let on_progress = move |done, total| of_progress.send(Event::Progress(done, total));
    let control = Control {
        first,
        on_progress: Some(Box::new(on_progress)),
        ..reporter.control()
    };
    let report = |loaded: Result<Snapshot>| {
        let time = jiff::ZonedDateTime::now().strftime("%H:%M:%S").to_string();
        reporter.send(Event::Loaded(loaded.map(Arc::new), time));
    };
    report(request.load_in_steps(&control, &|step| report(Ok(step))));
}

pub fn check_bank(bank: &Bank, skipped: &[String], reporter: &Reporter) {
    let requests = bank.requests().unwrap_or_default();
    reporter.send(Event::Listed {
        requests: requests.clone(),
        unused_config: bank.unused_config(),
    });
    let control = reporter.control();
    let skipped = HashSet::from_iter(skipped);
    let check = |request: &Request| {
        let name = request.name.clone().unwrap_or_default();
        if !skipped.contains(&name) && control.check().is_ok() {
            reporter.send(Event::Checked(name, request.load(&control).map(Arc::new)));
        }
    };
    // Threads of its own, or opening a package would wait for the whole bank.
    match ThreadPoolBuilder::new().build() {
        Ok(threads) => threads.install(|| requests.par_iter().for_each(check)),
        Err(_) => requests.iter().for_each(check),
    }
}
