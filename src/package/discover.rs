//! Finds the packages under a path.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{EVALUATOR, MANIFEST, Side, is_ignored, layout};
use crate::error::{InFile, Result};

/// The outermost packages at or under `path`, in order. Links to folders are not followed.
pub fn discover(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path).in_file(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    Ok(search(path)?.into_iter().map(|found| found.path).collect())
}

pub fn holds_marker(folder: &Path) -> bool {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .any(|item| is_marker(&item.file_name().to_string_lossy()))
}

pub fn is_zip(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && (has_zip_name(path)
            || File::open(path)
                .and_then(|mut file| file.read_exact(&mut magic))
                .is_ok_and(|()| magic == *b"PK\x03\x04"))
}

/// A virtual environment or a build cache, by the file that such folders mark themselves with.
pub(super) fn is_tooling(folder: &Path) -> bool {
    ["pyvenv.cfg", "CACHEDIR.TAG"]
        .iter()
        .any(|tag| folder.join(tag).exists())
}

struct Found {
    path: PathBuf,
    /// It holds a manifest or an evaluator, not just data.
    marked: bool,
}

fn search(folder: &Path) -> Result<Vec<Found>> {
    let itself = |marked| {
        Ok(vec![Found {
            path: folder.to_owned(),
            marked,
        }])
    };
    let mut items = fs::read_dir(folder)
        .and_then(Iterator::collect::<std::io::Result<Vec<_>>>)
        .in_file(folder)?;
    items.retain(|item| !is_ignored(&item.file_name().to_string_lossy()));
    items.sort_by_key(fs::DirEntry::file_name);
    if items
        .iter()
        .any(|item| is_marker(&item.file_name().to_string_lossy()))
    {
        return itself(true);
    }
    let (mut below, mut holds_data) = (Vec::new(), false);
    for item in items {
        let (path, name) = (
            item.path(),
            item.file_name().to_string_lossy().to_lowercase(),
        );
        if item.file_type().is_ok_and(|kind| kind.is_dir()) {
            holds_data |= Side::from_word(&name).is_some()
                || (name == "cases"
                    && Side::BOTH
                        .iter()
                        .any(|side| path.join(side.word()).is_dir()));
            if !is_tooling(&path) {
                // A folder that can't be listed may be a package; opening it reports why.
                below.extend(search(&path).unwrap_or_else(|_| {
                    vec![Found {
                        path,
                        marked: false,
                    }]
                }));
            }
        } else if has_zip_name(&path) {
            below.push(Found {
                path,
                marked: false,
            });
        } else if path.is_dir() && holds_marker(&path) {
            below.push(Found { path, marked: true });
        } else {
            holds_data |= layout::is_known_data(&name);
        }
    }
    if holds_data && !below.iter().any(|found| found.marked) {
        itself(false)
    } else {
        Ok(below)
    }
}

/// The same search over a zip's entry names. Each root ends with a slash, or is empty.
pub(super) fn roots_among<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<&'a str> {
    let split = |name: &'a str| name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let mut roots: BTreeSet<_> = names
        .clone()
        .map(split)
        .filter(|(_, file)| is_marker(file))
        .map(|(folder, _)| folder)
        .collect();
    if roots.is_empty() {
        let data_root = |(folder, file): (&'a str, &str)| {
            let side_folder = ["cases/visible/", "cases/hidden/", "visible/", "hidden/"]
                .into_iter()
                .find(|layout| {
                    format!("/{folder}")
                        .to_ascii_lowercase()
                        .ends_with(&format!("/{layout}"))
                });
            match side_folder {
                Some(layout) => Some(&folder[..folder.len() - layout.len()]),
                None => layout::is_known_data(file).then_some(folder),
            }
        };
        roots = names.map(split).filter_map(data_root).collect();
    }
    let mut outermost: Vec<&str> = roots.into_iter().collect();
    outermost.dedup_by(|inner, outer| inner.starts_with(*outer));
    outermost
}

fn is_marker(name: &str) -> bool {
    name.eq_ignore_ascii_case(MANIFEST) || name.eq_ignore_ascii_case(EVALUATOR)
}

fn has_zip_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outermost_folder_of_a_zip_is_its_root() {
        let roots = |names: &[&'static str]| roots_among(names.iter().copied());
        assert_eq!(
            roots(&["p/evaluate.py", "p/old/problem.json", "readme.txt"]),
            ["p/"]
        );
        assert_eq!(
            roots(&["题/cases/Hidden/1.json", "题/cases/visible/1.json"]),
            ["题/"]
        );
        assert_eq!(roots(&["a/problem.json", "b/problem.json"]), ["a/", "b/"]);
    }
}
