//! Starts loads, and takes in what comes of them.

use std::path::PathBuf;
use std::sync::Arc;

use super::Effect;
use crate::error::{Error, Failure};
use crate::load::Snapshot;
use crate::tui::state::{App, Browser, History, Progress, concerns};

impl App {
    pub(super) fn load(&mut self) -> Option<Effect> {
        let request = self.request.clone()?;
        self.progress = Some(Progress::default());
        let first = self.browser.as_mut().and_then(Browser::await_load);
        Some(Effect::Load(request, first))
    }

    pub(super) fn reload(&mut self, changed: &[PathBuf]) -> Vec<Effect> {
        let Some(bank) = &mut self.bank else {
            return Vec::from_iter(self.load());
        };
        bank.touch(changed);
        let mut effects = Vec::from_iter(self.check_bank());
        if let Some(open) = &self.request
            && concerns(open, changed)
        {
            effects.extend(self.load());
        }
        effects
    }

    pub(super) fn rerun(&mut self) -> Option<Effect> {
        let Some(bank) = self.shown_bank_mut() else {
            return self.load();
        };
        bank.touch_all();
        self.check_bank()
    }

    /// Only ever called once the user has agreed.
    pub(super) fn start_running(&mut self, probe: bool) -> Option<Effect> {
        if let Some(list) = self.shown_bank_mut() {
            list.bank = list.bank.running(probe);
        } else {
            let running = self.request.as_ref()?.running(probe);
            self.before_running = self.request.replace(running);
        }
        // A run ties causes to lines, which gives them other ids.
        if let Some(browser) = &mut self.browser {
            browser.history = History::default();
        }
        self.rerun()
    }

    /// Only ever called once the user has agreed to running. Later saves run without mutants.
    pub(super) fn try_mutants(&mut self) -> Option<Effect> {
        let was_running = self.runs_code();
        let mutating = self.request.as_ref()?.mutating();
        self.before_running = self.request.replace(mutating);
        if let Some(browser) = &mut self.browser {
            browser.pending.shows_mutants = true;
            if !was_running {
                browser.history = History::default();
            }
        }
        self.load()
    }

    pub(super) fn receive(&mut self, snapshot: Arc<Snapshot>, time: String) {
        if snapshot.is_finished() {
            self.progress = None;
            self.loaded_at = time;
            self.record(
                &snapshot.name.clone().unwrap_or_default(),
                Ok(snapshot.clone()),
            );
        }
        self.before_running = None;
        let body = self.browser_body();
        match &mut self.browser {
            Some(browser) => browser.follow(snapshot),
            None => self.browser = Some(Browser::open(snapshot, self.preferences, body)),
        }
    }

    /// Only a first load that fails ends the program, and not even that while files are awaited.
    pub(super) fn fail(&mut self, error: Error) -> Option<Effect> {
        self.progress = None;
        if let Some(request) = self.before_running.take() {
            self.request = Some(request);
        }
        if let Some(browser) = &mut self.browser {
            browser.failure = Some(error);
        } else if self.bank.is_some() {
            let name = self.request.take()?.name?;
            self.record(&name, Err(error));
        } else if self.waiting.is_some() || matches!(error.failure, Failure::EmptyFolder) {
            self.waiting = Some(error);
        } else {
            return Some(Effect::Fail(error));
        }
        None
    }
}
