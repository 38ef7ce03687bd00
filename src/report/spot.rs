//! A location as reports give it.

use std::fmt;

use crate::source::{FileName, Location, Position};

#[derive(Clone)]
pub struct Spot {
    location: Location,
}

impl Spot {
    pub fn new(location: Location) -> Self {
        Self { location }
    }

    /// A path that opens from the working folder.
    pub fn file(&self) -> Option<String> {
        Some(self.location.file.path()?.display().to_string())
    }

    /// The file inside a zip.
    pub fn entry(&self) -> Option<&str> {
        match &self.location.file {
            FileName::Zipped { entry, .. } => Some(entry),
            FileName::Disk(_) | FileName::Stdin | FileName::Output => None,
        }
    }

    pub fn line(&self) -> Option<usize> {
        self.location.line()
    }

    pub fn start(&self) -> Option<Position> {
        self.location.start
    }

    pub fn end(&self) -> Option<Position> {
        self.location.end
    }

    /// Whether the line is one of the file that [`Self::file`] names.
    pub fn has_lines(&self) -> bool {
        matches!(self.location.file, FileName::Disk(_)) && self.line().is_some()
    }

    /// A line of code has no end, and its column says nothing.
    pub fn is_whole_line(&self) -> bool {
        self.start().is_some() && self.end().is_none()
    }

    /// The place under another name for its file.
    pub fn in_file_named(&self, name: &str) -> String {
        match self.start() {
            Some(Position { line, .. }) if self.is_whole_line() => format!("{name}:{line}"),
            Some(Position { line, column }) => format!("{name}:{line}:{column}"),
            None => name.to_owned(),
        }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_file_named(&self.location.file.to_string()))
    }
}
