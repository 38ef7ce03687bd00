//! What keys, clicks and checks do to a bank's list.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::{Position, Rect};

use super::Effect;
use crate::error::Result;
use crate::load::{Request, Snapshot};
use crate::messages::Label;
use crate::tally::Tally;
use crate::tui::keys::{Action, Direction};
use crate::tui::state::{App, Browser, Check, Filter, ListedPackage, Pane};
use crate::tui::views;
use crate::tui::widgets::Motion;
use crate::tui::widgets::layout::inside;

impl App {
    /// The open package is left to its own load.
    pub(super) fn check_bank(&self) -> Option<Effect> {
        let list = self.bank.as_ref()?;
        let mut skipped = list.current_names();
        skipped.extend(self.request.as_ref().and_then(|open| open.name.clone()));
        Some(Effect::CheckBank(list.bank.clone(), skipped))
    }

    pub(super) fn set_packages(&mut self, requests: Vec<Request>, unused_config: Option<PathBuf>) {
        if let Some(bank) = &mut self.bank {
            bank.set_packages(requests);
            bank.unused_config = unused_config;
        }
    }

    pub(super) fn record(&mut self, name: &str, checked: Result<Arc<Snapshot>>) {
        let Some(bank) = &mut self.bank else { return };
        let check = match checked {
            Ok(snapshot) => Check::Made(Tally::of(&snapshot), snapshot),
            Err(error) => Check::Failed(error),
        };
        bank.record(name, check);
    }

    /// Keeps the selected row on screen, and its causes below it.
    pub(super) fn follow_bank_selection(&mut self) {
        let height = self.list_area().height;
        let body = self.browser_body();
        let Some(bank) = self.shown_bank_mut() else {
            return;
        };
        bank.list.fit(height.into());
        let selected = bank.selected().and_then(ListedPackage::snapshot).cloned();
        bank.has_focus |= selected.is_none();
        match (selected, &mut self.browser) {
            (Some(snapshot), Some(browser)) if Arc::ptr_eq(&snapshot, &browser.snapshot) => {}
            (Some(snapshot), Some(browser)) if snapshot.name == browser.snapshot.name => {
                browser.follow(snapshot);
            }
            (selected, browser) => {
                *browser = selected.map(|own| Browser::preview(own, self.preferences, body));
            }
        }
    }

    pub(super) fn act_on_bank(&mut self, action: Action) -> Option<Effect> {
        let height = self.list_area().height.into();
        let bank = self.bank.as_mut()?;
        match action {
            Action::Move(motion) if bank.has_focus => bank.go(motion, height),
            Action::Move(_) => _ = self.browser.as_mut()?.act(action),
            Action::Across(direction) | Action::Focus(direction) => self.move_focus(direction)?,
            Action::Leak(direction) => self.step_to_leak(direction)?,
            Action::FilterLeaks => bank.refilter(|filter| filter.leaks = !filter.leaks),
            Action::Zoom => bank.is_zoomed = !bank.is_zoomed,
            Action::Back if bank.is_zoomed => bank.is_zoomed = false,
            Action::Back if !bank.has_focus => bank.has_focus = true,
            Action::Back => bank.refilter(|filter| *filter = Filter::default()),
            Action::Open => return self.open_selected(),
            _ => {}
        }
        None
    }

    pub(super) fn is_in_bank_list(&self, at: Position) -> bool {
        self.list_area().contains(at)
    }

    pub(super) fn click_in_bank_list(&mut self, at: Position) -> Option<Effect> {
        let row = usize::from(at.y - self.list_area().y);
        let bank = self.bank.as_mut()?;
        let had_focus = std::mem::replace(&mut bank.has_focus, true);
        match bank.list.motion_to(row) {
            Motion::Rows(0) if had_focus => self.open_selected(),
            motion => self.act_on_bank(Action::Move(motion)),
        }
    }

    /// Goes back to the list from an open package.
    pub(super) fn close_package(&mut self) -> Vec<Effect> {
        self.request = None;
        self.browser = None;
        self.progress = None;
        self.before_running = None;
        let mut effects = vec![Effect::StopLoading];
        // A check that is under way has skipped this package, if it was open when that began.
        let selected = self.bank.as_ref().and_then(|bank| bank.selected());
        if selected.is_some_and(|package| !package.is_current) {
            effects.extend(self.check_bank());
        }
        effects
    }

    fn list_area(&self) -> Rect {
        let areas = self.shown_bank().map(|bank| views::bank_areas(self, bank));
        let table = areas.map(|[table, _]| inside(table)).unwrap_or_default();
        let heading = views::BANK_HEADING_ROWS.min(table.height);
        Rect::new(
            table.x,
            table.y + heading,
            table.width,
            table.height - heading,
        )
    }

    fn open_selected(&mut self) -> Option<Effect> {
        let bank = self.bank.as_mut()?;
        bank.has_moved = true;
        let is_on_cause = !std::mem::replace(&mut bank.has_focus, true);
        let package = bank.selected()?;
        let is_loaded = package.is_current && package.snapshot().is_some();
        self.request = Some(package.request.clone());
        match &mut self.browser {
            Some(browser) if is_on_cause => _ = browser.act(Action::Open),
            Some(browser) => browser.go_to_worst(),
            None => {}
        }
        if is_loaded { None } else { self.load() }
    }

    /// The list comes before the first of the package's panes and after the last.
    fn move_focus(&mut self, direction: Direction) -> Option<()> {
        let bank = self.bank.as_mut()?;
        let browser = self.browser.as_mut()?;
        let panes = browser.panes.iter().map(|(pane, _)| Some(*pane));
        let stops = Vec::from_iter([None].into_iter().chain(panes));
        let focus = (!bank.has_focus).then_some(browser.focus);
        let here = stops.iter().position(|stop| *stop == focus)?;
        let next = stops[direction.round(here, stops.len()).next()?];
        bank.has_focus = next.is_none();
        bank.has_moved = true;
        browser.focus = next.unwrap_or(Pane::CauseList);
        Some(())
    }

    /// The selected package's next leak, or else the next package that has one.
    fn step_to_leak(&mut self, direction: Direction) -> Option<()> {
        let bank = self.bank.as_mut()?;
        bank.has_moved = true;
        if let Some(browser) = &mut self.browser
            && browser.step_to_leaking_cause(direction)
        {
            return Some(());
        }
        let rows = bank.list.rows();
        let round = direction.round(bank.list.position(), rows.len());
        match round.map(|at| rows[at]).find(|at| bank.all[*at].has_leak()) {
            Some(package) => {
                bank.list.select(|row| *row == package);
                // Its causes are listed anew, from the first.
                self.browser = None;
            }
            None => self.say(Label::NoLeakToShow),
        }
        Some(())
    }
}
