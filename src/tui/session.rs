//! The event loop, and the threads and effects around it.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{Event as Input, MouseEventKind};
use ratatui::style::Color;

use super::terminal::{self, Terminal};
use super::worker::{Report, Worker};
use super::{App, Effect, Event, Preferences, draw, jobs};
use crate::error::{Failure, Result};
use crate::load::{Request, ResultSource};
use crate::messages::Lang;
use crate::run;
use crate::target::Target;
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
    FromJob(Report),
    Stop,
}

struct Session {
    terminal: Terminal,
    colored: bool,
    loader: Worker,
    checker: Worker,
    writer: Worker,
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
        loader: worker(sender.clone()),
        checker: worker(sender.clone()),
        writer: worker(sender.clone()),
        painted_at: Instant::now(),
    };
    forward_input(sender);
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
                Message::FromJob(report) => match report.event() {
                    Some(event) => app.update(event),
                    None => Vec::new(),
                },
                Message::Stop => return Ok(()),
            };
        }
    }

    fn perform(&mut self, effect: Effect, app: &mut App) -> Result<ControlFlow<()>> {
        match effect {
            Effect::Load(request, first) => {
                self.loader
                    .submit(move |to| jobs::load(&request, first, to));
            }
            Effect::StopLoading => self.loader.cancel(),
            Effect::CheckBank(bank, skipped) => {
                self.checker
                    .submit(move |to| jobs::check_bank(&bank, &skipped, to));
            }
            Effect::WriteCase(job) => self.writer.submit(|to| to.send(jobs::write_case(job))),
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
}

fn worker(sender: Sender<Message>) -> Worker {
    // Once the browser has closed, nobody needs to hear.
    Worker::new(move |report| _ = sender.send(Message::FromJob(report)))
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
