//! The Python that caselens brings: the SDKs and the harness.
//!
//! Compiling it is the larger part of what a run would add, so it is kept in the user's cache, with its bytecode.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use include_dir::{Dir, File, include_dir};

use super::{Python, TempFolder};

pub const SDK: &str = "sdk";
pub const HARNESS: &str = "harness";

static SOURCES: [(&str, Dir<'_>); 2] = [
    (SDK, include_dir!("$CARGO_MANIFEST_DIR/assets/sdk")),
    (HARNESS, include_dir!("$CARGO_MANIFEST_DIR/assets/harness")),
];

pub struct Runtime {
    folder: PathBuf,
    /// Stands in for a cache that can't be written.
    _temporary: Option<TempFolder>,
}

impl Runtime {
    pub fn new(python: &Python) -> io::Result<Self> {
        let in_folder = |parent: &Path| {
            let runtime = Self {
                folder: parent.join(name(python)),
                _temporary: None,
            };
            runtime.install(python).map(|()| runtime)
        };
        if let Some(Ok(runtime)) = cache().map(|cache| in_folder(&cache)) {
            return Ok(runtime);
        }
        let temporary = TempFolder::new()?;
        Ok(Self {
            folder: in_folder(temporary.path())?.folder,
            _temporary: Some(temporary),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Cheap to repeat, as it must be: a cache may be cleared at any time.
    pub fn install(&self, python: &Python) -> io::Result<()> {
        let Some(parent) = self.folder.parent().filter(|_| !self.folder.is_dir()) else {
            return Ok(());
        };
        fs::create_dir_all(parent)?;
        let draft = tempfile::tempdir_in(parent)?;
        for (part, file) in sources() {
            let path = draft.path().join(part).join(file.path());
            fs::create_dir_all(path.parent().unwrap_or(draft.path()))?;
            fs::write(path, file.contents())?;
        }
        Command::new(&python.executable)
            .args(["-I", "-S", "-m", "compileall", "-qq"])
            .args(["--invalidation-mode", "unchecked-hash"])
            .arg(draft.path())
            .stdin(Stdio::null())
            .output()?;
        // It appears whole or not at all, and another caselens may have been quicker.
        match fs::rename(draft.path(), &self.folder) {
            Err(error) if !self.folder.is_dir() => Err(error),
            _ => Ok(()),
        }
    }
}

fn cache() -> Option<PathBuf> {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
        .into_iter()
        .filter_map(env::var_os);
    let usual = env::home_dir().map(|home| home.join(".cache"));
    let mut caches = named.map(PathBuf::from).chain(usual);
    Some(caches.find(|cache| cache.is_absolute())?.join("caselens"))
}

/// Differs whenever the content would.
fn name(python: &Python) -> String {
    let mut hasher = DefaultHasher::new();
    for (part, file) in sources() {
        (part, file.path(), file.contents()).hash(&mut hasher);
    }
    format!("{}-{:016x}", python.bytecode_tag, hasher.finish())
}

fn sources() -> impl Iterator<Item = (&'static str, &'static File<'static>)> {
    let files = SOURCES.iter();
    files.flat_map(|(part, folder)| python_files(folder).into_iter().map(|file| (*part, file)))
}

fn python_files<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    let is_python = |file: &&File<'_>| file.path().extension().is_some_and(|it| it == "py");
    let inner = folder.dirs().flat_map(python_files);
    folder.files().filter(is_python).chain(inner).collect()
}
