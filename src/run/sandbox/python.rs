//! Finds the interpreter behind a name, a shim or an environment.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Failure, Result};

/// Prints the fields of a [`Python`], a line each.
const QUERY: &str = "import os, site, sys
assert sys.version_info >= (3, 10)
homes = (sys.executable, os.path.realpath(sys.executable), getattr(sys, '_base_executable', sys.executable))
print(sys.executable, sys.implementation.cache_tag, site.getuserbase(), site.getusersitepackages(), sep='\\n')
print(sys.prefix, sys.base_prefix, *(os.path.dirname(os.path.dirname(home)) for home in homes), sep='\\n')";

/// Each names the folder of an active environment. A virtual one may be active inside conda's.
const ENVIRONMENTS: [&str; 2] = ["VIRTUAL_ENV", "CONDA_PREFIX"];
/// Where an environment has its interpreter: on Unix, in a Windows virtual one, and in a Windows conda one.
const INTERPRETERS: [&str; 3] = ["bin/python", "Scripts/python.exe", "python.exe"];

pub struct Python {
    pub executable: PathBuf,
    /// Such as `cpython-312`.
    pub bytecode_tag: String,
    pub user_install: Option<UserInstall>,
    prefixes: Vec<PathBuf>,
}

/// Where `pip install --user` has put packages.
pub struct UserInstall {
    pub base: PathBuf,
    packages: PathBuf,
}

impl Python {
    pub fn find(chosen: Option<&Path>) -> Result<Self> {
        let first_of = |candidates: Vec<PathBuf>| candidates.iter().find_map(|it| Self::ask(it));
        let Some(chosen) = chosen else {
            return first_of(usual_interpreters()).ok_or(Failure::NoPython.into());
        };
        let candidates = interpreters_in(chosen).chain([chosen.to_owned()]);
        first_of(candidates.collect()).ok_or_else(|| Failure::NoPython.in_file(chosen))
    }

    fn ask(program: &Path) -> Option<Self> {
        // Isolated, so that no module in the working folder is imported; with no site set-up, which is slow.
        let output = Command::new(program)
            .args(["-I", "-S", "-X", "utf8", "-c", QUERY])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let answer = String::from_utf8(output.stdout)
            .ok()
            .filter(|_| output.status.success())?;
        let mut lines = answer.lines();
        let executable = lines.next()?.into();
        let bytecode_tag = lines.next()?.into();
        let user_install = UserInstall {
            base: lines.next()?.into(),
            packages: lines.next()?.into(),
        };
        let is_wanted = env::var_os("PYTHONNOUSERSITE").is_none_or(|value| value.is_empty());
        Some(Self {
            executable,
            bytecode_tag,
            user_install: Some(user_install).filter(|it| is_wanted && it.packages.is_dir()),
            prefixes: lines.map(PathBuf::from).collect(),
        })
    }

    /// What the interpreter needs to read. Not whole prefixes: one may be a project or a home folder.
    pub fn installation(&self) -> Vec<PathBuf> {
        let parts = self
            .prefixes
            .iter()
            .flat_map(|prefix| ["bin", "lib", "lib64", "pyvenv.cfg"].map(|part| prefix.join(part)));
        let mut parts: Vec<_> = parts.filter(|part| part.exists()).collect();
        parts.extend(self.user_install.iter().map(|it| it.packages.clone()));
        parts.sort();
        parts.dedup();
        parts
    }

    /// The `PATH` of a run.
    pub fn program_folders(&self) -> Vec<PathBuf> {
        let own = self.executable.parent().unwrap_or(Path::new(""));
        let mut folders = vec![own.to_owned()];
        match env::var_os("SYSTEMROOT").filter(|_| cfg!(windows)) {
            // Conda keeps its libraries in the first.
            Some(root) => {
                folders.extend([own.join(r"Library\bin"), Path::new(&root).join("System32")])
            }
            None => folders.extend(["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from)),
        }
        folders
    }
}

fn interpreters_in(environment: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = INTERPRETERS.map(|path| environment.join(path));
    paths.into_iter().filter(|path| path.is_file())
}

/// The active environment's, then those on the `PATH`, then that of the environment that caselens is installed in.
fn usual_interpreters() -> Vec<PathBuf> {
    let active = ENVIRONMENTS.into_iter().filter_map(env::var_os);
    let active = active.map(PathBuf::from).filter(|it| it.is_absolute());
    let program = env::current_exe().unwrap_or_default();
    let own = program.ancestors().nth(2).into_iter();
    (active.flat_map(|folder| interpreters_in(&folder)))
        .chain(["python3", "python", "py"].map(PathBuf::from))
        .chain(own.flat_map(interpreters_in))
        .collect()
}
