//! `cargo bench` prints every figure in `assets/docs/performance.md` from one run.
//!
//! It needs jq 1.8 (on the path, or named by `JQ`), GNU time, Python and bubblewrap.

mod workload;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Instant;
use std::{env, fs};

use caselens::load::Request;
use caselens::messages::Lang;
use caselens::run::Control;
use caselens::target::Target;
use caselens::tui::{App, Event, draw};
use crossterm::event::{Event as Input, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use serde_json::Value;

use workload::{Shape, Workload};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const LARGE: usize = 100_000;
const USUAL: usize = 20;
const BANK: usize = 1000;

fn main() -> Result {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, cases, shape| Workload::write(&folder.path().join(name), cases, shape);
    let (large, tenth, usual) = (
        write("large", LARGE, Shape::ThreeLeaks)?,
        write("tenth", LARGE / 10, Shape::ThreeLeaks)?,
        write("usual", USUAL, Shape::ThreeLeaks)?,
    );

    let mut jq = Command::new(env::var_os("JQ").unwrap_or_else(|| "jq".into()));
    let version = String::from_utf8(Command::new(jq.get_program()).arg("--version").output()?.stdout)?;
    let mebibytes = large
        .inputs()
        .iter()
        .map(|file| Ok(fs::metadata(file)?.len() as f64 / f64::from(1 << 20)))
        .sum::<Result<f64>>()?;
    verify(&large)?;
    let (ours, theirs) = in_turns(15, &mut check(&large.package), jq.arg("empty").args(large.inputs()))?;
    let peak = peak_mebibytes(&large)?;
    println!(
        "{} cores, {}, {mebibytes:.0} MiB of input; medians",
        std::thread::available_parallelism()?,
        version.trim()
    );
    row("check against jq empty", format!("{:.2}× ({ours:.0} ms, {theirs:.0} ms)", ours / theirs));
    row("peak memory against input", format!("{:.2}× ({peak:.0} MiB)", peak / mebibytes));
    row("time for ten times the cases", format!("{:.1}×", growth(&large, &tenth, 15)?.1));
    verify(&usual)?;
    row("check on 20 cases", format!("{:.1} ms", milliseconds(51, &mut check(&usual.package))?));
    for (what, keys) in [
        ("moving", "jjjkG g"),
        ("next leak", "n"),
        ("filter", "ffLL"),
        ("switching views", "2341"),
        ("typing a search", "/kqzw\n"),
    ] {
        let (frame, settled) = slowest_key(&large, keys)?;
        row(&format!("slowest key, {what}"), format!("{frame:.1} ms, complete in {settled:.1} ms"));
    }

    let shapes = [
        ("every case leaked", Shape::AllLeaked),
        ("all cases identical", Shape::AllIdentical),
        ("one huge value", Shape::OneHugeValue),
        ("log of one character", Shape::OneCharacterLog),
    ];
    for (what, shape) in shapes {
        let (time, ratio) = growth(&write("awkward", LARGE, shape)?, &write("awkward-tenth", LARGE / 10, shape)?, 3)?;
        row(what, format!("{time:.0} ms, {ratio:.1}× a tenth of it"));
    }

    let bank = folder.path().join("bank");
    for index in 0..BANK {
        let copy = bank.join(index.to_string());
        fs::create_dir_all(&copy)?;
        for file in fs::read_dir(&usual.package)?.flatten() {
            fs::copy(file.path(), copy.join(file.file_name()))?;
        }
    }
    row("a bank of 1,000 packages", format!("{:.0} ms", milliseconds(5, &mut check(&bank))?));

    let python = String::from_utf8(
        Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output()?.stdout,
    )?;
    let mut with_run = check(&usual.package);
    let (run, alone) =
        in_turns(21, with_run.args(["--run", "--python", &python]), &mut two_pythons(&python, &usual.package))?;
    row("a run, over its two Pythons alone", format!("{:+.0} ms ({run:.0} ms, {alone:.0} ms)", run - alone));
    row(
        "all probes on 20 cases",
        format!("{:.0} ms", milliseconds(5, check(&usual.package).args(["--probe", "--python", &python]))?),
    );
    Ok(())
}

fn row(what: &str, figure: String) {
    println!("{what:36}{figure}");
}

fn check(package: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_caselens"));
    command.args(["check", "--format", "json"]).arg(package);
    command
}

/// A fast wrong answer is worth nothing, so the leaks are compared first.
fn verify(workload: &Workload) -> Result {
    let report: Value = serde_json::from_slice(&check(&workload.package).output()?.stdout)?;
    let leaks = report["findings"].as_array().into_iter().flatten().filter(|finding| !finding["reaches"].is_null());
    let found: BTreeSet<_> = leaks.filter_map(|leak| leak["case_id"].as_str()).collect();
    if !found.iter().eq(&workload.leaked) {
        return Err(format!("found {} leaks, but {} were planted", found.len(), workload.leaked.len()).into());
    }
    Ok(())
}

/// The time for the whole, and how many times that for a tenth of it.
fn growth(whole: &Workload, tenth: &Workload, times: usize) -> Result<(f64, f64)> {
    verify(whole)?;
    verify(tenth)?;
    let (whole, tenth) = in_turns(times, &mut check(&whole.package), &mut check(&tenth.package))?;
    Ok((whole, whole / tenth))
}

/// Two commands take turns, so that a busy spell slows both.
fn in_turns(times: usize, a: &mut Command, b: &mut Command) -> Result<(f64, f64)> {
    let turns = (0..times).map(|_| Ok((milliseconds(1, a)?, milliseconds(1, b)?)));
    let (of_a, of_b) = turns.collect::<Result<_>>()?;
    Ok((median(of_a), median(of_b)))
}

fn milliseconds(times: usize, command: &mut Command) -> Result<f64> {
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

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn peak_mebibytes(workload: &Workload) -> Result<f64> {
    let check = check(&workload.package);
    let output =
        Command::new("time").args(["-q", "-f", "%M"]).arg(check.get_program()).args(check.get_args()).output()?;
    Ok(String::from_utf8(output.stderr)?.trim().parse::<f64>()? / 1024.0)
}

/// The evaluator and the solution's host, joined by pipes with no judge and no sandbox.
fn two_pythons(python: &str, package: &Path) -> Command {
    let script = r#"rm -f ../pipe; mkfifo ../pipe; "$0" evaluate.py <../pipe | grep --line-buffered '^{"type"' | "$0" -m noj_solution_sdk.host --entry solution.py >../pipe 2>/dev/null"#;
    let mut command = Command::new("sh");
    command.args(["-c", script, python]).current_dir(package).env("PYTHONDONTWRITEBYTECODE", "1");
    command.env("PYTHONPATH", Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/sdk"));
    command
}

/// The slowest of these keys to be drawn, and to finish the work that it starts, each by its median.
fn slowest_key(workload: &Workload, keys: &str) -> Result<(f64, f64)> {
    let request = Request { package: Some(workload.package.clone()), ..Request::default() };
    let snapshot = Arc::new(request.load(&Control::default()).map_err(|error| format!("{error:?}"))?);
    let mut terminal = Terminal::new(TestBackend::new(160, 50))?;
    let mut times = vec![(Vec::new(), Vec::new()); keys.len()];
    for _ in 0..5 {
        let (mut app, _) = App::new(Target::One(request.clone()), Lang::En, terminal.get_frame().area());
        app.update(Event::Loaded(Ok(snapshot.clone()), String::new()));
        for (key, (drawn, complete)) in keys.chars().zip(&mut times) {
            let started = Instant::now();
            app.update(Event::Input(Input::Key(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into())));
            terminal.draw(|frame| draw(&app, frame))?;
            drawn.push(started.elapsed().as_secs_f64() * 1e3);
            while app.has_unfinished_work() {
                app.update(Event::Idle);
                terminal.draw(|frame| draw(&app, frame))?;
            }
            complete.push(started.elapsed().as_secs_f64() * 1e3);
        }
    }
    let medians = times.into_iter().map(|(drawn, complete)| (median(drawn), median(complete)));
    Ok(medians.fold((0.0, 0.0), |slowest, key| (key.0.max(slowest.0), key.1.max(slowest.1))))
}
