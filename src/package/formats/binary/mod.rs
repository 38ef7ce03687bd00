//! Formats that are no text. Each is written out as JSON or CSV, and read as that.

mod arrays;
mod npy;
mod parquet;
mod pickle;
mod xlsx;

use std::io::Cursor;
use std::sync::Arc;

use base64::prelude::*;
use zip::ZipArchive;

pub use parquet::is_panic_expected;

use super::{Contents, Storage};
use crate::error::{Failure, Limit, Result, Syntax};
use crate::package::{Flaw, FlawKind, Malformed, Unread};
use crate::source::{Derived, FileName, Place, Source, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Npy,
    Npz,
    Pickle,
    Parquet,
    Xlsx,
}

/// Why a file was not read.
#[derive(Debug, PartialEq, Eq)]
enum Fault {
    Broken,
    /// Only running its code would tell what it holds.
    Objects,
    /// It is within the limits, and its text would not be.
    TooLong,
    Past(Limit),
}

type Read<T> = std::result::Result<T, Fault>;

/// The text that a file is written out as.
#[derive(Default)]
struct Dump(String);

impl Binary {
    pub fn of(extension: &str) -> Option<Self> {
        Some(match extension {
            "npy" => Self::Npy,
            "npz" => Self::Npz,
            "pkl" | "pickle" => Self::Pickle,
            "parquet" => Self::Parquet,
            "xlsx" | "xlsm" => Self::Xlsx,
            _ => return None,
        })
    }

    /// Whether the format is for tables alone, and never for a model's weights.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Parquet | Self::Xlsx)
    }

    /// All of a file as one JSON value. None for a table, and for what can't be read.
    pub fn value(self, file: &FileName, bytes: &[u8]) -> Option<Place> {
        self.to_json(file, bytes).ok()
    }

    fn to_json(self, file: &FileName, bytes: &[u8]) -> Read<Place> {
        let mut out = Dump::default();
        match self {
            Self::Npy => npy::write(bytes, &mut out)?,
            Self::Npz => npy::write_archive(bytes, &mut out)?,
            Self::Pickle => pickle::write(bytes, &mut out)?,
            Self::Parquet | Self::Xlsx => return Err(Fault::Objects),
        }
        match json::parse(&out.finish(file).whole()) {
            Ok(document) => Ok(document.root),
            Err(error) if error.syntax == Syntax::TooDeep => Err(Fault::Past(Limit::Nesting)),
            Err(_) => Err(Fault::Broken),
        }
    }

    pub(super) fn read(self, file: &FileName, bytes: Vec<u8>, bare_name: &str) -> Result<Contents> {
        let read = match self {
            Self::Npy | Self::Npz | Self::Pickle => {
                (self.to_json(file, &bytes)).and_then(|root| arrays::split(&root, bare_name))
            }
            Self::Parquet => parquet::read(file, bytes),
            Self::Xlsx => xlsx::read(file, &bytes),
        };
        let kind = match read {
            Ok(mut contents) => {
                for part in &mut contents.parts {
                    part.storage = Storage::Binary;
                }
                return Ok(contents);
            }
            Err(Fault::Past(limit)) => return Err(Failure::Past(limit).in_file(file.clone())),
            Err(Fault::Broken) => FlawKind::Malformed(Malformed::Binary),
            Err(Fault::Objects) => FlawKind::Unread(Unread::Objects),
            Err(Fault::TooLong) => FlawKind::Unread(Unread::TooLong),
        };
        let mut contents = Contents::new(&Dump::default().finish(file));
        contents.flaws.push(Flaw::in_file(kind, file.clone()));
        Ok(contents)
    }
}

impl Dump {
    fn push(&mut self, text: &str) -> Read<()> {
        if (self.0.len() + text.len()) as u64 > Limit::FILE_BYTES {
            return Err(Fault::TooLong);
        }
        self.0.push_str(text);
        Ok(())
    }

    fn string(&mut self, text: &str) -> Read<()> {
        self.push("\"")?;
        self.push(&json::escape(text))?;
        self.push("\"")
    }

    /// As text if they are some, and else as they travel in a call.
    fn bytes(&mut self, bytes: &[u8]) -> Read<()> {
        match str::from_utf8(bytes) {
            Ok(text) => self.string(text),
            Err(_) => self.string(&BASE64_STANDARD.encode(bytes)),
        }
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T) -> Read<()>,
    ) -> Read<()> {
        self.between(["[", "]"], items, write)
    }

    fn object<T>(
        &mut self,
        members: impl IntoIterator<Item = (impl AsRef<str>, T)>,
        mut write: impl FnMut(&mut Self, T) -> Read<()>,
    ) -> Read<()> {
        self.between(["{", "}"], members, |out, (name, value)| {
            out.string(name.as_ref())?;
            out.push(": ")?;
            write(out, value)
        })
    }

    fn between<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Read<()>,
    ) -> Read<()> {
        self.push(open)?;
        for (position, item) in items.into_iter().enumerate() {
            self.push(if position == 0 { "" } else { "," })?;
            write(self, item)?;
        }
        self.push(close)
    }

    fn finish(self, file: &FileName) -> Arc<Source> {
        Derived::standing_for(file.clone(), self.0)
    }
}

/// A zip whose entries are within the limit of one file together.
fn open_zip(bytes: &[u8]) -> Read<ZipArchive<Cursor<&[u8]>>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let mut size = 0_u64;
    for index in 0..zip.len() {
        size = size.saturating_add(zip.by_index_raw(index).map_err(broken)?.size());
    }
    if size > Limit::FILE_BYTES {
        return Err(Fault::Past(Limit::FileSize));
    }
    Ok(zip)
}

fn broken<E>(_: E) -> Fault {
    Fault::Broken
}
