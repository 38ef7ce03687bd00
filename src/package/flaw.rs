//! What kept test data from being read whole.

use crate::source::json::Syntax;
use crate::source::{FileName, Location, Place};

pub struct Flaw {
    pub kind: FlawKind,
    pub location: Location,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlawKind {
    Malformed(Malformed),
    Unread(Unread),
    MissingIds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    Json(Syntax),
    Yaml,
    Cells { expected: usize, found: usize },
    OpenQuote,
    Database,
    Binary,
    UnclearSide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    UnknownSide,
    UnknownFormat,
    /// Contestants get it, and it is no text or table.
    PublicFormat,
    /// A run took the arguments of hidden calls from it.
    FeedsCalls,
    LeadsOutside,
    NotUnicode,
    /// It holds objects that only Python could build.
    Objects,
    /// As text it would be past the limit of a file.
    TooLong,
    /// The statement links to it, and it isn't there.
    MissingDownload,
    /// A case names it, and it isn't there.
    MissingFile,
    /// A hidden case names it, and it is no text or array.
    NamedByCase,
    /// It is the public test table, and its rows don't match the hidden answers.
    Unjoined,
    /// A `caselens.toml` that is broken.
    Config,
}

impl Flaw {
    pub(super) fn at(kind: FlawKind, place: Place) -> Self {
        Self {
            kind,
            location: place.location(),
            place: Some(place),
        }
    }

    pub(super) fn unread(why: Unread, file: FileName) -> Self {
        Self::in_file(FlawKind::Unread(why), file)
    }

    pub(super) fn in_file(kind: FlawKind, file: FileName) -> Self {
        Self {
            kind,
            location: Location::of_file(file),
            place: None,
        }
    }
}
