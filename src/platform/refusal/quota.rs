//! The platform's caps on files. It clamps the manifest's limits, and refuses none.

use super::{Refusal, Refused};
use crate::package::{Mode, Package, PackageFile, Submission, Tree, UI_PAGE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quota {
    Template,
    UiPage,
    Entries,
    Entry,
    Unpacked,
    Zip,
    /// The manifest's own cap on what a contestant sends, in MiB.
    Submission(u64),
}

impl Quota {
    /// A count of entries or of bytes.
    pub fn most(self) -> u64 {
        match self {
            Self::Template => 256 << 10,
            Self::UiPage => 512 << 10,
            Self::Entries => 1000,
            Self::Entry => 64 << 20,
            Self::Unpacked => 512 << 20,
            Self::Zip => 128 << 20,
            Self::Submission(mebibytes) => mebibytes.saturating_mul(1 << 20),
        }
    }
}

pub(super) fn check(package: &Package) -> Vec<Refused> {
    let tree = &package.tree;
    let files_past = files_with_quotas(package)
        .into_iter()
        .filter(|(quota, file)| file.size > quota.most())
        .map(|(quota, file)| Refusal::PastQuota(quota).in_file(tree.file_name(&file.name)));
    let totals_past = totals(tree)
        .into_iter()
        .filter(|(quota, total)| *total > quota.most())
        .map(|(quota, _)| Refusal::PastQuota(quota).in_file(tree.root().into()));
    files_past.chain(totals_past).collect()
}

/// A zip is uploaded as it is, and a folder once it is packed.
fn uploaded(tree: &Tree) -> impl Iterator<Item = &PackageFile> {
    let is_zip = tree.zip_shape().is_some();
    tree.all_files()
        .filter(move |file| is_zip || file.is_packed())
}

fn totals(tree: &Tree) -> Vec<(Quota, u64)> {
    let zip = tree.zip_shape();
    let entries = zip.map_or_else(|| uploaded(tree).count(), |zip| zip.entries);
    let mut totals = vec![
        (Quota::Entries, entries as u64),
        (Quota::Unpacked, uploaded(tree).map(|file| file.size).sum()),
    ];
    totals.extend(zip.map(|zip| (Quota::Zip, zip.bytes)));
    totals
}

fn files_with_quotas(package: &Package) -> Vec<(Quota, &PackageFile)> {
    let Package { tree, manifest, .. } = package;
    let mut files: Vec<_> = uploaded(tree).map(|file| (Quota::Entry, file)).collect();
    files.extend(
        tree.exact(&manifest.template)
            .map(|file| (Quota::Template, file)),
    );
    match (manifest.mode, manifest.max_submission_mb) {
        (Mode::Ui, _) => files.extend(tree.exact(UI_PAGE).map(|file| (Quota::UiPage, file))),
        (Mode::Artifact | Mode::Prediction, Some(most)) => {
            let submissions = Submission::all(tree);
            let sent = submissions.iter().filter_map(Submission::lone_file);
            files.extend(sent.map(|file| (Quota::Submission(most), file)));
        }
        _ => {}
    }
    files
}
