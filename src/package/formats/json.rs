//! JSON and JSON Lines. Either is often saved under the other's extension.

use std::sync::Arc;

use rayon::prelude::*;

use super::document::{is_list_of_objects, split};
use super::{Contents, Format};
use crate::error::Result;
use crate::package::table::StoredRow;
use crate::package::{Malformed, Table};
use crate::source::Source;
use crate::source::json::{self, Syntax, SyntaxError};

pub(super) fn read(source: &Arc<Source>, format: Format, bare_name: &str) -> Result<Contents> {
    let mut contents = Contents::new(source);
    let first_rows: Vec<_> = source.rows().take(2).collect();
    match first_rows[..] {
        [] => return Ok(contents),
        [first, _] if json::parse(&source.place(first)).is_ok() => return lines(source, bare_name),
        _ => {}
    }
    let is_named_for_lines = format == Format::JsonLines;
    let root = match json::parse(&source.whole()) {
        Ok(document) => document.root,
        Err(_) if is_named_for_lines => return lines(source, bare_name),
        Err(error) => {
            reject(&mut contents, error)?;
            return Ok(contents);
        }
    };
    if is_named_for_lines && first_rows.len() == 1 && !is_list_of_objects(root.json()) {
        return lines(source, bare_name);
    }
    Ok(contents.with(split(root.json(), bare_name)))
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
    let mut contents = Contents::new(source).with([table.into()]);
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
