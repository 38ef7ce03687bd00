//! What things mean, and how each meaning looks.
//!
//! Only the terminal's own colours and no backgrounds, so that light and dark themes both work.
//! Every tone that matters differs in more than colour.

use ratatui::style::{Color, Style};

/// The same in every language.
pub const LEAK: &str = "LEAK";
pub const MASK: &str = "••••••";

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
    /// Text that gives hidden data away.
    Leak,
    /// The word `LEAK`.
    Alarm,
    Banner,
    /// Where two texts differ, and what a search has found.
    Marked,
    Selected,
    Focus,
    /// A colour that only tells things apart, as in code.
    Hue(Color),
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
            Self::Marked | Self::Selected => plain.reversed(),
            Self::Focus => plain.fg(Color::Cyan).bold(),
            Self::Hue(color) => plain.fg(color),
        }
    }
}
