//! A case or a public row as named values, whatever its format.

use std::borrow::Cow;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Case, Cell, Field, Role, Row};
use crate::source::Place;
use crate::source::json::{Json, Kind};
use crate::text::value::{self, Number};

/// Deeper values are parts of some document that is being worked on.
const DEEPEST: usize = 6;
/// The ways that tables write a gap.
const GAPS: [&str; 7] = ["", "?", "na", "n/a", "nan", "none", "null"];

#[derive(Clone, Copy)]
pub enum Record<'a> {
    Case(&'a Case),
    Row(Row<'a>),
}

/// Most records have few fields, and there are many records.
pub type Fields<'a> = SmallVec<[Field<'a, Value<'a>>; 4]>;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Json(Json<'a>),
    /// A cell of a table that is not JSON.
    Text(Cell<'a>),
}

impl<'a> Record<'a> {
    /// A value for each column. A case has the inputs of its public row too.
    pub fn values(self) -> Fields<'a> {
        let case = match self {
            Self::Row(row) => return fields(row.cells().chain(row.labels()), row),
            Self::Case(case) => case,
        };
        if !case.is_all_in_its_row() {
            let fields = case.fields().into_iter();
            return fields.map(|field| field.map(Value::Json)).collect();
        }
        let cells = case.row().cells().chain(case.public_inputs());
        fields(cells, case.public_row().unwrap_or(case.row()))
    }

    /// The values, where an object that is all the input stands for its members, as in a table.
    pub fn columns(self) -> Fields<'a> {
        let mut values = self.values();
        let inputs = values.iter().positions(|named| named.role == Role::Input);
        if let Ok(only) = inputs.exactly_one()
            && values[only].value.kind() == Kind::Object
        {
            let whole = values.remove(only);
            let members = whole.value.members();
            values.insert_many(
                only,
                members.map(|(name, value)| Field {
                    name,
                    value,
                    ..whole
                }),
            );
        }
        values
    }

    pub fn inputs(self) -> Vec<Value<'a>> {
        let columns = self.columns().into_iter();
        let inputs = columns.filter(|named| named.role == Role::Input);
        inputs.map(|named| named.value).collect()
    }

    /// Its own id, and not its number.
    pub fn id(self) -> Option<Cow<'a, str>> {
        match self {
            Self::Case(case) => (!case.numbered).then(|| case.id.as_str().into()),
            Self::Row(row) => row.id(),
        }
    }

    /// How many bytes it is written in.
    pub fn size(self) -> usize {
        match self {
            Self::Case(case) => {
                case.record.span.len() + case.public_row().map_or(0, |row| row.span().len())
            }
            Self::Row(row) => row.span().len(),
        }
    }

    pub fn place(self) -> Place {
        match self {
            Self::Case(case) => case.record.clone(),
            Self::Row(row) => row.place(),
        }
    }
}

fn fields<'a>(cells: impl Iterator<Item = Cell<'a>>, widest: Row<'_>) -> Fields<'a> {
    // A row of JSON may have few of its table's columns, but no more than it has bytes.
    let room = widest.table().columns().len().min(widest.span().len());
    let mut fields = Fields::with_capacity(room + 1);
    cells.for_each(|cell| fields.push(cell.field(cell.into())));
    fields
}

impl<'a> From<Cell<'a>> for Value<'a> {
    fn from(cell: Cell<'a>) -> Self {
        cell.json().map_or(Self::Text(cell), Self::Json)
    }
}

impl<'a> Value<'a> {
    pub fn kind(self) -> Kind {
        match self {
            Self::Json(json) => json.kind(),
            Self::Text(_) => Kind::String,
        }
    }

    pub fn is_scalar(self) -> bool {
        !matches!(self.kind(), Kind::Array | Kind::Object)
    }

    /// What a string says, or any other value as it is written.
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Json(json) => json.text(),
            Self::Text(cell) => cell.text(),
        }
    }

    /// The text, perhaps with its escapes. That is quicker, and has the same skeleton.
    pub fn written(self) -> Cow<'a, str> {
        match self {
            Self::Json(json) => json.raw_content().into(),
            Self::Text(cell) => cell.text(),
        }
    }

    /// As text, so that `1`, `1.0` and `"1"` are one.
    pub fn label(self) -> Cow<'a, str> {
        value::part_of(self.text(), value::plain)
    }

    pub fn number(self) -> Option<Number> {
        Number::parse(&self.written())
    }

    pub fn normal_form(self) -> Vec<u8> {
        value::normal_form(&self.text())
    }

    pub fn is_same(self, other: Value<'_>) -> bool {
        value::is_same(&self.text(), &other.text())
    }

    /// Visits the value and its parts, each with its path, such as `input.marks[0].name`. Of a list
    /// it visits the first few items and the last, as `[-1]`, which is where a label is kept.
    pub fn walk(self, path: &str, items: usize, visit: &mut impl FnMut(&str, Self)) {
        self.walk_to(DEEPEST, path, items, visit);
    }

    fn walk_to(self, depth: usize, path: &str, most: usize, visit: &mut impl FnMut(&str, Self)) {
        visit(path, self);
        if depth == 0 || self.is_scalar() {
            return;
        }
        let mut enter = |path: String, part: Self| part.walk_to(depth - 1, &path, most, visit);
        for (name, member) in self.members() {
            enter(format!("{path}.{name}"), member);
        }
        let mut items = self.items();
        for (place, item) in items.by_ref().take(most).enumerate() {
            enter(format!("{path}[{place}]"), item);
        }
        if let Some(last) = items.last() {
            enter(format!("{path}[-1]"), last);
        }
    }

    pub fn is_filled(self) -> bool {
        match self {
            Self::Json(json) if !json.is_scalar() => !json.is_blank(),
            _ => {
                let text = self.written();
                !GAPS.iter().any(|gap| text.trim().eq_ignore_ascii_case(gap))
            }
        }
    }

    /// Without its quotes.
    pub fn place(self) -> Place {
        match self {
            Self::Json(json) => json.content(),
            Self::Text(cell) => cell.place(),
        }
    }

    pub fn to_json(self) -> Place {
        match self {
            Self::Json(json) => json.place(),
            Self::Text(cell) => cell.to_json(),
        }
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = self.json().into_iter().flat_map(Json::items);
        items.map(Self::Json)
    }

    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let members = self.json().into_iter().flat_map(Json::members);
        members.map(|member| (member.name(), Self::Json(member.value)))
    }

    pub fn json(self) -> Option<Json<'a>> {
        match self {
            Self::Json(json) => Some(json),
            Self::Text(_) => None,
        }
    }
}
