//! The packages of a bank.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Filter, names};
use crate::audit::Verdict;
use crate::error::Error;
use crate::idx::{Idx, Indexed};
use crate::load::{ExceptionSource, Request, Snapshot};
use crate::tally::Tally;
use crate::target::Bank;
use crate::tui::widgets::Motion;
use crate::tui::widgets::list::List;
use crate::watch;

pub struct PackageList {
    pub bank: Bank,
    pub all: Vec<ListedPackage>,
    /// Those that pass the filter, worst first.
    pub list: List<Idx<ListedPackage>>,
    pub filter: Filter,
    /// The keys move in this list, and not in the causes below it.
    pub has_focus: bool,
    /// Whichever has the focus has the whole screen.
    pub is_zoomed: bool,
    /// The user has chosen a row, which is then kept while the order changes.
    pub has_moved: bool,
    pub unused_config: Option<PathBuf>,
}

pub struct ListedPackage {
    pub request: Request,
    /// The part of its name that tells it from the others.
    pub label: String,
    /// None until it has been checked once.
    pub check: Option<Check>,
    pub is_current: bool,
}

pub enum Check {
    Made(Tally, Arc<Snapshot>),
    Failed(Error),
}

impl PackageList {
    pub fn new(bank: Bank) -> Self {
        Self {
            bank,
            all: Vec::new(),
            list: List::default(),
            filter: Filter::default(),
            has_focus: true,
            is_zoomed: false,
            has_moved: false,
            unused_config: None,
        }
    }

    pub fn selected(&self) -> Option<&ListedPackage> {
        Some(&self.all[*self.list.selected()?])
    }

    /// Marks packages as due for a check. One problem's statement can expose another's cases, so all are
    /// checked again, unless that means running them.
    pub fn touch(&mut self, changed: &[PathBuf]) {
        if !self.bank.results().runs_code() {
            return self.touch_all();
        }
        for package in &mut self.all {
            package.is_current &= !concerns(&package.request, changed);
        }
    }

    pub fn touch_all(&mut self) {
        for package in &mut self.all {
            package.is_current = false;
        }
    }

    /// How many packages are current, and of how many, while some are not.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let done = self.all.iter().filter(|package| package.is_current).count();
        (done < self.all.len()).then_some((done, self.all.len()))
    }

    pub fn current_names(&self) -> Vec<String> {
        let current = self.all.iter().filter(|package| package.is_current);
        current.map(|package| package.name().to_owned()).collect()
    }

    /// Takes in which packages there are now.
    pub fn set_packages(&mut self, requests: Vec<Request>) {
        let chosen = self.chosen();
        let mut known: HashMap<_, _> = std::mem::take(&mut self.all)
            .into_iter()
            .map(|package| (package.request.name.clone(), package))
            .collect();
        let names = requests
            .iter()
            .map(|own| own.name.as_deref().unwrap_or_default());
        let labels = names::distinguishing(names);
        for (request, label) in requests.into_iter().zip(labels) {
            let known = known.remove(&request.name);
            self.all.push(ListedPackage {
                request,
                label,
                is_current: known.as_ref().is_some_and(|known| known.is_current),
                check: known.and_then(|known| known.check),
            });
        }
        self.list_with(chosen.as_deref());
    }

    pub fn record(&mut self, name: &str, check: Check) {
        if let Some(package) = self.all.iter_mut().find(|package| package.name() == name) {
            package.check = Some(check);
            package.is_current = true;
        }
        self.relist();
    }

    pub fn go(&mut self, motion: Motion, height: usize) {
        self.list.go(motion, height);
        self.has_moved = true;
    }

    pub fn refilter(&mut self, change: impl FnOnce(&mut Filter)) {
        change(&mut self.filter);
        self.relist();
    }

    fn relist(&mut self) {
        self.list_with(self.chosen().as_deref());
    }

    fn chosen(&self) -> Option<String> {
        let selected = self.selected()?;
        self.has_moved.then(|| selected.name().to_owned())
    }

    fn list_with(&mut self, chosen: Option<&str>) {
        let query = self.filter.query();
        let mut rows: Vec<_> = self
            .all
            .indexed()
            .filter(|(_, package)| query.is_in(package.name()))
            .filter(|(_, package)| !self.filter.leaks || package.has_leak())
            .map(|(at, _)| at)
            .collect();
        rows.sort_by_key(|at| {
            let verdict = self.all[*at].verdict();
            (verdict.is_none(), verdict)
        });
        self.list.replace(rows);
        self.list.select(|at| Some(self.all[*at].name()) == chosen);
    }
}

impl ListedPackage {
    pub fn name(&self) -> &str {
        self.request.name.as_deref().unwrap_or_default()
    }

    pub fn snapshot(&self) -> Option<&Arc<Snapshot>> {
        match self.check.as_ref()? {
            Check::Made(_, snapshot) => Some(snapshot),
            Check::Failed(_) => None,
        }
    }

    pub fn tally(&self) -> Option<Tally> {
        match self.check.as_ref()? {
            Check::Made(tally, _) => Some(*tally),
            Check::Failed(_) => None,
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        Some(match self.check.as_ref()? {
            Check::Made(_, snapshot) => snapshot.verdict,
            Check::Failed(_) => Verdict::Unreadable,
        })
    }

    pub fn has_leak(&self) -> bool {
        self.verdict() == Some(Verdict::Leaks)
    }
}

pub fn concerns(request: &Request, changed: &[PathBuf]) -> bool {
    let root = request.package.as_deref().map(watch::resolved);
    let root = root.unwrap_or_default();
    let overlaps = |path: &PathBuf| path.starts_with(&root) || root.starts_with(path);
    changed.iter().any(overlaps) || changes_exceptions(request, changed)
}

fn changes_exceptions(request: &Request, changed: &[PathBuf]) -> bool {
    matches!(&request.exceptions, ExceptionSource::File(file) if changed.contains(&watch::resolved(file)))
}
