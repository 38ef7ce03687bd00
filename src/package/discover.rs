//! Finds the packages under a path.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::tree::is_tooling;
use super::{EVALUATOR, MANIFEST, Side, is_ignored, layout};
use crate::error::{InFile, Result};

struct Found {
    path: PathBuf,
    /// It holds a manifest or an evaluator, not just data.
    is_marked: bool,
}

/// The outermost packages at or under `path`, in order. Links to folders are not searched.
pub fn discover(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path).in_file(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    Ok(search(path)?.into_iter().map(|found| found.path).collect())
}

pub fn holds_marker(folder: &Path) -> bool {
    let mut items = fs::read_dir(folder).into_iter().flatten().flatten();
    items.any(|item| is_marker(&item.file_name().to_string_lossy()))
}

pub fn is_zip(path: &Path) -> bool {
    let starts_like_one = || {
        let mut magic = [0; 4];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
        read.is_ok() && magic == *b"PK\x03\x04"
    };
    path.is_file() && (has_zip_name(path) || starts_like_one())
}

impl Found {
    fn marked(path: PathBuf) -> Vec<Self> {
        let is_marked = true;
        vec![Self { path, is_marked }]
    }

    fn unmarked(path: PathBuf) -> Vec<Self> {
        let is_marked = false;
        vec![Self { path, is_marked }]
    }
}

fn search(folder: &Path) -> Result<Vec<Found>> {
    let items = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut items = items.in_file(folder)?;
    let name_of = |item: &fs::DirEntry| item.file_name().to_string_lossy().into_owned();
    items.retain(|item| !is_ignored(&name_of(item)));
    if items.iter().any(|item| is_marker(&name_of(item))) {
        return Ok(Found::marked(folder.to_owned()));
    }
    items.sort_by_key(fs::DirEntry::file_name);
    let mut below = Vec::new();
    let mut holds_data = false;
    for item in items {
        let path = item.path();
        let name = name_of(&item).to_lowercase();
        if item.file_type().is_ok_and(|kind| kind.is_dir()) {
            holds_data |= is_data_folder(&name, &path);
            if !is_tooling(&path) {
                // A folder that can't be listed may be a package; opening it reports why.
                below.extend(search(&path).unwrap_or_else(|_| Found::unmarked(path)));
            }
        } else if has_zip_name(&path) {
            below.extend(Found::unmarked(path));
        } else if path.is_dir() && holds_marker(&path) {
            below.extend(Found::marked(path));
        } else {
            holds_data |= layout::is_known_data(&name);
        }
    }
    if holds_data && !below.iter().any(|found| found.is_marked) {
        return Ok(Found::unmarked(folder.to_owned()));
    }
    Ok(below)
}

fn is_data_folder(name: &str, path: &Path) -> bool {
    let holds_a_side = || (Side::BOTH.iter()).any(|side| path.join(side.word()).is_dir());
    Side::from_word(name).is_some() || (name == "cases" && holds_a_side())
}

/// The same search over a zip's entry names. Each root ends with a slash, or is empty.
pub(super) fn roots_among<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<&'a str> {
    let marked = (names.clone().map(split_folder)).filter(|(_, file)| is_marker(file));
    let mut roots: BTreeSet<_> = marked.map(|(folder, _)| folder).collect();
    if roots.is_empty() {
        roots = names.filter_map(root_of_data).collect();
    }
    let mut outermost: Vec<&str> = roots.into_iter().collect();
    outermost.dedup_by(|inner, outer| inner.starts_with(*outer));
    outermost
}

fn root_of_data(name: &str) -> Option<&str> {
    let (folder, file) = split_folder(name);
    let rooted = format!("/{folder}").to_ascii_lowercase();
    let side_folder = ["/cases/visible/", "/cases/hidden/", "/visible/", "/hidden/"]
        .into_iter()
        .find_map(|layout| rooted.strip_suffix(layout));
    match side_folder {
        Some(above) => Some(&folder[..above.len()]),
        None => layout::is_known_data(file).then_some(folder),
    }
}

/// The folder keeps its final slash.
fn split_folder(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('/').map_or(0, |slash| slash + 1))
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
