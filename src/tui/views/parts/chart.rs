//! Draws why answers can be guessed: a strip of them in order, or a table against a field.

use ratatui::style::Color;
use unicode_width::UnicodeWidthStr;

use crate::audit::guessable::{Chart, Class, Guess, Key};
use crate::idx::{Idx, Indexed};
use crate::messages::Label;
use crate::tui::state::Preferences;
use crate::tui::widgets::cells::{abridged, fitted, shortened, widest};
use crate::tui::widgets::theme::{MASK, Tone};
use crate::tui::widgets::writer::Writer;

/// Each class has a shape as well as a colour, for terminals and eyes that have no colour.
const LOOKS: [(&str, Color); 8] = [
    ("█", Color::Blue),
    ("▂", Color::Yellow),
    ("▅", Color::Magenta),
    ("▀", Color::Green),
    ("▒", Color::Cyan),
    ("▚", Color::Red),
    ("░", Color::Reset),
    ("·", Color::Reset),
];
/// The widest that an answer is shown. A field and its values get twice this.
const NAME: usize = 14;

pub fn write(writer: &mut Writer, preferences: Preferences, guess: &Guess) {
    let lang = preferences.lang;
    let label = lang.label(Label::Answers);
    if preferences.masked {
        return writer.note(label, MASK);
    }
    let classes = &guess.picture.classes;
    let name = |class: &Class| shortened(class.answer.as_deref().unwrap_or("…"), NAME, 0);
    writer.label(label, Tone::Faint);
    match &guess.picture.chart {
        Chart::Strip(answers) => {
            for run in answers.chunk_by(Idx::eq) {
                let (shape, tone) = look(run[0]);
                writer.write(&shape.repeat(run.len()), tone);
            }
            writer.label("", Tone::Plain);
            for (at, class) in classes.indexed() {
                let (shape, tone) = look(at);
                writer.write(shape, tone);
                writer.write(&format!(" {} ×{}  ", name(class), class.cases), Tone::Plain);
            }
        }
        Chart::Table(rows) => {
            let heading = match guess.shortcut.key() {
                Some(Key::Field(path)) => path,
                Some(Key::Row | Key::Id) | None => "",
            };
            let names = Vec::from_iter(classes.iter().map(name));
            write_table(writer, heading, &names, rows, lang.label(Label::NotFilled));
        }
    }
}

fn look(class: Idx<Class>) -> (&'static str, Tone) {
    let (shape, color) = LOOKS[class.get() % LOOKS.len()];
    (shape, Tone::Hue(color))
}

/// A column for each class, and a row for each value of the field.
fn write_table(
    writer: &mut Writer,
    heading: &str,
    classes: &[String],
    rows: &[(String, Vec<usize>)],
    blank: &str,
) {
    let values = rows
        .iter()
        .map(|(value, _)| if value.is_empty() { blank } else { value });
    let first = widest(values.clone().chain([heading])).min(2 * NAME);
    let counts = rows.iter().flat_map(|(_, counts)| counts);
    let digits = widest(counts.map(usize::to_string));
    let cell = |text: &str, class: &str| {
        let padding = class.width().max(digits).saturating_sub(text.width());
        format!("  {:padding$}{text}", "")
    };
    writer.write(&abridged(heading, first), Tone::Strong);
    for (class, at) in classes.iter().zip(0..) {
        writer.write(&cell(class, class), look(Idx::new(at)).1);
    }
    for (value, (_, counts)) in values.zip(rows) {
        writer.note("", &fitted(value, first));
        for (count, class) in counts.iter().zip(classes) {
            match count {
                0 => writer.write(&cell("·", class), Tone::Faint),
                _ => writer.write(&cell(&count.to_string(), class), Tone::Strong),
            }
        }
    }
}
