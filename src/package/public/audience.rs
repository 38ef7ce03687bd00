//! Decides which of a package's files contestants get.

use foldhash::HashSet;

use super::mentions::mentioned;
use crate::package::files::Files;
use crate::package::layout::{self, Use};
use crate::package::names::Name;
use crate::package::selection::Selection;
use crate::package::{EVALUATOR, PackageFile, Side, Unread};
use crate::source::Place;

pub struct Audience<'a> {
    files: &'a Files<'a>,
    selection: &'a Selection,
    mentioned: HashSet<&'a str>,
    /// The files that cases were read from.
    test_data: HashSet<&'a str>,
}

impl<'a> Audience<'a> {
    pub fn new(
        files: &'a Files<'a>,
        selection: &'a Selection,
        statement: &[Place],
        test_data: HashSet<&'a str>,
    ) -> Self {
        Self {
            mentioned: mentioned(statement, files.tree.files()),
            files,
            selection,
            test_data,
        }
    }

    /// The user may publish anything, and hidden data that they publish is a leak. A statement
    /// that names the hidden data, the evaluator or a solution only talks about them.
    pub fn gets(&self, file: &PackageFile, usage: Use) -> bool {
        let name = file.name.as_str();
        let is_told = self.selection.is_public(name);
        let is_mentioned = self.mentioned.contains(name)
            && !self.test_data.contains(name)
            && !layout::is_named_hidden(name);
        match usage {
            // These are searched, or reported, as they are.
            Use::Statement | Use::Template | Use::Page => false,
            Use::Data(Some(Side::Visible), _) | Use::Unread(Unread::LeadsOutside) => false,
            Use::Data(Some(Side::Hidden), _) | Use::Withheld => is_told,
            Use::Code => is_told || (is_mentioned && !self.is_evaluators(name)),
            Use::Data(None, _) | Use::Unread(_) | Use::Doubtful(..) | Use::Other => {
                is_told || is_mentioned
            }
        }
    }

    /// Whether a Python file is the evaluator or a module that it imports, and so no starter code.
    fn is_evaluators(&self, file: &str) -> bool {
        let name = Name::new(file);
        let evaluator = self.files.tree.find(EVALUATOR);
        let code = evaluator.and_then(|evaluator| self.files.text(evaluator).ok());
        let imports_it = |line: &str| {
            let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            line.contains("import") && words.any(|word| word.eq_ignore_ascii_case(name.stem()))
        };
        name.path() == EVALUATOR || code.is_some_and(|code| code.text().lines().any(imports_it))
    }
}
