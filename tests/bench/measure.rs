//! Times commands and prints figures.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

pub const LARGE: usize = 100_000;
pub const USUAL: usize = 20;

pub fn row(what: &str, figure: String) {
    println!("{what:48}{figure}");
}

pub fn check(package: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_caselens"));
    command.args(["check", "--format", "json"]).arg(package);
    command
}

/// Two commands take turns, so that a busy spell slows both.
pub fn in_turns(times: usize, a: &mut Command, b: &mut Command) -> Result<(f64, f64)> {
    let turns = (0..times).map(|_| Ok((milliseconds(1, a)?, milliseconds(1, b)?)));
    let (of_a, of_b) = turns.collect::<Result<_>>()?;
    Ok((median(of_a), median(of_b)))
}

pub fn milliseconds(times: usize, command: &mut Command) -> Result<f64> {
    let once = |_| {
        let started = Instant::now();
        let status = command.stdout(Stdio::null()).status()?;
        if matches!(status.code(), Some(0 | 1)) {
            Ok(started.elapsed().as_secs_f64() * 1e3)
        } else {
            Err(format!("{command:?}: {status}").into())
        }
    };
    Ok(median((0..times).map(once).collect::<Result<_>>()?))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn peak_mebibytes(package: &Path) -> Result<f64> {
    peak_mebibytes_of(&check(package))
}

pub fn peak_mebibytes_of(check: &Command) -> Result<f64> {
    let output = Command::new("time")
        .args(["-q", "-f", "%M"])
        .arg(check.get_program())
        .args(check.get_args())
        .output()?;
    Ok(String::from_utf8(output.stderr)?.trim().parse::<f64>()? / 1024.0)
}
