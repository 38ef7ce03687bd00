//! Makes tables of named arrays: `X_test` and `y_test` are columns, `q1_in` and `q1_out` one case.

use foldhash::HashMap;
use itertools::Itertools;

use super::{Dump, Read};
use crate::package::formats::{Contents, Part, document};
use crate::package::hint::{Hint, is_serial};
use crate::package::names::{Name, is_split};
use crate::package::table::StoredRow;
use crate::package::{Column, Side, Table};
use crate::source::json::{self, Json, Kind};
use crate::source::{Place, Span};

const SEPARATORS: [char; 4] = ['_', '/', '-', '.'];

struct Array<'a> {
    /// The words of its name that say which part of the data it is, such as `test`.
    split: String,
    /// The other words.
    name: String,
    value: Json<'a>,
}

/// Cuts a name into that of a case and that of a field.
type Cut = fn(&str) -> Option<(&str, &str)>;

const CUTS: [Cut; 4] = [
    |name| name.rsplit_once('_'),
    |name| name.split_once('_'),
    |name| name.rsplit_once('_').map(|(field, case)| (case, field)),
    |name| {
        let field = name.trim_end_matches(|last: char| last.is_ascii_digit());
        (field.len() < name.len()).then(|| (&name[field.len()..], field))
    },
];

/// The rows of one table, in the text that is being written.
struct Group {
    split: String,
    /// None if each row is an object.
    columns: Option<Vec<Column>>,
    rows: Vec<Span>,
}

pub(super) fn split(root: &Place, bare_name: &str) -> Read<Contents> {
    let (text, root) = (&root.source, root.json());
    if is_one_case(&Name::new(&text.file.to_string().replace('\\', "/"))) {
        return Ok(Contents::new(text).with([document::whole(root, bare_name)]));
    }
    let arrays = arrays_in(root, "");
    let mut out = Dump::default();
    let groups = if let Some(cut) = CUTS.into_iter().find(|cut| cuts_cases(&arrays, *cut)) {
        cases(&arrays, cut, &mut out)?
    } else if are_columns(&arrays) {
        columns(&arrays, &mut out)?
    } else {
        return Ok(Contents::new(text).with(document::split(root, bare_name)));
    };
    let text = out.finish(&text.file);
    // Rows are numbered through the file, so that no two cases get one number.
    let mut numbers = 1..;
    let part = |group: Group| {
        let rows = group.rows.into_iter().zip(&mut numbers);
        let rows = rows.map(|(span, n)| StoredRow::new(span, n)).collect();
        let table = match group.columns {
            Some(columns) => Table::of_lists(&text, columns, rows),
            None => Table::of_values(&text, rows, bare_name),
        };
        Part::titled(group.split, table)
    };
    Ok(Contents::new(&text).with(groups.into_iter().map(part)))
}

/// As `hidden/07.npz` is, and `hidden/x.npy` is not.
fn is_one_case(file: &Name) -> bool {
    let folder = file.folder().rsplit('/').next().unwrap_or_default();
    Side::from_word(folder).is_some() && is_serial(file.stem())
}

/// The members of an object, with those of `{"train": {...}}` in its place.
fn arrays_in<'a>(object: Json<'a>, outer: &str) -> Vec<Array<'a>> {
    let mut arrays = Vec::new();
    for member in object.members() {
        let name = member.name();
        if member.value.is(Kind::Object) && (is_split(&name) || is_unnamed(&name)) {
            let outer = if is_split(&name) { &name } else { outer };
            arrays.extend(arrays_in(member.value, outer));
            continue;
        }
        let words = outer.split(' ').chain(name.split(SEPARATORS));
        let (split, rest): (Vec<_>, Vec<_>) =
            (words.filter(|word| !word.is_empty())).partition(|word| is_split(word));
        arrays.push(Array {
            split: split.join(" ").to_lowercase(),
            name: rest.join("_"),
            value: member.value,
        });
    }
    arrays
}

/// The name that numpy gives, or that the item of a tuple gets.
fn is_unnamed(name: &str) -> bool {
    name.starts_with("arr_") || name.starts_with("column ")
}

/// Whether there are several cases, and nearly every array is of one that has an answer.
fn cuts_cases(arrays: &[Array<'_>], cut: Cut) -> bool {
    let fields = arrays.iter().filter_map(|array| cut(&array.name));
    let cases = fields.into_group_map();
    let is_answer = |field: &&str| matches!(Hint::of(field), Hint::Answer | Hint::Outcome);
    let is_case = |fields: &&Vec<&str>| fields.len() > 1 && fields.iter().any(is_answer);
    let sizes = cases.values().filter(is_case).map(Vec::len).collect_vec();
    sizes.len() > 1 && 4 * sizes.iter().sum::<usize>() > 3 * arrays.len()
}

fn cases(arrays: &[Array<'_>], cut: Cut, out: &mut Dump) -> Read<Vec<Group>> {
    let mut groups = Vec::new();
    for (split, arrays) in in_groups(arrays, |array| array.split.clone()) {
        let fields = arrays
            .iter()
            .filter_map(|it| Some((cut(&it.name)?, it.value)));
        let mut rows = Vec::new();
        for (case, fields) in in_groups(fields, |((case, _), _)| *case) {
            let id = json::quote(case);
            let fields = fields.iter().map(|((_, name), value)| (*name, value.raw()));
            let start = out.0.len();
            out.object([("id", &*id)].into_iter().chain(fields), Dump::push)?;
            rows.push(Span::new(start, out.0.len()));
            out.push("\n")?;
        }
        let columns = None;
        groups.push(Group {
            split,
            columns,
            rows,
        });
    }
    Ok(groups)
}

/// Whether the arrays are lists of values, under names that are no ids of cases.
fn are_columns(arrays: &[Array<'_>]) -> bool {
    let mut lists = arrays.iter().filter(|array| array.value.is(Kind::Array));
    let is_id = |array: &Array<'_>| is_serial(&array.name) && !is_unnamed(&array.name);
    let is_of_records = lists
        .clone()
        .all(|it| document::is_list_of_objects(it.value));
    !is_of_records && !lists.all(is_id)
}

/// A table of each split's arrays of one length. What is no list is written between the tables.
fn columns(arrays: &[Array<'_>], out: &mut Dump) -> Read<Vec<Group>> {
    let mut groups = Vec::new();
    let key = |array: &&Array<'_>| (array.split.clone(), array.value.items().count());
    for ((split, length), arrays) in in_groups(arrays, key) {
        let mut items = arrays.iter().map(|it| it.value.items()).collect_vec();
        let mut rows = Vec::with_capacity(length);
        for _ in 0..length {
            let start = out.0.len();
            let cells = items.iter_mut().filter_map(Iterator::next);
            out.list(cells, |out, cell| out.push(cell.raw()))?;
            rows.push(Span::new(start, out.0.len()));
            out.push("\n")?;
        }
        if length == 0 {
            let others = arrays.iter().map(|array| (&array.name, array.value.raw()));
            out.object(others, Dump::push)?;
        }
        let mut columns = Column::headed(arrays.iter().map(|array| array.name.as_str()));
        for column in columns.iter_mut().filter(|it| it.hint == Hint::Outcome) {
            column.hint = Hint::Answer;
        }
        let columns = Some(columns);
        groups.push(Group {
            split,
            columns,
            rows,
        });
    }
    Ok(groups)
}

/// In the order in which their keys first occur.
fn in_groups<T, K: Clone + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut positions = HashMap::default();
    let mut groups = Vec::new();
    for item in items {
        let position = positions.entry(key_of(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[*position].1.push(item);
    }
    groups
}
