//! The state of a bank's list of packages.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::cursor::Cursor;
use super::filter::Query;
use super::keys::Motion;
use crate::load::Request;
use crate::tally::Tally;
use crate::target::Bank;
use crate::watch;

pub struct Shelf {
    pub bank: Bank,
    /// Worst first.
    pub packages: Vec<Shelved>,
    pub query: String,
    pub cursor: Cursor,
    /// The user has chosen a row, which is then kept while the order changes.
    has_moved: bool,
}

pub struct Shelved {
    pub request: Request,
    /// Its totals, or why it has none. None until it has been checked once.
    pub status: Option<Result<Tally, String>>,
    pub is_current: bool,
}

impl Shelf {
    pub fn new(bank: Bank) -> Self {
        Self {
            bank,
            packages: Vec::new(),
            query: String::new(),
            cursor: Cursor::default(),
            has_moved: false,
        }
    }

    pub fn listed(&self) -> Vec<&Shelved> {
        let query = Query::new(&self.query);
        self.packages
            .iter()
            .filter(|package| query.is_in(package.name()))
            .collect()
    }

    pub fn go(&mut self, motion: Motion, height: usize) {
        self.cursor.go(motion, self.listed().len(), height);
        self.has_moved = true;
    }

    /// How to load the selected package.
    pub fn open(&mut self) -> Option<Request> {
        self.has_moved = true;
        self.selected().map(|package| package.request.clone())
    }

    fn selected(&self) -> Option<&Shelved> {
        self.listed().get(self.cursor.selected).copied()
    }

    /// Marks the packages that hold any of these paths as due for a check.
    pub fn touch(&mut self, changed: &[PathBuf]) {
        for package in &mut self.packages {
            package.is_current &= !concerns(&package.request, changed);
        }
    }

    pub fn touch_all(&mut self) {
        for package in &mut self.packages {
            package.is_current = false;
        }
    }

    pub fn current_names(&self) -> Vec<Option<String>> {
        self.packages
            .iter()
            .filter(|package| package.is_current)
            .map(|package| package.request.name.clone())
            .collect()
    }

    /// Takes in which packages there are now.
    pub fn restock(&mut self, requests: Vec<Request>) {
        self.rearrange(|packages| {
            packages.retain(|package| {
                requests
                    .iter()
                    .any(|request| request.name == package.request.name)
            });
            let is_new = |request: &Request| {
                packages
                    .iter()
                    .all(|package| package.request.name != request.name)
            };
            let new: Vec<_> = requests.into_iter().filter(is_new).collect();
            packages.extend(new.into_iter().map(|request| Shelved {
                request,
                status: None,
                is_current: false,
            }));
        });
    }

    pub fn record(&mut self, name: Option<&str>, status: Result<Tally, String>) {
        self.rearrange(|packages| {
            if let Some(package) = packages
                .iter_mut()
                .find(|package| package.request.name.as_deref() == name)
            {
                (package.status, package.is_current) = (Some(status), true);
            }
        });
    }

    fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Shelved>)) {
        let chosen = self
            .selected()
            .filter(|_| self.has_moved)
            .map(|package| package.name().to_owned());
        change(&mut self.packages);
        let badness = |package: &Shelved| {
            Reverse(
                package
                    .status
                    .as_ref()
                    .map(|status| Tally::badness(status.as_ref().ok())),
            )
        };
        self.packages
            .sort_by(|a, b| badness(a).cmp(&badness(b)).then(a.name().cmp(b.name())));
        let row = self
            .listed()
            .iter()
            .position(|package| Some(package.name()) == chosen.as_deref());
        self.cursor.selected = row.unwrap_or(self.cursor.selected);
    }
}

impl Shelved {
    pub fn name(&self) -> &str {
        self.request.name.as_deref().unwrap_or_default()
    }
}

pub fn concerns(request: &Request, changed: &[PathBuf]) -> bool {
    let root = request
        .package
        .as_deref()
        .map(watch::resolved)
        .unwrap_or_default();
    changed
        .iter()
        .any(|path| path.starts_with(&root) || root.starts_with(path))
}
