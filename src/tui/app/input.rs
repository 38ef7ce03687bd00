//! Sends each key and click to whatever is in front: an overlay, the open package or the bank's list.

use crossterm::event::{
    Event as Input, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use tui_input::backend::crossterm::EventHandler;

use super::{App, Effect, Overlay};
use crate::messages::Label;
use crate::source::{FileName, Location};
use crate::tui::cursor::Cursor;
use crate::tui::keys::{self, Action, Motion, View};
use crate::tui::layout::solutions_height;

impl App {
    pub(super) fn handle(&mut self, input: Input) -> Option<Effect> {
        match input {
            // Windows reports the release of each key as well.
            Input::Key(key) if key.kind != KeyEventKind::Release => return self.press(key),
            Input::Mouse(mouse) => return self.point(mouse),
            Input::Resize(width, height) => self.area = Rect::new(0, 0, width, height),
            _ => {}
        }
        None
    }

    fn press(&mut self, key: KeyEvent) -> Option<Effect> {
        self.notice = None;
        match self.overlay.take() {
            _ if keys::is_interrupt(key) => return Some(Effect::Quit),
            None => return self.act(keys::action(key)?),
            Some(Overlay::Help) => {}
            Some(Overlay::Search(input)) => self.type_query(input, key),
            Some(Overlay::Solutions(cursor)) => self.choose_solution(cursor, keys::action(key)?),
        }
        None
    }

    fn point(&mut self, mouse: MouseEvent) -> Option<Effect> {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollUp => self.wheel(at, -1),
            MouseEventKind::ScrollDown => self.wheel(at, 1),
            MouseEventKind::Down(MouseButton::Left) => self.click(at),
            _ => None,
        }
    }

    fn wheel(&mut self, at: Position, notches: isize) -> Option<Effect> {
        let step = Action::Move(Motion::Rows(notches));
        match (self.overlay.take(), &mut self.browser) {
            (Some(Overlay::Solutions(cursor)), _) => self.choose_solution(cursor, step),
            (Some(_), _) => {}
            (None, Some(browser)) => browser.wheel(at, notches),
            (None, None) => return self.act(step),
        }
        None
    }

    fn click(&mut self, at: Position) -> Option<Effect> {
        if self.overlay.take().is_some() {
            return None;
        }
        if at.y + 1 == self.area.height {
            return self.act(self.hint_at(at.x)?);
        }
        if let Some(browser) = &mut self.browser {
            browser.click(at);
            return None;
        }
        let row = usize::from(at.y.checked_sub(self.list_area().y)?);
        match self.shelf.as_ref()?.cursor.motion_to(row) {
            Motion::Rows(0) => self.act(Action::Open),
            motion => self.act(Action::Move(motion)),
        }
    }

    fn type_query(&mut self, mut input: tui_input::Input, key: KeyEvent) {
        input.handle_event(&Input::Key(key));
        let query = if key.code == KeyCode::Esc {
            String::new()
        } else {
            input.value().to_owned()
        };
        match (&mut self.browser, &mut self.shelf) {
            (Some(browser), _) if browser.filter.query != query => {
                browser.refilter(|filter| filter.query = query)
            }
            (Some(browser), _)
                if key.code == KeyCode::Enter
                    && browser.view == View::Output
                    && !query.is_empty() =>
            {
                let is_found = browser.find_in_output();
                if !is_found {
                    self.say(Label::NothingMatches);
                }
            }
            (None, Some(shelf)) => shelf.query = query,
            _ => {}
        }
        if !matches!(key.code, KeyCode::Esc | KeyCode::Enter) {
            self.overlay = Some(Overlay::Search(input));
        }
    }

    fn choose_solution(&mut self, mut cursor: Cursor, action: Action) {
        let Some(browser) = &mut self.browser else {
            return;
        };
        let count = browser.snapshot.outcomes.len();
        let height = solutions_height(self.area, count);
        match action {
            Action::Move(motion) => {
                cursor.go(motion, count, height);
                cursor.fit(count, height);
                self.overlay = Some(Overlay::Solutions(cursor));
            }
            Action::Open if cursor.selected < count => browser.switch_to(cursor.selected),
            _ => {}
        }
    }

    fn act(&mut self, action: Action) -> Option<Effect> {
        match action {
            Action::Quit => return Some(Effect::Quit),
            Action::Help => self.overlay = Some(Overlay::Help),
            Action::Search => {
                let of_package = self.browser.as_ref().map(|browser| &browser.filter.query);
                let query = of_package.or(self.shelf.as_ref().map(|shelf| &shelf.query));
                self.overlay = Some(Overlay::Search(query.cloned().unwrap_or_default().into()));
            }
            Action::Mask => {
                self.pen.masked = !self.pen.masked;
                self.browser.as_mut()?.change_pen(self.pen);
            }
            _ if self.browser.is_some() => return self.act_on_package(action),
            _ => return self.act_on_bank(action),
        }
        None
    }

    fn act_on_package(&mut self, action: Action) -> Option<Effect> {
        let browser = self.browser.as_mut()?;
        match action {
            Action::Run => return self.load(),
            Action::Solutions => {
                let cursor = Cursor {
                    selected: browser.outcome,
                    top: 0,
                };
                self.choose_solution(cursor, Action::Move(Motion::Rows(0)));
            }
            Action::Edit => match browser.location() {
                Some(Location {
                    file: FileName::Disk(path),
                    start,
                    ..
                }) if path.is_file() => {
                    return Some(Effect::Edit(path, start.map_or(1, |start| start.line)));
                }
                _ => self.say(Label::NothingToEdit),
            },
            Action::Copy => {
                let text = browser.selection_text()?;
                self.say(Label::Copied);
                return Some(Effect::Copy(text));
            }
            _ => match (browser.act(action), action) {
                (false, Action::Leak(_) | Action::OtherEnd) => self.say(Label::NoLeakToShow),
                (false, Action::Back) if self.shelf.is_some() => {
                    (self.request, self.browser, self.progress) = (None, None, None);
                    return Some(Effect::StopLoading);
                }
                _ => {}
            },
        }
        None
    }

    fn act_on_bank(&mut self, action: Action) -> Option<Effect> {
        let height = self.list_area().height.into();
        let shelf = self.shelf.as_mut()?;
        match action {
            Action::Move(motion) => shelf.go(motion, height),
            Action::Back => shelf.query.clear(),
            Action::Open => {
                self.request = shelf.open();
                return self.load();
            }
            Action::Run => {
                shelf.touch_all();
                return self.survey();
            }
            _ => {}
        }
        None
    }

    fn say(&mut self, notice: Label) {
        self.notice = Some(self.pen.lang.label(notice).to_owned());
    }
}
