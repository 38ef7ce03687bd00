//! The files of a folder or a zip, behind one face.

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use walkdir::WalkDir;
use zip::ZipArchive;

use super::discover;
use crate::error::{Cause, InFile, Limit, Result};
use crate::source::{FileName, Source, file};

pub struct Tree {
    root: PathBuf,
    zip: Option<Zip>,
    /// Sorted by name, whatever its letter case.
    entries: Vec<Entry>,
}

struct Zip {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// The folder around the package, with its final slash.
    wrapper: String,
}

pub struct Entry {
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
        || matches!(name, "__MACOSX" | "__pycache__" | "node_modules" | "Thumbs.db" | "desktop.ini")
}

impl Entry {
    pub fn is_outside(&self) -> bool {
        matches!(self.content, Content::Outside)
    }

    pub fn is_file(&self) -> bool {
        matches!(self.content, Content::File(_) | Content::Zipped(_))
    }

    fn outside(name: String) -> Self {
        Self { name, size: 0, modified: None, content: Content::Outside }
    }
}

impl Tree {
    pub fn open(root: &Path) -> Result<Self> {
        let (zip, mut entries) =
            if fs::metadata(root).in_file(root)?.is_dir() { (None, list_folder(root)?) } else { list_zip(root)? };
        entries.sort_by(|a, b| compare(&a.name, &b.name));
        let tree = Self { root: root.to_owned(), zip, entries };
        if let Some(entry) = tree.entries.iter().find(|entry| entry.size > Limit::FILE_BYTES) {
            return Err(Cause::Past(Limit::FileSize).in_file(tree.file_name(&entry.name)));
        }
        if tree.entries.iter().map(|entry| entry.size).sum::<u64>() > Limit::PACKAGE_BYTES {
            return Err(Cause::Past(Limit::PackageSize).in_file(root));
        }
        Ok(tree)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry of that name, in any letter case.
    pub fn find(&self, name: &str) -> Option<&Entry> {
        let index = self.entries.binary_search_by(|entry| compare(&entry.name, name)).ok()?;
        Some(&self.entries[index]).filter(|entry| !entry.is_outside())
    }

    pub fn file_name(&self, name: &str) -> FileName {
        match &self.zip {
            Some(zip) => FileName::Zipped { zip: self.root.clone(), entry: format!("{}{name}", zip.wrapper) },
            None => (&self.root.join(name)).into(),
        }
    }

    pub fn text(&self, entry: &Entry) -> Result<Arc<Source>> {
        file::decode(self.file_name(&entry.name), self.bytes(entry)?)
    }

    pub fn bytes(&self, entry: &Entry) -> Result<Vec<u8>> {
        let name = self.file_name(&entry.name);
        match (&entry.content, &self.zip) {
            (Content::File(path), _) => file::read_bytes(path),
            (Content::Zipped(index), Some(zip)) => {
                let mut archive = zip.archive.lock().unwrap_or_else(PoisonError::into_inner);
                let broken = || Cause::BrokenZip.in_file(name.clone());
                match file::read_capped(archive.by_index(*index).map_err(|_| broken())?, entry.size, &name) {
                    // The package's size was summed from what the entries declare.
                    Ok(bytes) if bytes.len() as u64 == entry.size => Ok(bytes),
                    Err(error) if matches!(error.cause, Cause::Past(_)) => Err(error),
                    _ => Err(broken()),
                }
            }
            _ => Err(Cause::NotAFile.in_file(name)),
        }
    }
}

fn compare(a: &str, b: &str) -> Ordering {
    a.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
}

fn list_folder(root: &Path) -> Result<Vec<Entry>> {
    let real_root = root.canonicalize().in_file(root)?;
    let name_of = |path: &Path| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    };
    let mut entries = Vec::new();
    let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
    for _ in 0..=Limit::ENTRIES {
        let item = match walk.next() {
            None => return Ok(entries),
            Some(Ok(item)) => item,
            Some(Err(error)) => {
                let path = error.path().unwrap_or(root).to_owned();
                match error.into_io_error() {
                    _ if name_of(&path).split('/').any(is_ignored) => {}
                    Some(error) if error.kind() == io::ErrorKind::NotFound => {
                        // Either a dangling link, or a file that an editor has just renamed.
                        entries.extend(path.is_symlink().then(|| Entry::outside(name_of(&path))));
                    }
                    Some(error) if !path.is_symlink() || error.kind() == io::ErrorKind::PermissionDenied => {
                        return Err(Cause::Io(error).in_file(&path));
                    }
                    _ => return Err(Cause::LinkLoop.in_file(&path)),
                }
                continue;
            }
        };
        let (path, is_folder) = (item.path(), item.file_type().is_dir());
        let ignored = is_ignored(&item.file_name().to_string_lossy()) || (is_folder && discover::is_tooling(path));
        let outside = item.path_is_symlink() && !path.canonicalize().is_ok_and(|real| real.starts_with(&real_root));
        if is_folder && (ignored || outside) {
            walk.skip_current_dir();
        }
        if outside && !ignored {
            entries.push(Entry::outside(name_of(path)));
        } else if let (false, Ok(metadata)) = (ignored || is_folder, item.metadata()) {
            let content = if metadata.is_file() { Content::File(path.to_owned()) } else { Content::Special };
            entries.push(Entry {
                name: name_of(path),
                size: metadata.len(),
                modified: metadata.modified().ok(),
                content,
            });
        }
    }
    Err(Cause::Past(Limit::Entries).in_file(root))
}

fn list_zip(path: &Path) -> Result<(Option<Zip>, Vec<Entry>)> {
    let broken = |_| Cause::BrokenZip.in_file(path);
    if !path.is_file() {
        return Err(Cause::NotAFile.in_file(path));
    }
    let mut archive = ZipArchive::new(BufReader::new(File::open(path).in_file(path)?)).map_err(broken)?;
    if archive.len() > Limit::ENTRIES {
        return Err(Cause::Past(Limit::Entries).in_file(path));
    }
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let item = archive.by_index_raw(index).map_err(broken)?;
        if item.encrypted() {
            return Err(Cause::EncryptedZip.in_file(path));
        }
        let name = String::from_utf8_lossy(item.name_raw()).replace('\\', "/");
        let name = name.trim_start_matches("./").to_owned();
        let escapes = name.starts_with('/') || name.split('/').any(|part| part == ".." || part.ends_with(':'));
        if escapes || item.is_symlink() {
            entries.push(Entry::outside(name));
        } else if !name.is_empty() && !name.ends_with('/') && !name.split('/').any(is_ignored) {
            entries.push(Entry { name, size: item.size(), modified: None, content: Content::Zipped(index) });
        }
    }
    let names = entries.iter().filter(|entry| entry.is_file()).map(|entry| entry.name.as_str());
    let wrapper = match discover::roots_among(names).as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        _ => return Err(Cause::SeveralInZip.in_file(path)),
    };
    entries.retain(|entry| entry.is_outside() || entry.name.starts_with(&wrapper));
    for entry in &mut entries {
        entry.name = entry.name.strip_prefix(&wrapper).unwrap_or(&entry.name).to_owned();
    }
    Ok((Some(Zip { archive: Mutex::new(archive), wrapper }), entries))
}
