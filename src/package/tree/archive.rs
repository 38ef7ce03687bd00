//! Lists and reads a zip. Nothing is unpacked to disk.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

use super::names::is_litter;
use super::{Content, PackageFile};
use crate::error::{Failure, InFile, Limit, Result};
use crate::package::discover;
use crate::source::{FileName, file};

pub struct Archive {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// The folder around the package, with its final slash.
    pub wrapper: String,
}

impl Archive {
    pub fn open(path: &Path) -> Result<(Self, Vec<PackageFile>)> {
        let broken = |_| Failure::BrokenZip.in_file(path);
        if !path.is_file() {
            return Err(Failure::NotAFile.in_file(path));
        }
        let mut archive =
            ZipArchive::new(BufReader::new(File::open(path).in_file(path)?)).map_err(broken)?;
        if archive.len() > Limit::ENTRIES {
            return Err(Failure::Past(Limit::Entries).in_file(path));
        }
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let item = archive.by_index_raw(index).map_err(broken)?;
            if item.encrypted() {
                return Err(Failure::EncryptedZip.in_file(path));
            }
            let name = String::from_utf8_lossy(item.name_raw()).replace('\\', "/");
            let name = name.trim_start_matches("./").to_owned();
            let escapes = name.starts_with('/')
                || name
                    .split('/')
                    .any(|part| part == ".." || part.ends_with(':'));
            if escapes || item.is_symlink() {
                entries.push(PackageFile::outside(name));
            } else if !name.is_empty() && !name.ends_with('/') && !name.split('/').any(is_litter) {
                entries.push(PackageFile {
                    name,
                    size: item.size(),
                    modified: None,
                    content: Content::Zipped(index),
                });
            }
        }
        let names = entries
            .iter()
            .filter(|entry| entry.is_file() && !entry.is_dot_file())
            .map(|entry| entry.name.as_str());
        let wrapper = match discover::roots_among(names).as_slice() {
            [] => String::new(),
            [only] => (*only).to_owned(),
            _ => return Err(Failure::SeveralInZip.in_file(path)),
        };
        entries.retain(|entry| entry.is_outside() || entry.name.starts_with(&wrapper));
        for entry in &mut entries {
            entry.name = entry
                .name
                .strip_prefix(&wrapper)
                .unwrap_or(&entry.name)
                .to_owned();
        }
        Ok((
            Self {
                archive: Mutex::new(archive),
                wrapper,
            },
            entries,
        ))
    }

    pub fn read(&self, index: usize, size: u64, name: FileName) -> Result<Vec<u8>> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let broken = || Failure::BrokenZip.in_file(name.clone());
        match file::read_capped(archive.by_index(index).map_err(|_| broken())?, size, &name) {
            // The package's size was summed from what the entries declare.
            Ok(bytes) if bytes.len() as u64 == size => Ok(bytes),
            Err(error) if matches!(error.failure, Failure::Past(_)) => Err(error),
            _ => Err(broken()),
        }
    }
}
