//! Runs the user's own commands, outside any sandbox: that of `--exec`, and that of `--llm`.

use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::Control;
use super::sandbox::{Busy, Inbox, Pipe, Process};
use crate::error::{Failure, Limit, Result};
use crate::outcome::{Outcome, STDERR_HEADING};
use crate::source::{FileName, Source, file};

const TICK: Duration = Duration::from_millis(10);
/// The pipes close a moment before the exit can be seen.
const SHORT_TICK: Duration = Duration::from_micros(250);
/// How many quiet ticks after its exit a command's children may hold its pipes open.
const PATIENCE: usize = 20;

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Takes the result from a command's output, however the command ended.
pub fn exec(line: &str, control: &Control) -> Result<(Vec<Outcome>, ExitStatus)> {
    let finished = run_in_shell(line, "", None, control)?.ok_or(Failure::Cancelled)?;
    let stdout = file::decode(FileName::Output, &finished.stdout)?;
    let stderr = finished.stderr;
    if stdout.text().trim().is_empty() {
        let code = finished.status.code();
        return Err(Failure::CommandSilent { code, stderr }.into());
    }
    let outcomes = Outcome::read(&stdout)?;
    // Beside a report, stderr is the tool's own chatter. Beside raw output, it is the evaluator's log.
    let mut logs = outcomes.iter().flat_map(|outcome| &outcome.log);
    let is_raw_output = logs.any(|log| log.source.identity() == stdout.identity());
    if is_raw_output && !stderr.is_empty() {
        let output = format!("{}\n{STDERR_HEADING}\n{stderr}", stdout.text());
        return Ok((Outcome::read(&Source::unnamed(output))?, finished.status));
    }
    Ok((outcomes, finished.status))
}

/// Gives nothing if the command had to be ended at the deadline.
pub fn run_in_shell(
    line: &str,
    input: &str,
    deadline: Option<Instant>,
    control: &Control,
) -> Result<Option<Finished>> {
    let busy = Busy::start()?;
    let inbox = Inbox::new();
    let mut process = Process::spawn(shell(line), &inbox)?;
    process.send(input);
    process.close_input();
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let mut open_pipes = 2;
    let mut quiet_ticks = 0;
    while deadline.is_none_or(|deadline| Instant::now() < deadline) {
        busy.check()?;
        control.check()?;
        let chunk = inbox.next_within(if open_pipes == 0 { SHORT_TICK } else { TICK });
        let status = process.status();
        match chunk {
            Some(chunk) if chunk.bytes.is_empty() => open_pipes -= 1,
            Some(chunk) if chunk.pipe == Pipe::Stderr => stderr.extend(chunk.bytes),
            Some(chunk) => stdout.extend(chunk.bytes),
            None => quiet_ticks += usize::from(status.is_some()),
        }
        if (stdout.len() + stderr.len()) as u64 > Limit::FILE_BYTES {
            return Err(Failure::Past(Limit::FileSize).in_file(FileName::Output));
        }
        if let Some(status) = status
            && (open_pipes == 0 || quiet_ticks > PATIENCE)
        {
            let stderr = String::from_utf8_lossy(&stderr).into_owned();
            return Ok(Some(Finished {
                status,
                stdout,
                stderr,
            }));
        }
    }
    Ok(None)
}

/// A command line that the user wrote, as their shell reads it.
#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

/// `cmd` can't read an argument that is quoted in the usual way.
#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    command
}
