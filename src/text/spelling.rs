//! Goes from matching skeletons back to text: the exact span, and the form that the value took.

use super::Form;
use super::character::{character_at, character_before, characters};
use super::corpus::Corpus;
use super::skeleton::Cursor;
use crate::source::json::{self, Json};
use crate::source::{Place, Span};

/// A value from its first word to its last.
pub fn words_of(value: Json<'_>) -> Option<Place> {
    let mut corpus = Corpus::default();
    let piece = corpus.push(value.content())?;
    Some(corpus.source_of(corpus.span_of(piece)))
}

/// Skeletons start and end with words. This takes in the punctuation around them that both texts have.
pub fn widen(found: &mut Place, secret: &mut Place, value: Json<'_>) {
    let within = value.content_span();
    if !secret.is_in(&value.place().source) {
        return;
    }
    let (source, secret_source) = (found.source.clone(), secret.source.clone());
    let (text, own) = (
        source.text().as_bytes(),
        &secret_source.text().as_bytes()[..within.end],
    );
    let is_structure = !value.is_scalar();
    let are_alike = |a: char, b: char| {
        let plain = |c| if is_structure { bracket_or_quote(c) } else { c };
        plain(a) == plain(b) && !a.is_alphanumeric()
    };
    while found.span.end < text.len() && secret.span.end < own.len() {
        let ((a, a_length), (b, b_length)) = (
            character_at(&text[found.span.end..]),
            character_at(&own[secret.span.end..]),
        );
        if !are_alike(a, b)
            || (secret.span.end + b_length < own.len()
                && b.is_whitespace()
                && has_word(&own[secret.span.end..]))
        {
            break;
        }
        (found.span.end, secret.span.end) = (found.span.end + a_length, secret.span.end + b_length);
    }
    let is_whole_start =
        secret.span.start >= within.start && !has_word(&own[within.start..secret.span.start]);
    while is_whole_start
        && let (Some((a, a_length)), Some((b, b_length))) = (
            character_before(&text[..found.span.start]),
            character_before(&own[within.start..secret.span.start]),
        )
        && are_alike(a, b)
    {
        (found.span.start, secret.span.start) =
            (found.span.start - a_length, secret.span.start - b_length);
    }
}

/// The form of text that holds all the words of a value.
pub fn form(found: &Place, value: Json<'_>) -> Form {
    let (written, meant) = (found.text(), value.text());
    let same = |text: &str| text.trim() == meant.trim();
    // Inside a JSON string, the escapes that JSON requires are no change of form.
    if same(written) || (same(&json::unescape(written)) && !written.contains("\\u")) {
        Form::Verbatim
    } else if written.contains('\\') && letters(written).eq(letters(value.raw_content())) {
        Form::Escaped
    } else {
        Form::Reformatted
    }
}

/// Whether a place is a whole line, string or item of the text around it, rather than the middle of one.
pub fn is_delimited(place: &Place, within: Span) -> bool {
    let source = &place.source;
    let before = source.slice(Span::new(within.start, place.span.start));
    let after = source.slice(Span::new(place.span.end, within.end));
    let is_delimiter = |c: char| "\n\"'`()[]{}|=:>“”‘’「」（）：→\\".contains(c);
    let ends_value = |gap: &mut dyn Iterator<Item = char>| {
        gap.take(64)
            .find(|c| c.is_alphanumeric() || is_delimiter(*c))
            .is_none_or(is_delimiter)
    };
    (before.ends_with("\\n") || ends_value(&mut before.chars().rev()))
        && ends_value(&mut after.chars())
}

/// The characters that escaping and wrapping leave alone.
fn letters(text: &str) -> impl Iterator<Item = char> {
    characters(text).filter(|character| !character.is_whitespace() && *character != '\\')
}

fn has_word(text: &[u8]) -> bool {
    Cursor::default().read_word(text, &mut Vec::new()).is_some()
}

fn bracket_or_quote(character: char) -> char {
    match character {
        '(' => '[',
        ')' => ']',
        '\'' => '"',
        other => other,
    }
}
