//! `--exec`: takes the result from the output of the user's own command.

use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use super::Control;
use super::process::{Pipe, Process};
use crate::error::{Failure, Limit, Result};
use crate::outcome::{Outcome, STDERR_HEADING};
use crate::source::{FileName, Source, file};

const TICK: Duration = Duration::from_millis(10);
/// How many quiet ticks after its exit a command's pipes may stay open.
const PATIENCE: usize = 20;

/// A command line that the user wrote, as their shell reads it.
fn shell(line: &str) -> Command {
    let (program, flag) = if cfg!(windows) {
        ("cmd", "/C")
    } else {
        ("/bin/sh", "-c")
    };
    let mut command = Command::new(program);
    command.args([flag, line]);
    command
}

pub fn exec(line: &str, control: &Control) -> Result<Vec<Outcome>> {
    let (sender, chunks) = mpsc::sync_channel(64);
    let mut process = Process::spawn(shell(line), Pipe::Stdout, Some(Pipe::Stderr), &sender)?;
    process.close_input();
    let (mut stdout, mut stderr, mut open_pipes, mut waited) = (Vec::new(), Vec::new(), 2, 0);
    let status = loop {
        control.check()?;
        match chunks.recv_timeout(TICK) {
            Ok((_, chunk)) if chunk.is_empty() => open_pipes -= 1,
            Ok((Pipe::Stderr, chunk)) => stderr.extend(chunk),
            Ok((_, chunk)) => stdout.extend(chunk),
            Err(_) => waited += usize::from(process.status().is_some()),
        }
        if (stdout.len() + stderr.len()) as u64 > Limit::FILE_BYTES {
            return Err(Failure::Past(Limit::FileSize).in_file(FileName::Output));
        }
        if let Some(status) = process
            .status()
            .filter(|_| open_pipes == 0 || waited > PATIENCE)
        {
            break status;
        }
    };
    let (stdout, stderr) = (
        file::decode(FileName::Output, &stdout)?,
        String::from_utf8_lossy(&stderr).into_owned(),
    );
    if stdout.text().trim().is_empty() {
        return Err(Failure::CommandSilent {
            code: status.code(),
            stderr,
        }
        .into());
    }
    let outcomes = Outcome::read(&stdout)?;
    // Beside a report, stderr is the tool's own chatter. Beside raw output, it is the evaluator's log.
    let is_raw_output = outcomes.iter().any(|outcome| {
        outcome
            .log
            .as_ref()
            .is_some_and(|log| log.source.identity() == stdout.identity())
    });
    if is_raw_output && !stderr.is_empty() {
        return Outcome::read(&Source::unnamed(format!(
            "{}\n{STDERR_HEADING}\n{stderr}",
            stdout.text()
        )));
    }
    Ok(outcomes)
}
