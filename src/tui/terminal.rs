//! Takes over the terminal, and gives it back however the program ends.

use std::env;
use std::io::{self, BufWriter, Stdout};
use std::path::Path;
use std::process::Command;

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::Show;
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::execute;
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::backend::CrosstermBackend;

pub struct Terminal(pub ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>);

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if crate::package::is_panic_expected() {
                return;
            }
            leave();
            report(panic);
            // A panic on a worker would otherwise leave a browser that draws on the restored screen.
            std::process::exit(101);
        }));
        let backend = CrosstermBackend::new(BufWriter::new(io::stdout()));
        let terminal = Self(ratatui::Terminal::new(backend)?);
        enter().map(|()| terminal)
    }

    /// By OSC 52, which the user's own terminal handles, over SSH too.
    pub fn copy(&self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Lends the terminal to the user's editor. If that can't be run, the inner error is its name.
    pub fn edit(&mut self, file: &Path, line: usize) -> io::Result<Result<(), String>> {
        let chosen = ["VISUAL", "EDITOR"]
            .into_iter()
            .filter_map(|name| env::var(name).ok())
            .find(|editor| !editor.trim().is_empty());
        let editor =
            chosen.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
        // Absolute, so that no file's name can pass for an option.
        let mut command = editor_command(&editor, &std::path::absolute(file)?, line);
        leave();
        let status = command.status();
        enter()?;
        // Forgets what was drawn, so that all of it is drawn again.
        self.0.swap_buffers();
        Ok(status.map(|_| ()).map_err(|_| editor))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        leave();
    }
}

fn enter() -> io::Result<()> {
    enable_raw_mode()?;
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableMouseCapture
    )
}

/// The terminal may be gone, and then there is nothing to restore.
pub fn leave() {
    let _ = execute!(
        io::stdout(),
        DisableMouseCapture,
        LeaveAlternateScreen,
        Show
    );
    let _ = disable_raw_mode();
}

fn editor_command(editor: &str, file: &Path, line: usize) -> Command {
    let words = match shlex::split(editor) {
        Some(words) if !words.is_empty() && !Path::new(editor).is_file() => words,
        _ => vec![editor.to_owned()],
    };
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    let with_line = format!("{}:{line}", file.display());
    let name = Path::new(&words[0]).file_stem();
    match name.and_then(|name| name.to_str()) {
        Some("code" | "codium" | "cursor") => command.args(["--goto", &with_line]),
        Some("subl" | "zed" | "hx") => command.arg(with_line),
        Some("notepad") => command.arg(file),
        _ => command.arg(format!("+{line}")).arg(file),
    };
    // Standard input may have been the pipe that the result came from.
    if let Ok(keyboard) = std::fs::File::open("/dev/tty") {
        command.stdin(keyboard);
    }
    command
}
