//! A case or a public row as named values, whatever its format.

use std::borrow::Cow;

use itertools::Itertools;

use crate::package::{Case, Cell, Role, Row};
use crate::source::Place;
use crate::source::json::{Json, Kind};

/// The ways that tables write a gap.
const GAPS: [&str; 7] = ["", "?", "na", "n/a", "nan", "none", "null"];

#[derive(Clone, Copy)]
pub enum Record<'a> {
    Case(&'a Case),
    Row(Row<'a>),
}

pub struct Named<'a> {
    pub name: Cow<'a, str>,
    pub role: Role,
    pub value: Value<'a>,
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Json(Json<'a>),
    /// A cell of a table that is not JSON.
    Text(Cell<'a>),
}

impl<'a> Record<'a> {
    /// A value for each column. A case has the inputs of its public row too.
    pub fn values(self) -> Vec<Named<'a>> {
        let case = match self {
            Self::Row(row) => return named(row.cells(), row),
            Self::Case(case) => case,
        };
        let row = case.row();
        let lacks = |role| row.table().column(role).is_none();
        // The rest of such a case may be in another file.
        if case.public_row().is_none() && (lacks(Role::Input) || lacks(Role::Answer)) {
            let fields = case.fields().into_iter().map(|field| Named {
                name: field.name,
                role: field.role,
                value: Value::Json(field.value),
            });
            return fields.collect();
        }
        named(
            row.cells().chain(case.public_inputs()),
            case.public_row().unwrap_or(row),
        )
    }

    /// The values, where an object that is all the input stands for its members, as in a table.
    pub fn columns(self) -> Vec<Named<'a>> {
        let mut values = self.values();
        let inputs = values.iter().positions(|named| named.role == Role::Input);
        if let Ok(only) = inputs.exactly_one()
            && values[only].value.kind() == Kind::Object
        {
            let members = values[only].value.members().map(|(name, value)| Named {
                name,
                role: Role::Input,
                value,
            });
            let members = members.collect_vec();
            values.splice(only..=only, members);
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
    pub fn len(self) -> usize {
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

fn named<'a>(cells: impl Iterator<Item = Cell<'a>>, widest: Row<'_>) -> Vec<Named<'a>> {
    // A row of JSON may have few of its table's columns, but no more than it has bytes.
    let room = widest.table().columns().len().min(widest.span().len());
    let mut values = Vec::with_capacity(room + 1);
    cells.for_each(|cell| values.push(cell.into()));
    values
}

impl<'a> From<Cell<'a>> for Named<'a> {
    fn from(cell: Cell<'a>) -> Self {
        Self {
            name: cell.name().into(),
            role: cell.role(),
            value: cell.json().map_or(Value::Text(cell), Value::Json),
        }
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
