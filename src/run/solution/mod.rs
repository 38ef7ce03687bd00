//! The solutions to run, as the files that the platform would hand to the judge.

mod expectations;
mod sent;

use std::path::Path;

use sent::{Content, Sent};

use crate::error::{Error, Failure, Result};
use crate::outcome::{Expectation, Probe};
use crate::package::{ARTIFACT_ENTRY, Mode, Package, Tree};
use crate::platform::Parameters;
use crate::source::{FileName, Place, Source, file};

const CODE_ENTRY: &str = "main.py";

type Files = Vec<(String, Vec<u8>)>;

#[derive(Default)]
pub struct Solution {
    pub name: String,
    /// There are none if the platform would refuse the submission, so it fails to load.
    pub files: Files,
    /// The setter's file that is loaded, if it is loaded as it is.
    pub entry_file: Option<FileName>,
    /// The JSON object that was sent to a ui problem.
    pub parameters: Option<Place>,
    pub expectation: Option<Expectation>,
    /// Set if the files were generated.
    pub probe: Option<Probe>,
}

impl Solution {
    /// The chosen one; or else the package's submissions and reference solution; or else its template.
    pub fn all(package: &Package, chosen: Option<&Path>) -> Result<Vec<Self>> {
        let mut solutions = match chosen {
            Some(path) if path.exists() => vec![Self::submit(package, Sent::on_disk(path)?)?],
            _ => Self::in_package(package)?,
        };
        if let Some(chosen) = chosen {
            solutions.retain(|solution| solution.name == sent::stem(chosen));
            if solutions.is_empty() {
                return Err(Failure::UnknownSolution(chosen.display().to_string()).into());
            }
        }
        for (key, expectation) in expectations::read(&package.tree)? {
            let name = key.json().text();
            if chosen.is_none() && !solutions.iter().any(|own| own.name == name) {
                return Err(Failure::UnknownSolution(name.into_owned()).at(&key));
            }
            for solution in solutions.iter_mut().filter(|own| own.name == name) {
                solution.expectation = Some(expectation.clone());
            }
        }
        Ok(solutions)
    }

    /// What a contestant of a ui problem could send: the text of a JSON object.
    pub fn of_parameters(package: &Package, probe: Probe, parameters: &str) -> Result<Self> {
        let solution = Self::pasted(package, &Source::unnamed(parameters).whole())?;
        Ok(solution.generated_by(probe))
    }

    /// One generated file, such as a prediction.
    pub fn of_file(probe: Probe, name: &str, content: Vec<u8>) -> Self {
        Self::single(name, content).generated_by(probe)
    }

    /// The file that the host loads.
    pub fn entry(&self) -> &str {
        entry_among(&self.files).unwrap_or(CODE_ENTRY)
    }

    /// One that the platform would refuse is `package/not-accepted`, and keeps no other from running.
    fn in_package(package: &Package) -> Result<Vec<Self>> {
        let submit = |sent: Sent| {
            let name = sent.name.clone();
            match Self::submit(package, sent) {
                Err(error) if is_refusal(&error) => Ok(Self::default().named(name)),
                other => other,
            }
        };
        Sent::in_package(package)?.into_iter().map(submit).collect()
    }

    /// Renames, unpacks or fills in what a contestant sends, by the problem's kind.
    fn submit(package: &Package, sent: Sent) -> Result<Self> {
        let mode = package.manifest.mode;
        let entry_file = sent.entry_file();
        let mut solution = match sent.content {
            Content::File(bytes) => Self::of_lone_file(package, &sent.file, bytes)?,
            Content::Folder(files) => Self::of_folder(mode, files),
        };
        let has_root_entry = solution.entry() == ARTIFACT_ENTRY;
        if mode == Mode::Artifact && !has_root_entry {
            return Err(Failure::NoArtifactEntry.in_file(sent.file));
        }
        solution.entry_file = entry_file.filter(|_| solution.parameters.is_none());
        Ok(solution.named(sent.name))
    }

    fn of_lone_file(package: &Package, file: &FileName, bytes: Vec<u8>) -> Result<Self> {
        let name = file.short();
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        match (package.manifest.mode, extension.as_str()) {
            (Mode::Prediction, _) => Ok(Self::single(&name, bytes)),
            (mode, "zip") => {
                let zip = Tree::unzip(file.to_string(), bytes)?;
                Ok(Self::of_folder(mode, sent::files_of(&zip)?))
            }
            (Mode::Ui, "json") => {
                Self::pasted(package, &file::decode(file.clone(), &bytes)?.whole())
            }
            (Mode::Ui, _) if name == package.manifest.template => {
                Self::pasted(package, &Source::unnamed("{}").whole())
            }
            (Mode::Artifact, "py") => Ok(Self::single(ARTIFACT_ENTRY, bytes)),
            _ => Ok(Self::single(CODE_ENTRY, bytes)),
        }
    }

    fn of_folder(mode: Mode, mut files: Files) -> Self {
        // The platform gives a solution's one file its name.
        if let (Mode::Code, [(name, _)]) = (mode, files.as_mut_slice()) {
            CODE_ENTRY.clone_into(name);
        }
        Self {
            files,
            ..Self::default()
        }
    }

    fn pasted(package: &Package, parameters: &Place) -> Result<Self> {
        let parameters = Parameters::parse(parameters)
            .map_err(|(_, place)| Failure::BadParameters.at(&place))?;
        let template = package.upload.ui_template.as_ref().map_or("", Place::text);
        Ok(Self {
            parameters: Some(parameters.object().clone()),
            ..Self::single(CODE_ENTRY, parameters.pasted_before(template).into_bytes())
        })
    }

    fn single(name: &str, content: Vec<u8>) -> Self {
        Self {
            files: vec![(name.to_owned(), content)],
            ..Self::default()
        }
    }

    fn named(self, name: String) -> Self {
        Self { name, ..self }
    }

    fn generated_by(self, probe: Probe) -> Self {
        Self {
            probe: Some(probe),
            ..self.named(probe.to_string())
        }
    }
}

fn entry_among(files: &Files) -> Option<&str> {
    let outermost = |wanted| {
        let names = files.iter().map(|(name, _)| name.as_str());
        let found = names.filter(|name| name.rsplit('/').next() == Some(wanted));
        found.min_by_key(|name| name.len())
    };
    outermost(ARTIFACT_ENTRY).or_else(|| outermost(CODE_ENTRY))
}

fn is_refusal(error: &Error) -> bool {
    matches!(
        error.failure,
        Failure::BadParameters | Failure::NoArtifactEntry
    )
}
