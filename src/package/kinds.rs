//! The test data of the problems that have no evaluator: OI problems and objective papers.

use itertools::Itertools;

use super::files::Files;
use super::formats::text;
use super::test_data::DataTable;
use super::{Flaw, FlawKind, Manifest, Mode, PackageFile, Role, Side, Table, Unread, id_text};
use crate::error::Result;
use crate::source::json::Json;

pub(super) const QUESTIONS: &str = "questions.json";

/// A test that an OI manifest lists.
pub(super) struct OiTest<'a> {
    id: String,
    side: Side,
    /// Its input, and then its output if it has one.
    pub files: Vec<&'a PackageFile>,
}

/// Each test once, with a flaw for each file that isn't there. A subtask worth nothing holds samples.
pub(super) fn oi_tests<'a>(files: &Files<'a>, manifest: &Manifest) -> (Vec<OiTest<'a>>, Vec<Flaw>) {
    let root = manifest.file.as_ref().and_then(|file| file.object.as_ref());
    let subtasks = (root.filter(|_| manifest.mode == Mode::Oi))
        .and_then(|root| root.json().get("runtime_config")?.get("subtasks"));
    let id_of = |object: Json<'_>, position: usize| {
        (object.get("id").and_then(id_text)).unwrap_or_else(|| position.to_string())
    };
    let mut listed = Vec::new();
    let mut flaws = Vec::new();
    for (subtask, position) in subtasks.into_iter().flat_map(Json::items).zip(1..) {
        let side = Side::hidden_if(subtask.get("score").and_then(Json::as_f64) != Some(0.0));
        let cases = subtask.get("cases").into_iter().flat_map(Json::items);
        for (case, number) in cases.zip(1..) {
            let paths = case.pick(["input", "output"]).into_iter().flatten();
            let find = |path: Json<'_>| {
                let file = files.tree.find(path.text().trim_start_matches("./"));
                file.ok_or_else(|| path.content())
            };
            let id = id_of(case, number);
            match paths.map(find).try_collect() {
                Ok(files) => listed.push((id_of(subtask, position), OiTest { id, side, files })),
                Err(path) => flaws.push(Flaw::at(FlawKind::Unread(Unread::MissingFile), path)),
            }
        }
    }
    let input = |test: &OiTest<'a>| test.files.first().map(|file| (test.side, &file.name));
    let listed = listed.into_iter().unique_by(|(_, test)| input(test));
    let listed = listed.collect_vec();
    let are_ids_distinct = listed.iter().map(|(_, it)| (it.side, &it.id)).all_unique();
    let named = |(subtask, mut test): (String, OiTest<'a>)| {
        if !are_ids_distinct {
            test.id = format!("{subtask}/{}", test.id);
        }
        test
    };
    (listed.into_iter().map(named).collect(), flaws)
}

impl OiTest<'_> {
    pub fn read(&self, files: &Files<'_>) -> Result<Option<DataTable>> {
        let Some(input) = self.files.first() else {
            return Ok(None);
        };
        let part = text::of_files(files, input, &self.files)?.parts.pop();
        Ok(part.map(|part| DataTable {
            id: Some(self.id.clone()),
            ..DataTable::new(&input.name, self.side, part)
        }))
    }
}

/// The platform fixes the fields of a question, and shows contestants what it asks.
pub(super) fn settle_questions(table: &mut Table) {
    table.update_columns(|column| {
        column.role = match column.name.as_str() {
            "key" => Role::Id,
            "prompt" | "options" => Role::Input,
            "answer" => Role::Answer,
            "explanation" => Role::Note,
            _ => Role::Metadata,
        };
        column.is_public = column.role == Role::Input;
    });
}
