//! Which of the lines that write something were reached by a run.

use foldhash::HashSet;

use crate::outcome::{Origin, Outcome};
use crate::package::Package;
use crate::python::Module;
use crate::python::survey::writing_lines;
use crate::source::Place;

#[derive(Clone)]
pub struct Coverage {
    /// Those of the files that ran, in order. A script that only makes the data is left out.
    pub lines: Vec<WritingLine>,
}

#[derive(Clone)]
pub struct WritingLine {
    pub origin: Origin,
    /// The statement.
    pub place: Place,
    pub is_reached: bool,
    /// It writes to the output itself, and more than fixed text.
    pub prints_values: bool,
    /// The first line of the outermost `if` that it is under, or else its own.
    pub branch_start: usize,
}

impl Coverage {
    /// None if nothing ran.
    pub fn of(package: &Package, outcomes: &[Outcome]) -> Option<Self> {
        let runs = outcomes.iter().filter_map(|outcome| outcome.run.as_ref());
        runs.clone().next()?;
        let reached: HashSet<_> = runs.clone().flat_map(|run| &run.lines).collect();
        let files: HashSet<_> = reached.iter().map(|origin| &origin.file).collect();
        let code = package.code.iter();
        let code = code.filter(|code| files.contains(&code.source.file));
        let modules: Vec<_> = code.filter_map(Module::parse).collect();
        let lines = writing_lines(&modules).into_iter().map(|line| {
            let origin = Origin {
                file: line.file().clone(),
                line: line.number,
            };
            WritingLine {
                is_reached: reached.contains(&origin),
                origin,
                prints_values: line.prints_values,
                branch_start: line.branch_start,
                place: line.statement,
            }
        });
        Some(Self {
            lines: lines.collect(),
        })
    }

    pub fn reached(&self) -> usize {
        self.lines.iter().filter(|line| line.is_reached).count()
    }
}
