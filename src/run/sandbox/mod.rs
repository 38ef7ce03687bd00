//! Starts a package's code, under bubblewrap unless told otherwise, and leaves nothing of it behind.

mod bubblewrap;
mod files;
mod process;
mod python;
mod runtime;
mod sdk;
mod stop;
mod temp;
mod usage;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use files::{Area, Files};
pub use process::{Chunk, Inbox, Pipe, Process};
pub use stop::{Busy, clean_up, exit_on_stop_signal};
pub use temp::{TempFolder, sweep};

use bubblewrap::Bubblewrap;
use python::Python;
use runtime::Runtime;
use usage::Meter;

use super::Options;
use super::variables::Variables;
use crate::error::Result;
use crate::outcome::run::Cap;

/// Where the platform puts a package, and so where evaluators look for it.
pub const WORKSPACE: &str = "/workspace";
/// Where a sandbox has the Python that caselens brings.
const RUNTIME: &str = "/caselens";
/// The disk is only measured now and then. This bounds what one file can take in between, in the
/// shell's blocks of 512 bytes.
const MAX_FILE_BLOCKS: u64 = 2 * Cap::DISK_BYTES / 512;

/// How processes are started here.
pub struct Launcher {
    python: Python,
    runtime: Runtime,
    bubblewrap: Option<Bubblewrap>,
    /// The folders that hold the setter's own SDK packages.
    own_sdk: Vec<PathBuf>,
    /// The user's command that answers the LLM gateway.
    pub llm: Option<String>,
}

/// One process to start.
pub struct Launch<'a> {
    /// A program named `python…` stands for the chosen interpreter.
    pub arguments: Vec<String>,
    /// A folder for Python's path, beside the SDK.
    pub library: Option<PathBuf>,
    pub variables: Variables,
    pub memory_mb: u64,
    /// A folder that the process must not read, even if it lies among the system's.
    pub off_limits: &'a Path,
}

/// A process with files of its own and caps on what it uses. Dropping it ends one and removes the other.
pub struct Container {
    pub process: Process,
    meter: Meter,
    pub files: Files,
}

impl Launcher {
    pub fn new(options: &Options) -> Result<Self> {
        let (bubblewrap, python) = rayon::join(
            || (!options.unconfined).then(Bubblewrap::find).transpose(),
            || Python::find(options.python.as_deref()),
        );
        let own_sdk = options.sdk.as_deref().map(sdk::find).transpose()?;
        let (bubblewrap, python) = (bubblewrap?, python?);
        Ok(Self {
            runtime: Runtime::new(&python)?,
            bubblewrap,
            python,
            own_sdk: own_sdk.unwrap_or_default(),
            llm: options.llm.clone(),
        })
    }

    pub fn python(&self) -> &Path {
        &self.python.executable
    }

    /// What the process must put before `/workspace` and its other folders. In a sandbox, nothing.
    pub fn root(&self, files: &Files) -> String {
        match self.bubblewrap {
            Some(_) => String::new(),
            None => files.root().to_string_lossy().into_owned(),
        }
    }

    /// An area as the process sees it.
    pub fn path(&self, files: &Files, area: Area) -> PathBuf {
        match self.bubblewrap {
            Some(_) => Path::new("/").join(area.name()),
            None => files.path(area),
        }
    }

    /// The harness's folder as a process sees it.
    pub fn harness(&self) -> PathBuf {
        self.runtime_part(runtime::HARNESS)
    }

    fn runtime_part(&self, part: &str) -> PathBuf {
        match self.bubblewrap {
            Some(_) => Path::new(RUNTIME).join(part),
            None => self.runtime.folder().join(part),
        }
    }

    /// Text in which `/workspace` leads to the workspace, with or without a sandbox.
    pub fn placed(&self, files: &Files, text: &str) -> String {
        let workspace = self.path(files, Area::Workspace);
        text.replace(WORKSPACE, &workspace.to_string_lossy())
    }

    pub fn start(&self, launch: Launch<'_>, files: Files, inbox: &Inbox) -> Result<Container> {
        self.runtime.install(&self.python)?;
        let mut line = self.command_line(&launch, &files).into_iter();
        let mut command = Command::new(line.next().unwrap_or_default());
        command.args(line).current_dir(files.path(Area::Workspace));
        self.set_environment(&mut command, &launch, &files);
        Ok(Container {
            process: Process::spawn(command, inbox)?,
            meter: Meter::new(launch.memory_mb),
            files,
        })
    }

    fn command_line(&self, launch: &Launch<'_>, files: &Files) -> Vec<OsString> {
        let mut line = Vec::new();
        if let Some(bubblewrap) = &self.bubblewrap {
            let readable = [self.python.installation(), self.own_sdk.clone()].concat();
            line =
                bubblewrap.command_line(files, self.runtime.folder(), &readable, launch.off_limits);
        }
        if cfg!(unix) {
            let script = format!("ulimit -c 0; ulimit -f {MAX_FILE_BLOCKS} 2>&-; exec \"$@\"");
            line.extend(["/bin/sh", "-c", &script, "sh"].map(OsString::from));
        }
        let mut arguments = launch.arguments.iter().peekable();
        if arguments.next_if(|program| is_python(program)).is_some() {
            line.push(self.python.executable.clone().into());
        }
        line.extend(arguments.map(OsString::from));
        line
    }

    fn set_environment(&self, command: &mut Command, launch: &Launch<'_>, files: &Files) {
        let mut libraries = self.own_sdk.clone();
        if libraries.is_empty() {
            libraries.push(self.runtime_part(runtime::SDK));
        }
        command.env_clear();
        if self.bubblewrap.is_none() {
            libraries.push(self.harness().join("unconfined"));
            command.env("CASELENS_WORKSPACE", files.path(Area::Workspace));
        }
        libraries.extend(launch.library.clone());
        let scratch = self.path(files, Area::Scratch);
        if cfg!(windows) {
            // Python can't start without the first.
            command
                .envs(env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)))
                .envs(["USERPROFILE", "TEMP"].map(|name| (name, &scratch)));
        }
        let programs = self.python.program_folders();
        let user_install = self.python.user_install.as_ref();
        command
            .env("PATH", env::join_paths(programs).unwrap_or_default())
            .env("PYTHONPATH", env::join_paths(libraries).unwrap_or_default())
            .envs(user_install.map(|install| ("PYTHONUSERBASE", &install.base)))
            .envs([("HOME", &scratch), ("TMPDIR", &scratch)])
            .env("LANG", "C.UTF-8")
            .envs([("PYTHONUNBUFFERED", "1"), ("PYTHONUTF8", "1")])
            .env("PYTHONDONTWRITEBYTECODE", "1")
            // A thread for each core would count against the cap, and would not survive a fork.
            .envs([("OPENBLAS_NUM_THREADS", "1"), ("OMP_NUM_THREADS", "1")])
            .envs(launch.variables.clone());
    }
}

impl Container {
    /// Cheap to ask often: it measures only when a measurement is due.
    pub fn passed_cap(&mut self) -> Option<Cap> {
        self.meter.passed_cap(self.process.id(), &self.files)
    }

    /// Whether the files that the process has left are too large.
    pub fn has_filled_disk(&self) -> bool {
        usage::is_disk_full(&self.files, &[])
    }

    /// Puts off the next measurement, so that a short trial pays for none.
    pub fn restart_meter(&mut self) {
        self.meter.restart();
    }
}

pub fn is_python(program: &str) -> bool {
    let name = program.rsplit('/').next();
    name.is_some_and(|name| name.starts_with("python"))
}
