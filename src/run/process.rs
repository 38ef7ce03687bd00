//! A child process whose pipes never block the judge, and whose whole tree ends with it.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender, SyncSender};
use std::thread;

use process_wrap::std::{ChildWrapper, CommandWrap};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pipe {
    Stdout,
    Stderr,
    /// The stdout of the solution's host.
    Solution,
}

/// Bytes from a pipe. None mark its end.
pub type Chunk = (Pipe, Vec<u8>);

pub struct Process {
    child: Box<dyn ChildWrapper>,
    input: Option<Sender<String>>,
}

impl Process {
    /// What is written to stderr is dropped unless it has a pipe.
    pub fn spawn(
        mut command: Command,
        stdout: Pipe,
        stderr: Option<Pipe>,
        chunks: &SyncSender<Chunk>,
    ) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.map_or_else(Stdio::null, |_| Stdio::piped()));
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut child = command.spawn()?;

        if let Some(reader) = child.stdout().take() {
            forward(reader, stdout, chunks.clone());
        }
        if let Some((reader, pipe)) = child.stderr().take().zip(stderr) {
            forward(reader, pipe, chunks.clone());
        }
        let (input, lines) = mpsc::channel::<String>();
        if let Some(mut stdin) = child.stdin().take() {
            thread::spawn(move || {
                lines
                    .into_iter()
                    .try_for_each(|line| stdin.write_all((line + "\n").as_bytes()))
            });
        }
        Ok(Self {
            child,
            input: Some(input),
        })
    }

    /// A process that has gone is noticed by the end of its output, so a failure here needs no handling.
    pub fn send(&self, line: String) {
        if let Some(input) = &self.input {
            let _ = input.send(line);
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// How the process itself ended. Its children may live on.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().try_wait().ok().flatten()
    }

    pub fn kill_tree(&mut self) {
        let _ = self.child.start_kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_tree();
        let _ = self.child.inner_mut().wait();
    }
}

fn forward(mut reader: impl Read + Send + 'static, pipe: Pipe, chunks: SyncSender<Chunk>) {
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            let length = reader.read(&mut buffer).unwrap_or_default();
            if chunks.send((pipe, buffer[..length].to_vec())).is_err() || length == 0 {
                break;
            }
        }
    });
}
