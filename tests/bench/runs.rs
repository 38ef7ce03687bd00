//! Running and probing.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::measure::*;
use crate::workload::{Shape, Workload};

/// Like pandas, it takes some 0.3 s to import and leaves tens of megabytes of objects.
const SLOW_LIBRARY: &str = "import time
table = [{'name': str(number)} for number in range(150_000)]
started = time.clock_gettime(time.CLOCK_PROCESS_CPUTIME_ID)
while time.clock_gettime(time.CLOCK_PROCESS_CPUTIME_ID) < started + 0.25: pass
";

/// Short statements that store values, where tracing costs most.
const BUSY_LOOP: &str = "def distance(a, b):
    above = list(range(len(b) + 1))
    for i, x in enumerate(a):
        row = [i + 1]
        for j, y in enumerate(b):
            cost = above[j] + (x != y)
            row.append(min(cost, above[j + 1] + 1, row[j] + 1))
        above = row
distance('ab' * 1000, 'ba' * 1000)
";

/// After a marker, the most is kept.
const FLOOD: &str = "print('---RESULT---')\nwhile True: print(end='x' * 65536)\n";

pub fn run(folder: &Path) -> Result {
    let bench = Bench::new(folder)?;
    let usual = bench.package("usual", USUAL, "")?;
    let (run, alone) = bench.run_and_alone(21, &usual)?;
    let added = format!("{:+.0} ms ({run:.0} ms, {alone:.0} ms)", run - alone);
    row("a run, over its two Pythons alone", added);
    let (run, alone) = bench.run_and_alone(5, &bench.package("busy", USUAL, BUSY_LOOP)?)?;
    row("the same, with a busy evaluator", ratio(run, alone));

    row("all probes on 20 cases, over a run", bench.probing(&usual)?);
    let slow = bench.package("slow", USUAL, "import slow_library\n")?;
    row("the same, with a slow library", bench.probing(&slow)?);

    let hundreds = bench.package("hundreds", 200, "")?;
    let thousands = bench.package("thousands", 2000, "")?;
    let (more, fewer) = in_turns(
        3,
        &mut bench.check(&thousands, "--probe"),
        &mut bench.check(&hundreds, "--probe"),
    )?;
    row("all probes on 2,000 cases, over 200", ratio(more, fewer));

    let many = bench.package("many", 20_000, "")?;
    let started = Instant::now();
    let peak = peak_mebibytes_of(&bench.check(&many, "--probe"))?;
    let time = started.elapsed().as_secs_f64() * 1e3;
    row("the same on 20,000, over 2,000", ratio(time, more));
    row("their peak memory", format!("{peak:.0} MiB"));

    let flood = bench.package("flood", USUAL, FLOOD)?;
    let peak = peak_mebibytes_of(&bench.check(&flood, "--run"))?;
    row(
        "memory, in a flood with no newline",
        format!("{peak:.0} MiB"),
    );
    Ok(())
}

fn ratio(time: f64, base: f64) -> String {
    format!("{:.2}× ({time:.0} ms, {base:.0} ms)", time / base)
}

struct Bench<'a> {
    folder: &'a Path,
    /// A virtual environment with only the slow library, so that nothing else is loaded at each start.
    python: PathBuf,
}

impl<'a> Bench<'a> {
    fn new(folder: &'a Path) -> Result<Self> {
        let environment = folder.join("venv");
        let mut make = Command::new("python3");
        make.args(["-m", "venv", "--without-pip"]).arg(&environment);
        make.status()?;
        for version in environment.join("lib").read_dir()? {
            let library = version?.path().join("site-packages/slow_library.py");
            fs::write(library, SLOW_LIBRARY)?;
        }
        let python = environment.join("bin/python");
        Ok(Self { folder, python })
    }

    /// A package whose evaluator first runs the given code.
    fn package(&self, name: &str, cases: usize, first: &str) -> Result<PathBuf> {
        let package = Workload::write(&self.folder.join(name), cases, Shape::ThreeLeaks)?.package;
        let evaluator = package.join("evaluate.py");
        fs::write(
            &evaluator,
            format!("{first}{}", fs::read_to_string(&evaluator)?),
        )?;
        Ok(package)
    }

    fn check(&self, package: &Path, flag: &str) -> Command {
        let mut command = check(package);
        command.args([flag, "--python"]).arg(&self.python);
        command
    }

    fn probing(&self, package: &Path) -> Result<String> {
        let mut probe = self.check(package, "--probe");
        let (probing, run) = in_turns(5, &mut probe, &mut self.check(package, "--run"))?;
        Ok(ratio(probing, run))
    }

    /// Alone, the evaluator and the solution's host are joined by pipes, with no judge and no sandbox.
    fn run_and_alone(&self, times: usize, package: &Path) -> Result<(f64, f64)> {
        let script = r#"rm -f ../pipe; mkfifo ../pipe; "$0" evaluate.py <../pipe | grep --line-buffered '^{"type"' | "$0" -m noj_solution_sdk.host --entry solution.py >../pipe 2>/dev/null"#;
        let sdk = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/sdk");
        let mut alone = Command::new("sh");
        alone
            .args(["-c", script])
            .arg(&self.python)
            .current_dir(package)
            .env_remove("PYTHONDONTWRITEBYTECODE")
            .env("PYTHONPYCACHEPREFIX", self.folder.join("bytecode"))
            .env("PYTHONPATH", sdk);
        in_turns(times, &mut self.check(package, "--run"), &mut alone)
    }
}
