//! A test case.

use super::field::{Field, Role, fields};
use crate::source::Place;
use crate::source::json::{Json, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Visible,
    Hidden,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Visible, Self::Hidden];

    /// The platform's word for it, in file names, keys and `visibility`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Visible => "visible",
            Self::Hidden => "hidden",
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|side| side.word() == word)
    }

    pub fn hidden_if(hidden: bool) -> Self {
        if hidden { Self::Hidden } else { Self::Visible }
    }
}

pub struct Case {
    pub id: String,
    pub side: Side,
    /// A JSON value, whatever format the file has.
    pub record: Place,
    /// The id is only the record's number in its file.
    pub numbered: bool,
}

impl Case {
    /// A case that is in no file. `record` is a JSON value: an object of fields, or the input itself.
    pub fn lone(side: Side, id: &str, record: Place) -> Self {
        Self::new(side, record, Some(id.to_owned()), 1)
    }

    /// `name` is what the file's layout calls the record; `number` counts from 1.
    pub(super) fn new(side: Side, record: Place, name: Option<String>, number: usize) -> Self {
        let own = fields(record.json())
            .iter()
            .find(|field| field.role == Role::Id)
            .and_then(|id| id_text(id.value));
        let id = own.or(name);
        Self {
            numbered: id.is_none(),
            id: id.unwrap_or_else(|| number.to_string()),
            side,
            record,
        }
    }

    pub fn fields(&self) -> Vec<Field<'_>> {
        fields(self.record.json())
    }

    pub fn secrets(&self) -> impl Iterator<Item = Field<'_>> {
        self.fields()
            .into_iter()
            .filter(|field| field.role.is_secret())
    }

    pub fn inputs(&self) -> impl Iterator<Item = Field<'_>> {
        self.fields()
            .into_iter()
            .filter(|field| field.role == Role::Input)
    }

    pub fn answer(&self) -> Option<Field<'_>> {
        self.fields()
            .into_iter()
            .find(|field| field.role == Role::Answer)
    }
}

/// An id as text, so that `1` and `"1"` are the same.
pub fn id_text(value: Json<'_>) -> Option<String> {
    let text = matches!(value.kind(), Kind::String | Kind::Number).then(|| value.text())?;
    Some(text.trim().to_owned()).filter(|id| !id.is_empty())
}
