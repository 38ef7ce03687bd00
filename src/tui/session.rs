//! The event loop, and the threads and effects around it.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{Event as Input, MouseEventKind};
use ratatui::style::Color;

use super::terminal::{self, Terminal};
use super::worker::{Cancelled, Worker};
use super::{App, Effect, Event, Preferences, draw, jobs};
use crate::error::{Failure, Result};
use crate::load::{Request, ResultSource};
use crate::messages::Lang;
use crate::run;
use crate::target::{Bank, Target};
use crate::watch::Watch;

/// A stream of events, as from a large bank, is drawn at least this often.
const LONGEST_FRAME: Duration = Duration::from_millis(50);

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
    checker: Worker,

    painted_at: Instant,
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
    let (sender, messages) = mpsc::channel();
    let changes = sender.clone();
    let watch = Watch {
        paths: target.paths(),
        poll: settings.poll,
        sources_only: matches!(target.results(), ResultSource::Exec(_)),
    };
    watch.start(move |paths| changes.send(Message::Changed(paths)).is_ok())?;
    run::exit_on_stop_signal(terminal::leave)?;

    let mut session = Session {
        terminal: Terminal::open()?,
        colored: settings.colored,
        sender,
        loader: Worker::new(),
        checker: Worker::new(),

        painted_at: Instant::now(),
    };
    forward_input(session.sender.clone());
    let preferences = Preferences {
        lang: settings.lang,
        masked: settings.masked,
    };
    session.run(target, preferences, &messages)
}

impl Session {
    fn run(
        &mut self,
        target: Target,
        preferences: Preferences,
        messages: &Receiver<Message>,
    ) -> Result<()> {
        let area = self.terminal.0.get_frame().area();
        let (mut app, mut effects) = App::new(target, preferences, area);
        let mut keyboard = None;
        loop {
            for effect in effects {
                if self.perform(effect, &mut app)?.is_break() {
                    return Ok(());
                }
            }
            drop(keyboard.take());
            effects = match self.next_message(&app, messages)? {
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

    fn perform(&mut self, effect: Effect, app: &mut App) -> Result<ControlFlow<()>> {
        match effect {
            Effect::Load(request, first) => self.load(request, first),
            Effect::StopLoading => self.loader.cancel(),
            Effect::CheckBank(bank, skipped) => self.check_bank(bank, skipped),
            Effect::Edit(file, line) => {
                if let Err(editor) = self.terminal.edit(&file, line)? {
                    app.notice = Some(app.preferences.lang.editor_failed(&editor));
                }
            }
            Effect::Copy(text) => self.terminal.copy(&text)?,
            Effect::Fail(error) => return Err(error),
            Effect::Quit => return Ok(ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Whatever is already waiting is taken in before the next frame, unless that frame is overdue.
    fn next_message(&mut self, app: &App, messages: &Receiver<Message>) -> io::Result<Message> {
        let waiting = messages.try_recv().ok();
        if waiting.is_none() || self.painted_at.elapsed() > LONGEST_FRAME {
            self.paint(app)?;
        }
        Ok(match waiting {
            Some(message) => message,
            None if app.has_unfinished_work() => Message::Idle,
            None => messages.recv().unwrap_or(Message::Stop),
        })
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
        self.painted_at = Instant::now();
        Ok(())
    }

    fn load(&mut self, request: Request, first: Option<String>) {
        let sender = self.sender.clone();
        self.loader.submit(move |cancelled| {
            jobs::load(
                &request,
                first,
                &cancelled,
                reporter(sender, cancelled.clone()),
            );
        });
    }

    fn check_bank(&mut self, bank: Bank, skipped: Vec<String>) {
        let sender = self.sender.clone();
        self.checker.submit(move |cancelled| {
            jobs::check_bank(
                &bank,
                &skipped,
                &cancelled,
                reporter(sender, cancelled.clone()),
            );
        });
    }
}

/// Once the browser has closed, nobody needs to hear.
fn reporter(sender: Sender<Message>, cancelled: Cancelled) -> impl Fn(Event) + Clone + Send + Sync {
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
