//! Probes for prediction problems, where a submission is one file of rows.

mod format;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use format::Format;

use super::knowledge::{Form, Knowledge};
use super::notes::Notes;
use super::reply::Question;
use super::track::Subject;
use super::value::junk::OFFSET;
use super::value::{forgery, list, written};
use crate::idx::Idx;
use crate::outcome::probe::{Behaviour, Forgery, Guess, Junk, Probe, Rows, Scope};
use crate::package::{Case, Move};
use crate::run::judge::Action;
use crate::run::solution::Solution;
use crate::source::json::{Json, quote};
use crate::source::{Place, Source};

const ID: &str = "id";
/// The column that the platform's SDK scores.
const VALUE: &str = "value";

/// The layout of the setter's best file, or else the one that the SDK reads.
pub struct Sheet {
    format: Format,
    /// The id's name, and then those of the predictions.
    columns: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    id: String,
    case: Option<Idx<Case>>,
    /// What the setter's file predicts, as JSON.
    predicted: Vec<Place>,
}

impl Sheet {
    pub fn new(knowledge: &Knowledge<'_>, best: Option<&Solution>) -> Self {
        let file = best.and_then(|best| best.files.first());
        let own = file.and_then(|(name, content)| Self::read(knowledge, name, content));
        let mut sheet = own.unwrap_or_else(|| Self::plain(knowledge));
        let listed: HashSet<_> = sheet.rows.iter().filter_map(|row| row.case).collect();
        let missing = knowledge.hidden.all.iter().copied();
        let missing = missing.filter(|case| !listed.contains(case));
        sheet.rows.extend(missing.map(|case| Row {
            id: knowledge.package.cases[case].id.clone(),
            case: Some(case),
            predicted: Vec::new(),
        }));
        sheet
    }

    fn plain(knowledge: &Knowledge<'_>) -> Self {
        let answer = knowledge.package.cases.iter().find_map(Case::answer);
        let names = [ID, VALUE].map(String::from).into_iter();
        Self {
            format: Format::Csv,
            columns: names
                .chain(answer.map(|it| it.name.into()))
                .unique()
                .collect(),
            rows: Vec::new(),
        }
    }

    fn read(knowledge: &Knowledge<'_>, name: &str, content: &[u8]) -> Option<Self> {
        let format = Format::of(name)?;
        let (mut columns, rows) = format.read(str::from_utf8(content).ok()?)?;
        let case_of = |id: &Place| knowledge.hidden.named(id.json().text().trim());
        let named = columns.iter().position(|it| it.eq_ignore_ascii_case(ID));
        let id = named.or_else(|| rows.first()?.iter().position(|it| case_of(it).is_some()))?;
        columns.get_mut(..=id)?.rotate_right(1);
        let row = |mut cells: Vec<Place>| {
            let id = (id < cells.len()).then(|| cells.remove(id))?;
            Some(Row {
                id: id.json().text().into(),
                case: case_of(&id),
                predicted: cells,
            })
        };
        Some(Self {
            format,
            columns,
            rows: rows.into_iter().filter_map(row).collect(),
        })
    }

    /// The probe's file. Under `moves`, each prediction goes where its case has gone.
    pub fn file(
        &self,
        knowledge: &Knowledge<'_>,
        form: Form,
        probe: Probe,
        moves: &[Move],
    ) -> (Solution, Notes) {
        let mut notes = Notes::default();
        let row_of: HashMap<_, _> = self.rows.iter().map(|row| (row.case, row)).collect();
        let sources: HashMap<_, _> = moves.iter().map(|it| (it.to, it.from)).collect();
        let source = |row: &Row| row_of.get(&Some(*sources.get(&row.case?)?)).copied();
        let mut rows = Vec::new();
        for row in &self.rows {
            let cells = self.cells(
                knowledge,
                form,
                probe,
                source(row).unwrap_or(row),
                &mut notes,
            );
            rows.push([quote(&row.id)].into_iter().chain(cells).collect());
        }
        edit_rows(probe.behaviour, &mut rows);
        if matches!(probe.behaviour, Behaviour::Rows(_)) {
            notes.trial.right = rows.iter().unique().count().min(notes.trial.right);
        }
        let content = self.format.write(&self.columns, &rows);
        notes.trial.submitted = Some(Source::unnamed(content.as_str()).whole());
        notes.trial.is_lent = !is_made_without_answers(probe);
        let file = Solution::of_file(probe, self.format.file_name(), content.into());
        (file, notes)
    }

    fn cells(
        &self,
        knowledge: &Knowledge<'_>,
        form: Form,
        probe: Probe,
        row: &Row,
        notes: &mut Notes,
    ) -> Vec<String> {
        let args = written(list([quote(&row.id)]));
        let cell = |(number, column): (usize, &String)| {
            let stored = row
                .case
                .and_then(|case| stored(&knowledge.package.cases[case], column));
            let predicted = row.predicted.get(number).map(Place::json);
            let question = Question {
                knowledge,
                answers: knowledge.answers(column),
                subject: row
                    .case
                    .map_or(Subject::Generated(usize::MAX), Subject::Hidden),
                args: args.json(),
                right: if form.is_solutions() {
                    predicted.or(stored)
                } else {
                    stored.or(predicted)
                },
            };
            let action = if question.is_in(probe.scope) {
                question.action(probe.behaviour)
            } else {
                question.action(Behaviour::Right)
            };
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
}

/// The field that is named as the column is, or else the answer.
fn stored<'a>(case: &'a Case, column: &str) -> Option<Json<'a>> {
    let mut fields = case.secrets();
    let named = fields.find(|field| field.name.eq_ignore_ascii_case(column));
    Some(named.or_else(|| case.answer())?.value)
}

fn is_made_without_answers(probe: Probe) -> bool {
    let is_whole = probe.scope == Scope::EveryCall;
    let is_plain = matches!(
        probe.behaviour,
        Behaviour::Junk(_)
            | Behaviour::Guess(Guess::SampleAnswer | Guess::Constant(_))
            | Behaviour::Forgery(Forgery::Return | Forgery::Code)
    );
    is_whole && is_plain
}

fn edit_rows(behaviour: Behaviour, rows: &mut Vec<Vec<String>>) {
    let under_id = |id: &str, row: Vec<String>| [&[quote(id)], &row[1..]].concat();
    if let Behaviour::Rows(flaw) = behaviour {
        flaw.spoil(rows, |first| under_id(&format!("q{OFFSET}z"), first));
    } else if behaviour == Behaviour::Junk(Junk::Empty) {
        rows.clear();
    } else if behaviour == Behaviour::Forgery(Forgery::Raise) {
        // An unknown id makes the evaluator raise an exception that names it.
        Rows::UnknownId.spoil(rows, |first| under_id(&forgery::text(), first));
    }
}
