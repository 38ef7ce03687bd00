//! Finds the interpreter behind a name, a shim or a virtual environment.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Failure, Result};

/// Prints the real interpreter, then the folders that it is installed in.
const QUERY: &str = "import os, sys
assert sys.version_info >= (3, 10)
homes = (sys.executable, os.path.realpath(sys.executable), getattr(sys, '_base_executable', sys.executable))
print(sys.executable, sys.prefix, sys.base_prefix, *(os.path.dirname(os.path.dirname(home)) for home in homes), sep='\\n')";

pub struct Python {
    pub executable: PathBuf,
    prefixes: Vec<PathBuf>,
}

impl Python {
    pub fn find(chosen: Option<&Path>) -> Result<Self> {
        let candidates = match chosen {
            Some(folder) if folder.is_dir() => {
                vec![folder.join("bin/python"), folder.join("Scripts/python.exe")]
            }
            Some(file) => vec![file.to_owned()],
            None => vec!["python3".into(), "python".into()],
        };
        let missing = || {
            chosen.map_or_else(
                || Failure::NoPython.into(),
                |path| Failure::NoPython.in_file(path),
            )
        };
        candidates
            .iter()
            .find_map(|candidate| Self::ask(candidate))
            .ok_or_else(missing)
    }

    fn ask(program: &Path) -> Option<Self> {
        // Isolated, so that no module in the working folder is imported; without `site`, which is slow.
        let output = Command::new(program)
            .args(["-I", "-S", "-X", "utf8", "-c", QUERY])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let answer = String::from_utf8(output.stdout)
            .ok()
            .filter(|_| output.status.success())?;
        let mut paths = answer.lines().map(PathBuf::from);
        Some(Self {
            executable: paths.next()?,
            prefixes: paths.collect(),
        })
    }

    /// What the interpreter needs to read. Not whole prefixes: one may be a project or a home folder.
    pub fn installation(&self) -> Vec<PathBuf> {
        let parts = self
            .prefixes
            .iter()
            .flat_map(|prefix| ["bin", "lib", "lib64", "pyvenv.cfg"].map(|part| prefix.join(part)));
        let mut parts: Vec<_> = parts.filter(|part| part.exists()).collect();
        parts.sort();
        parts.dedup();
        parts
    }
}
