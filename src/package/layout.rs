//! Decides from its name what each file of a package is.

use super::formats::{Format, text};
use super::kinds::QUESTIONS;
use super::names::Name;
use super::selection::Selection;
use super::{
    EVALUATOR, MANIFEST, Manifest, Mode, PackageFile, SAVED_RESULTS, SUBMISSIONS, Side, Tree,
    UI_PAGE, Unread,
};

const PROSE: &str = "md markdown rst";
/// Code, and what tools leave beside it.
const CODE: &str = "py pyc pyi ipynb sh bat ps1 js ts css c cc cpp h java go rs lock cfg ini log";
/// Text that is one case when it lies in a side's folder.
const DOCUMENTS: &str = "txt md markdown rst html xml tex sql";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    /// A database may leave the side to its tables.
    Data(Option<Side>, Format),
    Statement,
    Template,
    /// `ui.html`.
    Page,
    /// The evaluator's Python, or a script beside it.
    Code,
    /// Never public, whatever the statement says: the manifest, a solution, a result, or a part of other data.
    Withheld,
    /// It is, or may well be, test data.
    Unread(Unread),
    /// A table that only its contents can show to be test data, as `old_hidden.csv` or `final.csv`.
    Doubtful(Option<Side>, Format),
    /// Prompts, vocabularies, what tools serve, and all the rest.
    Other,
}

pub(super) fn use_of(
    tree: &Tree,
    manifest: &Manifest,
    selection: &Selection,
    file: &PackageFile,
) -> Use {
    let name = Name::new(&file.name);
    if selection.is_result(&file.name) {
        return Use::Withheld;
    }
    if file.is_outside() {
        return Use::Unread(Unread::LeadsOutside);
    }
    let usage = match selection.flags.side_of(&file.name) {
        Some(side) => as_told(&name, side),
        None => {
            let usage = by_name(&name, manifest);
            match selection.configured.side_of(&file.name) {
                Some(side) if may_become(usage, &name, side) => as_told(&name, side),
                _ => usage,
            }
        }
    };
    let is_data = matches!(usage, Use::Data(..));
    let may_be_data = is_data || matches!(usage, Use::Unread(_));
    if is_data && text::has_input(tree, file, &name) {
        return Use::Withheld;
    }
    if may_be_data && text::describes_a_case(tree, file, &name) {
        return Use::Other;
    }
    usage
}

/// Whether a file of this name makes its folder a package.
pub(super) fn is_known_data(file: &str) -> bool {
    let name = Name::new(file);
    match format_of(&name, false) {
        Some(Format::Sqlite) => true,
        format => format.is_some() && name.side().is_some(),
    }
}

pub(super) fn is_named_hidden(path: &str) -> bool {
    let name = Name::new(path);
    side_of(&name).or(name.inner_side()) == Some(Side::Hidden)
}

/// A package's own configuration only adds files, so that it can't be used to hide a leak.
fn may_become(usage: Use, name: &Name, side: Side) -> bool {
    match usage {
        Use::Data(known, _) => known.is_none(),
        Use::Unread(_) | Use::Doubtful(..) | Use::Other => {
            side == Side::Hidden || !is_named_hidden(name.path())
        }
        Use::Statement | Use::Template | Use::Page | Use::Code | Use::Withheld => false,
    }
}

fn as_told(name: &Name, side: Side) -> Use {
    let is_numbered = name.file().contains(|c: char| c.is_ascii_digit());
    match format_of(name, is_numbered || name.folder_side().is_some()) {
        Some(format) => Use::Data(Some(side), format),
        None if name.is_binary() => unreadable(name, side),
        None => Use::Data(Some(side), Format::Lines),
    }
}

fn by_name(name: &Name, manifest: &Manifest) -> Use {
    if let Some(usage) = fixed_use(name, manifest) {
        return usage;
    }
    let is_in_side_folder = name.folder_side().is_some();
    let side = side_of(name);
    if name.extension() == "py" && !is_in_side_folder && name.side() != Some(Side::Hidden) {
        return Use::Code;
    }
    let is_text_for_people = name.has_extension(PROSE) && !is_in_side_folder;
    let is_settings = is_in_side_folder && name.is_settings();
    if is_text_for_people || is_settings || matches!(name.stem(), "readme" | "__init__") {
        return Use::Other;
    }
    match (side, format_of(name, is_in_side_folder)) {
        (Some(_), Some(format)) | (None, Some(format @ Format::Sqlite)) => Use::Data(side, format),
        (Some(side), None) => unreadable(name, side),
        (None, format) => without_side(name, format, manifest.mode),
    }
}

/// The files that the platform or caselens knows by their paths.
fn fixed_use(name: &Name, manifest: &Manifest) -> Option<Use> {
    let path = name.path();
    let is_solution = path.starts_with(SUBMISSIONS)
        || (name.extension() == "py" && name.file().contains("solution"));
    let is_template = path == manifest.template.to_lowercase();
    Some(match path {
        MANIFEST => Use::Withheld,
        EVALUATOR => Use::Code,
        UI_PAGE => Use::Page,
        QUESTIONS if manifest.mode == Mode::Objective => {
            Use::Data(Some(Side::Hidden), Format::Json)
        }
        _ if path.starts_with("statement") && name.extension() == "md" => Use::Statement,
        _ if is_template && manifest.mode != Mode::Ui => Use::Template,
        _ if is_template || is_solution || SAVED_RESULTS.contains(&path) => Use::Withheld,
        _ => return None,
    })
}

fn side_of(name: &Name) -> Option<Side> {
    name.folder_side().or(name.side())
}

/// A text file is one case among its like, and a list of cases when it stands alone.
fn format_of(name: &Name, is_among_like: bool) -> Option<Format> {
    Format::of_table(name.extension()).or(match name.extension() {
        "in" | "out" | "ans" => Some(Format::Text),
        "" if is_among_like => Some(Format::Text),
        _ if is_among_like && name.has_extension(DOCUMENTS) => Some(Format::Text),
        "txt" | "" => Some(Format::Lines),
        _ => None,
    })
}

fn unreadable(name: &Name, side: Side) -> Use {
    match side {
        Side::Hidden => Use::Unread(Unread::UnknownFormat),
        Side::Visible if name.is_media() => Use::Other,
        Side::Visible => Use::Unread(Unread::PublicFormat),
    }
}

fn without_side(name: &Name, format: Option<Format>, mode: Mode) -> Use {
    if let Some((side, format)) = name.inner_side().zip(Format::of_table(name.extension())) {
        return Use::Doubtful(Some(side), format);
    }
    if name.is_support() || name.has_extension(CODE) {
        return Use::Other;
    }
    let is_suggested = if name.is_media() {
        name.is_in_test_folder()
    } else {
        name.suggests_tests()
    };
    match format {
        // Only what its manifest lists is tested.
        Some(Format::Text) if mode == Mode::Oi => Use::Other,
        Some(Format::Text) => Use::Unread(Unread::UnknownSide),
        Some(Format::Lines) if is_suggested => Use::Unread(Unread::UnknownSide),
        Some(Format::Lines) => Use::Other,
        Some(format) => Use::Doubtful(None, format),
        None if is_suggested || holds_rows(name) => Use::Unread(Unread::UnknownFormat),
        None => Use::Other,
    }
}

/// Whether it is a table that can't be looked into: an old spreadsheet, a database's log, `x.csv.xz`.
fn holds_rows(name: &Name) -> bool {
    let inner = name.file().rsplit('.').nth(1);
    name.has_extension("arrow feather xls ods")
        || name.file().ends_with("-wal")
        || (name.is_binary()
            && inner
                .and_then(Format::of_table)
                .is_some_and(Format::is_text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uses(paths: &str) -> impl Iterator<Item = (&str, Use)> {
        let folder = tempfile::tempdir().unwrap();
        let manifest = Manifest::read(&Tree::open(folder.path()).unwrap()).unwrap();
        (paths.split(' ')).map(move |path| (path, by_name(&Name::new(path), &manifest)))
    }

    #[test]
    fn a_side_in_the_name_or_the_place_has_a_file_read() {
        let paths = "hidden.jsonl.GZ hidden/essay.md cases/Hidden/1 hidden2.txt";
        for (path, usage) in uses(paths) {
            assert!(matches!(usage, Use::Data(Some(Side::Hidden), _)), "{path}");
        }
    }

    #[test]
    fn what_could_be_test_data_is_named_whatever_its_extension() {
        let paths = "final.csv.bz2 answers.toml hidden/1.png hidden/test_1.py hidden_cases.py \
                     tests/1.dat test_prompts.txt 测试集.xls data/1.in restraint_dev.txt";
        for (path, usage) in uses(paths) {
            assert!(matches!(usage, Use::Unread(_)), "{path}");
        }
    }

    #[test]
    fn prompts_vocabularies_and_prose_are_no_test_data() {
        let paths = "answer_prompt.txt label_vocab.json prompts/case.txt train_labels.csv faq.jsonl \
                     hidden_notes.md hidden/README.md lowercase.txt contest.png test.sh model.pt";
        for (path, usage) in uses(paths) {
            assert_eq!(usage, Use::Other, "{path}");
        }
    }
}
