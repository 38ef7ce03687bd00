//! Why a check could not be made. An error holds facts; `messages` words it.

use std::io;

use crate::location::{FileName, Location, Position};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error {
    pub failure: Failure,
    pub file: Option<FileName>,
    pub position: Option<Position>,
}

#[derive(Debug)]
pub enum Failure {
    Io(io::Error),
    NotAFile,
    Empty,
    NotUnicode,
    Json(Syntax),
    Past(Limit),
    LinkLoop,
    BrokenGzip,
    BrokenZip,
    EncryptedZip,
    SeveralInZip,
    NoPackage,
    EmptyFolder,
    PackageAsResult,
    ResultForBank,
    ResultAndRun,
    NoResultInEnvelope,
    BadGlob(String),
    GlobMatchesNothing(String),
    /// `[data]` in `caselens.toml` names this path.
    OutsidePackage(String),
    Config(ConfigFault),
    NotAReport,
    UnknownRule(String),
    UnknownSolution(String),
    NoTerminal,
    NoSandbox,
    SandboxFailed(String),
    SandboxForbidden,
    NoPython,
    NotAnSdk,
    NoEvaluator,
    NoSolution,
    BadExpectation,
    BadParameters,
    NoArtifactEntry,
    CommandSilent {
        code: Option<i32>,
        stderr: String,
    },
    /// The command behind `--llm` gave no reply.
    LlmFailed {
        code: Option<i32>,
        stderr: String,
    },
    Watch(String),
    Cancelled,
}

/// What is wrong with JSON, in words that quote nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    CutShort,
    ExpectedValue,
    ExpectedKey,
    ExpectedColon,
    ExpectedComma,
    BadEscape,
    RawControl,
    TrailingText,
    TooDeep,
}

/// A bound on input, past which caselens refuses to read on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    FileSize,
    PackageSize,
    Entries,
    Nesting,
    YamlExpansion,
}

impl Limit {
    pub const FILE_BYTES: u64 = 256 << 20;
    pub const PACKAGE_BYTES: u64 = 1 << 30;
    pub const ENTRIES: usize = 100_000;
    pub const NESTING: usize = 128;
}

#[derive(Debug)]
pub enum ConfigFault {
    Toml(String),
    Version(i64),
    NoRule,
    /// An entry bounds a cause, and names none.
    NoCause,
    BlankReason,
}

impl Failure {
    pub fn in_file(self, file: impl Into<FileName>) -> Error {
        Error {
            failure: self,
            file: Some(file.into()),
            position: None,
        }
    }

    pub fn at(self, place: impl Into<Location>) -> Error {
        let location = place.into();
        Error {
            failure: self,
            file: Some(location.file),
            position: location.start,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self {
            failure,
            file: None,
            position: None,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Failure::Io(error).into()
    }
}

impl Error {
    pub fn is_io(&self, kind: io::ErrorKind) -> bool {
        matches!(&self.failure, Failure::Io(error) if error.kind() == kind)
    }
}

/// Names the file that an I/O error is about.
pub trait InFile<T> {
    fn in_file(self, file: impl Into<FileName>) -> Result<T>;
}

impl<T> InFile<T> for io::Result<T> {
    fn in_file(self, file: impl Into<FileName>) -> Result<T> {
        self.map_err(|error| Failure::Io(error).in_file(file))
    }
}
