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
    /// Whether the hidden cases could be swapped. None unless probing has run to its end.
    pub swapped: Option<bool>,
}

#[derive(Clone)]
pub struct WritingLine {
    pub origin: Origin,
    /// The statement.
    pub place: Place,
    pub is_reached: bool,
}

impl Coverage {
    /// None if nothing ran.
    pub fn of(package: &Package, outcomes: &[Outcome]) -> Option<Self> {
        let mut runs = outcomes.iter().filter_map(|outcome| outcome.run.as_ref());
        runs.clone().next()?;
        let reached: HashSet<_> = runs.clone().flat_map(|run| &run.lines).collect();
        let files: HashSet<_> = reached.iter().map(|origin| &origin.file).collect();
        let code = package.code.iter();
        let code = code.filter(|code| files.contains(&code.source.file));
        let modules: Vec<_> = code.filter_map(Module::parse).collect();
        let lines = writing_lines(&modules).into_iter().map(|line| {
            let origin = Origin::from(&line);
            WritingLine {
                is_reached: reached.contains(&origin),
                origin,
                place: line.statement,
            }
        });
        let conclusion = runs.find_map(|run| run.trial.conclusion);
        Some(Self {
            lines: lines.collect(),
            swapped: conclusion.map(|conclusion| conclusion.was_swapped),
        })
    }

    pub fn reached(&self) -> usize {
        self.lines.iter().filter(|line| line.is_reached).count()
    }
}
