//! Drives the binary through a pseudo-terminal, and reads its screen.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::thread;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use crate::support::{BINARY, Folder, signal, wait_until};

pub struct Session {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    seen: Arc<Mutex<Seen>>,
    terminal: Box<dyn MasterPty + Send>,
}

#[derive(Default)]
struct Seen {
    parser: vt100::Parser,
    bytes: Vec<u8>,
}

impl Session {
    pub fn start(folder: &Folder, arguments: &[&str]) -> Self {
        let arguments = shlex::try_join(arguments.iter().copied()).unwrap();
        Self::shell(folder, &format!("exec \"$0\" {arguments}"))
    }

    /// `$0` is caselens. The terminal has 80 columns and 24 rows.
    pub fn shell(folder: &Folder, line: &str) -> Self {
        let system = portable_pty::native_pty_system();
        let pty = system.openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", line, BINARY]);
        command.cwd(folder.path());
        command.env("LC_ALL", "C");
        command.env("TERM", "xterm-256color");
        command.env("NO_COLOR", "");

        let seen = Arc::default();
        follow(pty.master.try_clone_reader().unwrap(), Arc::clone(&seen));
        Self {
            child: pty.slave.spawn_command(command).unwrap(),
            keyboard: pty.master.take_writer().unwrap(),
            seen,
            terminal: pty.master,
        }
    }

    /// By a key, or by a signal such as `TERM`. Returns the exit code.
    pub fn end(&mut self, ending: &str) -> u32 {
        match ending.len() {
            1 => _ = self.keys(ending),
            _ => signal(ending, self.child.process_id().unwrap()),
        }
        self.child.wait().unwrap().exit_code()
    }

    pub fn waits_until(&mut self, what: &str, is_so: impl Fn(&str) -> bool) -> &mut Self {
        wait_until(what, || is_so(&self.text()));
        self
    }

    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.waits_until(&format!("the screen has {text:?}"), |screen| {
            screen.contains(text)
        })
    }

    pub fn loses(&mut self, text: &str) -> &mut Self {
        self.waits_until(&format!("the screen lacks {text:?}"), |screen| {
            !screen.contains(text)
        })
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn has_sent(&self, bytes: &str) -> bool {
        String::from_utf8_lossy(&self.seen.lock().unwrap().bytes).contains(bytes)
    }

    #[track_caller]
    pub fn is_restored(&self) {
        let screen = self.seen.lock().unwrap().parser.screen().clone();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        let flags = self.terminal.get_termios().unwrap().local_flags;
        assert!(format!("{flags:?}").contains("ICANON"));
    }

    fn text(&self) -> String {
        self.seen.lock().unwrap().parser.screen().contents()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("{}", self.text());
        }
        let _ = self.child.kill();
    }
}

fn follow(mut output: impl Read + Send + 'static, seen: Arc<Mutex<Seen>>) {
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = output.read(&mut buffer) {
            let mut seen = seen.lock().unwrap();
            seen.parser.process(&buffer[..length]);
            seen.bytes.extend(&buffer[..length]);
        }
    });
}
