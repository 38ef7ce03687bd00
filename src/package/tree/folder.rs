//! Lists a folder. Links are followed only while they stay inside it.

use std::io::ErrorKind;
use std::path::Path;

use walkdir::WalkDir;

use super::names::is_litter;
use super::{Content, PackageFile, is_ignored};
use crate::error::{Failure, InFile, Limit, Result};
use crate::package::discover;

pub fn list(root: &Path) -> Result<Vec<PackageFile>> {
    let real_root = root.canonicalize().in_file(root)?;
    let mut entries = Vec::new();
    let mut walk = WalkDir::new(root)
        .min_depth(1)
        .follow_links(true)
        .into_iter();
    for _ in 0..=Limit::ENTRIES {
        let item = match walk.next() {
            None => return Ok(entries),
            Some(Ok(item)) => item,
            Some(Err(error)) => {
                entries.extend(unreachable_entry(root, error)?);
                continue;
            }
        };
        let (path, is_folder) = (item.path(), item.file_type().is_dir());
        let ignored = is_litter(&item.file_name().to_string_lossy())
            || (is_folder && discover::is_tooling(path));
        let outside = item.path_is_symlink()
            && !path
                .canonicalize()
                .is_ok_and(|real| real.starts_with(&real_root));
        if is_folder && (ignored || outside) {
            walk.skip_current_dir();
        }
        if ignored {
            continue;
        }
        let name = name_of(root, path);
        if outside {
            entries.push(PackageFile::outside(name));
        } else if !is_folder && let Ok(metadata) = item.metadata() {
            let content = if metadata.is_file() {
                Content::File(path.to_owned())
            } else {
                Content::Special
            };
            entries.push(PackageFile {
                name,
                size: metadata.len(),
                modified: metadata.modified().ok(),
                content,
            });
        }
    }
    Err(Failure::Past(Limit::Entries).in_file(root))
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
    let parts: Vec<_> = path
        .strip_prefix(root)
        .unwrap_or(path)
        .iter()
        .map(|part| part.to_string_lossy())
        .collect();
    parts.join("/")
}
