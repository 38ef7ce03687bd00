//! What a file's name says about who uses it.

use crate::package::{MANIFEST, STATEMENT, SUBMISSIONS};

/// A virtual environment or a tool's cache marks its folder with one of these files.
pub(super) const TOOLING_TAGS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

/// Whether a file or folder is never searched for test data, nor watched.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with('.') || is_litter(name)
}

/// What version control, editors, archivers and tools leave beside a package's own files.
pub(super) fn is_litter(name: &str) -> bool {
    let is_version_control = matches!(name, ".git" | ".hg" | ".svn" | ".jj" | ".bzr");
    let is_of_system = name.starts_with("._")
        || matches!(name, "__MACOSX" | ".DS_Store" | "Thumbs.db" | "desktop.ini");
    let is_swap_file = name.starts_with('.') && name.ends_with(".swp");
    let is_of_editor =
        is_swap_file || name.starts_with("~$") || name.starts_with(".#") || name.ends_with('~');
    let is_built = matches!(name, "__pycache__" | "node_modules");
    is_version_control || is_of_system || is_of_editor || is_built
}

/// Whether the platform's `pack` command puts the file at this path into the upload.
pub(super) fn is_packed(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_submission = name.starts_with("submission") || path.starts_with(SUBMISSIONS);
    let is_build_script = name.starts_with("build_") && name.ends_with(".sh");
    let is_blank_form = matches!(name, "manifest.template.json" | "problem.template.json");
    !(is_submission || is_build_script || is_blank_form)
}

/// Whether the evaluator finds the file at this path when it runs.
pub(super) fn is_judged(path: &str) -> bool {
    is_packed(path) && path != MANIFEST && path != STATEMENT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_goes_by_the_last_part_of_a_path() {
        let left_out = [
            "submission_utils.py",
            "data/submission.csv",
            "submissions/good.py",
            "tools/build_data.sh",
            "problem.template.json",
            "manifest.template.json",
        ];
        for path in left_out {
            assert!(!is_packed(path), "{path}");
        }
        for path in ["template.py", "sample_submission.csv", "build_data.py"] {
            assert!(is_packed(path), "{path}");
        }
    }

    #[test]
    fn the_manifest_and_the_statement_are_packed_but_not_judged() {
        for path in [MANIFEST, STATEMENT] {
            assert!(is_packed(path) && !is_judged(path), "{path}");
        }
    }
}
