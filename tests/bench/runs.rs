//! Running and probing.

use std::path::Path;
use std::process::Command;

use crate::measure::*;
use crate::workload::{Shape, Workload};

pub fn run(folder: &Path) -> Result {
    let usual = Workload::write(&folder.join("usual"), USUAL, Shape::ThreeLeaks)?;
    let python = String::from_utf8(
        Command::new("python3")
            .args(["-c", "import sys; print(sys.executable, end='')"])
            .output()?
            .stdout,
    )?;
    let mut with_run = check(&usual.package);
    let (run, alone) = in_turns(
        21,
        with_run.args(["--run", "--python", &python]),
        &mut two_pythons(&python, &usual.package),
    )?;
    row(
        "a run, over its two Pythons alone",
        format!("{:+.0} ms ({run:.0} ms, {alone:.0} ms)", run - alone),
    );
    row(
        "all probes on 20 cases",
        format!(
            "{:.0} ms",
            milliseconds(
                5,
                check(&usual.package).args(["--probe", "--python", &python])
            )?
        ),
    );
    Ok(())
}

/// The evaluator and the solution's host, joined by pipes with no judge and no sandbox.
fn two_pythons(python: &str, package: &Path) -> Command {
    let script = r#"rm -f ../pipe; mkfifo ../pipe; "$0" evaluate.py <../pipe | grep --line-buffered '^{"type"' | "$0" -m noj_solution_sdk.host --entry solution.py >../pipe 2>/dev/null"#;
    let mut command = Command::new("sh");
    command
        .args(["-c", script, python])
        .current_dir(package)
        .env("PYTHONDONTWRITEBYTECODE", "1");
    command.env(
        "PYTHONPATH",
        Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/sdk"),
    );
    command
}
