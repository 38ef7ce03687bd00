//! Turns bursts of file events into single changes.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use notify::{Config, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};

use crate::config;
use crate::error::{Failure, Result};
use crate::package::{MANIFEST, STATEMENT, is_ignored};
use crate::source::file;

/// An editor's save is several events. They are over after this much quiet, or taken to be after the longer time.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_BURST: Duration = Duration::from_millis(60);
const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub struct Watch {
    /// Files and folders, which need not exist.
    pub paths: Vec<PathBuf>,
    pub poll: bool,
    /// Only edits to what a setter writes count, since a command of theirs writes in the package too.
    pub sources_only: bool,
}

type Events = Sender<notify::Result<notify::Event>>;

impl Watch {
    /// Calls `on_change` with the changed paths, from another thread, until it returns false.
    pub fn start(
        mut self,
        on_change: impl Fn(Vec<PathBuf>) -> bool + Send + 'static,
    ) -> Result<()> {
        // A link's own path and the file behind it may each change.
        self.paths = self
            .paths
            .iter()
            .flat_map(|path| [Some(resolved(path)), path.canonicalize().ok()])
            .flatten()
            .collect();
        self.paths.sort();
        self.paths.dedup_by(|inner, outer| inner.starts_with(outer));
        let (sender, events) = mpsc::channel();
        let mut watcher = self
            .arm(&sender)
            .map_err(|error| Failure::Watch(error.to_string()))?;
        thread::spawn(move || {
            let mut contents = HashMap::default();
            while let Some(mut changed) = self.next_burst(&events) {
                // A watch follows a folder and not its name, so one that was replaced is watched anew.
                if changed.iter().any(|path| {
                    self.paths
                        .iter()
                        .any(|own| own.starts_with(path) && (own != path || !own.is_file()))
                }) {
                    watcher = self.arm(&sender).unwrap_or(watcher);
                }
                changed.retain(|path| {
                    !self.sources_only
                        || (self.is_source(path) && has_new_content(path, &mut contents))
                });
                if !changed.is_empty() && !on_change(changed) {
                    break;
                }
            }
        });
        Ok(())
    }

    fn arm(&self, events: &Events) -> notify::Result<Box<dyn Watcher + Send>> {
        // By default opening a file is an event too, and each reload would cause the next.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut watcher: Box<dyn Watcher + Send> = if self.poll {
            Box::new(PollWatcher::new(
                events.clone(),
                config.with_poll_interval(POLL_INTERVAL),
            )?)
        } else {
            Box::new(RecommendedWatcher::new(events.clone(), config)?)
        };
        for path in &self.paths {
            // The folder around it sees a save by rename, and the return of what was deleted.
            let around = path.ancestors().skip(1).find(|folder| folder.is_dir());
            let watched_around = around.map_or(Ok(()), |folder| {
                watcher.watch(folder, RecursiveMode::NonRecursive)
            });
            if path.is_dir() {
                watcher.watch(path, RecursiveMode::Recursive)
            } else {
                watched_around
            }?;
        }
        Ok(watcher)
    }

    fn next_burst(&self, events: &Receiver<notify::Result<notify::Event>>) -> Option<Vec<PathBuf>> {
        let relevant = |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.need_rescan() => self.paths.clone(),
            Ok(event) => event
                .paths
                .into_iter()
                .filter(|path| self.concerns(path, event.kind))
                .collect(),
            Err(_) => Vec::new(),
        };
        let mut changed = events
            .iter()
            .map(relevant)
            .find(|paths| !paths.is_empty())?;
        let started = Instant::now();
        while let Some(event) = (started.elapsed() < LONGEST_BURST)
            .then(|| events.recv_timeout(QUIET).ok())
            .flatten()
        {
            changed.extend(relevant(event));
        }
        changed.sort();
        changed.dedup();
        Some(changed)
    }

    fn concerns(&self, path: &Path, kind: notify::EventKind) -> bool {
        // Polling reports a folder whenever anything in it changes, an editor's swap file included.
        let is_folder_touched = matches!(
            kind,
            notify::EventKind::Modify(notify::event::ModifyKind::Metadata(_))
        ) && path.is_dir();
        let is_inside = |own: &PathBuf| {
            path.strip_prefix(own)
                .is_ok_and(|rest| !rest.iter().any(|part| is_ignored(&part.to_string_lossy())))
        };
        !is_folder_touched
            && self
                .paths
                .iter()
                .any(|own| own.starts_with(path) || is_inside(own))
    }

    fn is_source(&self, path: &Path) -> bool {
        let inside = self
            .paths
            .iter()
            .find_map(|own| path.strip_prefix(own).ok())
            .unwrap_or(path)
            .to_string_lossy()
            .to_lowercase();
        let starts = [
            "visible",
            "hidden",
            "cases",
            "submissions",
            MANIFEST,
            STATEMENT,
            config::FILE,
        ];
        inside.ends_with(".py") || starts.iter().any(|start| inside.starts_with(start))
    }
}

fn has_new_content(path: &Path, contents: &mut HashMap<PathBuf, u64>) -> bool {
    let hash = FixedState::default().hash_one(file::read_bytes(path).ok());
    contents.insert(path.to_owned(), hash) != Some(hash)
}

/// The path as events spell it: absolute, and through any links in the folders that exist.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |folder: &Path| {
        Some(
            folder
                .canonicalize()
                .ok()?
                .join(absolute.strip_prefix(folder).ok()?),
        )
    };
    let found = absolute
        .ancestors()
        .filter(|folder| folder.is_dir())
        .find_map(real);
    found.map_or_else(|| absolute.clone(), |path| path.components().collect())
}
