//! What the platform's verdict on a package depends on, beyond its manifest and the names of its files.
//!
//! It is read with the package, so that the audit opens no files.

mod imports;
mod submission;

pub use imports::OutsideImport;
pub use submission::{ARTIFACT_ENTRY, Submission};

use super::{Manifest, Mode, Tree};
use crate::error::Result;
use crate::source::{FileName, Place};

#[derive(Default)]
pub struct Upload {
    /// What the evaluator must import that is neither packed with it nor in every image.
    pub outside_imports: Vec<OutsideImport>,
    /// The template of a ui problem.
    pub ui_template: Option<Place>,
    /// The text of each of the setter's submissions to a ui problem.
    pub parameters: Vec<Place>,
    /// The setter's artifacts that have no [`ARTIFACT_ENTRY`] at their root.
    pub artifacts_without_entry: Vec<FileName>,
}

impl Upload {
    pub(super) fn read(tree: &Tree, manifest: &Manifest) -> Result<Self> {
        let mut upload = Self::default();
        if manifest.mode.has_evaluator() && manifest.file.is_some() {
            upload.outside_imports = imports::outside(tree, &manifest.script())?;
        }
        match manifest.mode {
            Mode::Ui => upload.read_ui(tree, manifest)?,
            Mode::Artifact => upload.read_artifacts(tree),
            Mode::Code | Mode::Prediction | Mode::Oi | Mode::Objective => {}
        }
        Ok(upload)
    }

    fn read_ui(&mut self, tree: &Tree, manifest: &Manifest) -> Result<()> {
        if let Some(template) = tree.find(&manifest.template) {
            self.ui_template = Some(tree.lossy_text(template)?.whole());
        }
        for submission in Submission::all(tree) {
            if let Some(file) = submission.lone_file_of_type("json") {
                self.parameters.push(tree.lossy_text(file)?.whole());
            }
        }
        Ok(())
    }

    fn read_artifacts(&mut self, tree: &Tree) {
        self.artifacts_without_entry = Submission::all(tree)
            .iter()
            .filter(|submission| !submission.has_artifact_entry(tree))
            .map(|submission| tree.file_name(submission.path))
            .collect();
    }
}
