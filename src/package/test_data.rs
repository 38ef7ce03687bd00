//! Turns the tables of test data into cases.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::case::CaseTable;
use super::formats::Part;
use super::names::{Name, without_gz};
use super::public::{Join, PublicFile};
use super::schema::{self, Clues};
use super::table::Naming;
use super::{Case, Flaw, FlawKind, Mode, Role, Side, Usage, kinds, twins};
use crate::error::Result;
use crate::idx::Idx;

/// A table of test data.
pub(super) struct DataTable {
    /// The file's name in the package.
    pub file: String,
    pub side: Side,
    pub part: Part,
    /// What its case is called for want of an id, if that is the whole file.
    pub id: Option<String>,
}

impl DataTable {
    pub fn new(file: &str, side: Side, part: Part) -> Self {
        let stem = Path::new(without_gz(file)).file_stem().unwrap_or_default();
        Self {
            id: part
                .is_whole_file
                .then(|| stem.to_string_lossy().into_owned()),
            file: file.to_owned(),
            side,
            part,
        }
    }
}

/// Tables with the same columns are settled together, so a folder with a file a case has one schema.
pub(super) fn settle(
    tables: &mut [DataTable],
    mode: Mode,
    usage: &Usage,
    published: &[HashSet<String>],
) {
    if mode == Mode::Objective {
        let tables = tables.iter_mut().map(|data| &mut data.part.table);
        return tables.for_each(kinds::settle_questions);
    }
    let by_shape = (tables.iter_mut()).into_group_map_by(|data| schema::shape(&data.part.table));
    let (of_answers, others): (Vec<_>, Vec<_>) = (by_shape.into_values()).partition(|alike| {
        alike
            .iter()
            .any(|data| Name::new(&data.file).suggests_answers())
    });
    let clues = Clues {
        usage: Some(usage),
        holds_answers: true,
        published,
        ..Clues::default()
    };
    let mut labelled_sides = HashSet::default();
    for mut alike in of_answers {
        settle_alike(&mut alike, clues);
        let labels = alike
            .iter()
            .filter(|data| data.part.table.column(Role::Input).is_none());
        labelled_sides.extend(labels.map(|data| data.side));
    }
    for mut alike in others {
        let clues = Clues {
            holds_answers: mode == Mode::Prediction,
            may_lack_answer: alike.iter().all(|data| labelled_sides.contains(&data.side)),
            ..clues
        };
        settle_alike(&mut alike, clues);
    }
}

fn settle_alike(alike: &mut [&mut DataTable], clues: Clues<'_>) {
    let tables = alike.iter_mut().map(|data| &mut data.part.table);
    schema::settle(&mut tables.collect_vec(), clues);
}

/// The names of the hidden ids and answers, which mean the same in a public table.
pub(super) fn key_columns(tables: &[DataTable]) -> HashMap<String, Role> {
    (tables.iter().filter(|data| data.side == Side::Hidden))
        .flat_map(|data| data.part.table.columns())
        .filter(|column| column.naming == Naming::Own)
        .filter(|column| matches!(column.role, Role::Id | Role::Answer))
        .map(|column| (column.name.clone(), column.role))
        .collect()
}

pub(super) fn into_cases(tables: Vec<DataTable>, public: &[PublicFile]) -> Result<Vec<Case>> {
    let tables = tables.into_par_iter().map(|data| {
        let side = data.side;
        Ok((side, Arc::new(prepare(data, public)?)))
    });
    let tables = tables.collect::<Result<Vec<_>>>()?;
    let count = tables.iter().map(|(_, table)| table.stored.len()).sum();
    let mut cases = Vec::with_capacity(count);
    for (side, table) in &tables {
        let rows = (0..table.stored.len()).into_par_iter().with_min_len(512);
        cases.par_extend(rows.map(|row| Case::new(*side, table, Idx::new(row))));
    }
    let mut cases = twins::merge(cases);
    name_by_folder(&mut cases);
    Ok(cases)
}

/// Folders of subtasks may each count from 1. Their cases are then `easy/1`, `hard/1` and so on.
fn name_by_folder(cases: &mut [Case]) {
    let folder_of = |case: &Case| {
        let folder = case.table.file.rsplit('/').nth(1)?;
        (Side::from_word(&folder.to_lowercase()).is_none()).then(|| folder.to_owned())
    };
    let mut first_folders = HashMap::default();
    let is_repeat = |case: &&Case| {
        let folder = folder_of(case);
        folder.is_some()
            && *first_folders
                .entry((case.side, case.id.clone()))
                .or_insert(folder.clone())
                != folder
    };
    let sides: HashSet<_> = cases
        .iter()
        .filter(is_repeat)
        .map(|case| case.side)
        .collect();
    for case in cases.iter_mut().filter(|case| sides.contains(&case.side)) {
        if let Some(folder) = folder_of(case) {
            case.id = format!("{folder}/{}", case.id);
        }
    }
}

/// One flaw for each file in which a case has only its number.
pub(super) fn missing_ids(cases: &[Case]) -> impl Iterator<Item = Flaw> {
    (cases.iter().filter(|case| case.numbered))
        .dedup_by(|a, b| a.table.file == b.table.file)
        .map(|case| Flaw::at(FlawKind::MissingIds, case.record.clone()))
}

fn prepare(data: DataTable, public: &[PublicFile]) -> Result<CaseTable> {
    let mut stored = data.part.table;
    let join = match data.side {
        Side::Hidden if !data.part.is_whole_file => Join::best(&mut stored, public),
        Side::Hidden | Side::Visible => None,
    };
    Ok(CaseTable {
        records: stored.to_records(&schema::features(&stored))?,
        stored,
        storage: data.part.storage,
        stem: data.id,
        file: data.file,
        join,
    })
}
