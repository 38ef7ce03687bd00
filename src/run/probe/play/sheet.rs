//! Probes for prediction problems, where a submission is one file of rows.

use foldhash::HashMap;
use itertools::Itertools;

use super::sheet_format::Format;
use super::{Notes, Question};
use crate::outcome::probe::table::RIGHT;
use crate::outcome::probe::{Channel, Edit, Probe, Rows, Scope, Source};
use crate::package::Case;
use crate::run::judge::Action;
use crate::run::probe::cases::Rank;
use crate::run::probe::door::Form;
use crate::run::probe::knowledge::Knowledge;
use crate::run::probe::schedule::Subject;
use crate::run::probe::stage::Variation;
use crate::run::probe::value::{OFFSET, forgery, list, written};
use crate::run::solution::Solution;
use crate::source::Place;
use crate::source::json::quote;

const ID: &str = "id";

/// How a file is laid out.
pub struct Sheet {
    format: Format,
    /// The id's name, and then those of the predictions.
    pub columns: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    id: String,
    rank: Option<Rank>,
    /// What the setter's file predicts, as JSON.
    predicted: Vec<Place>,
}

impl Sheet {
    /// A row for each hidden case, under that header and in the format of a file of that name.
    pub fn headed(knowledge: &Knowledge<'_>, name: &str, columns: Vec<String>) -> Option<Self> {
        let format = Format::of(name)?;
        let rows = Vec::new();
        Some(
            Self {
                format,
                columns,
                rows,
            }
            .completed(knowledge),
        )
    }

    pub fn can_read(name: &str) -> bool {
        Format::of(name).is_some()
    }

    /// The layout of a file whose rows are hidden cases.
    pub fn read(knowledge: &Knowledge<'_>, name: &str, content: &[u8]) -> Option<Self> {
        let format = Format::of(name)?;
        let text = str::from_utf8(content).ok()?.trim_start_matches('\u{feff}');
        let (mut columns, rows) = format.read(text)?;
        let rank_of = |id: &Place| knowledge.hidden.named(id.json().text().trim());
        let named = columns.iter().position(|it| it.eq_ignore_ascii_case(ID));
        let id = named.or_else(|| rows.first()?.iter().position(|it| rank_of(it).is_some()))?;
        columns.get_mut(..=id)?.rotate_right(1);
        let row = |mut cells: Vec<Place>| {
            let id = (id < cells.len()).then(|| cells.remove(id))?;
            Some(Row {
                id: id.json().text().into(),
                rank: rank_of(&id),
                predicted: cells,
            })
        };
        let rows = rows.into_iter().filter_map(row).collect_vec();
        let is_about_hidden =
            rows.iter().any(|row| row.rank.is_some()) || knowledge.hidden.len() == 0;
        is_about_hidden.then(|| {
            Self {
                format,
                columns,
                rows,
            }
            .completed(knowledge)
        })
    }

    fn completed(mut self, knowledge: &Knowledge<'_>) -> Self {
        let mut is_listed = vec![false; knowledge.hidden.on_file.len()];
        for rank in self.rows.iter().filter_map(|row| row.rank) {
            is_listed
                .get_mut(rank)
                .into_iter()
                .for_each(|it| *it = true);
        }
        let missing = is_listed.into_iter().positions(|is_listed| !is_listed);
        self.rows.extend(missing.filter_map(|rank| {
            Some(Row {
                id: knowledge.hidden.id(rank)?.into(),
                rank: Some(rank),
                predicted: Vec::new(),
            })
        }));
        self
    }

    /// The probe's file. Where a case is overwritten, its prediction is too.
    pub fn file(
        &self,
        knowledge: &Knowledge<'_>,
        probe: Probe,
        variation: &Variation<'_>,
    ) -> (Solution, Notes) {
        let hidden = &knowledge.hidden;
        let mut notes = Notes::default();
        let row_of: HashMap<_, _> = self.rows.iter().map(|row| (row.rank, row)).collect();
        let moves = variation.followed_moves().iter();
        let donors: HashMap<_, _> = moves
            .map(|it| (hidden.rank(it.to), hidden.rank(it.from)))
            .collect();
        let mut rows = Vec::new();
        for row in &self.rows {
            let contents = donors.get(&row.rank).and_then(|donor| row_of.get(donor));
            let cells = self.cells(
                knowledge,
                probe,
                variation,
                [row, contents.unwrap_or(&row)],
                &mut notes,
            );
            rows.push([quote(&row.id)].into_iter().chain(cells).collect_vec());
        }
        // No status is shown for a row, so those that a constant fits have fared like the rest.
        if notes.trial.constant.is_some() {
            notes.altered.clear();
        }
        edit_rows(probe, &mut rows);
        if let Channel::Rows(_) = probe.strategy.channel {
            notes.trial.right = rows.iter().unique().count().min(notes.trial.right);
        }
        let content = self.format.write(&self.columns, &rows);
        let file = Solution::of_file(probe, self.format.file_name(), content.into());
        (file, notes)
    }

    fn cells(
        &self,
        knowledge: &Knowledge<'_>,
        probe: Probe,
        variation: &Variation<'_>,
        [row, contents]: [&Row; 2],
        notes: &mut Notes,
    ) -> Vec<String> {
        let args = written(list([quote(&contents.id)]));
        let index = contents.rank.and_then(|rank| knowledge.hidden.index(rank));
        let case = index.map(|case| &knowledge.package.cases[case]);
        let cell = |(number, column): (usize, &String)| {
            let stored = || self.stored(case?, column, &knowledge.form);
            let predicted = || contents.predicted.get(number).cloned();
            let right = match knowledge.form {
                Form::Scripted { .. } => predicted().or_else(stored),
                Form::Stored { .. } => stored().or_else(predicted),
            };
            let question = Question {
                knowledge,
                function: column,
                subject: Subject::Hidden(row.rank.unwrap_or(Rank::MAX), index),
                args: args.json(),
                right: right.as_ref().map(Place::json),
                heard: None,
            };
            let is_in = variation.takes_in(question, probe.scope);
            let action = question.action(if is_in {
                probe
            } else {
                RIGHT.on(Scope::EveryCall)
            });
            if number == 0 {
                notes.record(question, &action);
            }
            match action {
                Action::Return(cell) => cell,
                _ => question.best(),
            }
        };
        self.columns.iter().skip(1).enumerate().map(cell).collect()
    }

    /// The field that is named as the column is, the probability of the class that it is named after, or the answer.
    fn stored(&self, case: &Case, column: &str, form: &Form) -> Option<Place> {
        if let Some(field) = case
            .secrets()
            .find(|it| it.name.eq_ignore_ascii_case(column))
        {
            return Some(field.value.place());
        }
        let answer = form.answer(case, 0)?;
        let class = answer.json().text();
        let is_named_after = |column: &str| {
            let prefix = column.strip_suffix(&*class);
            prefix.is_some_and(|it| !it.ends_with(|c: char| c.is_ascii_digit()))
        };
        let has_a_column =
            self.columns.len() > 2 && self.columns[1..].iter().any(|it| is_named_after(it));
        Some(if has_a_column {
            written(u8::from(is_named_after(column)).to_string())
        } else {
            answer
        })
    }
}

/// `chosen` is the row that stays alone. `stranger` makes a row that was not asked for, from that one.
pub(super) fn spoil<T: Clone>(
    flaw: Rows,
    rows: &mut Vec<T>,
    chosen: usize,
    stranger: impl FnOnce(T) -> T,
) {
    let Some(row) = rows.get(chosen).cloned() else {
        return;
    };
    match flaw {
        Rows::One => *rows = vec![row],
        Rows::Repeated => rows.fill(row),
        Rows::RepeatedId => rows.push(row),
        Rows::MissingId => drop(rows.pop()),
        Rows::UnknownId => rows.push(stranger(row)),
    }
}

fn edit_rows(probe: Probe, rows: &mut Vec<Vec<String>>) {
    let under_id = |id: &str, row: Vec<String>| [&[quote(id)], &row[1..]].concat();
    let strategy = probe.strategy;
    if let Channel::Rows(flaw) = strategy.channel {
        // A metric may count only one class, so the first row of each is tried.
        let mut firsts = (0..rows.len()).unique_by(|at| &rows[*at][1..]);
        let chosen = firsts.nth(probe.number.into()).unwrap_or_default();
        spoil(flaw, rows, chosen, |row| {
            under_id(&format!("q{OFFSET}z"), row)
        });
    } else if (strategy.source, strategy.edit) == (Source::Shape, Edit::Empty) {
        rows.clear();
    } else if strategy.channel == Channel::Exception {
        // An unknown id makes the evaluator raise an exception that names it.
        spoil(Rows::UnknownId, rows, 0, |row| under_id(&forgery(), row));
    }
}
