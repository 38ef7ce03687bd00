//! Tells the test data in a file from its other tables, and says if those could be test data too.

use super::formats::{Contents, Format, MOST_FIELDS, Part, Storage, sqlite};
use super::hint::Hint;
use super::names::Name;
use super::table::Naming;
use super::test_data::DataTable;
use super::{Flaw, FlawKind, Malformed, Side, Table, Unread};
use crate::source::{FileName, Place};

#[derive(Default)]
pub(super) struct Sifted {
    pub tables: Vec<DataTable>,
    pub flaws: Vec<Flaw>,
    /// The file's text, if none of it is test data.
    pub served: Option<Place>,
    /// The file, if it has rows that nothing marks as test data or as anything else.
    pub suspect: Option<FileName>,
}

/// A file that is test data by its name, or a database, whose tables speak for themselves.
pub(super) fn certain(name: &str, file_side: Option<Side>, contents: Contents) -> Sifted {
    let mut tables = Vec::new();
    let mut sideless = Vec::new();
    let has_cases = contents.parts.iter().any(|part| !is_aside(part));
    for part in contents.parts {
        match part.side.or(file_side) {
            Some(_) if has_cases && part.side.is_none() && is_aside(&part) => {}
            Some(side) => tables.push(DataTable::new(name, side, part)),
            None => sideless.push(part.table),
        }
    }
    let text = contents.text.whole();
    let file = text.source.file.clone();
    let mut sifted = Sifted::default();
    if sideless.iter().any(sqlite::marks_sides) {
        let kind = FlawKind::Malformed(Malformed::UnclearSide);
        sifted.flaws.push(Flaw::in_file(kind, file));
    } else if tables.is_empty() && !sideless.is_empty() {
        sifted = without_side(&Name::new(name), text, &sideless);
    } else if sideless.iter().any(looks_like_cases) {
        sifted.flaws.push(Flaw::unread(Unread::UnknownSide, file));
    }
    sifted.flaws.extend(contents.flaws);
    Sifted { tables, ..sifted }
}

/// Whether a table beside others in a binary file is their training data, their notes or a legend.
fn is_aside(part: &Part) -> bool {
    let table = &part.table;
    let is_legend = matches!(table.columns(), [only] if !only.hint.is_familiar());
    matches!(part.storage, Storage::Database(_) | Storage::Binary)
        && (Name::new(&table.title).is_support() || is_legend)
}

/// A file whose name only hints at a side or says nothing, though its groups of rows may.
pub(super) fn doubtful(
    name: &str,
    side: Option<Side>,
    format: Format,
    contents: Contents,
) -> Sifted {
    let has_side = side.is_some() || contents.parts.iter().any(|part| part.side.is_some());
    if has_side && contents.flaws.is_empty() {
        return certain(name, side, contents);
    }
    let text = contents.text.whole();
    let is_table = matches!(format, Format::Binary(format) if format.is_table());
    if has_side || (is_table && contents.parts.is_empty() && !contents.flaws.is_empty()) {
        return Sifted::unread(Unread::UnknownFormat, &text);
    }
    let tables: Vec<_> = contents.parts.into_iter().map(|part| part.table).collect();
    without_side(&Name::new(name), text, &tables)
}

impl Sifted {
    fn unread(why: Unread, text: &Place) -> Self {
        Self {
            flaws: vec![Flaw::unread(why, text.source.file.clone())],
            ..Self::default()
        }
    }
}

fn without_side(name: &Name, text: Place, tables: &[Table]) -> Sifted {
    let may_be_tests = !name.is_support();
    if may_be_tests && (name.suggests_tests() || tables.iter().any(looks_like_cases)) {
        return Sifted::unread(Unread::UnknownSide, &text);
    }
    let has_rows = tables.iter().any(|table| table.len() > 1);
    Sifted {
        suspect: (may_be_tests && has_rows).then(|| text.source.file.clone()),
        served: Some(text),
        ..Sifted::default()
    }
}

fn looks_like_cases(table: &Table) -> bool {
    let has = |hint| {
        let mut columns = table.columns().iter();
        columns.any(|column| column.naming == Naming::Own && column.hint == hint)
    };
    // A document that is one object may be a table of words, and have any word for a key.
    let is_word_table = table.len() == 1 && table.columns().len() > MOST_FIELDS;
    !is_word_table && (has(Hint::WholeInput) || has(Hint::Answer))
}
