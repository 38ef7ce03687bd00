//! The work that is done off the screen's thread. It reports in events.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::Event;
use super::worker::Cancelled;
use crate::load::Request;
use crate::run::Control;
use crate::target::Bank;

pub fn load(
    request: &Request,
    first: Option<String>,
    cancelled: &Cancelled,
    send: impl Fn(Event) + Clone + Send + Sync + 'static,
) {
    let send_progress = send.clone();
    let on_progress = move |done, total| send_progress(Event::Progress(done, total));
    let control = Control {
        first,
        cancelled: cancelled.clone(),
        on_progress: Some(Box::new(on_progress)),
    };
    let on_step = |step| send(Event::Loaded(Ok(Arc::new(step)), time_of_day()));
    let loaded = request.load_in_steps(&control, &on_step);
    send(Event::Loaded(loaded.map(Arc::new), time_of_day()));
}

pub fn check_bank(
    bank: &Bank,
    skipped: &[String],
    cancelled: &Cancelled,
    send: impl Fn(Event) + Sync,
) {
    let requests = bank.requests().unwrap_or_default();
    send(Event::Listed {
        requests: requests.clone(),
        unused_config: bank.unused_config(),
    });
    let control = Control {
        cancelled: cancelled.clone(),
        ..Control::default()
    };
    let skipped = HashSet::from_iter(skipped);
    let check = |request: &Request| {
        let name = request.name.clone().unwrap_or_default();
        if !skipped.contains(&name) && control.check().is_ok() {
            send(Event::Checked(name, request.load(&control).map(Arc::new)));
        }
    };
    // Threads of its own, or opening a package would wait for the whole bank.
    match ThreadPoolBuilder::new().build() {
        Ok(threads) => threads.install(|| requests.par_iter().for_each(check)),
        Err(_) => requests.iter().for_each(check),
    }
}

fn time_of_day() -> String {
    jiff::ZonedDateTime::now().strftime("%H:%M:%S").to_string()
}
