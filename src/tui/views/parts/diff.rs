//! Two texts, with what differs between them marked.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::source::json::{self, Json};
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

const MAX_BYTES: usize = 64 << 10;
/// Past this a coarser diff is shown, so that a key press stays quick.
const PATIENCE: Duration = Duration::from_millis(5);

/// One of the two texts.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub label: &'a str,
    pub text: &'a str,
    pub tone: Tone,
}

pub fn text_of(value: Json<'_>) -> String {
    if value.is_scalar() || value.span.len() > MAX_BYTES {
        value.text().into_owned()
    } else {
        json::pretty(value)
    }
}

pub fn write(writer: &mut Writer, versions: [Version<'_>; 2]) {
    let [old, new] = versions.map(|version| Version {
        text: &version.text[..version.text.floor_char_boundary(MAX_BYTES)],
        ..version
    });
    let has_lines = |version: Version<'_>| version.text.trim_end().contains('\n');
    if has_lines(old) || has_lines(new) {
        write_by_line(writer, old, new);
    } else {
        write_by_character(writer, old, new);
    }
}

fn write_by_character(writer: &mut Writer, old: Version<'_>, new: Version<'_>) {
    let head = shared_bytes(old.text.chars(), new.text.chars());
    let tail = shared_bytes(
        old.text[head..].chars().rev(),
        new.text[head..].chars().rev(),
    );
    for Version { label, text, tone } in [old, new] {
        writer.label(label, tone);
        let (text, end) = text.split_at(text.len() - tail);
        let (start, middle) = text.split_at(head);
        for (part, tone) in [(start, tone), (middle, Tone::Marked), (end, tone)] {
            writer.write(&part.replace('\n', "␊"), tone);
        }
    }
}

fn write_by_line(writer: &mut Writer, old: Version<'_>, new: Version<'_>) {
    let diff = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(old.text, new.text);
    for change in diff.iter_all_changes() {
        let (label, tone) = match change.tag() {
            ChangeTag::Equal => ("", Tone::Faint),
            ChangeTag::Delete => (old.label, old.tone),
            ChangeTag::Insert => (new.label, new.tone),
        };
        writer.label(label, tone);
        writer.write(change.value().trim_end_matches('\n'), tone);
    }
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    let shared = a.zip(b).take_while(|(a, b)| a == b);
    shared.map(|(character, _)| character.len_utf8()).sum()
}
