//! Evaluator output, read as the judge reads it.

use std::sync::Arc;

use memchr::memmem;

use super::{EvaluatorResult, Shape};
use crate::error::Result;
use crate::source::json::{self, Document, Kind, Syntax, SyntaxError};
use crate::source::{Place, Source, Span};

pub const MARKER: &str = "---RESULT---";
pub const STDERR_HEADING: &str = "--- STDERR ---";
/// How many lines of text after a marker the judge tries as the result.
const CANDIDATES: usize = 8;

#[derive(Clone)]
pub struct Log {
    pub source: Arc<Source>,
    /// Everything but blank lines, in order.
    pub parts: Vec<Part>,
    pub calls: Vec<Call>,
    /// The lines that the judge would take for a result. The first counts.
    pub results: Vec<Place>,
    pub marker: Option<Place>,
    /// Where stderr starts, or the end.
    pub stdout_len: usize,
}

#[derive(Clone)]
pub struct Part {
    pub span: Span,
    pub kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// A stretch of printed lines.
    Text,
    Marker,
    Result,
    /// The frame of the call with this index.
    Call(usize),
    Frame,
}

#[derive(Clone)]
pub struct Call {
    pub frame: Place,
    pub args: Place,
}

/// Follows stdout line by line to tell which lines are results.
#[derive(Default)]
pub struct ResultFinder {
    candidates_left: usize,
}

impl ResultFinder {
    /// What a trimmed, filled line is. Every frame is a [`PartKind::Frame`] here.
    pub fn classify(&mut self, line: &Place) -> PartKind {
        if line.text() == MARKER {
            self.candidates_left = CANDIDATES;
            return PartKind::Marker;
        }
        let object = strict_object(line);
        let [kind, score] = object
            .as_ref()
            .map_or([None; 2], |object| object.json().pick(["type", "score"]));
        match (kind, score, self.candidates_left) {
            (Some(_), ..) => PartKind::Frame,
            (None, Some(_), 1..) => {
                self.candidates_left = 0;
                PartKind::Result
            }
            _ => {
                self.candidates_left = self.candidates_left.saturating_sub(1);
                PartKind::Text
            }
        }
    }
}

impl Log {
    pub(super) fn read(source: &Arc<Source>, stdout_len: Option<usize>) -> Self {
        let stdout_len = stdout_len
            .or_else(|| find_line(source, STDERR_HEADING))
            .unwrap_or(source.text().len());
        let mut log = Self {
            source: source.clone(),
            parts: Vec::new(),
            calls: Vec::new(),
            results: Vec::new(),
            marker: None,
            stdout_len,
        };
        let mut finder = ResultFinder::default();
        let mut line = source.whole();
        for span in source
            .filled_lines()
            .take_while(|line| line.start < stdout_len)
        {
            line.span = span;
            log.push(finder.classify(&line), &line);
        }
        let stderr = source.trim(Span::new(stdout_len, source.text().len()));
        log.parts.extend((!stderr.is_empty()).then_some(Part {
            span: stderr,
            kind: PartKind::Text,
        }));
        log
    }

    fn push(&mut self, mut kind: PartKind, line: &Place) {
        match (kind, self.parts.last_mut()) {
            (
                PartKind::Text,
                Some(Part {
                    span,
                    kind: PartKind::Text,
                }),
            ) => {
                span.end = line.span.end;
                return;
            }
            (PartKind::Marker, _) if self.marker.is_none() => self.marker = Some(line.clone()),
            (PartKind::Result, _) => self.results.push(line.clone()),
            (PartKind::Frame, _) => {
                if let [Some(frame_type), Some(args)] = line.json().pick(["type", "args"])
                    && frame_type.raw_content() == "call"
                {
                    kind = PartKind::Call(self.calls.len());
                    self.calls.push(Call {
                        frame: line.clone(),
                        args: args.place(),
                    });
                }
            }
            _ => {}
        }
        self.parts.push(Part {
            span: line.span,
            kind,
        });
    }

    pub fn stderr(&self) -> &str {
        self.source
            .text()
            .get(self.stdout_len..)
            .unwrap_or_default()
    }

    /// The result that the judge takes, or else the one that the evaluator meant, so that it can be browsed.
    pub(super) fn result(&self) -> Result<Option<EvaluatorResult>> {
        if let Some(line) = self.results.first() {
            return Ok(Some(EvaluatorResult::whole(
                Document {
                    root: line.clone(),
                    nonstandard: None,
                },
                Shape::Whole,
            )));
        }
        let Some(marker) = &self.marker else {
            return Ok(None);
        };
        let lines = self.source.filled_lines();
        let later = lines.skip_while(|line| line.start < marker.span.end);
        let on_stdout = later.take_while(|line| line.start < self.stdout_len);
        let mut meant = on_stdout.take(CANDIDATES).map(|line| self.meant_at(line));
        meant.find_map(Result::transpose).transpose()
    }

    /// The result that starts on this line, though it may run on over others.
    fn meant_at(&self, line: Span) -> Result<Option<EvaluatorResult>> {
        let rest = self.source.place(Span::new(line.start, self.stdout_len));
        if !rest.text().starts_with('{') {
            return Ok(None);
        }
        let document = match parse_start(&rest) {
            Ok(document) => document,
            Err(error) if error.syntax == Syntax::TooDeep => return Err(error.into()),
            Err(_) => return Ok(None),
        };
        let keys = document.root.json().pick(["score", "details", "cases"]);
        if keys.iter().all(Option::is_none) {
            return Ok(None);
        }
        let shape = if document.root.span == line {
            Shape::Whole
        } else {
            Shape::Sprawling
        };
        Ok(Some(EvaluatorResult::whole(document, shape)))
    }
}

/// The value at the start of the text, whatever follows it.
fn parse_start(text: &Place) -> std::result::Result<Document, SyntaxError> {
    json::parse(text).or_else(|error| match error.syntax {
        Syntax::TrailingText => {
            json::parse(&text.with_span(Span::new(text.span.start, error.place.span.start)))
        }
        _ => Err(error),
    })
}

pub fn is_frame(line: &Place) -> bool {
    strict_object(line).is_some_and(|object| object.json().get("type").is_some())
}

pub(super) fn has_marker(source: &Source) -> bool {
    find_line(source, MARKER).is_some()
}

/// Where the first line that says only `content` starts.
fn find_line(source: &Source, content: &str) -> Option<usize> {
    let text = source.text();
    memmem::find_iter(text.as_bytes(), content).find(|&at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        let after = text[at + content.len()..].trim_start_matches([' ', '\t', '\r']);
        (before.is_empty() || before.ends_with('\n'))
            && (after.is_empty() || after.starts_with('\n'))
    })
}

/// The line as an object, if the judge's parser would read it as one.
fn strict_object(line: &Place) -> Option<Place> {
    let document = line
        .text()
        .starts_with('{')
        .then(|| json::parse(line).ok())??;
    (document.nonstandard.is_none() && document.root.json().is(Kind::Object))
        .then_some(document.root)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(output: &str) -> Vec<String> {
        let log = Log::read(&Source::unnamed(output), None);
        log.results
            .iter()
            .map(|result| result.text().to_owned())
            .collect()
    }

    const RESULT: &str = r#"{"score": 1}"#;

    #[test]
    fn the_marker_is_a_whole_trimmed_line() {
        assert_eq!(results(&format!("  {MARKER} \r\n{RESULT}")), [RESULT]);
        assert!(results(&format!("got {MARKER}\n{RESULT}")).is_empty());
    }

    #[test]
    fn eight_lines_of_text_are_tried_and_frames_and_blanks_are_free() {
        let after = |noise: usize| {
            format!(
                "{MARKER}\n\n{{\"type\": \"log\"}}\n{}{RESULT}",
                "noise\n".repeat(noise)
            )
        };
        assert_eq!(results(&after(7)), [RESULT]);
        assert!(results(&after(8)).is_empty());
    }

    #[test]
    fn stderr_is_never_parsed() {
        assert!(results(&format!("{STDERR_HEADING}\n{MARKER}\n{RESULT}")).is_empty());
    }

    #[test]
    fn nan_a_type_or_a_second_line_make_a_result_unusable_but_still_browsable() {
        for meant in [
            r#"{"score": NaN}"#,
            r#"{"score": 1, "type": "x"}"#,
            "{\n\"score\": 1\n}",
        ] {
            let log = Log::read(&Source::unnamed(format!("{MARKER}\n{meant}\nbye")), None);
            assert!(log.results.is_empty());
            assert_eq!(log.result().unwrap().unwrap().root.text(), meant);
        }
    }
}
