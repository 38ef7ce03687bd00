//! The temporary folders of one run.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use tempfile::TempDir;

use crate::error::{InFile, Result};
use crate::package::{MANIFEST, Package, STATEMENT, SUBMISSIONS};

static SDK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/sdk");

/// Removed when dropped.
pub struct Workspace {
    root: PathBuf,
    _guard: TempDir,
}

impl Workspace {
    pub const EVALUATOR: &str = "evaluator";
    pub const SOLUTION: &str = "solution";

    /// Holds the SDK and a copy of the package, less what the platform removes before judging.
    pub fn new(package: &Package) -> Result<Self> {
        let guard = TempDir::with_prefix("caselens-")?;
        let workspace = Self {
            root: guard.path().canonicalize()?,
            _guard: guard,
        };
        SDK.extract(workspace.folder("sdk")?)?;
        let is_judged =
            |name: &str| name != MANIFEST && name != STATEMENT && !name.starts_with(SUBMISSIONS);
        for entry in package
            .tree
            .files()
            .iter()
            .filter(|entry| entry.is_file() && is_judged(&entry.name))
        {
            workspace.write(Self::EVALUATOR, &entry.name, &package.tree.bytes(entry)?)?;
        }
        Ok(workspace)
    }

    pub fn folder(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.root.join(name);
        fs::create_dir_all(&path).map(|()| path)
    }

    /// `name` comes from a [`Tree`](crate::package::Tree), so it stays inside the folder.
    pub fn write(&self, folder: &str, name: &str, content: &[u8]) -> Result<()> {
        let path = self.root.join(folder).join(name);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, content))
            .in_file(&path)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        unlock(&self.root);
    }
}

/// The package's code may have left folders that can't be emptied.
fn unlock(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
        unlock(&entry.path());
    }
}
