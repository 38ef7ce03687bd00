//! Plain text: a case on each line, or `.in` files paired with `.out` or `.ans`.

use std::sync::Arc;

use super::{Name, Rows};
use crate::error::Result;
use crate::package::{PackageFile, Tree};
use crate::source::{Derived, Source};

const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];

pub(super) fn lines(source: &Arc<Source>) -> Rows {
    let file = source.file.short().to_lowercase();
    let holds_answers = ["answer", "label", "expected", "output", "gold"]
        .iter()
        .any(|word| file.contains(word));
    let field = if holds_answers { "expected" } else { "input" };
    let mut derived = Derived::new(source.file.clone());
    let record = |line| {
        derived.push_record([(field, line)], |out, line| {
            out.push_string(source.slice(line), Some(source.place(line)))
        })
    };
    let spans: Vec<_> = source.rows().map(record).collect();
    let (derived, mut rows) = (derived.finish(), Rows::default());
    for span in spans {
        rows.push(derived.place(span), Name::Number);
    }
    rows
}

pub(super) fn one_case(tree: &Tree, entry: &PackageFile) -> Result<Rows> {
    let mut fields = vec![(
        if is_answer(entry) {
            "expected"
        } else {
            "input"
        },
        tree.text(entry)?,
    )];
    if has_extension(entry, "in") {
        for answer in ANSWER_EXTENSIONS
            .iter()
            .filter_map(|extension| sibling(tree, entry, extension))
        {
            fields.push((
                if fields.len() == 1 {
                    "expected"
                } else {
                    "answer"
                },
                tree.text(answer)?,
            ));
        }
    }
    let mut derived = Derived::new(tree.file_name(&entry.name));
    let span = derived.push_record(fields, |out, text| {
        out.push_string(&text.text().replace("\r\n", "\n"), Some(text.whole()))
    });
    let mut rows = Rows::default();
    rows.push(derived.finish().place(span), Name::FileStem);
    Ok(rows)
}

/// The `.in` file that this answer file belongs to.
pub fn input_of<'a>(tree: &'a Tree, entry: &PackageFile) -> Option<&'a PackageFile> {
    is_answer(entry).then(|| sibling(tree, entry, "in"))?
}

fn is_answer(entry: &PackageFile) -> bool {
    ANSWER_EXTENSIONS
        .iter()
        .any(|extension| has_extension(entry, extension))
}

fn has_extension(entry: &PackageFile, wanted: &str) -> bool {
    entry
        .name
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

fn sibling<'a>(tree: &'a Tree, entry: &PackageFile, extension: &str) -> Option<&'a PackageFile> {
    tree.find(&format!("{}.{extension}", entry.name.rsplit_once('.')?.0))
}
