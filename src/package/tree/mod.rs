//! The files of a folder or a zip, behind one face.

mod archive;
mod folder;

use std::cmp::Ordering;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use archive::Archive;

use crate::error::{Failure, InFile, Limit, Result};
use crate::source::{FileName, Source, file};

pub struct Tree {
    root: PathBuf,
    zip: Option<Archive>,
    /// Sorted by name, whatever its letter case.
    entries: Vec<PackageFile>,
}

pub struct PackageFile {
    /// The path from the package's root, with `/`. It never has a `..` unless the entry is outside.
    pub name: String,
    pub size: u64,
    pub modified: Option<SystemTime>,
    content: Content,
}

enum Content {
    File(PathBuf),
    Zipped(usize),
    /// A pipe, a socket or a device.
    Special,
    /// A link or a zip entry that leads out of the package, or nowhere.
    Outside,
}

/// What editors, archivers and tools leave beside a package's own files.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || matches!(
            name,
            "__MACOSX" | "__pycache__" | "node_modules" | "Thumbs.db" | "desktop.ini"
        )
}

impl PackageFile {
    pub fn is_outside(&self) -> bool {
        matches!(self.content, Content::Outside)
    }

    pub fn is_file(&self) -> bool {
        matches!(self.content, Content::File(_) | Content::Zipped(_))
    }

    fn outside(name: String) -> Self {
        Self {
            name,
            size: 0,
            modified: None,
            content: Content::Outside,
        }
    }
}

impl Tree {
    pub fn open(root: &Path) -> Result<Self> {
        let (zip, mut entries) = if fs::metadata(root).in_file(root)?.is_dir() {
            (None, folder::list(root)?)
        } else {
            let (zip, entries) = Archive::open(root)?;
            (Some(zip), entries)
        };
        entries.sort_by(|a, b| compare(&a.name, &b.name));
        let tree = Self {
            root: root.to_owned(),
            zip,
            entries,
        };
        if let Some(entry) = tree
            .entries
            .iter()
            .find(|entry| entry.size > Limit::FILE_BYTES)
        {
            return Err(Failure::Past(Limit::FileSize).in_file(tree.file_name(&entry.name)));
        }
        if tree.entries.iter().map(|entry| entry.size).sum::<u64>() > Limit::PACKAGE_BYTES {
            return Err(Failure::Past(Limit::PackageSize).in_file(root));
        }
        Ok(tree)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn files(&self) -> &[PackageFile] {
        &self.entries
    }

    /// The entry of that name, in any letter case.
    pub fn find(&self, name: &str) -> Option<&PackageFile> {
        let index = self
            .entries
            .binary_search_by(|entry| compare(&entry.name, name))
            .ok()?;
        Some(&self.entries[index]).filter(|entry| !entry.is_outside())
    }

    pub fn file_name(&self, name: &str) -> FileName {
        match &self.zip {
            Some(zip) => FileName::Zipped {
                zip: self.root.clone(),
                entry: format!("{}{name}", zip.wrapper),
            },
            None => (&self.root.join(name)).into(),
        }
    }

    pub fn text(&self, entry: &PackageFile) -> Result<Arc<Source>> {
        file::decode(self.file_name(&entry.name), &self.bytes(entry)?)
    }

    pub fn bytes(&self, entry: &PackageFile) -> Result<Vec<u8>> {
        let name = self.file_name(&entry.name);
        match (&entry.content, &self.zip) {
            (Content::File(path), _) => file::read_bytes(path),
            (Content::Zipped(index), Some(zip)) => zip.read(*index, entry.size, name),
            _ => Err(Failure::NotAFile.in_file(name)),
        }
    }
}

fn compare(a: &str, b: &str) -> Ordering {
    a.bytes()
        .map(|byte| byte.to_ascii_lowercase())
        .cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
}
