//! The files of a folder or a zip, behind one face.

mod archive;
mod folder;
mod names;

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use archive::Archive;
pub use archive::ZipShape;
use encoding_rs::UTF_8;
pub use folder::is_tooling;
use itertools::Itertools;
pub use names::is_ignored;

use crate::error::{Failure, InFile, Limit, Result};
use crate::idx::Idx;
use crate::source::file::for_each_chunk;
use crate::source::{FileName, Source, file};

pub struct Tree {
    root: PathBuf,
    zip: Option<Archive>,
    /// In the order of [`by_name`], as are `dot_files`.
    files: Vec<PackageFile>,
    /// Those with a part of their path that starts with a dot. A run gets them, but they are no test data.
    dot_files: Vec<PackageFile>,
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
    Zipped(Idx<archive::Entry>),
    /// A pipe, a socket or a device.
    Special,
    /// A link or a zip entry that leads out of the package, or nowhere.
    Outside,
}

impl PackageFile {
    pub fn is_outside(&self) -> bool {
        matches!(self.content, Content::Outside)
    }

    pub fn is_file(&self) -> bool {
        matches!(self.content, Content::File(_) | Content::Zipped(_))
    }

    /// Whether packing keeps it.
    pub fn is_packed(&self) -> bool {
        names::is_packed(&self.name)
    }

    fn outside(name: String) -> Self {
        Self {
            name,
            size: 0,
            modified: None,
            content: Content::Outside,
        }
    }

    fn is_dot_file(&self) -> bool {
        // What leads outside is to be reported, whatever its name.
        !self.is_outside() && self.name.split('/').any(|part| part.starts_with('.'))
    }
}

impl Tree {
    pub fn open(root: &Path) -> Result<Self> {
        if fs::metadata(root).in_file(root)?.is_dir() {
            return Self::new(root, None, folder::list(root)?);
        }
        let (mut zip, mut files) = Archive::open(root)?;
        zip.enter_package(&mut files)
            .map_err(|failure| failure.in_file(root))?;
        Self::new(root, Some(zip), files)
    }

    /// A zip that is in memory, from its very root.
    pub fn unzip(name: impl AsRef<Path>, bytes: Vec<u8>) -> Result<Self> {
        let (zip, files) = Archive::of_bytes(name.as_ref(), bytes)?;
        Self::new(name.as_ref(), Some(zip), files)
    }

    fn new(root: &Path, zip: Option<Archive>, mut all: Vec<PackageFile>) -> Result<Self> {
        all.sort_by(by_name);
        let (dot_files, files) = all.into_iter().partition(PackageFile::is_dot_file);
        let tree = Self {
            root: root.to_owned(),
            zip,
            files,
            dot_files,
        };
        if let Some(file) = tree.all_files().find(|file| file.size > Limit::FILE_BYTES) {
            return Err(Failure::Past(Limit::FileSize).in_file(tree.file_name(&file.name)));
        }
        if tree.all_files().map(|file| file.size).sum::<u64>() > Limit::PACKAGE_BYTES {
            return Err(Failure::Past(Limit::PackageSize).in_file(root));
        }
        Ok(tree)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// None for a folder.
    pub fn zip_shape(&self) -> Option<ZipShape> {
        self.zip.as_ref().map(|zip| zip.shape)
    }

    /// What may be test data, public text or code. Some entries are no files that can be read.
    pub fn files(&self) -> &[PackageFile] {
        &self.files
    }

    /// Every file that can be read, dot-files too, in one order for a folder and its zip.
    pub fn all_files(&self) -> impl Iterator<Item = &PackageFile> {
        let merged = (self.files.iter()).merge_by(&self.dot_files, |a, b| by_name(a, b).is_le());
        merged.filter(|file| file.is_file())
    }

    /// What a run gets: the files that packing keeps, less those that are removed before judging.
    pub fn judged_files(&self) -> impl Iterator<Item = &PackageFile> {
        self.all_files().filter(|file| names::is_judged(&file.name))
    }

    /// The file of that name, or else one that differs only in letter case.
    pub fn find(&self, name: &str) -> Option<&PackageFile> {
        let compare = |file: &PackageFile| ignoring_case(&file.name, name);
        let first = self.files.partition_point(|file| compare(file).is_lt());
        self.files[first..]
            .iter()
            .take_while(|file| compare(file).is_eq())
            .filter(|file| !file.is_outside())
            .find_or_first(|file| file.name == name)
    }

    /// The file of just that name, as the platform would look for it.
    pub fn exact(&self, name: &str) -> Option<&PackageFile> {
        self.find(name)
            .filter(|file| file.name == name && file.is_file())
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
        match &entry.content {
            Content::File(path) => file::read_text(path),
            _ => file::decode(self.file_name(&entry.name), self.bytes(entry)?),
        }
    }

    /// For code, which says what it has to say in ASCII whatever its encoding.
    pub fn lossy_text(&self, entry: &PackageFile) -> Result<Arc<Source>> {
        let bytes = self.bytes(entry)?;
        let (text, _, _) = UTF_8.decode(&bytes);
        Ok(Source::new(self.file_name(&entry.name), text))
    }

    pub fn bytes(&self, entry: &PackageFile) -> Result<Vec<u8>> {
        let name = self.file_name(&entry.name);
        match (&entry.content, &self.zip) {
            (Content::File(path), _) => file::read_bytes(path),
            (Content::Zipped(index), Some(zip)) => zip.read(*index, entry.size, &name),
            _ => Err(Failure::NotAFile.in_file(name)),
        }
    }

    /// The same bytes a piece at a time, so that they are never all in memory.
    pub fn for_each_chunk(&self, entry: &PackageFile, take: impl FnMut(&[u8])) -> Result<()> {
        let name = self.file_name(&entry.name);
        match (&entry.content, &self.zip) {
            (Content::File(path), _) => {
                let file = File::open(path).in_file(path)?;
                for_each_chunk(file.take(entry.size), take).in_file(path)
            }
            (Content::Zipped(index), Some(zip)) => zip
                .with_entry(*index, |file| {
                    for_each_chunk(file.take(entry.size), take).ok()
                })
                .ok_or_else(|| Failure::BrokenZip.in_file(name)),
            _ => Err(Failure::NotAFile.in_file(name)),
        }
    }
}

/// Names that differ only in letter case lie side by side.
fn by_name(a: &PackageFile, b: &PackageFile) -> Ordering {
    ignoring_case(&a.name, &b.name).then_with(|| a.name.cmp(&b.name))
}

fn ignoring_case(a: &str, b: &str) -> Ordering {
    let lower = |byte: u8| byte.to_ascii_lowercase();
    a.bytes().map(lower).cmp(b.bytes().map(lower))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn a_folder_and_its_zip_list_the_same_files() {
        let own = [".data/key", "a/B.txt", "evaluate.py", "Notes.md"];
        let litter = [
            ".git/HEAD",
            "a/.DS_Store",
            ".cache/CACHEDIR.TAG",
            ".cache/v/1",
            "env/pyvenv.cfg",
        ];
        let scratch = tempfile::tempdir().unwrap();
        let mut zip = ZipWriter::new(File::create(scratch.path().join("p.zip")).unwrap());
        for name in own.into_iter().rev().chain(litter) {
            let path = scratch.path().join("p").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, name).unwrap();
            zip.start_file(format!("p/{name}"), SimpleFileOptions::default())
                .unwrap();
            zip.write_all(name.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        for root in ["p", "p.zip"] {
            let tree = Tree::open(&scratch.path().join(root)).unwrap();
            assert_eq!(tree.all_files().map(|file| &file.name).collect_vec(), own);
        }
    }
}
