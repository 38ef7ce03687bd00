//! Ends the program without leaving processes or folders behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use signal_hook::consts::TERM_SIGNALS;

use super::temp;
use crate::error::{Failure, Result};

/// What a shell reports for Ctrl-C.
const INTERRUPTED: i32 = 130;
/// A run notices within milliseconds, unless it is copying a very large file.
const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(5);

static IS_STOPPING: AtomicBool = AtomicBool::new(false);
static BUSY: AtomicUsize = AtomicUsize::new(0);

/// Held by work that has processes to end. It must call [`Busy::check`] often.
pub struct Busy(());

impl Busy {
    pub fn start() -> Result<Self> {
        BUSY.fetch_add(1, Ordering::SeqCst);
        let busy = Self(());
        busy.check().map(|()| busy)
    }

    pub fn check(&self) -> Result<()> {
        if IS_STOPPING.load(Ordering::SeqCst) {
            return Err(Failure::Cancelled.into());
        }
        Ok(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Ends the runs on every thread and removes every temporary folder. Nothing can be run afterwards.
pub fn clean_up() {
    IS_STOPPING.store(true, Ordering::SeqCst);
    let asked_at = Instant::now();
    while BUSY.load(Ordering::SeqCst) > 0 && asked_at.elapsed() < PATIENCE {
        thread::sleep(PAUSE);
    }
    temp::remove_all();
}

/// On Ctrl-C, a request to end or a closed terminal, cleans up and exits, whatever else is going on.
pub fn exit_on_stop_signal(before_exit: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let wait_for_signal = listen()?;
    thread::spawn(move || {
        wait_for_signal();
        clean_up();
        before_exit();
        process::exit(INTERRUPTED);
    });
    Ok(())
}

#[cfg(unix)]
fn listen() -> io::Result<impl FnOnce() + Send> {
    let hang_up = [signal_hook::consts::SIGHUP];
    let mut signals = signal_hook::iterator::Signals::new(TERM_SIGNALS.iter().chain(&hang_up))?;
    Ok(move || {
        signals.forever().next();
    })
}

#[cfg(not(unix))]
fn listen() -> io::Result<impl FnOnce() + Send> {
    let has_come = std::sync::Arc::new(AtomicBool::new(false));
    for signal in TERM_SIGNALS {
        signal_hook::flag::register(*signal, has_come.clone())?;
    }
    Ok(move || {
        while !has_come.load(Ordering::SeqCst) {
            thread::sleep(10 * PAUSE);
        }
    })
}
