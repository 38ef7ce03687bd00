//! Writes two texts with their equal lines folded and their changed words marked.

use itertools::{EitherOrBoth, Itertools};

use crate::messages::{Label, Lang};
use crate::source::Source;
use crate::tui::difference::text::{Line, Stretch, TextDifference};
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

/// How many characters of a long line show on each side of a change.
const CONTEXT: usize = 20;
/// A line with more bytes than this is shortened until it is unfolded.
const LONG_LINE: usize = 72;
/// How much of a line is shown even so.
const FOLDED_BYTES: usize = 240;
/// How many equal lines one fold opens.
const MAX_EQUAL_LINES: usize = 2000;
const TONES: [Tone; 2] = [Tone::Good, Tone::Bad];

/// `labels` name the two texts, where each is one line.
pub fn write(
    writer: &mut Writer,
    lang: Lang,
    path: &str,
    text: &TextDifference,
    labels: [&str; 2],
) {
    for (index, stretch) in text.stretches.iter().enumerate() {
        match stretch {
            Stretch::Equal(first, lines) => {
                let context = [index > 0, index + 1 < text.stretches.len()];
                write_equal(writer, lang, path, *first, lines, context);
            }
            Stretch::Changed(lines) => {
                write_changed(
                    writer,
                    lang,
                    path,
                    lines,
                    text.is_one_line.then_some(labels),
                );
            }
        }
    }
    if text.unlisted > 0 {
        writer.remark(&lang.more_changes(text.unlisted), Tone::Faint);
    }
}

/// `context` says whether the first line and the last are beside a change, and so stay in view.
fn write_equal(
    writer: &mut Writer,
    lang: Lang,
    path: &str,
    first: usize,
    text: &str,
    context: [bool; 2],
) {
    let lines = (first..).zip(text.lines()).collect_vec();
    let [head, tail] = context.map(usize::from);
    let write_lines = |writer: &mut Writer, lines: &[(usize, &str)]| {
        for (number, line) in lines.iter().take(MAX_EQUAL_LINES) {
            writer.entry(&numbered(" ", *number), Tone::Faint);
            writer.anchor(Source::unnamed(*line).whole());
            writer.clip();
            writer.write(&line[..line.floor_char_boundary(FOLDED_BYTES)], Tone::Faint);
        }
        if lines.len() > MAX_EQUAL_LINES {
            writer.entry("…", Tone::Faint);
        }
    };
    if lines.len() <= head + tail + 1 {
        return write_lines(writer, &lines);
    }
    let middle = &lines[head..lines.len() - tail];
    write_lines(writer, &lines[..head]);
    writer.entry("     ", Tone::Faint);
    let is_open = writer.fold(&format!("{path}:{}", first + head), false);
    writer.write(&lang.equal_lines(middle.len()), Tone::Faint);
    if is_open {
        write_lines(writer, middle);
    }
    write_lines(writer, &lines[lines.len() - tail..]);
}

fn write_changed(
    writer: &mut Writer,
    lang: Lang,
    path: &str,
    lines: &EitherOrBoth<Line>,
    labels: Option<[&str; 2]>,
) {
    let sides = [lines.as_ref().left(), lines.as_ref().right()];
    let first = lines.as_ref().reduce(|expected, _| expected);
    let path = match labels {
        Some(_) => path.to_owned(),
        None => format!("{path}:{}", first.number),
    };
    let is_long = sides
        .iter()
        .flatten()
        .any(|line| line.text.len() > LONG_LINE);
    for (side, line) in sides.into_iter().enumerate() {
        let Some(line) = line else { continue };
        match labels {
            Some(labels) => writer.label(labels[side], TONES[side]),
            None => writer.entry(&numbered(["-", "+"][side], line.number), TONES[side]),
        }
        writer.anchor(Source::unnamed(line.text.trim_end_matches('\n')).whole());
        if std::ptr::eq(line, first) {
            writer.stop();
        }
        let is_whole = !is_long || writer.fold(&path, false);
        write_line(writer, line, TONES[side], is_whole);
        if line.text.is_empty() {
            writer.write(lang.label(Label::NotFilled), Tone::Faint);
        }
    }
}

/// Unless it is whole, it is one row that starts just before the first change.
fn write_line(writer: &mut Writer, line: &Line, tone: Tone, is_whole: bool) {
    let text = &line.text;
    let mut room = if is_whole {
        Writer::MAX_VALUE_BYTES
    } else {
        writer.clip();
        FOLDED_BYTES
    };
    let mut write = |part: &str, tone| {
        let kept = &part[..part.floor_char_boundary(room)];
        let is_cut = room > 0 && part.len() >= room;
        room = room.saturating_sub(part.len());
        writer.write(kept, tone);
        writer.write(if is_cut { "…" } else { "" }, Tone::Faint);
    };
    let mut at = 0;
    for mark in &line.marks {
        let equal = &text[at..mark.start];
        match is_whole {
            true => write(equal, tone),
            false => write(&shortened(equal, at > 0), tone),
        }
        write(&visible(&text[mark.clone()]), Tone::Marked);
        at = mark.end;
    }
    write(text[at..].trim_end_matches('\n'), tone);
}

/// What lies before a change, without its middle, or its start if no change came before it.
fn shortened(equal: &str, keeps_start: bool) -> String {
    let mut starts = equal.char_indices().map(|(at, _)| at);
    let head = if keeps_start {
        starts.nth(CONTEXT)
    } else {
        Some(0)
    };
    match (head, starts.nth_back(CONTEXT)) {
        (Some(head), Some(tail)) if head < tail => format!("{}…{}", &equal[..head], &equal[tail..]),
        _ => equal.to_owned(),
    }
}

/// Spaces are drawn where they are all that changed.
fn visible(changed: &str) -> String {
    let is_blank = changed.trim().is_empty();
    let symbol = |character: char| match character {
        '\n' => '␊',
        ' ' if is_blank => '·',
        // Controls, such as a tab, have symbols of their own.
        _ if is_blank && !character.is_control() => '␣',
        _ => character,
    };
    changed.chars().map(symbol).collect()
}

fn numbered(sign: &str, number: usize) -> String {
    format!("{sign}{number:>4}")
}
