//! The process that loads a real solution and answers calls to it.

use std::mem;
use std::path::PathBuf;

use super::Judge;
use super::frame::MAX_LINE_BYTES;
use crate::error::Result;
use crate::outcome::run::Cap;
use crate::run::sandbox::{Area, Chunk, Container, Files, Inbox, Launch, Pipe};
use crate::run::solution::Solution;
use crate::run::variables;

pub struct Host {
    container: Container,
    pub python: PathBuf,
    unfinished_line: Vec<u8>,
    bytes_seen: u64,
    has_ended: bool,
}

impl Host {
    pub fn start(judge: &Judge<'_>, solution: &Solution, inbox: &Inbox) -> Result<Self> {
        let mut files = Files::new()?;
        for (name, content) in &solution.files {
            files.write(Area::Workspace, name, content)?;
        }
        let workspace = judge.launcher.path(&files, Area::Workspace);
        let entry = workspace.join(solution.entry());
        let entry = entry.to_string_lossy();
        let arguments = ["python3", "-m", "noj_solution_sdk.host", "--entry", &entry];
        let launch = Launch {
            arguments: arguments.map(String::from).into(),
            library: None,
            variables: variables::of_solution(&judge.package.manifest),
            memory_mb: judge.package.manifest.solution_memory_mb,
            off_limits: judge.package.tree.root(),
        };
        Ok(Self {
            container: judge.launcher.start(launch, files, inbox)?,
            python: judge.launcher.python().to_owned(),
            unfinished_line: Vec::new(),
            bytes_seen: 0,
            has_ended: false,
        })
    }

    pub fn send(&self, frame: &str) {
        self.container.process.send(format!("{frame}\n"));
    }

    /// The lines that a chunk completes. The platform drops a solution's own stderr.
    pub fn take(&mut self, chunk: &Chunk) -> String {
        if chunk.from != self.container.process.id() || chunk.pipe == Pipe::Stderr {
            return String::new();
        }
        self.has_ended = chunk.bytes.is_empty();
        self.bytes_seen += chunk.bytes.len() as u64;
        let Some(last) = memchr::memrchr(b'\n', &chunk.bytes) else {
            self.unfinished_line.extend(&chunk.bytes);
            return String::new();
        };
        let (ended, unfinished) = chunk.bytes.split_at(last + 1);
        let mut lines = mem::replace(&mut self.unfinished_line, unfinished.to_vec());
        lines.extend(ended);
        String::from_utf8_lossy(&lines).into_owned()
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn passed_cap(&mut self) -> Option<Cap> {
        if self.bytes_seen > Cap::OUTPUT_BYTES || self.unfinished_line.len() > MAX_LINE_BYTES {
            return Some(Cap::Output);
        }
        self.container.passed_cap()
    }
}
