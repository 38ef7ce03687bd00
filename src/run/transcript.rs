//! What the evaluator has printed so far, and the outcome that it makes in the end.

use std::time::Instant;

use super::process::Pipe;
use super::stream::{Lines, Stream};
use crate::error::{Limit, Result};
use crate::outcome::{Ending, Origin, Outcome, PartKind, ResultFinder, Run, STDERR_HEADING};
use crate::package::Tree;
use crate::source::{Place, Source, Span};

#[derive(Default)]
pub struct Transcript {
    stdout: Channel,
    stderr: Channel,
    finder: ResultFinder,
    pub first_output_at: Option<Instant>,
    pub result_at: Option<Instant>,
}

#[derive(Default)]
struct Channel {
    lines: Lines,
    stream: Stream,
    is_closed: bool,
}

impl Transcript {
    /// Takes in a chunk, and returns the frames that it completes.
    pub fn take(&mut self, pipe: Pipe, chunk: &[u8]) -> Vec<Place> {
        let channel = if pipe == Pipe::Stderr {
            &mut self.stderr
        } else {
            &mut self.stdout
        };
        channel.is_closed = chunk.is_empty();
        self.first_output_at.get_or_insert_with(Instant::now);
        let mut frames = Vec::new();
        for line in channel.lines.feed(chunk).split_inclusive('\n') {
            let line = channel.stream.push(line);
            if pipe == Pipe::Stderr || line.trim().is_empty() {
                continue;
            }
            let (length, line) = (line.len(), Source::unnamed(line.trim()).whole());
            match (self.finder.classify(&line), self.result_at) {
                (PartKind::Frame, _) => frames.push(line),
                (PartKind::Marker, None) => channel.stream.pin(length),
                (PartKind::Result, None) => self.result_at = Some(Instant::now()),
                _ => {}
            }
        }
        frames
    }

    pub fn is_closed(&self) -> bool {
        self.stdout.is_closed && self.stderr.is_closed
    }

    pub fn is_flooded(&self) -> bool {
        self.stdout
            .lines
            .bytes_seen
            .max(self.stderr.lines.bytes_seen)
            > Limit::FILE_BYTES
    }

    /// Joins the streams as the judge does, and completes `run` from what they show.
    pub fn into_outcome(self, mut run: Run, tree: &Tree) -> Result<Outcome> {
        let ((mut output, mut sites), (stderr, stderr_sites)) =
            (self.stdout.finish(), self.stderr.finish());
        let stdout_len = output.len();
        if !stderr.is_empty() {
            output += &format!("\n{STDERR_HEADING}\n");
            sites.extend(
                stderr_sites
                    .into_iter()
                    .map(|(span, site)| (span.shifted(output.len()), site)),
            );
            output += &stderr;
        }
        let origin = |(span, site): (Span, String)| {
            let (file, line) = site.rsplit_once(':')?;
            Some((
                span,
                Origin {
                    file: tree.file_name(&tree.find(file)?.name),
                    line: line.parse().ok()?,
                },
            ))
        };
        for (span, origin) in sites.into_iter().filter_map(origin) {
            run.origins
                .writes
                .push((span, crate::idx::Idx::new(run.origins.lines.len())));
            run.origins.lines.push(origin);
        }
        let outcome = Outcome::of_output(&Source::unnamed(output), Some(stdout_len))?;
        if let (Ending::Exited(_), Some(log)) = (run.ending, &outcome.log) {
            run.crash_site = run
                .origins
                .writes
                .last()
                .filter(|(span, _)| span.start >= stdout_len)
                .map(|(_, origin)| run.origins.lines[*origin].clone());
            run.ending = match log.exception() {
                Some("SolutionTimeoutError" | "NotFoundError") => Ending::PassedOn,
                _ => run.ending,
            };
        }
        Ok(Outcome {
            run: Some(run),
            ..outcome
        })
    }
}

impl Channel {
    fn finish(mut self) -> (String, Vec<(Span, String)>) {
        self.stream.push(&self.lines.feed(&[]));
        self.stream.finish()
    }
}
