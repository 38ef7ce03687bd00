//! The evaluator's process: started for one run, or a server that forks for each trial.

use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;

use serde_json::json;

use super::{Conditions, Judge};
use crate::error::Result;
use crate::run::sandbox::{Area, Container, Files, Inbox, Launch, is_python};
use crate::run::variables::{self, PREDICTIONS, Variables};

/// Options of Python's that the environment sets anyway.
const IDLE_OPTIONS: [&str; 2] = ["-u", "-B"];

pub struct Evaluator {
    pub container: Container,
    pub timing: Timing,
    pub is_server: bool,
    inbox: Inbox,
    delays: File,
    completions: File,
}

#[derive(Clone, Copy)]
pub enum Timing {
    Real,
    /// Clocks start at so many seconds after 1970, and random numbers repeat.
    Repeating {
        epoch: u64,
    },
}

/// How one run differs from the package.
#[derive(Default)]
pub struct Setup<'a> {
    files: Vec<(String, &'a [u8])>,
    variables: Variables,
    hash_seed: u8,
}

impl<'a> Setup<'a> {
    pub fn new(changes: &'a [(String, Vec<u8>)]) -> Self {
        let files = changes.iter();
        Self {
            files: files.map(|(name, new)| (name.clone(), &new[..])).collect(),
            ..Self::default()
        }
    }

    pub fn under(mut self, conditions: &Conditions) -> Self {
        self.variables
            .push(("CASELENS_TRIAL", json!(conditions).to_string()));
        self.hash_seed = conditions.hash_seed;
        self
    }

    pub fn with_prediction(mut self, files: &'a [(String, Vec<u8>)]) -> Self {
        for (name, content) in files {
            self.files.push((format!("{PREDICTIONS}/{name}"), content));
            self.variables.extend(variables::of_prediction(name));
        }
        self
    }
}

impl Evaluator {
    pub fn start(judge: &Judge<'_>, timing: Timing, setup: &Setup<'_>) -> Result<Self> {
        Self::launch(judge, timing, setup, false)
    }

    /// Whether a server can stand in for the manifest's command.
    pub fn can_serve(judge: &Judge<'_>) -> bool {
        cfg!(unix) && script_of(&command_of(judge)).is_some()
    }

    /// It says when it is ready for a [request](Self::request).
    pub fn start_server(judge: &Judge<'_>, timing: Timing) -> Result<Self> {
        Self::launch(judge, timing, &Setup::default(), true)
    }

    /// Has a server start a trial. `server.py` describes the form.
    pub fn request(&mut self, judge: &Judge<'_>, setup: &Setup<'_>) -> io::Result<()> {
        self.delays.set_len(0)?;
        self.completions.set_len(0)?;
        let files = setup.files.iter();
        let sizes: Vec<_> = files.map(|(name, new)| (name, new.len())).collect();
        let variables = placed(judge, &self.container.files, &setup.variables);
        let header = json!({"files": sizes, "variables": variables}).to_string();
        let mut request = format!("\0{:010}{header}", header.len()).into_bytes();
        for (_, content) in &setup.files {
            request.extend_from_slice(content);
        }
        self.container.process.send(request);
        self.container.restart_meter();
        Ok(())
    }

    pub fn inbox(&self) -> &Inbox {
        &self.inbox
    }

    /// Moves a trial's clock on.
    pub fn delay(&mut self, by: Duration) -> io::Result<()> {
        let line = format!("{}\n", by.as_millis());
        self.delays.write_all(line.as_bytes())
    }

    /// Gives the gateway its answer to the request that it passed on.
    pub fn complete(&mut self, status: u16, body: &serde_json::Value) -> io::Result<()> {
        let line = format!("{status} {body}\n");
        self.completions.write_all(line.as_bytes())
    }

    fn launch(
        judge: &Judge<'_>,
        timing: Timing,
        setup: &Setup<'_>,
        is_server: bool,
    ) -> Result<Self> {
        let files = write_files(judge, setup, is_server)?;
        let delays = files.create_feed("delays")?;
        let completions = files.create_feed("completions")?;
        let mut launch = Launch {
            variables: environment(judge, &files, timing, setup),
            arguments: command_of(judge),
            library: None,
            memory_mb: judge.package.manifest.evaluator_memory_mb,
            off_limits: judge.package.tree.root(),
        };
        for argument in &mut launch.arguments {
            *argument = judge.launcher.placed(&files, argument);
        }
        let harness = judge.launcher.harness();
        match script_of(&launch.arguments) {
            Some(script) => {
                let start = harness.join("start.py");
                let mode = if is_server { "serve" } else { "once" };
                let head = ["python3", &start.to_string_lossy(), mode].map(String::from);
                launch.arguments = [&head, script].concat();
            }
            None => launch.library = Some(harness.join("hook")),
        }
        let inbox = Inbox::new();
        Ok(Self {
            container: judge.launcher.start(launch, files, &inbox)?,
            timing,
            is_server,
            inbox,
            delays,
            completions,
        })
    }
}

fn write_files(judge: &Judge<'_>, setup: &Setup<'_>, is_server: bool) -> Result<Files> {
    let tree = &judge.package.tree;
    let area = if is_server {
        Area::Package
    } else {
        Area::Workspace
    };
    let mut files = Files::new()?;
    for file in tree.judged_files() {
        judge.control.check()?;
        files.write(area, &file.name, &tree.bytes(file)?)?;
    }
    for (name, content) in &setup.files {
        files.write(area, name, content)?;
    }
    Ok(files)
}

fn environment(judge: &Judge<'_>, files: &Files, timing: Timing, setup: &Setup<'_>) -> Variables {
    let manifest = &judge.package.manifest;
    let mut variables = variables::of_manifest(manifest);
    variables.extend(placed(judge, files, &setup.variables));
    let epoch = match timing {
        Timing::Real => None,
        Timing::Repeating { epoch } => Some(epoch),
    };
    if epoch.is_some() {
        variables.push(("PYTHONHASHSEED", setup.hash_seed.to_string()));
    }
    let settings = json!({
        "root": judge.launcher.root(files),
        "cases": judge.package.cases.len(),
        "epoch": epoch,
        "has_gateway": manifest.llm.is_some(),
    });
    variables.push(("CASELENS_SETTINGS", settings.to_string()));
    variables
}

fn placed(judge: &Judge<'_>, files: &Files, variables: &Variables) -> Variables {
    let place = |(name, value): &(_, String)| (*name, judge.launcher.placed(files, value));
    variables.iter().map(place).collect()
}

fn command_of(judge: &Judge<'_>) -> Vec<String> {
    let command = &judge.package.manifest.command;
    shlex::split(command).unwrap_or_else(|| vec![command.clone()])
}

/// The script and its arguments, if the command only has Python run a script.
fn script_of(command: &[String]) -> Option<&[String]> {
    let (program, rest) = command.split_first()?;
    let is_idle = |word: &&String| IDLE_OPTIONS.contains(&word.as_str());
    let script = &rest[rest.iter().take_while(is_idle).count()..];
    let name = script.first()?;
    (is_python(program) && name.ends_with(".py") && !name.starts_with('-')).then_some(script)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn script(command: &str) -> Option<String> {
        script_of(&shlex::split(command).unwrap()).map(|words| words.join(" "))
    }

    #[test]
    fn only_a_plain_start_of_a_script_is_usual() {
        assert_eq!(script("/usr/bin/python3 -u e.py x").unwrap(), "e.py x");
        for unusual in ["", "python3", "python -O e.py", "python -m e", "sh e.py"] {
            assert_eq!(script(unusual), None, "{unusual}");
        }
    }
}
