//! Files: their names, and reading them within the limits.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::UTF_8;

use super::{Position, Source};
use crate::error::{Cause, Error, InFile, Limit, Result};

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
        self.to_string().rsplit(['/', '\\', '!']).next().unwrap_or_default().to_owned()
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for FileName {
    fn from(path: &P) -> Self {
        let path = path.as_ref();
        let relative = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty());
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

pub fn read_text(path: &Path) -> Result<Arc<Source>> {
    decode(path.into(), &read_bytes(path)?)
}

pub fn read_stdin() -> Result<Arc<Source>> {
    decode(FileName::Stdin, &read_capped(io::stdin().lock(), 0, &FileName::Stdin)?)
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).in_file(path)?;
    // Opening a named pipe waits for a writer for ever. The shell's `<(command)` already has one.
    if !metadata.is_file() && !path.starts_with("/dev/fd") && path != Path::new("/dev/stdin") {
        return Err(Cause::NotAFile.in_file(path));
    }
    read_capped(File::open(path).in_file(path)?, metadata.len(), &path.into())
}

/// Reads to the end, whatever size was declared, but not past the limit.
pub fn read_capped(reader: impl Read, declared_size: u64, file: &FileName) -> Result<Vec<u8>> {
    let too_large = || Cause::Past(Limit::FileSize).in_file(file.clone());
    if declared_size > Limit::FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(declared_size as usize + 1);
    let size = reader.take(Limit::FILE_BYTES + 1).read_to_end(&mut bytes).in_file(file.clone())?;
    if size as u64 > Limit::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn decode(file: FileName, bytes: &[u8]) -> Result<Arc<Source>> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    // UTF-32, and UTF-16 with no byte-order mark, decode to text with a NUL beside each letter.
    if is_malformed || text.bytes().take(2).any(|byte| byte == 0) {
        let position = text.split_once(char::REPLACEMENT_CHARACTER).map(|(good, _)| Position::after(good.as_bytes()));
        return Err(Error { cause: Cause::NotUnicode, file: Some(file), position });
    }
    Ok(Source::new(file, text.into_owned()))
}
