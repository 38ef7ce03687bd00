//! Reads a package's files, unpacking those that are gzipped.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::formats::{Contents, Format, text};
use super::names::without_gz;
use super::{PackageFile, Tree};
use crate::error::{Failure, Limit, Result};
use crate::source::{FileName, Source, file};

pub(super) struct Files<'a> {
    pub tree: &'a Tree,
    /// The package's size, with what has been unpacked so far.
    size: AtomicU64,
}

impl<'a> Files<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let size: u64 = tree.files().iter().map(|file| file.size).sum();
        Self {
            tree,
            size: size.into(),
        }
    }

    pub fn bytes(&self, file: &PackageFile) -> Result<Vec<u8>> {
        let bytes = unpack(&self.tree.file_name(&file.name), self.tree.bytes(file)?)?;
        self.count(file.size, bytes.len())?;
        Ok(bytes)
    }

    fn count(&self, packed: u64, unpacked: usize) -> Result<()> {
        let growth = (unpacked as u64).saturating_sub(packed);
        if self.size.fetch_add(growth, Ordering::Relaxed) + growth > Limit::PACKAGE_BYTES {
            return Err(Failure::Past(Limit::PackageSize).in_file(self.tree.root()));
        }
        Ok(())
    }

    pub fn text(&self, file: &PackageFile) -> Result<Arc<Source>> {
        if without_gz(&file.name) == file.name {
            return self.tree.text(file);
        }
        file::decode(self.tree.file_name(&file.name), self.bytes(file)?)
    }

    pub fn contents(&self, file: &PackageFile, format: Format) -> Result<Contents> {
        if format == Format::Text {
            return text::one_case(self, file);
        }
        if format.is_text() {
            return format.read_text(&self.text(file)?);
        }
        let bytes = self.bytes(file)?;
        let size = bytes.len() as u64;
        let contents = format.read(self.tree.file_name(&file.name), bytes)?;
        self.count(size, contents.text.text().len())?;
        Ok(contents)
    }
}

/// The bytes themselves, unless the file is named as a gzip file.
pub(super) fn unpack(file: &FileName, bytes: Vec<u8>) -> Result<Vec<u8>> {
    let name = file.short();
    if without_gz(&name) == name {
        return Ok(bytes);
    }
    file::gunzip(file, &bytes)
}
