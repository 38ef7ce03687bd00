//! What the evaluator has printed and the harness has noted so far, and the output that it makes.

use std::time::Instant;

use foldhash::HashSet;

use super::note::{Note, NoteReader, Piece, TrialEnd};
use super::runners::RunnerEvent;
use super::sites::Sites;
use super::stream::{Stream, Writer};
use crate::error::Result;
use crate::outcome::probe::Watched;
use crate::outcome::run::{Cap, Origins, Uncaught};
use crate::outcome::{Origin, Outcome, PartKind, ResultFinder, STDERR_HEADING};
use crate::package::Tree;
use crate::run::sandbox::{Chunk, Pipe};
use crate::source::{Place, Source, json};

/// A result or a note must be held whole. This is three times the result of 100,000 cases.
const MAX_HELD_BYTES: usize = 48 << 20;
/// The platform reads nothing after the result. This much is enough to show a second one.
const MAX_BYTES_AFTER_RESULT: usize = 4 << 20;
/// No statement is longer, so a note that says otherwise is not the harness's.
const MAX_STATEMENT_LINES: usize = 100_000;

pub struct Transcript<'a> {
    stdout: Channel,
    stderr: Channel,
    finder: ResultFinder,
    sites: Sites<'a>,
    lines: HashSet<Origin>,
    opened: Vec<String>,
    watched: Watched,
    uncaught: Option<Uncaught>,
    crash_site: Option<Origin>,
    /// The harness's account of the result that counts.
    values: Option<String>,
    result_end: Option<usize>,
    pub first_output_at: Option<Instant>,
    pub result_at: Option<Instant>,
    pub trial_end: Option<TrialEnd>,
}

struct Channel {
    notes: NoteReader,
    stream: Stream,
    /// Positions in the stream, each with the number of calls before the text from there on.
    calls: Vec<(usize, usize)>,
    is_closed: bool,
}

/// What the judge must answer.
pub enum Message {
    Frame(Place),
    /// The body of a request to the LLM gateway.
    Ask(String),
    Runner(RunnerEvent),
}

/// The output, with all that the harness has told of it.
pub struct Record {
    pub outcome: Outcome,
    pub origins: Origins,
    pub lines: HashSet<Origin>,
    pub opened: Vec<String>,
    pub watched: Watched,
    pub uncaught: Option<Uncaught>,
    pub crash_site: Option<Origin>,
    pub is_cut: bool,
}

impl<'a> Transcript<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            stdout: Channel::new(),
            stderr: Channel::new(),
            finder: ResultFinder::default(),
            sites: Sites::new(tree),
            lines: HashSet::default(),
            opened: Vec::new(),
            watched: Watched::default(),
            uncaught: None,
            crash_site: None,
            values: None,
            result_end: None,
            first_output_at: None,
            result_at: None,
            trial_end: None,
        }
    }

    pub fn take(&mut self, chunk: &Chunk) -> Vec<Message> {
        let channel = self.channel(chunk.pipe);
        channel.is_closed |= chunk.bytes.is_empty();
        let mut messages = Vec::new();
        for piece in channel.notes.read(&chunk.bytes) {
            match piece {
                Piece::Output(bytes) => {
                    self.first_output_at.get_or_insert(chunk.read_at);
                    self.channel(chunk.pipe).stream.push(&bytes);
                    self.read_lines(chunk.read_at, &mut messages);
                }
                Piece::Note(note) => messages.extend(self.take_note(chunk.pipe, note)),
            }
        }
        messages
    }

    pub fn is_closed(&self) -> bool {
        self.stdout.is_closed && self.stderr.is_closed
    }

    pub fn is_flooded(&self) -> bool {
        let after_result = self.result_end.map(|end| self.stdout.stream.end() - end);
        after_result.is_some_and(|bytes| bytes > MAX_BYTES_AFTER_RESULT)
            || self.stdout.is_flooded()
            || self.stderr.is_flooded()
    }

    /// Joins the streams as the judge does.
    pub fn finish(mut self, has_solution_printed: bool) -> Result<Record> {
        if self.stdout.is_flooded() && self.result_end.is_none() {
            self.stdout.stream.pinned = None;
        }
        let stdout = self.stdout.stream.finish();
        let stderr = self.stderr.stream.finish();
        let mut output = stdout.text;
        let mut writes = stdout.writes;
        let stdout_len = output.len();
        let mut calls: Vec<_> = kept_calls(&self.stdout.calls, stdout.dropped, 0).collect();
        if !stderr.text.is_empty() {
            output += &format!("\n{STDERR_HEADING}\n");
            calls.extend(kept_calls(&self.stderr.calls, stderr.dropped, output.len()));
            let later = stderr.writes.into_iter();
            writes.extend(later.map(|(span, writer)| (span.shifted(output.len()), writer)));
            output += &stderr.text;
        }
        output.shrink_to_fit();
        let outcome = Outcome::of_output(&Source::unnamed(output), Some(stdout_len))?;

        let mut origins = Origins {
            calls,
            ..Origins::default()
        };
        for (span, writer) in writes {
            match writer {
                Writer::Line(line) => origins.writes.push((span, line)),
                Writer::Sdk if has_solution_printed => origins.solution_prints.push(span),
                Writer::Sdk => {}
            }
        }
        let account = self
            .values
            .map(|text| json::parse(&Source::unnamed(text).whole()));
        if let (Some(result), Some(Ok(account))) = (&outcome.result, account) {
            origins.parts = self
                .sites
                .of_result(result.root.json(), account.root.json());
        }
        origins.lines = self.sites.lines;
        Ok(Record {
            outcome,
            origins,
            lines: self.lines,
            opened: self.opened,
            watched: self.watched,
            uncaught: self.uncaught,
            crash_site: self.crash_site,
            is_cut: stdout.dropped > 0 || stderr.dropped > 0,
        })
    }

    fn channel(&mut self, pipe: Pipe) -> &mut Channel {
        match pipe {
            Pipe::Stdout => &mut self.stdout,
            Pipe::Stderr => &mut self.stderr,
        }
    }

    fn read_lines(&mut self, now: Instant, messages: &mut Vec<Message>) {
        let stream = &mut self.stdout.stream;
        while let Some((start, line)) = stream.next_line() {
            let end = start + line.len();
            if line.trim().is_empty() {
                continue;
            }
            let line = Source::unnamed(line.trim()).whole();
            match (self.finder.classify(&line), self.result_end) {
                (PartKind::Frame, _) => messages.push(Message::Frame(line)),
                (PartKind::Marker, None) => stream.pinned = Some(start),
                (PartKind::Result, None) => {
                    self.result_end = Some(end);
                    self.result_at = Some(now);
                }
                _ => {}
            }
        }
    }

    fn take_note(&mut self, pipe: Pipe, note: Note) -> Option<Message> {
        match note {
            Note::Writer(site) => {
                let writer = self.sites.find(&site).map(Writer::Line);
                self.channel(pipe).stream.writer = writer;
            }
            Note::Sdk => self.channel(pipe).stream.writer = Some(Writer::Sdk),
            Note::Ran(statements) => {
                for (file, first, last) in statements {
                    let lines = (first..=last).take(MAX_STATEMENT_LINES);
                    let origins = lines.map_while(|line| self.sites.origin(&file, line));
                    self.lines.extend(origins);
                }
            }
            Note::Calls(count) => {
                let Channel { stream, calls, .. } = self.channel(pipe);
                calls.push((stream.end(), count));
            }
            Note::Watched(watched) => self.watched = watched,
            Note::Opened(names) => self.opened.extend(names),
            Note::Values(account) if self.result_end.is_none() => self.values = Some(account),
            Note::Values(_) | Note::Ready => {}
            Note::Crash(crash) => {
                let site = self.sites.find(&crash.site);
                self.crash_site = site.map(|site| self.sites.lines[site].clone());
                self.uncaught = Some(Uncaught {
                    class: crash.class,
                    mishap: crash.mishap,
                });
            }
            Note::Ask(body) => return Some(Message::Ask(body)),
            Note::Runner(event) => return Some(Message::Runner(event)),
            Note::End(end) => {
                self.trial_end = Some(end);
                self.channel(pipe).is_closed = true;
            }
        }
        None
    }
}

/// The same for the text that is kept of a stream, once that stands at `start` in the output.
fn kept_calls(
    calls: &[(usize, usize)],
    dropped: usize,
    start: usize,
) -> impl Iterator<Item = (usize, usize)> {
    let first = calls
        .partition_point(|(at, _)| *at <= dropped)
        .saturating_sub(1);
    calls[first..]
        .iter()
        .map(move |(at, count)| (start + at.saturating_sub(dropped), *count))
}

impl Channel {
    fn new() -> Self {
        Self {
            notes: NoteReader::default(),
            stream: Stream::new(),
            calls: vec![(0, 0)],
            is_closed: false,
        }
    }

    fn is_flooded(&self) -> bool {
        self.stream.end() as u64 > Cap::OUTPUT_BYTES
            || self.stream.kept_bytes().max(self.notes.held_bytes()) > MAX_HELD_BYTES
    }
}
