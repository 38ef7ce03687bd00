//! The evaluator's code, and what is known about each line of it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::audit::Cause;
use crate::audit::coverage::Coverage;
use crate::idx::{Idx, Indexed};
use crate::load::Snapshot;
use crate::python::Module;
use crate::python::highlight::Token;
use crate::source::{FileName, Location, Place, Span};

/// A larger file would take longer to parse than a key may, and is left plain.
const MAX_PARSED_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Code {
    /// The evaluator first, then files with a mark, then the rest.
    pub files: Vec<CodeFile>,
}

pub struct CodeFile {
    text: Place,
    lines: Vec<Span>,
    /// By line number, each worst first.
    causes: BTreeMap<usize, Vec<Idx<Cause>>>,
    /// The numbers of the lines that write something, and that no run reached.
    unreached: BTreeSet<usize>,
    syntax: OnceCell<Syntax>,
}

#[derive(Default)]
pub struct Syntax {
    pub tokens: Vec<(Span, Token)>,
    /// Every literal and comment is among the tokens.
    pub is_complete: bool,
}

#[derive(Clone, Copy)]
pub struct CodeLine<'a> {
    pub file: &'a CodeFile,
    /// From 1.
    pub number: usize,
}

impl Code {
    pub fn of(snapshot: &Snapshot) -> Self {
        let Some(package) = &snapshot.package else {
            return Self::default();
        };
        let mut files = Vec::from_iter(package.code.iter().map(CodeFile::new));
        for (at, cause) in snapshot.causes.indexed() {
            let location = snapshot.location_of(&snapshot.findings[cause.lead]);
            if let Some(file) = files.iter_mut().find(|file| *file.name() == location.file)
                && let Some(number) = location.line()
            {
                file.causes.entry(number).or_default().push(at);
            }
        }
        if let Some(coverage) = &snapshot.coverage
            && snapshot.is_finished()
        {
            for file in &mut files {
                file.mark_unreached(coverage);
            }
        }
        let evaluator = package.evaluator_file();
        files.sort_by_key(|file| (*file.name() != evaluator, !file.has_causes()));
        Self { files }
    }

    pub fn line(&self, location: &Location) -> Option<CodeLine<'_>> {
        let mut files = self.files.iter();
        files
            .find(|file| *file.name() == location.file)?
            .line(location.line()?)
    }

    pub fn line_at(&self, place: &Place) -> Option<CodeLine<'_>> {
        let file = self.files.iter().find(|file| file.text.contains(place))?;
        file.line(
            file.lines
                .partition_point(|line| line.start <= place.span.start),
        )
    }
}

impl CodeFile {
    fn new(text: &Place) -> Self {
        Self {
            text: text.clone(),
            lines: text.source.lines().collect(),
            causes: BTreeMap::new(),
            unreached: BTreeSet::new(),
            syntax: OnceCell::new(),
        }
    }

    pub fn name(&self) -> &FileName {
        &self.text.source.file
    }

    pub fn size(&self) -> usize {
        self.text.span.len()
    }

    pub fn has_causes(&self) -> bool {
        !self.causes.is_empty()
    }

    pub fn line(&self, number: usize) -> Option<CodeLine<'_>> {
        let exists = (1..=self.lines.len()).contains(&number);
        exists.then_some(CodeLine { file: self, number })
    }

    pub fn lines(&self) -> impl Iterator<Item = CodeLine<'_>> {
        (1..).map_while(|number| self.line(number))
    }

    pub fn syntax(&self) -> &Syntax {
        self.syntax.get_or_init(|| self.parse().unwrap_or_default())
    }

    fn mark_unreached(&mut self, coverage: &Coverage) {
        let unreached = coverage.lines.iter().filter(|line| !line.is_reached);
        let own = unreached.filter(|line| line.origin.file == *self.name());
        self.unreached = own.map(|line| line.origin.line).collect();
    }

    fn parse(&self) -> Option<Syntax> {
        if self.size() > MAX_PARSED_BYTES {
            return None;
        }
        let module = Module::parse(&self.text)?;
        Some(Syntax {
            tokens: module.tokens(),
            is_complete: module.is_well_formed(),
        })
    }
}

impl<'a> CodeLine<'a> {
    /// Without the white space at its end.
    pub fn place(self) -> Place {
        let line = self.file.text.with_span(self.file.lines[self.number - 1]);
        line.part(Span::new(0, line.text().trim_end().len()))
    }

    pub fn causes(self) -> &'a [Idx<Cause>] {
        self.file
            .causes
            .get(&self.number)
            .map_or(&[], Vec::as_slice)
    }

    pub fn is_unreached(self) -> bool {
        self.file.unreached.contains(&self.number)
    }

    /// This line with so many on each side.
    pub fn with_context(self, context: usize) -> impl Iterator<Item = Self> + Clone {
        let numbers = self.number.saturating_sub(context)..=self.number + context;
        numbers.filter_map(|number| self.file.line(number))
    }
}
