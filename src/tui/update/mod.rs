//! Events go in and effects come out. Nothing here touches the world.

mod bank;
mod browser;
mod input;
mod loading;

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::Event as Input;
use ratatui::layout::Rect;

use super::state::{App, Browser, CaseJob, PackageList, Pane, Preferences, Progress};
use super::views;
use super::widgets::pager::Pager;
use crate::error::{Error, Result};
use crate::load::{Request, Snapshot};
use crate::target::{Bank, Target};

pub enum Event {
    Input(Input),
    /// Nothing else is waiting, so unfinished work may go on.
    Idle,
    Changed(Vec<PathBuf>),
    /// How many runs are done, and of how many.
    Progress(usize, usize),
    /// With the time of day. Unfinished snapshots come before the last.
    Loaded(Result<Arc<Snapshot>>, String),
    /// The packages that a bank has now.
    Listed {
        requests: Vec<Request>,
        unused_config: Option<PathBuf>,
    },
    /// One of them, by name.
    Checked(String, Result<Arc<Snapshot>>),
    CaseWritten(Arc<CaseJob>, Vec<(Pane, Pager)>),
}

pub enum Effect {
    /// Replaces any load that is under way. The run with this name goes first.
    Load(Request, Option<String>),
    StopLoading,
    /// Checks the bank's packages, but for those named.
    CheckBank(Bank, Vec<String>),
    /// Writes the panes of a case that is too large to do between two frames.
    WriteCase(Arc<CaseJob>),
    Edit(PathBuf, usize),
    Copy(String),
    Fail(Error),
    Quit,
}

impl App {
    pub fn new(target: Target, preferences: Preferences, area: Rect) -> (Self, Vec<Effect>) {
        let mut app = Self {
            preferences,
            area,
            bank: None,
            request: None,
            browser: None,
            overlay: None,
            progress: None,
            before_running: None,
            waiting: None,
            loaded_at: String::new(),
            notice: None,
        };
        match target {
            Target::One(request) => app.request = Some(request),
            Target::Bank(bank) => app.bank = Some(PackageList::new(bank)),
        }
        let effects = app.check_bank().into_iter().chain(app.load()).collect();
        (app, effects)
    }

    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        let mut effects = Vec::new();
        match event {
            Event::Input(input) => effects = self.handle(input),
            Event::Idle => self.browser.iter_mut().for_each(|own| own.work_on()),
            Event::Changed(paths) => effects = self.reload(&paths),
            Event::Progress(done, total) => self.progress = Some(Progress { done, total }),
            Event::Loaded(Ok(snapshot), time) => self.receive(snapshot, time),
            Event::Loaded(Err(error), _) => effects.extend(self.fail(error)),
            Event::Listed {
                requests,
                unused_config,
            } => self.set_packages(requests, unused_config),
            Event::Checked(name, checked) => self.record(&name, checked),
            Event::CaseWritten(job, texts) => {
                if let Some(browser) = &mut self.browser {
                    browser.receive_case(&job, texts);
                }
            }
        }
        self.follow_bank_selection();
        let body = self.browser_body();
        if let Some(browser) = &mut self.browser {
            browser.fit_into(body);
        }
        let job = self.browser.as_mut().and_then(Browser::take_case_job);
        effects.extend(job.map(Effect::WriteCase));
        effects
    }

    fn browser_body(&self) -> Rect {
        match self.shown_bank() {
            Some(bank) => views::bank_areas(self, bank)[1],
            None => views::body(self),
        }
    }
}
