//! Goes from matching skeletons back to text: the exact span, and the form that the value took.

use super::Form;
use super::character::{character_at, character_before, characters};
use super::corpus::Corpus;
use super::skeleton::Cursor;
use crate::source::json::{self, Json};
use crate::source::{Place, Span};

/// How much punctuation is read in search of a delimiter.
const MAX_GAP: usize = 64;

/// A value from its first word to its last.
pub fn words_of(value: Json<'_>) -> Option<Place> {
    let mut corpus = Corpus::default();
    let piece = corpus.push(value.content())?;
    Some(corpus.source_of(corpus.span_of(piece)))
}

/// Skeletons start and end with words. This takes in the punctuation around them that both texts have.
pub fn widen(found: &mut Place, secret: &mut Place, value: Json<'_>) {
    if !value.content().contains(secret) {
        return;
    }
    let within = value.content_span();
    let before = secret
        .source
        .slice(Span::new(within.start, secret.span.start));
    let after = secret.source.slice(Span::new(secret.span.end, within.end));
    let is_alike = |a, b| is_same_sign(a, b, !value.is_scalar());
    let [found_start, own_start] = shared_start(found.text_before(), before, is_alike);
    let [found_end, own_end] = shared_end(found.text_after(), after, is_alike);
    found.span = Span::new(found.span.start - found_start, found.span.end + found_end);
    secret.span = Span::new(secret.span.start - own_start, secret.span.end + own_end);
}

/// How many bytes at the end of each text are the signs that open a value. Zero if a word does.
fn shared_start(found: &str, own: &str, is_alike: impl Fn(char, char) -> bool) -> [usize; 2] {
    let mut taken = [0, 0];
    if has_word(own.as_bytes()) {
        return taken;
    }
    let last = |text: &str, taken| character_before(&text.as_bytes()[..text.len() - taken]);
    while let Some((a, a_length)) = last(found, taken[0])
        && let Some((b, b_length)) = last(own, taken[1])
        && is_alike(a, b)
    {
        taken = [taken[0] + a_length, taken[1] + b_length];
    }
    taken
}

/// How many bytes at the start of each text are the same signs, up to the space before another word.
fn shared_end(found: &str, own: &str, is_alike: impl Fn(char, char) -> bool) -> [usize; 2] {
    let mut taken = [0, 0];
    let goes_on = has_word(own.as_bytes());
    while taken[0] < found.len() && taken[1] < own.len() {
        let (a, a_length) = character_at(&found.as_bytes()[taken[0]..]);
        let (b, b_length) = character_at(&own.as_bytes()[taken[1]..]);
        if !is_alike(a, b) || (goes_on && b.is_whitespace()) {
            break;
        }
        taken = [taken[0] + a_length, taken[1] + b_length];
    }
    taken
}

/// Python writes a structure with other brackets and quotes than JSON does.
fn is_same_sign(a: char, b: char, is_structure: bool) -> bool {
    let as_json = |sign| match sign {
        '(' if is_structure => '[',
        ')' if is_structure => ']',
        '\'' if is_structure => '"',
        other => other,
    };
    as_json(a) == as_json(b) && !a.is_alphanumeric()
}

/// The form of text that holds all the words of a value.
pub fn form(found: &Place, value: Json<'_>) -> Form {
    let written = found.text();
    let meant = value.text();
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
        gap.take(MAX_GAP)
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
