//! The real binary in a pseudo-terminal.

use std::fs;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use crate::runs::SOLVER;
use crate::support::*;

struct Session {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    seen: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
    terminal: Box<dyn MasterPty + Send>,
}

impl Session {
    fn start(folder: &Folder, arguments: &[&str]) -> Self {
        Self::shell(
            folder,
            &format!(
                "exec \"$0\" {}",
                shlex::try_join(arguments.iter().copied()).unwrap()
            ),
        )
    }

    /// `$0` is caselens.
    fn shell(folder: &Folder, line: &str) -> Self {
        let pty = portable_pty::native_pty_system()
            .openpty(PtySize {
                rows: 24,
                cols: 80,
                ..PtySize::default()
            })
            .unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", line, BINARY]);
        command.cwd(folder.path());
        [
            ("LC_ALL", "C"),
            ("TERM", "xterm-256color"),
            ("NO_COLOR", ""),
        ]
        .into_iter()
        .for_each(|(name, value)| command.env(name, value));
        let (seen, mut reader) = (
            Arc::new(Mutex::new((vt100::Parser::default(), Vec::new()))),
            pty.master.try_clone_reader().unwrap(),
        );
        let shared = seen.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let (screen, bytes) = &mut *shared.lock().unwrap();
                screen.process(&buffer[..length]);
                bytes.extend(&buffer[..length]);
            }
        });
        Self {
            child: pty.slave.spawn_command(command).unwrap(),
            keyboard: pty.master.take_writer().unwrap(),
            seen,
            terminal: pty.master,
        }
    }

    fn text(&self) -> String {
        self.seen.lock().unwrap().0.screen().contents()
    }

    fn sees(&mut self, text: &str) -> &mut Self {
        wait_until(&format!("the screen has {text:?}"), || {
            self.text().contains(text)
        });
        self
    }

    fn loses(&mut self, text: &str) -> &mut Self {
        wait_until(&format!("the screen lacks {text:?}"), || {
            !self.text().contains(text)
        });
        self
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn has_sent(&self, bytes: &str) -> bool {
        String::from_utf8_lossy(&self.seen.lock().unwrap().1).contains(bytes)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.text());
        }
        let _ = self.child.kill();
    }
}

fn leaking() -> String {
    result_with_summary(SECRET_INPUT).to_string()
}

#[test]
fn the_terminal_is_restored_however_the_demo_ends() {
    for ending in ["q", "\x03", "TERM"] {
        let mut session = Session::start(&Folder::new(), &["--demo"]);
        session.sees("> ✗ h003").sees("3 leaks").loses("stale");
        match ending {
            "TERM" => signal(ending, session.child.process_id().unwrap()),
            key => _ = session.keys(key),
        }
        assert!(session.child.wait().unwrap().success());
        session.loses("h003");
        let screen = session.seen.lock().unwrap().0.screen().clone();
        assert!(
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        );
        assert!(
            format!("{:?}", session.terminal.get_termios().unwrap().local_flags).contains("ICANON")
        );
    }
}

#[test]
fn a_result_is_followed_from_before_it_exists_through_renames_and_deletions() {
    for flags in [&[][..], &["--poll"]] {
        let folder = Folder::new();
        folder.write_package("p/");
        let mut session = Session::start(&folder, &[&["p", "out/r.json"], flags].concat());
        session.sees("waiting for out/r.json");
        folder.write("out/r.json", leaking());
        session.sees("LEAK");
        for (content, word) in [
            (clean_result().to_string(), "no leaks"),
            (leaking(), "1 leak"),
            ("{\"sco".into(), "not valid JSON"),
        ] {
            fs::rename(
                folder.write("out/.new", content).join("out/.new"),
                folder.join("out/r.json"),
            )
            .unwrap();
            session.sees(word);
        }
        fs::remove_dir_all(folder.join("out")).unwrap();
        session.sees("waiting for");
        folder.write("out/r.json", leaking());
        session.sees("LEAK");

        fs::remove_dir_all(folder.join("p")).unwrap();
        session.sees("no such file");
        folder.write_package("p/");
        session.loses("no such file").sees("LEAK");
        folder.write(
            "p/hidden.jsonl",
            "{\"id\": \"h1\", \"input\": \"replaced\"}",
        );
        session.sees("no leaks");
    }
}

#[test]
fn editing_the_evaluator_makes_a_leak_come_and_go() {
    needs_sandbox!();
    let folder = Folder::package();
    folder
        .write("solution.py", SOLVER)
        .write("evaluate.py", evaluator("", ""));
    let mut session = Session::start(&folder, &["--run"]);
    session.sees("no leaks").sees("WrongAnswer");
    folder.write("evaluate.py", evaluator("print(row)", ""));
    session.sees("LEAK");
    folder.write("evaluate.py", "def broken(:");
    session
        .sees("SyntaxError")
        .sees("last good")
        .sees("WrongAnswer");
    folder.write("evaluate.py", "while True: pass");
    session.sees("running");
    folder.write("evaluate.py", evaluator("", ""));
    session.loses("SyntaxError").sees("no leaks").loses("LEAK");
}

#[test]
fn a_commands_own_files_do_not_run_it_again() {
    let folder = Folder::package();
    folder.write("saved", leaking());
    let mut session = Session::start(&folder, &["--exec", "echo run >> runs.log; cat saved"]);
    session.sees("LEAK");
    folder
        .write("saved", clean_result().to_string())
        .write("evaluate.py", "# edited");
    session.sees("no leaks").keys("q").child.wait().unwrap();
    assert_eq!(folder.read("runs.log"), "run\nrun\n");
}

#[test]
fn a_piped_result_can_be_browsed_copied_and_edited_without_colour() {
    let folder = Folder::package();
    folder
        .write("saved", clean_result().to_string())
        .write("statement.md", format!("`hello there`\n\n`{SECRET_INPUT}`"));
    folder.write(
        "editor",
        "echo \"editing $1\"; read line; echo \"$line\" > \"$2\"",
    );
    let mut session = Session::shell(
        &folder,
        "cat saved | NO_COLOR=1 VISUAL='sh editor' \"$0\" . -",
    );
    session.sees("LEAK").keys("y").sees("copied");
    assert!(session.has_sent("\x1b]52;c;") && !session.has_sent("38;5"));
    session
        .keys("e")
        .sees("editing +3")
        .keys("`hello there`\n")
        .sees("no leaks")
        .sees("Cases");
}

#[test]
fn a_bank_is_a_live_list_that_opens_its_packages() {
    let folder = crate::bank::bank();
    let mut session = Session::start(&folder, &[]);
    session
        .sees("> LEAK round 2/泄题")
        .sees("watching")
        .keys("\r")
        .sees("Findings for h1")
        .keys("\x1b")
        .sees("zipped.zip");
    folder
        .write("round 2/泄题/result.txt", clean_result().to_string())
        .write_package("added/");
    session.sees("4 packages").loses("LEAK");
}
