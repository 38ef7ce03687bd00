//! Lists a folder. Links are followed only while they stay inside it.

use std::io::ErrorKind;
use std::path::Path;

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::names::{TOOLING_TAGS, is_litter};
use super::{Content, PackageFile, is_ignored};
use crate::error::{Failure, InFile, Limit, Result};

pub(super) fn list(root: &Path) -> Result<Vec<PackageFile>> {
    let real_root = root.canonicalize().in_file(root)?;
    let mut files = Vec::new();
    let mut walk = WalkDir::new(root)
        .min_depth(1)
        .follow_links(true)
        .into_iter();
    for _ in 0..=Limit::ENTRIES {
        let item = match walk.next() {
            None => return Ok(files),
            Some(Ok(item)) => item,
            Some(Err(error)) => {
                files.extend(unreachable_entry(root, error)?);
                continue;
            }
        };
        let is_folder = item.file_type().is_dir();
        let is_foreign = is_litter(&item.file_name().to_string_lossy())
            || (is_folder && is_tooling(item.path()));
        let is_outside = leads_outside(&item, &real_root);
        if is_folder && (is_foreign || is_outside) {
            walk.skip_current_dir();
        }
        if is_foreign {
            continue;
        }
        if is_outside {
            files.extend(outside(name_of(root, item.path())));
        } else if !is_folder {
            files.extend(file_of(root, item));
        }
    }
    Err(Failure::Past(Limit::Entries).in_file(root))
}

/// Whether a folder is a virtual environment or a tool's cache.
pub fn is_tooling(folder: &Path) -> bool {
    TOOLING_TAGS.iter().any(|tag| folder.join(tag).exists())
}

fn leads_outside(item: &DirEntry, real_root: &Path) -> bool {
    let stays_inside =
        || (item.path().canonicalize()).is_ok_and(|real| real.starts_with(real_root));
    item.path_is_symlink() && !stays_inside()
}

/// Tools keep such links under dotted names, and no test data is looked for there.
fn outside(name: String) -> Option<PackageFile> {
    (!name.split('/').any(is_ignored)).then(|| PackageFile::outside(name))
}

/// None if it has gone since the folder was read.
fn file_of(root: &Path, item: DirEntry) -> Option<PackageFile> {
    let metadata = item.metadata().ok()?;
    Some(PackageFile {
        name: name_of(root, item.path()),
        size: metadata.len(),
        modified: metadata.modified().ok(),
        content: if metadata.is_file() {
            Content::File(item.into_path())
        } else {
            Content::Special
        },
    })
}

/// What to list for a path that the walk could not enter.
fn unreachable_entry(root: &Path, error: walkdir::Error) -> Result<Option<PackageFile>> {
    let path = error.path().unwrap_or(root).to_owned();
    let name = name_of(root, &path);
    match error.into_io_error() {
        _ if name.split('/').any(is_ignored) => Ok(None),
        // Either a dangling link, or a file that an editor has just renamed.
        Some(error) if error.kind() == ErrorKind::NotFound => {
            Ok(path.is_symlink().then(|| PackageFile::outside(name)))
        }
        Some(error) if !path.is_symlink() || error.kind() == ErrorKind::PermissionDenied => {
            Err(Failure::Io(error).in_file(&path))
        }
        _ => Err(Failure::LinkLoop.in_file(&path)),
    }
}

fn name_of(root: &Path, path: &Path) -> String {
    let inside = path.strip_prefix(root).unwrap_or(path);
    inside.iter().map(|part| part.to_string_lossy()).join("/")
}
