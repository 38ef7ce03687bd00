//! Lines of the evaluator's code, coloured, with a margin that says what is wrong with each.

use ratatui::style::Color;
use unicode_width::UnicodeWidthStr;

use super::badge;
use crate::audit::Cause;
use crate::messages::Label;
use crate::python::highlight::Token;
use crate::source::Span;
use crate::tui::state::{Browser, CodeFile, CodeLine};
use crate::tui::widgets::cells::dotted_out;
use crate::tui::widgets::theme::{LEAK, Tone};
use crate::tui::widgets::writer::Writer;

const TAB: &str = "    ";
/// How far a wrapped line is indented beyond its own start.
const HANG: usize = 4;

/// How a stretch of lines is set out.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    browser: &'a Browser,
    /// The one line to be marked, in an excerpt.
    subject: Option<usize>,
    margin: usize,
    digits: usize,
    /// The bytes of indentation that all the lines share.
    dedent: usize,
}

impl<'a> Listing<'a> {
    pub fn of_file(browser: &'a Browser, file: &CodeFile) -> Self {
        Self::new(browser, file.lines(), None)
    }

    /// Writes a line with so many on each side, and leaves at least `margin` cells before the numbers.
    pub fn write_excerpt(
        writer: &mut Writer,
        browser: &'a Browser,
        line: CodeLine<'_>,
        context: usize,
        margin: usize,
    ) {
        let mut listing = Self::new(browser, line.with_context(context), Some(line.number));
        listing.margin = listing.margin.max(margin);
        for line in line.with_context(context) {
            listing.write(writer, line);
        }
    }

    fn new<'b>(
        browser: &'a Browser,
        lines: impl Iterator<Item = CodeLine<'b>>,
        subject: Option<usize>,
    ) -> Self {
        let mut listing = Self {
            browser,
            subject,
            margin: LEAK.len(),
            digits: 0,
            dedent: usize::MAX,
        };
        for line in lines {
            let place = line.place();
            if !place.span.is_empty() {
                listing.dedent = listing.dedent.min(indentation(place.text()).len());
            }
            listing.margin = listing.margin.max(listing.mark(line).0.width());
            listing.digits = line.number.to_string().len();
        }
        listing
    }

    pub fn write(self, writer: &mut Writer, line: CodeLine<'_>) {
        let place = line.place();
        let shown = place.part(Span::new(
            self.dedent.min(place.span.len()),
            place.span.len(),
        ));
        let indent = indentation(shown.text()).replace('\t', TAB).len();
        writer.line(self.margin + self.digits + 3 + indent + HANG);
        writer.anchor(place);

        let (mark, tone) = self.mark(line);
        writer.write(mark, tone);
        let width = self.margin - mark.width() + 1 + self.digits;
        let tone = if mark.is_empty() {
            Tone::Faint
        } else {
            Tone::Strong
        };
        writer.write(&format!("{:>width$}  ", line.number), tone);
        self.write_code(writer, line, shown.span);
    }

    pub fn worst_cause(self, line: CodeLine<'_>) -> Option<&'a Cause> {
        Some(&self.browser.snapshot.causes[*line.causes().first()?])
    }

    fn mark(self, line: CodeLine<'_>) -> (&'static str, Tone) {
        let lang = self.browser.preferences.lang;
        match self.worst_cause(line) {
            _ if self.subject.is_some_and(|number| number != line.number) => ("", Tone::Plain),
            _ if line.is_unreached() => (lang.label(Label::Unreached), Tone::Warning),
            Some(cause) => badge(lang, self.browser.lead(cause)),
            None => ("", Tone::Plain),
        }
    }

    fn write_code(self, writer: &mut Writer, line: CodeLine<'_>, shown: Span) {
        let source = line.place().source;
        let syntax = line.file.syntax();
        let mut write = |start, end, token: Option<Token>| {
            let text = source.slice(Span::new(start, end)).replace('\t', TAB);
            let may_be_data = !syntax.is_complete || token.is_some_and(is_literal);
            let tone = token.map_or(Tone::Plain, tone_of);
            if self.browser.preferences.masked && may_be_data {
                writer.write(&dotted_out(&text), tone);
            } else {
                writer.write(&text, tone);
            }
        };
        let passed = syntax
            .tokens
            .partition_point(|(span, _)| span.end <= shown.start);
        let later = syntax.tokens[passed..].iter();
        let mut at = shown.start;
        for (span, token) in later.take_while(|(span, _)| span.start < shown.end) {
            let start = span.start.max(at);
            let end = span.end.min(shown.end);
            write(at, start, None);
            write(start, end, Some(*token));
            at = end;
        }
        write(at, shown.end, None);
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// An evaluator may hold its hidden cases in these.
fn is_literal(token: Token) -> bool {
    match token {
        Token::String | Token::Number | Token::Comment => true,
        Token::Keyword | Token::Function => false,
    }
}

fn tone_of(token: Token) -> Tone {
    match token {
        Token::Keyword => Tone::Hue(Color::Magenta),
        Token::Function => Tone::Hue(Color::Blue),
        Token::String => Tone::Hue(Color::Green),
        Token::Number => Tone::Hue(Color::Cyan),
        Token::Comment => Tone::Faint,
    }
}
