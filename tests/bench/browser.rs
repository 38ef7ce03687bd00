//! How long the browser takes to answer a key, and to show a run.

use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use caselens::load::{Request, Snapshot};
use caselens::messages::Lang;
use caselens::run::Control;
use caselens::target::Target;
use caselens::tui::{App, Effect, Event, Preferences, draw, write_case};
use crossterm::event::{Event as Input, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use serde_json::json;

use crate::measure::*;
use crate::workload::{Shape, Workload};

const KEYS: [(&str, &str); 12] = [
    ("moving", "jjjkG g"),
    ("next leak", "nn"),
    ("filter", "ffLL"),
    ("sorting", "SSSS"),
    ("next difference", "ddD"),
    ("zooming and folding", "z\t\nz"),
    ("switching views", "234561"),
    ("in the output", "3jGk gn"),
    ("in the runs", "6ll\n"),
    ("switching runs", "]"),
    ("masking", "mm"),
    ("typing a search", "/kqzw\n"),
];

/// From a small case onto the large one, to its difference, and into its answer.
const KEYS_ON_LARGE_CASE: &str = "gjdk\x1b\tj\nj\nmm\x1bk";
const NUMBERS: usize = 1_000_000;

struct Screen {
    app: App,
    terminal: Terminal<TestBackend>,
    /// What another thread would be doing.
    effects: Vec<Effect>,
}

pub fn run(folder: &Path) -> Result {
    let large = request(&Workload::write(
        &folder.join("large"),
        LARGE,
        Shape::ThreeLeaks,
    )?);
    let snapshot = Arc::new(load(&large)?);
    for (what, keys) in KEYS {
        let (frame, settled) = slowest_key(&large, &snapshot, keys)?;
        let figure = format!("{frame:.1} ms, complete in {settled:.1} ms");
        row(&format!("slowest key, {what}"), figure);
    }

    let vectors = write_vectors(&folder.join("vectors"))?;
    let (frame, settled) = slowest_key(&vectors, &Arc::new(load(&vectors)?), KEYS_ON_LARGE_CASE)?;
    let figure = format!("{frame:.1} ms, complete in {settled:.1} ms");
    row("slowest key, on a case of a million numbers", figure);

    let usual = request(&Workload::write(
        &folder.join("usual"),
        USUAL,
        Shape::ThreeLeaks,
    )?);
    let (probing, alone) = first_run_and_run_alone(&usual)?;
    let figure = format!("{:.2}× ({probing:.0} ms, {alone:.0} ms)", probing / alone);
    row("first run on screen with --probe", figure);
    Ok(())
}

fn request(workload: &Workload) -> Request {
    Request {
        package: Some(workload.package.clone()),
        ..Request::default()
    }
}

/// A small case, and then two whose long answers are each missed by one number.
fn write_vectors(folder: &Path) -> Result<Request> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut rows, mut cases) = (String::new(), Vec::new());
    for (id, length) in [("v1", 3), ("v2", NUMBERS), ("v3", NUMBERS)] {
        let expected = Vec::from_iter((0..length).map(|_| f64::from(rng.u32(..1_000_000)) / 1e6));
        let mut actual = expected.clone();
        actual[length / 2] += 0.01;
        rows += &format!("{}\n", json!({"id": id, "input": id, "expected": expected}));
        cases.push(json!({"case_id": id, "status": "WrongAnswer", "hidden": false, "expected_output": expected, "actual_output": actual}));
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join("visible.jsonl"), rows)?;
    let result = json!({"score": 0, "details": {"cases": cases}});
    fs::write(folder.join("result.json"), result.to_string())?;
    Ok(Request {
        package: Some(folder.to_owned()),
        ..Request::default()
    })
}

fn load(request: &Request) -> Result<Snapshot> {
    let loaded = request.load(&Control::default());
    Ok(loaded.map_err(|error| format!("{error:?}"))?)
}

/// The slowest of these keys to be drawn, and to finish the work that it starts, each by its median.
fn slowest_key(request: &Request, snapshot: &Arc<Snapshot>, keys: &str) -> Result<(f64, f64)> {
    let mut times = vec![(Vec::new(), Vec::new()); keys.len()];
    for _ in 0..5 {
        let mut screen = Screen::new(request)?;
        screen.show(snapshot.clone())?;
        screen.finish_work()?;
        screen.press('1')?;
        screen.finish_work()?;
        for (key, (drawn, complete)) in keys.chars().zip(&mut times) {
            let started = Instant::now();
            screen.press(key)?;
            let frame = since(started);
            drawn.push(frame.max(screen.finish_work()?));
            complete.push(since(started));
        }
    }
    let (drawn, complete): (Vec<_>, Vec<_>) = times.into_iter().unzip();
    let slowest = |times: Vec<Vec<f64>>| times.into_iter().map(median).fold(0.0, f64::max);
    Ok((slowest(drawn), slowest(complete)))
}

/// From a save to the screen, by turns: with probes to follow, and with the one solution alone.
fn first_run_and_run_alone(saved: &Request) -> Result<(f64, f64)> {
    let probing = saved.running(true);
    let alone = saved.running(false);

    let mut times = [&probing, &alone].map(|request| (request, Vec::new()));
    for turn in 0..12 {
        for (request, times) in &mut times {
            let time = first_screen(request)?;
            // The first turn also looks for Python and the sandbox, which a save does not.
            times.extend((turn > 0).then_some(time));
        }
    }
    Ok(times.map(|(_, times)| median(times)).into())
}

fn first_screen(request: &Request) -> Result<f64> {
    let screen = Mutex::new(Screen::new(request)?);
    let control = Control::default();
    let first = OnceLock::new();
    let started = Instant::now();
    let show = |snapshot| {
        if screen
            .lock()
            .is_ok_and(|mut screen| screen.show(Arc::new(snapshot)).is_ok())
        {
            first.get_or_init(|| since(started));
        }
        control.cancelled.store(true, Ordering::Relaxed);
    };
    if let Ok(last) = request.load_in_steps(&control, &show) {
        show(last);
    }
    Ok(*first.get().ok_or("no run was shown")?)
}

fn since(started: Instant) -> f64 {
    started.elapsed().as_secs_f64() * 1e3
}

impl Screen {
    fn new(request: &Request) -> Result<Self> {
        let mut terminal = Terminal::new(TestBackend::new(160, 50))?;
        let preferences = Preferences {
            lang: Lang::En,
            masked: false,
        };
        let target = Target::One(request.clone());
        let (app, _) = App::new(target, preferences, terminal.get_frame().area());
        Ok(Self {
            app,
            terminal,
            effects: Vec::new(),
        })
    }

    fn send(&mut self, event: Event) -> Result {
        self.effects = self.app.update(event);
        self.terminal.draw(|frame| draw(&self.app, frame))?;
        Ok(())
    }

    /// Returns the longest that the next key would have had to wait meanwhile.
    fn finish_work(&mut self) -> Result<f64> {
        let mut longest = 0.0;
        loop {
            let event = match self.effects.pop() {
                Some(Effect::WriteCase(job)) => write_case(job),
                _ if self.app.has_unfinished_work() => Event::Idle,
                _ => return Ok(longest),
            };
            let started = Instant::now();
            self.send(event)?;
            longest = since(started).max(longest);
        }
    }

    fn show(&mut self, snapshot: Arc<Snapshot>) -> Result {
        self.send(Event::Loaded(Ok(snapshot), String::new()))
    }

    fn press(&mut self, key: char) -> Result {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '\x1b' => KeyCode::Esc,
            _ => KeyCode::Char(key),
        };
        self.send(Event::Input(Input::Key(code.into())))
    }
}
