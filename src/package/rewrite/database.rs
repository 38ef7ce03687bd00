//! Changes rows in a copy of a database.

use itertools::Itertools;
use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use rusqlite::{Connection, MAIN_DB, params_from_iter};

use super::Edit;
use crate::package::Cell;
use crate::package::formats::{Storage, sqlite};
use crate::source::json::Kind;

type Rows = Vec<Vec<Value>>;

pub fn apply(bytes: Vec<u8>, edits: &[Edit<'_>]) -> Option<Vec<u8>> {
    let mut database = sqlite::open(bytes).ok()?;
    // Rows are only put back, so nothing of the file's own may react to that.
    for reaction in [
        DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER,
        DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY,
    ] {
        database.set_db_config(reaction, false).ok()?;
    }
    (database.pragma_update(None, "ignore_check_constraints", true)).ok()?;
    for (storage, edits) in edits.iter().into_group_map_by(|edit| edit.to.storage) {
        let Storage::Database(table) = storage else {
            return None;
        };
        edit_table(&database, table, &edits)?;
    }
    Some(database.serialize(MAIN_DB).ok()?.to_vec())
}

fn edit_table(database: &Connection, table: &str, edits: &[&Edit<'_>]) -> Option<()> {
    let columns = sqlite::columns(database, table).ok()??;
    let position = |cell: Cell<'_>| {
        let mut names = columns.iter();
        names.position(|name| name.to_lowercase() == cell.name())
    };
    let before = read_rows(database, table, &columns).ok()?;
    let mut after = before.clone();
    for edit in edits {
        let is_within = edit.from.file == edit.to.file && edit.from.storage == edit.to.storage;
        for (old, new) in edit.pairs()? {
            let value = if is_within {
                before.get(edit.from.row.number() - 1)?[position(new)?].clone()
            } else {
                value_of(new)
            };
            after.get_mut(edit.to.row.number() - 1)?[position(old)?] = value;
        }
    }
    replace_rows(database, table, &columns, after).ok()
}

fn read_rows(database: &Connection, table: &str, columns: &[String]) -> rusqlite::Result<Rows> {
    let mut query = database.prepare(&sqlite::select(table, columns))?;
    let values = |row: &rusqlite::Row<'_>| (0..columns.len()).map(|index| row.get(index)).collect();
    query.query_map([], values)?.collect()
}

/// All at once, since updating one row at a time would break a `UNIQUE` constraint on the way.
fn replace_rows(
    database: &Connection,
    table: &str,
    columns: &[String],
    rows: Rows,
) -> rusqlite::Result<()> {
    let table = sqlite::quoted(table);
    let names = columns.iter().map(|name| sqlite::quoted(name)).join(", ");
    let marks = columns.iter().map(|_| "?").join(", ");
    database.execute_batch(&format!("BEGIN; DELETE FROM {table}"))?;
    let mut insert =
        database.prepare(&format!("INSERT INTO {table} ({names}) VALUES ({marks})"))?;
    for row in rows {
        insert.execute(params_from_iter(row))?;
    }
    database.execute_batch("COMMIT")
}

fn value_of(cell: Cell<'_>) -> Value {
    let text = cell.text();
    match cell.json().map(|value| value.kind()) {
        Some(Kind::Null) => Value::Null,
        Some(Kind::Number) => (text.parse().map(Value::Integer))
            .unwrap_or_else(|_| Value::Real(text.parse().unwrap_or(f64::NAN))),
        _ => Value::Text(text.into_owned()),
    }
}
