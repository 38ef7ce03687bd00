//! Text measured in the terminal's cells.

use ratatui::text::Span;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::theme::Tone;
use crate::source::printable::printable;

/// No cell is taken to hold more, which bounds the work of cutting a long text.
const BYTES_A_CELL: usize = 16;
/// Punctuation that must not start a row.
const CLOSING: &str = "，。、；：！？）》」』”’…,.;:!?)";
/// Punctuation that must not end one.
const OPENING: &str = "（《「『“‘(";

/// All text reaches the screen through here, so none of it can act on the terminal.
pub fn toned(text: impl AsRef<str>, tone: Tone) -> Span<'static> {
    Span::styled(printable(text.as_ref()).into_owned(), tone.style())
}

pub fn gap(width: usize) -> Span<'static> {
    Span::raw(" ".repeat(width))
}

/// The width of the widest.
pub fn widest<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> usize {
    let widths = texts
        .into_iter()
        .map(|text| printable(text.as_ref()).width());
    widths.max().unwrap_or_default()
}

/// Exactly `width` cells: padded, or cut at the end.
pub fn fitted(text: &str, width: usize) -> String {
    padded(shortened(text, width, 0), width)
}

/// Exactly `width` cells: padded, or cut in the middle, since names that start alike end differently.
pub fn abridged(text: &str, width: usize) -> String {
    padded(shortened(text, width, width / 2), width)
}

/// At most `width` cells, of which `ending` are kept from the end of a text that is too long.
pub fn shortened(text: &str, width: usize, ending: usize) -> String {
    let reach = BYTES_A_CELL * width;
    let head = printable(&text[..text.floor_char_boundary(reach)]);
    if width == 0 || (text.len() <= reach && head.width() <= width) {
        return head.into_owned();
    }
    let tail = printable(&text[text.ceil_char_boundary(text.len().saturating_sub(reach))..]);
    let tail = within(tail.graphemes(true).rev(), ending.min(width - 1));
    let tail: String = tail.into_iter().rev().collect();
    let head = within(
        head.graphemes(true),
        (width - 1).saturating_sub(tail.width()),
    );
    format!("{}…{tail}", head.concat())
}

/// Keeps the shape of a text and nothing else of it.
pub fn dotted_out(text: &str) -> String {
    let dots = |character: char| match character {
        ' ' => " ".to_owned(),
        _ => "•".repeat(character.width().unwrap_or(1)),
    };
    text.chars().map(dots).collect()
}

/// How many bytes the first row shows, and how many it takes with its line feed.
pub fn first_row(text: &str, room: usize) -> (usize, usize) {
    let mut used = 0;
    let mut previous = "";
    let mut word_start = None;
    for (at, grapheme) in text.grapheme_indices(true) {
        if grapheme.ends_with('\n') {
            return (at, at + grapheme.len());
        }
        // A word that fills most of a row is cut, or the row before it would be nearly empty.
        if used * 3 > room && may_part(previous, grapheme) {
            word_start = Some(at);
        }
        used += printable(grapheme).width();
        // A space may hang past the edge, so that no row starts with one.
        if used > room + usize::from(grapheme == " ") && at > 0 {
            let end = word_start.unwrap_or(at);
            return (end, end);
        }
        previous = grapheme;
    }
    (text.len(), text.len())
}

/// The rows of a text.
pub fn wrapped(mut text: &str, room: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (shown, taken) = first_row(Some(text).filter(|text| !text.is_empty())?, room);
        let row = text[..shown].trim_end();
        text = &text[taken..];
        Some(row)
    })
}

/// How many bytes at the start of a text fit in so many cells.
pub fn fitting(text: &str, width: usize) -> usize {
    within(text.graphemes(true), width).concat().len()
}

/// Between words, between the members of compact JSON, and beside a Chinese character.
fn may_part(before: &str, after: &str) -> bool {
    if after == " " || CLOSING.contains(after) || OPENING.contains(before) {
        return false;
    }
    before == " " || (before == "," && after == "\"") || before.width() > 1 || after.width() > 1
}

fn within<'a>(graphemes: impl Iterator<Item = &'a str>, width: usize) -> Vec<&'a str> {
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += printable(grapheme).width();
        used <= width
    };
    graphemes.take_while(fits).collect()
}

fn padded(text: String, width: usize) -> String {
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_and_padded_by_cells() {
        assert_eq!(fitted("汉字汉字", 6), "汉字… ");
        assert_eq!(fitted("a\n", 3), "a␊ ");
        assert_eq!(fitted("abc", 0), "");
    }

    #[test]
    fn names_that_start_alike_stay_distinct() {
        assert_eq!(abridged("hidden_case_0017", 9), "hidd…0017");
    }
}
