//! Follows the evaluator's imports through the package's own modules.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::error::Result;
use crate::package::{PackageFile, Tree};
use crate::python::Module;
use crate::python::imports::{self, Import, Start};
use crate::source::Place;

/// What every evaluator has beside Python's standard library.
const PREINSTALLED: [&str; 4] = [
    "noj_evaluator_sdk",
    "noj_sdk_common",
    "noj_solution_sdk",
    "pip",
];

/// An import of something that the upload doesn't hold.
pub struct OutsideImport {
    pub module: Place,
    /// The package has the module in this file, but packing leaves it out.
    pub left_out: Option<String>,
}

/// The modules of a package, by their paths with no extension. Each folder that holds one is a module too.
struct Modules<'a> {
    /// A folder's file is its `__init__.py`, if it has one.
    files: HashMap<&'a str, Option<&'a PackageFile>>,
    /// The folders that hold a module of each name, outermost first.
    homes: HashMap<&'a str, Vec<&'a str>>,
    script_folder: &'a str,
}

impl OutsideImport {
    pub fn top_level_name(&self) -> &str {
        top_level_name(self.module.text())
    }
}

/// Each library, and each file that packing leaves out, where it is first imported.
pub(super) fn outside(tree: &Tree, script: &str) -> Result<Vec<OutsideImport>> {
    let Some(script) = tree.exact(script) else {
        return Ok(Vec::new());
    };
    let modules = Modules::new(tree, script);
    let mut outside = Vec::new();
    let mut followed = HashSet::from_iter([&script.name]);
    let mut waiting = VecDeque::from([(script, Start::AsScript)]);
    while let Some((importer, start)) = waiting.pop_front() {
        for import in imports_of(tree, importer, start)? {
            let Some(files) = modules.loaded_by(&import, importer) else {
                outside.push(OutsideImport {
                    module: import.module,
                    left_out: None,
                });
                continue;
            };
            for file in files.into_iter().filter(|file| followed.insert(&file.name)) {
                if file.is_packed() {
                    waiting.push_back((file, Start::Imported));
                } else {
                    outside.push(OutsideImport {
                        module: import.module.clone(),
                        left_out: Some(file.name.clone()),
                    });
                }
            }
        }
    }
    let subject =
        |import: &OutsideImport| (import.top_level_name().to_owned(), import.left_out.clone());
    Ok(outside.into_iter().unique_by(subject).collect())
}

fn imports_of(tree: &Tree, file: &PackageFile, start: Start) -> Result<Vec<Import>> {
    if !file.name.ends_with(".py") {
        return Ok(Vec::new());
    }
    let code = tree.lossy_text(file)?.whole();
    if imports::plainly_only(code.text(), is_provided) {
        return Ok(Vec::new());
    }
    let module = Module::parse(&code);
    Ok(module.map_or_else(Vec::new, |module| imports::required(&module, start)))
}

fn is_provided(name: &str) -> bool {
    imports::is_standard(name) || PREINSTALLED.contains(&name)
}

impl<'a> Modules<'a> {
    fn new(tree: &'a Tree, script: &'a PackageFile) -> Self {
        let mut files = HashMap::default();
        for file in tree.all_files() {
            let Some(path) = module_path(&file.name) else {
                continue;
            };
            files.insert(path, Some(file));
            for (slash, _) in path.match_indices('/') {
                files.entry(&path[..slash]).or_insert(None);
            }
        }
        let mut homes = HashMap::<_, Vec<_>>::default();
        for path in files.keys().sorted_by_key(|path| (path.len(), **path)) {
            let (folder, name) = split_folder(path);
            homes.entry(name).or_default().push(folder);
        }
        Self {
            files,
            homes,
            script_folder: split_folder(&script.name).0,
        }
    }

    /// The package's files that an import runs. None if it needs a library that not every image has.
    fn loaded_by(
        &self,
        import: &Import,
        importer: &'a PackageFile,
    ) -> Option<Vec<&'a PackageFile>> {
        let written = import.module.text();
        let dotted = written.trim_start_matches('.');
        let name = top_level_name(written);
        let folder = match written.len() - dotted.len() {
            0 if is_provided(name) => return Some(Vec::new()),
            0 => self.home_of(name)?,
            levels => (0..levels).fold(importer.name.as_str(), |path, _| split_folder(path).0),
        };
        let mut path = folder.to_owned();
        let mut paths = Vec::new();
        for part in dotted.split_terminator('.') {
            path = joined(&path, part);
            paths.push(path.clone());
        }
        paths.extend(import.members.iter().map(|member| joined(&path, member)));
        let files = paths
            .iter()
            .filter_map(|path| *self.files.get(path.as_str())?);
        Some(files.collect())
    }

    /// Beside the script, or else anywhere, since the script may have added to `sys.path`.
    fn home_of(&self, name: &str) -> Option<&'a str> {
        let homes = self.homes.get(name)?.iter().copied();
        homes.find_or_first(|home| *home == self.script_folder)
    }
}

/// `a/b` for `a/b.py`, `a/b/__init__.py` and `a/b.cpython-312-x86_64-linux-gnu.so`.
fn module_path(file: &str) -> Option<&str> {
    let (_, name) = split_folder(file);
    let (stem, extensions) = name.split_once('.')?;
    if !matches!(extensions, "py" | "pyc") && !name.ends_with(".so") {
        return None;
    }
    let path = &file[..file.len() - name.len() + stem.len()];
    Some(path.strip_suffix("/__init__").unwrap_or(path))
}

fn top_level_name(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or(dotted)
}

fn split_folder(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}
