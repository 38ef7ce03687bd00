//! Takes the harness's notes out of the evaluator's output. `notes.py` writes them.

use std::mem;

use memchr::{memchr, memmem};
use serde::Deserialize;

use super::runners::RunnerEvent;
use crate::outcome::probe::Watched;
use crate::outcome::run::Mishap;

const START: &[u8] = b"\0lens ";
const END: u8 = 0;

/// A site is `file:line`, or empty where none is known.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Note {
    /// The site that writes the text from here on.
    Writer(String),
    /// The SDK writes the text from here on.
    Sdk,
    /// A file, and the first and last line, for each statement that has run.
    Ran(Vec<(String, usize, usize)>),
    Opened(Vec<String>),
    /// The text from here on comes after so many calls.
    Calls(usize),
    Watched(Watched),
    /// The sites behind the next result, as JSON. `result.py` describes the form.
    Values(String),
    /// The body of a request to the LLM gateway.
    Ask(String),
    Crash(Crash),
    Runner(RunnerEvent),
    /// A server can take its first request.
    Ready,
    /// A server's trial is over.
    End(TrialEnd),
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Crash {
    pub class: String,
    pub mishap: Mishap,
    pub site: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct TrialEnd {
    pub code: Option<i32>,
    /// Nothing of the trial is left in the server's sandbox.
    pub is_reusable: bool,
}

#[derive(Debug, PartialEq)]
pub enum Piece {
    Output(Vec<u8>),
    Note(Note),
}

/// A note may be split over chunks at any byte.
#[derive(Default)]
pub struct NoteReader {
    /// The note so far, or the end of the last chunk if that could begin one.
    held: Vec<u8>,
    is_in_note: bool,
}

impl NoteReader {
    pub fn read(&mut self, chunk: &[u8]) -> Vec<Piece> {
        let joined;
        let mut rest = chunk;
        if !self.is_in_note && !self.held.is_empty() {
            joined = [&mem::take(&mut self.held), chunk].concat();
            rest = &joined;
        }
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            rest = if self.is_in_note {
                self.read_note(rest, &mut pieces)
            } else {
                self.read_output(rest, &mut pieces)
            };
        }
        pieces
    }

    pub fn held_bytes(&self) -> usize {
        self.held.len()
    }

    fn read_note<'a>(&mut self, bytes: &'a [u8], pieces: &mut Vec<Piece>) -> &'a [u8] {
        let Some(end) = memchr(END, bytes) else {
            self.held.extend(bytes);
            return &[];
        };
        self.held.extend(&bytes[..end]);
        pieces.extend(serde_json::from_slice(&mem::take(&mut self.held)).map(Piece::Note));
        self.is_in_note = false;
        &bytes[end + 1..]
    }

    fn read_output<'a>(&mut self, bytes: &'a [u8], pieces: &mut Vec<Piece>) -> &'a [u8] {
        let start = memmem::find(bytes, START);
        let (output, rest) = bytes.split_at(start.unwrap_or_else(|| cut_start(bytes)));
        if !output.is_empty() {
            pieces.push(Piece::Output(output.to_vec()));
        }
        self.is_in_note = start.is_some();
        rest.strip_prefix(START).unwrap_or_else(|| {
            self.held.extend(rest);
            &[]
        })
    }
}

/// Where the bytes end in a part of [`START`], or else their length.
fn cut_start(bytes: &[u8]) -> usize {
    let length = (1..START.len()).find(|length| bytes.ends_with(&START[..*length]));
    bytes.len() - length.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_are_taken_out_wherever_the_chunks_end() {
        let written = b"a\0b\0lens {\"writer\":\"e.py:3\"}\0c\0lens {\"sdk\":null}\0\0le\n";
        for size in 1..=written.len() {
            let mut reader = NoteReader::default();
            let mut output = Vec::new();
            let mut notes = Vec::new();
            for piece in written.chunks(size).flat_map(|chunk| reader.read(chunk)) {
                match piece {
                    Piece::Output(bytes) => output.extend(bytes),
                    Piece::Note(note) => notes.push((output.len(), note)),
                }
            }
            assert_eq!(output, b"a\0bc\0le\n");
            assert_eq!(notes, [(3, Note::Writer("e.py:3".into())), (4, Note::Sdk)]);
        }
    }
}
