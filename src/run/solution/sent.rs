//! What a contestant would send, before the platform does anything to it.

use std::path::Path;

use super::{Files, entry_among};
use crate::error::Result;
use crate::package::{Mode, Package, PackageFile, Submission, Tree};
use crate::source::{FileName, file};

const REFERENCES: [&str; 4] = [
    "reference_solution.py",
    "standard_solution.py",
    "solution.py",
    "submission_sample.py",
];

pub(super) struct Sent {
    pub name: String,
    pub file: FileName,
    pub content: Content,
}

pub(super) enum Content {
    File(Vec<u8>),
    Folder(Files),
}

impl Sent {
    pub fn on_disk(path: &Path) -> Result<Self> {
        let content = if path.is_dir() {
            Content::Folder(files_of(&Tree::open(path)?)?)
        } else {
            Content::File(file::read_bytes(path)?)
        };
        Ok(Self {
            name: stem(path),
            file: path.into(),
            content,
        })
    }

    /// The submissions and the reference solutions; or else the template.
    pub fn in_package(package: &Package) -> Result<Vec<Self>> {
        let tree = &package.tree;
        let mut all = Vec::new();
        for submission in Submission::all(tree) {
            all.push(Self::of_submission(tree, &submission)?);
        }
        if package.manifest.mode == Mode::Prediction {
            return Ok(all);
        }
        for reference in REFERENCES.into_iter().filter_map(|name| tree.find(name)) {
            all.push(Self::of_file(tree, reference)?);
        }
        match tree.find(&package.manifest.template) {
            Some(template) if all.is_empty() => Ok(vec![Self::of_file(tree, template)?]),
            _ => Ok(all),
        }
    }

    /// The Python file that is loaded, where the setter can open it.
    pub fn entry_file(&self) -> Option<FileName> {
        match (&self.content, &self.file) {
            (Content::File(_), file) => file.short().ends_with(".py").then(|| file.clone()),
            (Content::Folder(files), FileName::Disk(folder)) => {
                let only = files.first().filter(|_| files.len() == 1);
                let entry = entry_among(files).or(only.map(|(name, _)| name.as_str()))?;
                Some(FileName::Disk(folder.join(entry)))
            }
            (Content::Folder(_), _) => None,
        }
    }

    fn of_submission(tree: &Tree, submission: &Submission<'_>) -> Result<Self> {
        if let Some(file) = submission.lone_file() {
            return Self::of_file(tree, file);
        }
        let mut files = Files::new();
        for file in &submission.files {
            files.push((submission.name_of(file).to_owned(), tree.bytes(file)?));
        }
        let file = tree.file_name(submission.path);
        Ok(Self {
            name: file.short(),
            file,
            content: Content::Folder(files),
        })
    }

    fn of_file(tree: &Tree, file: &PackageFile) -> Result<Self> {
        Ok(Self {
            name: stem(Path::new(&file.name)),
            file: tree.file_name(&file.name),
            content: Content::File(tree.bytes(file)?),
        })
    }
}

pub(super) fn files_of(tree: &Tree) -> Result<Files> {
    tree.all_files()
        .map(|file| Ok((file.name.clone(), tree.bytes(file)?)))
        .collect()
}

pub(super) fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
