//! Replaces cells in a table's text.

use itertools::Itertools;

use super::Edit;
use crate::package::table::Naming;
use crate::package::{Cell, Table};
use crate::source::json::{self, Json, Kind, Member};
use crate::source::{Source, Span};

type Splice = (Span, String);

/// The text after the edits, which are all to one table.
pub fn apply(edits: &[Edit<'_>]) -> Option<String> {
    let mut splices = Vec::new();
    for edit in edits {
        let table = edit.to.row.table();
        let Some(pairs) = edit.pairs() else {
            splices.push(rebuilt(*edit)?);
            continue;
        };
        for (old, new) in pairs {
            splices.push((old.span(), spelled(new, edit.from.row.table(), table)?));
        }
    }
    spliced(edits.first()?.to.row.table().source(), splices)
}

/// JSON with a document on each line, as YAML. Only the numbers that aren't finite differ.
pub fn to_yaml(text: &str) -> String {
    let source = Source::unnamed(text);
    let mut splices = Vec::new();
    for line in source.filled_lines() {
        splices.push((Span::new(line.start, line.start), "--- ".to_owned()));
        respell_numbers(source.json(line), &mut splices);
    }
    spliced(&source, splices).unwrap_or_default()
}

fn respell_numbers(value: Json<'_>, splices: &mut Vec<Splice>) {
    let respelled = match value.raw() {
        "NaN" => ".nan",
        "Infinity" => ".inf",
        "-Infinity" => "-.inf",
        _ => return (value.children()).for_each(|child| respell_numbers(child, splices)),
    };
    splices.push((value.span, respelled.to_owned()));
}

/// A cell of the table `from`, as the table `to` would have it.
fn spelled(cell: Cell<'_>, from: &Table, to: &Table) -> Option<String> {
    if std::ptr::eq(from, to) {
        return Some(from.source().slice(cell.span()).to_owned());
    }
    if to.is_json() {
        return Some(on_one_line(cell));
    }
    let text = cell.text();
    match to.separator() {
        Some(separator) if text.contains([separator.into(), '"', '\n', '\r']) => {
            Some(format!("\"{}\"", text.replace('"', "\"\"")))
        }
        None if text.contains(['\n', '\r']) => None,
        _ => Some(text.into_owned()),
    }
}

fn on_one_line(cell: Cell<'_>) -> String {
    cell.to_json().text().replace(['\n', '\r'], " ")
}

/// An object whose keys differ from the other's is written anew: what stays, then what comes.
fn rebuilt(edit: Edit<'_>) -> Option<Splice> {
    let object = edit.to.row.json().filter(|row| row.is(Kind::Object))?;
    let leaving = edit.moving(edit.to.row).map(Cell::span).collect_vec();
    let stays = |member: &Member<'_>| !leaving.contains(&member.value.span);
    let mut members = (object.members().filter(stays))
        .map(|member| member.place().text().to_owned())
        .collect_vec();
    for cell in edit.moving(edit.from.row) {
        if cell.heading().naming != Naming::Own {
            return None;
        }
        members.push(format!(
            "{}: {}",
            json::quote(cell.name()),
            on_one_line(cell)
        ));
    }
    Some((object.span, format!("{{{}}}", members.join(", "))))
}

/// None if two splices overlap.
fn spliced(source: &Source, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(span, _)| *span);
    let old = source.text();
    let growth = |(span, text): &Splice| text.len().saturating_sub(span.len());
    let mut new = String::with_capacity(old.len() + splices.iter().map(growth).sum::<usize>());
    let mut done = 0;
    for (span, text) in splices {
        new.push_str(old.get(done..span.start)?);
        new.push_str(&text);
        done = span.end;
    }
    new.push_str(old.get(done..)?);
    Some(new)
}
