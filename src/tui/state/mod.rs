//! All that is on screen. `update` changes it, and `views` draws it.

mod browser;
mod case_list;
mod case_ref;
mod code;
mod filter;
mod history;
mod joined_case;
mod names;
mod package_list;
mod pane;
mod run_grid;
mod traits;

use ratatui::layout::Rect;

pub use browser::{Awaited, Browser, GUTTER, Pending};
pub use case_list::{CaseList, CaseRow};
pub use case_ref::{CaseJob, CaseRef, fatal_fault, first_fault, is_of_predictions, solution_at};
pub use code::{Code, CodeFile, CodeLine};
pub use filter::{Filter, Order};
pub use history::History;
pub use joined_case::{Group, JoinedCase};
pub use package_list::{Check, ListedPackage, PackageList, concerns};
pub use pane::{Pane, View};
pub use run_grid::{Column, RunRow, name_of};
pub use traits::{StatusChange, StatusChanges};

use crate::error::Error;
use crate::load::{ExceptionSource, Request};
use crate::messages::Lang;
use crate::package::EVALUATOR;

pub struct App {
    pub preferences: Preferences,
    pub area: Rect,
    pub bank: Option<PackageList>,
    /// The package that is open. In a bank there is none until the user opens one.
    pub request: Option<Request>,
    /// The open package once it has loaded, or else the one that is selected in the bank.
    pub browser: Option<Browser>,
    pub overlay: Option<Overlay>,
    /// While a load is under way.
    pub progress: Option<Progress>,
    /// What to go back to if running, which has just been turned on, is not possible.
    pub before_running: Option<Request>,
    /// Why there is nothing to show yet.
    pub waiting: Option<Error>,
    /// The time of day.
    pub loaded_at: String,
    /// A word in the footer, until the next key.
    pub notice: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Preferences {
    pub lang: Lang,
    pub masked: bool,
}

pub enum Overlay {
    Help,
    Search(tui_input::Input),
    /// The tags to filter by, with the selected row. The first stands for all cases.
    Tags(usize),
    /// Asks before any of a package's code is run.
    ConfirmRun,
    ConfirmMutants,
}

/// How many runs are done, and of how many.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl Preferences {
    /// With only the file's own name, to leave room for the cause.
    pub fn explain(self, error: &Error) -> String {
        let text = self.lang.error(error, !self.masked);
        match &error.file {
            Some(file) => text.replacen(&file.to_string(), &file.short(), 1),
            None => text,
        }
    }
}

impl App {
    /// The bank, while its list is on screen.
    pub fn shown_bank(&self) -> Option<&PackageList> {
        match self.request {
            None => self.bank.as_ref(),
            Some(_) => None,
        }
    }

    pub fn shown_bank_mut(&mut self) -> Option<&mut PackageList> {
        match self.request {
            None => self.bank.as_mut(),
            Some(_) => None,
        }
    }

    /// How the open package is loaded, or each of the bank's.
    pub fn current_request(&self) -> Option<&Request> {
        let template = self.bank.as_ref().map(|list| &list.bank.template);
        self.request.as_ref().or(template)
    }

    pub fn runs_code(&self) -> bool {
        let request = self.current_request();
        request.is_some_and(|request| request.results.runs_code())
    }

    /// Exceptions then go in a file that serves many packages.
    pub fn is_reviewing(&self) -> bool {
        let exceptions = self.current_request().map(|request| &request.exceptions);
        self.bank.is_some() || matches!(exceptions, Some(ExceptionSource::File(_)))
    }

    /// Probes are off, and there is an evaluator that they could be tried on.
    pub fn can_start_probing(&self) -> bool {
        let package = self
            .browser
            .as_ref()
            .and_then(|browser| browser.snapshot.package.as_ref());
        let has_evaluator = package.is_some_and(|package| package.tree.find(EVALUATOR).is_some());
        let is_on = self.current_request().is_some_and(Request::probes);
        !is_on && (has_evaluator || self.shown_bank().is_some())
    }

    pub fn has_unfinished_work(&self) -> bool {
        let browser = self.browser.as_ref();
        browser.is_some_and(|browser| browser.cases.has_unfinished_work())
    }
}
