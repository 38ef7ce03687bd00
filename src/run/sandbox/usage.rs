//! Measures what a process tree uses.
//!
//! The platform's caps are cgroups, which an ordinary user can't count on having, and resource
//! limits count what is reserved. So this reads `/proc`, and sees processes only on Linux.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::files::BLOCK_BYTES;
use super::process::ProcessId;
use super::{Area, Files};
use crate::outcome::run::Cap;

/// A process can fill some tens of megabytes in this time.
const MEMORY_PERIOD: Duration = Duration::from_millis(20);
const DISK_PERIOD: Duration = Duration::from_millis(100);
/// A slow measurement is made less often, so that it takes a tenth of a core at most.
const REST_PER_WORK: u32 = 10;
/// Bubblewrap's two processes and a trial's server are not the package's doing.
const OWN_PROCESSES: usize = 3;

pub struct Meter {
    megabytes: u64,
    processes: Schedule,
    disk: Schedule,
}

struct Schedule {
    period: Duration,
    due_at: Instant,
}

impl Meter {
    pub fn new(megabytes: u64) -> Self {
        Self {
            megabytes,
            processes: Schedule::new(MEMORY_PERIOD),
            disk: Schedule::new(DISK_PERIOD),
        }
    }

    pub fn restart(&mut self) {
        *self = Self::new(self.megabytes);
    }

    pub fn passed_cap(&mut self, root: ProcessId, files: &Files) -> Option<Cap> {
        let megabytes = self.megabytes;
        let of_processes = || match descendants(root) {
            Some(tree) => is_memory_full(&tree, megabytes).then_some(Cap::Memory { megabytes }),
            None => Some(Cap::Processes),
        };
        let of_disk = || is_disk_full(files, &descendants(root)?).then_some(Cap::Disk);
        let cap = self.processes.if_due(of_processes);
        cap.or_else(|| self.disk.if_due(of_disk))
    }
}

impl Schedule {
    fn new(period: Duration) -> Self {
        Self {
            period,
            due_at: Instant::now() + period,
        }
    }

    fn if_due(&mut self, measure: impl FnOnce() -> Option<Cap>) -> Option<Cap> {
        let started_at = Instant::now();
        if started_at < self.due_at {
            return None;
        }
        let cap = measure();
        self.due_at = started_at + self.period.max(started_at.elapsed() * REST_PER_WORK);
        cap
    }
}

/// The folders in `/proc` of a process and all below it, unless they have too many threads.
fn descendants(ProcessId(root): ProcessId) -> Option<Vec<PathBuf>> {
    if !cfg!(target_os = "linux") {
        return Some(Vec::new());
    }
    let proc = Path::new("/proc");
    let mut waiting = vec![proc.join(root.to_string())];
    let mut tree = Vec::new();
    let mut threads = 0;
    while let Some(process) = waiting.pop() {
        for thread in paths_in(&process.join("task")) {
            threads += 1;
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            waiting.extend(children.split_whitespace().map(|id| proc.join(id)));
        }
        if threads + waiting.len() > Cap::PROCESSES + OWN_PROCESSES {
            return None;
        }
        tree.push(process);
    }
    Some(tree)
}

/// Mapped files don't count, since a cgroup would drop them from memory before it killed anything.
fn is_memory_full(tree: &[PathBuf], megabytes: u64) -> bool {
    let is_over = |file: &str, fields: [&str; 2]| {
        let sizes = tree.iter().map(|id| kilobytes(&id.join(file), fields));
        sizes.sum::<u64>() > megabytes << 10
    };
    // The first is quick to read, but counts the pages that forked processes share once for each.
    is_over("status", ["RssAnon:", "RssShmem:"])
        && is_over("smaps_rollup", ["Pss_Anon:", "Pss_Shmem:"])
}

fn kilobytes(file: &Path, fields: [&str; 2]) -> u64 {
    let text = fs::read(file).unwrap_or_default();
    let size = |line: &str| {
        let mut words = line.split_whitespace();
        words.next().filter(|name| fields.contains(name))?;
        words.next()?.parse::<u64>().ok()
    };
    let text = String::from_utf8_lossy(&text);
    text.lines().filter_map(size).sum()
}

/// Counts the files in the writable areas, and those that the processes have deleted but still hold.
pub fn is_disk_full(files: &Files, tree: &[PathBuf]) -> bool {
    let named = [Area::Workspace, Area::Scratch]
        .into_iter()
        .flat_map(|area| WalkDir::new(files.path(area)))
        .filter_map(|entry| entry.ok()?.path().symlink_metadata().ok());
    let deleted = tree
        .iter()
        .flat_map(|process| paths_in(&process.join("fd")))
        .filter_map(|handle| handle.metadata().ok())
        .filter(is_deleted);
    let sizes = named
        .chain(deleted)
        .map(|file| room(&file).max(BLOCK_BYTES));
    sizes.sum::<u64>() > Cap::DISK_BYTES + files.given_bytes()
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| Some(entry.ok()?.path()))
}

#[cfg(unix)]
fn room(file: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::blocks(file) * 512
}

#[cfg(unix)]
fn is_deleted(file: &Metadata) -> bool {
    file.is_file() && std::os::unix::fs::MetadataExt::nlink(file) == 0
}

#[cfg(not(unix))]
fn room(file: &Metadata) -> u64 {
    file.len()
}

#[cfg(not(unix))]
fn is_deleted(_: &Metadata) -> bool {
    false
}
