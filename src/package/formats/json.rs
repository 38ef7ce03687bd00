//! JSON and JSON Lines. Either is often saved under the other's extension.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Contents, Format, Part};
use crate::error::Result;
use crate::package::hint::{Hint, is_phrase, is_serial};
use crate::package::names::Name;
use crate::package::table::StoredRow;
use crate::package::{Malformed, Table};
use crate::source::Source;
use crate::source::json::{self, Json, Kind, Member, Syntax, SyntaxError};

const WRAPPERS: [&str; 4] = ["cases", "tests", "test_cases", "data"];
/// A record has at least one familiar name among this many fields, if it has any.
const FIELDS_TO_A_FAMILIAR_NAME: usize = 6;

pub(super) fn read(source: &Arc<Source>, format: Format, bare_name: &str) -> Result<Contents> {
    let mut contents = Contents::new(source);
    let first_rows: Vec<_> = source.rows().take(2).collect();
    let is_value = |row| json::parse(&source.place(row)).is_ok();
    match first_rows[..] {
        [] => return Ok(contents),
        [first, _] if is_value(first) => return lines(source, bare_name),
        _ => {}
    }
    match json::parse(&source.whole()) {
        Ok(document) => {
            let root = document.root.json();
            let is_one_row =
                format == Format::JsonLines && first_rows.len() == 1 && !is_list_of_records(root);
            if is_one_row {
                return lines(source, bare_name);
            }
            return Ok(contents.with(split(root, bare_name)));
        }
        Err(_) if format == Format::JsonLines => return lines(source, bare_name),
        Err(error) => reject(&mut contents, error)?,
    }
    Ok(contents)
}

fn lines(source: &Arc<Source>, bare_name: &str) -> Result<Contents> {
    let lines = StoredRow::numbered(source.rows());
    let errors: Vec<_> = (lines.par_iter().enumerate().with_min_len(512))
        .filter_map(|(index, line)| Some((index, json::parse(&source.place(line.span())).err()?)))
        .collect();
    let is_malformed = |index| errors.binary_search_by_key(&index, |error| error.0).is_ok();
    let rows = (lines.into_iter().enumerate())
        .filter_map(|(index, line)| (!is_malformed(index)).then_some(line))
        .collect();
    let table = Table::of_values(source, rows, bare_name);
    let mut contents = Contents::new(source).with(table.into());
    for (_, error) in errors {
        reject(&mut contents, error)?;
    }
    Ok(contents)
}

fn reject(contents: &mut Contents, error: SyntaxError) -> Result<()> {
    if error.syntax == Syntax::TooDeep {
        return Err(error.into());
    }
    contents.reject(Malformed::Json(error.syntax), error.place);
    Ok(())
}

/// Finds the rows of a document: a list, a list under one key, a map, or the document itself.
pub(super) fn split(root: Json<'_>, bare_name: &str) -> Part {
    let source = root.place().source;
    // A file that stands for a whole side has many cases, and one among others has one.
    let name = Name::new(&source.file.short());
    let is_whole_side = name.side().is_some() || name.suggests_answers();
    let rows = wrapped_rows(root, is_whole_side).unwrap_or(root);
    if rows.is(Kind::Array) || rows.is_blank() {
        let items = StoredRow::numbered(rows.items().map(|item| item.span));
        return Table::of_values(&source, items, bare_name).into();
    }
    if is_map(rows, is_whole_side) {
        let members = StoredRow::numbered(rows.members().map(|member| member.place().span));
        return Table::of_members(&source, members).into();
    }
    Part {
        is_whole_file: true,
        ..Table::of_values(&source, StoredRow::numbered([root.span]), bare_name).into()
    }
}

/// The rows in `{"version": 2, "cases": [...]}`.
fn wrapped_rows(root: Json<'_>, is_whole_side: bool) -> Option<Json<'_>> {
    let holds_rows = |member: &Member<'_>| {
        let name = member.name();
        let is_named_for_rows = WRAPPERS.contains(&&*name)
            && (member.value.is(Kind::Array) || is_keyed_by_case(member.value));
        let is_field = Hint::of(&name).is_familiar() || is_phrase(&name);
        (is_named_for_rows && is_whole_side) || (is_list_of_records(member.value) && !is_field)
    };
    let rows = root.members().filter(holds_rows).exactly_one().ok()?.value;
    let has_own_fields = root.members().any(|member| {
        let hint = Hint::of(&member.name());
        hint == Hint::Id || hint == Hint::Answer
    });
    let holds_records = rows.children().next().is_some_and(is_record);
    (!is_record(root) || (holds_records && !has_own_fields)).then_some(rows)
}

/// Whether each member is a case, and not a field of one.
fn is_map(object: Json<'_>, is_whole_side: bool) -> bool {
    if is_keyed_by_case(object) {
        return true;
    }
    // A map of words may well have `question` or `score` among its many keys.
    let familiar = object.members().filter(has_familiar_name).count();
    let has_fields = familiar * FIELDS_TO_A_FAMILIAR_NAME >= object.members().count();
    !has_fields && is_whole_side && object.children().map(Json::kind).all_equal()
}

/// Whether the keys or the values leave no doubt that an object maps something to its case.
fn is_keyed_by_case(object: Json<'_>) -> bool {
    let count = object.members().count();
    let are_most_keys = |is_so: fn(&str) -> bool| {
        let keys = object.members().filter(|member| is_so(&member.name()));
        keys.count() * 2 > count
    };
    let holds_objects = || count > 0 && object.children().all(|value| value.is(Kind::Object));
    // The fields of one case may be numbered too: `x1`, `x2`, `y`.
    let are_all_serials = || count > 0 && object.members().all(|member| is_serial(&member.name()));
    are_most_keys(is_phrase) || are_all_serials() || (holds_objects() && !is_record(object))
}

fn is_list_of_records(value: Json<'_>) -> bool {
    let first = value.items().next();
    first.is_some_and(|first| first.is(Kind::Object))
}

fn is_record(value: Json<'_>) -> bool {
    value.members().any(|member| has_familiar_name(&member))
}

fn has_familiar_name(member: &Member<'_>) -> bool {
    Hint::of(&member.name()).is_familiar()
}
