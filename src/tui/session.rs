//! The event loop, and the threads and effects around it.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crossterm::event::{Event as Input, MouseEventKind};
use ratatui::style::Color;
use rayon::prelude::*;

use super::terminal::Terminal;
use super::worker::{Cancelled, Worker};
use super::{App, Effect, Event, draw};
use crate::error::{Failure, Result};
use crate::load::{Request, ResultSource};
use crate::messages::Lang;
use crate::run::Control;
use crate::tally::Tally;
use crate::target::{Bank, Target};
use crate::watch::Watch;

pub struct Settings {
    pub lang: Lang,
    pub colored: bool,
    pub poll: bool,
    pub masked: bool,
}

enum Message {
    /// Reading waits until the sender is dropped, so that an editor has the keyboard to itself.
    Input(Input, Sender<()>),
    Idle,
    Changed(Vec<PathBuf>),
    FromJob(Event, Cancelled),
    Stop,
}

struct Session {
    terminal: Terminal,
    colored: bool,
    sender: Sender<Message>,
    loader: Worker,
    surveyor: Worker,
}

pub fn browse(mut target: Target, settings: Settings) -> Result<()> {
    if !io::stdout().is_terminal() {
        return Err(Failure::NoTerminal.into());
    }
    if let Target::One(Request { results, .. }) = &mut target
        && let ResultSource::File(path) = results
        && !path.exists()
    {
        *results = ResultSource::Awaited(path.clone());
    }
    let runs_code = target.results().runs_code();
    let (sender, messages) = mpsc::channel();
    let changes = sender.clone();
    let watch = Watch {
        paths: target.paths(),
        poll: settings.poll,
        sources_only: matches!(target.results(), ResultSource::Exec(_)),
    };
    watch.start(move |paths| changes.send(Message::Changed(paths)).is_ok())?;
    #[cfg(unix)]
    forward_signals(sender.clone())?;

    let mut session = Session {
        terminal: Terminal::open()?,
        colored: settings.colored,
        sender,
        loader: Worker::new(),
        surveyor: Worker::new(),
    };
    forward_input(session.sender.clone());
    let ended = session.run(target, settings.lang, &messages);
    drop(session.terminal);
    if runs_code {
        session.loader.finish();
        session.surveyor.finish();
    }
    ended
}

impl Session {
    fn run(&mut self, target: Target, lang: Lang, messages: &Receiver<Message>) -> Result<()> {
        let (mut app, mut effects) = App::new(target, lang, self.terminal.0.get_frame().area());
        let mut keyboard = None;
        loop {
            for effect in effects {
                match effect {
                    Effect::Load(request) => self.load(request),
                    Effect::StopLoading => self.loader.cancel(),
                    Effect::Survey(bank, current) => self.survey(bank, current),
                    Effect::Edit(file, line) => {
                        app.notice = self
                            .terminal
                            .edit(&file, line)?
                            .err()
                            .map(|editor| lang.editor_failed(&editor))
                    }
                    Effect::Copy(text) => self.terminal.copy(&text)?,
                    Effect::Fail(error) => return Err(error),
                    Effect::Quit => return Ok(()),
                }
            }
            drop(keyboard.take());
            // Whatever is already waiting is taken in before the next frame.
            let message = match messages.try_recv() {
                Ok(message) => message,
                Err(_) => {
                    self.paint(&app)?;
                    if app.has_unfinished_work() {
                        Message::Idle
                    } else {
                        messages.recv().unwrap_or(Message::Stop)
                    }
                }
            };
            effects = match message {
                Message::Input(input, done) => {
                    keyboard = Some(done);
                    app.update(Event::Input(input))
                }
                Message::Idle => app.update(Event::Idle),
                Message::Changed(paths) => app.update(Event::Changed(paths)),
                Message::FromJob(_, cancelled) if cancelled.load(Ordering::Relaxed) => Vec::new(),
                Message::FromJob(event, _) => app.update(event),
                Message::Stop => return Ok(()),
            };
        }
    }

    fn paint(&mut self, app: &App) -> io::Result<()> {
        self.terminal.0.draw(|frame| {
            draw(app, frame);
            if !self.colored {
                for cell in &mut frame.buffer_mut().content {
                    cell.fg = Color::Reset;
                }
            }
        })?;
        Ok(())
    }

    fn load(&mut self, request: Request) {
        let sender = self.sender.clone();
        self.loader.submit(move |cancelled| {
            let send = reporter(sender, cancelled.clone());
            let progress = send.clone();
            let control = Control {
                first: None,
                cancelled,
                on_progress: Some(Box::new(move |done, total| {
                    progress(Event::Progress(done, total))
                })),
            };
            let snapshot = request.load(&control).map(Arc::new);
            send(Event::Loaded(
                snapshot,
                jiff::ZonedDateTime::now().strftime("%H:%M:%S").to_string(),
            ));
        });
    }

    fn survey(&mut self, bank: Bank, current: Vec<Option<String>>) {
        let sender = self.sender.clone();
        self.surveyor.submit(move |cancelled| {
            let (send, requests) = (
                reporter(sender, cancelled.clone()),
                bank.requests().unwrap_or_default(),
            );
            let control = Control {
                cancelled,
                ..Control::default()
            };
            send(Event::Restocked(requests.clone()));
            let check = |request: &Request| {
                let tally = request.load(&control).map(|snapshot| Tally::of(&snapshot));
                send(Event::Checked(request.name.clone(), tally));
            };
            // A pool of its own, or opening a package would wait for the whole bank.
            let due = requests
                .par_iter()
                .filter(|request| !current.contains(&request.name) && control.check().is_ok());
            if let Ok(pool) = rayon::ThreadPoolBuilder::new().build() {
                pool.install(|| due.for_each(check));
            }
        });
    }
}

/// Once the browser has closed, nobody needs to hear.
fn reporter(sender: Sender<Message>, cancelled: Cancelled) -> impl Fn(Event) + Clone {
    move |event| {
        let _ = sender.send(Message::FromJob(event, cancelled.clone()));
    }
}

fn forward_input(sender: Sender<Message>) {
    thread::spawn(move || {
        while let Ok(input) = crossterm::event::read() {
            if !matches!(&input, Input::Mouse(mouse) if mouse.kind == MouseEventKind::Moved) {
                let (done, handled) = mpsc::channel();
                if sender.send(Message::Input(input, done)).is_err() {
                    return;
                }
                let _ = handled.recv();
            }
        }
        let _ = sender.send(Message::Stop);
    });
}

#[cfg(unix)]
fn forward_signals(sender: Sender<Message>) -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(crate::run::STOP_SIGNALS)?;
    thread::spawn(move || {
        for _ in signals.forever() {
            let _ = sender.send(Message::Stop);
        }
    });
    Ok(())
}
