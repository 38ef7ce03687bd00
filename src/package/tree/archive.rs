//! Lists and reads a zip. Nothing is unpacked to disk.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use foldhash::HashSet;
use zip::ZipArchive;
use zip::read::ZipFile;

use super::names::{TOOLING_TAGS, is_litter};
use super::{Content, PackageFile};
use crate::error::{Failure, InFile, Limit, Result};
use crate::idx::Idx;
use crate::package::discover;
use crate::source::{FileName, file};

pub(super) struct Archive {
    archive: Mutex<ZipArchive<Box<dyn Stream>>>,
    /// The folder around the package, with its final slash.
    pub wrapper: String,
    pub shape: ZipShape,
}

/// What the platform judges a zip by, before it looks inside the files.
#[derive(Clone, Copy)]
pub struct ZipShape {
    pub bytes: u64,
    /// Folders and litter count too.
    pub entries: usize,
    pub has_backslashes: bool,
}

/// What a zip numbers: a file, a folder or a link.
pub(super) enum Entry {}

trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

impl Archive {
    pub fn open(path: &Path) -> Result<(Self, Vec<PackageFile>)> {
        if !path.is_file() {
            return Err(Failure::NotAFile.in_file(path));
        }
        let file = File::open(path).in_file(path)?;
        let size = file.metadata().in_file(path)?.len();
        Self::list(Box::new(BufReader::new(file)), size).map_err(|failure| failure.in_file(path))
    }

    pub fn of_bytes(name: &Path, bytes: Vec<u8>) -> Result<(Self, Vec<PackageFile>)> {
        let size = bytes.len() as u64;
        Self::list(Box::new(Cursor::new(bytes)), size).map_err(|failure| failure.in_file(name))
    }

    fn list(
        stream: Box<dyn Stream>,
        bytes: u64,
    ) -> std::result::Result<(Self, Vec<PackageFile>), Failure> {
        let mut archive = ZipArchive::new(stream).map_err(|_| Failure::BrokenZip)?;
        if archive.len() > Limit::ENTRIES {
            return Err(Failure::Past(Limit::Entries));
        }
        let mut shape = ZipShape {
            bytes,
            entries: archive.len(),
            has_backslashes: false,
        };
        let mut files = Vec::new();
        for index in 0..archive.len() {
            let entry = archive
                .by_index_raw(index)
                .map_err(|_| Failure::BrokenZip)?;
            if entry.encrypted() {
                return Err(Failure::EncryptedZip);
            }
            // In a name that is not UTF-8, that byte may be half of a Chinese character.
            shape.has_backslashes |=
                str::from_utf8(entry.name_raw()).is_ok_and(|name| name.contains('\\'));
            files.extend(file_of(&entry, Idx::new(index)));
        }
        let archive = Self {
            archive: Mutex::new(archive),
            wrapper: String::new(),
            shape,
        };
        Ok((archive, files))
    }

    /// Keeps the files of the one package in the zip, and names them from its root.
    pub fn enter_package(
        &mut self,
        files: &mut Vec<PackageFile>,
    ) -> std::result::Result<(), Failure> {
        let listed = files
            .iter()
            .filter(|file| file.is_file() && !file.is_dot_file());
        self.wrapper = match discover::roots_among(listed.map(|file| file.name.as_str()))[..] {
            [] => String::new(),
            [only] => only.to_owned(),
            _ => return Err(Failure::SeveralInZip),
        };
        files.retain_mut(|file| match file.name.strip_prefix(&self.wrapper) {
            Some(inside) => {
                file.name = inside.to_owned();
                true
            }
            None => file.is_outside(),
        });
        drop_tooling(files);
        Ok(())
    }

    pub fn read(&self, index: Idx<Entry>, size: u64, name: &FileName) -> Result<Vec<u8>> {
        match self.with_entry(index, |entry| Some(file::read_capped(entry, size, name))) {
            // The package's size was summed from what the entries declare.
            Some(Ok(bytes)) if bytes.len() as u64 == size => Ok(bytes),
            Some(Err(error)) if matches!(error.failure, Failure::Past(_)) => Err(error),
            _ => Err(Failure::BrokenZip.in_file(name.clone())),
        }
    }

    /// None if the entry is broken.
    pub fn with_entry<T>(
        &self,
        index: Idx<Entry>,
        read: impl FnOnce(&mut dyn Read) -> Option<T>,
    ) -> Option<T> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let mut entry = archive.by_index(index.get()).ok()?;
        read(&mut entry)
    }
}

/// As the walk of a folder does, so that both list the same files.
fn drop_tooling(files: &mut Vec<PackageFile>) {
    let tooling: HashSet<_> = files
        .iter()
        .filter_map(|file| file.name.rsplit_once('/'))
        .filter(|(_, name)| TOOLING_TAGS.contains(name))
        .map(|(folder, _)| folder.to_owned())
        .collect();
    files.retain(|file| {
        let mut slashes = file.name.match_indices('/');
        !slashes.any(|(slash, _)| tooling.contains(&file.name[..slash]))
    });
}

/// None for a folder, and for litter.
fn file_of(entry: &ZipFile<'_, impl Read>, index: Idx<Entry>) -> Option<PackageFile> {
    let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
    let name = name.trim_start_matches("./").to_owned();
    let climbs = |part: &str| part == ".." || part.ends_with(':');
    if name.starts_with('/') || name.split('/').any(climbs) || entry.is_symlink() {
        return Some(PackageFile::outside(name));
    }
    if name.is_empty() || name.ends_with('/') || name.split('/').any(is_litter) {
        return None;
    }
    Some(PackageFile {
        name,
        size: entry.size(),
        modified: entry.last_modified().and_then(system_time),
        content: Content::Zipped(index),
    })
}

/// A zip keeps local time. Tools that keep none write the earliest that it can hold.
fn system_time(time: zip::DateTime) -> Option<SystemTime> {
    let [month, day, hour, minute, second] = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ]
    .map(u8::cast_signed);
    let local = jiff::civil::DateTime::new(
        time.year().cast_signed(),
        month,
        day,
        hour,
        minute,
        second,
        0,
    );
    let timestamp = jiff::tz::TimeZone::system()
        .to_timestamp(local.ok()?)
        .ok()?;
    SystemTime::try_from(timestamp)
        .ok()
        .filter(|_| time != zip::DateTime::default())
}
