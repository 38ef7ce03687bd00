//! Where a person finds something: a file, a line and a column.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FileName {
    Disk(PathBuf),
    Zipped {
        zip: PathBuf,
        entry: String,
    },
    Stdin,
    /// What a process printed.
    Output,
}

impl FileName {
    /// A path that opens from the working folder.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Disk(path) | Self::Zipped { zip: path, .. } => Some(path),
            Self::Stdin | Self::Output => None,
        }
    }

    /// The last part of the name.
    pub fn short(&self) -> String {
        self.to_string()
            .rsplit(['/', '\\', '!'])
            .next()
            .unwrap_or_default()
            .to_owned()
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for FileName {
    fn from(path: &P) -> Self {
        let path = path.as_ref();
        let relative = path
            .strip_prefix(".")
            .ok()
            .filter(|rest| !rest.as_os_str().is_empty());
        Self::Disk(relative.unwrap_or(path).to_owned())
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disk(path) => path.display().fmt(f),
            Self::Zipped { zip, entry } => write!(f, "{}!{entry}", zip.display()),
            Self::Stdin => f.write_str("<stdin>"),
            Self::Output => f.write_str("<output>"),
        }
    }
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const FIRST: Self = Self { line: 1, column: 1 };

    pub fn after(bytes: &[u8]) -> Self {
        Self::FIRST.advanced(bytes)
    }

    pub fn advanced(self, bytes: &[u8]) -> Self {
        let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        match memchr::memrchr(b'\n', bytes) {
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count(),
                column: 1 + characters(&bytes[last + 1..]),
            },
            None => Self {
                column: self.column + characters(bytes),
                ..self
            },
        }
    }
}

/// A file, and a range in it if it has lines. The end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: FileName,
    pub start: Option<Position>,
    pub end: Option<Position>,
}

impl Location {
    pub fn of_file(file: FileName) -> Self {
        Self {
            file,
            start: None,
            end: None,
        }
    }

    pub fn line(&self) -> Option<usize> {
        self.start.map(|start| start.line)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.start {
            Some(Position { line, column }) => write!(f, "{}:{line}:{column}", self.file),
            None => self.file.fmt(f),
        }
    }
}
