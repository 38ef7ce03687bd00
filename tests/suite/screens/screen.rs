//! The browser with its jobs done at once, and a buffer in place of a terminal.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use caselens::load::{Request, Snapshot};
use caselens::messages::Lang;
use caselens::outcome::Run;
use caselens::outcome::run::{Fault, Reason};
use caselens::run::Control;
use caselens::target::{Bank, Target};
use caselens::tui::{App, Effect, Event, Preferences, draw, write_case};
use crossterm::event::{Event as Input, KeyCode, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use crate::support::Folder;

pub struct Screen {
    pub app: App,
    root: PathBuf,
    copy_of_demo: Option<Folder>,
}

impl Screen {
    pub fn open(folder: &Folder) -> Self {
        Self::sized(&[folder.path()], Lang::En, 80, 24)
    }

    /// Of a copy, since a checkout's file times could make the result stale.
    pub fn demo(lang: Lang, width: u16, height: u16) -> Self {
        let folder = Folder::new();
        let files = walkdir::WalkDir::new("assets/demo")
            .into_iter()
            .map(Result::unwrap);
        for file in files.filter(|file| file.file_type().is_file()) {
            let name = file.path().strip_prefix("assets/demo").unwrap();
            folder.write(name.to_str().unwrap(), std::fs::read(file.path()).unwrap());
        }
        folder.write("result.txt", folder.read("result.txt"));
        let mut screen = Self::sized(&[folder.path()], lang, width, height);
        screen.copy_of_demo = Some(folder);
        screen
    }

    /// `paths` are as on the command line.
    pub fn sized(paths: &[&Path], lang: Lang, width: u16, height: u16) -> Self {
        let paths = Vec::from_iter(paths.iter().map(PathBuf::from));
        let target = Target::resolve(&paths, Request::default()).unwrap();
        let preferences = Preferences {
            lang,
            masked: false,
        };
        let (app, effects) = App::new(target, preferences, Rect::new(0, 0, width, height));
        let root = paths[0].canonicalize().unwrap();
        let mut screen = Self {
            app,
            root,
            copy_of_demo: None,
        };
        screen.perform(effects);
        screen
    }

    /// Returns the effects that are no job.
    pub fn send(&mut self, event: Event) -> Vec<Effect> {
        let effects = self.app.update(event);
        self.perform(effects)
    }

    /// Says that files have changed, and leaves the load to the caller.
    pub fn begin_reload(&mut self) -> Vec<Effect> {
        self.app.update(Event::Changed(vec![self.root.clone()]))
    }

    pub fn reload(&mut self) -> &mut Self {
        let effects = self.begin_reload();
        self.perform(effects);
        self
    }

    /// Does the work that goes on between keys.
    pub fn settle(&mut self) -> &mut Self {
        while self.app.has_unfinished_work() {
            self.send(Event::Idle);
        }
        self
    }

    pub fn receive(&mut self, loaded: caselens::error::Result<Snapshot>) -> &mut Self {
        let loaded = loaded.map(|mut snapshot| {
            let runs = snapshot
                .outcomes
                .iter_mut()
                .filter_map(|own| own.run.as_mut());
            runs.for_each(make_repeatable);
            Arc::new(snapshot)
        });
        assert!(
            self.send(Event::Loaded(loaded, "14:02:11".into()))
                .is_empty()
        );
        self
    }

    pub fn perform(&mut self, effects: Vec<Effect>) -> Vec<Effect> {
        let mut others = Vec::new();
        for effect in effects {
            match effect {
                Effect::Load(request, _) => _ = self.receive(request.load(&Control::default())),
                Effect::CheckBank(bank, skipped) => self.check_bank(&bank, &skipped),
                Effect::WriteCase(job) => _ = self.send(write_case(job)),
                other => others.push(other),
            }
        }
        others
    }

    fn check_bank(&mut self, bank: &Bank, skipped: &[String]) {
        let requests = bank.requests().unwrap();
        self.send(Event::Listed {
            requests: requests.clone(),
            unused_config: bank.unused_config(),
        });
        for request in requests {
            let name = request.name.clone().unwrap();
            if !skipped.contains(&name) {
                let checked = request.load(&Control::default()).map(Arc::new);
                self.send(Event::Checked(name, checked));
            }
        }
    }

    pub fn press(&mut self, key: char) -> Vec<Effect> {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '\x1b' => KeyCode::Esc,
            _ => KeyCode::Char(key),
        };
        self.send(Event::Input(Input::Key(code.into())))
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.press(key);
        }
        self
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        let modifiers = KeyModifiers::NONE;
        self.send(Event::Input(Input::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers,
        })));
        self
    }

    /// What a key puts on the clipboard.
    #[track_caller]
    pub fn copied_by(&mut self, key: char) -> String {
        match self.press(key).pop() {
            Some(Effect::Copy(text)) => text,
            _ => panic!("nothing was copied from\n{}", self.text()),
        }
    }

    /// The name of the file that `e` opens, and the line.
    #[track_caller]
    pub fn edited(&mut self) -> String {
        match self.press('e').pop() {
            Some(Effect::Edit(file, line)) => {
                format!("{}:{line}", file.file_name().unwrap().display())
            }
            _ => panic!("nothing was opened from\n{}", self.text()),
        }
    }

    pub fn buffer(&self) -> Buffer {
        let Rect { width, height, .. } = self.app.area;
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let frame = terminal.draw(|frame| draw(&self.app, frame)).unwrap();
        frame.buffer.clone()
    }

    pub fn text(&self) -> String {
        let buffer = self.buffer();
        let rows = buffer.content.chunks(buffer.area.width.max(1).into());
        rows.map(|cells| text_of(cells) + "\n").collect()
    }

    /// The screens after each run of keys.
    pub fn after_each(&mut self, keys: &[&str]) -> String {
        Vec::from_iter(keys.iter().map(|keys| self.keys(keys).text())).join("\n")
    }

    /// Any run of spaces matches any other, so that a test doesn't hang on a column's width.
    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.has(text), "no {text:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Self {
        assert!(!self.has(text), "{text:?} in\n{}", self.text());
        self
    }

    fn has(&self, text: &str) -> bool {
        let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        words(&self.text()).contains(&words(text))
    }
}

/// Takes out what depends on the machine: times, the Python's path, and its marks under a line of code.
fn make_repeatable(run: &mut Run) {
    let moment = Duration::from_millis(1);
    for call in &mut run.exchanges {
        call.took = moment;
        call.capabilities
            .iter_mut()
            .for_each(|tool| tool.took = moment);
    }
    run.completions.iter_mut().for_each(|own| own.took = moment);
    let faults = run
        .exchanges
        .iter_mut()
        .filter_map(|call| call.fault.as_mut());
    for fault in faults.chain(&mut run.solution.load_error) {
        if let Fault::Raised(exception) | Fault::NotLoaded(exception) = Arc::make_mut(fault) {
            let is_code = |line: &&str| !line.trim_matches([' ', '^', '~', '\n']).is_empty();
            exception.trace = exception
                .trace
                .split_inclusive('\n')
                .filter(is_code)
                .collect();
            if let Some(Reason::MissingLibrary { python, .. }) = &mut exception.reason {
                *python = "/usr/bin/python3".into();
            }
        }
    }
}

/// A wide character covers the cell after it.
fn text_of(cells: &[Cell]) -> String {
    let mut text = String::new();
    let mut column = 0;
    while let Some(cell) = cells.get(column) {
        text += cell.symbol();
        column += cell.symbol().width().max(1);
    }
    text.trim_end().to_owned()
}
