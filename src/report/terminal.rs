//! Colours and widths, for what is printed to a terminal or a CI log.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::audit::{Severity, State, Verdict};
use crate::source::printable::printable;

pub const BOLD: Style = Style::new().bold();
pub const MARGIN: Style = AnsiColor::Blue.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();

pub fn style_of(severity: Severity) -> Style {
    let color = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    };
    color.on_default().bold()
}

pub fn style_of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Leaks | Verdict::Errors | Verdict::Unreadable => style_of(Severity::Error),
        Verdict::Incomplete | Verdict::Accepted => style_of(Severity::Warning),
        Verdict::Clean => GOOD,
    }
}

pub fn style_of_state(state: State) -> Style {
    match state {
        State::Failed => style_of(Severity::Error),
        State::Unchecked | State::Warned => style_of(Severity::Warning),
        State::Passed => GOOD,
        State::Skipped => Style::new(),
    }
}

/// Printable, and no command to a CI runner, which looks for `##[` anywhere in a line.
pub fn harmless(text: &str) -> String {
    printable(text).replace("##[", "## [")
}

/// The spaces that bring text to a width in cells.
pub fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}
