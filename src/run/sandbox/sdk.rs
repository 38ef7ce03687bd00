//! The setter's own checkout of the platform's SDKs.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Failure, InFile, Result};

/// Deep enough for `noj-judge/sdk/evaluator/noj_evaluator_sdk` in the platform's repository.
const MAX_DEPTH: usize = 4;

/// The folders of a checkout that belong on Python's path.
pub fn find(checkout: &Path) -> Result<Vec<PathBuf>> {
    let root = dunce::canonicalize(checkout).in_file(checkout)?;
    let walk = WalkDir::new(root).max_depth(MAX_DEPTH).sort_by_file_name();
    let entries: Vec<_> = walk.into_iter().flatten().collect();
    let holder = |package: &str| {
        let entry = entries.iter().find(|entry| entry.file_name() == package)?;
        entry.path().parent().map(Path::to_owned)
    };
    match ["noj_evaluator_sdk", "noj_solution_sdk", "noj_sdk_common"].map(holder) {
        [Some(evaluator), Some(solution), common] => {
            Ok([evaluator, solution].into_iter().chain(common).collect())
        }
        _ => Err(Failure::NotAnSdk.in_file(checkout)),
    }
}
