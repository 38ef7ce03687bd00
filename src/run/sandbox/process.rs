//! A child process whose pipes never block the judge, and whose whole tree ends with it.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

const CHUNK_BYTES: usize = 64 << 10;
/// So few that a flood waits in its pipe, and not in memory.
const WAITING_CHUNKS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pipe {
    Stdout,
    Stderr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ProcessId(pub u32);

pub struct Chunk {
    pub from: ProcessId,
    pub pipe: Pipe,
    /// None mark the end of the pipe.
    pub bytes: Vec<u8>,
    pub read_at: Instant,
}

/// Where the output of one or more processes arrives.
pub struct Inbox {
    sender: SyncSender<Chunk>,
    chunks: Receiver<Chunk>,
}

pub struct Process {
    child: Box<dyn ChildWrapper>,
    input: Option<Sender<Vec<u8>>>,
}

impl Inbox {
    pub fn new() -> Self {
        let (sender, chunks) = mpsc::sync_channel(WAITING_CHUNKS);
        Self { sender, chunks }
    }

    pub fn next_within(&self, patience: Duration) -> Option<Chunk> {
        self.chunks.recv_timeout(patience).ok()
    }

    fn listen(&self, mut reader: impl Read + Send + 'static, from: ProcessId, pipe: Pipe) {
        let sender = self.sender.clone();
        thread::spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            loop {
                let length = reader.read(&mut buffer).unwrap_or_default();
                let chunk = Chunk {
                    from,
                    pipe,
                    bytes: buffer[..length].to_vec(),
                    read_at: Instant::now(),
                };
                if sender.send(chunk).is_err() || length == 0 {
                    break;
                }
            }
        });
    }
}

impl Process {
    pub fn spawn(mut command: Command, inbox: &Inbox) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut child = command.spawn()?;

        let id = ProcessId(child.id());
        if let Some(stdout) = child.stdout().take() {
            inbox.listen(stdout, id, Pipe::Stdout);
        }
        if let Some(stderr) = child.stderr().take() {
            inbox.listen(stderr, id, Pipe::Stderr);
        }
        let input = child.stdin().take().map(feed);
        Ok(Self { child, input })
    }

    pub fn id(&self) -> ProcessId {
        ProcessId(self.child.id())
    }

    /// A process that has gone is noticed by the end of its output, so a failure here needs no handling.
    pub fn send(&self, bytes: impl Into<Vec<u8>>) {
        if let Some(input) = &self.input {
            let _ = input.send(bytes.into());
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

fn feed(mut stdin: impl Write + Send + 'static) -> Sender<Vec<u8>> {
    let (sender, messages) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || {
        messages
            .iter()
            .try_for_each(|bytes| stdin.write_all(&bytes))
    });
    sender
}
