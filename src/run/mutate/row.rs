//! Writes a new case as a row like the package's own.

use std::cmp::Reverse;

use foldhash::HashSet;
use serde_json::Value;

use super::search::NewCase;
use crate::error::Result;
use crate::outcome::{Exchange, Run};
use crate::package::{Case, Lookup, Package, Role};
use crate::source::json::{self, Json, Kind};
use crate::source::{FileName, Span};

pub struct Row {
    pub text: String,
    /// The file of the case that it is modelled on.
    file: FileName,
}

impl Row {
    /// None unless some hidden case holds just what its call passed, and what the solution replied.
    ///
    /// `earlier` rows have taken the first ids that are free.
    pub fn of(
        new: &NewCase,
        earlier: usize,
        package: &Package,
        run: &Run,
        lookup: &Lookup,
    ) -> Option<Self> {
        let mut calls = run
            .exchanges
            .iter()
            .filter(|call| call.function == new.function);
        calls.find_map(|call| {
            let model = &package.cases[lookup.find(call.args.json()).hidden?];
            let mut edits = contents(new, model, call)?;
            edits.extend(id(model, earlier, package));
            edits.sort_by_key(|(span, _)| Reverse(*span));
            let mut text = model.record.text().to_owned();
            for (span, value) in edits {
                let start = span.range().start - model.record.span.range().start;
                text.replace_range(start..start + span.len(), &value);
            }
            let file = model.record.source.file.clone();
            Some(Self { text, file })
        })
    }

    /// The hidden file with this row at its end, if it is JSONL.
    pub fn added(&self, package: &Package) -> Result<Option<(String, Vec<u8>)>> {
        let tree = &package.tree;
        let mut lined = tree.files().iter().filter(|it| it.name.ends_with(".jsonl"));
        let Some(file) = lined.find(|it| tree.file_name(&it.name) == self.file) else {
            return Ok(None);
        };
        let text = format!("{}\n{}\n", tree.text(file)?.text().trim_end(), self.text);
        Ok(Some((file.name.clone(), text.into_bytes())))
    }
}

/// Where the model has each argument and the answer, and what is to stand there.
fn contents(new: &NewCase, model: &Case, call: &Exchange) -> Option<Vec<(Span, String)>> {
    let inputs: Vec<_> = model.inputs().map(|field| field.value).collect();
    let parts = inputs.iter().flat_map(|input| input.children());
    let mut free: Vec<_> = inputs.iter().copied().chain(parts).collect();
    let answer = model.answer()?.value;
    let mut edits = vec![(answer, &new.answer)];
    for (old, argument) in call.args.json().items().zip(&new.arguments) {
        let holder = *free.iter().find(|part| is_equal(**part, old))?;
        free.retain(|part| !part.span.overlaps(holder.span));
        edits.push((holder, argument));
    }
    let is_inside = edits
        .iter()
        .all(|(it, _)| model.record.contains(&it.place()));
    let edits = edits.into_iter().map(|(it, text)| (it.span, text.clone()));
    (is_inside && is_equal(answer, call.reply.as_ref()?.json())).then(|| edits.collect())
}

fn id(model: &Case, earlier: usize, package: &Package) -> Option<(Span, String)> {
    let old = model
        .fields()
        .into_iter()
        .find(|it| it.role == Role::Id)?
        .value;
    let prefix = model.id.trim_end_matches(|it: char| it.is_ascii_digit());
    let width = model.id.len() - prefix.len();
    let taken: HashSet<_> = package.cases.iter().map(|case| &case.id).collect();
    let ids = (1..).map(|number| format!("{prefix}{number:0width$}"));
    let id = ids.filter(|id| !taken.contains(id)).nth(earlier)?;
    let text = if old.is(Kind::String) {
        json::quote(&id)
    } else {
        id
    };
    model
        .record
        .contains(&old.place())
        .then_some((old.span, text))
}

fn is_equal(a: Json<'_>, b: Json<'_>) -> bool {
    let [a, b] = [a, b].map(|value| serde_json::from_str::<Value>(value.raw()).ok());
    a.is_some() && a == b
}
