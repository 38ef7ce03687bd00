//! One output stream of the evaluator: its text, who wrote it, and the end that the judge keeps.

use encoding_rs::{Decoder, UTF_8};

use super::frame::MAX_LINE_BYTES;
use crate::idx::Idx;
use crate::outcome::Origin;
use crate::source::Span;

const KEPT_BYTES: usize = 1 << 20;
/// Text is dropped in large steps, so that each byte is moved only a few times.
const WORKING_BYTES: usize = 3 * KEPT_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    Line(Idx<Origin>),
    Sdk,
}

/// Positions count from the start of the stream, whatever has been dropped since.
pub struct Stream {
    decoder: Decoder,
    text: String,
    dropped: usize,
    line_start: usize,
    /// How far the text is known to hold no end of the current line.
    searched: usize,
    writes: Vec<(Span, Writer)>,
    pub writer: Option<Writer>,
    /// Text from here on is kept whatever its size. The judge reads a result before it cuts the output.
    pub pinned: Option<usize>,
}

/// What is left of a stream at the end. Its spans are in its own text.
pub struct Kept {
    pub text: String,
    pub writes: Vec<(Span, Writer)>,
    pub dropped: usize,
}

impl Stream {
    pub fn new() -> Self {
        Self {
            decoder: UTF_8.new_decoder_without_bom_handling(),
            text: String::new(),
            dropped: 0,
            line_start: 0,
            searched: 0,
            writes: Vec::new(),
            writer: None,
            pinned: None,
        }
    }

    pub fn end(&self) -> usize {
        self.dropped + self.text.len()
    }

    pub fn kept_bytes(&self) -> usize {
        self.text.len()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if self.text.len() > WORKING_BYTES {
            self.make_room();
        }
        let start = self.end();
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        let mut decoded = String::with_capacity(room.unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut decoded, false);
        self.text.push_str(&decoded);
        let span = Span::new(start, self.end());
        match (self.writes.last_mut(), self.writer) {
            (Some((last, by)), Some(writer)) if last.end == start && *by == writer => {
                last.end = span.end;
            }
            (_, Some(writer)) => self.writes.push((span, writer)),
            (_, None) => {}
        }
    }

    /// The next line that has ended, and where it starts. One too long to be kept is empty.
    pub fn next_line(&mut self) -> Option<(usize, &str)> {
        let from = self.searched.saturating_sub(self.dropped);
        let Some(length) = memchr::memchr(b'\n', &self.text.as_bytes()[from..]) else {
            self.searched = self.end();
            return None;
        };
        let start = self.line_start;
        self.line_start = self.dropped + from + length + 1;
        self.searched = self.line_start;
        let kept_start = start.checked_sub(self.dropped);
        let line = kept_start.map_or("", |start| &self.text[start..from + length]);
        Some((start, line))
    }

    pub fn finish(mut self) -> Kept {
        if self.end() > KEPT_BYTES {
            let from = self.text.len().saturating_sub(KEPT_BYTES);
            // Half a frame would read as printed text.
            let line_end = memchr::memchr(b'\n', &self.text.as_bytes()[from..]);
            let next_line = line_end.map(|length| from + length + 1);
            let next_line = next_line.filter(|next| *next < self.text.len());
            self.drop_before(self.dropped + next_line.unwrap_or(from));
        }
        for (span, _) in &mut self.writes {
            *span = Span::new(
                span.start.saturating_sub(self.dropped),
                span.end - self.dropped,
            );
        }
        Kept {
            text: self.text,
            writes: self.writes,
            dropped: self.dropped,
        }
    }

    fn make_room(&mut self) {
        let mut keep_from = self.end() - KEPT_BYTES;
        let may_be_frame = self.end() - self.line_start < MAX_LINE_BYTES;
        if may_be_frame && self.line_start >= self.dropped {
            keep_from = keep_from.min(self.line_start);
        }
        self.drop_before(keep_from);
    }

    fn drop_before(&mut self, position: usize) {
        let position = position.min(self.pinned.unwrap_or(position));
        let length = self.text.ceil_char_boundary(position - self.dropped);
        if length > 0 {
            self.text.drain(..length);
            self.dropped += length;
            self.writes.retain(|(span, _)| span.end > self.dropped);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_characters_may_be_split_over_chunks() {
        let mut stream = Stream::new();
        let mut lines = Vec::new();
        for byte in "熊\n\n猫".bytes() {
            stream.push(&[byte]);
            lines.extend(stream.next_line().map(|(at, line)| (at, line.to_owned())));
        }
        assert_eq!(lines, [(0, "熊".to_owned()), (4, String::new())]);
        assert_eq!(stream.finish().text, "熊\n\n猫");
    }

    #[test]
    fn only_the_whole_lines_of_the_last_mebibyte_are_kept() {
        let mut stream = Stream::new();
        stream.writer = Some(Writer::Sdk);
        for number in 0..600_000 {
            stream.push(format!("{number:09}\n").as_bytes());
            assert!(stream.next_line().is_some());
        }
        let kept = stream.finish();
        assert_eq!(kept.text.len(), KEPT_BYTES / 10 * 10);
        assert!(kept.text.ends_with("599999\n"));
        assert_eq!(kept.writes, [(Span::new(0, kept.text.len()), Writer::Sdk)]);
    }

    #[test]
    fn a_line_is_kept_only_while_it_may_be_a_frame() {
        let mut stream = Stream::new();
        for _ in 0..2 * MAX_LINE_BYTES / KEPT_BYTES {
            stream.push(&vec![b'x'; KEPT_BYTES]);
            assert!(stream.next_line().is_none() && stream.kept_bytes() <= MAX_LINE_BYTES);
        }
        stream.push(b"\n");
        assert_eq!(stream.next_line(), Some((0, "")));
    }
}
