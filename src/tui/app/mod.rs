//! The whole screen's state. Events go in and effects come out; nothing here touches the world.

mod hints;
mod input;

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::Event as Input;
use ratatui::layout::Rect;

pub use hints::Hint;

use super::browser::Browser;
use super::cursor::Cursor;
use super::layout::{Screen, inside};
use super::sheet::Pen;
use super::shelf::{self, Shelf};
use crate::error::{Error, Result};
use crate::load::{Request, Snapshot};
use crate::messages::Lang;
use crate::source::FileName;
use crate::tally::Tally;
use crate::target::{Bank, Target};

pub struct App {
    pub pen: Pen,
    pub area: Rect,
    pub shelf: Option<Shelf>,
    /// The package that is open, and its browser once it has loaded.
    pub request: Option<Request>,
    pub browser: Option<Browser>,
    pub overlay: Option<Overlay>,
    /// How many runs are done, and of how many, while a load is under way.
    pub progress: Option<(usize, usize)>,
    pub loaded_at: String,
    /// A word in the footer, until the next key.
    pub notice: Option<String>,
}

pub enum Overlay {
    Help,
    Solutions(Cursor),
    Search(tui_input::Input),
}

pub enum Event {
    Input(Input),
    /// Nothing else is waiting, so unfinished work may go on.
    Idle,
    Changed(Vec<PathBuf>),
    Progress(usize, usize),
    /// With the time of day.
    Loaded(Result<Arc<Snapshot>>, String),
    Restocked(Vec<Request>),
    Checked(Option<String>, Result<Tally>),
}

pub enum Effect {
    /// Replaces any load that is under way.
    Load(Request),
    StopLoading,
    /// Checks the bank's packages, but for those named.
    Survey(Bank, Vec<Option<String>>),
    Edit(PathBuf, usize),
    Copy(String),
    Fail(Error),
    Quit,
}

impl App {
    pub fn new(target: Target, lang: Lang, area: Rect) -> (Self, Vec<Effect>) {
        let (shelf, request) = match target {
            Target::One(request) => (None, Some(request)),
            Target::Bank(bank) => (Some(Shelf::new(bank)), None),
        };
        let pen = Pen {
            lang,
            masked: false,
        };
        let mut app = Self {
            pen,
            area,
            shelf,
            request,
            browser: None,
            overlay: None,
            progress: None,
            loaded_at: String::new(),
            notice: None,
        };
        let effects = app.survey().into_iter().chain(app.load()).collect();
        (app, effects)
    }

    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        let mut effects = Vec::new();
        match event {
            Event::Input(input) => effects.extend(self.handle(input)),
            Event::Idle => {
                if let Some(browser) = &mut self.browser {
                    browser.search_on();
                }
            }
            Event::Changed(paths) => effects.extend(self.reload(&paths)),
            Event::Progress(done, total) => self.progress = Some((done, total)),
            Event::Loaded(snapshot, time) => effects.extend(self.receive(snapshot, time)),
            Event::Restocked(requests) => {
                if let Some(shelf) = &mut self.shelf {
                    shelf.restock(requests);
                }
            }
            Event::Checked(name, tally) => {
                let status = tally.map_err(|error| self.explain(&error));
                if let Some(shelf) = &mut self.shelf {
                    shelf.record(name.as_deref(), status);
                }
            }
        }
        let height = self.list_area().height.into();
        if let Some(browser) = &mut self.browser {
            browser.area = self.area;
            browser.fit();
        } else if let Some(shelf) = &mut self.shelf {
            shelf.cursor.fit(shelf.listed().len(), height);
        }
        effects
    }

    pub fn has_unfinished_work(&self) -> bool {
        self.browser
            .as_ref()
            .is_some_and(|browser| browser.board.is_searching())
    }

    /// The rows of a bank's list, below its heading.
    pub fn list_area(&self) -> Rect {
        let inner = inside(Screen::new(self.area, 0).body);
        Rect {
            y: inner.y + 1,
            height: inner.height.saturating_sub(1),
            ..inner
        }
    }

    fn reload(&mut self, changed: &[PathBuf]) -> Vec<Effect> {
        let Some(shelf) = &mut self.shelf else {
            return Vec::from_iter(self.load());
        };
        shelf.touch(changed);
        let mut effects = Vec::from_iter(self.survey());
        if self
            .request
            .as_ref()
            .is_some_and(|request| shelf::concerns(request, changed))
        {
            effects.extend(self.load());
        }
        effects
    }

    fn load(&mut self) -> Option<Effect> {
        let request = self.request.clone()?;
        self.progress = Some((0, 0));
        Some(Effect::Load(request))
    }

    fn survey(&self) -> Option<Effect> {
        self.shelf
            .as_ref()
            .map(|shelf| Effect::Survey(shelf.bank.clone(), shelf.current_names()))
    }

    fn explain(&self, error: &Error) -> String {
        // Only the file's own name, to leave room for the cause.
        let text = self.pen.lang.error(error, !self.pen.masked);
        error.file.as_ref().map_or_else(
            || text.clone(),
            |file| text.replacen(&file.to_string(), &file.short(), 1),
        )
    }

    fn receive(&mut self, snapshot: Result<Arc<Snapshot>>, time: String) -> Option<Effect> {
        (self.progress, self.loaded_at) = (None, time);
        let failure = snapshot.as_ref().err().map(|error| self.explain(error));
        match (snapshot, &mut self.browser) {
            (Ok(snapshot), Some(browser)) => browser.follow(snapshot),
            (Ok(snapshot), None) => {
                let mut browser = Browser::new(snapshot, self.pen, self.area);
                let result = self
                    .request
                    .as_ref()
                    .and_then(|request| request.results.file());
                browser.awaited = result.map(|file| FileName::from(file).to_string());
                self.browser = Some(browser);
            }
            (Err(_), Some(browser)) => browser.failure = failure,
            (Err(_), None) if self.shelf.is_some() => (self.request, self.notice) = (None, failure),
            (Err(error), None) => return Some(Effect::Fail(error)),
        }
        None
    }
}
