//! The files that a kind of problem needs, and what its code needs in turn.

use itertools::Itertools;

use super::{Refusal, Refused};
use crate::package::{EVALUATOR, Manifest, Mode, OutsideImport, Package, Tree, UI_PAGE, Upload};
use crate::platform::Parameters;
use crate::python::{Module, imports};
use crate::source::json::Json;

const QUESTIONS: &str = "questions.json";
const STATEMENT: &str = "statement.md";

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
    if let Some(object) = manifest.file.as_ref().and_then(|file| file.object.as_ref()) {
        refusals.extend(missing_statement(tree, object.json()));
        if manifest.mode == Mode::Oi {
            refusals.extend(missing_test_files(tree, object.json()));
        }
    }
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

fn missing_statement(tree: &Tree, manifest: Json<'_>) -> Option<Refused> {
    let description = manifest.get("description").and_then(Json::as_str);
    let is_described = description.is_some_and(|text| !text.trim().is_empty());
    let is_missing = !is_described && tree.exact(STATEMENT).is_none();
    is_missing.then(|| Refusal::NoStatement.in_file(tree.root().into()))
}

fn missing_test_files(tree: &Tree, manifest: Json<'_>) -> impl Iterator<Item = Refused> {
    let subtasks = manifest
        .get("runtime_config")
        .and_then(|config| config.get("subtasks"));
    (subtasks.into_iter().flat_map(Json::items))
        .filter_map(|subtask| subtask.get("cases"))
        .flat_map(Json::items)
        .flat_map(|case| case.pick(["input", "output"]).into_iter().flatten())
        .filter_map(|path| {
            let name = path.as_str()?;
            let file = tree.exact(name.strip_prefix("./").unwrap_or(&name));
            let is_missing = !file.is_some_and(|file| file.is_packed());
            is_missing.then(|| Refusal::MissingTestFile(name.into_owned()).at(path.place()))
        })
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
