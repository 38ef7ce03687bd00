//! Turns bursts of file events into single changes.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use notify::event::ModifyKind;
use notify::{
    Config, Event, EventKind, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode,
    Watcher,
};

use crate::config;
use crate::error::{Failure, Result};
use crate::package::{MANIFEST, STATEMENT, is_ignored};
use crate::source::file;

/// An editor's save is several events. They are over after this much quiet, or taken to be after the longer time.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_BURST: Duration = Duration::from_millis(60);
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// How the names of what a setter writes start, beside Python files.
const SOURCES: [&str; 7] = [
    "visible",
    "hidden",
    "cases",
    "submissions",
    MANIFEST,
    STATEMENT,
    config::FILE,
];

pub struct Watch {
    /// Files and folders, which need not exist.
    pub paths: Vec<PathBuf>,
    pub poll: bool,
    /// Only edits to what a setter writes count, since a command of theirs writes in the package too.
    pub sources_only: bool,
}

type Events = Sender<notify::Result<Event>>;

/// Tells whether a file has changed, without keeping it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ContentHash(u64);

impl Watch {
    /// Calls `on_change` with the changed paths, from another thread, until it returns false.
    pub fn start(
        mut self,
        on_change: impl Fn(Vec<PathBuf>) -> bool + Send + 'static,
    ) -> Result<()> {
        self.paths = outermost(&self.paths);
        let (sender, events) = mpsc::channel();
        let armed = self.arm(&sender);
        let mut watcher = armed.map_err(|error| Failure::Watch(error.to_string()))?;
        thread::spawn(move || {
            let mut contents = HashMap::default();
            while let Some(mut changed) = self.next_burst(&events) {
                if changed.iter().any(|path| self.is_watched_folder(path)) {
                    watcher = self.arm(&sender).unwrap_or(watcher);
                }
                if self.sources_only {
                    changed.retain(|path| {
                        self.is_source(path) && has_new_content(path, &mut contents)
                    });
                }
                if !changed.is_empty() && !on_change(changed) {
                    break;
                }
            }
        });
        Ok(())
    }

    /// A watch follows a folder and not its name, so one that was replaced must be watched anew.
    fn is_watched_folder(&self, path: &Path) -> bool {
        let is_or_holds = |own: &PathBuf| own.starts_with(path) && (own != path || !own.is_file());
        self.paths.iter().any(is_or_holds)
    }

    fn arm(&self, events: &Events) -> notify::Result<Box<dyn Watcher + Send>> {
        // By default opening a file is an event too, and each reload would cause the next.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false)
            .with_poll_interval(POLL_INTERVAL);
        let mut watcher: Box<dyn Watcher + Send> = if self.poll {
            Box::new(PollWatcher::new(events.clone(), config)?)
        } else {
            Box::new(RecommendedWatcher::new(events.clone(), config)?)
        };
        for path in &self.paths {
            // The folder around it sees a save by rename, and the return of what was deleted.
            let around = path.ancestors().skip(1).find(|folder| folder.is_dir());
            let watched = around.map(|folder| watcher.watch(folder, RecursiveMode::NonRecursive));
            if path.is_dir() {
                watcher.watch(path, RecursiveMode::Recursive)?;
            } else {
                watched.transpose()?;
            }
        }
        Ok(watcher)
    }

    fn next_burst(&self, events: &Receiver<notify::Result<Event>>) -> Option<Vec<PathBuf>> {
        let mut changes = events.iter().map(|event| self.changed_by(event));
        let mut changed = changes.find(|paths| !paths.is_empty())?;
        let started = Instant::now();
        while started.elapsed() < LONGEST_BURST
            && let Ok(event) = events.recv_timeout(QUIET)
        {
            changed.extend(self.changed_by(event));
        }
        changed.sort();
        changed.dedup();
        Some(changed)
    }

    fn changed_by(&self, event: notify::Result<Event>) -> Vec<PathBuf> {
        let Ok(mut event) = event else {
            return Vec::new();
        };
        if event.need_rescan() {
            return self.paths.clone();
        }
        // Polling reports a folder whenever anything in it changes, an editor's swap file included.
        if matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_))) {
            event.paths.retain(|path| !path.is_dir());
        }
        event
            .paths
            .retain(|path| self.paths.iter().any(|own| concerns(own, path)));
        event.paths
    }

    fn is_source(&self, path: &Path) -> bool {
        let inside = self
            .paths
            .iter()
            .find_map(|own| path.strip_prefix(own).ok());
        let name = inside.unwrap_or(path).to_string_lossy().to_lowercase();
        name.ends_with(".py") || SOURCES.iter().any(|start| name.starts_with(start))
    }
}

/// A link's own path and the file behind it may each change, so both are kept.
fn outermost(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut all = Vec::from_iter(paths.iter().map(|path| resolved(path)));
    all.extend(paths.iter().filter_map(|path| path.canonicalize().ok()));
    all.sort();
    all.dedup_by(|inner, outer| inner.starts_with(outer));
    all
}

fn concerns(watched: &Path, changed: &Path) -> bool {
    match changed.strip_prefix(watched) {
        Ok(inside) => !inside
            .iter()
            .any(|part| is_ignored(&part.to_string_lossy())),
        Err(_) => watched.starts_with(changed),
    }
}

fn has_new_content(path: &Path, contents: &mut HashMap<PathBuf, ContentHash>) -> bool {
    let hash = ContentHash(FixedState::default().hash_one(file::read_bytes(path).ok()));
    contents.insert(path.to_owned(), hash) != Some(hash)
}

/// The path as events spell it: absolute, and through any links in the folders that exist.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |folder: &Path| {
        let rest = absolute.strip_prefix(folder).ok()?;
        Some(folder.canonicalize().ok()?.join(rest))
    };
    let found = absolute
        .ancestors()
        .filter(|folder| folder.is_dir())
        .find_map(real);
    found.map_or_else(|| absolute.clone(), |path| path.components().collect())
}
