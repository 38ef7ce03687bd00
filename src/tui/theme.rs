//! What things mean, and how each meaning looks.
//!
//! Only the terminal's own colours and no backgrounds, so that light and dark themes both work.
//! Every tone that matters differs in more than colour.

use ratatui::style::{Color, Style};

use crate::audit::{Finding, Severity};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Faint,
    Strong,
    Name,
    Good,
    Bad,
    Warning,
    Leak,
    /// The word `LEAK`.
    Alarm,
    Banner,
    Dropped,
    /// Where expected and actual differ, and what a search has found.
    Marked,
    Selected,
    Focus,
}

impl Tone {
    pub fn style(self) -> Style {
        let plain = Style::new();
        match self {
            Self::Plain => plain,
            Self::Faint => plain.dim(),
            Self::Strong => plain.bold(),
            Self::Name => plain.fg(Color::Cyan),
            Self::Good => plain.fg(Color::Green),
            Self::Bad => plain.fg(Color::Red),
            Self::Warning => plain.fg(Color::Yellow).bold(),
            Self::Leak => plain.fg(Color::Red).bold().underlined(),
            Self::Alarm => plain.fg(Color::Red).bold().reversed(),
            Self::Banner => plain.bold().reversed(),
            Self::Dropped => plain.dim().crossed_out(),
            Self::Marked | Self::Selected => plain.reversed(),
            Self::Focus => plain.fg(Color::Cyan).bold(),
        }
    }

    pub fn of(finding: &Finding) -> Self {
        match finding.severity() {
            _ if finding.accepted.is_some() => Self::Faint,
            Severity::Error if finding.is_leak() => Self::Alarm,
            Severity::Error => Self::Bad,
            Severity::Warning => Self::Warning,
            Severity::Note => Self::Name,
        }
    }
}

/// The same in every language.
pub const LEAK: &str = "LEAK";
