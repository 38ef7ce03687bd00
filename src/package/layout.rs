//! Decides from its name what each file of a package is.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::formats::{self, Format};
use super::{
    MANIFEST, Manifest, Mode, PackageFile, SAVED_RESULTS, STATEMENT, SUBMISSIONS, Side, Tree,
    Unread,
};
use crate::error::{Failure, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// A database may leave the side to its tables.
    Data(Option<Side>, Format),
    Statement,
    Handout,
    Code,
    Unread(Unread),
    Private,
}

/// Names for test data, from `--visible` and `--hidden`.
#[derive(Clone, Default)]
pub struct Globs(Vec<(Side, GlobMatcher)>);

impl Globs {
    pub fn new(visible: &[String], hidden: &[String]) -> Result<Self> {
        let patterns = hidden
            .iter()
            .map(|glob| (Side::Hidden, glob))
            .chain(visible.iter().map(|glob| (Side::Visible, glob)));
        let compile = |(side, glob): (Side, &String)| {
            let built = GlobBuilder::new(glob.trim_start_matches("./").trim_end_matches('/'))
                .case_insensitive(true)
                .build();
            Ok((
                side,
                built
                    .map_err(|_| Failure::BadGlob(glob.clone()))?
                    .compile_matcher(),
            ))
        };
        patterns.map(compile).collect::<Result<_>>().map(Self)
    }

    /// A glob may name the file, its path or a folder that it is in.
    fn matches(glob: &GlobMatcher, name: &str) -> bool {
        let path = Path::new(name);
        path.ancestors().any(|path| glob.is_match(path))
            || path.file_name().is_some_and(|file| glob.is_match(file))
    }

    fn side_of(&self, name: &str) -> Option<Side> {
        self.0
            .iter()
            .find(|(_, glob)| Self::matches(glob, name))
            .map(|(side, _)| *side)
    }
}

pub(super) fn classify<'a>(
    tree: &'a Tree,
    manifest: &Manifest,
    globs: &Globs,
    result: Option<&Path>,
) -> Result<Vec<(&'a PackageFile, Use)>> {
    let entries = tree.files();
    if let Some((_, idle)) = globs
        .0
        .iter()
        .find(|(_, glob)| !entries.iter().any(|e| Globs::matches(glob, &e.name)))
    {
        return Err(Failure::GlobMatchesNothing(idle.glob().to_string()).in_file(tree.root()));
    }
    let result = result.and_then(|result| {
        let inside = result
            .canonicalize()
            .ok()?
            .strip_prefix(tree.root().canonicalize().ok()?)
            .ok()?
            .to_owned();
        Some(inside)
    });
    let usage = |entry: &PackageFile| {
        if result.as_deref() == Some(Path::new(&entry.name)) {
            Use::Private
        } else if entry.is_outside() {
            Use::Unread(Unread::LeadsOutside)
        } else if formats::input_of(tree, entry).is_some() {
            // An answer file is read with its input.
            Use::Private
        } else {
            use_of(
                &entry.name.to_lowercase(),
                manifest,
                globs.side_of(&entry.name),
            )
        }
    };
    Ok(entries.iter().map(|entry| (entry, usage(entry))).collect())
}

fn use_of(name: &str, manifest: &Manifest, given_side: Option<Side>) -> Use {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let extension = extension(file);
    if given_side.is_none() {
        match name {
            MANIFEST => return Use::Private,
            _ if SAVED_RESULTS.contains(&name) || name.starts_with(SUBMISSIONS) => {
                return Use::Private;
            }
            _ if name == STATEMENT || (name.starts_with("statement") && extension == "md") => {
                return Use::Statement;
            }
            _ if name == "ui.html" || name == manifest.template.to_lowercase() => {
                return Use::Handout;
            }
            _ if extension == "py" && !file.contains("solution") => return Use::Code,
            _ if matches!(extension, "py" | "md" | "sh" | "toml") => return Use::Private,
            _ => {}
        }
    }
    let folder_side = folder.rsplit('/').find_map(Side::from_word);
    let side = given_side.or(folder_side).or_else(|| side_of_name(file));
    // A text file is one case among its like, and a list of cases when it stands alone.
    let among_like = folder_side.is_some()
        || (given_side.is_some() && file.contains(|c: char| c.is_ascii_digit()));
    match (side, Format::of(extension, among_like)) {
        (_, Some(Format::Sqlite)) => Use::Data(side, Format::Sqlite),
        (Some(_), Some(format)) => Use::Data(side, format),
        (Some(_), None) if given_side.is_some() && !is_binary(file) => {
            Use::Data(side, Format::Lines)
        }
        (Some(Side::Hidden), None) => Use::Unread(Unread::UnknownFormat),
        (None, _) if file.ends_with("-wal") => Use::Unread(Unread::UnknownFormat),
        (None, format) if looks_like_tests(name, extension, manifest.mode) => {
            Use::Unread(if format.is_some() {
                Unread::UnknownSide
            } else {
                Unread::UnknownFormat
            })
        }
        _ => Use::Private,
    }
}

fn side_of_name(file: &str) -> Option<Side> {
    Side::BOTH
        .into_iter()
        .find(|side| file.starts_with(side.word()))
}

fn looks_like_tests(name: &str, extension: &str, mode: Mode) -> bool {
    const HINTS: [&str; 14] = [
        "hidden", "visible", "test", "case", "answer", "label", "gold", "secret", "private",
        "question", "测试", "用例", "答案", "隐藏",
    ];
    let for_contestants = ["train", "submission"]
        .iter()
        .any(|word| name.contains(word));
    match extension {
        "jsonl" | "ndjson" | "csv" | "tsv" | "in" | "out" | "ans" => !for_contestants,
        "json" | "yaml" | "yml" | "txt" | "xml" | "xlsx" | "xls" | "parquet" | "npy" | "npz"
        | "pkl" | "gz" | "zip" => {
            mode == Mode::Objective || HINTS.iter().any(|hint| name.contains(hint))
        }
        _ => false,
    }
}

/// Whether a file of this lower-case name makes its folder a package.
pub(super) fn is_known_data(file: &str) -> bool {
    match Format::of(extension(file), false) {
        Some(Format::Sqlite) => true,
        format => format.is_some() && side_of_name(file).is_some(),
    }
}

pub(super) fn is_binary(name: &str) -> bool {
    const BINARY: &str = "bin dat npy npz pkl pickle pt pth onnx safetensors h5 parquet arrow xls xlsx \
                          png jpg jpeg gif bmp webp wav mp3 flac mp4 pdf zip gz tar";
    BINARY
        .split(' ')
        .any(|binary| extension(name).eq_ignore_ascii_case(binary))
}

fn extension(file: &str) -> &str {
    file.rsplit_once('.').map_or("", |(_, extension)| extension)
}
