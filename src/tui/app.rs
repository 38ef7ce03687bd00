//! The whole screen's state. Events go in and effects come out; nothing here touches the world.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};
use tui_input::backend::crossterm::EventHandler;

use super::browser::Browser;
use super::cursor::Cursor;
use super::draw;
use super::keys::{self, Action, Motion, View};
use super::layout::{Screen, inside};
use super::sheet::Pen;
use super::shelf::{self, Shelf};
use crate::error::{Error, Result};
use crate::load::{Request, Snapshot};
use crate::messages::{Label, Lang};
use crate::source::{FileName, Location};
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
        let pen = Pen { lang, masked: false };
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
            // Windows reports the release of each key as well.
            Event::Input(Input::Key(key)) if key.kind != KeyEventKind::Release => effects.extend(self.press(key)),
            Event::Input(Input::Mouse(mouse)) => effects.extend(self.point(mouse)),
            Event::Input(Input::Resize(width, height)) => self.area = Rect::new(0, 0, width, height),
            Event::Input(_) => {}
            Event::Changed(paths) => {
                self.shelf.iter_mut().for_each(|shelf| shelf.touch(&paths));
                effects.extend(self.survey());
                if self.shelf.is_none() || self.request.as_ref().is_some_and(|request| shelf::concerns(request, &paths))
                {
                    effects.extend(self.load());
                }
            }
            Event::Progress(done, total) => self.progress = Some((done, total)),
            Event::Loaded(snapshot, time) => effects.extend(self.receive(snapshot, time)),
            Event::Restocked(requests) => {
                self.shelf.iter_mut().zip([requests]).for_each(|(shelf, requests)| shelf.restock(requests))
            }
            Event::Checked(name, tally) => {
                let status = tally.map_err(|error| self.explain(&error));
                self.shelf.iter_mut().zip([status]).for_each(|(shelf, status)| shelf.record(name.as_deref(), status));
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

    /// The rows of a bank's list, below its heading.
    pub fn list_area(&self) -> Rect {
        let inner = inside(Screen::new(self.area, 0).body);
        Rect { y: inner.y + 1, height: inner.height.saturating_sub(1), ..inner }
    }

    fn load(&mut self) -> Option<Effect> {
        let request = self.request.clone()?;
        self.progress = Some((0, 0));
        Some(Effect::Load(request))
    }

    fn survey(&self) -> Option<Effect> {
        self.shelf.as_ref().map(|shelf| Effect::Survey(shelf.bank.clone(), shelf.current_names()))
    }

    fn explain(&self, error: &Error) -> String {
        // Only the file's own name, to leave room for the cause.
        let text = self.pen.lang.error(error, !self.pen.masked);
        error.file.as_ref().map_or_else(|| text.clone(), |file| text.replacen(&file.to_string(), &file.short(), 1))
    }

    fn receive(&mut self, snapshot: Result<Arc<Snapshot>>, time: String) -> Option<Effect> {
        (self.progress, self.loaded_at) = (None, time);
        let failure = snapshot.as_ref().err().map(|error| self.explain(error));
        match (snapshot, &mut self.browser) {
            (Ok(snapshot), Some(browser)) => browser.follow(snapshot),
            (Ok(snapshot), None) => {
                let awaited = self
                    .request
                    .as_ref()
                    .and_then(|request| request.evidence.file())
                    .map(|file| FileName::from(file).to_string());
                self.browser.insert(Browser::new(snapshot, self.pen, self.area)).awaited = awaited;
            }
            (Err(_), Some(browser)) => browser.failure = failure,
            (Err(_), None) if self.shelf.is_some() => (self.request, self.notice) = (None, failure),
            (Err(error), None) => return Some(Effect::Fail(error)),
        }
        None
    }

    fn press(&mut self, key: KeyEvent) -> Vec<Effect> {
        self.notice = None;
        let action = keys::action(key);
        match self.overlay.take() {
            _ if keys::is_interrupt(key) => return vec![Effect::Quit],
            Some(Overlay::Help) => {}
            Some(Overlay::Search(input)) => self.type_query(input, key),
            Some(Overlay::Solutions(cursor)) => self.choose_solution(cursor, action),
            None => return action.map(|action| self.act(action)).unwrap_or_default(),
        }
        Vec::new()
    }

    fn type_query(&mut self, mut input: tui_input::Input, key: KeyEvent) {
        input.handle_event(&Input::Key(key));
        let query = if key.code == KeyCode::Esc { String::new() } else { input.value().to_owned() };
        match (&mut self.browser, &mut self.shelf) {
            (Some(browser), _) if browser.filter.query != query => browser.refilter(|filter| filter.query = query),
            (Some(browser), _) if key.code == KeyCode::Enter && browser.view == View::Output && !query.is_empty() => {
                self.notice =
                    (!browser.find_in_output()).then(|| self.pen.lang.label(Label::NothingMatches).to_owned());
            }
            (None, Some(shelf)) => shelf.query = query,
            _ => {}
        }
        self.overlay = (!matches!(key.code, KeyCode::Esc | KeyCode::Enter)).then_some(Overlay::Search(input));
    }

    fn choose_solution(&mut self, mut cursor: Cursor, action: Option<Action>) {
        let Some(browser) = &mut self.browser else { return };
        let count = browser.snapshot.outcomes.len();
        let height = draw::solutions_height(self.area, count);
        match action {
            Some(Action::Move(motion)) => {
                cursor.go(motion, count, height);
                cursor.fit(count, height);
                self.overlay = Some(Overlay::Solutions(cursor));
            }
            Some(Action::Open) if cursor.selected < count => browser.switch_to(cursor.selected),
            _ => {}
        }
    }

    fn point(&mut self, mouse: MouseEvent) -> Vec<Effect> {
        let at = Position::new(mouse.column, mouse.row);
        let rows = match mouse.kind {
            MouseEventKind::ScrollUp => -3,
            MouseEventKind::ScrollDown => 3,
            MouseEventKind::Down(MouseButton::Left) => 0,
            _ => return Vec::new(),
        };
        match (self.overlay.take(), &mut self.browser) {
            (Some(Overlay::Solutions(cursor)), _) if rows != 0 => {
                self.choose_solution(cursor, Some(Action::Move(Motion::Rows(rows / 3))))
            }
            (Some(_), _) => {}
            (None, _) if rows == 0 && at.y + 1 == self.area.height => {
                return draw::hint_at(self, at.x).map(|action| self.act(action)).unwrap_or_default();
            }
            (None, Some(browser)) if rows == 0 => browser.click(at),
            (None, Some(browser)) => browser.wheel(at, rows),
            (None, None) => {
                let (list, cursor) =
                    (self.list_area(), self.shelf.as_ref().map(|shelf| shelf.cursor).unwrap_or_default());
                let rows = if rows == 0 {
                    (cursor.top + usize::from(at.y.saturating_sub(list.y))) as isize - cursor.selected as isize
                } else {
                    rows / 3
                };
                return self.act(if rows == 0 { Action::Open } else { Action::Move(Motion::Rows(rows)) });
            }
        }
        Vec::new()
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        let (lang, height) = (self.pen.lang, self.list_area().height.into());
        let mut notice = None;
        match (action, &mut self.browser, &mut self.shelf) {
            (Action::Quit, ..) => return vec![Effect::Quit],
            (Action::Help, ..) => self.overlay = Some(Overlay::Help),
            (Action::Search, browser, shelf) => {
                let query =
                    browser.as_ref().map(|browser| &browser.filter.query).or(shelf.as_ref().map(|shelf| &shelf.query));
                self.overlay = Some(Overlay::Search(query.cloned().unwrap_or_default().into()));
            }
            (Action::Run, None, Some(shelf)) => {
                shelf.packages.iter_mut().for_each(|package| package.is_current = false);
                return Vec::from_iter(self.survey());
            }
            (Action::Run, ..) => return Vec::from_iter(self.load()),
            (Action::Mask, browser, _) => {
                self.pen.masked = !self.pen.masked;
                if let Some(browser) = browser {
                    browser.pen = self.pen;
                    browser.rewrite(true);
                }
            }
            (Action::Solutions, Some(browser), _) => {
                let (count, mut cursor) =
                    (browser.snapshot.outcomes.len(), Cursor { selected: browser.outcome, top: 0 });
                cursor.fit(count, draw::solutions_height(self.area, count));
                self.overlay = Some(Overlay::Solutions(cursor));
            }
            (Action::Edit, Some(browser), _) => match browser.location() {
                Some(Location { file: FileName::Disk(path), start, .. }) if path.is_file() => {
                    return vec![Effect::Edit(path, start.map_or(1, |start| start.line))];
                }
                _ => notice = Some(Label::NothingToEdit),
            },
            (Action::Copy, Some(browser), _) => {
                let text = browser.selection_text();
                self.notice = text.as_ref().map(|_| lang.label(Label::Copied).to_owned());
                return Vec::from_iter(text.map(Effect::Copy));
            }
            (_, Some(browser), shelf) => match (browser.act(action), action) {
                (false, Action::Leak(_) | Action::OtherEnd) => notice = Some(Label::NoLeakToShow),
                (false, Action::Back) if shelf.is_some() => {
                    (self.request, self.browser, self.progress) = (None, None, None);
                    return vec![Effect::StopLoading];
                }
                _ => {}
            },
            (Action::Move(motion), None, Some(shelf)) => {
                shelf.cursor.go(motion, shelf.listed().len(), height);
                shelf.has_moved = true;
            }
            (Action::Open, None, Some(shelf)) => {
                (self.request, shelf.has_moved) = (shelf.selected().map(|package| package.request.clone()), true);
                return Vec::from_iter(self.load());
            }
            (Action::Back, None, Some(shelf)) => shelf.query.clear(),
            (_, None, _) => {}
        }
        self.notice = notice.map(|label| lang.label(label).to_owned());
        Vec::new()
    }
}
