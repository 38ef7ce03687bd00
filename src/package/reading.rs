//! Reads each file of a package for what it is.

use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::files::Files;
use super::formats::{Contents, Format, sqlite};
use super::hint::Hint;
use super::layout::Use;
use super::names::Name;
use super::public::{self, Published};
use super::selection::Selection;
use super::table::Naming;
use super::test_data::DataTable;
use super::{
    Column, EVALUATOR, Flaw, FlawKind, MANIFEST, Malformed, Manifest, PackageFile, Side, Table,
    Unread, layout,
};
use crate::error::{Failure, Result};
use crate::source::{FileName, Place};

/// A larger file is a model or a corpus, which would cost each check more than it could tell.
const MOST_SERVED_BYTES: u64 = 8 << 20;

/// What a package's files hold, before the roles of any columns are settled.
#[derive(Default)]
pub(super) struct Reading {
    pub statement: Vec<Place>,
    pub template: Option<Place>,
    pub page: Option<Place>,
    pub code: Vec<Place>,
    pub served: Vec<Place>,
    pub tables: Vec<DataTable>,
    pub published: Published,
    pub flaws: Vec<Flaw>,
    /// Files of rows that don't look like cases, but are the best guess if nothing else is hidden.
    other_tables: Vec<FileName>,
}

/// What one file gave.
enum Yield {
    Nothing,
    Rows(Contents),
    Text(Place),
    Unread(Unread),
}

impl Reading {
    pub fn new(files: &Files<'_>, manifest: &Manifest, selection: &Selection) -> Result<Self> {
        let tree = files.tree;
        let mut uses: Vec<_> = (tree.files().iter())
            .map(|file| (file, layout::use_of(tree, manifest, selection, file)))
            .collect();
        let mut reading = Self {
            statement: manifest.public_text.clone(),
            ..Self::default()
        };
        if manifest.is_unread() {
            reading.report(Unread::NotUnicode, tree.file_name(MANIFEST));
        }
        // The statement comes first, since it says which other files are public.
        let statement: Vec<_> = uses
            .extract_if(.., |(_, usage)| *usage == Use::Statement)
            .collect();
        reading.add_all(files, &statement)?;

        let public = public_files(files, &reading.statement, selection, &uses);
        let public_names: HashSet<_> = public.iter().map(|file| &file.name).collect();
        uses.retain(|(file, usage)| {
            is_kept_if_public(*usage) || !public_names.contains(&file.name)
        });
        let (added, published) = rayon::join(
            || reading.add_all(files, &uses),
            || publish(files, &public, selection),
        );
        added?;
        reading.published = published?;
        reading.flaws.append(&mut reading.published.flaws);
        if reading.tables.iter().all(|data| data.side != Side::Hidden) {
            for file in std::mem::take(&mut reading.other_tables) {
                reading.report(Unread::UnknownSide, file);
            }
        }
        Ok(reading)
    }

    fn add_all(&mut self, files: &Files<'_>, uses: &[(&PackageFile, Use)]) -> Result<()> {
        let yields: Vec<_> = (uses.par_iter())
            .map(|(file, usage)| read(files, file, *usage))
            .collect();
        for ((file, usage), yielded) in uses.iter().zip(yields) {
            let location = files.tree.file_name(&file.name);
            match yielded? {
                Yield::Nothing => {}
                Yield::Rows(contents) => self.add_rows(&file.name, *usage, contents),
                Yield::Text(text) => self.add_text(*usage, text),
                Yield::Unread(why) => self.report(why, location),
            }
        }
        Ok(())
    }

    fn add_text(&mut self, usage: Use, text: Place) {
        match usage {
            Use::Statement => self.statement.push(text),
            Use::Template => self.template = Some(text),
            Use::Page => self.page = Some(text),
            Use::Code => self.code.push(text),
            Use::Other => self.served.push(text),
            Use::Withheld | Use::Data(..) | Use::Doubtful(_) | Use::Unread(_) => {}
        }
    }

    fn add_rows(&mut self, name: &str, usage: Use, contents: Contents) {
        let file = contents.text.file.clone();
        let mut sideless = Vec::new();
        let tables_before = self.tables.len();
        if let Use::Data(file_side, _) = usage {
            self.flaws.extend(contents.flaws);
            for part in contents.parts {
                let file = name.to_owned();
                match part.side.or(file_side) {
                    Some(side) => self.tables.push(DataTable { file, side, part }),
                    None => sideless.push(part.table),
                }
            }
        } else {
            sideless.extend(contents.parts.into_iter().map(|part| part.table));
        }
        let holds_test_data = self.tables.len() > tables_before;
        let name = Name::new(name);
        let is_suggested = name.suggests_tests() && !holds_test_data;
        if matches!(usage, Use::Data(..)) && sideless.iter().any(sqlite::marks_sides) {
            let kind = FlawKind::Malformed(Malformed::UnclearSide);
            self.flaws.push(Flaw::in_file(kind, file));
        } else if sideless.is_empty() {
        } else if !name.is_support() && (is_suggested || sideless.iter().any(looks_like_cases)) {
            self.report(Unread::UnknownSide, file);
        } else if !holds_test_data {
            self.served.push(contents.text.whole());
            if sideless.iter().any(|table| table.len() > 1) && !name.is_support() {
                self.other_tables.push(file);
            }
        }
    }

    fn report(&mut self, why: Unread, file: FileName) {
        self.flaws.push(Flaw::in_file(FlawKind::Unread(why), file));
    }
}

fn read(files: &Files<'_>, file: &PackageFile, usage: Use) -> Result<Yield> {
    let text = || files.text(file).map(|text| Yield::Text(text.whole()));
    match usage {
        Use::Data(_, format) => files.contents(file, format).map(Yield::Rows),
        Use::Statement | Use::Template | Use::Page => {
            if_not_unicode(text(), Yield::Unread(Unread::NotUnicode))
        }
        Use::Code => if_not_unicode(text(), Yield::Nothing),
        Use::Doubtful(format) => Ok(look_into(files, file, format)),
        Use::Other if file.size <= MOST_SERVED_BYTES && !Name::new(&file.name).is_binary() => {
            Ok(text().unwrap_or(Yield::Nothing))
        }
        Use::Unread(why) => Ok(Yield::Unread(why)),
        Use::Other | Use::Withheld => Ok(Yield::Nothing),
    }
}

fn if_not_unicode(read: Result<Yield>, instead: Yield) -> Result<Yield> {
    match read {
        Err(error) if matches!(error.failure, Failure::NotUnicode) => Ok(instead),
        other => other,
    }
}

/// A file that may be no test data at all doesn't stop the check.
fn look_into(files: &Files<'_>, file: &PackageFile, format: Format) -> Yield {
    match files.contents(file, format) {
        Ok(contents) => Yield::Rows(contents),
        Err(error) if matches!(error.failure, Failure::NotUnicode) => {
            Yield::Unread(Unread::NotUnicode)
        }
        Err(_) => Yield::Unread(Unread::UnknownFormat),
    }
}

fn looks_like_cases(table: &Table) -> bool {
    let is_telling = |column: &Column| {
        column.naming == Naming::Own && matches!(column.hint, Hint::WholeInput | Hint::Answer)
    };
    table.columns().iter().any(is_telling)
}

/// The package's files that the user or the statement makes public.
fn public_files<'a>(
    files: &Files<'a>,
    statement: &[Place],
    selection: &Selection,
    uses: &[(&'a PackageFile, Use)],
) -> Vec<&'a PackageFile> {
    let mentioned = public::mentioned(statement, files.tree.files());
    let mut public = Vec::new();
    for (file, usage) in uses {
        let is_told = selection.is_public(&file.name);
        let is_mentioned = mentioned.contains(file.name.as_str());
        let is_public = match usage {
            // These are public already, or are reported as they are.
            Use::Statement | Use::Template | Use::Page | Use::Data(Some(Side::Visible), _) => false,
            Use::Unread(Unread::LeadsOutside) => false,
            Use::Data(..) | Use::Withheld => is_told,
            Use::Code => is_told || (is_mentioned && !is_evaluators(files, file)),
            Use::Unread(_) | Use::Doubtful(_) | Use::Other => {
                is_told || (is_mentioned && !layout::is_named_hidden(&file.name))
            }
        };
        if is_public {
            public.push(*file);
        }
    }
    public
}

/// Whether a Python file is the evaluator or a module that it names, and so no starter code.
fn is_evaluators(files: &Files<'_>, file: &PackageFile) -> bool {
    let name = Name::new(&file.name);
    let evaluator = files.tree.find(EVALUATOR);
    let code = evaluator.and_then(|evaluator| files.text(evaluator).ok());
    let names_it = |code: &str| {
        let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| word.eq_ignore_ascii_case(name.stem()))
    };
    name.path() == EVALUATOR || code.is_some_and(|code| names_it(code.text()))
}

/// Hidden data that is published is still hidden data, and so a leak.
fn is_kept_if_public(usage: Use) -> bool {
    matches!(usage, Use::Data(..))
}

fn publish(files: &Files<'_>, own: &[&PackageFile], selection: &Selection) -> Result<Published> {
    let own = own
        .par_iter()
        .map(|file| Published::in_package(files, file));
    let others = selection
        .elsewhere
        .par_iter()
        .map(|path| Published::at(path));
    let each: Vec<_> = own.chain(others).collect();
    each.into_iter()
        .fold_ok(Published::default(), Published::and)
}
