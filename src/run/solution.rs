//! The solutions to run, as the files that the platform would hand to the judge.

use std::collections::BTreeMap;
use std::path::Path;

use strum::IntoEnumIterator;

use crate::error::{Failure, Result};
use crate::outcome::{Comparison, Expectation, Probe};
use crate::package::{Mode, Package, PackageFile, SUBMISSIONS, Tree};
use crate::source::json::{self, Json, Kind};
use crate::source::{FileName, file};

const EXPECTATIONS: &str = "submissions/expect.json";
const REFERENCES: [&str; 3] = [
    "reference_solution.py",
    "standard_solution.py",
    "solution.py",
];
const CODE_ENTRY: &str = "main.py";
const ARTIFACT_ENTRY: &str = "submission.py";

type Files = Vec<(String, Vec<u8>)>;

pub struct Solution {
    pub name: String,
    pub files: Files,
    pub expectation: Option<Expectation>,
    /// Set if the files were generated.
    pub probe: Option<Probe>,
}

#[allow(dead_code)]
impl Solution {
    /// The chosen one; or else the package's submissions and reference solution; or else its template.
    pub fn all(package: &Package, chosen: Option<&Path>) -> Result<Vec<Self>> {
        let mut named = match chosen {
            Some(path) if path.exists() => vec![(stem(&path.to_string_lossy()), on_disk(path)?)],
            _ => in_package(package)?,
        };
        let expectations = expectations(package, &named, chosen.is_none())?;
        if let Some(name) = chosen.filter(|path| !path.exists()) {
            named.retain(|(own, _)| *own == stem(&name.to_string_lossy()));
            named
                .first()
                .ok_or_else(|| Failure::UnknownSolution(name.display().to_string()))?;
        }
        let solution = |(name, files): (String, Files)| {
            let expectation = expectations.get(&name).cloned();
            Ok(Self {
                files: as_submitted(package, files)?,
                name,
                expectation,
                probe: None,
            })
        };
        named.into_iter().map(solution).collect()
    }

    /// What a contestant of a ui problem could send: the text of a JSON object.
    pub fn of_parameters(package: &Package, probe: Probe, parameters: &str) -> Result<Self> {
        let code = with_parameters(package, parameters)?;
        Ok(Self::of_file(probe, CODE_ENTRY, code))
    }

    /// One generated file, such as a prediction.
    pub fn of_file(probe: Probe, name: &str, content: Vec<u8>) -> Self {
        Self {
            name: probe.to_string(),
            files: vec![(name.to_owned(), content)],
            expectation: None,
            probe: Some(probe),
        }
    }

    /// The file that the host loads.
    pub fn entry(&self) -> &str {
        let named = |wanted| {
            self.files
                .iter()
                .map(|(name, _)| name.as_str())
                .filter(|name| name.rsplit('/').next() == Some(wanted))
                .min_by_key(|name| name.len())
        };
        named(ARTIFACT_ENTRY)
            .or_else(|| named(CODE_ENTRY))
            .unwrap_or(CODE_ENTRY)
    }
}

fn stem(name: &str) -> String {
    Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn on_disk(path: &Path) -> Result<Files> {
    if path.is_dir() {
        return unpacked(&Tree::open(path)?);
    }
    Ok(vec![(
        FileName::from(path).short(),
        file::read_bytes(path)?,
    )])
}

fn unpacked(tree: &Tree) -> Result<Files> {
    tree.files()
        .iter()
        .filter(|entry| entry.is_file())
        .map(|entry| Ok((entry.name.clone(), tree.bytes(entry)?)))
        .collect()
}

fn in_package(package: &Package) -> Result<Vec<(String, Files)>> {
    let (tree, takes_code) = (&package.tree, package.manifest.mode != Mode::Prediction);
    let mut submissions = BTreeMap::<&str, (String, Files)>::new();
    for entry in tree
        .files()
        .iter()
        .filter(|entry| entry.is_file() && entry.name != EXPECTATIONS)
    {
        let Some(path) = entry
            .name
            .strip_prefix(SUBMISSIONS)
            .filter(|path| !path.eq_ignore_ascii_case("README.md"))
        else {
            continue;
        };
        let (item, name, file) = path
            .split_once('/')
            .map_or((path, stem(path), path), |(folder, file)| {
                (folder, folder.to_owned(), file)
            });
        submissions
            .entry(item)
            .or_insert((name, Vec::new()))
            .1
            .push((file.to_owned(), tree.bytes(entry)?));
    }
    let single = |entry: &PackageFile| {
        Ok((
            stem(&entry.name),
            vec![(entry.name.clone(), tree.bytes(entry)?)],
        ))
    };
    let references = REFERENCES
        .iter()
        .filter_map(|name| tree.find(name))
        .filter(|_| takes_code)
        .map(single);
    let mut all = submissions
        .into_values()
        .map(Ok)
        .chain(references)
        .collect::<Result<Vec<_>>>()?;
    if all.is_empty() && takes_code {
        all.extend(
            tree.find(&package.manifest.template)
                .map(single)
                .transpose()?,
        );
    }
    Ok(all)
}

/// Renames, unpacks or fills in what a contestant sends, by the problem's kind.
fn as_submitted(package: &Package, files: Files) -> Result<Files> {
    let [(name, content)] = files.as_slice() else {
        return Ok(files);
    };
    let extension = Path::new(name)
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let (entry, code) = match package.manifest.mode {
        Mode::Prediction => return Ok(files),
        _ if extension == "zip" => {
            let zip = tempfile::NamedTempFile::with_prefix("caselens-")?;
            std::fs::write(&zip, content)?;
            return Tree::open(zip.path())
                .and_then(|tree| unpacked(&tree))
                .map_err(|error| error.failure.in_file(name));
        }
        Mode::Ui if extension == "json" => (
            CODE_ENTRY,
            with_parameters(package, file::decode(name.into(), content)?.text())?,
        ),
        Mode::Ui if *name == package.manifest.template => {
            (CODE_ENTRY, with_parameters(package, "{}")?)
        }
        Mode::Artifact => (ARTIFACT_ENTRY, content.clone()),
        _ => (CODE_ENTRY, content.clone()),
    };
    Ok(vec![(entry.to_owned(), code)])
}

/// The template, with `PARAMS` and a variable for each of its keys.
fn with_parameters(package: &Package, parameters: &str) -> Result<Vec<u8>> {
    let template = package
        .tree
        .find(&package.manifest.template)
        .map(|entry| package.tree.text(entry))
        .transpose()?;
    let template = json::quote(template.as_ref().map_or("", |template| template.text()));
    // The template is compiled apart, since it may start with a `__future__` import.
    let code = format!(
        "PARAMS = __import__('json').loads({})\nglobals().update(PARAMS)\nexec(compile({template}, __file__, 'exec'))\n",
        json::quote(parameters)
    );
    Ok(code.into_bytes())
}

fn expectations(
    package: &Package,
    solutions: &[(String, Files)],
    all_must_exist: bool,
) -> Result<BTreeMap<String, Expectation>> {
    let Some(entry) = package.tree.find(EXPECTATIONS) else {
        return Ok(BTreeMap::new());
    };
    let root = json::parse(&package.tree.text(entry)?.whole())?.root;
    if !root.json().is(Kind::Object) {
        return Err(Failure::BadExpectation.at(&root));
    }
    let read = |member: json::Member<'_>| {
        let name = member.name().into_owned();
        if all_must_exist && !solutions.iter().any(|(own, _)| *own == name) {
            return Err(Failure::UnknownSolution(name).at(&member.key.place()));
        }
        Ok((
            name,
            expectation(member.value)
                .ok_or_else(|| Failure::BadExpectation.at(&member.value.place()))?,
        ))
    };
    root.json().members().map(read).collect()
}

fn expectation(value: Json<'_>) -> Option<Expectation> {
    let text = value.text();
    let compared = Comparison::iter().find_map(|comparison| {
        Some((
            comparison,
            text.trim().strip_prefix(&comparison.to_string())?,
        ))
    });
    let (comparison, number) = compared.unwrap_or((Comparison::Equal, &text));
    let points = number
        .trim()
        .parse()
        .ok()
        .filter(|points| (0.0..=100.0).contains(points))?;
    Some(Expectation {
        comparison,
        points,
        place: value.place(),
    })
}
