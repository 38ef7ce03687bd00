//! JSON and JSON Lines.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Name, Rows};
use crate::error::Result;
use crate::package::Malformed;
use crate::package::field::is_familiar;
use crate::source::json::{self, Json, Kind, Syntax, SyntaxError};
use crate::source::{Derived, Source};

pub(super) fn lines(source: &Arc<Source>) -> Result<Rows> {
    let lines: Vec<_> = source.rows().collect();
    let parsed: Vec<_> = lines
        .par_iter()
        .with_min_len(512)
        .map(|line| json::parse(&source.place(*line)))
        .collect();
    let mut rows = Rows::default();
    for row in parsed {
        match row {
            Ok(document) => rows.push(document.root, Name::Number),
            Err(error) => reject(&mut rows, error)?,
        }
    }
    Ok(rows)
}

pub(super) fn document(source: &Arc<Source>) -> Result<Rows> {
    let mut rows = Rows::default();
    match json::parse(&source.whole()) {
        Ok(document) => split(document.root.json(), &mut rows),
        Err(error)
            if error.syntax == Syntax::TrailingText && error.place.location().line() == Some(2) =>
        {
            return lines(source);
        }
        Err(error) => reject(&mut rows, error)?,
    }
    Ok(rows)
}

fn reject(rows: &mut Rows, error: SyntaxError) -> Result<()> {
    if error.syntax == Syntax::TooDeep {
        return Err(error.into());
    }
    rows.reject(Malformed::Json(error.syntax), error.place);
    Ok(())
}

/// Finds the cases in a document: a list, a list under one key, a map from ids, or a single case.
pub(super) fn split(root: Json<'_>, rows: &mut Rows) {
    let is_list_of_records = |value: Json<'_>| {
        value
            .items()
            .next()
            .is_some_and(|first| first.is(Kind::Object))
    };
    let mut lists = root
        .members()
        .filter(|member| is_list_of_records(member.value) && !is_familiar(&member.name()));
    let is_record = |value: Json<'_>| value.members().any(|member| is_familiar(&member.name()));
    let only_list = lists
        .next()
        .filter(|_| lists.next().is_none())
        .filter(|list| {
            !is_record(root)
                || list.value.items().next().is_some_and(is_record) && root.get("id").is_none()
        });
    let keys_are_ids = !is_record(root)
        && (root.children().all(|child| child.is(Kind::Object))
            || root
                .members()
                .all(|member| member.name().contains(|c: char| c.is_ascii_digit())));

    if let Some(list) = only_list
        .map(|member| member.value)
        .or(root.is(Kind::Array).then_some(root))
    {
        for item in list.items() {
            rows.push(item.place(), Name::Number);
        }
    } else if root.is(Kind::Object) && keys_are_ids {
        for member in root.members() {
            let record = if member.value.is(Kind::Object) {
                member.value.place()
            } else {
                let from = member.value.place();
                let mut derived = Derived::new(from.source.file.clone());
                let span = derived.push_record([("answer", ())], |out, ()| {
                    out.push_from(from.text(), Some(from.clone()))
                });
                derived.finish().place(span)
            };
            rows.push(record, Name::Key(member.name().into_owned()));
        }
    } else if !root.is_blank() {
        rows.push(root.place(), Name::FileStem);
    }
}
