//! Plain text: a case on each line, or `.in` files paired with `.out` or `.ans`.

use std::sync::Arc;

use super::{Contents, Part, Storage};
use crate::error::Result;
use crate::package::files::Files;
use crate::package::names::{Name, without_gz};
use crate::package::table::StoredRow;
use crate::package::{PackageFile, Table, Tree};
use crate::source::{Derived, Source};

const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];
const DESCRIPTIONS: &str = "desc hint md yaml yml interaction";

pub(super) fn lines(source: &Arc<Source>, name: &str) -> Contents {
    Contents::new(source).with([Table::of_lines(source, name).into()])
}

pub fn one_case(files: &Files<'_>, file: &PackageFile) -> Result<Contents> {
    let mut parts = vec![file];
    if Name::new(&file.name).extension() == "in" {
        let answers = ANSWER_EXTENSIONS.map(|extension| sibling(files.tree, file, extension));
        parts.extend(answers.into_iter().flatten());
    }
    of_files(files, file, &parts)
}

/// The case in `parts`, which are its `file` and then its answers.
pub fn of_files(files: &Files<'_>, file: &PackageFile, parts: &[&PackageFile]) -> Result<Contents> {
    let name = Name::new(&file.name);
    let texts = parts.iter().map(|part| files.text(part));
    let texts = texts.collect::<Result<Vec<_>>>()?;
    let fields = ["input", "expected", "answer"];
    let fields = fields.into_iter().skip(usize::from(is_answer(&name)));
    let mut derived = Derived::new(files.tree.file_name(&file.name));
    let span = derived.push_object(fields.zip(&texts), |out, text| {
        out.draw_on(text);
        out.push_string(&text.text().replace("\r\n", "\n"), text.whole().span);
    });
    let derived = derived.finish();
    Ok(Contents::new(&derived).with([Part {
        table: Table::of_values(&derived, StoredRow::numbered([span]), "input"),
        storage: Storage::Files(parts.iter().map(|part| part.name.clone()).collect()),
        is_whole_file: true,
        side: None,
    }]))
}

/// Whether this is an answer file that is read with its `.in` file.
pub fn has_input(tree: &Tree, file: &PackageFile, name: &Name) -> bool {
    is_answer(name) && sibling(tree, file, "in").is_some()
}

/// Whether this lies beside a case's `.in` file under the same stem, as its description does.
pub fn describes_a_case(tree: &Tree, file: &PackageFile, name: &Name) -> bool {
    name.has_extension(DESCRIPTIONS) && sibling(tree, file, "in").is_some()
}

fn is_answer(name: &Name) -> bool {
    ANSWER_EXTENSIONS.contains(&name.extension())
}

fn sibling<'a>(tree: &'a Tree, file: &PackageFile, extension: &str) -> Option<&'a PackageFile> {
    let (stem, _) = without_gz(&file.name).rsplit_once('.')?;
    tree.find(&format!("{stem}.{extension}"))
        .or_else(|| tree.find(&format!("{stem}.{extension}.gz")))
}
