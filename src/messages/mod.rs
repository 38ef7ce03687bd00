//! Every sentence that a user reads, in English and Simplified Chinese side by side.
//!
//! A message can only be written with both texts, so a missing translation doesn't compile.

/// Formats the text for the language. Both texts capture variables as `format!` does.
macro_rules! say {
    ($lang:expr, $english:literal, $chinese:literal $(,)?) => {
        match $lang {
            $crate::messages::Lang::En => format!($english),
            $crate::messages::Lang::Zh => format!($chinese),
        }
    };
}

/// Declares an enum of fixed phrases, and the method of [`Lang`] that gives their text.
macro_rules! phrases {
    ($phrase:ident, $method:ident; $($name:ident: $english:literal, $chinese:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $phrase {
            $($name),*
        }

        impl $crate::messages::Lang {
            pub fn $method(self, phrase: $phrase) -> &'static str {
                match phrase {
                    $($phrase::$name => self.pick($english, $chinese)),*
                }
            }
        }
    };
}

mod browser;
mod checks;
mod errors;
mod findings;
mod pages;
mod probes;
mod remedies;
mod report;
mod usage;
mod verdict;

use clap::ValueEnum;

pub use browser::Label;
pub use pages::Page;
pub use report::Term;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Lang {
    #[default]
    En,
    Zh,
}

impl Lang {
    /// The POSIX variables come first on every system, since terminals set them.
    pub fn of_locale() -> Self {
        let set = ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .filter_map(|name| std::env::var(name).ok())
            .find(|value| !value.is_empty());
        let locale = set.or_else(sys_locale::get_locale).unwrap_or_default();
        if locale.to_ascii_lowercase().starts_with("zh") {
            Self::Zh
        } else {
            Self::En
        }
    }

    pub fn pick<'a>(self, english: &'a str, chinese: &'a str) -> &'a str {
        match self {
            Self::En => english,
            Self::Zh => chinese,
        }
    }

    /// `3 leaks`, or `3 处泄题`.
    fn count(self, count: usize, english: &str, chinese: &str) -> String {
        let plural = if count == 1 { "" } else { "s" };
        say!(self, "{count} {english}{plural}", "{count} {chinese}")
    }

    pub fn list(self, items: impl IntoIterator<Item = String>) -> String {
        items
            .into_iter()
            .collect::<Vec<_>>()
            .join(self.pick(", ", "，"))
    }
}
