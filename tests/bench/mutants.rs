//! `--mutate` on HumanEval, and cosmic-ray on ten of its problems.

use std::path::Path;
use std::process::Command;

use crate::measure::*;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/humaneval.py");
const PROBLEMS: usize = 164;
const COMPARED: usize = 10;

pub fn run(folder: &Path) -> Result {
    if !Command::new("python3")
        .arg(SCRIPT)
        .arg(folder)
        .status()?
        .success()
    {
        return Err("needs `pip install cosmic-ray` and `pip install --no-deps human-eval`".into());
    }
    let (mut times, mut ours, mut theirs) = (Vec::new(), 0.0, 0.0);
    for number in 0..PROBLEMS {
        let problem = |tool: &str| folder.join(tool).join(number.to_string());
        let time = milliseconds(1, check(&problem("packages")).arg("--mutate"))?;
        times.push(time);
        if number % PROBLEMS.div_ceil(COMPARED) == 0 {
            ours += time;
            for step in ["init", "exec"] {
                let mut command = Command::new("cosmic-ray");
                command.args([step, "config.toml", "session.sqlite"]);
                theirs += milliseconds(1, command.current_dir(problem("cosmic-ray")))?;
            }
        }
    }
    row(
        "--mutate, median of HumanEval",
        format!("{:.0} ms", median(times)),
    );
    row(
        "--mutate and cosmic-ray, ten problems",
        format!("{ours:.0} ms, {theirs:.0} ms: {:.1} times", theirs / ours),
    );
    Ok(())
}
