//! Sends each key and click to whatever is in front: an overlay, the open package or the bank's list.

use crossterm::event::{
    Event as Input, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use tui_input::backend::crossterm::EventHandler;

use super::Effect;
use crate::messages::Label;
use crate::source::FileName;
use crate::tui::keys::{self, Action};
use crate::tui::state::{App, Overlay, Pending};
use crate::tui::views;
use crate::tui::widgets::Motion;

impl App {
    pub(super) fn handle(&mut self, input: Input) -> Vec<Effect> {
        match input {
            // Windows reports the release of each key as well.
            Input::Key(key) if key.kind != KeyEventKind::Release => return self.press(key),
            Input::Mouse(mouse) => return self.point(mouse),
            Input::Resize(width, height) => self.area = Rect::new(0, 0, width, height),
            _ => {}
        }
        Vec::new()
    }

    pub(super) fn say(&mut self, notice: Label) {
        self.notice = Some(self.preferences.lang.label(notice).to_owned());
    }

    /// Once the user has gone somewhere, a load no longer moves the selection.
    fn note_activity(&mut self) {
        self.notice = None;
        if let Some(browser) = &mut self.browser {
            browser.pending = Pending::default();
        }
    }

    /// A key that an overlay has no use for closes it, and then does what it always does.
    fn press(&mut self, key: KeyEvent) -> Vec<Effect> {
        if keys::is_interrupt(key) {
            return vec![Effect::Quit];
        }
        self.note_activity();
        match (self.overlay.take(), key.code) {
            (Some(Overlay::Search(input)), _) => self.type_query(input, key),
            (Some(Overlay::Tags(row)), KeyCode::Enter) => self.choose_tag(row),
            (Some(Overlay::Tags(row)), _) if matches!(Action::of(key), Some(Action::Move(_))) => {
                self.move_among_tags(row, Action::of(key));
            }
            (Some(Overlay::ConfirmRun), KeyCode::Char(answer @ ('y' | 'o'))) => {
                return Vec::from_iter(self.start_running(answer == 'y'));
            }
            (Some(Overlay::ConfirmMutants), KeyCode::Char('y')) => {
                return Vec::from_iter(self.try_mutants());
            }
            (Some(Overlay::ConfirmRun | Overlay::ConfirmMutants), KeyCode::Char('n'))
            | (Some(Overlay::Help), KeyCode::Char('?' | 'q'))
            | (Some(Overlay::Tags(_)), KeyCode::Char('t' | 'q'))
            | (Some(_), KeyCode::Esc | KeyCode::Enter) => {}
            _ => return Action::of(key).map_or_else(Vec::new, |action| self.act(action)),
        }
        Vec::new()
    }

    fn point(&mut self, mouse: MouseEvent) -> Vec<Effect> {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollUp => self.wheel(at, -1),
            MouseEventKind::ScrollDown => self.wheel(at, 1),
            MouseEventKind::Down(MouseButton::Left) => return self.click(at),
            _ => {}
        }
        Vec::new()
    }

    fn wheel(&mut self, at: Position, notches: isize) {
        self.note_activity();
        self.overlay = None;
        let is_in_list = self.is_in_bank_list(at);
        match (&mut self.bank, &mut self.browser) {
            (Some(bank), _) if is_in_list => bank.go(Motion::Rows(notches), 0),
            (_, Some(browser)) => browser.wheel(at, notches),
            _ => {}
        }
    }

    fn click(&mut self, at: Position) -> Vec<Effect> {
        self.note_activity();
        if self.overlay.take().is_some() {
            return Vec::new();
        }
        if let Some(action) = views::hint_at(self, at) {
            return self.act(action);
        }
        if self.is_in_bank_list(at) {
            return Vec::from_iter(self.click_in_bank_list(at));
        }
        if self.browser.as_mut().is_some_and(|own| own.click(at))
            && let Some(bank) = self.shown_bank_mut()
        {
            bank.has_focus = false;
            bank.has_moved = true;
        }
        Vec::new()
    }

    fn type_query(&mut self, mut input: tui_input::Input, key: KeyEvent) {
        input.handle_event(&Input::Key(key));
        let text = match key.code {
            KeyCode::Esc => String::new(),
            _ => input.value().to_owned(),
        };
        if !matches!(key.code, KeyCode::Esc | KeyCode::Enter) {
            self.overlay = Some(Overlay::Search(input));
        }
        if let Some(bank) = self.shown_bank_mut() {
            return bank.refilter(|filter| filter.text = text);
        }
        let Some(browser) = &mut self.browser else {
            return;
        };
        if browser.filter.text != text {
            browser.refilter(|filter| filter.text = text);
        } else if key.code == KeyCode::Enter && !browser.find_in_text() {
            self.say(Label::NothingMatches);
        }
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        let mut effect = None;
        match action {
            Action::Quit => effect = Some(Effect::Quit),
            Action::Help => self.overlay = Some(Overlay::Help),
            Action::Search => self.start_search(),
            Action::Mask => self.toggle_mask(),
            Action::Rerun => {
                // With a saved result there is little to do again, and a run is what was meant.
                if !self.runs_code() && self.can_start_probing() {
                    self.overlay = Some(Overlay::ConfirmRun);
                }
                effect = self.rerun();
            }
            Action::Probe if self.can_start_probing() => self.overlay = Some(Overlay::ConfirmRun),
            Action::Probe if self.runs_code() => effect = self.rerun(),
            Action::Probe => self.say(Label::NothingToRun),
            Action::Edit => effect = self.edit(),
            Action::Copy | Action::CopyPath | Action::CopyException => effect = self.copy(action),
            _ if self.shown_bank().is_some() => effect = self.act_on_bank(action),
            Action::Back if self.leaves_package() => return self.close_package(),
            Action::Mutate if self.runs_code() => effect = self.try_mutants(),
            Action::Mutate if self.can_start_probing() => {
                self.overlay = Some(Overlay::ConfirmMutants)
            }
            Action::Mutate => self.say(Label::NothingToRun),
            Action::Tags => self.list_tags(),
            _ => self.act_on_package(action),
        }
        Vec::from_iter(effect)
    }

    fn act_on_package(&mut self, action: Action) {
        let has_acted = self.browser.as_mut().is_some_and(|own| own.act(action));
        match action {
            Action::Leak(_) | Action::OtherEnd if !has_acted => self.say(Label::NoLeakToShow),
            Action::Difference(_) if !has_acted => self.say(Label::NoFailedCase),
            _ => {}
        }
    }

    fn list_tags(&mut self) {
        let Some(browser) = &self.browser else { return };
        let traits = &browser.cases.traits;
        if traits.tags().len() == 0 {
            return self.say(Label::NoTags);
        }
        let chosen = traits
            .tags()
            .position(|(tag, _)| Some(tag) == browser.filter.tag.as_deref());
        self.overlay = Some(Overlay::Tags(chosen.map_or(0, |at| at + 1)));
    }

    fn move_among_tags(&mut self, row: usize, action: Option<Action>) {
        if let (Some(browser), Some(Action::Move(motion))) = (&self.browser, action) {
            let rows = browser.cases.traits.tags().len() + 1;
            let page = usize::from(self.area.height / 2);
            self.overlay = Some(Overlay::Tags(motion.from(row, rows, page)));
        }
    }

    fn choose_tag(&mut self, row: usize) {
        if let Some(browser) = &mut self.browser {
            let tag = row
                .checked_sub(1)
                .and_then(|at| browser.cases.traits.tags().nth(at));
            browser.filter_by_tag(tag.map(|(tag, _)| tag.to_owned()));
        }
    }

    fn leaves_package(&self) -> bool {
        let browser = self.browser.as_ref();
        let is_at_rest = browser
            .is_none_or(|own| own.filter.is_empty() && own.is_in_main_pane() && !own.is_zoomed);
        self.bank.is_some() && is_at_rest
    }

    fn start_search(&mut self) {
        let of_bank = self.shown_bank().map(|bank| &bank.filter);
        let filter = of_bank.or(self.browser.as_ref().map(|browser| &browser.filter));
        self.overlay = filter.map(|filter| Overlay::Search(filter.text.as_str().into()));
    }

    fn toggle_mask(&mut self) {
        self.preferences.masked = !self.preferences.masked;
        if let Some(browser) = &mut self.browser {
            browser.set_preferences(self.preferences);
        }
    }

    fn edit(&mut self) -> Option<Effect> {
        let location = self.browser.as_ref().and_then(|browser| browser.location());
        if let Some(location) = location
            && let FileName::Disk(path) = &location.file
            && path.is_file()
        {
            return Some(Effect::Edit(path.clone(), location.line().unwrap_or(1)));
        }
        self.say(Label::NothingToEdit);
        None
    }

    fn copy(&mut self, action: Action) -> Option<Effect> {
        let browser = self.browser.as_ref()?;
        let (text, done, failed) = match action {
            Action::CopyException => {
                let entry = browser.exception_text(self.is_reviewing());
                (entry, Label::CopiedException, Label::NoCauseSelected)
            }
            Action::CopyPath => (
                browser.path_at_cursor(),
                Label::Copied,
                Label::NothingToCopy,
            ),
            _ => (
                browser.selection_text(),
                Label::Copied,
                Label::NothingToCopy,
            ),
        };
        self.say(if text.is_some() { done } else { failed });
        text.map(Effect::Copy)
    }
}
