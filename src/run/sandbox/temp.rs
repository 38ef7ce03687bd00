//! Temporary folders that outlive neither their owner nor, for long, a killed one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, thread};

use walkdir::WalkDir;

const PREFIX: &str = "caselens-";
/// The owner holds a lock on this file, which the system releases however the owner ends.
const LOCK: &str = "caselens.lock";
const CONTENT: &str = "files";
/// A process that has just been killed may still be adding files.
const REMOVAL_ATTEMPTS: u32 = 50;
const REMOVAL_PAUSE: Duration = Duration::from_millis(10);

/// The folders of this process, until it starts to exit.
static OWNED: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

/// An empty folder that only this user can read. It is removed when dropped.
pub struct TempFolder {
    root: PathBuf,
    content: PathBuf,
    lock: Option<File>,
}

impl TempFolder {
    pub fn new() -> io::Result<Self> {
        let mut owned = owned();
        let owned = owned.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir()?;
        // Windows takes no `/` in the form that `fs::canonicalize` gives.
        let root = dunce::canonicalize(folder.path())?;
        // It gets its name once it is locked, or another caselens could take it for abandoned.
        let lock = tempfile::NamedTempFile::new_in(&root)?;
        // Where files can't be locked, a sweep can't lock this one either.
        let _ = lock.as_file().lock();
        let lock = lock.persist(root.join(LOCK))?;
        let content = root.join(CONTENT);
        fs::create_dir(&content)?;
        let _ = folder.keep();
        owned.push(root.clone());
        Ok(Self {
            root,
            content,
            lock: Some(lock),
        })
    }

    pub fn path(&self) -> &Path {
        &self.content
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        remove(&self.root);
        // On some of Windows' file systems, a deleted file stays in its folder until it is closed.
        self.lock = None;
        let _ = fs::remove_dir(&self.root);
        if let Some(owned) = owned().as_mut() {
            owned.retain(|root| *root != self.root);
        }
    }
}

/// Removes every folder of this process, and refuses to make more.
pub(super) fn remove_all() {
    // Held to the end, so that no second caller goes on to exit while the first is at work.
    let mut owned = owned();
    for root in owned.take().unwrap_or_default() {
        remove(&root);
    }
}

/// Removes what a killed caselens has left: this user's folders that have no live owner.
pub fn sweep() {
    let entries = fs::read_dir(env::temp_dir()).into_iter().flatten();
    for entry in entries.flatten() {
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(PREFIX.as_bytes()) && is_abandoned(&entry.path()) {
            remove(&entry.path());
        }
    }
}

fn is_abandoned(root: &Path) -> bool {
    let is_own_folder = |folder: fs::Metadata| folder.is_dir() && is_own(&folder);
    root.symlink_metadata().is_ok_and(is_own_folder)
        && File::open(root.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
}

fn owned() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    OWNED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The lock goes last, so that a sweep can finish what a kill cuts short.
fn remove(root: &Path) {
    let content = root.join(CONTENT);
    for _ in 0..REMOVAL_ATTEMPTS {
        if fs::remove_dir_all(&content).is_ok() || !content.exists() {
            let _ = fs::remove_dir_all(root);
            return;
        }
        thread::sleep(REMOVAL_PAUSE);
        open_up(&content);
    }
}

/// The package's code may have left folders that can't be emptied. Each pass opens one more level.
fn open_up(folder: &Path) {
    let entries = WalkDir::new(folder).into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_dir()) {
        make_writable(entry.path());
    }
}

#[cfg(unix)]
fn make_writable(folder: &Path) {
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
}

#[cfg(unix)]
fn is_own(folder: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::uid(folder) == rustix::process::geteuid().as_raw()
}

#[cfg(not(unix))]
fn make_writable(_: &Path) {}

/// Each user has a temporary folder of their own.
#[cfg(not(unix))]
fn is_own(_: &fs::Metadata) -> bool {
    true
}
