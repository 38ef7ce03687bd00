//! The setter's own submissions: each file or folder in `submissions/`.

use std::path::Path;

use itertools::Itertools;

use crate::package::{PackageFile, SUBMISSIONS, Tree};

/// The file of an artifact that the platform loads.
pub const ARTIFACT_ENTRY: &str = "submission.py";

pub struct Submission<'a> {
    /// From the package's root.
    pub path: &'a str,
    pub files: Vec<&'a PackageFile>,
}

impl<'a> Submission<'a> {
    pub fn all(tree: &'a Tree) -> Vec<Self> {
        tree.all_files()
            .filter_map(|file| Some((path_of_submission(&file.name)?, file)))
            .into_group_map()
            .into_iter()
            .map(|(path, files)| Self { path, files })
            .sorted_by_key(|submission| submission.path)
            .collect()
    }

    /// None if the submission is a folder.
    pub fn lone_file(&self) -> Option<&'a PackageFile> {
        self.files
            .iter()
            .copied()
            .find(|file| file.name == self.path)
    }

    pub fn lone_file_of_type(&self, wanted: &str) -> Option<&'a PackageFile> {
        let extension = Path::new(self.path).extension()?;
        extension
            .eq_ignore_ascii_case(wanted)
            .then(|| self.lone_file())?
    }

    /// The name of one of its files, from the submission's own root.
    pub fn name_of(&self, file: &'a PackageFile) -> &'a str {
        let inside = file.name.strip_prefix(SUBMISSIONS).unwrap_or(&file.name);
        inside.split_once('/').map_or(inside, |(_, name)| name)
    }

    /// A lone Python file stands for an artifact that holds just that file.
    pub(super) fn has_artifact_entry(&self, tree: &Tree) -> bool {
        if let Some(zip) = self.lone_file_of_type("zip") {
            let artifact = tree
                .bytes(zip)
                .and_then(|bytes| Tree::unzip(self.path, bytes));
            return artifact.is_ok_and(|artifact| artifact.exact(ARTIFACT_ENTRY).is_some());
        }
        let mut names = self.files.iter().map(|file| self.name_of(file));
        self.lone_file_of_type("py").is_some() || names.any(|name| name == ARTIFACT_ENTRY)
    }
}

/// The entry of `submissions/` that this file is, or is in.
fn path_of_submission(file: &str) -> Option<&str> {
    let entry = file.strip_prefix(SUBMISSIONS)?.split('/').next()?;
    let is_no_solution =
        entry.starts_with('.') || entry == "expect.json" || entry.eq_ignore_ascii_case("README.md");
    (!is_no_solution).then(|| &file[..SUBMISSIONS.len() + entry.len()])
}
