//! The files that a kind of problem needs, and what its code needs in turn.

use itertools::Itertools;

use super::{Refusal, Refused};
use crate::package::{EVALUATOR, Manifest, Mode, OutsideImport, Package, Tree, UI_PAGE, Upload};
use crate::platform::Parameters;
use crate::python::{Module, imports};

const QUESTIONS: &str = "questions.json";

pub(super) fn check(package: &Package) -> Vec<Refused> {
    let Package {
        tree,
        manifest,
        upload,
        ..
    } = package;
    let mut refusals = Vec::new();
    if tree.zip_shape().is_some_and(|zip| zip.has_backslashes) {
        refusals.push(Refusal::Backslashes.in_file(tree.root().into()));
    }
    let needed = needed_files(manifest).into_iter().unique();
    refusals.extend(needed.filter_map(|name| absence(tree, name)));
    let imports = upload.outside_imports.iter();
    refusals.extend(imports.filter_map(|import| failed_import(import, manifest)));
    refusals.extend(future_import(upload));
    refusals.extend(refused_submissions(upload));
    refusals
}

fn needed_files(manifest: &Manifest) -> Vec<String> {
    let mut needed = Vec::new();
    match manifest.mode {
        Mode::Code | Mode::Artifact | Mode::Prediction | Mode::Oi => {}
        Mode::Ui => needed.extend([UI_PAGE.to_owned(), manifest.template.clone()]),
        Mode::Objective => needed.push(QUESTIONS.to_owned()),
    }
    if manifest.mode.has_evaluator() {
        // The platform looks for `evaluate.py` whatever the command runs.
        needed.extend([EVALUATOR.to_owned(), manifest.script()]);
    }
    needed
}

fn absence(tree: &Tree, name: String) -> Option<Refused> {
    match tree.exact(&name) {
        Some(file) if file.is_packed() => None,
        Some(file) => Some(Refusal::LeftOut(name).in_file(tree.file_name(&file.name))),
        None => Some(Refusal::MissingFile(name).in_file(tree.root().into())),
    }
}

fn failed_import(import: &OutsideImport, manifest: &Manifest) -> Option<Refused> {
    let refusal = match &import.left_out {
        Some(file) => Refusal::ImportLeftOut(file.clone()),
        None if manifest.has_default_image => {
            Refusal::MissingLibrary(import.top_level_name().to_owned())
        }
        None => return None,
    };
    Some(refusal.at(import.module.clone()))
}

fn future_import(upload: &Upload) -> Option<Refused> {
    let template = Module::parse(upload.ui_template.as_ref()?)?;
    Some(Refusal::FutureImport.at(imports::future(&template)?))
}

fn refused_submissions(upload: &Upload) -> impl Iterator<Item = Refused> {
    let parameters = (upload.parameters.iter())
        .filter_map(|text| Parameters::parse(text).err())
        .map(|(why, place)| Refusal::BadParameters(why).at(place));
    let artifacts = (upload.artifacts_without_entry.iter())
        .map(|artifact| Refusal::NoArtifactEntry.in_file(artifact.clone()));
    parameters.chain(artifacts)
}
