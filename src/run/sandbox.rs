//! Builds the commands that run a package's code, under bubblewrap unless told otherwise.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use super::Options;
use super::python::Python;
use super::variables::Variables;
use crate::error::{Failure, Result};

/// Where the platform puts a package, and so where evaluators look for it.
pub const WORKSPACE: &str = "/workspace";
const SYSTEM: [&str; 9] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/etc/localtime",
];
const SDK_PACKAGES: [&str; 3] = ["noj_evaluator_sdk", "noj_solution_sdk", "noj_sdk_common"];
/// No one file may grow past 1 GiB, in the shell's blocks of 512 bytes.
const MAX_FILE_BLOCKS: u64 = 1 << 21;

pub struct Launcher {
    python: Python,
    bubblewrap: Option<PathBuf>,
    /// The folders that hold the setter's own SDK packages.
    own_sdk: Vec<PathBuf>,
}

/// One process to start.
pub struct Launch<'a> {
    /// A program named `python…` stands for the chosen interpreter, and `/workspace` for the folder.
    pub arguments: Vec<String>,
    pub folder: &'a Path,
    pub scratch: &'a Path,
    /// The built-in SDK, and whatever else goes on Python's path. The SDK is first.
    pub libraries: Vec<PathBuf>,
    pub variables: Variables,
    pub memory_mb: u64,
    /// A folder that the process must not read, even if it lies among the system's.
    pub off_limits: &'a Path,
}

impl Launcher {
    pub fn new(options: &Options) -> Result<Self> {
        let bubblewrap = || (!options.unconfined).then(find_bubblewrap).transpose();
        let (bubblewrap, python) =
            rayon::join(bubblewrap, || Python::find(options.python.as_deref()));
        let own_sdk = options
            .sdk
            .as_deref()
            .map(find_sdk)
            .transpose()?
            .unwrap_or_default();
        Ok(Self {
            bubblewrap: bubblewrap?,
            python: python?,
            own_sdk,
        })
    }

    pub fn command(&self, launch: &Launch<'_>) -> Command {
        let (workspace, scratch) = match self.bubblewrap {
            Some(_) => (Path::new(WORKSPACE), Path::new("/tmp")),
            None => (launch.folder, launch.scratch),
        };
        let placed =
            |text: &str| OsString::from(text.replace(WORKSPACE, &workspace.to_string_lossy()));
        let libraries: Vec<_> = self
            .own_sdk
            .iter()
            .chain(
                launch
                    .libraries
                    .iter()
                    .skip(usize::from(!self.own_sdk.is_empty())),
            )
            .collect();
        let mut line = self
            .bubblewrap
            .as_ref()
            .map(|program| self.confinement(program, launch, &libraries))
            .unwrap_or_default();
        if cfg!(unix) {
            let limits = format!(
                "ulimit -d {} 2>/dev/null; ulimit -f {MAX_FILE_BLOCKS}; exec \"$@\"",
                launch.memory_mb << 10
            );
            line.extend(["/bin/sh", "-c", &limits, "sh"].map(OsString::from));
        }
        line.extend(
            launch
                .arguments
                .iter()
                .enumerate()
                .map(|(index, argument)| {
                    let is_python = index == 0
                        && argument
                            .rsplit('/')
                            .next()
                            .is_some_and(|name| name.starts_with("python"));
                    if is_python {
                        self.python.executable.clone().into()
                    } else {
                        placed(argument)
                    }
                }),
        );

        let programs = self
            .python
            .executable
            .parent()
            .into_iter()
            .chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new));
        let mut command = Command::new(line.first().cloned().unwrap_or_default());
        command
            .args(line.iter().skip(1))
            .current_dir(launch.folder)
            .env_clear();
        // Python can't start on Windows without it.
        command.envs(env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command.env("PATH", env::join_paths(programs).unwrap_or_default());
        command.env("PYTHONPATH", env::join_paths(libraries).unwrap_or_default());
        command
            .envs([("HOME", scratch), ("TMPDIR", scratch)])
            .env("LANG", "C.UTF-8");
        // Each thread of a numeric library reserves memory that would count against the limit.
        let switches = [
            "PYTHONUNBUFFERED",
            "PYTHONUTF8",
            "PYTHONDONTWRITEBYTECODE",
            "OPENBLAS_NUM_THREADS",
            "OMP_NUM_THREADS",
        ];
        command.envs(switches.map(|name| (name, "1")));
        command.envs(
            launch
                .variables
                .iter()
                .map(|(name, value)| (name, placed(value))),
        );
        command
    }

    fn confinement(
        &self,
        bubblewrap: &Path,
        launch: &Launch<'_>,
        libraries: &[&PathBuf],
    ) -> Vec<OsString> {
        let mut line = vec![bubblewrap.into()];
        line.extend(isolation());
        let mut mount =
            |how: &str, from: &Path, to: &Path| line.extend([how.into(), from.into(), to.into()]);
        mount("--bind", launch.scratch, Path::new("/tmp"));
        mount("--bind", launch.folder, Path::new(WORKSPACE));
        let installation = self.python.installation();
        let needed = installation.iter().chain(libraries.iter().copied());
        let off_limits = launch.off_limits.canonicalize().ok().filter(|folder| {
            SYSTEM
                .iter()
                .map(Path::new)
                .chain(needed.clone().map(PathBuf::as_path))
                .any(|shared| folder.starts_with(shared))
        });
        for path in needed.filter(|path| !SYSTEM.iter().any(|system| path.starts_with(system))) {
            mount("--ro-bind", path, path);
        }
        match off_limits {
            Some(zip) if zip.is_file() => mount("--ro-bind", Path::new("/dev/null"), &zip),
            Some(folder) => line.extend(["--tmpfs".into(), folder.into()]),
            None => {}
        }
        line.extend(["--remount-ro", "/", "--chdir", WORKSPACE, "--"].map(OsString::from));
        line
    }
}

/// New namespaces of every kind, with only the system's programs to read.
fn isolation() -> impl Iterator<Item = OsString> {
    let flags = [
        "--unshare-all",
        "--die-with-parent",
        "--new-session",
        "--cap-drop",
        "ALL",
        "--proc",
        "/proc",
        "--dev",
        "/dev",
    ];
    flags
        .into_iter()
        .chain(
            SYSTEM
                .into_iter()
                .flat_map(|path| ["--ro-bind-try", path, path]),
        )
        .map(OsString::from)
}

/// It may be installed and still be refused its namespaces, as in many containers.
fn find_bubblewrap() -> Result<PathBuf> {
    let program = which::which("bwrap")
        .ok()
        .filter(|_| cfg!(target_os = "linux"))
        .ok_or(Failure::NoSandbox)?;
    let trial = Command::new(&program)
        .args(isolation())
        .args(["/bin/sh", "-c", ":"])
        .stdin(Stdio::null())
        .output()?;
    if !trial.status.success() {
        return Err(Failure::SandboxFailed(
            String::from_utf8_lossy(&trial.stderr).trim().to_owned(),
        )
        .into());
    }
    Ok(program)
}

fn find_sdk(checkout: &Path) -> Result<Vec<PathBuf>> {
    let root = checkout
        .canonicalize()
        .map_err(|error| Failure::Io(error).in_file(checkout))?;
    let folders: Vec<_> = WalkDir::new(root)
        .max_depth(4)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .collect();
    let holder = |name: &str| {
        folders
            .iter()
            .find(|entry| entry.file_name() == name)?
            .path()
            .parent()
            .map(Path::to_owned)
    };
    match SDK_PACKAGES.map(holder) {
        [Some(evaluator), Some(solution), common] => {
            Ok([evaluator, solution].into_iter().chain(common).collect())
        }
        _ => Err(Failure::NotAnSdk.in_file(checkout)),
    }
}
