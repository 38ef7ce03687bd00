//! Outcomes by cases.

use super::{Filter, names};
use crate::audit::{Finding, Severity};
use crate::idx::{Idx, Indexed};
use crate::load::Snapshot;
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Side};
use crate::tui::widgets::list::List;

#[derive(Default)]
pub struct RunGrid {
    pub rows: List<RunRow>,
    pub columns: List<Column>,
    pub is_unfolded: bool,
    /// For each outcome.
    standings: Vec<Standing>,
    /// For each outcome, the part of its name that tells it from the others.
    labels: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunRow {
    Run(Idx<Outcome>),
    /// So many probes that show nothing new.
    Folded(usize),
}

#[derive(Clone, Copy)]
pub struct Column {
    pub side: Option<Side>,
    /// Within its side, from 1.
    pub number: usize,
    case: Option<Idx<Case>>,
    /// The outcome that lists the most cases, and its entry for this one.
    model: (Idx<Outcome>, Idx<Entry>),
}

#[derive(Clone, Copy, Default)]
struct Standing {
    worst: Option<Idx<Finding>>,
    /// It shows a fault that no earlier outcome does.
    has_news: bool,
}

impl RunRow {
    pub fn outcome(&self) -> Option<Idx<Outcome>> {
        match self {
            Self::Run(outcome) => Some(*outcome),
            Self::Folded(_) => None,
        }
    }
}

impl RunGrid {
    /// Shows a new snapshot, at the same row and column.
    pub fn follow(&mut self, snapshot: &Snapshot, filter: &Filter) {
        self.standings = standings(snapshot);
        let names = Vec::from_iter(snapshot.outcomes.iter().map(name_of));
        self.labels = names::distinguishing(names.iter().map(String::as_str));
        self.columns.replace(columns(snapshot));
        self.apply(snapshot, filter);
    }

    pub fn apply(&mut self, snapshot: &Snapshot, filter: &Filter) {
        let query = filter.query();
        let mut rows = Vec::new();
        let mut folded = 0;
        for (at, outcome) in snapshot.outcomes.indexed() {
            if !query.is_in(self.label(at)) || (filter.leaks && !self.has_leak(snapshot, at)) {
                continue;
            }
            let is_idle = outcome.probe().is_some() && !self.standings[at.get()].has_news;
            if is_idle && !self.is_unfolded && filter.text.is_empty() {
                folded += 1;
            } else {
                rows.push(RunRow::Run(at));
            }
        }
        rows.extend((folded > 0).then_some(RunRow::Folded(folded)));
        self.rows.replace(rows);
    }

    pub fn label(&self, outcome: Idx<Outcome>) -> &str {
        &self.labels[outcome.get()]
    }

    pub fn selected(&self) -> Option<Idx<Outcome>> {
        self.rows.selected()?.outcome()
    }

    /// An outcome's worst fault that has no exception.
    pub fn worst_index(&self, outcome: Idx<Outcome>) -> Option<Idx<Finding>> {
        self.standings[outcome.get()].worst
    }

    pub fn worst<'a>(&self, snapshot: &'a Snapshot, outcome: Idx<Outcome>) -> Option<&'a Finding> {
        Some(&snapshot.findings[self.worst_index(outcome)?])
    }

    pub fn has_leak(&self, snapshot: &Snapshot, outcome: Idx<Outcome>) -> bool {
        self.worst(snapshot, outcome).is_some_and(Finding::is_leak)
    }
}

impl Column {
    pub fn id<'a>(&self, snapshot: &'a Snapshot) -> Option<&'a str> {
        let (outcome, entry) = self.model;
        snapshot.outcomes[outcome].entries()[entry].id.as_deref()
    }

    pub fn case(&self) -> Option<Idx<Case>> {
        self.case
    }

    /// A case that the package lacks is known only by its place and id in the result.
    pub fn entry_in(&self, snapshot: &Snapshot, outcome: Idx<Outcome>) -> Option<Idx<Entry>> {
        if let Some(case) = self.case {
            return snapshot.pairing(outcome).entry_of(case);
        }
        let (_, place) = self.model;
        let entry = snapshot.outcomes[outcome].entries().get(place.get())?;
        (entry.id.as_deref() == self.id(snapshot)).then_some(place)
    }
}

/// The solution or probe, or else the file.
pub fn name_of(outcome: &Outcome) -> String {
    outcome.name.clone().unwrap_or_else(|| outcome.file.short())
}

fn standings(snapshot: &Snapshot) -> Vec<Standing> {
    let mut standings = vec![Standing::default(); snapshot.outcomes.len()];
    // Findings come worst first.
    for (at, finding) in snapshot.findings.indexed() {
        if let Some(outcome) = finding.outcome
            && finding.accepted.is_none()
            && finding.severity() != Severity::Note
        {
            let standing = &mut standings[outcome.get()];
            standing.worst.get_or_insert(at);
            standing.has_news |= !finding.repeat;
        }
    }
    standings
}

fn columns(snapshot: &Snapshot) -> Vec<Column> {
    let outcomes = snapshot.outcomes.indexed().rev();
    let Some((fullest, outcome)) = outcomes.max_by_key(|(_, own)| own.entries().len()) else {
        return Vec::new();
    };
    let column = |(at, entry): (Idx<Entry>, &Entry)| {
        let case = snapshot.pairing(fullest).case_of(at);
        Column {
            side: case.map(|case| snapshot.cases()[case].side).or(entry.side),
            number: 0,
            case,
            model: (fullest, at),
        }
    };
    let mut columns = Vec::from_iter(outcome.entries().indexed().map(column));
    columns.sort_by_key(|column| (column.side.is_none(), column.side));
    for side in columns.chunk_by_mut(|a, b| a.side == b.side) {
        for (column, number) in side.iter_mut().zip(1..) {
            column.number = number;
        }
    }
    columns
}
