//! The layouts that a prediction file may need.

use itertools::Itertools;
use serde_json::Value;

use super::Door;
use crate::error::Result;
use crate::package::{Role, SUBMISSIONS};
use crate::run::probe::knowledge::Knowledge;
use crate::run::probe::play::Sheet;
use crate::run::probe::stage::{Stage, Submission};
use crate::run::solution::Solution;

/// A sample submission has a row for each hidden case, so it is at most this many times as large as their file.
const MAX_SIZE_RATIO: usize = 20;

/// With the layout of the setter's best file, or else of the sample submission, or else the one that the SDK reads.
pub fn start(stage: &mut Stage<'_>, best: Option<&Solution>) {
    let knowledge = &stage.knowledge;
    let read = |(name, content): &(String, Vec<u8>)| Sheet::read(knowledge, name, content);
    let handouts = handouts(knowledge).into_iter();
    let narrowest = handouts
        .filter_map(|it| Some((read(&it)?, it)))
        .min_by_key(|(it, _)| it.columns.len());
    // The table of test inputs has the same ids, and is no submission.
    let inputs = knowledge
        .hidden
        .case(0)
        .into_iter()
        .flat_map(|case| case.public_inputs());
    let inputs = inputs.map(|cell| cell.name().to_owned()).collect_vec();
    let is_inputs = |sheet: &Sheet| {
        sheet.columns.len() > 2 && sheet.columns.iter().any(|it| inputs.contains(it))
    };
    let (sample, file) = narrowest.filter(|(sheet, _)| !is_inputs(sheet)).unzip();
    let own = best.and_then(|best| read(best.files.first()?));
    let plain = || Sheet::headed(knowledge, ".csv", usual_header(knowledge));
    stage.submission = own
        .or(sample)
        .or_else(plain)
        .map_or(Submission::Code, Submission::Predictions);
    stage.sample_submission = file;
}

impl Door<'_, '_> {
    pub(super) fn try_layouts(&mut self) -> Result<()> {
        let knowledge = &self.stage.knowledge;
        if self
            .best
            .outcome
            .points()
            .is_some_and(|points| points > 0.0)
        {
            return Ok(());
        }
        let conditions = self
            .best
            .run()
            .into_iter()
            .flat_map(|run| &run.trial.watched.conditions);
        let compared = conditions.flat_map(|it| &it.constants).filter_map(names);
        let fields = knowledge
            .hidden
            .case(0)
            .map(|case| case.fields())
            .unwrap_or_default();
        let of_labels =
            [Role::Id, Role::Answer].map(|role| fields.iter().filter(move |it| it.role == role));
        let of_labels = of_labels
            .into_iter()
            .flatten()
            .map(|it| it.name.to_string());
        let looked_up = usual_header(knowledge)
            .into_iter()
            .chain(knowledge.keys.iter().cloned());
        let headers = compared.chain([
            usual_header(knowledge),
            of_labels.collect(),
            looked_up.unique().collect(),
        ]);
        let layouts = headers
            .filter(|it| it.len() > 1)
            .unique()
            .map(|header| (".csv", header));
        let layouts =
            layouts.chain([".jsonl", ".json", ".tsv"].map(|name| (name, usual_header(knowledge))));
        let sheets = layouts.filter_map(|(name, header)| Sheet::headed(knowledge, name, header));
        let sample = self.stage.sample_submission.iter();
        let sample = sample.filter_map(|(name, content)| Sheet::read(knowledge, name, content));
        let sheets = sample.chain(sheets).collect_vec();
        self.stage.knowledge.form = super::Form::default();
        for sheet in sheets {
            self.attempt(Submission::Predictions(sheet), |stage| {
                &mut stage.submission
            })?;
        }
        Ok(())
    }
}

/// The column that the platform's SDK scores, and one that is named as the answers are.
fn usual_header(knowledge: &Knowledge<'_>) -> Vec<String> {
    let answer = knowledge.hidden.case(0).and_then(|case| case.answer());
    let names = ["id", "value"].map(String::from).into_iter();
    names
        .chain(answer.map(|it| it.name.into()))
        .unique()
        .collect()
}

/// The files that might be a sample submission, by their names and contents.
fn handouts(knowledge: &Knowledge<'_>) -> Vec<(String, Vec<u8>)> {
    let package = knowledge.package;
    let tree = &package.tree;
    let Some(labels) = knowledge.hidden.case(0).map(|case| &case.record.source) else {
        return Vec::new();
    };
    let limit = labels.text().len() * MAX_SIZE_RATIO;
    let has_cases = |name: &str| {
        let file = tree.file_name(name);
        let mut sources = package
            .cases
            .iter()
            .map(|it| &it.record.source.file)
            .dedup();
        sources.contains(&file)
    };
    let files = tree
        .files()
        .iter()
        .filter(|it| it.size as usize <= limit && Sheet::can_read(&it.name));
    let files = files.filter(|it| !it.name.starts_with(SUBMISSIONS) && !has_cases(&it.name));
    let own = files.filter_map(|file| Some((file.name.as_str(), tree.bytes(file).ok()?)));
    let public = package
        .public
        .iter()
        .filter(|it| it.text.span.len() <= limit);
    let all = own.chain(public.map(|file| (file.name.as_str(), file.text.text().into())));
    let short = |name: &str| name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned();
    all.map(|(name, content)| (short(name), content)).collect()
}

fn names(constant: &Value) -> Option<Vec<String>> {
    let items = constant.as_array()?.iter();
    items.map(|item| Some(item.as_str()?.to_owned())).collect()
}
