//! Expected against actual.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::writer::Writer;
use crate::messages::Label;
use crate::source::json::{self, Json};
use crate::tui::theme::Tone;

const MAX_BYTES: usize = 64 << 10;
/// Past this a coarser diff is shown, so that a key press stays quick.
const PATIENCE: Duration = Duration::from_millis(5);

pub fn write(writer: &mut Writer, expected: Json<'_>, actual: Json<'_>) {
    let [expected, actual] = [expected, actual].map(|value| {
        let text = if value.is_scalar() || value.span.len() > MAX_BYTES {
            value.text().into_owned()
        } else {
            json::pretty(value)
        };
        text[..text.floor_char_boundary(MAX_BYTES)].to_owned()
    });
    let lang = writer.pen.lang;
    let [minus, plus] = [('-', Label::Expected), ('+', Label::Actual)]
        .map(|(sign, label)| format!("{sign} {}", lang.label(label)));
    writer.line();
    writer.write(&format!("── {} ──", lang.label(Label::Diff)), Tone::Faint);
    if !expected.trim_end().contains('\n') && !actual.trim_end().contains('\n') {
        let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
            pairs
                .take_while(|(a, b)| a == b)
                .map(|(a, _)| a.len_utf8())
                .sum()
        };
        let head: usize = shared(&mut expected.chars().zip(actual.chars()));
        let tail: usize = shared(
            &mut expected[head..]
                .chars()
                .rev()
                .zip(actual[head..].chars().rev()),
        );
        for (label, text, tone) in [(minus, &expected, Tone::Good), (plus, &actual, Tone::Bad)] {
            writer.label(&label, tone);
            let parts = [
                (&text[..head], tone),
                (&text[head..text.len() - tail], Tone::Marked),
                (&text[text.len() - tail..], tone),
            ];
            for (part, tone) in parts {
                writer.write(&part.replace('\n', "␊"), tone);
            }
        }
        return;
    }
    for change in TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(&expected, &actual)
        .iter_all_changes()
    {
        let (label, tone) = match change.tag() {
            ChangeTag::Equal => ("", Tone::Faint),
            ChangeTag::Delete => (minus.as_str(), Tone::Good),
            ChangeTag::Insert => (plus.as_str(), Tone::Bad),
        };
        writer.label(label, tone);
        writer.write(change.value().trim_end_matches('\n'), tone);
    }
}
