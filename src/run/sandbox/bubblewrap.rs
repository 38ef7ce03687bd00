//! The command line that confines a process.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Area, Files, RUNTIME, WORKSPACE};
use crate::error::{Failure, Result};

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

/// Ubuntu sets this to 1.
const APPARMOR_SWITCH: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

pub struct Bubblewrap {
    program: PathBuf,
}

impl Bubblewrap {
    /// It may be installed and still be refused its namespaces, as in many containers.
    pub fn find() -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return Err(Failure::NoSandbox.into());
        }
        let program = which::which("bwrap").or(Err(Failure::NoSandbox))?;
        let attempt = Command::new(&program)
            .args(Arguments::isolation().0)
            .args(["/bin/sh", "-c", ":"])
            .stdin(Stdio::null())
            .output()?;
        if !attempt.status.success() {
            let switch = fs::read_to_string(APPARMOR_SWITCH).unwrap_or_default();
            return Err(failure(&String::from_utf8_lossy(&attempt.stderr), &switch).into());
        }
        Ok(Self { program })
    }

    /// Whatever the process can write lies among its files, where it is measured.
    pub fn command_line(
        &self,
        files: &Files,
        runtime: &Path,
        readable: &[PathBuf],
        off_limits: &Path,
    ) -> Vec<OsString> {
        let mut arguments = Arguments::isolation();
        arguments.mount("--bind", files.path(Area::Workspace), WORKSPACE);
        arguments.mount("--bind", files.path(Area::Scratch), "/tmp");
        arguments.mount("--bind", files.path(Area::Scratch), "/dev/shm");
        arguments.mount("--ro-bind", files.path(Area::Judge), "/judge");
        arguments.mount("--ro-bind", runtime, RUNTIME);
        for path in readable.iter().filter(|path| !is_system(path)) {
            arguments.mount("--ro-bind", path, path);
        }
        if let Ok(package) = off_limits.canonicalize()
            && (is_system(&package) || readable.iter().any(|path| package.starts_with(path)))
        {
            arguments.hide(&package);
        }
        arguments.add(["--remount-ro", "/dev", "--remount-ro", "/"]);
        arguments.add(["--chdir", WORKSPACE, "--"]);
        [vec![self.program.clone().into()], arguments.0].concat()
    }
}

struct Arguments(Vec<OsString>);

impl Arguments {
    /// New namespaces of every kind, with only the system's programs to read.
    fn isolation() -> Self {
        let mut arguments = Self(Vec::new());
        arguments.add(["--unshare-all", "--die-with-parent", "--new-session"]);
        arguments.add(["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]);
        for path in SYSTEM {
            arguments.mount("--ro-bind-try", path, path);
        }
        arguments
    }

    fn add<T: Into<OsString>>(&mut self, words: impl IntoIterator<Item = T>) {
        self.0.extend(words.into_iter().map(Into::into));
    }

    fn mount(&mut self, how: &str, from: impl AsRef<Path>, to: impl AsRef<Path>) {
        self.add([Path::new(how), from.as_ref(), to.as_ref()]);
    }

    fn hide(&mut self, path: &Path) {
        if path.is_file() {
            self.mount("--ro-bind", "/dev/null", path);
        } else {
            self.add([Path::new("--tmpfs"), path, Path::new("--remount-ro"), path]);
        }
    }
}

fn failure(complaint: &str, apparmor_switch: &str) -> Failure {
    match apparmor_switch.trim() {
        "1" => Failure::SandboxForbidden,
        _ => Failure::SandboxFailed(complaint.trim().to_owned()),
    }
}

fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|system| path.starts_with(system))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apparmor_is_blamed_only_where_its_rule_is_on() {
        let is_blamed = |switch| matches!(failure("denied", switch), Failure::SandboxForbidden);
        assert_eq!(["1\n", "0\n", ""].map(is_blamed), [true, false, false]);
    }
}
