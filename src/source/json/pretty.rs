//! Lays JSON out on lines without losing the place or the spelling of any value.

use std::ops::ControlFlow;

use super::{Json, Kind};

/// A structure this short stays on one line.
const INLINE_BYTES: usize = 48;

/// A list of numbers has this many on a line.
const NUMBERS_A_LINE: usize = 64;

pub enum Token<'a> {
    Source(Json<'a>),
    Punctuation(&'static str),
    NewLine { depth: usize },
}

pub fn pretty(value: Json<'_>) -> String {
    let mut text = String::new();
    let _ = pretty_tokens(value, 0, &mut |token| {
        match token {
            Token::Source(value) => text.push_str(value.raw()),
            Token::Punctuation(mark) => text.push_str(mark),
            Token::NewLine { depth } => text.push_str(&format!("\n{}", "  ".repeat(depth))),
        }
        ControlFlow::Continue(())
    });
    text
}

/// Feeds the layout to `emit` until it has had enough.
pub fn pretty_tokens<'a>(
    value: Json<'a>,
    depth: usize,
    emit: &mut impl FnMut(Token<'a>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if value.is_scalar() || (value.span.len() <= INLINE_BYTES && !value.raw().contains('\n')) {
        return emit(Token::Source(value));
    }
    let (open, close) = if value.is(Kind::Array) {
        ("[", "]")
    } else {
        ("{", "}")
    };
    // Numbers fill their lines: a vector is unreadable at one number a line.
    let flows = value.is(Kind::Array)
        && value
            .items()
            .take(NUMBERS_A_LINE)
            .all(|item| item.is(Kind::Number));
    let items = value.items().map(|item| (None, item));
    let members = value
        .members()
        .map(|member| (Some(member.key), member.value));
    emit(Token::Punctuation(open))?;
    for (index, (key, child)) in items.chain(members).enumerate() {
        if index > 0 {
            emit(Token::Punctuation(","))?;
        }
        if !flows || (index + 1).is_multiple_of(NUMBERS_A_LINE) {
            emit(Token::NewLine { depth: depth + 1 })?;
        } else if index > 0 {
            emit(Token::Punctuation(" "))?;
        }
        if let Some(key) = key {
            emit(Token::Source(key))?;
            emit(Token::Punctuation(": "))?;
        }
        pretty_tokens(child, depth + 1, emit)?;
    }
    if !flows {
        emit(Token::NewLine { depth })?;
    }
    emit(Token::Punctuation(close))
}
